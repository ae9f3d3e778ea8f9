//! Follows values through a file's own names: into the functions that hooks call, and into locals that hold a global.
//!
//! After `local function enrage(boss) ... end`, the call `enrage(self)` in a hook shows that `boss` is an actor. A
//! parameter has a shape only if every call agrees, and if the function is never handed to code that is out of sight.

use std::collections::HashMap;

use super::super::tree::{Expression, Suffix};
use super::{Access, Finder, Noun, Shape};

/// A function that the file calls by name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Helper<'a> {
    /// Local functions and tables are numbered in the order that they are written.
    Local(usize),
    Global(&'a str),
    /// A function in a local table, as in `function brain.think()`.
    Member(usize, &'a str),
}

/// What all the uses of a helper have in common. The default is a use of which nothing is known.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Usage {
    pub(super) parameters: Vec<Shape>,
    /// Whether the helper's result is returned as an action.
    pub(super) returns_action: bool,
}

impl Usage {
    fn narrow_to(&mut self, other: &Usage) {
        self.returns_action &= other.returns_action;
        self.parameters.truncate(other.parameters.len());
        for (shape, other_shape) in self.parameters.iter_mut().zip(&other.parameters) {
            if shape != other_shape {
                *shape = Shape::Unknown;
            }
        }
    }

    fn is_informative(&self) -> bool {
        self.returns_action || self.parameters.iter().any(|shape| *shape != Shape::Unknown)
    }
}

/// A local that holds a global or a global's field, as in `local compile = loadstring or load`.
pub(super) struct Alias {
    /// The index of the global's mention.
    mention: usize,
    is_called: bool,
    has_other_use: bool,
}

impl<'a> Finder<'a> {
    pub(super) fn next_local_number(&mut self) -> usize {
        self.numbered_locals += 1;
        self.numbered_locals
    }

    fn helper_named(&self, name: &'a str) -> Option<Helper<'a>> {
        match self.scopes.shape_of_local(name) {
            Some(Shape::LocalFunction(number) | Shape::LocalTable(number)) => Some(Helper::Local(number)),
            Some(_) => None,
            None => Some(Helper::Global(name)),
        }
    }

    /// The helper `table.member`, if `table` is a local table.
    pub(super) fn member_helper(&self, table: &str, member: &'a str) -> Option<Helper<'a>> {
        let Shape::LocalTable(number) = self.scopes.shape_of_local(table)? else { return None };
        Some(Helper::Member(number, member))
    }

    pub(super) fn add_usage(&mut self, helper: Helper<'a>, usage: Usage) {
        self.usages.entry(helper).and_modify(|shared| shared.narrow_to(&usage)).or_insert(usage);
    }

    /// Records the arguments of `name(...)` or `name.member(...)`. `is_action` says that the chain's value is returned
    /// as an action.
    pub(super) fn follow_call(&mut self, head: &Expression<'a>, suffixes: &[Suffix<'a>], is_action: bool) {
        let Expression::Name(name) = head else { return };
        let (helper, suffixes) = match suffixes {
            [Suffix::Dot(member), later_suffixes @ ..] => (self.member_helper(name.text, member.text), later_suffixes),
            _ => (self.helper_named(name.text), suffixes),
        };
        let Some(helper) = helper else { return };
        let mut usage = Usage::default();
        if let [Suffix::Call(arguments), later_suffixes @ ..] = suffixes {
            usage.parameters = arguments.iter().map(|argument| self.shape_of(argument)).collect();
            usage.returns_action = is_action && later_suffixes.is_empty();
        }
        self.add_usage(helper, usage);
    }

    /// Records a use of any name, which may be a helper's or an alias's.
    pub(super) fn follow_use(&mut self, name: &'a str, access: Access) {
        if matches!(access, Access::Read | Access::Tested)
            && let Some(helper) = self.helper_named(name)
        {
            // The function may now be called from anywhere, with anything.
            self.add_usage(helper, Usage::default());
        }
        if let Some(Shape::Alias(index)) = self.scopes.shape_of_local(name) {
            let alias = &mut self.aliases[index];
            if access == Access::Called {
                alias.is_called = true;
            } else {
                alias.has_other_use = true;
            }
        }
    }

    pub(super) fn take_informative_usages(&mut self) -> HashMap<Helper<'a>, Usage> {
        let all_usages = std::mem::take(&mut self.usages);
        let mut usages = HashMap::new();
        for (helper, usage) in &all_usages {
            // Any use of a table as a whole puts its members out of sight.
            let is_out_of_sight =
                matches!(helper, Helper::Member(table, _) if all_usages.contains_key(&Helper::Local(*table)));
            if usage.is_informative() && !is_out_of_sight {
                usages.insert(*helper, usage.clone());
            }
        }
        usages
    }

    /// Makes an alias of the global that `value` ends in, if there is one. Call this just after walking `value`.
    pub(super) fn add_alias(&mut self, value: &Expression) -> Option<Shape> {
        let mention = self.mention_of_last_global(value)?;
        self.aliases.push(Alias { mention, is_called: false, has_other_use: false });
        Some(Shape::Alias(self.aliases.len() - 1))
    }

    /// Follows `(loadstring or load)(text)`. Call this just after walking `callee`.
    pub(super) fn follow_called_value(&mut self, callee: &Expression) {
        if let Some(mention) = self.mention_of_last_global(callee) {
            self.mentions[mention].is_called_later = true;
        }
    }

    /// The index of the mention of `load` in `loadstring or load`, or of `os` in `os.clock`.
    fn mention_of_last_global(&self, value: &Expression) -> Option<usize> {
        match value {
            Expression::Logic(parts) => self.mention_of_last_global(parts.last()?),
            Expression::Unary(operand) => self.mention_of_last_global(operand),
            Expression::Chain(head, suffixes) if matches!(suffixes[..], [Suffix::Dot(_)]) => {
                self.mention_of_last_global(head)
            }
            Expression::Name(name) => {
                let last = self.mentions.last()?;
                let is_this_read = matches!(last.noun, Noun::Global(_)) && last.name == name.text;
                if is_this_read && !self.scopes.is_local(name.text) { Some(self.mentions.len() - 1) } else { None }
            }
            _ => None,
        }
    }

    pub(super) fn mark_globals_called_later(&mut self) {
        for alias in &self.aliases {
            if alias.is_called && !alias.has_other_use {
                self.mentions[alias.mention].is_called_later = true;
            }
        }
    }
}
