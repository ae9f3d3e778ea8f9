//! What defeating monsters gives: captures, steals, gold, EXP and the drop.

use crate::battle::{Roll, scale};
use crate::games::legaia::rules::catalog::Loot;
use crate::games::legaia::rules::passive::{Passive, Passives};
use crate::games::legaia::rules::terms::{ItemId, MAX_EXP, MAX_GOLD, MAX_STACK};

/// Whether a killing blow captures the monster's Seru. `chance` is a percent.
pub(crate) fn captures(roll: &mut impl Roll, chance: u8, attacker: Passives) -> bool {
    let bonus = if attacker.has(Passive::MagicBoost) { 30 } else { 0 };
    roll.below(100) < i64::from(chance) + bonus
}

/// What an Attack takes from the first monster that it kills. `held` is how many of that item the bag has.
pub(crate) fn stolen(
    roll: &mut impl Roll,
    loot: Loot,
    held: u8,
    attacker: Passives,
    party: Passives,
) -> Option<ItemId> {
    let mut chance = i64::from(loot.chance);
    if party.has(Passive::ItemsUp) {
        chance *= 2;
    }
    let taken = attacker.has(Passive::StealAttack) && roll.below(100) < chance;
    if taken && loot.item != 0 && held < MAX_STACK { Some(loot.item) } else { None }
}

/// The party's pay, from each defeated monster's gold and a pack's multiplier in thousandths.
pub(crate) fn gold(purses: impl Iterator<Item = i64>, party: Passives, gold_mul: i64) -> i64 {
    let mut sum: i64 = purses.map(|gold| gold / 2).sum();
    if party.has(Passive::GoldBoost) {
        sum += sum / 4;
    }
    scale(sum - sum / 2, gold_mul, MAX_GOLD)
}

/// Each living hero's share of the defeated monsters' EXP.
pub(crate) fn exp_share(sum: i64, living: i64, xp_mul: i64) -> i64 {
    let sum = scale(sum, xp_mul, i32::MAX.into());
    let living = living.max(1);
    // The party shares three quarters of the EXP, and each share is rounded up.
    let shared = sum - sum / 4;
    ((shared + living - 1) / living).min(MAX_EXP)
}

/// The fight's one drop. Each monster rolls for its item, and the last success counts. That item is then kept
/// 1 time in 4, or always if the party has Items Up or some monster's chance is 100.
pub(crate) fn dropped(roll: &mut impl Roll, drops: impl Iterator<Item = Loot>, party: Passives) -> Option<ItemId> {
    let items_up = party.has(Passive::ItemsUp);
    let bonus = if items_up { 30 } else { 0 };
    let mut candidate = 0;
    let mut is_certain = items_up;
    for drop in drops {
        if roll.below(100) < i64::from(drop.chance) + bonus {
            candidate = drop.item;
        }
        is_certain |= drop.chance >= 100;
    }
    let is_kept = is_certain || roll.below(4) == 0;
    if is_kept && candidate != 0 { Some(candidate) } else { None }
}
