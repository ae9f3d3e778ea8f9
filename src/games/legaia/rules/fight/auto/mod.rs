//! Auto-play: the order that a competent player would give. It reads the fight, and draws nothing.

mod novice;
mod playbook;
mod support;

pub(super) use playbook::Playbook;
pub(crate) use playbook::Rankings;
use playbook::{HitDamage, Play, Summon};

use super::Retail;
use super::seat::{self, Seated};
use crate::battle::{Action, Actor, ActorId, Battle, Side};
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

    pub(super) fn auto_order(&self, battle: &Battle, id: ActorId, can_cast: bool) -> Action {
        let hero = &battle[id];
        let Some(who) = hero.who() else { return SPIRIT };
        let (mut weakest, mut remaining, mut is_charging) = (None::<ActorId>, 0, false);
        for foe in battle.standing(Side::Monsters) {
            if battle[foe].targetable && weakest.is_none_or(|weakest| battle[foe].hp < battle[weakest].hp) {
                weakest = Some(foe);
            }
            (remaining, is_charging) = (remaining + battle[foe].hp, is_charging || battle.is_charging(foe));
        }
        let Some(target) = weakest else {
            return self.support(battle, id, who, can_cast).unwrap_or(SPIRIT);
        };
        let play = self.affordable_play(hero, who);
        let hit_damage = HitDamage::new(&self.prepared.loadouts[who], &hero.fighter(), &battle[target].fighter());
        let damage = play.map_or(0, |play| play.damage(hit_damage));
        let attack = play.map_or(SPIRIT, |play| Action::new(action_kinds::ARTS, play.arrows.packed()).at(target));

        if damage >= remaining {
            return attack;
        }
        if let Some(care) = self.support(battle, id, who, can_cast) {
            return care;
        }
        // The others are taken to hit about as hard.
        let volley = damage * battle.standing(Side::Party).count() as i64;
        if volley >= remaining {
            return attack;
        }
        if is_charging {
            return SPIRIT;
        }
        if can_cast && let Some(summon) = self.summon_beating(battle, id, who, target, damage) {
            return summon;
        }
        let out_of_arts = play.is_none_or(|play| play.ap == 0);
        if out_of_arts && volley < battle[target].hp && self.spirit_brings_an_art(hero, who) { SPIRIT } else { attack }
    }

    fn spirit_brings_an_art(&self, hero: &Actor, who: Who) -> bool {
        let gauge = gauges::extended_gauge(hero.stat(Stat::Agility));
        let ap = gauges::ap_after_acting(hero.stats[seat::AP], 0, true, hero.passives());
        self.prepared.best_play(who, hero.rotten(), gauge, ap).is_some_and(|play| play.ap > 0)
    }

    /// The strongest summon that leaves MP for healing, if it does clearly more than an attack's `damage`.
    fn summon_beating(&self, battle: &Battle, id: ActorId, who: Who, target: ActorId, damage: i64) -> Option<Action> {
        let (hero, spell_list) = (&battle[id], self.prepared.spell_list(who));
        let [single, group] = spell_list
            .summons
            .each_ref()
            .map(|casts| casts.iter().find(|cast| cast.mp <= hero.mp - spell_list.reserve));
        let useful = |cast: &Summon, foe: ActorId| {
            cast.damage(hero.stat(Stat::Intelligence), &battle[foe].fighter()).min(battle[foe].hp)
        };
        let single = single.map(|cast| (useful(cast, target), cast));
        let group = group.map(|cast| (foes(battle).map(|foe| useful(cast, foe)).sum(), cast));
        let (worth, cast) = single.into_iter().chain(group).max_by_key(|(worth, cast)| (*worth, -cast.mp))?;
        // MP does not come back by itself, so a narrow lead is not worth it.
        (worth > damage + damage / 4).then(|| Action::spell(cast.spell.into()).at(target))
    }
}

/// The monsters that an attack can hurt.
fn foes(battle: &Battle) -> impl Iterator<Item = ActorId> {
    battle.standing(Side::Monsters).filter(|foe| battle[*foe].targetable)
}
