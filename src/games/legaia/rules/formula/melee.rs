//! One hit of a swing or an art, from either side.

use super::{Fighter, OpposedRolls};
use crate::battle::Roll;
use crate::games::legaia::rules::passive::Passive;
use crate::games::legaia::rules::terms::{Power, Status};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Blow {
    pub(crate) power: Power,
    /// In sixteenths: the power's own, unless a script gives another.
    pub(crate) multiplier: i64,
    pub(crate) art: bool,
    /// The attack of the gear behind it.
    pub(crate) gear: i64,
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
    pub(crate) fn new(power: Power, art: bool, gear: i64, affinity: i64, first: bool) -> Blow {
        Blow {
            power,
            multiplier: power.multiplier(),
            art,
            gear,
            affinity,
            juggle: 1,
            angle: 0,
            distance: if first { 30 } else { 0 },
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
    let mut aim = guard.max(attacker.speed + attacker.attack * 4 / 5 + blow.angle);
    aim += roll.below(aim) * [6, 4, 4, 4, 2][blow.power.grade()] / 2;
    guard += roll.below(guard);
    if defender.spirit {
        guard = guard * 3 / 2;
    }
    if blow.art {
        aim = aim * 3 / 2;
    }
    if attacker.has(Status::Curse) {
        aim = aim * 8 / 10;
    }
    if defender.has(Status::Curse) {
        guard = guard * 8 / 10;
    }
    if attacker.passives.has(Passive::BullsEye) {
        aim *= 2;
    }
    let shielded = defender.passives.has(Passive::ShieldBoost);
    if shielded {
        guard = guard * 3 / 2;
    }
    let open = defender.has(Status::Numb)
        || attacker.passives.has(Passive::ZeroDefense)
        || (defender.passives.has(Passive::ZeroDefense) && !shielded);
    aim < guard && !open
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
    let [attack, guard, hp] = [blow.attack(attacker), blow.defence(defender), attacker.hp].map(i64::cast_unsigned);
    let [multiplier, affinity, juggle, angle, distance] =
        [blow.multiplier, blow.affinity, blow.juggle, blow.angle, blow.distance].map(i64::cast_unsigned);
    let mut below = |n: u64| roll.below(n.cast_signed()).cast_unsigned();
    let scale = |mut offence: u64, tenths: u64| {
        if blow.art {
            offence = offence * (tenths + u64::from(attacker.passives.has(Passive::ArtsPower))) / 10;
        }
        match (affinity, blow.art) {
            (100, _) => offence,
            (_, true) => offence * affinity / 100 * affinity / 100,
            (_, false) => offence * affinity / 100,
        }
    };

    let swung = (attack + below(attack / 8 + 1)) * multiplier / 16;
    let rolled = attacker.weaken(scale(swung + hp / 256 + juggle * attack / 64 + angle * attack / 65536, 13));
    let defence = guard + below(guard / 8 + 1) + guard * distance / 1024;
    let defence = defender.weaken(if braced { 3 * defence } else { defence });

    let (lift, mut offence) = (juggle * rolled / 64 + juggle, rolled);
    if rolled <= defence + rolled * multiplier / 64 + lift {
        offence = scale(defence + (rolled * 3 / 4 + below(rolled / 4 + 1)) * multiplier / 64 + lift, 11);
        let (least, spread) = if blow.art { (5, 4) } else { (3, 3) };
        if offence <= defence + juggle + least {
            offence = defence + juggle + least + below(spread);
        }
    }
    let [rolled, offence, defence] = [rolled, offence, defence].map(u64::cast_signed);
    OpposedRolls { rolled, offence, defence }
}
