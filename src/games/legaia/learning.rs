//! When heroes come to know a pack's arts and spells.

use std::collections::BTreeSet;

use super::Legaia;
use crate::engine::Progress;
use crate::engine::system::LevelReward;
use crate::games::legaia::compile::{Gate, Lesson, Skill};
use crate::games::legaia::rules::{Capture, Content, Hero, Party, Who};

/// An art or a spell that a hero has just learned.
#[derive(Clone, Copy, Debug)]
pub(super) struct Learned {
    pub(super) who: Who,
    pub(super) skill: Skill,
}

impl Learned {
    /// `art` or `spell`, and its name.
    pub(super) fn describe(self, content: &Content) -> (&'static str, &str) {
        match self.skill {
            Skill::Art(token) => ("art", content.arts[self.who].art(token).map_or("", |art| &art.label.name)),
            Skill::Spell(spell) => ("spell", content.spells.name(spell)),
        }
    }
}

/// Whether the gate's conditions on the story hold. The caller checks its `min_level`.
fn is_open(gate: &Gate, progress: &Progress) -> bool {
    fn holds<T: Ord>(set: &BTreeSet<T>, present: &[T], absent: &[T]) -> bool {
        present.iter().all(|name| set.contains(name)) && !absent.iter().any(|name| set.contains(name))
    }
    holds(&progress.cleared, &gate.bosses, &gate.bosses_unbeaten)
        && holds(&progress.flags, &gate.flags, &gate.flags_clear)
        && holds(&progress.quests, &gate.quests, &[])
        && holds(&progress.story_flags, &gate.story_flags, &gate.story_flags_clear)
}

impl Lesson {
    /// Whether `hero` meets every condition but the capture. With no `progress`, gates count as open.
    fn allows(&self, hero: &Hero, party: &Party, progress: Option<&Progress>) -> bool {
        self.heroes.contains(&hero.who)
            && hero.level >= self.level
            && party.highest_level() >= self.gate.min_level.unwrap_or(0)
            && progress.is_none_or(|progress| is_open(&self.gate, progress))
            && self.item.is_none_or(|item| party.holds(item))
    }
}

impl Legaia {
    /// Whether any hero has the level for a lesson. If none has, `teach` has nothing to do.
    pub(super) fn has_lessons_for(&self, party: &Party) -> bool {
        self.lessons.iter().any(|lesson| lesson.capture.is_none() && lesson.level <= party.highest_level())
    }

    /// Teaches the party whatever it now qualifies for. With no `progress`, gates count as open.
    pub(super) fn teach(&self, party: &mut Party, progress: Option<&Progress>) -> Vec<Learned> {
        let mut learned = Vec::new();
        for seat in 0..party.heroes.len() {
            for lesson in self.lessons.iter().filter(|lesson| lesson.capture.is_none()) {
                if !lesson.allows(&party.heroes[seat], party, progress) {
                    continue;
                }
                let hero = &mut party.heroes[seat];
                let is_new = match lesson.skill {
                    Skill::Art(token) => hero.learn_art(token),
                    Skill::Spell(spell) => hero.learn_spell(spell),
                };
                if is_new {
                    learned.push(Learned { who: hero.who, skill: lesson.skill });
                }
            }
        }
        learned
    }

    /// Whether a pack has an art of this name.
    pub(super) fn is_pack_art(&self, name: &str) -> bool {
        let mut arts = Who::ALL.into_iter().flat_map(|who| self.content.arts[who].arts());
        arts.any(|art| art.label.pack.is_some() && art.label.name == name)
    }

    /// An art is a part of a run of arrows, so only a hero who does not know the art can be sure to leave it out.
    pub(super) fn forget_pack_art(&self, party: &mut Party, name: &str) {
        for hero in &mut party.heroes {
            for art in self.content.arts[hero.who].arts() {
                if art.label.pack.is_some() && art.label.name == name {
                    hero.arts.remove(art.token);
                }
            }
        }
    }

    /// The packs' level rewards, and the arts and spells that need a level and no capture.
    pub(super) fn rewards_of(&self, party: &Party) -> Vec<LevelReward> {
        let name_of = |hero: &Hero| Some(self.content.catalog.heroes[hero.who].name.clone());
        let mut rewards = Vec::new();
        for (slot, reward) in &self.level_rewards {
            let earner =
                party.heroes.iter().find(|hero| slot.is_some_and(|slot| usize::from(slot) == hero.who as usize));
            let (hero, level) = match (slot, earner) {
                (None, _) => (None, party.highest_level()),
                (Some(_), Some(earner)) => (name_of(earner), earner.level),
                (Some(_), None) => continue,
            };
            rewards.push(LevelReward { hero, is_earned: i64::from(level) >= reward.level, ..reward.clone() });
        }
        for lesson in self.lessons.iter().filter(|lesson| lesson.capture.is_none()) {
            for hero in party.heroes.iter().filter(|hero| lesson.heroes.contains(&hero.who)) {
                let (_, name) = Learned { who: hero.who, skill: lesson.skill }.describe(&self.content);
                let is_earned = match lesson.skill {
                    Skill::Art(token) => hero.arts.has(token),
                    Skill::Spell(spell) => hero.spell(spell).is_some(),
                };
                let level = lesson.level.into();
                rewards.push(LevelReward { level, hero: name_of(hero), name: name.to_owned(), place: None, is_earned });
            }
        }
        rewards
    }

    /// The pack spells that captures teach, and to whom in this party. One that nobody may learn yet still takes the
    /// place of the retail Seru.
    pub(super) fn captures(&self, party: &Party, progress: Option<&Progress>) -> Vec<Capture> {
        let mut captures = Vec::new();
        for lesson in &self.lessons {
            let (Some(monster), Skill::Spell(spell)) = (lesson.capture, lesson.skill) else { continue };
            let learners = party.heroes.iter().filter(|hero| lesson.allows(hero, party, progress));
            captures.push(Capture { monster, spell, heroes: learners.map(|hero| hero.who).collect() });
        }
        captures
    }
}
