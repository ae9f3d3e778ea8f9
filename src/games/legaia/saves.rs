//! Legaia's answers about a saved party.

use super::Legaia;
use crate::engine::save::{GearSlot, SaveQuestions, Standing, Thing};
use crate::games::legaia::rules::{ItemKind, MAX_STACK, Named, Slot, Stat, Who};

const ACCESSORY_SLOTS: usize = 3;

impl Legaia {
    /// The name that a save writes for the thing that `name` means, if the loaded packs have one.
    pub(super) fn lasting_name(&self, thing: Thing, name: &str) -> Option<String> {
        let content = &self.content;
        let from = self.main.as_deref();
        match thing {
            Thing::Hero => Some(Who::find(name).ok()?.name().to_owned()),
            Thing::Stat => Some(Stat::find(name).ok()?.name().to_owned()),
            Thing::Item | Thing::Gear => Some(content.items.lasting_name(content.items.find(name, from).ok()?)),
            Thing::Spell => Some(content.spells.lasting_name(content.spells.find(name, from).ok()?)),
            Thing::Art { hero } => {
                let who = Who::find(hero).ok()?;
                Some(content.arts[who].lasting_name(content.find_art(who, name, from).ok()?))
            }
            Thing::Skill => None,
        }
    }
}

impl SaveQuestions for Legaia {
    /// Only what a pack defines can have gone, and a save writes that as `pack:key`.
    fn look_up(&self, thing: Thing, name: &str) -> Standing {
        let packs_define_the_kind = matches!(thing, Thing::Item | Thing::Gear | Thing::Spell | Thing::Art { .. });
        match self.lasting_name(thing, name) {
            Some(lasting_name) => Standing::Declared(lasting_name),
            None if packs_define_the_kind && name.contains(':') => Standing::Gone,
            None => Standing::Wrong,
        }
    }

    fn slot_of(&self, hero: &str, gear: &str) -> Option<GearSlot> {
        let who = Who::find(hero).ok()?;
        let items = &self.content.items;
        let item = items.get(items.find(gear, self.main.as_deref()).ok()?)?;
        if !item.heroes.is_empty() && !item.heroes.contains(&who) {
            return None;
        }
        if item.kind == ItemKind::Accessory {
            return Some(GearSlot { name: "accessory".to_owned(), room: ACCESSORY_SLOTS });
        }
        let slot = Slot::of(item.kind, who)?;
        Some(GearSlot { name: format!("{slot:?}"), room: 1 })
    }

    fn max_stack(&self) -> i64 {
        MAX_STACK.into()
    }

    fn max_heroes(&self) -> usize {
        Who::ALL.len()
    }
}
