//! Auto-play: the order that a competent player would give. It reads the fight, and draws nothing.
//!
//! A hero takes the first of these that applies:
//!
//! ```text
//! 1. Attack, if that alone should end the fight.
//! 2. Revive, heal or cure, if someone needs it.
//! 3. Attack, if the party's attacks together should end the fight.
//! 4. Spirit, if a monster is charging a move.
//! 5. Summon, if that deals at least 25% more than an attack and leaves MP for healing.
//! 6. Spirit, if no art is affordable now, one would be next round, and the target will outlast this round.
//! 7. Attack the monster with the least HP.
//! ```

mod candidates;
mod novice;
mod playbook;
mod rankings;
mod spell_list;
mod support;

pub(super) use playbook::Playbook;
use playbook::{HitDamage, Play};
pub(crate) use rankings::Rankings;
use spell_list::Summon;

use super::seat::{self, RetailActor};
use super::{Retail, can_cast};
use crate::battle::{Action, Actor, ActorId, Battle, Side, Without};
use crate::games::legaia::rules::action_kinds;
use crate::games::legaia::rules::arrows::Arrows;
use crate::games::legaia::rules::formula::gauges;
use crate::games::legaia::rules::terms::{Stat, Who};

const SPIRIT: Action = Action::new(action_kinds::SPIRIT, 0);

impl Retail {
    fn affordable_play(&self, hero: &Actor, who: Who) -> Option<&Play> {
        self.prepared.best_play(who, hero.rotten(), hero.stats[seat::GAUGE], hero.stats[seat::AP])
    }

    /// The strongest arrows that the hero's gauge, AP and sound limbs allow.
    pub(super) fn best_attack(&self, hero: &Actor, who: Who) -> Option<Arrows> {
        self.affordable_play(hero, who).map(|play| play.arrows)
    }

    pub(super) fn auto_order(&self, battle: &Battle, id: ActorId, without: Without) -> Action {
        let hero = &battle[id];
        let Some(who) = hero.who() else { return SPIRIT };
        let mut weakest: Option<ActorId> = None;
        let mut total_monster_hp = 0;
        let mut is_any_charging = false;
        for foe in battle.standing(Side::Monsters) {
            if battle[foe].targetable && weakest.is_none_or(|weakest| battle[foe].hp < battle[weakest].hp) {
                weakest = Some(foe);
            }
            total_monster_hp += battle[foe].hp;
            is_any_charging = is_any_charging || battle.is_charging(foe);
        }
        let Some(target) = weakest else {
            return self.support(battle, id, who, without).unwrap_or(SPIRIT);
        };
        let attack_with = |play: &Play| Action::new(action_kinds::ARTS, play.arrows.packed()).at(target);
        let play = self.affordable_play(hero, who).filter(|play| without.allows(battle, id, attack_with(play)));
        let hit_damage = HitDamage::new(&self.prepared.loadouts[who], &hero.fighter(), &battle[target].fighter());
        let damage = play.map_or(0, |play| play.damage(hit_damage));
        let attack = play.map_or(SPIRIT, attack_with);

        if damage >= total_monster_hp {
            return attack;
        }
        if let Some(care) = self.support(battle, id, who, without) {
            return care;
        }
        // The other heroes are assumed to hit about as hard.
        let party_damage = damage * battle.standing(Side::Party).count() as i64;
        if party_damage >= total_monster_hp {
            return attack;
        }
        if is_any_charging && without.allows(battle, id, SPIRIT) {
            return SPIRIT;
        }
        if can_cast(hero)
            && let Some(summon) = self.summon_better_than(battle, id, who, target, damage, without)
        {
            return summon;
        }
        let out_of_arts = play.is_none_or(|play| play.ap == 0);
        let is_worth_waiting = out_of_arts && party_damage < battle[target].hp && self.spirit_brings_an_art(hero, who);
        if is_worth_waiting && without.allows(battle, id, SPIRIT) {
            return SPIRIT;
        }
        attack
    }

    fn spirit_brings_an_art(&self, hero: &Actor, who: Who) -> bool {
        let gauge = gauges::extended_gauge(hero.stat(Stat::Agility));
        let ap = gauges::ap_after_acting(hero.stats[seat::AP], 0, true, hero.passives());
        self.prepared.best_play(who, hero.rotten(), gauge, ap).is_some_and(|play| play.ap > 0)
    }

    /// The strongest summon that leaves MP for healing, if it deals over 25% more than an attack's `damage`.
    /// MP does not come back by itself, so a smaller lead is not worth the cost.
    fn summon_better_than(
        &self,
        battle: &Battle,
        id: ActorId,
        who: Who,
        target: ActorId,
        damage: i64,
        without: Without,
    ) -> Option<Action> {
        let hero = &battle[id];
        let spell_list = self.prepared.spell_list(who);
        let spare_mp = hero.mp - spell_list.reserve;
        let useful_damage = |summon: &Summon, foe: ActorId| {
            summon.damage(hero.stat(Stat::Intelligence), &battle[foe].fighter()).min(battle[foe].hp)
        };

        let is_at_hand =
            |summon: &&Summon| summon.mp <= spare_mp && without.allows(battle, id, Action::spell(summon.spell.into()));

        let mut best: Option<(i64, &Summon)> = None;
        if let Some(summon) = spell_list.single_summons.iter().find(is_at_hand) {
            best = Some((useful_damage(summon, target), summon));
        }
        if let Some(summon) = spell_list.group_summons.iter().find(is_at_hand) {
            let total: i64 = foes(battle).map(|foe| useful_damage(summon, foe)).sum();
            // More damage wins, and then less MP.
            if best.is_none_or(|(single_damage, single)| (total, -summon.mp) >= (single_damage, -single.mp)) {
                best = Some((total, summon));
            }
        }
        let (summon_damage, summon) = best?;
        if summon_damage > damage + damage / 4 { Some(Action::spell(summon.spell.into()).at(target)) } else { None }
    }
}

/// The monsters that an attack can hurt.
fn foes(battle: &Battle) -> impl Iterator<Item = ActorId> {
    battle.standing(Side::Monsters).filter(|foe| battle[*foe].targetable)
}
