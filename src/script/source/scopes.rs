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
pub(super) struct Scopes {
    /// Every binding of a name, the innermost last.
    bindings: HashMap<String, Vec<Shape>>,
    opened: Vec<Vec<String>>,
}

impl Scopes {
    pub(super) fn open(&mut self) {
        self.opened.push(Vec::new());
    }

    pub(super) fn close(&mut self) {
        for name in self.opened.pop().unwrap_or_default() {
            self.bindings.get_mut(&name).and_then(Vec::pop);
        }
    }

    pub(super) fn bind(&mut self, name: String, shape: Shape) {
        self.bindings.entry(name.clone()).or_default().push(shape);
        if let Some(scope) = self.opened.last_mut() {
            scope.push(name);
        }
    }

    /// `None` for a global.
    pub(super) fn local(&mut self, name: &str) -> Option<&mut Shape> {
        self.bindings.get_mut(name)?.last_mut()
    }
}
