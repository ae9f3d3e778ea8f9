//! What a careful player uses before the next fight.
//!
//! No rule here knows a game. Each skill and item is tried out, and judged by the HP and MP that it gave against the
//! share of the party's supplies that it took. So a full bag is spent before a healer's last MP, and the reverse.

use super::menu::{FieldOrder, takes_a_target};
use super::{Camp, TRIAL_SEED, Use, Vitals};
use crate::battle::{ActorId, Aim, Battle, FaultResult, Without};
use crate::engine::Error;

/// Stops two skills that undo each other's cost from going on for ever.
const MAX_USES: u64 = 200;
/// On the road, this many of an item, or casts of a skill, are kept for a hero in danger.
const RESERVE: i64 = 2;
/// Shares are in parts of this.
const WHOLE: i64 = 10_000;
/// A hero who is left under this percentage of HP shows that the party has run dry.
const DRY_PERCENT: i64 = 50;

/// How well the party wants to be.
#[derive(Clone, Copy)]
pub(crate) struct Care<'a> {
    /// A hero under this percentage of HP is healed.
    hp_percent: i64,
    /// A caster under this percentage of MP has it restored.
    mp_percent: i64,
    keeps_reserve: bool,
    /// The name of a skill or an item that the party does without.
    forgone: Option<&'a str>,
}

impl Care<'_> {
    pub(crate) const ON_THE_ROAD: Care<'static> =
        Care { hp_percent: 70, mp_percent: 30, keeps_reserve: true, forgone: None };
    /// Healing before a boss costs no turn, so nothing is held back.
    pub(crate) const BEFORE_A_BOSS: Care<'static> =
        Care { hp_percent: 90, mp_percent: 50, keeps_reserve: false, forgone: None };

    pub(crate) fn without(self, forgone: Option<&str>) -> Care<'_> {
        Care { hp_percent: self.hp_percent, mp_percent: self.mp_percent, keeps_reserve: self.keeps_reserve, forgone }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Pool {
    Hp,
    Mp,
}

impl Pool {
    fn of(self, hero: &Vitals) -> i64 {
        match self {
            Pool::Hp => hero.hp,
            Pool::Mp => hero.mp,
        }
    }
}

#[derive(Clone, Copy)]
struct Need {
    hero: ActorId,
    pool: Pool,
    /// Whether the need is worth the last of a supply.
    is_urgent: bool,
}

/// What an order would take from the party's supplies.
#[derive(Default)]
struct Price {
    /// The sum of the shares that it takes of each supply, in parts of [`WHOLE`].
    share: i64,
    takes_from_reserve: bool,
}

impl Price {
    fn add(&mut self, before: i64, after: i64) {
        let spent = before - after;
        if spent > 0 {
            self.share += (spent * WHOLE / before).max(1);
            self.takes_from_reserve |= after < RESERVE * spent;
        }
    }
}

/// An order that meets a need.
struct Remedy {
    order: FieldOrder,
    /// The points that the whole party gains.
    gain: i64,
    price: i64,
}

impl Remedy {
    fn is_better_than(&self, other: &Remedy) -> bool {
        let own_cost = i128::from(self.price) * i128::from(other.gain);
        let other_cost = i128::from(other.price) * i128::from(self.gain);
        own_cost < other_cost || (own_cost == other_cost && self.gain > other.gain)
    }
}

/// The orders that could be given for a hero now, and the bag before any of them.
struct Offer {
    orders: Vec<FieldOrder>,
    bag: Vec<(String, i64)>,
}

fn is_under(points: i64, most: i64, percent: i64) -> bool {
    points * 100 < most * percent
}

impl Camp {
    /// Revives, heals and restores MP until `care` is met or nothing more helps. Returns what was used.
    pub(crate) fn tend(&mut self, care: Care, seed: u64) -> Result<Vec<Use>, Error> {
        let mut uses = Vec::new();
        for number in 1..=MAX_USES {
            let Some(order) = self.needs(care).into_iter().find_map(|need| self.best_remedy(need, care)) else { break };
            match self.carry_out(&order, seed.wrapping_add(number)) {
                Ok(aftermath) => {
                    uses.push(aftermath.describe(order.hero));
                    self.keep(aftermath)?;
                }
                Err(fault) => {
                    self.note_trouble(fault);
                    break;
                }
            }
        }
        Ok(uses)
    }

    /// Whether a hero has fallen or is badly hurt. After [`Camp::tend`], the party has nothing left to mend that with.
    pub(crate) fn is_dry(&self) -> bool {
        self.heroes.iter().any(|hero| is_under(hero.hp, hero.max_hp, DRY_PERCENT))
    }

