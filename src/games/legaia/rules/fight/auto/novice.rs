//! A first-timer's orders: modest attacks, late healing, and no eye for warnings.

use super::{SPIRIT, foes};
use crate::battle::{Action, ActorId, Battle, Side, Without};
use crate::games::legaia::rules::action_kinds::ARTS;
use crate::games::legaia::rules::fight::seat::{self, RetailActor};
use crate::games::legaia::rules::fight::{Retail, can_cast};

/// Enough for one plain art a turn, and no string of them.
const MAX_AP_SPENT: i64 = 24;
/// A hero is healed below one part in this many of its HP.
const LATE_HEALING: i64 = 4;
/// Each hero casts in one round of this many.
const ROUNDS_PER_SPELL: usize = 3;

impl Retail {
    pub(in crate::games::legaia::rules::fight) fn novice_order(&self, battle: &Battle, id: ActorId) -> Action {
        let hero = &battle[id];
        let Some(who) = hero.who() else { return SPIRIT };
        let is_low = |ally: &ActorId| battle[*ally].hp * LATE_HEALING < battle[*ally].max_hp;
        if battle.seats(Side::Party).iter().any(is_low)
            && let Some(care) = self.support(battle, id, who, Without::default())
        {
            return care;
        }

        // A novice spreads attacks over the enemies, where auto-play kills the weakest first.
        let turn = battle.round() as usize + hero.seat;
        let foe_count = foes(battle).count().max(1);
        let Some(target) = foes(battle).nth(turn % foe_count) else { return SPIRIT };
        let wants_to_cast = turn.is_multiple_of(ROUNDS_PER_SPELL) && can_cast(hero);
        if wants_to_cast && let Some(summon) = self.summon_better_than(battle, id, who, target, 0, Without::default()) {
            return summon;
        }
        let ap = hero.stats[seat::AP].min(MAX_AP_SPENT);
        match self.prepared.best_play(who, hero.rotten(), hero.stats[seat::GAUGE], ap) {
            Some(play) => Action::new(ARTS, play.arrows.packed()).at(target),
            None => SPIRIT,
        }
    }
}
