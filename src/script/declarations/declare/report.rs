//! The diagnostics of one load.

use std::cell::RefCell;

use crate::pack::{Diagnostic, Place};
use crate::script::declarations::files::ScriptFiles;
use crate::script::syntax::Position;

/// A position in one of the [`ScriptFiles`].
#[derive(Clone, Copy, Debug)]
pub(in crate::script) struct UnitPosition {
    pub(in crate::script) unit: usize,
    pub(in crate::script) position: Position,
}

/// Collects diagnostics, so that one load can report every fault.
pub(in crate::script) struct Report<'a> {
    pub(in crate::script) library: &'a ScriptFiles,
    pub(in crate::script) found: RefCell<Vec<Diagnostic>>,
}

impl Report<'_> {
    /// Makes an error, which the caller may amend before passing it to [`Report::add`].
    pub(in crate::script) fn error(&self, spot: UnitPosition, message: &str) -> Diagnostic {
        self.library.error(spot.unit, spot.position, message)
    }

    pub(in crate::script) fn add(&self, diagnostic: Diagnostic) {
        self.found.borrow_mut().push(diagnostic);
    }

    pub(super) fn add_error(&self, spot: UnitPosition, message: &str) {
        self.add(self.error(spot, message));
    }

    /// Reports that `subject` is written twice, with both positions.
    pub(super) fn add_duplicate(&self, first: UnitPosition, second: UnitPosition, subject: &str) {
        let mut error = self.error(second, &format!("{subject} is set twice")).help("keep one of the two");
        if let Some(place) = self.place(first) {
            error.also.push((place, "it is first set here".to_owned()));
        }
        self.add(error);
    }

    pub(super) fn count(&self) -> usize {
        self.found.borrow().len()
    }

    pub(super) fn has_error(&self) -> bool {
        self.found.borrow().iter().any(Diagnostic::is_error)
    }

    pub(super) fn place(&self, spot: UnitPosition) -> Option<Place> {
        self.library.place(spot.unit, spot.position)
    }
}
