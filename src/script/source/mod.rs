//! From a Lua file's text to what the VM runs and what `check` can say about it without running it.

mod mentions;
mod reader;
mod rewrite;
mod scopes;
mod syntax;

use full_moon::LuaVersion;
use full_moon::node::Node;
use full_moon::visitors::Visitor;
use mlua::chunk::Compiler;

use crate::battle::{Fault, Site};
use crate::pack::{Diagnostic, Place};

pub(super) use mentions::{Mention, Noun};
pub(super) use rewrite::TableSite;
pub(super) use scopes::Shape;

/// Luau accepts 1000 levels of nesting, and the second parser takes far more stack for each than a thread has.
const PARSER_STACK_BYTES: usize = 256 << 20;

/// A line and a column, both from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Position {
    pub(super) line: usize,
    pub(super) column: Option<usize>,
}

impl Position {
    fn of(node: &impl Node) -> Position {
        node.start_position()
            .map_or(Position::default(), |at| Position { line: at.line(), column: Some(at.character()) })
    }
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
}

/// The level is pinned because it changes how many steps a script takes.
pub(super) fn compiler() -> Compiler {
    Compiler::new().set_optimization_level(1).set_debug_level(1)
}

/// Compiles a pack's file. Its tables are marked with `first_site`, `first_site + 1` and so on.
pub(super) fn compile(text: &str, first_site: u64) -> Result<Code, SourceError> {
    let failed = |message: String| SourceError { position: Position::default(), message };
    std::thread::scope(|scope| {
        let parser = std::thread::Builder::new().stack_size(PARSER_STACK_BYTES);
        let running = parser.spawn_scoped(scope, || compile_here(text, first_site));
        running.map_err(|error| failed(error.to_string()))?.join().map_err(|_| failed("cannot be parsed".into()))?
    })
}

fn compile_here(text: &str, first_site: u64) -> Result<Code, SourceError> {
    // Luau goes first: its messages are the better ones, and it bounds the nesting.
    to_bytecode(text)?;
    let ast = full_moon::parse_fallible(text, LuaVersion::luau()).into_result().map_err(|errors| {
        let at = errors.first().map(|error| error.range().0).unwrap_or_default();
        SourceError {
            position: Position { line: at.line(), column: Some(at.character()) },
            message: errors.first().map(|error| error.error_message().into_owned()).unwrap_or_default(),
        }
    })?;
    let mut rewriter = rewrite::Rewriter::new(first_site);
    rewriter.visit_ast(&ast);
    if let Some(refusal) = rewriter.refusal.take() {
        return Err(refusal);
    }
    Ok(Code {
        bytecode: to_bytecode(&rewriter.apply(text, false))?,
        marked_bytecode: to_bytecode(&rewriter.apply(text, true))?,
        tables: rewriter.tables,
        mentions: reader::collect(&ast),
    })
}

fn to_bytecode(text: &str) -> Result<Vec<u8>, SourceError> {
    compiler().compile(text).map_err(|error| {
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
