//! `list --save` and `show --save`: what a saved party knows, and what would teach it the rest.

use std::path::Path;

use serde::Serialize;

use super::{Card, Fact, Kind};
use crate::engine::{Error, Game, HeroSheet, ResumeOptions, Save, Setup};

/// An art, a spell or a skill, as it stands for one hero.
#[derive(Serialize)]
pub(crate) struct JournalEntry {
    /// The hero's key.
    pub(crate) hero: String,
    pub(crate) kind: Kind,
    pub(crate) key: String,
    pub(crate) name: String,
    #[serde(rename = "known")]
    pub(crate) is_known: bool,
    /// The magic level of a known spell.
    pub(crate) level: Option<i64>,
    /// How it is used, such as its arrows and its cost.
    pub(crate) about: String,
    pub(crate) description: Option<String>,
    /// The conditions for learning it that do not hold yet.
    pub(crate) needs: Vec<String>,
}

impl JournalEntry {
    /// Such as `known at level 3` or `needs level 55`.
    pub(crate) fn standing(&self) -> String {
        match (self.is_known, self.level) {
            (true, Some(level)) => format!("known at level {level}"),
            (true, None) => "known".to_owned(),
            (false, _) => format!("needs {}", self.needs.join(", ")),
        }
    }
}

pub(crate) struct Journal {
    /// What messages call the save.
    source: String,
    heroes: Vec<HeroSheet>,
    /// By hero and kind, the known first.
    pub(crate) entries: Vec<JournalEntry>,
    /// What the user should know of the save.
    pub(crate) notes: Vec<String>,
}

impl Game {
    pub(crate) fn journal(&self, file: &Path) -> Result<Journal, Error> {
        let mut save = Save::read_only(file)?;
        let source = file.display().to_string();
        let Some(system) =
            self.world().systems_by_prominence().into_iter().find(|system| save.party_of(&***system).is_some())
        else {
            return Err(Error::usage(format!("the save `{source}` has no party of a game that is loaded")));
        };
        let (campaign, notes) = save.resume(&**system, &Setup::default(), 1, ResumeOptions::default())?;
        let party = campaign.party.unwrap_or_default();
        let mut entries = system.journal(&party, &campaign.progress);
        let seat_of = |entry: &JournalEntry| party.heroes.iter().position(|hero| hero.name == entry.hero);
        entries.sort_by_key(|entry| (seat_of(entry), entry.kind as u8, !entry.is_known));
        Ok(Journal { source, heroes: party.heroes.clone(), entries, notes })
    }
}

impl Journal {
    /// A saved hero's card gets the save's figures in place of its own. A skill's card gains a fact for each hero.
    pub(crate) fn write_into(&self, card: &mut Card) {
        let saved_hero = self.heroes.iter().find(|hero| hero.name == card.key);
        if let Some(hero) = saved_hero.filter(|_| matches!(card.kind, Kind::Hero | Kind::Creature)) {
            card.facts = self.facts_of(hero);
            return;
        }
        let bare_key = |key: &str| key.rsplit(':').next().unwrap_or_default().to_owned();
        let entries: Vec<&JournalEntry> = self
            .entries
            .iter()
            .filter(|entry| entry.kind == card.kind && bare_key(&entry.key) == bare_key(&card.key))
            .collect();
        let description = entries.iter().find_map(|entry| entry.description.as_ref());
        if let Some(description) = description.filter(|_| card.facts.iter().all(|fact| fact.name != "description")) {
            card.facts.push(Fact::new("description", description, ""));
        }
        card.facts.extend(entries.iter().map(|entry| Fact::new(&entry.hero, entry.standing(), &self.source)));
    }

    fn facts_of(&self, hero: &HeroSheet) -> Vec<Fact> {
        let mut facts = Vec::new();
        for (name, figure) in [("level", hero.level), ("exp", hero.exp), ("hp", hero.hp), ("mp", hero.mp)] {
            facts.push(Fact::new(name, figure, &self.source));
        }
        facts.extend(hero.stats.iter().map(|(stat, value)| Fact::new(&format!("base {stat}"), value, &self.source)));
        facts.push(Fact::new("gear", &hero.gear, &self.source));
        for entry in self.entries.iter().filter(|entry| entry.hero == hero.name) {
            let description = entry.description.clone().unwrap_or_default();
            facts.push(Fact::new(&format!("{} {}", entry.kind, entry.name), entry.standing(), description));
        }
        facts
    }
}
