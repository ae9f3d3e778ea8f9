//! Which names are local at a point in a file, and what each is known to hold.

use std::collections::HashMap;

/// What a value is certain to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::script) enum Shape {
    Actor,
    Actors,
    Battle,
    Hit,
    Unknown,
}

#[derive(Default)]
pub(super) struct Scopes<'a> {
    /// Every binding of a name, the innermost last.
    bindings: HashMap<&'a str, Vec<Shape>>,
    opened: Vec<Vec<&'a str>>,
}

impl<'a> Scopes<'a> {
    pub(super) fn open(&mut self) {
        self.opened.push(Vec::new());
    }

    pub(super) fn close(&mut self) {
        for name in self.opened.pop().unwrap_or_default() {
            self.bindings.get_mut(name).and_then(Vec::pop);
        }
    }

    pub(super) fn bind(&mut self, name: &'a str, shape: Shape) {
        self.bindings.entry(name).or_default().push(shape);
        if let Some(scope) = self.opened.last_mut() {
            scope.push(name);
        }
    }

    /// `None` for a global.
    pub(super) fn local(&mut self, name: &str) -> Option<&mut Shape> {
        self.bindings.get_mut(name)?.last_mut()
    }
}
