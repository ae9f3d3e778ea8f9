//! The part of a saved party that the loaded packs cannot play. It sits out, and goes back into the file.

use std::collections::{BTreeMap, BTreeSet};

use crate::engine::PartySheet;
use crate::engine::sheet::SpellSheet;

#[derive(Clone, Default)]
pub(crate) struct Absent {
    pub(crate) bag: BTreeMap<String, i64>,
    /// By seat.
    pub(crate) heroes: Vec<Belongings>,
}

#[derive(Clone, Default)]
pub(crate) struct Belongings {
    pub(crate) gear: Vec<String>,
    pub(crate) arts: Vec<String>,
    pub(crate) skills: Vec<String>,
    /// Each with its place in the list, counted from the oldest spell, since new ones join at the other end.
    pub(crate) spells: Vec<(usize, SpellSheet)>,
}

impl Absent {
    pub(super) fn names(&self) -> Vec<&str> {
        let of_heroes = self.heroes.iter().flat_map(|hero| {
            hero.gear
                .iter()
                .chain(&hero.arts)
                .chain(&hero.skills)
                .chain(hero.spells.iter().map(|(_, spell)| &spell.name))
        });
        self.bag.keys().chain(of_heroes).map(String::as_str).collect::<BTreeSet<_>>().into_iter().collect()
    }

    pub(super) fn return_to(self, sheet: &mut PartySheet) {
        sheet.bag.get_or_insert_default().extend(self.bag);
        for (hero, away) in sheet.heroes.iter_mut().zip(self.heroes) {
            // First, so that whatever the hero has put on since keeps its slot.
            hero.gear.get_or_insert_default().splice(..0, away.gear);
            hero.skills.extend(away.skills);
            away.arts.into_iter().for_each(|art| hero.arts.get_or_insert_default().push(art));
            for (age, spell) in away.spells {
                let spells = hero.spells.get_or_insert_default();
                spells.insert(spells.len().saturating_sub(age), spell);
            }
        }
    }
}
