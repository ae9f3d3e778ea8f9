//! From a party sheet to a declared game's party, and back.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::DeclaredGame;
use crate::battle::{MAX_POINTS, Quantity, Template, Vocabulary};
use crate::engine::campaign::is_table;
use crate::engine::sheet::{SheetFault, SheetResult, at, within};
use crate::engine::{HeroSheet, PartySheet};
use crate::pack::limits::LEVELS;
use crate::script::{Hero, LuaParty, Program, figure_name, find_figure, unit_of};
use crate::text;

/// How many of an item `--give` adds.
const GIFT_COUNT: i64 = 99;

const LOWEST_LEVEL: i64 = *LEVELS.start() as i64;
const HIGHEST_LEVEL: i64 = *LEVELS.end() as i64;

/// The levels that a new hero may take.
#[derive(Clone, Copy)]
struct Levels {
    /// From `--level` or a party file.
    written: Option<i64>,
    /// What the fight or the scene is meant for.
    of_fight: Option<i64>,
}

pub(super) fn read_level(path: &str, level: Option<i64>) -> SheetResult<Option<i64>> {
    match level {
        Some(level) => Ok(Some(within(path, level, LOWEST_LEVEL..=HIGHEST_LEVEL)?)),
        None => Ok(None),
    }
}

/// The values that a sheet may give for a figure.
pub(super) fn written_range(quantity: Quantity, vocabulary: &Vocabulary) -> RangeInclusive<i64> {
    let least = match quantity.spec(vocabulary) {
        Some(spec) => spec.least,
        None if quantity == Quantity::MaxHp => 1,
        None => 0,
    };
    let unit = unit_of(quantity, vocabulary);
    least / unit..=MAX_POINTS / unit
}

impl DeclaredGame {
    /// Spells out `party`, but for the figures and skills that its levels give.
    pub(super) fn sheet_of(&self, party: &LuaParty) -> PartySheet {
        PartySheet {
            ruleset: Some(self.name().to_owned()),
            gold: party.gold,
            bag: Some(party.bag.clone()),
            heroes: party.heroes.iter().map(|hero| self.hero_sheet(hero)).collect(),
            ..PartySheet::default()
        }
    }

    fn hero_sheet(&self, hero: &Hero) -> HeroSheet {
        let vocabulary = self.vocabulary();
        let without_gear = hero.bare(&self.program);
        let mut stats = BTreeMap::new();
        for &(quantity, _) in &hero.stats {
            let value = quantity.read(&without_gear) / unit_of(quantity, vocabulary);
            stats.insert(figure_name(quantity, vocabulary).to_owned(), value);
        }
        let with_gear = hero.actor(&self.program);
        HeroSheet {
            name: self.program.key_of(hero.template).to_owned(),
            level: Some(hero.level),
            exp: Some(hero.exp),
            hp: Some(with_gear.hp),
            mp: Some(with_gear.mp),
            stats,
            gear: Some(hero.gear.clone()),
            skills: hero.skills.clone(),
            data: Some(hero.data.clone()),
            ..HeroSheet::default()
        }
    }

    /// The party that `written` describes. With no level there or in `level`, a hero has its creature's level.
    pub(super) fn party_of(&self, written: &PartySheet, level: Option<i64>) -> SheetResult<LuaParty> {
        let name = self.name();
        if let Some(other) = &written.ruleset
            && other != name
        {
            return Err(SheetFault::new("ruleset", format!("this party is for `{other}`, and the fight for `{name}`")));
        }
        let levels = Levels { written: read_level("level", written.level)?, of_fight: level };
        let mut party = LuaParty { gold: within("gold", written.gold, 0..=MAX_POINTS)?, ..LuaParty::default() };
        for (item, count) in written.bag.as_ref().unwrap_or(&self.rules().bag) {
            let path = format_args!("bag.{item}");
            at(path, self.rules().check_item(item))?;
            party.stock(item, within(path, *count, 0..=MAX_POINTS)?);
        }
        party.heroes = self.read_heroes(&written.heroes, levels)?;

        let refusal = if party.heroes.is_empty() {
            format!("nobody fights: list some here, or give the ruleset `{name}` a `party`")
        } else if party.heroes.len() > Program::MAX_HEROES {
            format!("there are more than {}", Program::MAX_HEROES)
        } else if party.heroes.iter().all(|hero| hero.hp == 0) {
            "all have 0 HP".to_owned()
        } else {
            return Ok(party);
        };
        Err(SheetFault::new("heroes", refusal))
    }

    /// The heroes of these sheets, or with no sheets the usual heroes.
    fn read_heroes(&self, sheets: &[HeroSheet], levels: Levels) -> SheetResult<Vec<Hero>> {
        if sheets.is_empty() {
            return Ok(self.usual_heroes.iter().map(|template| self.new_hero(*template, levels)).collect());
        }
        let mut unclaimed = self.usual_heroes.clone();
        let mut heroes = Vec::new();
        for (seat, sheet) in sheets.iter().enumerate() {
            let path = format!("heroes[{seat}]");
            let template = at(format_args!("{path}.name"), self.find_hero(&sheet.name, &mut unclaimed))?;
            let written = read_level(&format!("{path}.level"), sheet.level)?.or(levels.written);
            heroes.push(self.read_hero(sheet, self.new_hero(template, Levels { written, ..levels }), &path)?);
        }
        Ok(heroes)
    }

