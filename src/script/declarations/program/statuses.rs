//! The statuses of every loaded game, numbered as the kernel holds them.

use super::Program;
use crate::battle::{HookSet, MAX_STATUSES, Status, StatusModifier, Statuses};
use crate::text;

#[derive(Debug)]
pub(in crate::script) struct StatusDefinition {
    pub(in crate::script) name: String,
    /// How many rounds the status lasts by default. `None` for no limit.
    pub(in crate::script) rounds: Option<u32>,
    /// The hooks that the status runs for its holder.
    pub(in crate::script) interest: HookSet,
}

impl StatusDefinition {
    fn named(name: &str) -> Self {
        StatusDefinition { name: name.to_owned(), rounds: None, interest: HookSet::NONE }
    }
}

/// Which game's statuses a name refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::script) enum StatusScope {
    BuiltIn,
    LuaRuleset,
}

/// The built-in game's statuses, and then the declared ones in load order.
///
/// A Lua ruleset may declare a status with a built-in name. That name is then in the table twice.
#[derive(Debug)]
pub(in crate::script) struct StatusTable {
    built_in_names: &'static [&'static str],
    definitions: Vec<StatusDefinition>,
    /// The statuses with `cannot_act`.
    pub(in crate::script) helpless: Statuses,
    /// The statuses with `taunts`.
    pub(in crate::script) taunting: Statuses,
    /// The statuses with `ends_on_damage`.
    pub(in crate::script) ending_on_damage: Statuses,
    /// Each status with its `stacks`.
    pub(in crate::script) stack_limits: Vec<(Status, u8)>,
    pub(in crate::script) modifiers: Vec<StatusModifier>,
}

impl StatusTable {
    pub(in crate::script) fn new(built_in_names: &'static [&'static str]) -> Self {
        let definitions = built_in_names.iter().map(|name| StatusDefinition::named(name)).collect();
        StatusTable {
            built_in_names,
            definitions,
            helpless: Statuses::NONE,
            taunting: Statuses::NONE,
            ending_on_damage: Statuses::NONE,
            stack_limits: Vec::new(),
            modifiers: Vec::new(),
        }
    }

    pub(in crate::script) fn declare(&mut self, name: &str, scope: StatusScope) -> Result<(), String> {
        if scope == StatusScope::BuiltIn && self.built_in_names.contains(&name) {
            return Err(format!("`{name}` is a built-in status; give yours another name"));
        }
        if self.definitions.len() >= MAX_STATUSES {
            return Err(format!("past the limit of {MAX_STATUSES} statuses"));
        }
        self.definitions.push(StatusDefinition::named(name));
        Ok(())
    }

    pub(in crate::script) fn get(&self, status: Status) -> Option<&StatusDefinition> {
        self.definitions.get(usize::from(status.0))
    }

    /// The status that a `status` block declared.
    pub(in crate::script) fn declared_mut(&mut self, name: &str) -> Option<(Status, &mut StatusDefinition)> {
        let mut declared = self.definitions.iter_mut().enumerate().skip(self.built_in_names.len());
        let (index, definition) = declared.find(|(_, definition)| definition.name == name)?;
        Some((Status(index as u8), definition))
    }

    /// Every name, by [`Status`].
    pub(in crate::script) fn names(&self) -> impl DoubleEndedIterator<Item = &str> + ExactSizeIterator {
        self.definitions.iter().map(|status| status.name.as_str())
    }

    /// The names to list and suggest, each once.
    pub(in crate::script) fn names_in(&self, scope: StatusScope) -> impl Iterator<Item = &str> {
        let built_in = match scope {
            StatusScope::BuiltIn => self.built_in_names,
            StatusScope::LuaRuleset => &[],
        };
        let declared = self.names().skip(self.built_in_names.len());
        built_in.iter().copied().chain(declared.filter(|name| !built_in.contains(name)))
    }

    /// Finds a name that a pack uses outside any fight. A pack with a Lua ruleset may script the built-in game too, so
    /// a built-in name is found in either scope.
    pub(in crate::script) fn find(&self, name: &str, scope: StatusScope) -> Result<Status, String> {
        let index = match scope {
            StatusScope::BuiltIn => self.names().position(|known| known == name),
            StatusScope::LuaRuleset => self.names().rposition(|known| known == name),
        };
        match index {
            Some(index) => Ok(Status(index as u8)),
            None => Err(text::unknown("status", name, self.names_in(scope))),
        }
    }
}

impl Program {
    /// The built-in game's statuses, and then those that scripts declare.
    pub(crate) fn status_names(&self) -> impl Iterator<Item = &str> {
        self.statuses.names()
    }

    /// The statuses that scripts declare.
    pub(crate) fn declared_statuses(&self) -> impl Iterator<Item = &str> {
        self.statuses.names_in(StatusScope::LuaRuleset)
    }

    /// How many rounds a status lasts by default. `None` for no limit.
    pub(crate) fn rounds_of(&self, status: Status) -> Option<u32> {
        self.statuses.get(status)?.rounds
    }

    /// Finds a status of a Lua ruleset's fights, or with `None` of the built-in game's.
    pub(crate) fn find_status_of(&self, ruleset: Option<usize>, name: &str) -> Result<Status, String> {
        if ruleset.is_none() {
            return self.statuses.find(name, StatusScope::BuiltIn);
        }
        let status = self.statuses.find(name, StatusScope::LuaRuleset)?;
        if usize::from(status.0) < self.statuses.built_in_names.len() {
            return Err(format!("unknown status `{name}` in this game; declare it with `status \"{name}\" {{ ... }}`"));
        }
        Ok(status)
    }

    /// Which game's statuses a pack's scripts name, outside any fight.
    pub(in crate::script) fn status_scope(&self, pack: usize) -> StatusScope {
        if self.has_ruleset.get(pack) == Some(&true) { StatusScope::LuaRuleset } else { StatusScope::BuiltIn }
    }
}
