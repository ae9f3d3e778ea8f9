//! How statuses land, hurt and wear off.

use super::Fighter;
use crate::battle::Roll;
use crate::games::legaia::rules::arrows::Limbs;
use crate::games::legaia::rules::terms::{Rider, Status};

/// The HP that poison takes as a round opens. Poison never kills.
pub(crate) fn poison_tick(actor: &Fighter) -> i64 {
    let tick = if actor.has(Status::Toxic) {
        (actor.max_hp / 16).min(256)
    } else if actor.has(Status::Venom) {
        (actor.max_hp / 32).min(128)
    } else {
        0
    };
    tick.min(actor.hp - 1).max(0)
}

pub(crate) fn numb_wears_off(roll: &mut impl Roll) -> bool {
    roll.below(8) == 0
}

/// Rolls a rider. `None` if it fails. Otherwise the limb that it rots, which is 0 for anything but Rot on a hero.
pub(crate) fn rider_lands(roll: &mut impl Roll, rider: Rider, target: &Fighter) -> Option<Limbs> {
    let lands = match (rider.chance, rider.status) {
        (Some(chance), _) => roll.below(100) < chance.into(),
        (None, Status::Rot) => target.hero,
        (None, Status::Curse) => roll.below(4) == 0,
        (None, _) => roll.below(8) == 0,
    };
    if !lands {
        return None;
    }
    if rider.status != Status::Rot || !target.hero {
        return Some(0);
    }
    // A hero who is immune takes no draw for the limb.
    if target.passives.immunities().has(Status::Rot) {
        return None;
    }
    Some(1 << roll.below(3))
}

/// The opposed roll of a Stone or Curse spell.
pub(crate) fn overpowers(roll: &mut impl Roll, caster_intelligence: i64, target_intelligence: i64) -> bool {
    roll.below(caster_intelligence + target_intelligence) > target_intelligence
}
