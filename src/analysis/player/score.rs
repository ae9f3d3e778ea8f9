//! How well one fight went, as a number.
//!
//! A near miss scores more than a rout, and a safe win more than a narrow one, so that a search can tell better from
//! worse even while every fight is lost.

use crate::battle::{Battle, Event, Outcome, Side};

/// The score of a win, before the HP left, the falls and the rounds are counted.
const WIN: i64 = 10_000;
/// Added to a win in proportion to the HP that the party has left.
const FULL_PARTY_HP: i64 = 1500;
const PENALTY_PER_FALL: i64 = 250;
const PENALTY_PER_ROUND_OF_A_WIN: i64 = 15;
/// Given to a loss in proportion to the HP that the monsters of all waves have lost.
const ALL_MONSTER_HP: i64 = 6000;
const BONUS_PER_PHASE_REACHED: i64 = 150;
const BONUS_PER_ROUND_SURVIVED: i64 = 40;
const MAX_COUNTED_FALLS: usize = 4;
const MAX_COUNTED_PHASES: u32 = 4;
const MAX_COUNTED_ROUNDS: u32 = 25;

/// A fight with no `outcome` yet is scored as a loss.
pub(super) fn score(battle: &Battle, outcome: Option<Outcome>) -> i64 {
    let rounds = i64::from(battle.round.min(MAX_COUNTED_ROUNDS));
    match outcome {
        Some(Outcome::Victory) => {
            let falls = count_party_falls(battle).min(MAX_COUNTED_FALLS) as i64;
            let party_hp = hp_left(battle, Side::Party, FULL_PARTY_HP);
            WIN + party_hp - PENALTY_PER_FALL * falls - PENALTY_PER_ROUND_OF_A_WIN * rounds
        }
        Some(Outcome::Escape) => 0,
        _ => {
            let wave_count = battle.config.waves.len().max(1) as i64;
            let hp_of_waves_met = battle.wave() as i64 * ALL_MONSTER_HP;
            let hp_taken = (hp_of_waves_met - hp_left(battle, Side::Monsters, ALL_MONSTER_HP)) / wave_count;
            let highest_phase = battle.everyone().map(|actor| battle[actor].phase).max().unwrap_or(0);
            let phases = i64::from(highest_phase.min(MAX_COUNTED_PHASES));
            hp_taken + BONUS_PER_PHASE_REACHED * phases + BONUS_PER_ROUND_SURVIVED * rounds
        }
    }
}

fn count_party_falls(battle: &Battle) -> usize {
    let is_hero_fall = |event: &Event| matches!(event, Event::Down(actor) if battle[*actor].side == Side::Party);
    battle.events.iter().filter(|logged| is_hero_fall(&logged.event)).count()
}

/// The share of its HP that a side has left, from 0 to `full`. An actor who fled has none.
fn hp_left(battle: &Battle, side: Side, full: i64) -> i64 {
    let mut hp = 0;
    let mut max_hp = 0;
    for actor in battle.everyone().filter(|actor| battle[*actor].side == side) {
        max_hp += battle[actor].max_hp;
        if battle.is_standing(actor) {
            hp += battle[actor].hp;
        }
    }
    hp * full / max_hp.max(1)
}
