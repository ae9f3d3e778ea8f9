//! Where a ruleset's actions come from, for `:why`.

use super::LuaRules;
use crate::battle::{ActionKind, AimedAction, Battle, Reason};

impl LuaRules {
    /// The action's entry in `actions`. If a `bosswright/` module declares the action, the actor's declaration.
    pub(super) fn cite_declaration(&self, battle: &Battle, aimed: &AimedAction) -> Option<Reason> {
        if !matches!(aimed.action.kind, ActionKind::Custom(_)) {
            return None;
        }
        let program = self.scripts.program();
        let name = battle.label(aimed).name;
        let citation = self.with_known(&aimed.action, |known| match self.definition().actions.find(&known.fields) {
            Some(action) => program.citation(&action.site),
            None => Reason::default(),
        });
        if !citation.is_empty() {
            return Some(citation.after(name));
        }
        let creature = program.creature(battle[aimed.actor].template)?;
        Some(creature.citation.after(format!("{name}, by the creature {}", creature.key)))
    }
}
