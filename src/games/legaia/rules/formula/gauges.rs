//! What actions cost and earn: the swing gauge, AP and MP.

use crate::games::legaia::rules::passive::{Passive, Passives};
use crate::games::legaia::rules::terms::MAX_AP;

/// What an actor did last round, as far as its next gauge cares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LastCommand {
    Other,
    Attack,
    Spirit,
}

/// A hero's gauge after Spirit, or under Fury.
pub(crate) fn extended_gauge(agility: i64) -> i64 {
    (agility * 7 / 5 + 8).min(288)
}

/// An actor's gauge as a round opens.
pub(crate) fn next_gauge(hero: bool, gauge: i64, agility: i64, last: LastCommand, fury: bool) -> i64 {
    match last {
        _ if !hero => agility,
        _ if fury => extended_gauge(agility),
        LastCommand::Spirit => extended_gauge(agility),
        LastCommand::Attack => agility,
        LastCommand::Other => gauge,
    }
}

pub(crate) fn mp_cost(listed: i64, passives: Passives) -> i64 {
    if passives.has(Passive::MpDown2) {
        listed - listed / 2
    } else if passives.has(Passive::MpDown1) {
        listed - listed / 4
    } else {
        listed
    }
}

fn ap_after_gain(ap: i64, gain: i64, passives: Passives) -> i64 {
    if passives.has(Passive::MaximumAp) {
        return MAX_AP;
    }
    let share = |passive, divisor| if passives.has(passive) { gain / divisor } else { 0 };
    (ap + gain + share(Passive::ApBoost1, 10) + share(Passive::ApBoost2, 4)).clamp(0, MAX_AP)
}

pub(crate) fn ap_after_acting(ap: i64, cost: i64, spirit: bool, passives: Passives) -> i64 {
    ap_after_gain(ap - cost, if spirit { 32 } else { 8 }, passives)
}

/// Being hit earns 1 AP for each percent of maximum HP lost, and at least 1.
pub(crate) fn ap_after_hit(ap: i64, damage: i64, max_hp: i64, passives: Passives) -> i64 {
    if ap >= MAX_AP {
        return MAX_AP;
    }
    ap_after_gain(ap, (damage * 100 / max_hp.max(1)).max(1), passives)
}
