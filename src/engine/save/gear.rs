//! Settling what a saved hero wears, so that no piece is lost or doubled.

use std::collections::BTreeMap;

use super::questions::{SaveQuestions, Standing, Thing};
use super::set_aside::{Belongings, take_out};
use crate::engine::HeroSheet;

/// A saved party's counts by item.
pub(super) type Bag = BTreeMap<String, i64>;

/// The count of `item`, however the bag spells its name.
fn count_of<'a>(bag: &'a mut Bag, item: &str, game: &dyn SaveQuestions) -> &'a mut i64 {
    let spelt_in_bag = bag.keys().find(|name| game.is_same(Thing::Item, name, item)).cloned();
    bag.entry(spelt_in_bag.unwrap_or_else(|| item.to_owned())).or_default()
}

/// Puts as many of `count` in the bag as the item's stack has room for, and returns that number.
pub(in crate::engine) fn stow(bag: &mut Bag, item: &str, count: i64, game: &dyn SaveQuestions) -> i64 {
    let held = count_of(bag, item, game);
    let stowed = count.min(game.max_stack().saturating_sub(*held)).max(0);
    *held += stowed;
    stowed
}

/// Carries out the hero's `equip`, and leaves in `gear` what can be worn together.
///
/// The last piece named for a slot keeps the slot, and the others go to the bag. A piece that the hero cannot wear
/// with the loaded packs sits out, and so does one that the bag has no room for. A piece of `equip` that the bag
/// lacks is added to `owed`, since another hero may yet take it off.
pub(super) fn settle_gear(
    hero: &mut HeroSheet,
    bag: &mut Bag,
    owed: &mut Vec<String>,
    belongings: &mut Belongings,
    game: &dyn SaveQuestions,
) {
    // A new hero's gear is whatever the game gives, which is settled the next time that the save is opened.
    let Some(mut gear) = hero.gear.take() else {
        belongings.equip = std::mem::take(&mut hero.equip);
        return;
    };
    let is_unwearable = |piece: &String| match game.look_up(Thing::Gear, piece) {
        Standing::Wrong => false,
        Standing::Gone => true,
        Standing::Declared(_) | Standing::Tolerated => game.slot_of(&hero.name, piece).is_none(),
    };
    belongings.gear = take_out(&mut gear, is_unwearable);
    belongings.other_gear = gear.iter().filter_map(|piece| game.playable_name(Thing::Gear, piece)).collect();

    for piece in std::mem::take(&mut hero.equip) {
        if is_unwearable(&piece) {
            belongings.equip.push(piece);
            continue;
        }
        let Some(slot) = game.slot_of(&hero.name, &piece) else {
            // The name is wrong. It stays in `equip`, so that the refusal can say where it is.
            hero.equip.push(piece);
            continue;
        };
        let held = count_of(bag, &piece, game);
        if *held > 0 {
            *held -= 1;
        } else if slot.room == 1 && gear.iter().any(|worn| game.is_same(Thing::Gear, worn, &piece)) {
            // The piece asked for is the one that the hero has on.
            continue;
        } else {
            owed.push(piece.clone());
        }
        gear.push(piece);
    }

    for piece in take_off_surplus(&hero.name, &mut gear, game) {
        if stow(bag, &piece, 1, game) == 0 {
            // At the front, the piece loses its slot again next time, and gets another try at the bag.
            for (index, _) in &mut belongings.gear {
                *index += 1;
            }
            belongings.gear.insert(0, (0, piece));
        }
    }
    hero.gear = Some(gear);
}

/// Takes each `owed` piece from the bag, once every hero's gear is settled. Returns the pieces that the party never had.
pub(super) fn take_owed(bag: &mut Bag, owed: Vec<String>, game: &dyn SaveQuestions) -> Vec<String> {
    let mut new_pieces = Vec::new();
    for piece in owed {
        let held = count_of(bag, &piece, game);
        if *held > 0 {
            *held -= 1;
        } else {
            new_pieces.push(piece);
        }
    }
    new_pieces
}

/// Takes off each piece whose slot is filled by later ones.
pub(in crate::engine) fn take_off_surplus(hero: &str, gear: &mut Vec<String>, game: &dyn SaveQuestions) -> Vec<String> {
    let mut pieces_by_slot: BTreeMap<String, usize> = BTreeMap::new();
    let mut surplus = Vec::new();
    for index in (0..gear.len()).rev() {
        let Some(slot) = game.slot_of(hero, &gear[index]) else { continue };
        let pieces = pieces_by_slot.entry(slot.name).or_default();
        *pieces += 1;
        if *pieces > slot.room {
            surplus.push(gear.remove(index));
        }
    }
    surplus
}