    /// The level that a fight's list gives one of its entrants.
    pub(super) fn entrant_level(&self, template: Template) -> Option<i64> {
        self.program.creature(template)?.entrant_level
    }

    fn new_hero(&self, template: Template, levels: Levels) -> Hero {
        let level = levels.written.or(self.entrant_level(template)).or(levels.of_fight);
        let mut hero = Hero::new(&self.program, template, level);
        // A creature may be declared with a level that no sheet could hold.
        hero.level = hero.level.clamp(LOWEST_LEVEL, HIGHEST_LEVEL);
        hero
    }

    /// The creature called `key`. A usual hero, whose figures the `party` may alter, is taken out of `unclaimed`.
    fn find_hero(&self, key: &str, unclaimed: &mut Vec<Template>) -> Result<Template, String> {
        if let Some(place) = unclaimed.iter().position(|hero| self.program.key_of(*hero) == key) {
            return Ok(unclaimed.remove(place));
        }
        match self.creatures().find(|(known, _)| *known == key) {
            Some((_, template)) => Ok(template),
            None => Err(text::unknown("creature", key, self.creatures().map(|(known, _)| known))),
        }
    }

    /// `hero`, with whatever `sheet` says.
    fn read_hero(&self, sheet: &HeroSheet, mut hero: Hero, path: &str) -> SheetResult<Hero> {
        let rules = self.rules();
        let vocabulary = self.vocabulary();
        if sheet.ap.is_some() || sheet.arts.is_some() || sheet.spells.is_some() {
            let refusal = "`ap`, `arts` and `spells` are Legaia's; a ruleset has `stats`, `skills` and `data`";
            return Err(SheetFault::new(path, refusal));
        }
        for (name, value) in &sheet.stats {
            let path = format_args!("{path}.stats.{name}");
            let quantity = at(path, find_figure(name, vocabulary))?;
            let value = within(path, *value, written_range(quantity, vocabulary))?;
            hero.set(quantity, value * unit_of(quantity, vocabulary));
        }
        if let Some(gear) = &sheet.gear {
            hero.gear.clear();
            for (index, name) in gear.iter().enumerate() {
                at(format_args!("{path}.gear[{index}]"), self.wear(&mut hero, name, false))?;
            }
        }
        for (index, name) in sheet.equip.iter().enumerate() {
            at(format_args!("{path}.equip[{index}]"), self.wear(&mut hero, name, true))?;
        }
        for (index, name) in sheet.skills.iter().enumerate() {
            at(format_args!("{path}.skills[{index}]"), rules.check_skill(name))?;
            hero.skills.push(name.clone());
        }
        if let Some(data) = &sheet.data {
            if !is_table(&data.clone().into()) {
                return Err(SheetFault::new(format_args!("{path}.data"), "it holds a null"));
            }
            hero.data = data.clone();
        }
        hero.hp = within(format_args!("{path}.hp"), sheet.hp.unwrap_or(hero.hp), 0..=MAX_POINTS)?;
        hero.mp = within(format_args!("{path}.mp"), sheet.mp.unwrap_or(hero.mp), 0..=MAX_POINTS)?;
        hero.exp = within(format_args!("{path}.exp"), sheet.exp.unwrap_or(hero.exp), 0..=MAX_POINTS)?;
        Ok(hero)
    }

    /// If the piece's slot is taken, `replaces` says whether the old piece comes off or this fails.
    fn wear(&self, hero: &mut Hero, name: &str, replaces: bool) -> Result<(), String> {
        self.program.check_wearer(hero.template, name)?;
        self.rules().wear(&mut hero.gear, name, replaces)
    }

    /// `party` with a stack of this item, with this skill for every hero, or with this gear on all who may wear it.
    pub(super) fn with_gift(&self, party: &PartySheet, name: &str) -> Result<PartySheet, String> {
        let rules = self.rules();
        if party.ruleset.is_none() {
            return Err("this fight brings its own party, to which nothing can be given".to_owned());
        }
        let mut party = self.party_of(party, None).map_err(|fault| fault.to_string())?;
        let name = self.own_entry(&["gear", "skills", "items"], name).map_or(name, |entry| &entry.key);
        if rules.gear.contains_key(name) {
            let outcomes: Vec<_> = party.heroes.iter_mut().map(|hero| self.wear(hero, name, true)).collect();
            outcomes.into_iter().reduce(Result::or).unwrap_or(Ok(()))?;
        } else if rules.lists_skill(name) {
            for hero in &mut party.heroes {
                hero.skills.push(name.to_owned());
            }
        } else {
            if rules.check_item(name).is_err() {
                return Err(text::unknown("item, skill or gear", name, rules.names()));
            }
            party.stock(name, GIFT_COUNT);
        }
        Ok(self.sheet_of(&party))
    }
}
