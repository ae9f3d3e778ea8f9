//! What a hero's gear, accessories and sets add up to.

use arrayvec::ArrayVec;

use super::{Hero, Slot};
use crate::games::legaia::rules::arrows::Arrow;
use crate::games::legaia::rules::arts::{ArtSet, Performer};
use crate::games::legaia::rules::catalog::ItemKind;
use crate::games::legaia::rules::content::{Bonus, Content, Item, Set};
use crate::games::legaia::rules::passive::{Passive, Passives};
use crate::games::legaia::rules::terms::{Power, SpellId, Stat, Stats, Who};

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
pub(crate) fn slot_of(arrow: Arrow) -> Slot {
    match arrow {
        Arrow::Left => Slot::LeftHand,
        Arrow::Right => Slot::RightHand,
        Arrow::Down | Arrow::Up => Slot::Feet,
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Loadout {
    /// The stats that the hero enters a fight with.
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

        let mut total = Bonus { stats: hero.base, passives: Passives::NONE };
        for_each_bonus(content, hero, |_, bonus| add_bonus(&mut total, bonus));
        for (passive, stat, divisor) in BOOSTS {
            if total.passives.has(passive) {
                total.stats[stat] += hero.base[stat] / divisor;
            }
        }

        let mut arrow_costs = [ARROW_COST; 4];
        let mut arrow_powers = [None; 4];
        for arrow in Arrow::ALL {
            let slot = slot_of(arrow) as usize;
            if let Some(listed) = content.catalog.heroes[hero.who].arrow(arrow, hero.gear[slot]) {
                arrow_costs[arrow as usize] = listed.cost.into();
                arrow_powers[arrow as usize] = Some(listed.power);
            } else if let Some(item) = gear[slot]
                && item.kind == ItemKind::Weapon
            {
                arrow_costs[arrow as usize] = weapon_arm_cost(item, hero.who);
            }
        }
        Loadout {
            stats: Stats::from_fn(|stat| total.stats[stat].max(0)),
            gear_attack: GearAttack(gear.map(|item| item.map_or(0, |item| item.bonus.stats.attack))),
            passives: total.passives,
            arrow_costs,
            arrow_powers,
            ra_seru: worn().any(|item| item.kind == ItemKind::RaSeru),
            lent: worn().filter_map(|item| item.lends).collect(),
        }
    }

    pub(crate) fn power(&self, arrow: Arrow) -> Power {
        self.arrow_powers[arrow as usize].unwrap_or(arrow.power())
    }

    pub(crate) fn performer(&self, known: ArtSet, ap: i64) -> Performer {
        Performer { known, ra_seru: self.ra_seru, ap_used_down: self.passives.has(Passive::ApUsedDown), ap }
    }
}

/// What gives a hero a bonus.
#[derive(Clone, Copy)]
pub(crate) enum Giver<'a> {
    Item(&'a Item),
    Set(&'a Set),
}

/// Visits the bonus of each piece of gear, each accessory and each tier of a set that `hero` wears.
fn for_each_bonus<'a>(content: &'a Content, hero: &Hero, mut visit: impl FnMut(Giver<'a>, &Bonus)) {
    let gear = hero.gear.map(|id| content.items.get(id?));
    let accessories = hero.accessories.map(|id| content.items.get(id?));
    for item in gear.into_iter().flatten() {
        // Gear's attack is not added to the stat: it counts hit by hit, through `gear_attack`.
        let stats = Stats { attack: 0, ..item.bonus.stats };
        visit(Giver::Item(item), &Bonus { stats, ..item.bonus });
    }
    for item in accessories.into_iter().flatten() {
        visit(Giver::Item(item), &item.bonus);
    }
    for (index, set) in content.sets.iter().enumerate() {
        let pieces_worn = gear.iter().chain(&accessories).flatten().filter(|item| item.set == Some(index)).count();
        for (pieces_needed, bonus) in &set.tiers {
            if pieces_worn >= *pieces_needed {
                visit(Giver::Set(set), bonus);
            }
        }
    }
}

/// What each thing that `hero` wears adds to `stat`. A passive counts once, for the first thing that gives it.
pub(crate) fn gains_from_gear<'a>(content: &'a Content, hero: &Hero, stat: Stat) -> Vec<(Giver<'a>, i64)> {
    let mut gains = Vec::new();
    let mut total = Bonus { stats: hero.base, passives: Passives::NONE };
    for_each_bonus(content, hero, |giver, bonus| {
        let stat_before = total.stats[stat];
        for (passive, boosted_stat, divisor) in BOOSTS {
            if bonus.passives.has(passive) && !total.passives.has(passive) {
                total.stats[boosted_stat] += hero.base[boosted_stat] / divisor;
            }
        }
        add_bonus(&mut total, bonus);
        gains.push((giver, total.stats[stat] - stat_before));
    });
    gains
}

fn add_bonus(total: &mut Bonus, bonus: &Bonus) {
    total.passives = total.passives | bonus.passives;
    for stat in [Stat::Attack, Stat::Udf, Stat::Ldf, Stat::Speed] {
        total.stats[stat] += bonus.stats[stat];
    }
}

fn weapon_arm_cost(weapon: &Item, wielder: Who) -> i64 {
    let is_suited = weapon.suits.is_none_or(|who| who == wielder);
    weapon.arm_cost.unwrap_or(if is_suited { ARROW_COST } else { UNSUITED_ARM_COST })
}
