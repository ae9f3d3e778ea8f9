//! What a hero's gear, accessories and sets add up to.

use arrayvec::ArrayVec;

use super::{Hero, Slot};
use crate::games::legaia::rules::arrows::{Arrow, Arrows};
use crate::games::legaia::rules::arts::{ArtSet, Performer};
use crate::games::legaia::rules::catalog::ItemKind;
use crate::games::legaia::rules::content::{Bonus, Content, Item};
use crate::games::legaia::rules::passive::{Passive, Passives};
use crate::games::legaia::rules::terms::{Power, SpellId, Stat, Stats};

const ARROW_COST: i64 = 30;
/// What the weapon arm costs with another hero's class of weapon.
const UNSUITED_ARM_COST: i64 = 42;

/// Each passive that adds a share of a base stat, and that share's divisor.
const BOOSTS: [(Passive, Stat, i64); 12] = [
    (Passive::HpBoost1, Stat::Hp, 10),
    (Passive::HpBoost2, Stat::Hp, 4),
    (Passive::MpBoost1, Stat::Mp, 10),
    (Passive::MpBoost2, Stat::Mp, 4),
    (Passive::AttackBoost, Stat::Attack, 5),
    (Passive::UdfBoost, Stat::Udf, 5),
    (Passive::LdfBoost, Stat::Ldf, 5),
    (Passive::DefenceBoost, Stat::Udf, 5),
    (Passive::DefenceBoost, Stat::Ldf, 5),
    (Passive::SpeedBoost, Stat::Speed, 5),
    (Passive::IntelligenceBoost, Stat::Intelligence, 5),
    (Passive::AgilityBoost, Stat::Agility, 5),
];

/// The attack of each gear slot, which counts hit by hit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct GearAttack(pub(crate) [i64; 5]);

impl GearAttack {
    pub(crate) fn of_swing(&self, arrow: Arrow) -> i64 {
        self.0[slot_of(arrow) as usize]
    }

    pub(crate) fn of_art(&self) -> i64 {
        self.0.iter().sum()
    }
}

/// The slot that an arrow strikes with.
fn slot_of(arrow: Arrow) -> Slot {
    match arrow {
        Arrow::Left => Slot::LeftHand,
        Arrow::Right => Slot::RightHand,
        Arrow::Down | Arrow::Up => Slot::Feet,
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Loadout {
    /// As the hero is seated.
    pub(crate) stats: Stats,
    pub(crate) gear_attack: GearAttack,
    pub(crate) passives: Passives,
    /// By [`Arrow`].
    pub(crate) arrow_costs: [i64; 4],
    /// By [`Arrow`], where the catalog has the hero's own.
    arrow_powers: [Option<Power>; 4],
    pub(crate) ra_seru: bool,
    /// The spells that talismans lend.
    pub(crate) lent: ArrayVec<SpellId, 8>,
}

impl Loadout {
    pub(crate) fn of(content: &Content, hero: &Hero) -> Loadout {
        let gear = hero.gear.map(|id| content.items.get(id?));
        let accessories = hero.accessories.map(|id| content.items.get(id?));
        let worn = || gear.iter().chain(&accessories).flatten();
        let (mut stats, mut passives) = (hero.base, Passives::NONE);
        let mut add = |bonus: &Bonus, is_gear: bool| {
            passives = passives | bonus.passives;
            // Gear's attack counts hit by hit.
            stats.attack += if is_gear { 0 } else { bonus.stats.attack };
            for stat in [Stat::Udf, Stat::Ldf, Stat::Speed] {
                stats[stat] += bonus.stats[stat];
            }
        };
        gear.iter().flatten().for_each(|item| add(&item.bonus, true));
        accessories.iter().flatten().for_each(|item| add(&item.bonus, false));
        for (index, set) in content.sets.iter().enumerate() {
            let pieces = worn().filter(|item| item.set == Some(index)).count();
            set.tiers.iter().filter(|(needed, _)| pieces >= *needed).for_each(|(_, bonus)| add(bonus, false));
        }
        for (_, stat, divisor) in BOOSTS.iter().filter(|(passive, ..)| passives.has(*passive)) {
            stats[*stat] += hero.base[*stat] / divisor;
        }

        let arm_cost = |item: &Item| {
            let suited = item.suits.is_none_or(|who| who == hero.who);
            item.arm_cost.unwrap_or(if suited { ARROW_COST } else { UNSUITED_ARM_COST })
        };
        let weapon = |arrow| gear[slot_of(arrow) as usize].filter(|item| item.kind == ItemKind::Weapon);
        let listed = |arrow| content.catalog.heroes[hero.who].arrow(arrow, hero.gear[slot_of(arrow) as usize]);
        let cost =
            |arrow| listed(arrow).map_or_else(|| weapon(arrow).map_or(ARROW_COST, arm_cost), |it| it.cost.into());
        Loadout {
            stats: Stats::from_fn(|stat| stats[stat].max(0)),
            gear_attack: GearAttack(gear.map(|item| item.map_or(0, |item| item.bonus.stats.attack))),
            passives,
            arrow_costs: Arrow::ALL.map(cost),
            arrow_powers: Arrow::ALL.map(|arrow| listed(arrow).map(|it| it.power)),
            ra_seru: worn().any(|item| item.kind == ItemKind::RaSeru),
            lent: worn().filter_map(|item| item.lends).collect(),
        }
    }

    pub(crate) fn power(&self, arrow: Arrow) -> Power {
        self.arrow_powers[arrow as usize].unwrap_or(arrow.power())
    }

    /// How much of the gauge `arrows` take.
    pub(crate) fn gauge_cost(&self, arrows: Arrows) -> i64 {
        arrows.iter().map(|arrow| self.arrow_costs[arrow as usize]).sum()
    }

    pub(crate) fn performer(&self, known: ArtSet, ap: i64) -> Performer {
        Performer { known, ra_seru: self.ra_seru, ap_used_down: self.passives.has(Passive::ApUsedDown), ap }
    }
}
