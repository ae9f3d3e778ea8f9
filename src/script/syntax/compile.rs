//! Parses a file, rewrites it, and has Luau compile the result.

use std::ops::RangeInclusive;

use mlua::chunk::Compiler;

use super::parser::{self, Stop};
use super::survey::Survey;
use super::tree::Block;
use super::{Access, Mention, Noun, Position, Signatures, SourceError, TableSite, builtins, mentions};

/// Luau's optimiser takes over 100 bytes for each constant, so a large file that is dense with them goes without it.
const MIN_DENSE_NODES: usize = 100_000;
const MAX_DENSE_BYTES_PER_NODE: usize = 4;

/// These are likely names for a script's own variables, which must start as nil. So these declarations are no standard
/// globals: the runtime calls them `__renamed` and `__route`, and only a file that calls one and never sets it gets a
/// local of the name.
pub(in crate::script) const DECLARERS_ON_DEMAND: [&str; 2] = ["renamed", "route"];

/// A compiled file.
#[derive(Debug)]
pub(in crate::script) struct Code {
    /// What a fight runs.
    pub(in crate::script) bytecode: Vec<u8>,
    /// What the load runs. Each table carries its number in `tables`, so that a declaration's faults have positions.
    pub(in crate::script) marked_bytecode: Vec<u8>,
    pub(in crate::script) tables: Vec<TableSite>,
    pub(in crate::script) mentions: Vec<Mention>,
    /// The first and last line of each function.
    pub(in crate::script) function_lines: Vec<RangeInclusive<usize>>,
    /// Whether the file may use a table, a function or a coroutine as a key.
    pub(in crate::script) has_computed_key: bool,
    /// Whether the file may run in a safe environment, where Luau inlines standard functions.
    pub(in crate::script) may_inline: bool,
}

#[derive(Clone, Copy, Default)]
pub(in crate::script) struct Options<'a> {
    pub(in crate::script) signatures: Signatures,
    /// Tables are marked with `first_site`, `first_site + 1` and so on.
    pub(in crate::script) first_site: u64,
    /// The functions whose calls at the top level may be put off.
    pub(in crate::script) deferred: &'a [&'a str],
    /// Whether Luau may inline local functions, which changes the line that `error(message, 2)` names.
    pub(in crate::script) inlines_locals: bool,
    pub(in crate::script) probes: Probes,
}

/// What Luau adds to a file's code for an observer. No probe takes a step.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::script) enum Probes {
    #[default]
    None,
    /// A counter before each statement.
    Counters,
    /// The counters, and the names of the locals.
    CountersAndNames,
}

/// Luau's compiler. The level is pinned because it changes how many steps a script takes.
pub(in crate::script) fn compiler() -> Compiler {
    Compiler::new().set_optimization_level(1).set_debug_level(1)
}

pub(in crate::script) fn compile(text: &str, options: Options) -> Result<Code, SourceError> {
    let (tree, mut survey) = parse(text, options)?;
    let mut mentions = mentions::collect(&tree, options.signatures);
    // A large file's tree must not be in memory together with Luau's.
    drop(tree);

    if let Some(refusal) = survey.refusal {
        return Err(prefer_error_as_written(text, refusal));
    }
    let may_inline = !survey.assigns_builtin_name;
    survey.settle_ipairs_loops(may_inline);
    let mut declarer_locals = String::new();
    for declarer in DECLARERS_ON_DEMAND {
        if mentions.iter().any(|mention| mention.is_global(declarer) && is_call(mention)) {
            mentions.retain(|mention| !mention.is_global(declarer));
            declarer_locals += &format!("local {declarer} = __{declarer}; ");
        }
    }
    let builder = BytecodeBuilder {
        may_inline,
        inlines_locals: options.inlines_locals,
        probes: options.probes,
        is_dense: survey.nodes > MIN_DENSE_NODES.max(text.len() / MAX_DENSE_BYTES_PER_NODE),
        declarer_locals,
    };
    let build = |edited: &str| builder.build(edited).map_err(|error| prefer_error_as_written(text, error));

    let texts = survey.edits.apply_all(text, options.first_site);
    // Deferring nests the code deeper, which may pass a limit of Luau's. The plain text then serves.
    let deferred_bytecode = texts.deferred.and_then(|deferred| builder.build(&deferred).ok());
    let marked_bytecode = build(texts.marked.as_ref().unwrap_or(&texts.plain))?;
    let bytecode = match deferred_bytecode {
        Some(bytecode) => bytecode,
        None if texts.marked.is_some() => build(&texts.plain)?,
        None => marked_bytecode.clone(),
    };
    Ok(Code {
        bytecode,
        marked_bytecode,
        tables: survey.tables,
        mentions,
        function_lines: survey.function_lines,
        has_computed_key: survey.has_computed_key,
        may_inline,
    })
}

