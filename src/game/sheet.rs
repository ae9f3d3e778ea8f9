//! A party written down by name: the party file, and the party in a save or a replay.
//!
//! Whatever a sheet leaves out is what suits the hero's level.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::{Progress, World};
use crate::retail::{
    ArtSet, Bag, Content, Hero, MAX_AP, MAX_EXP, MAX_GOLD, MAX_LEVEL, MAX_SPELL_LEVEL, MAX_STACK, Named,
};
use crate::retail::{Party, Stat, Who};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct PartySheet {
    /// For the bag, and for heroes who give none of their own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) level: Option<i64>,
    pub(crate) gold: i64,
    /// Counts by item.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) bag: Option<BTreeMap<String, i64>>,
    /// All three, if none is listed.
    pub(crate) heroes: Vec<HeroSheet>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct HeroSheet {
    pub(crate) name: String,
    pub(crate) level: Option<i64>,
    pub(crate) exp: Option<i64>,
    pub(crate) hp: Option<i64>,
    pub(crate) mp: Option<i64>,
    pub(crate) ap: Option<i64>,
    /// Before gear; `hp` and `mp` here are the maxima.
    pub(crate) stats: BTreeMap<String, i64>,
    /// Everything worn, accessories too.
    pub(crate) gear: Option<Vec<String>>,
    /// Worn as well as `gear` or the usual outfit, in place of whatever had the slot.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) equip: Vec<String>,
    pub(crate) arts: Option<Vec<String>>,
    /// The newest first.
    pub(crate) spells: Option<Vec<SpellSheet>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct SpellSheet {
    pub(crate) name: String,
    pub(crate) level: Option<i64>,
    pub(crate) xp: Option<i64>,
}

/// A fault in a sheet, with the dotted path of the value at fault.
#[derive(Clone, Debug)]
pub(crate) struct SheetFault {
    pub(crate) path: String,
    pub(crate) message: String,
}

type Read<T> = Result<T, SheetFault>;

/// The highest that a script may raise a stat, which a sheet must be able to hold.
const MAX_STAT: i64 = 32_766;

fn at<T>(path: String, result: Result<T, String>) -> Read<T> {
    result.map_err(|message| SheetFault { path, message })
}

fn within(path: String, value: i64, range: RangeInclusive<i64>) -> Read<i64> {
    let refusal = || format!("{value} is outside {} to {}", range.start(), range.end());
    at(path, Some(value).filter(|value| range.contains(value)).ok_or_else(refusal))
}

fn level_or(path: String, level: Option<i64>, default: u8) -> Read<u8> {
    level.map_or(Ok(default), |level| within(path, level, 1..=MAX_LEVEL.into()).map(|level| level as u8))
}

impl PartySheet {
    /// Spells out every figure of `party`.
    pub(crate) fn of(content: &Content, party: &Party) -> PartySheet {
        let bag = party.bag.stacks().map(|stack| (content.items.lasting_name(stack.item), stack.count.into()));
        let heroes = party.heroes.iter().map(|hero| HeroSheet::of(content, hero)).collect();
        PartySheet { level: None, gold: party.gold, bag: Some(bag.collect()), heroes }
    }

    /// The party that the sheet describes; `level` is for when it gives none.
    pub(crate) fn resolve(&self, world: &World, level: u8) -> Read<Party> {
        self.resolve_under(world, level, None)
    }

    /// The same, with `progress` deciding the gates that are otherwise taken as open.
    pub(super) fn resolve_under(&self, world: &World, level: u8, progress: Option<&Progress>) -> Read<Party> {
        let (content, from) = (&*world.content, world.main.as_deref());
        let level = level_or("level".into(), self.level, level)?;
        let everyone = Who::NAMES.iter().map(|name| HeroSheet { name: (*name).to_owned(), ..HeroSheet::default() });
        let sheets = if self.heroes.is_empty() { everyone.collect() } else { self.heroes.clone() };
        let mut party = Party { gold: within("gold".into(), self.gold, 0..=MAX_GOLD)?, ..Party::default() };
        for (seat, sheet) in sheets.iter().enumerate() {
            if sheet.name.is_empty() {
                return at(format!("heroes[{seat}]"), Err("a hero needs a `name`: vahn, noa or gala".to_owned()));
            }
            let who = at(format!("heroes[{seat}].name"), Who::find(&sheet.name))?;
            if party.hero(who).is_some() {
                return at(format!("heroes[{seat}].name"), Err(format!("{} is in the party twice", who.name())));
            }
            party.heroes.push(Hero::at_level(
                content,
                who,
                level_or(format!("heroes[{seat}].level"), sheet.level, level)?,
            ));
        }
        party.bag =
            if self.bag.is_some() { Bag::default() } else { Party::at_level(content, party.highest_level()).bag };
        for (name, count) in self.bag.iter().flatten() {
            let item = at(format!("bag.{name}"), content.items.find(name, from))?;
            party.bag.add(item, within(format!("bag.{name}"), *count, 0..=MAX_STACK.into())? as u8);
        }
        for (seat, (sheet, hero)) in sheets.iter().zip(&mut party.heroes).enumerate() {
            sheet.outfit(content, from, hero, &format!("heroes[{seat}]"))?;
        }
        world.teach(&mut party, progress);
        for (seat, (sheet, hero)) in sheets.iter().zip(&mut party.heroes).enumerate() {
            sheet.school(content, from, hero, &format!("heroes[{seat}]"))?;
        }
        Ok(party)
    }
}

impl HeroSheet {
    fn of(content: &Content, hero: &Hero) -> HeroSheet {
        let arts = hero.arts.iter().map(|token| content.arts[hero.who].lasting_name(token));
        let spells = hero.spells.iter().map(|known| SpellSheet {
            name: content.spells.lasting_name(known.spell),
            level: Some(known.level.into()),
            xp: Some(known.xp),
        });
        HeroSheet {
            name: hero.who.name().to_owned(),
            level: Some(hero.level.into()),
            exp: Some(hero.exp),
            hp: Some(hero.hp),
            mp: Some(hero.mp),
            ap: Some(hero.ap),
            stats: Stat::ALL.into_iter().map(|stat| (stat.name().to_owned(), hero.base[stat])).collect(),
            gear: Some(hero.worn().map(|item| content.items.lasting_name(item)).collect()),
            equip: Vec::new(),
            arts: Some(arts.collect()),
            spells: Some(spells.collect()),
        }
    }

    /// The first key that is left to the level.
    pub(super) fn first_gap(&self) -> Option<&'static str> {
        let given = [
            ("level", self.level.is_some()),
            ("exp", self.exp.is_some()),
            ("gear", self.gear.is_some()),
            ("arts", self.arts.is_some()),
            ("spells", self.spells.is_some()),
        ];
        given.into_iter().find(|(_, is_given)| !is_given).map(|(key, _)| key)
    }

    /// Adds what `veteran` knew. A spell that both know is the veteran's, with its level.
    pub(super) fn inherit(&mut self, veteran: HeroSheet) {
        self.arts.get_or_insert_default().extend(veteran.arts.unwrap_or_default());
        // Of two entries for one spell, the first counts.
        self.spells.get_or_insert_default().splice(..0, veteran.spells.unwrap_or_default());
    }

    /// Sets the hero's numbers and gear.
    fn outfit(&self, content: &Content, from: Option<&str>, hero: &mut Hero, path: &str) -> Read<()> {
        for (name, value) in &self.stats {
            let stat = at(format!("{path}.stats.{name}"), Stat::find(name))?;
            hero.base[stat] = within(format!("{path}.stats.{name}"), *value, i64::from(stat == Stat::Hp)..=MAX_STAT)?;
        }
        if self.gear.is_some() {
            (hero.gear, hero.accessories) = Default::default();
        }
        for (key, items) in [("gear", self.gear.as_deref().unwrap_or_default()), ("equip", &self.equip)] {
            for (index, name) in items.iter().enumerate() {
                let put_on = if key == "gear" { Hero::wear } else { Hero::equip };
                let worn = content.items.find(name, from).and_then(|item| put_on(hero, content, item));
                at(format!("{path}.{key}[{index}]"), worn)?;
            }
        }
        hero.rest(content);
        let figure = |key: &str, written: Option<i64>, default: i64, range| {
            written.map_or(Ok(default), |value| within(format!("{path}.{key}"), value, range))
        };
        // More than the maximum is no fault: gear that raised it may belong to a pack that is not loaded.
        hero.hp = figure("hp", self.hp, hero.hp, 1..=i64::MAX)?.min(hero.hp);
        hero.mp = figure("mp", self.mp, hero.mp, 0..=i64::MAX)?.min(hero.mp);
        hero.ap = figure("ap", self.ap, hero.ap, 0..=MAX_AP)?;
        hero.exp = figure("exp", self.exp, hero.exp, 0..=MAX_EXP)?;
        Ok(())
    }

    /// Sets what the hero knows.
    fn school(&self, content: &Content, from: Option<&str>, hero: &mut Hero, path: &str) -> Read<()> {
        if let Some(arts) = &self.arts {
            hero.arts = ArtSet::default();
            for (index, name) in arts.iter().enumerate() {
                hero.learn_art(at(format!("{path}.arts[{index}]"), content.find_art(hero.who, name, from))?);
            }
        }
        if let Some(spells) = &self.spells {
            hero.spells.clear();
            for (index, sheet) in spells.iter().enumerate().rev() {
                let path = format!("{path}.spells[{index}]");
                let spell = at(format!("{path}.name"), content.spells.find(&sheet.name, from))?;
                let level = within(format!("{path}.level"), sheet.level.unwrap_or(1), 1..=MAX_SPELL_LEVEL.into())?;
                hero.learn_spell_at(content, spell, level as u8);
                if let (Some(xp), Some(known)) = (sheet.xp, hero.spells.first_mut()) {
                    known.xp = within(format!("{path}.xp"), xp, 0..=i32::MAX.into())?;
                }
            }
        }
        Ok(())
    }
}
