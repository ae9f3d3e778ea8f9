//! The diagnostics of one load.

use std::cell::RefCell;

use serde_json::Value;

use crate::pack::{Diagnostic, Override, Place};
use crate::script::declarations::files::ScriptFiles;
use crate::script::syntax::Position;

/// A position in one of the [`ScriptFiles`].
#[derive(Clone, Copy, Debug)]
pub(in crate::script) struct UnitPosition {
    pub(in crate::script) unit: usize,
    pub(in crate::script) position: Position,
    /// The index in [`Report::sets`] of the `--set` that has replaced what is written here.
    pub(in crate::script) set: Option<usize>,
}

impl UnitPosition {
    pub(in crate::script) fn new(unit: usize, position: Position) -> UnitPosition {
        UnitPosition { unit, position, set: None }
    }
}

/// A `--set` that has changed a native game's block.
pub(in crate::script) struct AppliedSet {
    pub(super) change: Override,
    /// The unit that declares the game.
    pub(super) unit: usize,
    /// The keys that lead to the changed value among the unit's declarations.
    pub(super) path: Vec<Value>,
}

/// Collects diagnostics, so that one load can report every fault.
pub(in crate::script) struct Report<'a> {
    pub(in crate::script) library: &'a ScriptFiles,
    pub(in crate::script) found: RefCell<Vec<Diagnostic>>,
    pub(super) sets: RefCell<Vec<AppliedSet>>,
}

impl<'a> Report<'a> {
    pub(in crate::script) fn new(library: &'a ScriptFiles) -> Report<'a> {
        Report { library, found: RefCell::default(), sets: RefCell::default() }
    }

    /// Makes an error, which the caller may amend before passing it to [`Report::add`].
    pub(in crate::script) fn error(&self, spot: UnitPosition, message: &str) -> Diagnostic {
        match spot.set {
            Some(set) => self.sets.borrow()[set].change.fault(message),
            None => self.library.error(spot.unit, spot.position, message),
        }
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
