//! From a party sheet to the retail party, and back.

use std::fmt::Display;
use std::sync::Arc;

use super::Legaia;
use crate::engine::kept_party::{KeptParty, LiveParty};
use crate::engine::sheet::{SheetResult, SpellSheet, at, within};
use crate::engine::{HeroSheet, PartySheet, Progress};
use crate::games::legaia::rules::{
    ArtSet, Bag, Content, Hero, MAX_AP, MAX_EXP, MAX_GOLD, MAX_LEVEL, MAX_SPELL_LEVEL, MAX_STACK, Named,
};
use crate::games::legaia::rules::{Party, Stat, Who};

/// The highest that a script may raise a stat, which a sheet must be able to hold.
const MAX_STAT: i64 = 32_766;

fn level_or(path: impl Display, level: Option<i64>, default: u8) -> SheetResult<u8> {
    level.map_or(Ok(default), |level| within(path, level, 1..=MAX_LEVEL.into()).map(|level| level as u8))
}

struct RetailParty {
    content: Arc<Content>,
    party: Party,
}

impl LiveParty for RetailParty {
    fn sheet(&self) -> PartySheet {
        sheet_of(&self.content, &self.party)
    }
}

impl Legaia {
    pub(super) fn keep(&self, party: Party) -> KeptParty {
        KeptParty::of(RetailParty { content: Arc::clone(&self.content), party })
    }

    /// As `party_of`, without the sheet if this very game made the party or handed it on.
    pub(super) fn kept_party(&self, kept: &KeptParty, level: u8, progress: Option<&Progress>) -> SheetResult<Party> {
        match kept.live::<RetailParty>().filter(|it| Arc::ptr_eq(&it.content, &self.content)) {
            Some(RetailParty { party, .. }) => {
                debug_assert!(self.party_of(kept, level, progress).ok().is_none_or(|read| read == *party));
                Ok(party.clone())
            }
            None => self.party_of(kept, level, progress),
        }
    }

    /// The party that `written` describes; `level` is for when it gives none. With no `progress`, gates count as open.
    pub(super) fn party_of(&self, written: &PartySheet, level: u8, progress: Option<&Progress>) -> SheetResult<Party> {
        let (content, from) = (&*self.content, self.main.as_deref());
        if let Some(ruleset) = &written.ruleset {
            return at("ruleset", Err(format!("this party is for `{ruleset}`, and the fight is Legaia's")));
        }
        let level = level_or("level", written.level, level)?;
        let everyone = Who::NAMES.iter().map(|name| HeroSheet { name: (*name).to_owned(), ..HeroSheet::default() });
        let sheets = if written.heroes.is_empty() { &everyone.collect() } else { &written.heroes };
        let mut party = Party { gold: within("gold", written.gold, 0..=MAX_GOLD)?, ..Party::default() };
        for (seat, sheet) in sheets.iter().enumerate() {
            if sheet.name.is_empty() {
                return at(format_args!("heroes[{seat}]"), Err("a hero needs a `name`: vahn, noa or gala".to_owned()));
            }
            let who = at(format_args!("heroes[{seat}].name"), Who::find(&sheet.name))?;
            if party.hero(who).is_some() {
                return at(format_args!("heroes[{seat}].name"), Err(format!("{} is in the party twice", who.name())));
            }
            let level = level_or(format_args!("heroes[{seat}].level"), sheet.level, level)?;
            // Growing a hero is the dearest part of opening a fight, and a saved sheet would replace all that it gives.
            party.heroes.push(match is_complete(sheet) {
                true => Hero { level, ..Hero::bare(content, who, 1) },
                false => Hero::at_level(content, who, level),
            });
        }
        party.bag =
            if written.bag.is_some() { Bag::default() } else { Party::usual_bag(content, party.highest_level()) };
        for (name, count) in written.bag.iter().flatten() {
            let item = at(format_args!("bag.{name}"), content.items.find(name, from))?;
            party.bag.add(item, within(format_args!("bag.{name}"), *count, 0..=MAX_STACK.into())? as u8);
        }
        for (seat, (sheet, hero)) in sheets.iter().zip(&mut party.heroes).enumerate() {
            set_figures_and_gear(sheet, content, from, hero, &format!("heroes[{seat}]"))?;
        }
        self.teach(&mut party, progress);
        for (seat, (sheet, hero)) in sheets.iter().zip(&mut party.heroes).enumerate() {
            set_skills(sheet, content, from, hero, &format!("heroes[{seat}]"))?;
        }
        Ok(party)
    }
}

