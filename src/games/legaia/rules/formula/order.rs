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
    let (sum, count) = speeds.fold((0, 0), |(sum, count), speed| (sum + speed, count + 1));
    sum / i64::max(count, 1)
}

/// Takes each side's mean speed, and what the party has.
pub(crate) fn advantage(roll: &mut impl Roll, party: i64, monsters: i64, has: Passives, ambush: bool) -> Advantage {
    let mut ours = party + roll.below(2 * (party - monsters).abs());
    let mut theirs = monsters + roll.below(2 * (ours - monsters).abs());
    let (eager, wary) = (has.has(Passive::FirstDraw), has.has(Passive::AmbushDown));
    if eager {
        ours += ours / 2;
    }
    if wary {
        theirs -= theirs / 2;
    }
    if (ours < theirs && roll.below(if wary { 64 } else { 16 }) == 0) || ambush {
        Advantage::BackAttack
    } else if theirs < ours && roll.below(if eager { 2 } else { 16 }) == 0 {
        Advantage::Preemptive
    } else {
        Advantage::None
    }
}

/// An actor's key for the round; the highest acts first.
pub(crate) fn initiative(roll: &mut impl Roll, actor: &Fighter) -> i64 {
    let urgency = match actor.hero {
        false => actor.lost() / 1024,
        true if actor.hp < actor.max_hp / 4 => actor.lost() / 16,
        true if actor.hp < actor.max_hp / 2 => actor.lost() / 32,
        true => actor.lost() / 64,
    };
    let mut key = actor.speed + roll.below(actor.speed / 2 + 1) + 1 + urgency;
    if actor.statuses == Statuses::of(&[Status::Curse]) {
        key /= 2;
    }
    let late = actor.passives.has(Passive::LastAttack) || actor.passives.has(Passive::Counterattack);
    match (actor.passives.has(Passive::FirstAttack), late) {
        (true, false) => key + 4096,
        (false, true) => 1,
        _ => key,
    }
}

/// The seat that acts next, given every seat's key; none when all have acted.
#[inline]
pub(crate) fn next_seat(roll: &mut impl Roll, keys: &[i64]) -> Option<usize> {
    let highest = keys.iter().copied().max().filter(|key| *key > 0)?;
    let mut tied = keys.iter().rev().fold(0_u32, |seats, key| seats << 1 | u32::from(*key == highest));
    // The game lists the first of them twice, unless that is seat 0.
    let repeats = i64::from(keys[0] != highest);
    for _ in repeats..roll.below(i64::from(tied.count_ones()) + repeats) {
        tied &= tied - 1;
    }
    Some(tied.trailing_zeros() as usize)
}
