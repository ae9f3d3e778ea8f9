//! From a party sheet to the retail party, and back.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::Arc;

use super::Legaia;
use crate::engine::kept_party::{KeptParty, LiveParty};
use crate::engine::sheet::{SheetFault, SheetResult, SpellSheet, at, within};
use crate::engine::{HeroSheet, PartySheet, Progress};
use crate::games::legaia::rules::{
    ArtSet, Bag, Content, Hero, MAX_AP, MAX_EXP, MAX_GOLD, MAX_LEVEL, MAX_SPELL_LEVEL, MAX_STACK, Named,
};
use crate::games::legaia::rules::{Party, Stat, Who};

/// The highest that a script may raise a stat, which a sheet must be able to hold.
pub(super) const MAX_STAT: i64 = 32_766;

fn level_or(path: impl Display, level: Option<i64>, default: u8) -> SheetResult<u8> {
    match level {
        Some(level) => Ok(within(path, level, 1..=MAX_LEVEL.into())? as u8),
        None => Ok(default),
    }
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

    /// As [`Legaia::party_of`], but skips the sheet if this very game made the party or handed it on.
    pub(super) fn kept_party(&self, kept: &KeptParty, level: u8, progress: Option<&Progress>) -> SheetResult<Party> {
        match kept.live::<RetailParty>() {
            Some(live) if Arc::ptr_eq(&live.content, &self.content) => Ok(live.party.clone()),
            _ => self.party_of(kept, level, progress),
        }
    }

    /// The party that `written` describes. `level` is for a sheet that gives none. With no `progress`, gates count as
    /// open.
    pub(super) fn party_of(&self, written: &PartySheet, level: u8, progress: Option<&Progress>) -> SheetResult<Party> {
        let content = &*self.content;
        let from = self.main.as_deref();
        if let Some(ruleset) = &written.ruleset {
            let refusal = format!("this party is for `{ruleset}`, and the fight is Legaia's");
            return Err(SheetFault::new("ruleset", refusal));
        }
        let level = level_or("level", written.level, level)?;
        let everyone = Who::NAMES.iter().map(|name| HeroSheet { name: (*name).to_owned(), ..HeroSheet::default() });
        let sheets = if written.heroes.is_empty() { &everyone.collect() } else { &written.heroes };

        let mut party = Party { gold: within("gold", written.gold, 0..=MAX_GOLD)?, ..Party::default() };
        for (seat, sheet) in sheets.iter().enumerate() {
            let path = format!("heroes[{seat}]");
            let mut hero = self.hero_at_level(sheet, &party, level, &path)?;
            set_stats(sheet, &mut hero, &path)?;
            set_gear(sheet, content, from, &mut hero, &path)?;
            set_points(sheet, content, &mut hero, &path)?;
            party.heroes.push(hero);
        }
        party.bag = match &written.bag {
            Some(counts) => self.bag_of(counts)?,
            None => Party::usual_bag(content, party.highest_level()),
        };
        // Lessons depend on the whole party's levels, gear and bag. A sheet's own lists then replace what was taught.
        self.teach(&mut party, progress);
        for (seat, (sheet, hero)) in sheets.iter().zip(&mut party.heroes).enumerate() {
            set_skills(sheet, content, from, hero, &format!("heroes[{seat}]"))?;
        }
        Ok(party)
    }

    /// The hero whom `sheet` names, with what the level gives. `party` holds the heroes of the earlier seats.
    fn hero_at_level(&self, sheet: &HeroSheet, party: &Party, party_level: u8, path: &str) -> SheetResult<Hero> {
        if sheet.name.is_empty() {
            return Err(SheetFault::new(path, "a hero needs a `name`: vahn, noa or gala"));
        }
        let who = at(format_args!("{path}.name"), Who::find(&sheet.name))?;
        if party.hero(who).is_some() {
            return Err(SheetFault::new(format_args!("{path}.name"), format!("{} is in the party twice", who.name())));
        }
        let level = level_or(format_args!("{path}.level"), sheet.level, party_level)?;
        // Growing a hero is the dearest part of opening a fight, and a complete sheet replaces all that growth gives.
        if is_complete(sheet) {
            return Ok(Hero { level, ..Hero::bare(&self.content, who, 1) });
        }
        Ok(Hero::at_level(&self.content, who, level))
    }

    fn bag_of(&self, counts: &BTreeMap<String, i64>) -> SheetResult<Bag> {
        let mut bag = Bag::default();
        for (name, count) in counts {
            let path = format_args!("bag.{name}");
            let item = at(path, self.content.items.find(name, self.main.as_deref()))?;
            bag.add(item, within(path, *count, 0..=MAX_STACK.into())? as u8);
        }
        Ok(bag)
    }
}

