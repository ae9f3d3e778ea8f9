//! From a Lua file's text to what the VM runs and what `check` can say about it without running it.

mod builtins;
mod deferral;
mod lexer;
mod mentions;
mod omission;
mod parser;
mod reader;
mod rewrite;
mod scopes;
mod syntax;

use std::ops::RangeInclusive;

use mlua::chunk::Compiler;

use self::parser::Stop;
use self::rewrite::{Rewrite, Texts};
use crate::battle::{Fault, Site};
use crate::pack::{Diagnostic, Place};

pub(super) use mentions::{Access, Mention, Noun};
pub(super) use rewrite::TableSite;
pub(super) use scopes::Shape;

/// Luau's optimiser takes over 100 bytes for each constant, so a large file that is dense with them goes without it.
const MIN_DENSE_NODES: usize = 100_000;
const MAX_DENSE_BYTES_PER_NODE: usize = 4;

/// A line and a column, both from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Position {
    pub(super) line: usize,
    pub(super) column: Option<usize>,
}

#[derive(Debug)]
pub(super) struct SourceError {
    pub(super) position: Position,
    pub(super) message: String,
}

impl SourceError {
    pub(super) fn in_file(self, label: &str, text: &str) -> Diagnostic {
        Diagnostic::error(self.message).at(Place::from_line(label, text, self.position.line, self.position.column))
    }

    pub(super) fn in_chunk(&self, chunk: &str) -> Fault {
        Fault::from(self.message.as_str()).at(Site { file: chunk.to_owned(), line: self.position.line })
    }
}

#[derive(Debug)]
pub(super) struct Code {
    pub(super) bytecode: Vec<u8>,
    /// The same with each table marked by its place in `tables`, for reading declarations.
    pub(super) marked_bytecode: Vec<u8>,
    pub(super) tables: Vec<TableSite>,
    pub(super) mentions: Vec<Mention>,
    pub(super) function_lines: Vec<RangeInclusive<usize>>,
    /// Whether it may use a table, a function or a coroutine as a key.
    pub(super) has_computed_key: bool,
    /// Whether it may run in a safe environment, where Luau inlines standard functions.
    pub(super) may_inline: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Options<'a> {
    /// Tables are marked with `first_site`, `first_site + 1` and so on.
    pub(super) first_site: u64,
    /// The functions whose calls at the top level may be put off.
    pub(super) deferred: &'a [&'a str],
    /// Whether those functions need their arguments' data only at load.
    pub(super) omits_data: bool,
    /// Whether Luau may inline local functions, which changes the line that `error(message, 2)` names.
    pub(super) inlines_locals: bool,
}

/// The level is pinned because it changes how many steps a script takes.
pub(super) fn compiler() -> Compiler {
    Compiler::new().set_optimization_level(1).set_debug_level(1)
}

pub(super) fn compile(text: &str, options: Options) -> Result<Code, SourceError> {
    let (_, mut rewrite) = parse(text, options)?;
    let may_inline = !rewrite.assigns_builtin_name;
    rewrite.settle_list_loops(may_inline);
    let Rewrite { edits, refusal, nodes, .. } = rewrite;
    // An error in the text as it was written comes first, and has the right columns.
    let as_written = |error| to_bytecode(text, compiler()).err().unwrap_or(error);
    refusal.map_or(Ok(()), Err).map_err(as_written)?;
    let is_dense = nodes > MIN_DENSE_NODES.max(text.len() / MAX_DENSE_BYTES_PER_NODE);
    let level = if options.inlines_locals { 2 } else { 1 };
    let inlining = || builtins::sparing_replacements(compiler()).set_optimization_level(level);
    let compiler = || if may_inline { inlining() } else { compiler() };
    let build = |text: &str| {
        // `--!optimize 2` and `--!native` compute `math.sin(1)` with the machine's C library, unless code comes first.
        let shielded = text.contains("--!").then(|| format!("do end {text}"));
        let text = shielded.as_deref().unwrap_or(text);
        let unoptimised = is_dense.then(|| to_bytecode(text, compiler().set_optimization_level(0)));
        unoptimised.filter(Result::is_ok).unwrap_or_else(|| to_bytecode(text, compiler()))
    };
    let Texts { plain, deferred, marked } = edits.apply_all(text, options.first_site);
    // Deferring nests the code deeper, which may pass a limit of Luau's.
    let deferred = deferred.and_then(|text| build(&text).ok());
    let marked = marked.map(|text| build(&text));
    let (bytecode, marked_bytecode) = match (deferred, marked.transpose().map_err(as_written)?) {
        (Some(deferred), Some(marked)) => (deferred, marked),
        (deferred, marked) => {
            let plain = build(&plain).map_err(as_written)?;
            (deferred.unwrap_or_else(|| plain.clone()), marked.unwrap_or(plain))
        }
    };
    // Parsing again is cheap, and keeps our tree and Luau's from being in memory together.
    let (block, Rewrite { tables, function_lines, has_computed_key, .. }) = parse(text, Options::default())?;
    let mentions = reader::collect(&block);
    Ok(Code { bytecode, marked_bytecode, tables, mentions, function_lines, has_computed_key, may_inline })
}

fn parse<'a>(text: &'a str, options: Options<'a>) -> Result<(syntax::Block<'a>, Rewrite), SourceError> {
    parser::parse(text, options).map_err(|stop| match *stop {
        Stop::Refused(error) => error,
        // Luau's messages are the better ones. It reads on after an error, so it is not given the unchecked rest.
        Stop::Unexpected(error, end) => to_bytecode(&text[..end], compiler()).err().unwrap_or(error),
    })
}

fn to_bytecode(text: &str, compiler: Compiler) -> Result<Vec<u8>, SourceError> {
    compiler.compile(text).map_err(|error| {
        let report = match error {
            mlua::Error::SyntaxError { message, .. } => message,
            other => other.to_string(),
        };
        let located = report.trim_start_matches(':').split_once(": ");
        let located = located.and_then(|(line, message)| Some((line.parse().ok()?, message)));
        let (line, message) = located.unwrap_or((1, &report));
        SourceError { position: Position { line, column: None }, message: message.to_owned() }
    })
}
