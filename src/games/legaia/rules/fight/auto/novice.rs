//! A first-timer's orders: modest attacks, late healing, and no eye for warnings.

use super::{SPIRIT, foes};
use crate::battle::{Action, ActorId, Battle, Side};
use crate::games::legaia::rules::action_kinds::ARTS;
use crate::games::legaia::rules::fight::seat::{self, Seated};
use crate::games::legaia::rules::fight::{Retail, can_cast};

/// Enough for one plain art a turn, and no string of them.
const MAX_AP_SPENT: i64 = 24;
/// A hero is healed below one part in this many of its HP.
const LATE_HEALING: i64 = 4;
/// Each hero casts in one round of this many.
const ROUNDS_PER_SPELL: usize = 3;

impl Retail {
    pub(in crate::games::legaia::rules::fight) fn novice_order(&self, battle: &Battle, id: ActorId) -> Action {
        let (hero, turn) = (&battle[id], battle.round() as usize + battle[id].seat);
        let Some(who) = hero.who() else { return SPIRIT };
        let is_low = |ally: &ActorId| battle[*ally].hp * LATE_HEALING < battle[*ally].max_hp;
        let care = battle
            .seats(Side::Party)
            .iter()
            .any(is_low)
            .then(|| self.support(battle, id, who, can_cast(hero)))
            .flatten();
        // Blows are spread over the enemies, where auto-play fells the weakest first.
        let target = foes(battle).nth(turn % foes(battle).count().max(1));
        let attack = target.and_then(|target| {
            let casts = turn.is_multiple_of(ROUNDS_PER_SPELL) && can_cast(hero);
            let spell = casts.then(|| self.summon_beating(battle, id, who, target, 0));
            let ap = hero.stats[seat::AP].min(MAX_AP_SPENT);
            let play = self.prepared.best_play(who, hero.rotten(), hero.stats[seat::GAUGE], ap);
            spell.flatten().or(play.map(|play| Action::new(ARTS, play.arrows.packed()).at(target)))
        });
        care.or(attack).unwrap_or(SPIRIT)
    }
}
