//! From a party sheet to a Lua ruleset's party, and back.

use super::CustomGame;
use crate::battle::{MAX_POINTS, Quantity, Template};
use crate::engine::campaign::is_table;
use crate::engine::sheet::{Read, at, within};
use crate::engine::{HeroSheet, PartySheet};
use crate::pack::limits::LEVELS;
use crate::script::{Hero, LuaParty, Program, figure_name, find_figure, unit_of};
use crate::text;

const FULL_STACK: i64 = 99;

pub(super) fn read_level(path: &str, level: Option<i64>) -> Read<Option<i64>> {
    level.map(|level| within(path, level, (*LEVELS.start()).into()..=(*LEVELS.end()).into())).transpose()
}

impl CustomGame {
    /// Spells out `party`, but for the figures and skills that its levels give.
    pub(super) fn sheet_of(&self, party: &LuaParty) -> PartySheet {
        let heroes = party.heroes.iter().map(|hero| self.hero_sheet(hero)).collect();
        let (ruleset, bag) = (Some(self.name().to_owned()), Some(party.bag.clone()));
        PartySheet { ruleset, level: None, gold: party.gold, bag, heroes }
    }

    fn hero_sheet(&self, hero: &Hero) -> HeroSheet {
        let (bare, actor, vocabulary) = (hero.bare(&self.program), hero.actor(&self.program), self.vocabulary());
        let figure = |it: Quantity| (figure_name(it, vocabulary).to_owned(), it.read(&bare) / unit_of(it, vocabulary));
        HeroSheet {
            name: self.program.key_of(hero.template).to_owned(),
            level: Some(hero.level),
            exp: Some(hero.exp),
            hp: Some(actor.hp),
            mp: Some(actor.mp),
            stats: hero.stats.iter().map(|(quantity, _)| figure(*quantity)).collect(),
            gear: Some(hero.gear.clone()),
            skills: hero.skills.clone(),
            data: Some(hero.data.clone()),
            ..HeroSheet::default()
        }
    }

    /// The party that `written` describes. With no level there or in `level`, a hero has its creature's.
    pub(super) fn party_of(&self, written: &PartySheet, level: Option<i64>) -> Read<LuaParty> {
        if let Some(other) = written.ruleset.as_ref().filter(|ruleset| *ruleset != self.name()) {
            return at("ruleset", Err(format!("this party is for `{other}`, and the fight for `{}`", self.name())));
        }
        let level = read_level("level", written.level)?.or(level);
        let mut party = LuaParty { gold: within("gold", written.gold, 0..=MAX_POINTS)?, ..LuaParty::default() };
        for (name, count) in written.bag.as_ref().unwrap_or(&self.rules().bag) {
            at(format!("bag.{name}"), self.rules().check_item(name))?;
            party.stock(name, within(format!("bag.{name}"), *count, 0..=MAX_POINTS)?);
        }
        let mut usual = self.usual.clone();
        for (seat, sheet) in written.heroes.iter().enumerate() {
            let path = format!("heroes[{seat}]");
            let template = at(format!("{path}.name"), self.find_hero(&sheet.name, &mut usual))?;
            let level = read_level(&format!("{path}.level"), sheet.level)?.or(level);
            party.heroes.push(self.read_hero(sheet, Hero::new(&self.program, template, level), &path)?);
        }
        if written.heroes.is_empty() {
            party.heroes.extend(usual.iter().map(|template| Hero::new(&self.program, *template, level)));
            party.heroes.iter_mut().for_each(|hero| hero.level = hero.level.clamp(1, (*LEVELS.end()).into()));
        }
        let refusal = match party.heroes.len() {
            0 => format!("nobody fights: list some here, or give the ruleset `{}` a `party`", self.name()),
            count if count > Program::MAX_HEROES => format!("there are more than {}", Program::MAX_HEROES),
            _ if party.heroes.iter().all(|hero| hero.hp == 0) => "all have 0 HP".to_owned(),
            _ => return Ok(party),
        };
        at("heroes", Err(refusal))
    }

    /// One of the `usual` heroes, which may be altered, is taken from that list. Any other creature will do too.
    fn find_hero(&self, key: &str, usual: &mut Vec<Template>) -> Result<Template, String> {
        if let Some(place) = usual.iter().position(|hero| self.program.key_of(*hero) == key) {
            return Ok(usual.remove(place));
        }
        let found = self.creatures().find(|(known, _)| *known == key).map(|(_, template)| template);
        found.ok_or_else(|| text::unknown("creature", key, self.creatures().map(|(key, _)| key)))
    }

    fn read_hero(&self, sheet: &HeroSheet, mut hero: Hero, path: &str) -> Read<Hero> {
        let (rules, vocabulary) = (self.rules(), self.vocabulary());
        if sheet.ap.is_some() || sheet.arts.is_some() || sheet.spells.is_some() {
            let refusal = "`ap`, `arts` and `spells` are Legaia's; a ruleset has `stats`, `skills` and `data`";
            return at(path.to_owned(), Err(refusal.to_owned()));
        }
        for (name, value) in &sheet.stats {
            let quantity = at(format!("{path}.stats.{name}"), find_figure(name, vocabulary))?;
            let least = quantity.spec(vocabulary).map_or(i64::from(quantity == Quantity::MaxHp), |spec| spec.least);
            let unit = unit_of(quantity, vocabulary);
            hero.set(
                quantity,
                unit * within(format!("{path}.stats.{name}"), *value, least / unit..=MAX_POINTS / unit)?,
            );
        }
        if sheet.gear.is_some() {
            hero.gear.clear();
        }
        for (key, pieces) in [("gear", sheet.gear.as_deref().unwrap_or_default()), ("equip", &sheet.equip)] {
            for (index, name) in pieces.iter().enumerate() {
                at(format!("{path}.{key}[{index}]"), rules.wear(&mut hero.gear, name, key == "equip"))?;
            }
        }
        for (index, name) in sheet.skills.iter().enumerate() {
            hero.skills.push(at(format!("{path}.skills[{index}]"), rules.check_skill(name).map(|()| name.clone()))?);
        }
        hero.data = sheet.data.clone().unwrap_or(hero.data);
        if !is_table(&hero.data.clone().into()) {
            return at(format!("{path}.data"), Err("it holds a null".to_owned()));
        }
        for (key, written, kept) in
            [("hp", sheet.hp, &mut hero.hp), ("mp", sheet.mp, &mut hero.mp), ("exp", sheet.exp, &mut hero.exp)]
        {
            *kept = within(format!("{path}.{key}"), written.unwrap_or(*kept), 0..=MAX_POINTS)?;
        }
        Ok(hero)
    }

    /// `party` with a stack of this item, or with this skill or piece of gear for every hero.
    pub(super) fn with_gift(&self, party: &PartySheet, name: &str) -> Result<PartySheet, String> {
        let rules = self.rules();
        if party.ruleset.is_none() {
            return Err("this fight brings its own party, to which nothing can be given".to_owned());
        }
        let mut party = self.party_of(party, None).map_err(|fault| fault.to_string())?;
        if rules.gear.contains_key(name) {
            party.heroes.iter_mut().try_for_each(|hero| rules.wear(&mut hero.gear, name, true))?;
        } else if rules.lists_skill(name) {
            party.heroes.iter_mut().for_each(|hero| hero.skills.push(name.to_owned()));
        } else {
            rules.check_item(name)?;
            party.stock(name, FULL_STACK);
        }
        Ok(self.sheet_of(&party))
    }
}
