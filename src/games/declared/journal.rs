//! The skills that a saved hero knows, and the levels that will bring the rest.

use super::{DeclaredGame, name_in};
use crate::engine::listing::JournalEntry;
use crate::engine::{HeroSheet, Kind};

impl DeclaredGame {
    pub(super) fn journal_of(&self, hero: &HeroSheet) -> Vec<JournalEntry> {
        let Ok(creature) = self.program.find_creature(&hero.name) else { return Vec::new() };
        let mut entries: Vec<JournalEntry> =
            hero.skills.iter().map(|skill| self.journal_entry(hero, skill, None)).collect();
        for (skill, level) in creature.skills.iter().filter(|(skill, _)| !hero.skills.contains(skill)) {
            let needed_level = Some(*level).filter(|level| hero.level < Some(*level));
            entries.push(self.journal_entry(hero, skill, needed_level));
        }
        entries
    }

    /// With no `needed_level`, the skill is known.
    fn journal_entry(&self, hero: &HeroSheet, skill: &str, needed_level: Option<i64>) -> JournalEntry {
        let entry = self.own_entry(&["skills"], skill);
        JournalEntry {
            hero: hero.name.clone(),
            kind: Kind::Skill,
            key: skill.to_owned(),
            name: name_in(entry).unwrap_or(skill).to_owned(),
            is_known: needed_level.is_none(),
            level: None,
            about: String::new(),
            description: entry.and_then(|entry| entry.value("description")?.value.as_str()).map(str::to_owned),
            needs: needed_level.iter().map(|level| format!("level {level}")).collect(),
        }
    }
}
