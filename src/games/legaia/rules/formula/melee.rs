//! One hit of a swing or an art, from either side.

use super::{Fighter, OpposedRolls};
use crate::battle::Roll;
use crate::games::legaia::rules::passive::Passive;
use crate::games::legaia::rules::terms::{Power, Status};

/// What the formulas need to know of one hit, besides the two fighters.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Blow {
    pub(crate) power: Power,
    /// In sixteenths: the power's own, unless a script gives another.
    pub(crate) multiplier: i64,
    pub(crate) art: bool,
    /// The attack of the gear behind it.
    pub(crate) gear: i64,
    /// The percent that the attacker's element deals to the defender's.
    pub(crate) affinity: i64,
    /// 1, and 1 more for each hit landed while the target reels.
    pub(crate) juggle: i64,
    /// From 0 face on to 2048 from behind.
    pub(crate) angle: i64,
    /// How far the attacker walked.
    pub(crate) distance: i64,
}

impl Blow {
    /// Juggle, angle and distance come from animation, so these are stand-ins.
    pub(crate) fn new(power: Power, art: bool, gear: i64, affinity: i64, is_first_hit: bool) -> Blow {
        Blow {
            power,
            multiplier: power.multiplier(),
            art,
            gear,
            affinity,
            juggle: 1,
            angle: 0,
            distance: if is_first_hit { 30 } else { 0 },
        }
    }

    pub(crate) fn attack(&self, attacker: &Fighter) -> i64 {
        (attacker.attack + self.gear / 2).max(0)
    }

    pub(crate) fn defence(&self, defender: &Fighter) -> i64 {
        if self.power.is_upper() { defender.udf } else { defender.ldf }
    }
}

/// Whether a defender that can block does so.
#[inline]
pub(crate) fn blocks(roll: &mut impl Roll, blow: &Blow, attacker: &Fighter, defender: &Fighter) -> bool {
    let mut guard = defender.speed + defender.attack * 4 / 5 + blow.distance;
    if guard == 0 {
        return false;
    }
    let mut accuracy = guard.max(attacker.speed + attacker.attack * 4 / 5 + blow.angle);
    // The weaker the blow, the harder it is to block.
    let halves_of_bonus = [6, 4, 4, 4, 2][blow.power.grade()];
    accuracy += roll.below(accuracy) * halves_of_bonus / 2;
    guard += roll.below(guard);
    if defender.spirit {
        guard = guard * 3 / 2;
    }
    if blow.art {
        accuracy = accuracy * 3 / 2;
    }
    if attacker.has(Status::Curse) {
        accuracy = accuracy * 8 / 10;
    }
    if defender.has(Status::Curse) {
        guard = guard * 8 / 10;
    }
    if attacker.passives.has(Passive::BullsEye) {
        accuracy *= 2;
    }
    let shielded = defender.passives.has(Passive::ShieldBoost);
    if shielded {
        guard = guard * 3 / 2;
    }
    let cannot_block = defender.has(Status::Numb)
        || attacker.passives.has(Passive::ZeroDefense)
        || (defender.passives.has(Passive::ZeroDefense) && !shielded);
    accuracy < guard && !cannot_block
}

/// The rolls of a hit that lands. `braced` triples the defence, as the Spirit stance does.
#[inline(always)]
pub(crate) fn strike(
    roll: &mut impl Roll,
    blow: &Blow,
    attacker: &Fighter,
    defender: &Fighter,
    braced: bool,
) -> OpposedRolls {
    // None of these is negative, and unsigned division is quicker.
    let attack = blow.attack(attacker).cast_unsigned();
    let guard = blow.defence(defender).cast_unsigned();
    let hp = attacker.hp.cast_unsigned();
    let multiplier = blow.multiplier.cast_unsigned();
    let affinity = blow.affinity.cast_unsigned();
    let juggle = blow.juggle.cast_unsigned();
    let angle = blow.angle.cast_unsigned();
    let distance = blow.distance.cast_unsigned();
    let mut below = |size: u64| roll.below(size.cast_signed()).cast_unsigned();

    // An art is multiplied by `art_tenths` / 10, and takes the affinity twice.
    let with_art_and_affinity = |mut offence: u64, art_tenths: u64| {
        if blow.art {
            let bonus_tenths = u64::from(attacker.passives.has(Passive::ArtsPower));
            offence = offence * (art_tenths + bonus_tenths) / 10;
        }
        match (affinity, blow.art) {
            (100, _) => offence,
            (_, true) => offence * affinity / 100 * affinity / 100,
            (_, false) => offence * affinity / 100,
        }
    };

    let swung = (attack + below(attack / 8 + 1)) * multiplier / 16;
    let bonuses = hp / 256 + juggle * attack / 64 + angle * attack / 65536;
    let rolled = attacker.weaken(with_art_and_affinity(swung + bonuses, 13));
    let defence = guard + below(guard / 8 + 1) + guard * distance / 1024;
    let defence = defender.weaken(if braced { 3 * defence } else { defence });

    let mut offence = rolled;
    let juggle_bonus = juggle * rolled / 64 + juggle;
    let is_too_weak = rolled <= defence + rolled * multiplier / 64 + juggle_bonus;
    if is_too_weak {
        // Roll again, starting from the defence.
        let margin = (rolled * 3 / 4 + below(rolled / 4 + 1)) * multiplier / 64;
        offence = with_art_and_affinity(defence + margin + juggle_bonus, 11);
        // A hit that is still too weak deals a few points.
        let (least, spread) = if blow.art { (5, 4) } else { (3, 3) };
        if offence <= defence + juggle + least {
            offence = defence + juggle + least + below(spread);
        }
    }
    OpposedRolls { rolled: rolled.cast_signed(), offence: offence.cast_signed(), defence: defence.cast_signed() }
}
