//! The one error type of the public API.

use std::fmt;

use crate::pack::Diagnostic;

/// Faults in a pack, a script, a file or a request. It displays each with its position and source line.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Error {
    /// At least one is an error; any warnings that were found come too.
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// The request itself was wrong, and not a file or a pack that the request named.
    pub(crate) is_usage: bool,
}

impl Error {
    /// Each fault, and any warnings that were found with them.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// This error and one more diagnostic.
    pub(crate) fn and(mut self, diagnostic: Diagnostic) -> Error {
        self.diagnostics.push(diagnostic);
        self
    }

    pub(crate) fn usage(message: impl Into<String>) -> Error {
        Error { diagnostics: vec![Diagnostic::error(message)], is_usage: true }
    }

    /// Each error on one line, with no source text.
    pub(crate) fn brief(&self) -> String {
        let mut lines = Vec::new();
        for error in self.errors() {
            let place = error.place.as_ref().map(|place| match place.cell {
                Some(_) => format!("{}: ", place.source()),
                None => format!("{}:{}: ", place.file, place.line),
            });
            let help = error.help.as_ref().map(|help| format!(" ({help})"));
            let mut line = format!("{}{}{}", place.unwrap_or_default(), error.message, help.unwrap_or_default());
            for caller in &error.callers {
                line += &format!("; called from {}", caller.source());
            }
            lines.push(line);
        }
        lines.join("\n")
    }

    /// The diagnostics that are not warnings.
    fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.is_error())
    }
}

impl From<Vec<Diagnostic>> for Error {
    fn from(diagnostics: Vec<Diagnostic>) -> Self {
        Error { diagnostics, is_usage: false }
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        vec![diagnostic].into()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let errors: Vec<String> = self.errors().map(Diagnostic::to_string).collect();
        formatter.write_str(&errors.join("\n\n"))
    }
}

impl std::error::Error for Error {}
