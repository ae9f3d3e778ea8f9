//! Monster specials, Seru summons and heals.

use super::{Fighter, OpposedRolls};
use crate::battle::Roll;
use crate::games::legaia::rules::catalog::SpellKind;
use crate::games::legaia::rules::passive::{Passive, Passives};
use crate::games::legaia::rules::terms::{Element, MAX_DAMAGE, Stat, Status, Statuses};

#[inline]
fn resistance(roll: &mut impl Roll, defender: &Fighter, piercing: bool) -> i64 {
    // None of these is negative, and unsigned division is quicker.
    let [hp, udf, ldf, intelligence] =
        [defender.hp, defender.udf, defender.ldf, defender.intelligence].map(i64::cast_unsigned);
    let (spread, least) = if piercing {
        ((udf + ldf) / 8, udf / 2 + ldf / 2)
    } else {
        (intelligence / 2, udf / 16 + ldf / 16 + 2 * intelligence)
    };
    let rolled = roll.below(spread.cast_signed() + 1).cast_unsigned() + hp / 256 + least;
    defender.weaken(if defender.spirit { 2 * rolled } else { rolled }).cast_signed()
}

/// A monster's plain, boss or piercing special.
pub(crate) fn special(
    roll: &mut impl Roll,
    (kind, power): (SpellKind, i64),
    affinity: i64,
    caster: &Fighter,
    defender: &Fighter,
) -> OpposedRolls {
    let (piercing, intelligence) = (kind == SpellKind::Piercing, caster.intelligence);
    let force = roll.below(power / 4 + 1) + caster.hp / 256 + power;
    let skill = if piercing { caster.attack } else { roll.below(intelligence / 2 + 1) + 2 * intelligence };
    let rolled = caster.weaken(((force + skill) * affinity / 100).cast_unsigned()).cast_signed();
    let defence = resistance(roll, defender, piercing);
    let floor = defence + if kind == SpellKind::Plain { power / 2 + intelligence / 2 } else { power };
    let offence = match kind {
        _ if rolled >= floor => rolled,
        SpellKind::Plain => floor + roll.below(power / 8 + 1) + roll.below(intelligence / 8 + 1),
        _ => floor + roll.below(power / 4 + 1),
    };
    OpposedRolls { rolled, offence, defence }
}

/// A summoned creature, and its caster's level in the spell.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Creature {
    pub(crate) hp: i64,
    pub(crate) intelligence: i64,
    pub(crate) level: u8,
}

#[inline]
pub(crate) fn summon(
    roll: &mut impl Roll,
    creature: Creature,
    caster_intelligence: i64,
    affinity: i64,
    defender: &Fighter,
) -> OpposedRolls {
    let rolled = (roll.below(creature.intelligence + 1) + creature.hp + 2 * caster_intelligence) * affinity / 100;
    let rolled = rolled + rolled * (i64::from(creature.level) - 1) / 8;
    let defence = resistance(roll, defender, false);
    let floor = defence + creature.hp;
    let offence = if rolled < floor { floor + roll.below(creature.intelligence / 2 + 1) } else { rolled };
    OpposedRolls { rolled, offence, defence }
}

/// What a hero's element guards leave of a monster's damage.
pub(crate) fn guarded(damage: i64, element: Element, passives: Passives) -> i64 {
    if passives.has(Passive::AllGuard) {
        if element == Element::Neutral { damage } else { damage * 3 / 4 }
    } else if passives.guards(element) {
        damage / 2
    } else {
        damage
    }
}

/// What stands between a spell's margin and its damage.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Finish {
    /// The element that the defender's guards may resist: that of a monster's move, unless it pierces.
    pub(crate) guardable: Option<Element>,
    /// A boss's shield spell is up.
    pub(crate) shield: bool,
    /// The caster's percent for a summon's element; otherwise 100.
    pub(crate) caster_pct: i64,
}

pub(crate) fn finish(roll: &mut impl Roll, margin: i64, finish: Finish, defender: &Fighter) -> i64 {
    let mut damage = match finish.guardable {
        Some(element) if defender.hero => guarded(margin, element, defender.passives),
        _ if finish.shield && !defender.hero => margin / 2,
        _ => margin,
    };
    if defender.spirit {
        damage /= 2;
    }
    if damage == 0 {
        damage = 8 + roll.below(9);
    }
    (damage * finish.caster_pct / 100).min(MAX_DAMAGE)
}

/// The most that a Seru's heal restores, from its amount at level 1.
pub(crate) fn full_heal(first_level: i64, level: u8) -> i64 {
    first_level * (7 + i64::from(level)) / 8
}

/// The spell XP for healing one target that has `lost` HP.
pub(crate) fn heal_xp(full: i64, lost: i64, group: bool) -> i64 {
    match (lost >= full, group) {
        _ if lost == 0 => 0,
        (true, false) => 12,
        (true, true) | (false, false) => 4,
        (false, true) => 2,
    }
}

/// The statuses that a Seru's heal ends.
pub(crate) fn heal_cures(level: u8) -> Statuses {
    match level {
        ..3 => Statuses::NONE,
        3..5 => Statuses::POISON,
        5..7 => Statuses::POISON | Statuses::of(&[Status::Rot]),
        7.. => Statuses::POISON | Statuses::of(&[Status::Rot, Status::Numb]),
    }
}

/// The spell XP for one hit of a summon, on the target as it was before.
pub(crate) fn summon_xp(damage: i64, target: &Fighter, group: bool) -> i64 {
    let most = if group { 4 } else { 12 };
    match target.hp {
        ..2 => 0,
        hp if damage >= hp => most,
        _ => damage * most / target.max_hp.max(1),
    }
}

/// The stats that a summon's side effect lowers. For MP it is the current amount.
pub(crate) fn sapped_stats(element: Element) -> &'static [Stat] {
    match element {
        Element::Earth => &[Stat::Udf, Stat::Ldf],
        Element::Water => &[Stat::Agility],
        Element::Fire => &[Stat::Attack],
        Element::Wind => &[Stat::Speed],
        Element::Thunder => &[Stat::Intelligence],
        Element::Dark => &[Stat::Mp],
        Element::Light | Element::Neutral => &[],
    }
}

pub(crate) fn sapped(stat: i64, level: u8) -> i64 {
    stat - stat * (5 * ((i64::from(level) - 1) / 2)) / 100
}

/// Whether a cast has its side effect. `affinity` is against the formation's first monster, and `untouched` says
/// that the first target's stat still equals its record.
pub(crate) fn saps(
    roll: &mut impl Roll,
    level: u8,
    element: Element,
    scripted: bool,
    affinity: i64,
    untouched: bool,
) -> bool {
    match scripted {
        _ if level < 3 => false,
        true => (roll.below(5) == 0 || affinity > 100) && untouched,
        false => element != Element::Water || untouched,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NightoResult {
    Resisted,
    Confuses,
    Kills,
}

/// Nighto.
pub(crate) fn hex(roll: &mut impl Roll, level: u8, by_gala: bool, immune: bool) -> NightoResult {
    let kills = roll.below(8) == 0;
    if roll.below(19 - i64::from(level)) >= 9 || (by_gala && roll.below(3) == 0) || immune {
        NightoResult::Resisted
    } else if kills {
        NightoResult::Kills
    } else {
        NightoResult::Confuses
    }
}
