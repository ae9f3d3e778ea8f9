//! How well one fight went, as a number.
//!
//! A near miss scores more than a rout, and a safe win more than a narrow one, so that a search can tell better from
//! worse even while every fight is lost, or won.

use smallvec::SmallVec;

use crate::battle::{ActorId, Battle, Event, Outcome, Quantity, Side};

/// The score of a win, before its safety and its rounds are counted.
const WIN: i64 = 9900;
/// Added to a win in proportion to the party's HP at its lowest.
const NEVER_HURT: i64 = 1500;
const PENALTY_PER_ROUND_OF_A_WIN: i64 = 30;
/// Given to a loss in proportion to the HP that the monsters have lost, of what they began with.
const ALL_MONSTER_HP: i64 = 6000;
/// The most that a loss earns beyond that, against monsters who gain HP with a new form.
const HP_OF_LATER_FORMS: i64 = 1500;
const BONUS_PER_ROUND_SURVIVED: i64 = 35;
const MAX_COUNTED_ROUNDS: u32 = 30;

/// The HP that the monsters of all waves are taken to have, in a fight that has just begun.
pub(super) fn opening_monster_hp(battle: &Battle) -> i64 {
    let first_wave: i64 = battle.standing(Side::Monsters).map(|monster| battle[monster].hp).sum();
    (first_wave * battle.config.waves.len().max(1) as i64).max(1)
}

/// A fight with no `outcome` yet is scored as a loss.
pub(super) fn score(battle: &Battle, outcome: Option<Outcome>, opening_monster_hp: i64) -> i64 {
    let rounds = i64::from(battle.round.min(MAX_COUNTED_ROUNDS));
    match outcome {
        Some(Outcome::Victory) => WIN + lowest_party_hp(battle, NEVER_HURT) - PENALTY_PER_ROUND_OF_A_WIN * rounds,
        Some(Outcome::Escape) => 0,
        _ => {
            let taken = monster_hp_taken(battle);
            let progress = if taken <= opening_monster_hp {
                taken * ALL_MONSTER_HP / opening_monster_hp
            } else {
                ALL_MONSTER_HP + HP_OF_LATER_FORMS * (taken - opening_monster_hp) / taken
            };
            progress + BONUS_PER_ROUND_SURVIVED * rounds
        }
    }
}

/// The actor whose HP an event tells, and that HP.
pub(super) fn hp_after(event: &Event) -> Option<(ActorId, i64)> {
    match *event {
        Event::Damage { hit, hp } | Event::Heal { hit, hp } => Some((hit.target, hp)),
        Event::Revive { actor, hp } | Event::Set { actor, quantity: Quantity::Hp, value: hp } => Some((actor, hp)),
        Event::Down(actor) => Some((actor, 0)),
        _ => None,
    }
}

/// The share of its HP that the party had at its lowest, from 0 to `full`.
fn lowest_party_hp(battle: &Battle, full: i64) -> i64 {
    let max_hp_of_hero =
        |actor: ActorId| if battle[actor].side == Side::Party { battle.fighting_hp(actor).1 } else { 0 };
    let mut hp: SmallVec<[i64; 16]> = battle.everyone().map(max_hp_of_hero).collect();
    let max_total: i64 = hp.iter().sum();
    let mut total = max_total;
    let mut lowest = total;
    for (actor, new_hp) in battle.events.iter().filter_map(|logged| hp_after(&logged.event)) {
        if battle[actor].side == Side::Party {
            total += new_hp - std::mem::replace(&mut hp[actor.index()], new_hp);
            lowest = lowest.min(total);
        }
    }
    lowest * full / max_total.max(1)
}

/// What the monsters have lost less what they have regained: the mean of that at its most and at the end. The HP that
/// comes with a new phase or form is not regained, since reaching the form is progress.
fn monster_hp_taken(battle: &Battle) -> i64 {
    struct Monster {
        /// Not known until an event tells it.
        hp: Option<i64>,
        counts: bool,
        round_of_change: Option<u32>,
    }
    let describe = |actor| Monster { hp: None, counts: counts_towards_progress(battle, actor), round_of_change: None };
    let mut monsters: SmallVec<[Monster; 16]> = battle.everyone().map(describe).collect();
    let mut taken = 0;
    let mut most_taken = 0;
    for logged in &battle.events {
        if let Event::Phase { actor, .. }
        | Event::Rename { actor, .. }
        | Event::Set { actor, quantity: Quantity::MaxHp, .. } = logged.event
        {
            monsters[actor.index()].round_of_change = Some(logged.round);
        }
        let Some((actor, hp)) = hp_after(&logged.event) else { continue };
        let monster = &mut monsters[actor.index()];
        let loss = match logged.event {
            Event::Damage { hit, .. } => i64::from(hit.lost),
            Event::Heal { hit, .. } => -hit.amount,
            _ => monster.hp.unwrap_or(battle[actor].max_hp) - hp,
        };
        monster.hp = Some(hp);
        if monster.counts && (loss > 0 || monster.round_of_change != Some(logged.round)) {
            taken += loss;
            most_taken = most_taken.max(taken);
        }
    }
    (taken.max(0) + most_taken) / 2
}

/// The monsters of the waves count, and the first of each other kind. Killing endless reinforcements is no progress.
fn counts_towards_progress(battle: &Battle, actor: ActorId) -> bool {
    let template = battle[actor].template;
    let lined_up =
        battle.config.waves.iter().flat_map(|wave| &wave.monsters).filter(|other| **other == template).count();
    let earlier = battle.everyone().take(actor.index()).filter(|other| battle[*other].template == template).count();
    battle[actor].side == Side::Monsters && earlier < lined_up.max(1)
}