/// Whether `sheet` leaves nothing to the hero's level.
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

fn set_stats(sheet: &HeroSheet, hero: &mut Hero, path: &str) -> SheetResult<()> {
    let check = |name: &str, stat: Stat, value: i64| {
        let least = if stat == Stat::Hp { 1 } else { 0 };
        within(format_args!("{path}.stats.{name}"), value, least..=MAX_STAT)
    };
    for (name, value) in &sheet.stats {
        let stat = at(format_args!("{path}.stats.{name}"), Stat::find(name))?;
        hero.base[stat] = check(name, stat, *value)?;
    }
    // A catalog's figures are checked too. Otherwise the party could fight, and its save would not open.
    for stat in Stat::ALL {
        check(stat.name(), stat, hero.base[stat])?;
    }
    Ok(())
}

fn set_gear(sheet: &HeroSheet, content: &Content, from: Option<&str>, hero: &mut Hero, path: &str) -> SheetResult<()> {
    if let Some(gear) = &sheet.gear {
        hero.gear = Default::default();
        hero.accessories = Default::default();
        for (index, name) in gear.iter().enumerate() {
            let worn = content.items.find(name, from).and_then(|item| hero.wear(content, item));
            at(format_args!("{path}.gear[{index}]"), worn)?;
        }
    }
    for (index, name) in sheet.equip.iter().enumerate() {
        let equipped = content.items.find(name, from).and_then(|item| hero.equip(content, item));
        at(format_args!("{path}.equip[{index}]"), equipped)?;
    }
    Ok(())
}

/// Sets HP, MP, AP and EXP. HP and MP are full unless the sheet gives less.
fn set_points(sheet: &HeroSheet, content: &Content, hero: &mut Hero, path: &str) -> SheetResult<()> {
    hero.rest(content);
    // More than the maximum is no fault: gear that raised the maximum may belong to a pack that is not loaded.
    if let Some(hp) = sheet.hp {
        hero.hp = hero.hp.min(within(format_args!("{path}.hp"), hp, 1..=i64::MAX)?);
    }
    if let Some(mp) = sheet.mp {
        hero.mp = hero.mp.min(within(format_args!("{path}.mp"), mp, 0..=i64::MAX)?);
    }
    if let Some(ap) = sheet.ap {
        hero.ap = within(format_args!("{path}.ap"), ap, 0..=MAX_AP)?;
    }
    if let Some(exp) = sheet.exp {
        hero.exp = within(format_args!("{path}.exp"), exp, 0..=MAX_EXP)?;
    }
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
        return Err(SheetFault::new(path, "`skills` and `data` are for the heroes of a Lua ruleset"));
    }
    if let Some(arts) = &sheet.arts {
        hero.arts = ArtSet::default();
        for (index, name) in arts.iter().enumerate() {
            hero.learn_art(at(format_args!("{path}.arts[{index}]"), content.find_art(hero.who, name, from))?);
        }
    }
    if let Some(spells) = &sheet.spells {
        hero.spells.clear();
        // The oldest spell is learned first, since each one learned goes to the front.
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
