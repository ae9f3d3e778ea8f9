//! What a pack's arts and spells need before a hero knows them.

use super::{At, Compiler};
use crate::battle::Template;
use crate::games::legaia::format::schema::Learn;
use crate::games::legaia::rules::{ItemId, SpellId, Token, Who};
use crate::pack::Diagnostic;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Skill {
    Art(Token),
    Spell(SpellId),
}

/// A `requires` gate, with every name as `pack:name`.
pub(crate) type Gate = crate::games::legaia::format::schema::Gate;

#[derive(Clone, Debug)]
pub(crate) struct Lesson {
    pub(crate) skill: Skill,
    pub(crate) heroes: Vec<Who>,
    pub(crate) level: u8,
    pub(crate) gate: Gate,
    pub(crate) item: Option<ItemId>,
    /// With one, the other conditions only allow that monster's capture to teach it.
    pub(crate) capture: Option<Template>,
}

impl Compiler<'_> {
    pub(super) fn add_lesson(&mut self, skill: Skill, heroes: Vec<Who>, learn: &Learn, (file, path): At) -> Option<()> {
        let mut gate = learn.requires.clone();
        for names in [&mut gate.quests, &mut gate.bosses, &mut gate.bosses_unbeaten] {
            names.iter_mut().for_each(|name| *name = self.qualified(name));
        }
        // A flag is free text, so a colon in it is no qualifier.
        for flags in [&mut gate.flags, &mut gate.flags_clear] {
            flags.iter_mut().for_each(|flag| *flag = format!("{}:{flag}", self.pack.id()));
        }
        let item = match &learn.item {
            Some(item) => Some(self.item(item, (file, &format!("{path}.learn.item")))?),
            None => None,
        };
        let capture = match &learn.capture {
            Some(monster) => {
                let found = self.out.content.find_monster(&self.qualified(monster), None);
                let at = (file, &*format!("{path}.learn.capture"));
                let template = self.checked(found.map_err(String::from), at)?;
                if self.out.content.monster(template).is_some_and(|monster| monster.seru.is_none()) {
                    let warning = Diagnostic::warning("this monster's base carries no Seru, so it is never captured");
                    self.report(warning.help("build it on a Seru monster, such as Gimard (id 10)"), at);
                }
                Some(template)
            }
            None => None,
        };
        self.out.lessons.push(Lesson { skill, heroes, level: learn.level.unwrap_or(1), gate, item, capture });
        Some(())
    }
}
