//! A position in a Lua file, and an error at one.

use crate::battle::{Fault, Site};
use crate::pack::{Diagnostic, Place};

/// A line and a column, both from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::script) struct Position {
    pub(in crate::script) line: usize,
    pub(in crate::script) column: Option<usize>,
}

impl Position {
    /// A whole line, for when the column is not known.
    pub(in crate::script) fn of_line(line: usize) -> Position {
        Position { line, column: None }
    }
}

/// Why a file does not compile.
#[derive(Debug)]
pub(in crate::script) struct SourceError {
    pub(in crate::script) position: Position,
    pub(in crate::script) message: String,
}

impl SourceError {
    /// The error as a diagnostic that quotes its line of `text`.
    pub(in crate::script) fn in_file(self, label: &str, text: &str) -> Diagnostic {
        let place = Place::from_line(label, text, self.position.line, self.position.column);
        Diagnostic::error(self.message).at(place)
    }

    /// The error as a fault of the running script that Lua calls `chunk`.
    pub(in crate::script) fn in_chunk(&self, chunk: &str) -> Fault {
        let site = Site { file: chunk.to_owned(), line: self.position.line };
        Fault::from(self.message.as_str()).at(site)
    }
}
