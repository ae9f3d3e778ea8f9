//! A declared game's answers about a saved party.

use std::ops::RangeInclusive;

use super::DeclaredGame;
use super::party::written_range;
use crate::battle::MAX_POINTS;
use crate::engine::save::{GearSlot, SaveQuestions, Standing, Thing};
use crate::script::{Program, find_figure};

impl SaveQuestions for DeclaredGame {
    fn look_up(&self, thing: Thing, name: &str) -> Standing {
        let rules = self.rules();
        let is_gear = rules.gear.contains_key(name);
        let is_taken = match thing {
            Thing::Hero => self.creatures().any(|(key, _)| key == name),
            Thing::Stat => find_figure(name, self.vocabulary()).is_ok(),
            Thing::Item => rules.check_item(name).is_ok(),
            Thing::Gear => is_gear,
            Thing::Skill => rules.check_skill(name).is_ok(),
            Thing::Art { .. } | Thing::Spell => return Standing::Wrong,
        };
        if !is_taken {
            return Standing::Gone;
        }
        let is_listed = match thing {
            Thing::Hero => rules.heroes.iter().any(|hero| self.program.key_of(*hero) == name),
            Thing::Item => is_gear || rules.items.is_some(),
            Thing::Skill => rules.lists_skill(name),
            _ => true,
        };
        if is_listed { Standing::Declared(name.to_owned()) } else { Standing::Tolerated }
    }

    fn slot_of(&self, hero: &str, gear: &str) -> Option<GearSlot> {
        if let Ok(creature) = self.program.find_creature(hero) {
            self.program.check_wearer(creature.template(), gear).ok()?;
        }
        match &self.rules().gear.get(gear)?.slot {
            Some(slot) => Some(GearSlot { name: format!("slot {slot}"), room: 1 }),
            None => Some(GearSlot { name: "no slot".to_owned(), room: usize::MAX }),
        }
    }

    fn max_stack(&self) -> i64 {
        MAX_POINTS
    }

    fn max_heroes(&self) -> usize {
        Program::MAX_HEROES
    }

    fn stat_range(&self, stat: &str) -> Option<RangeInclusive<i64>> {
        let vocabulary = self.vocabulary();
        let quantity = find_figure(stat, vocabulary).ok()?;
        // The maxima of HP and MP have no spec: their range is the kernel's, which no patch changes.
        quantity.spec(vocabulary)?;
        Some(written_range(quantity, vocabulary))
    }

    fn usual_heroes(&self) -> Option<Vec<String>> {
        Some(self.rules().heroes.iter().map(|hero| self.program.key_of(*hero).to_owned()).collect())
    }
}
