//! Carrying a save's keys over to the names that a pack's `renamed` gives them.
//!
//! A key is carried over only if the game can play the new key and no longer declares the old one. So a rename that is
//! meant for another game changes nothing, and a pack may give an old key to a new thing.

use std::collections::BTreeMap;

use super::gear::{Bag, stow};
use super::questions::{SaveQuestions, Standing, Thing};
use crate::engine::sheet::SpellSheet;
use crate::engine::system::GameSystem;
use crate::engine::{HeroSheet, PartySheet, Progress};
use crate::script::Renames;

/// Carries a party and its progress over to the keys that every loaded pack's `renamed` gives.
pub(crate) fn follow_renames(mut party: Option<&mut PartySheet>, progress: &mut Progress, system: &dyn GameSystem) {
    for renames in &system.facts().program.renames {
        rename_cleared_bosses(progress, renames);
        if let Some(party) = party.as_deref_mut() {
            rename_in_party(party, renames, system);
        }
    }
}

fn rename_cleared_bosses(progress: &mut Progress, renames: &Renames) {
    for (old, new) in &renames.bosses {
        if progress.cleared.remove(&qualified(&renames.pack, old)) {
            progress.cleared.insert(qualified(&renames.pack, new));
        }
    }
}

fn rename_in_party(party: &mut PartySheet, renames: &Renames, game: &dyn SaveQuestions) {
    let renamer = Renamer { renames, game };
    renamer.rename_bag(party.bag.get_or_insert_default());
    for hero in &mut party.heroes {
        renamer.rename_belongings(hero);
    }
    renamer.rename_heroes(party);
}

/// `pack:key`, unless `key` names a pack already.
fn qualified(pack: &str, key: &str) -> String {
    if key.contains(':') { key.to_owned() } else { format!("{pack}:{key}") }
}

struct Renamer<'a> {
    renames: &'a Renames,
    game: &'a dyn SaveQuestions,
}

impl Renamer<'_> {
    /// The name that `saved_name` has now, if that is another.
    fn new_name(&self, thing: Thing, saved_name: &str) -> Option<String> {
        let Renames { pack, heroes, items, gear, skills, .. } = self.renames;
        let tables: &[&BTreeMap<String, String>] = match thing {
            Thing::Hero => &[heroes],
            // Gear may lie in the bag, and some games declare gear as items.
            Thing::Item => &[items, gear],
            Thing::Gear => &[gear, items],
            Thing::Skill | Thing::Art { .. } | Thing::Spell => &[skills],
            Thing::Stat => &[],
        };
        // Some games save a pack's key bare, and others as `pack:key`.
        let bare_name = saved_name.strip_prefix(&format!("{pack}:"));
        let new_key = tables.iter().find_map(|table| table.get(saved_name).or_else(|| table.get(bare_name?)))?;
        if matches!(self.game.look_up(thing, saved_name), Standing::Declared(_)) {
            return None;
        }
        match self.game.look_up(thing, &qualified(pack, new_key)) {
            Standing::Declared(name) => Some(name),
            _ => self.game.playable_name(thing, new_key),
        }
    }

    fn rename(&self, thing: Thing, name: &mut String) {
        if let Some(new_name) = self.new_name(thing, name) {
            *name = new_name;
        }
    }

    /// What the new key's stack has no room for stays under the old key, until there is room.
    fn rename_bag(&self, bag: &mut Bag) {
        for (old_name, count) in bag.clone() {
            let Some(new_name) = self.new_name(Thing::Item, &old_name) else { continue };
            bag.remove(&old_name);
            let left_over = count - stow(bag, &new_name, count, self.game);
            if left_over != 0 {
                bag.insert(old_name, left_over);
            }
        }
    }

    fn rename_belongings(&self, hero: &mut HeroSheet) {
        if let Some(gear) = &mut hero.gear {
            for piece in gear {
                self.rename(Thing::Gear, piece);
            }
        }
        for piece in &mut hero.equip {
            self.rename(Thing::Gear, piece);
        }
        self.rename_learned(Thing::Skill, &mut hero.skills);
        if let Some(arts) = &mut hero.arts {
            self.rename_learned(Thing::Art { hero: &hero.name }, arts);
        }
        if let Some(spells) = &mut hero.spells {
            for mut spell in std::mem::take(spells) {
                self.rename(Thing::Spell, &mut spell.name);
                add_spell(spells, spell);
            }
        }
    }

    fn rename_learned(&self, thing: Thing, names: &mut Vec<String>) {
        for mut name in std::mem::take(names) {
            self.rename(thing, &mut name);
            add_once(names, name);
        }
    }

    fn rename_heroes(&self, party: &mut PartySheet) {
        if let Some(known_heroes) = &mut party.known_heroes {
            let known_before = known_heroes.clone();
            known_heroes.retain_mut(|name| {
                let Some(new_name) = self.new_name(Thing::Hero, name) else { return true };
                *name = new_name;
                !known_before.contains(name)
            });
        }
        for old_name in self.renames.heroes.keys() {
            let Some(new_name) = self.new_name(Thing::Hero, old_name) else { continue };
            // A hero may have joined under the new key while the old key sat out. The two are one person.
            let seats_of = |name: &str| -> Vec<usize> {
                (0..party.heroes.len()).filter(|seat| party.heroes[*seat].name == name).collect()
            };
            let old_seats = seats_of(old_name);
            let new_seats = seats_of(&new_name);
            for seat in &old_seats {
                party.heroes[*seat].name.clone_from(&new_name);
            }
            let mut emptied_seats = Vec::new();
            for (old_seat, new_seat) in old_seats.into_iter().zip(new_seats) {
                let first_seat = old_seat.min(new_seat);
                let last_seat = old_seat.max(new_seat);
                let merged = merge_heroes(party.heroes[old_seat].clone(), party.heroes[new_seat].clone());
                party.heroes[first_seat] = merged;
                emptied_seats.push(last_seat);
            }
            for seat in emptied_seats.into_iter().rev() {
                party.heroes.remove(seat);
            }
        }
    }
}

