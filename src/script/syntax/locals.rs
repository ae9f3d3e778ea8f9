//! Which names are locals of the function that the parser is reading. An assignment to any other name needs a barrier.

/// Luau refuses a function with more locals, so a search need go no further back.
const MAX_LOCALS: usize = 200;

#[derive(Default)]
pub(super) struct Locals<'a> {
    /// The locals in scope, the innermost last.
    names: Vec<&'a str>,
    /// Where the locals of the innermost function begin in `names`.
    function_start: usize,
}

/// What to go back to when a block or a function ends.
#[derive(Clone, Copy)]
pub(super) struct OuterScope {
    name_count: usize,
    function_start: usize,
}

impl<'a> Locals<'a> {
    pub(super) fn open_block(&self) -> OuterScope {
        OuterScope { name_count: self.names.len(), function_start: self.function_start }
    }

    pub(super) fn open_function(&mut self) -> OuterScope {
        let outer_scope = self.open_block();
        self.function_start = self.names.len();
        outer_scope
    }

    pub(super) fn close(&mut self, outer_scope: OuterScope) {
        self.names.truncate(outer_scope.name_count);
        self.function_start = outer_scope.function_start;
    }

    pub(super) fn declare(&mut self, names: &[&'a str]) {
        self.names.extend(names);
    }

    pub(super) fn is_own(&self, name: &str) -> bool {
        self.names[self.function_start..].iter().rev().take(MAX_LOCALS).any(|local| *local == name)
    }
}
