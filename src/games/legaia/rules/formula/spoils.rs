//! What defeating monsters gives: captures, steals, gold, EXP and the drop.

use crate::battle::{Roll, scale};
use crate::games::legaia::rules::catalog::Loot;
use crate::games::legaia::rules::passive::{Passive, Passives};
use crate::games::legaia::rules::terms::{ItemId, MAX_EXP, MAX_GOLD, MAX_STACK};

pub(crate) fn captures(roll: &mut impl Roll, chance: u8, attacker: Passives) -> bool {
    roll.below(100) < i64::from(chance) + if attacker.has(Passive::MagicBoost) { 30 } else { 0 }
}

/// What an Attack takes from the first monster that it kills. `held` is how many of that item the bag has.
pub(crate) fn stolen(
    roll: &mut impl Roll,
    loot: Loot,
    held: u8,
    attacker: Passives,
    party: Passives,
) -> Option<ItemId> {
    let chance = i64::from(loot.chance) << u8::from(party.has(Passive::ItemsUp));
    let taken = attacker.has(Passive::StealAttack) && roll.below(100) < chance;
    (taken && loot.item != 0 && held < MAX_STACK).then_some(loot.item)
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
    let (sum, living) = (scale(sum, xp_mul, i32::MAX.into()), living.max(1));
    ((sum - sum / 4 + living - 1) / living).min(MAX_EXP)
}

pub(crate) fn dropped(roll: &mut impl Roll, drops: impl Iterator<Item = Loot>, party: Passives) -> Option<ItemId> {
    let items_up = party.has(Passive::ItemsUp);
    let (mut candidate, mut certain) = (0, items_up);
    for drop in drops {
        if roll.below(100) < i64::from(drop.chance) + if items_up { 30 } else { 0 } {
            candidate = drop.item;
        }
        certain |= drop.chance >= 100;
    }
    ((certain || roll.below(4) == 0) && candidate != 0).then_some(candidate)
}
