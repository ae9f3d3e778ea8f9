//! Who has the advantage, and who acts next.

use super::Fighter;
use crate::battle::Roll;
use crate::games::legaia::rules::passive::{Passive, Passives};
use crate::games::legaia::rules::terms::{Status, Statuses};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Advantage {
    #[default]
    None,
    BackAttack,
    Preemptive,
}

pub(crate) fn mean_speed(speeds: impl Iterator<Item = i64>) -> i64 {
    let mut sum = 0;
    let mut count: i64 = 0;
    for speed in speeds {
        sum += speed;
        count += 1;
    }
    sum / count.max(1)
}

/// Which side, if any, surprises the other. The speeds are each side's mean, and `passives` are the party's.
pub(crate) fn advantage(
    roll: &mut impl Roll,
    party_speed: i64,
    monster_speed: i64,
    passives: Passives,
    is_forced_ambush: bool,
) -> Advantage {
    let mut party_roll = party_speed + roll.below(2 * (party_speed - monster_speed).abs());
    let mut monster_roll = monster_speed + roll.below(2 * (party_roll - monster_speed).abs());
    let mut preemptive_one_in = 16;
    let mut back_attack_one_in = 16;
    if passives.has(Passive::FirstDraw) {
        party_roll += party_roll / 2;
        preemptive_one_in = 2;
    }
    if passives.has(Passive::AmbushDown) {
        monster_roll -= monster_roll / 2;
        back_attack_one_in = 64;
    }
    if (party_roll < monster_roll && roll.below(back_attack_one_in) == 0) || is_forced_ambush {
        Advantage::BackAttack
    } else if monster_roll < party_roll && roll.below(preemptive_one_in) == 0 {
        Advantage::Preemptive
    } else {
        Advantage::None
    }
}

/// An actor's initiative for the round. The highest acts first, and a wounded actor gets a bonus.
pub(crate) fn initiative(roll: &mut impl Roll, actor: &Fighter) -> i64 {
    let wound_bonus = if !actor.hero {
        actor.missing_hp() / 1024
    } else if actor.hp < actor.max_hp / 4 {
        actor.missing_hp() / 16
    } else if actor.hp < actor.max_hp / 2 {
        actor.missing_hp() / 32
    } else {
        actor.missing_hp() / 64
    };
    let mut initiative = actor.speed + roll.below(actor.speed / 2 + 1) + 1 + wound_bonus;
    // The game slows a cursed actor only if Curse is its one status.
    if actor.statuses == Statuses::of(&[Status::Curse]) {
        initiative /= 2;
    }
    let goes_first = actor.passives.has(Passive::FirstAttack);
    let goes_last = actor.passives.has(Passive::LastAttack) || actor.passives.has(Passive::Counterattack);
    match (goes_first, goes_last) {
        (true, false) => initiative + 4096,
        (false, true) => 1,
        _ => initiative,
    }
}

/// The seat that acts next, given every seat's initiative. A draw breaks ties. `None` when all have acted.
#[inline]
pub(crate) fn next_seat(roll: &mut impl Roll, initiatives: &[i64]) -> Option<usize> {
    let highest = initiatives.iter().copied().max()?;
    if highest <= 0 {
        return None;
    }
    // Bit n is set if seat n has the highest initiative.
    let mut tied_seats = 0_u32;
    for (seat, &initiative) in initiatives.iter().enumerate() {
        tied_seats |= u32::from(initiative == highest) << seat;
    }
    // The game draws from a list of the tied seats, in which the first appears twice unless it is seat 0.
    let duplicates = i64::from(initiatives[0] != highest);
    let drawn = roll.below(i64::from(tied_seats.count_ones()) + duplicates);
    for _ in duplicates..drawn {
        // Pass over the lowest tied seat.
        tied_seats &= tied_seats - 1;
    }
    Some(tied_seats.trailing_zeros() as usize)
}