fn is_call(mention: &Mention) -> bool {
    mention.noun == Noun::Global(Access::Called)
}

fn parse<'a>(text: &'a str, options: Options<'a>) -> Result<(Block<'a>, Survey), SourceError> {
    parser::parse(text, options).map_err(|stop| match *stop {
        Stop::Refused(error) => error,
        // Luau reads on after an error, so it must not be given the rest, whose depth nothing has checked.
        Stop::Unexpected { error, checked_bytes } => prefer_error_as_written(&text[..checked_bytes], error),
    })
}

/// Luau's error in the unedited `text`, if there is one, since it speaks of what the author wrote. Otherwise `error`.
fn prefer_error_as_written(text: &str, error: SourceError) -> SourceError {
    run_compiler(text, &compiler()).err().unwrap_or(error)
}

/// How the edited texts of one file are compiled.
struct BytecodeBuilder {
    may_inline: bool,
    inlines_locals: bool,
    probes: Probes,
    is_dense: bool,
    /// A `local` for each of [`DECLARERS_ON_DEMAND`] that the file calls.
    declarer_locals: String,
}

impl BytecodeBuilder {
    fn build(&self, text: &str) -> Result<Vec<u8>, SourceError> {
        let text = [self.prelude(text), text].concat();
        if self.is_dense
            && let Ok(bytecode) = run_compiler(&text, &self.compiler().set_optimization_level(0))
        {
            return Ok(bytecode);
        }
        run_compiler(&text, &self.compiler())
    }

    /// Code to put before the file's first line.
    fn prelude(&self, text: &str) -> &str {
        if !self.declarer_locals.is_empty() {
            &self.declarer_locals
        } else if text.contains("--!") {
            // `--!optimize 2` and `--!native` would compute `math.sin(1)` with the machine's C library.
            // Luau ignores such a comment once any code has come before it.
            "do end "
        } else {
            ""
        }
    }

    fn compiler(&self) -> Compiler {
        let probing_compiler = match self.probes {
            Probes::None => compiler(),
            Probes::Counters => compiler().set_coverage_level(1),
            Probes::CountersAndNames => compiler().set_coverage_level(1).set_debug_level(2),
        };
        if !self.may_inline {
            return probing_compiler;
        }
        let level = if self.inlines_locals { 2 } else { 1 };
        builtins::never_inline_replaced_functions(probing_compiler).set_optimization_level(level)
    }
}

fn run_compiler(text: &str, compiler: &Compiler) -> Result<Vec<u8>, SourceError> {
    compiler.compile(text).map_err(|error| {
        let report = match error {
            mlua::Error::SyntaxError { message, .. } => message,
            other => other.to_string(),
        };
        let (line, message) = split_line_number(&report).unwrap_or((1, &report));
        SourceError { position: Position::of_line(line), message: message.to_owned() }
    })
}

/// Splits a report of Luau's, such as `:12: Expected 'end'`.
fn split_line_number(report: &str) -> Option<(usize, &str)> {
    let (line, message) = report.trim_start_matches(':').split_once(": ")?;
    Some((line.parse().ok()?, message))
}
