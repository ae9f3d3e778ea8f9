//! The part of a saved party that the loaded packs cannot play. It sits out, and goes back into the file.

use std::collections::{BTreeMap, BTreeSet};

use crate::game::sheet::SpellSheet;
use crate::game::{HeroSheet, PartySheet, World};
use crate::retail::{Hero, MAX_STACK, Named, Who};

#[derive(Default)]
pub(super) struct Absent {
    bag: BTreeMap<String, i64>,
    /// By seat.
    heroes: Vec<Belongings>,
}

#[derive(Default)]
struct Belongings {
    gear: Vec<String>,
    arts: Vec<String>,
    /// Each with its place in the list, counted from the oldest spell, since new ones join at the other end.
    spells: Vec<(usize, SpellSheet)>,
}

/// Only a pack's things can be away; an unknown retail name is a fault.
fn is_away<T>(name: &str, find: impl Fn(&str) -> Result<T, String>) -> bool {
    name.contains(':') && find(name).is_err()
}

impl Absent {
    pub(super) fn take_from(sheet: &mut PartySheet, world: &World) -> Absent {
        let bag = sheet.bag.get_or_insert_default();
        let away = bag.extract_if(.., |name, _| is_away(name, |name| world.content.items.find(name, None))).collect();
        let heroes = sheet.heroes.iter_mut().map(|hero| Belongings::take_from(hero, bag, world).unwrap_or_default());
        Absent { bag: away, heroes: heroes.collect() }
    }

    pub(super) fn names(&self) -> Vec<&str> {
        let of_heroes = self.heroes.iter().flat_map(|hero| {
            hero.gear.iter().chain(&hero.arts).chain(hero.spells.iter().map(|(_, spell)| &spell.name))
        });
        self.bag.keys().chain(of_heroes).map(String::as_str).collect::<BTreeSet<_>>().into_iter().collect()
    }

    pub(super) fn return_to(self, sheet: &mut PartySheet) {
        sheet.bag.get_or_insert_default().extend(self.bag);
        for (hero, away) in sheet.heroes.iter_mut().zip(self.heroes) {
            // First, so that whatever the hero has put on since keeps its slot.
            hero.gear.get_or_insert_default().splice(..0, away.gear);
            hero.arts.get_or_insert_default().extend(away.arts);
            let spells = hero.spells.get_or_insert_default();
            for (age, spell) in away.spells {
                spells.insert(spells.len().saturating_sub(age), spell);
            }
        }
    }
}

impl Belongings {
    /// Leaves on `sheet` what the loaded packs can play. Faults stay there too, for the sheet's own check to name.
    fn take_from(sheet: &mut HeroSheet, bag: &mut BTreeMap<String, i64>, world: &World) -> Option<Belongings> {
        let (content, who) = (&world.content, Who::find(&sheet.name).ok()?);
        let arts = sheet.arts.as_mut()?.extract_if(.., |name| is_away(name, |name| content.find_art(who, name, None)));
        let mut away = Belongings { arts: arts.collect(), ..Belongings::default() };
        let spells = sheet.spells.as_mut()?;
        let is_gone = |spell: &SpellSheet| is_away(&spell.name, |name| content.spells.find(name, None));
        away.spells.extend(spells.iter().rev().cloned().enumerate().filter(|(_, spell)| is_gone(spell)));
        spells.retain(|spell| !is_gone(spell));
        away.gear = settle_gear(sheet, who, bag, world);
        Some(away)
    }
}

/// Takes `equip` out of the bag, lets the last item named for a slot keep it, and moves the others to the bag.
/// Returns the gear that can be neither worn nor put there.
fn settle_gear(sheet: &mut HeroSheet, who: Who, bag: &mut BTreeMap<String, i64>, world: &World) -> Vec<String> {
    let content = &world.content;
    let find = |name: &str| content.items.find(name, world.main.as_deref());
    let mut named = sheet.gear.take().unwrap_or_default();
    for name in sheet.equip.extract_if(.., |name| find(name).is_ok() || name.contains(':')) {
        let held = find(&name).ok().and_then(|item| bag.get_mut(&content.items.lasting_name(item)));
        held.into_iter().filter(|count| **count > 0).for_each(|count| *count -= 1);
        named.push(name);
    }
    let (mut model, mut worn, mut away) = (Hero::bare(content, who, 1), Vec::new(), Vec::new());
    for name in named.into_iter().rev() {
        match find(&name) {
            Err(_) if name.contains(':') => away.push(name),
            Ok(item) if model.wear(content, item).is_err() => {
                match bag.entry(content.items.lasting_name(item)).or_default() {
                    count if *count < MAX_STACK.into() => *count += 1,
                    _ => away.push(name),
                }
            }
            _ => worn.push(name),
        }
    }
    sheet.gear = Some(worn.into_iter().rev().collect());
    away.into_iter().rev().collect()
}
