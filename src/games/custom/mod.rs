//! A game whose rules are a Lua `ruleset`. The script layer plays its turns.
//!
//! ```lua
//! ruleset "duel" { party = { "knight" }, next_actor = ..., orders = ..., perform = ..., auto = ... }
//! ```

use std::rc::Rc;
use std::sync::Arc;

use super::declared::{DeclaredGame, TurnRules};
use crate::battle::Ruleset;
use crate::script::{FightingParty, LuaRules, Program};

struct InLua;

/// One game for each `ruleset` that has a creature or a fight.
pub(super) fn games(program: &Arc<Program>) -> impl Iterator<Item = DeclaredGame> {
    let is_used = |ruleset: &usize| {
        program.declared_creatures().any(|creature| creature.ruleset == *ruleset)
            || program.fights.iter().any(|fight| fight.ruleset == *ruleset)
    };
    program.lua_rulesets().filter(is_used).map(|ruleset| DeclaredGame::new(program, ruleset, Arc::new(InLua)))
}

impl TurnRules for InLua {
    fn for_fight(self: Arc<Self>, party: FightingParty) -> Rc<dyn Ruleset> {
        Rc::new(LuaRules::new(party))
    }

    fn auto_play_draws(&self) -> bool {
        true
    }

    fn steps_per_action(&self) -> u64 {
        100
    }
}
