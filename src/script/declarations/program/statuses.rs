//! The statuses of every loaded game, numbered as the kernel holds them.

use super::Program;
use crate::battle::{HookSet, MAX_STATUSES, Status, StatusModifier, Statuses};
use crate::games::legaia::rules as retail;
use crate::text;

const RETAIL_COUNT: usize = retail::Status::NAMES.len();

#[derive(Debug)]
pub(in crate::script) struct StatusDefinition {
    pub(in crate::script) name: String,
    pub(in crate::script) rounds: Option<u32>,
    pub(in crate::script) interest: HookSet,
}

/// Whose statuses a name refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::script) enum StatusScope {
    Retail,
    LuaRuleset,
}

impl StatusScope {
    pub(in crate::script) fn of(ruleset: Option<usize>) -> Self {
        if ruleset.is_some() { StatusScope::LuaRuleset } else { StatusScope::Retail }
    }
}

/// Legaia's statuses, and then the declared ones in load order. A name that a Lua game declares again is there twice.
#[derive(Debug)]
pub(in crate::script) struct StatusTable {
    definitions: Vec<StatusDefinition>,
    /// Those with `cannot_act`.
    pub(in crate::script) helpless: Statuses,
    pub(in crate::script) modifiers: Vec<StatusModifier>,
}

impl StatusDefinition {
    fn named(name: &str) -> Self {
        StatusDefinition { name: name.to_owned(), rounds: None, interest: HookSet::NONE }
    }
}

impl StatusTable {
    pub(in crate::script) fn new() -> Self {
        let definitions = retail::Status::NAMES.iter().map(|name| StatusDefinition::named(name)).collect();
        StatusTable { definitions, helpless: Statuses::NONE, modifiers: Vec::new() }
    }

    pub(in crate::script) fn declare(&mut self, name: &str, scope: StatusScope) -> Result<(), String> {
        if scope == StatusScope::Retail && retail::Status::NAMES.contains(&name) {
            return Err(format!("`{name}` is a retail status; give yours another name"));
        } else if self.definitions.len() >= MAX_STATUSES {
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
        let mut declared = self.definitions.iter_mut().enumerate().skip(RETAIL_COUNT);
        declared.find(|(_, status)| status.name == name).map(|(index, status)| (Status(index as u8), status))
    }

    /// Every name, by [`Status`].
    pub(in crate::script) fn names(&self) -> impl DoubleEndedIterator<Item = &str> + ExactSizeIterator {
        self.definitions.iter().map(|status| status.name.as_str())
    }

    /// The names to list and suggest.
    pub(in crate::script) fn names_in(&self, scope: StatusScope) -> impl Iterator<Item = &str> {
        let retail = self.names().take(if scope == StatusScope::Retail { RETAIL_COUNT } else { 0 });
        let declared = self.names().skip(RETAIL_COUNT);
        retail.chain(declared.filter(move |name| scope != StatusScope::Retail || !retail::Status::NAMES.contains(name)))
    }

    /// A Lua game still finds a retail name that it did not declare, as a status with no effect: released packs do so.
    pub(in crate::script) fn find(&self, name: &str, scope: StatusScope) -> Result<Status, String> {
        let found = match scope {
            StatusScope::Retail => self.names().position(|known| known == name),
            StatusScope::LuaRuleset => self.names().rposition(|known| known == name),
        };
        found.map(|index| Status(index as u8)).ok_or_else(|| text::unknown("status", name, self.names_in(scope)))
    }
}

impl Program {
    /// Legaia's statuses, and then those that scripts declare.
    pub(crate) fn status_names(&self) -> impl Iterator<Item = &str> {
        self.statuses.names()
    }

    /// The statuses that scripts declare.
    pub(crate) fn declared_statuses(&self) -> impl Iterator<Item = &str> {
        self.statuses.names_in(StatusScope::LuaRuleset)
    }

    /// Finds a status of a Lua ruleset's fights, or with `None` of Legaia's.
    pub(crate) fn find_status_of(&self, ruleset: Option<usize>, name: &str) -> Result<Status, String> {
        self.statuses.find(name, StatusScope::of(ruleset))
    }

    /// Whose statuses a pack's scripts name, outside any fight.
    pub(in crate::script) fn status_scope(&self, pack: usize) -> StatusScope {
        if self.has_ruleset.get(pack) == Some(&true) { StatusScope::LuaRuleset } else { StatusScope::Retail }
    }
}