    /// The most pressing first: the fallen, the most hurt, and then MP.
    fn needs(&self, care: Care) -> Vec<Need> {
        let mut seats: Vec<(ActorId, &Vitals)> = (0..).map(ActorId).zip(&self.heroes).collect();
        seats.sort_by_key(|(_, hero)| hero.hp * WHOLE / hero.max_hp.max(1));
        let mut needs = Vec::new();
        let mut add_if_under = |hero: ActorId, pool: Pool, points: i64, most: i64, percent: i64| {
            if is_under(points, most, percent) {
                needs.push(Need { hero, pool, is_urgent: !care.keeps_reserve || is_under(2 * points, most, percent) });
            }
        };
        for (id, hero) in &seats {
            add_if_under(*id, Pool::Hp, hero.hp, hero.max_hp, care.hp_percent);
        }
        // A fighter's few MP are not worth an item that would fill a caster.
        let most_mp = self.heroes.iter().map(|hero| hero.max_mp).max().unwrap_or(0);
        for (id, hero) in seats.iter().filter(|(_, hero)| hero.hp > 0 && 2 * hero.max_mp >= most_mp) {
            add_if_under(*id, Pool::Mp, hero.mp, hero.max_mp, care.mp_percent);
        }
        needs
    }

    fn best_remedy(&mut self, need: Need, care: Care) -> Option<FieldOrder> {
        let offer = self.seat_party(TRIAL_SEED).run(|battle| offer_for(battle, need.hero, care.forgone));
        let Offer { orders, bag } = offer.map_err(|fault| self.note_trouble(fault)).ok()?;
        let mut best: Option<Remedy> = None;
        for order in orders {
            match self.try_out(order, need, &bag) {
                Ok(Some(remedy)) if best.as_ref().is_none_or(|best| remedy.is_better_than(best)) => best = Some(remedy),
                Ok(_) => {}
                Err(fault) => self.note_trouble(fault),
            }
        }
        best.map(|remedy| remedy.order)
    }

    /// `None` if the order does not meet the need, or must be kept for a greater one.
    fn try_out(&self, order: FieldOrder, need: Need, bag: &[(String, i64)]) -> Result<Option<Remedy>, Error> {
        let aftermath = self.carry_out(&order, TRIAL_SEED)?;
        let battle = &aftermath.seated.battle;
        let after = Vitals::of_party(battle);
        let gain_of = |seat: usize| need.pool.of(&after[seat]) - need.pool.of(&self.heroes[seat]);
        let gain: i64 = (0..after.len()).map(gain_of).sum();
        if gain <= 0 || gain_of(need.hero.index()) <= 0 {
            return Ok(None);
        }

        let mut price = Price::default();
        price.add(self.heroes[order.hero.index()].mp, after[order.hero.index()].mp);
        let bag_after = battle.rules.bag();
        for (item, count) in bag {
            let left = bag_after.iter().find(|(kept, _)| kept == item).map_or(0, |(_, left)| *left);
            price.add(*count, left);
        }
        // A Lua ruleset may limit an order by `state`, which starts afresh for each use. Such an order would be a heal
        // without end, so a free order counts only if its author has declared it.
        let is_endless = price.share == 0 && battle.reach(&aftermath.action).shape.is_none();
        if is_endless || (price.takes_from_reserve && !need.is_urgent) {
            return Ok(None);
        }
        Ok(Some(Remedy { order, gain, price: price.share }))
    }

    /// A refusal of an order is no fault of a script, and is not worth a note.
    fn note_trouble(&mut self, fault: Error) {
        if !fault.is_usage {
            self.trouble.get_or_insert(fault);
        }
    }
}

fn offer_for(battle: &mut Battle, patient: ActorId, forgone: Option<&str>) -> FaultResult<Offer> {
    let without = Without(forgone.as_slice());
    let mut orders: Vec<FieldOrder> = Vec::new();
    for hero in battle.everyone() {
        if !battle.is_standing(hero) {
            continue;
        }
        for mut action in battle.field_actions(hero)? {
            if takes_a_target(battle, &action) {
                action = battle.with_aim(hero, action, Aim::At(patient));
            }
            if !without.allows(battle, hero, action) || battle.objection(hero, &action)?.is_some() {
                continue;
            }
            let table = battle.write_action(&action);
            // An item is tried in the hands of one hero only.
            if !table.contains_key("item") || orders.iter().all(|earlier| earlier.table != table) {
                orders.push(FieldOrder { hero, table });
            }
        }
    }
    Ok(Offer { orders, bag: battle.rules.bag() })
}
