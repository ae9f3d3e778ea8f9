//! The heroes and their bag, as they are between fights.
//!
//! ```text
//! let mut vahn = Hero::at_level(&content, Who::Vahn, 20);   // with the gear, arts and Seru that suit level 20
//! vahn.equip(&content, life_armband)?;
//! vahn.stats(&content).hp                                   // his maximum HP, with the armband's bonus
//! ```

pub(super) mod loadout;

use arrayvec::ArrayVec;

use self::loadout::Loadout;
use super::arrows::Token;
use super::arts::ArtSet;
use super::catalog::{ArtKind, ItemKind, Stack};
use super::content::Content;
use super::formula::levels;
use super::passive::Passives;
use super::terms::{ItemId, MAX_GOLD, MAX_LEVEL, MAX_SPELL_LEVEL, MAX_STACK, SpellId, Stat, Stats, Who};
use crate::battle::{Roll, Template};

/// The AP of a hero who is built for a level. A stand-in: half the maximum.
const STARTING_AP: i64 = 50;

/// The gear slots, in the game's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Slot {
    Body,
    Head,
    LeftHand,
    RightHand,
    Feet,
}

impl Slot {
    /// Where `who` wears a `kind` of gear. Noa's hands are the other way round.
    pub(crate) fn of(kind: ItemKind, who: Who) -> Option<Slot> {
        match (kind, who) {
            (ItemKind::Armor, _) => Some(Slot::Body),
            (ItemKind::Helmet, _) => Some(Slot::Head),
            (ItemKind::Boots, _) => Some(Slot::Feet),
            (ItemKind::Weapon, Who::Vahn | Who::Gala) | (ItemKind::RaSeru, Who::Noa) => Some(Slot::LeftHand),
            (ItemKind::Weapon | ItemKind::RaSeru, _) => Some(Slot::RightHand),
            (ItemKind::Consumable | ItemKind::Accessory | ItemKind::Key, _) => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct KnownSpell {
    pub(crate) spell: SpellId,
    pub(crate) level: u8,
    pub(crate) xp: i64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Hero {
    pub(crate) who: Who,
    pub(crate) level: u8,
    pub(crate) exp: i64,
    pub(crate) hp: i64,
    pub(crate) mp: i64,
    pub(crate) ap: i64,
    /// Before gear and accessories.
    pub(crate) base: Stats,
    /// By [`Slot`].
    pub(crate) gear: [Option<ItemId>; 5],
    pub(crate) accessories: [Option<ItemId>; 3],
    /// Retail and pack arts, by token.
    pub(crate) arts: ArtSet,
    /// The newest first.
    pub(crate) spells: Vec<KnownSpell>,
}

impl Hero {
    /// A hero grown to `level` without jitter, with nothing worn or known, at full HP and MP.
    pub(crate) fn bare(content: &Content, who: Who, level: u8) -> Hero {
        // The published stats count from where each curve starts, which for Noa is not quite her first level.
        let record = &content.catalog.heroes[who];
        let first = |stat| if level > 1 { record.growth[stat].start } else { record.first_level[stat] };
        let mut hero = Hero {
            who,
            level: 1,
            exp: 0,
            hp: 0,
            mp: 0,
            ap: STARTING_AP,
            base: Stats::from_fn(|stat| first(stat).into()),
            gear: [None; 5],
            accessories: [None; 3],
            arts: ArtSet::default(),
            spells: Vec::new(),
        };
        while hero.level < level.min(MAX_LEVEL) {
            hero.exp = content.exp_to_leave(who, hero.level).unwrap_or(hero.exp);
            hero.gain_one_level(content, |rate| rate.steady_gain());
        }
        hero.rest(content);
        hero
    }

    /// A hero of `level` with every normal art, and the gear, Hyper Arts and Seru that suit the level.
    pub(crate) fn at_level(content: &Content, who: Who, level: u8) -> Hero {
        let mut hero = Hero::bare(content, who, level);
        for art in content.arts[who].arts().filter(|art| art.kind == ArtKind::Normal) {
            hero.learn_art(art.token);
        }
        if let Some(outfit) = content.catalog.outfit(hero.level) {
            for item in &outfit.gear[who] {
                // A user's catalog may reserve the item for another hero. This hero then goes without.
                hero.equip(content, *item).ok();
            }
            for art in &outfit.hypers[who] {
                hero.learn_art(*art);
            }
            for seru in &outfit.seru {
                hero.learn_spell_at(content, seru.spell, seru.level);
            }
        }
        hero.rest(content);
        hero
    }

    /// Puts gear on in place of what its slot held, or an accessory in the first free slot.
    pub(crate) fn equip(&mut self, content: &Content, id: ItemId) -> Result<(), String> {
        let item = content.items.get(id).ok_or_else(|| format!("no item has the id {id}"))?;
        let hero = &content.catalog.heroes[self.who].name;
        let name = &item.label.name;
        if !item.heroes.is_empty() && !item.heroes.contains(&self.who) {
            return Err(format!("{hero} cannot wear {name}"));
        }
        let place = match Slot::of(item.kind, self.who) {
            Some(slot) => &mut self.gear[slot as usize],
            None if item.kind == ItemKind::Accessory => {
                let free_slot = self.accessories.iter_mut().find(|slot| slot.is_none());
                free_slot.ok_or_else(|| format!("{hero} already wears three accessories, so {name} does not fit"))?
            }
            None => return Err(format!("{name} is not something to wear")),
        };
        *place = Some(id);
        Ok(())
    }

    /// Puts something on, unless that would take something else off.
    pub(crate) fn wear(&mut self, content: &Content, id: ItemId) -> Result<(), String> {
        let slot = content.items.get(id).and_then(|item| Slot::of(item.kind, self.who));
        match slot.and_then(|slot| self.gear[slot as usize]) {
            Some(held) => {
                Err(format!("{} and {} need the same slot", content.items.name(held), content.items.name(id)))
            }
            None => self.equip(content, id),
        }
    }

    /// Gear by slot, then accessories.
    pub(crate) fn worn(&self) -> impl Iterator<Item = ItemId> {
        self.gear.into_iter().chain(self.accessories).flatten()
    }

    /// The stats that the hero fights with; `hp` and `mp` are the maxima.
    pub(crate) fn stats(&self, content: &Content) -> Stats {
        Loadout::of(content, self).stats
    }

    /// Fills HP and MP.
    pub(crate) fn rest(&mut self, content: &Content) {
        let maxima = self.stats(content);
        self.hp = maxima.hp;
        self.mp = maxima.mp;
    }

    /// Says whether the art is new.
    pub(crate) fn learn_art(&mut self, art: Token) -> bool {
        self.arts.insert(art)
    }

    pub(crate) fn spell(&self, spell: SpellId) -> Option<&KnownSpell> {
        self.spells.iter().find(|known| known.spell == spell)
    }

    /// Learns a spell at level 1, and says whether it is new.
    pub(crate) fn learn_spell(&mut self, spell: SpellId) -> bool {
        if self.spell(spell).is_some() {
            return false;
        }
        self.spells.insert(0, KnownSpell { spell, level: 1, xp: 0 });
        true
    }

    /// Knows a spell at exactly `level`, with the least XP that reaches it.
    pub(crate) fn learn_spell_at(&mut self, content: &Content, spell: SpellId, level: u8) {
        let level = level.clamp(1, MAX_SPELL_LEVEL);
        let slow = content.spells.get(spell).is_some_and(|spell| spell.slow);
        let xp = levels::spell_xp_to_pass(&content.catalog.tables.spell_xp, level - 1, slow).map_or(0, |xp| xp + 1);
        self.spells.retain(|known| known.spell != spell);
        self.spells.insert(0, KnownSpell { spell, level, xp });
    }

    /// Raises a base stat permanently, up to its cap.
    pub(crate) fn grow(&mut self, stat: Stat, amount: i64) {
        let least = if stat == Stat::Hp { 1 } else { 0 };
        // A stat that is already above its cap is not cut down.
        let most = levels::CAPS[stat].max(self.base[stat]);
        self.base[stat] = self.base[stat].saturating_add(amount).clamp(least, most);
    }

    /// Gains one level if the hero's EXP allows it, and says whether it did.
    pub(crate) fn level_up(&mut self, content: &Content, roll: &mut impl Roll) -> bool {
        let due = content.exp_to_leave(self.who, self.level).is_some_and(|need| self.exp >= need);
        if due {
            self.gain_one_level(content, |rate| rate.gain(roll));
        }
        due
    }

    fn gain_one_level(&mut self, content: &Content, mut gain: impl FnMut(levels::GrowthRate) -> i64) {
        let catalog = &content.catalog;
        for stat in Stat::ALL {
            let growth = &catalog.heroes[self.who].growth[stat];
            let weight = catalog.tables.growth_curves[usize::from(growth.curve)][usize::from(self.level) - 1];
            self.grow(stat, gain(levels::GrowthRate::new(growth, weight)));
        }
        self.level += 1;
    }
}

/// Stacks of items, in order of id.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Bag(Vec<Stack>);

impl Bag {
    pub(crate) fn stacks(&self) -> impl Iterator<Item = Stack> {
        self.0.iter().copied()
    }

    fn place(&self, item: ItemId) -> Result<usize, usize> {
        self.0.binary_search_by_key(&item, |stack| stack.item)
    }

    pub(crate) fn count(&self, item: ItemId) -> u8 {
        self.place(item).map_or(0, |index| self.0[index].count)
    }

    /// Adds as many as the stack has room for, and returns that number.
    pub(crate) fn add(&mut self, item: ItemId, count: u8) -> u8 {
        let added = count.min(MAX_STACK - self.count(item));
        match self.place(item) {
            Ok(index) => self.0[index].count += added,
            Err(index) if added > 0 => self.0.insert(index, Stack { item, count: added }),
            Err(_) => {}
        }
        added
    }

    /// Takes one out, and says whether there was one.
    pub(crate) fn take(&mut self, item: ItemId) -> bool {
        let Ok(index) = self.place(item) else { return false };
        self.0[index].count -= 1;
        if self.0[index].count == 0 {
            self.0.remove(index);
        }
        true
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Party {
    /// In seat order, each hero at most once.
    pub(crate) heroes: ArrayVec<Hero, 3>,
    pub(crate) bag: Bag,
    pub(crate) gold: i64,
}

impl Party {
    /// Whether the item is in the bag, or worn by anyone.
    pub(crate) fn holds(&self, item: ItemId) -> bool {
        self.bag.count(item) > 0 || self.heroes.iter().flat_map(Hero::worn).any(|worn| worn == item)
    }

    /// The passives that some hero has.
    pub(crate) fn passives(&self, content: &Content) -> Passives {
        self.heroes.iter().fold(Passives::NONE, |all, hero| all | Loadout::of(content, hero).passives)
    }

    /// Vahn, Noa and Gala at `level`, with the bag that suits it.
    #[cfg(test)]
    pub(crate) fn at_level(content: &Content, level: u8) -> Party {
        let heroes = Who::ALL.map(|who| Hero::at_level(content, who, level)).into();
        Party { heroes, bag: Party::usual_bag(content, level), ..Party::default() }
    }

    /// What a party carries by `level`.
    pub(crate) fn usual_bag(content: &Content, level: u8) -> Bag {
        let mut bag = Bag::default();
        if let Some(outfit) = content.catalog.outfit(level) {
            for stack in &outfit.bag {
                bag.add(stack.item, stack.count);
            }
        }
        bag
    }

    pub(crate) fn hero(&self, who: Who) -> Option<&Hero> {
        self.heroes.iter().find(|hero| hero.who == who)
    }

    pub(crate) fn hero_mut(&mut self, who: Who) -> Option<&mut Hero> {
        self.heroes.iter_mut().find(|hero| hero.who == who)
    }

    pub(crate) fn highest_level(&self) -> u8 {
        self.heroes.iter().map(|hero| hero.level).max().unwrap_or(1)
    }

    pub(crate) fn earn(&mut self, gold: i64) {
        self.gold = self.gold.saturating_add(gold).clamp(0, MAX_GOLD);
    }
}

/// A party level that suits a fight with `monsters`, judged from the record of the strongest.
pub(crate) fn suited_level(content: &Content, monsters: impl IntoIterator<Item = Template>) -> u8 {
    let levels = monsters.into_iter().filter_map(|template| content.monster(template)).map(|monster| {
        let spells = monster.spells.iter().filter_map(|spell| content.spells.get(*spell));
        let strongest_spell = spells.filter(|spell| spell.target.is_hostile()).map(|spell| spell.power).max();
        let Stats { hp, attack, speed, .. } = monster.stats;
        let level_for_spell = (strongest_spell.unwrap_or(0) / 20).min(50);
        let level_for_threat = (attack / 10).max(speed / 8).max(level_for_spell);
        level_for_threat + hp / 8000
    });
    levels.max().unwrap_or(1).clamp(1, MAX_LEVEL.into()) as u8
}
