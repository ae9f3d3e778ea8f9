//! A pack's Seru magic: retail spells with new numbers.

use super::{Compiler, Skill, TomlPath, element_of, rider_of};
use crate::games::legaia::format::schema::{self, SPELLS, SpellTarget};
use crate::games::legaia::rules::{Label, Shape, Who};

impl Compiler<'_> {
    pub(super) fn add_spells(&mut self) {
        for (key, written) in &self.pack.spells.spells {
            self.add_spell(key, written);
        }
    }

    fn add_spell(&mut self, key: &str, written: &schema::Spell) {
        let at = TomlPath::new(SPELLS, "spells").key(key);
        let base_id = self.compiled.content.spells.find_id(written.base.into());
        let Some(base_id) = self.ok_or_report(base_id, &at.key("base")) else { return };
        let Some(mut spell) = self.compiled.content.spells.get(base_id).cloned() else { return };

        spell.label = Label::in_pack(self.pack.id(), key, &written.name);
        spell.mp = written.mp.map_or(spell.mp, i64::from);
        spell.percent = written.power.into();
        spell.growth = written.growth.into();
        spell.element = written.element.and_then(element_of).or(spell.element);
        spell.rider = written.status.as_ref().map(rider_of).or(spell.rider);
        spell.heroes = written.characters.clone();
        spell.target = written.target.map_or(spell.target, shape_of);

        let learners = if spell.heroes.is_empty() { Who::ALL.to_vec() } else { spell.heroes.clone() };
        let added = self.compiled.content.spells.push(spell);
        if let Some(id) = self.ok_or_report(added, &at) {
            self.add_lesson(
                Skill::Spell(id),
                learners,
                written.description.as_deref(),
                &written.learn,
                &at.key("learn"),
            );
        }
    }
}

fn shape_of(target: SpellTarget) -> Shape {
    match target {
        SpellTarget::OneEnemy => Shape::OneEnemy,
        SpellTarget::AllEnemies => Shape::AllEnemies,
        SpellTarget::OneAlly => Shape::OneAlly,
        SpellTarget::AllAllies => Shape::AllAllies,
    }
}
