//! Whose turn is next under a Lua ruleset, and the clock that a ruleset may keep.

use mlua::Value as LuaValue;

use super::LuaRules;
use crate::battle::{ActorId, Battle, FaultResult};
use crate::script::api::bind::arguments;
use crate::script::sandbox::handles::battle_handle;

/// What the ruleset's `next_actor` answered: a turn or, with no actor, only a time at which to ask again.
#[derive(Clone, Copy)]
pub(super) struct NextTurn {
    actor: Option<ActorId>,
    time: i64,
}

impl LuaRules {
    /// The time at which the current round ends.
    pub(super) fn round_end(&self, battle: &Battle) -> i64 {
        i64::from(battle.round) * self.definition().round_ms
    }

    /// Moves the clock on to the next turn of this round, and gives whose turn it is. `None` ends the round.
    pub(super) fn advance_to_next_turn(&self, battle: &mut Battle) -> FaultResult<Option<ActorId>> {
        loop {
            let next = match self.postponed_turn.take() {
                Some(postponed) => Some(postponed),
                None => self.ask_next_actor(battle)?,
            };
            // The callback may have dealt damage, which may end the fight.
            battle.settle()?;
            let (Some(next), None) = (next, battle.outcome()) else { return Ok(None) };
            let round_end = self.round_end(battle);
            battle.time = next.time.min(round_end);
            if next.time >= round_end {
                self.postponed_turn.set(Some(next));
                return Ok(None);
            }
            if next.actor.is_some() {
                return Ok(next.actor);
            }
        }
    }

    fn ask_next_actor(&self, battle: &mut Battle) -> FaultResult<Option<NextTurn>> {
        let callback = self.definition().next_actor;
        let now = battle.time;
        self.scripts.vm()?.lend_battle(battle, Some(callback), None, |vm| {
            let (actor, time): (LuaValue, LuaValue) = vm.call(callback, battle_handle())?;
            let actor = if actor.is_nil() { None } else { Some(arguments::actor(&actor, "the returned actor")?) };
            if time.is_nil() {
                return Ok(actor.map(|actor| NextTurn { actor: Some(actor), time: now }));
            }
            self.has_clock.set(true);
            // A wait must move the clock, or the wait would never end.
            let earliest = if actor.is_some() { now } else { now + 1 };
            let time = arguments::amount(&time, "the returned time", earliest)?;
            Ok(Some(NextTurn { actor, time }))
        })
    }
}