/// The hero who has come further, with whatever else the other one has.
fn merge_heroes(mut hero: HeroSheet, mut other: HeroSheet) -> HeroSheet {
    if (other.level, other.exp) > (hero.level, hero.exp) {
        std::mem::swap(&mut hero, &mut other);
    }
    // At the front of the list, a piece goes to the bag if the hero has another in its slot.
    if let Some(other_gear) = other.gear {
        hero.gear.get_or_insert_default().splice(..0, other_gear);
    }
    hero.equip.append(&mut other.equip);
    for (stat, value) in other.stats {
        // A saved stat takes the place of what the level gives, so one from a lower level would weaken the hero.
        if other.level == hero.level {
            hero.stats.entry(stat).or_insert(value);
        }
    }
    for (key, value) in other.data.unwrap_or_default() {
        hero.data.get_or_insert_default().entry(key).or_insert(value);
    }
    add_learned(&mut hero, other.skills, other.arts, other.spells);
    hero
}

/// Gives `hero` these skills, arts and spells as well.
pub(super) fn add_learned(
    hero: &mut HeroSheet,
    skills: Vec<String>,
    arts: Option<Vec<String>>,
    spells: Option<Vec<SpellSheet>>,
) {
    for skill in skills {
        add_once(&mut hero.skills, skill);
    }
    for art in arts.unwrap_or_default() {
        add_once(hero.arts.get_or_insert_default(), art);
    }
    if let Some(mut spells) = spells {
        for spell in hero.spells.take().unwrap_or_default() {
            add_spell(&mut spells, spell);
        }
        hero.spells = Some(spells);
    }
}

fn add_once(names: &mut Vec<String>, name: String) {
    if !names.contains(&name) {
        names.push(name);
    }
}

/// Of two entries for one spell, the one that has come further is kept.
fn add_spell(spells: &mut Vec<SpellSheet>, spell: SpellSheet) {
    match spells.iter_mut().find(|known| known.name == spell.name) {
        Some(known) if (spell.level, spell.xp) > (known.level, known.xp) => *known = spell,
        Some(_) => {}
        None => spells.push(spell),
    }
}
