//! The arts and spells that each hero of a party knows, and what would teach the rest.

use std::collections::BTreeSet;

use super::Legaia;
use super::compile::{Gate, Lesson, Skill};
use super::rules::{ArtKind, Hero, Party, SpellId};
use super::show::describe_gate;
use crate::engine::listing::JournalEntry;
use crate::engine::{Kind, Progress};
use crate::text::listed;

/// The conditions of `gate` that do not hold.
fn unmet_part(gate: &Gate, party: &Party, progress: &Progress) -> Gate {
    fn those<T: Ord + Clone>(names: &[T], set: &BTreeSet<T>, are_in_set: bool) -> Vec<T> {
        names.iter().filter(|name| set.contains(name) == are_in_set).cloned().collect()
    }
    Gate {
        min_level: gate.min_level.filter(|level| party.highest_level() < *level),
        bosses: those(&gate.bosses, &progress.cleared, false),
        bosses_unbeaten: those(&gate.bosses_unbeaten, &progress.cleared, true),
        quests: those(&gate.quests, &progress.quests, false),
        flags: those(&gate.flags, &progress.flags, false),
        flags_clear: those(&gate.flags_clear, &progress.flags, true),
        story_flags: those(&gate.story_flags, &progress.story_flags, false),
        story_flags_clear: those(&gate.story_flags_clear, &progress.story_flags, true),
    }
}

/// One hero's page.
struct Page<'a> {
    legaia: &'a Legaia,
    hero: &'a Hero,
    party: &'a Party,
    progress: &'a Progress,
}

impl Legaia {
    pub(super) fn journal_of(&self, party: &Party, progress: &Progress) -> Vec<JournalEntry> {
        let mut entries = Vec::new();
        for hero in &party.heroes {
            let page = Page { legaia: self, hero, party, progress };
            entries.extend(page.arts());
            entries.extend(self.content.spells.iter().filter_map(|(id, _)| page.spell(id)));
        }
        entries
    }
}

impl Page<'_> {
    fn lesson(&self, skill: Skill) -> Option<&Lesson> {
        self.legaia.lessons.iter().find(|lesson| lesson.skill == skill && lesson.heroes.contains(&self.hero.who))
    }

    /// Super Arts are never learned, and so are left out.
    fn arts(&self) -> Vec<JournalEntry> {
        let mut entries = Vec::new();
        for art in self.legaia.content.arts[self.hero.who].arts() {
            let lesson = self.lesson(Skill::Art(art.token));
            let needs = match (art.kind, lesson) {
                (ArtKind::Normal, _) => vec![format!("{} performed", art.arrows)],
                (ArtKind::Hyper | ArtKind::Miracle, _) => vec!["taught in the story".to_owned()],
                (ArtKind::Pack, Some(lesson)) => self.unmet_conditions(lesson),
                _ => continue,
            };
            let is_known = self.hero.arts.has(art.token);
            let arrows = if art.arrows.is_empty() { "a finisher".to_owned() } else { art.arrows.to_string() };
            entries.push(JournalEntry {
                hero: self.hero.who.name().to_owned(),
                kind: Kind::Art,
                key: art.label.qualified(),
                name: art.label.name.clone(),
                is_known,
                level: None,
                about: format!("{arrows}, {} AP", art.cost(false)),
                description: lesson.and_then(|lesson| lesson.description.clone()),
                needs: if is_known { Vec::new() } else { needs },
            });
        }
        entries
    }

    /// `None` if the hero neither knows the spell nor could learn it.
    fn spell(&self, id: SpellId) -> Option<JournalEntry> {
        let spell = self.legaia.content.spells.get(id)?;
        let lesson = self.lesson(Skill::Spell(id));
        let known = self.hero.spell(id);
        let needs = match (known, lesson) {
            (Some(_), _) => Vec::new(),
            (None, Some(lesson)) => self.unmet_conditions(lesson),
            (None, None) => vec![format!("{} captured", self.carriers_of(id)?)],
        };
        Some(JournalEntry {
            hero: self.hero.who.name().to_owned(),
            kind: Kind::Spell,
            key: spell.label.qualified(),
            name: spell.label.name.clone(),
            is_known: known.is_some(),
            level: known.map(|known| known.level.into()),
            about: format!("{} MP", spell.mp),
            description: lesson.and_then(|lesson| lesson.description.clone()),
            needs,
        })
    }

    /// The retail monsters whose capture teaches a Seru, in words.
    fn carriers_of(&self, spell: SpellId) -> Option<String> {
        let monsters = self.legaia.content.monsters().map(|(_, monster)| monster);
        let carriers = monsters
            .filter(|monster| monster.label.pack.is_none() && monster.seru.is_some_and(|seru| seru.spell == spell));
        let names: BTreeSet<&str> = carriers.map(|monster| monster.label.name.as_str()).collect();
        if names.is_empty() { None } else { Some(listed(names, "or")) }
    }

    fn unmet_conditions(&self, lesson: &Lesson) -> Vec<String> {
        let content = &self.legaia.content;
        let mut conditions = Vec::new();
        if self.hero.level < lesson.level {
            conditions.push(format!("level {}", lesson.level));
        }
        conditions.extend(describe_gate(&unmet_part(&lesson.gate, self.party, self.progress)));
        if let Some(item) = lesson.item.filter(|item| !self.party.holds(*item)) {
            conditions.push(format!("{} held", content.items.name(item)));
        }
        if let Some(monster) = lesson.capture.and_then(|monster| content.monster(monster)) {
            conditions.push(format!("{} captured", monster.label.name));
        }
        if conditions.is_empty() {
            conditions.push("nothing more: it comes with the next fight".to_owned());
        }
        conditions
    }
}
