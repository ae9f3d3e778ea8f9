//! Finding the part of a saved party that the loaded packs cannot play.

use std::collections::BTreeMap;

use super::Legaia;
use crate::engine::save::{Absent, Belongings};
use crate::engine::sheet::SpellSheet;
use crate::engine::{HeroSheet, PartySheet};
use crate::games::legaia::rules::{Hero, MAX_STACK, Named, Who};

/// Only what a pack defines can be away; an unknown retail name is a fault.
fn is_away<T, E>(name: &str, find: impl Fn(&str) -> Result<T, E>) -> bool {
    name.contains(':') && find(name).is_err()
}

/// Leaves on `sheet` what the loaded packs can play, and returns the rest.
pub(super) fn take_from(sheet: &mut PartySheet, legaia: &Legaia) -> Absent {
    let bag = sheet.bag.get_or_insert_default();
    let away = bag.extract_if(.., |name, _| is_away(name, |name| legaia.content.items.find(name, None))).collect();
    let heroes = sheet.heroes.iter_mut().map(|hero| take_from_hero(hero, bag, legaia).unwrap_or_default());
    Absent { bag: away, heroes: heroes.collect() }
}

/// Faults stay on `sheet`, for the sheet's own check to name.
fn take_from_hero(sheet: &mut HeroSheet, bag: &mut BTreeMap<String, i64>, legaia: &Legaia) -> Option<Belongings> {
    let (content, who) = (&legaia.content, Who::find(&sheet.name).ok()?);
    let arts = sheet.arts.as_mut()?.extract_if(.., |name| is_away(name, |name| content.find_art(who, name, None)));
    let mut away = Belongings { arts: arts.collect(), ..Belongings::default() };
    let spells = sheet.spells.as_mut()?;
    let is_gone = |spell: &SpellSheet| is_away(&spell.name, |name| content.spells.find(name, None));
    away.spells.extend(spells.iter().rev().cloned().enumerate().filter(|(_, spell)| is_gone(spell)));
    spells.retain(|spell| !is_gone(spell));
    away.gear = settle_gear(sheet, who, bag, legaia);
    Some(away)
}

/// Takes `equip` out of the bag, lets the last item named for a slot keep it, and moves the others to the bag.
/// Returns the gear that can be neither worn nor put there.
fn settle_gear(sheet: &mut HeroSheet, who: Who, bag: &mut BTreeMap<String, i64>, legaia: &Legaia) -> Vec<String> {
    let content = &legaia.content;
    let find = |name: &str| content.items.find(name, legaia.main.as_deref());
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