fn is_complete(sheet: &HeroSheet) -> bool {
    let has_lists = sheet.gear.is_some() && sheet.arts.is_some() && sheet.spells.is_some();
    has_lists && sheet.exp.is_some() && Stat::ALL.iter().all(|stat| sheet.stats.contains_key(stat.name()))
}

/// Spells out every figure of `party`.
pub(super) fn sheet_of(content: &Content, party: &Party) -> PartySheet {
    let bag = party.bag.stacks().map(|stack| (content.items.lasting_name(stack.item), stack.count.into()));
    let heroes = party.heroes.iter().map(|hero| hero_sheet(content, hero)).collect();
    PartySheet { gold: party.gold, bag: Some(bag.collect()), heroes, ..PartySheet::default() }
}

fn hero_sheet(content: &Content, hero: &Hero) -> HeroSheet {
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
        arts: Some(arts.collect()),
        spells: Some(spells.collect()),
        ..HeroSheet::default()
    }
}

fn set_figures_and_gear(
    sheet: &HeroSheet,
    content: &Content,
    from: Option<&str>,
    hero: &mut Hero,
    path: &str,
) -> SheetResult<()> {
    let checked = |name: &str, stat, value| {
        within(format_args!("{path}.stats.{name}"), value, i64::from(stat == Stat::Hp)..=MAX_STAT)
    };
    for (name, value) in &sheet.stats {
        let stat = at(format_args!("{path}.stats.{name}"), Stat::find(name))?;
        hero.base[stat] = checked(name, stat, *value)?;
    }
    // A catalog's figures too, or the party could fight and its save would not open.
    Stat::ALL.into_iter().try_for_each(|stat| checked(stat.name(), stat, hero.base[stat]).map(drop))?;
    if sheet.gear.is_some() {
        (hero.gear, hero.accessories) = Default::default();
    }
    for (key, items) in [("gear", sheet.gear.as_deref().unwrap_or_default()), ("equip", &sheet.equip)] {
        for (index, name) in items.iter().enumerate() {
            let put_on = if key == "gear" { Hero::wear } else { Hero::equip };
            let worn = content.items.find(name, from).and_then(|item| put_on(hero, content, item));
            at(format_args!("{path}.{key}[{index}]"), worn)?;
        }
    }
    hero.rest(content);
    let figure = |key: &str, written: Option<i64>, default: i64, range| {
        written.map_or(Ok(default), |value| within(format_args!("{path}.{key}"), value, range))
    };
    // More than the maximum is no fault: gear that raised it may belong to a pack that is not loaded.
    hero.hp = figure("hp", sheet.hp, hero.hp, 1..=i64::MAX)?.min(hero.hp);
    hero.mp = figure("mp", sheet.mp, hero.mp, 0..=i64::MAX)?.min(hero.mp);
    hero.ap = figure("ap", sheet.ap, hero.ap, 0..=MAX_AP)?;
    hero.exp = figure("exp", sheet.exp, hero.exp, 0..=MAX_EXP)?;
    Ok(())
}

fn set_skills(
    sheet: &HeroSheet,
    content: &Content,
    from: Option<&str>,
    hero: &mut Hero,
    path: &str,
) -> SheetResult<()> {
    if !sheet.skills.is_empty() || sheet.data.is_some() {
        return at(path.to_owned(), Err("`skills` and `data` are for the heroes of a Lua ruleset".to_owned()));
    }
    if let Some(arts) = &sheet.arts {
        hero.arts = ArtSet::default();
        for (index, name) in arts.iter().enumerate() {
            hero.learn_art(at(format_args!("{path}.arts[{index}]"), content.find_art(hero.who, name, from))?);
        }
    }
    if let Some(spells) = &sheet.spells {
        hero.spells.clear();
        for (index, sheet) in spells.iter().enumerate().rev() {
            let path = format_args!("{path}.spells[{index}]");
            let spell = at(format_args!("{path}.name"), content.spells.find(&sheet.name, from))?;
            let level = within(format_args!("{path}.level"), sheet.level.unwrap_or(1), 1..=MAX_SPELL_LEVEL.into())?;
            hero.learn_spell_at(content, spell, level as u8);
            if let (Some(xp), Some(known)) = (sheet.xp, hero.spells.first_mut()) {
                known.xp = within(format_args!("{path}.xp"), xp, 0..=i32::MAX.into())?;
            }
        }
    }
    Ok(())
}
