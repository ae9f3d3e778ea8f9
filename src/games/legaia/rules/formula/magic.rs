//! Monster specials, Seru summons and heals.

use super::{Fighter, OpposedRolls};
use crate::battle::Roll;
use crate::games::legaia::rules::catalog::SpellKind;
use crate::games::legaia::rules::passive::{Passive, Passives};
use crate::games::legaia::rules::terms::{Element, MAX_DAMAGE, Stat, Status, Statuses};

/// The defender's roll against a spell. A piercing special meets defence, and any other spell meets intelligence.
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
    kind: SpellKind,
    power: i64,
    affinity: i64,
    caster: &Fighter,
    defender: &Fighter,
) -> OpposedRolls {
    let piercing = kind == SpellKind::Piercing;
    let intelligence = caster.intelligence;
    let from_power = roll.below(power / 4 + 1) + caster.hp / 256 + power;
    let from_stat = if piercing { caster.attack } else { roll.below(intelligence / 2 + 1) + 2 * intelligence };
    let with_affinity = (from_power + from_stat) * affinity / 100;
    let rolled = caster.weaken(with_affinity.cast_unsigned()).cast_signed();
    let defence = resistance(roll, defender, piercing);

    // A roll below the floor is replaced by one just above it.
    let least_margin = if kind == SpellKind::Plain { power / 2 + intelligence / 2 } else { power };
    let floor = defence + least_margin;
    let offence = if rolled >= floor {
        rolled
    } else if kind == SpellKind::Plain {
        floor + roll.below(power / 8 + 1) + roll.below(intelligence / 8 + 1)
    } else {
        floor + roll.below(power / 4 + 1)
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

/// The rolls of a Seru's strike. Each spell level past the first adds an eighth.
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

/// The adjustments that turn a spell's margin into its damage.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Finish {
    /// The element that the defender's guards may resist: that of a monster's move, unless it pierces.
    pub(crate) guardable: Option<Element>,
    /// A boss's shield spell is up.
    pub(crate) shield: bool,
    /// The caster's percent for a summon's element; otherwise 100.
    pub(crate) caster_pct: i64,
}

/// A spell's damage from its margin. A result of 0 becomes 8 to 16.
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
    if lost == 0 {
        return 0;
    }
    let is_fully_used = lost >= full;
    match (is_fully_used, group) {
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
pub(crate) fn side_effect_stats(element: Element) -> &'static [Stat] {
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

/// A stat after a summon's side effect, which takes 5% for every two spell levels past the first.
pub(crate) fn after_side_effect(stat: i64, level: u8) -> i64 {
    stat - stat * (5 * ((i64::from(level) - 1) / 2)) / 100
}

/// Whether a cast has its side effect. `affinity` is against the formation's first monster, and `stat_is_unchanged`
/// says that the first target's stat still equals its record.
pub(crate) fn has_side_effect(
    roll: &mut impl Roll,
    level: u8,
    element: Element,
    scripted: bool,
    affinity: i64,
    stat_is_unchanged: bool,
) -> bool {
    if level < 3 {
        return false;
    }
    if scripted {
        (roll.below(5) == 0 || affinity > 100) && stat_is_unchanged
    } else {
        element != Element::Water || stat_is_unchanged
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NightoResult {
    Resisted,
    Confuses,
    Kills,
}

/// What Nighto does. The draws are taken even against an `immune` target.
pub(crate) fn nighto(roll: &mut impl Roll, level: u8, by_gala: bool, immune: bool) -> NightoResult {
    let kills = roll.below(8) == 0;
    let misses = roll.below(19 - i64::from(level)) >= 9 || (by_gala && roll.below(3) == 0);
    if misses || immune {
        NightoResult::Resisted
    } else if kills {
        NightoResult::Kills
    } else {
        NightoResult::Confuses
    }
}
