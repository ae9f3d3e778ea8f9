//! What a pack's arts and spells need before a hero knows them.

use super::{Compiler, TomlPath};
use crate::battle::Template;
use crate::games::legaia::format::schema::Learn;
use crate::games::legaia::rules::{ItemId, SpellId, Token, Who};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Skill {
    Art(Token),
    Spell(SpellId),
}

/// A `requires` gate, with every name as `pack:name`.
pub(crate) type Gate = crate::games::legaia::format::schema::Gate;

/// Who may learn one art or spell, and on what conditions.
#[derive(Clone, Debug)]
pub(crate) struct Lesson {
    pub(crate) skill: Skill,
    pub(crate) heroes: Vec<Who>,
    /// What the journal says of it.
    pub(crate) description: Option<String>,
    pub(crate) level: u8,
    pub(crate) gate: Gate,
    pub(crate) item: Option<ItemId>,
    /// The monster whose capture teaches the spell, once the other conditions hold.
    pub(crate) capture: Option<Template>,
}

impl Compiler<'_> {
    /// Adds no lesson if `learn` names an item or a monster that cannot be found.
    pub(super) fn add_lesson(
        &mut self,
        skill: Skill,
        heroes: Vec<Who>,
        description: Option<&str>,
        learn: &Learn,
        at: &TomlPath,
    ) {
        let gate = self.qualified_gate(&learn.requires);
        let description = description.map(|text| text.replace('|', " "));
        let mut lesson =
            Lesson { skill, heroes, description, level: learn.level.unwrap_or(1), gate, item: None, capture: None };
        if let Some(item) = &learn.item {
            let Some(item) = self.find_item(item, &at.key("item")) else { return };
            lesson.item = Some(item);
        }
        if let Some(monster) = &learn.capture {
            let Some(monster) = self.find_monster_to_capture(monster, &at.key("capture")) else { return };
            lesson.capture = Some(monster);
        }
        self.compiled.lessons.push(lesson);
    }

    fn qualified_gate(&self, written: &Gate) -> Gate {
        let qualified_keys = |keys: &[String]| keys.iter().map(|key| self.qualified(key)).collect();
        // A flag is free text, so a colon in a flag does not name a pack.
        let qualified_flags =
            |flags: &[String]| flags.iter().map(|flag| format!("{}:{flag}", self.pack.id())).collect();
        Gate {
            quests: qualified_keys(&written.quests),
            bosses: qualified_keys(&written.bosses),
            bosses_unbeaten: qualified_keys(&written.bosses_unbeaten),
            flags: qualified_flags(&written.flags),
            flags_clear: qualified_flags(&written.flags_clear),
            ..written.clone()
        }
    }

    fn find_monster_to_capture(&mut self, reference: &str, at: &TomlPath) -> Option<Template> {
        let found = self.compiled.content.find_monster(&self.qualified(reference), None);
        let template = self.ok_or_report(found.map_err(String::from), at)?;
        if self.compiled.content.monster(template).is_some_and(|monster| monster.seru.is_none()) {
            let help = "build it on a Seru monster, such as Gimard (id 10)";
            self.warn("this monster's base carries no Seru, so it is never captured", help, at);
        }
        Some(template)
    }
}
