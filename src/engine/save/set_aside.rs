//! The part of a saved party that the loaded packs cannot play. It sits out, and goes back into the file in its place.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::engine::sheet::SpellSheet;
use crate::engine::{HeroSheet, PartySheet};

/// Entries that were taken out of a list, each with the index that it had, in order.
pub(super) type Taken<T> = Vec<(usize, T)>;

/// Takes out of `list` each entry that `sits_out`.
pub(super) fn take_out<T>(list: &mut Vec<T>, mut sits_out: impl FnMut(&T) -> bool) -> Taken<T> {
    let mut taken = Vec::new();
    for (index, entry) in std::mem::take(list).into_iter().enumerate() {
        if sits_out(&entry) {
            taken.push((index, entry));
        } else {
            list.push(entry);
        }
    }
    taken
}

fn put_back<T: Clone>(list: &mut Vec<T>, taken: &Taken<T>) {
    for (index, entry) in taken {
        list.insert(list.len().min(*index), entry.clone());
    }
}

/// A suspended fight stores this, so a new field needs a default.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct SetAside {
    /// The [`PartySheet::ruleset`] of the party that all this belongs to.
    pub(super) party_tag: Option<String>,
    pub(super) known_heroes: Option<Vec<String>>,
    pub(super) bag: BTreeMap<String, i64>,
    pub(super) heroes: Taken<HeroSheet>,
    /// One for each hero who plays, by seat.
    pub(super) belongings: Vec<Belongings>,
}

/// What sits out of a hero who plays.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Belongings {
    pub(super) gear: Taken<String>,
    /// The rest of the hero's saved gear, to tell whether the hero has changed gear since.
    pub(super) other_gear: Vec<String>,
    pub(super) equip: Vec<String>,
    pub(super) skills: Taken<String>,
    pub(super) arts: Taken<String>,
    /// Indexed from the oldest spell, since new spells join at the front of a hero's list.
    pub(super) spells: Taken<SpellSheet>,
    pub(super) stats: BTreeMap<String, i64>,
    /// The stats that are outside the range that the loaded packs allow.
    pub(super) limited_stats: BTreeMap<String, Limited>,
    /// HP and MP above a maximum that is lower for want of what sits out.
    pub(super) limited_hp: Option<Limited>,
    pub(super) limited_mp: Option<Limited>,
}

/// A figure that plays at another value than the saved one.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Limited {
    pub(super) saved: i64,
    pub(super) played: i64,
}

impl SetAside {
    /// The names of everything that sits out, sorted.
    pub(super) fn names(&self) -> Vec<&str> {
        let mut names: BTreeSet<&str> = self.bag.keys().map(String::as_str).collect();
        names.extend(self.heroes.iter().map(|(_, hero)| hero.name.as_str()));
        for belongings in &self.belongings {
            names.extend(belongings.names());
        }
        names.into_iter().collect()
    }

    /// Makes `party`, which has been played, whole again.
    pub(super) fn return_to(&self, party: &mut PartySheet) {
        if party.ruleset != self.party_tag {
            return;
        }
        party.known_heroes.clone_from(&self.known_heroes);
        let bag = party.bag.get_or_insert_default();
        for (item, count) in &self.bag {
            let held = bag.entry(item.clone()).or_default();
            *held = held.saturating_add(*count);
        }
        for (hero, belongings) in party.heroes.iter_mut().zip(&self.belongings) {
            belongings.return_to(hero);
        }
        put_back(&mut party.heroes, &self.heroes);
    }
}

impl Belongings {
    pub(super) fn names(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for list in [&self.gear, &self.skills, &self.arts] {
            names.extend(list.iter().map(|(_, name)| name.as_str()));
        }
        names.extend(self.spells.iter().map(|(_, spell)| spell.name.as_str()));
        names.extend(self.equip.iter().map(String::as_str));
        names.extend(self.stats.keys().map(String::as_str));
        names
    }

    fn return_to(&self, hero: &mut HeroSheet) {
        self.return_gear(hero.gear.get_or_insert_default());
        hero.equip.extend_from_slice(&self.equip);
        put_back(&mut hero.skills, &self.skills);
        if let Some(arts) = &mut hero.arts {
            put_back(arts, &self.arts);
        }
        if let Some(spells) = &mut hero.spells {
            spells.reverse();
            put_back(spells, &self.spells);
            spells.reverse();
        }
        self.return_figures(hero);
    }

    /// Of two pieces for one slot the later is worn. So if the hero has changed gear, what sat out goes to the front,
    /// and whatever the hero has put on since keeps its slot.
    fn return_gear(&self, worn: &mut Vec<String>) {
        let has_changed_gear = worn.iter().any(|piece| !self.other_gear.contains(piece));
        if has_changed_gear {
            worn.splice(..0, self.gear.iter().map(|(_, piece)| piece.clone()));
        } else {
            put_back(worn, &self.gear);
        }
    }

    fn return_figures(&self, hero: &mut HeroSheet) {
        hero.stats.extend(self.stats.clone());
        for (stat, limited) in &self.limited_stats {
            if let Some(value) = hero.stats.get_mut(stat) {
                let gained_in_play = value.saturating_sub(limited.played);
                *value = limited.saved.saturating_add(gained_in_play);
            }
        }
        // HP and MP that the fight has changed stay as the fight left them.
        for (points, limited) in [(&mut hero.hp, self.limited_hp), (&mut hero.mp, self.limited_mp)] {
            if let Some(limited) = limited
                && *points == Some(limited.played)
            {
                *points = Some(limited.saved);
            }
        }
    }
}
