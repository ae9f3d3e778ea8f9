//! From a Lua file's text to what the VM runs and what `check` can say about it without running it.

mod lexer;
mod mentions;
mod parser;
mod reader;
mod rewrite;
mod scopes;
mod syntax;

use mlua::chunk::Compiler;

use self::parser::Stop;
use self::rewrite::Rewrite;
use crate::battle::{Fault, Site};
use crate::pack::{Diagnostic, Place};

pub(super) use mentions::{Mention, Noun};
pub(super) use rewrite::TableSite;
pub(super) use scopes::Shape;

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
}

/// The level is pinned because it changes how many steps a script takes.
pub(super) fn compiler() -> Compiler {
    Compiler::new().set_optimization_level(1).set_debug_level(1)
}

/// Compiles a pack's file. Its tables are marked with `first_site`, `first_site + 1` and so on.
pub(super) fn compile(text: &str, first_site: u64) -> Result<Code, SourceError> {
    let (_, Rewrite { mut edits, refusal, .. }) = parse(text)?;
    let unedited = to_bytecode(text)?;
    refusal.map_or(Ok(()), Err)?;
    let (plain, marked) = (edits.apply(text, None), edits.apply(text, Some(first_site)));
    let bytecode = if plain == text { unedited } else { to_bytecode(&plain)? };
    let marked_bytecode = if marked == plain { bytecode.clone() } else { to_bytecode(&marked)? };
    // Parsing again is cheap, and keeps our tree and Luau's from being in memory together.
    let (block, Rewrite { tables, .. }) = parse(text)?;
    Ok(Code { bytecode, marked_bytecode, tables, mentions: reader::collect(&block) })
}

fn parse(text: &str) -> Result<(syntax::Block<'_>, Rewrite), SourceError> {
    parser::parse(text).map_err(|stop| match *stop {
        Stop::TooDeep(error) => error,
        // Luau's messages are the better ones. It reads on after an error, so it is not given the unchecked rest.
        Stop::Unexpected(error, end) => to_bytecode(&text[..end]).err().unwrap_or(error),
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
