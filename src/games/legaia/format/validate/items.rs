//! The rules of `items.toml`.

use std::collections::BTreeMap;

use super::Cursor;
use crate::games::legaia::format::limits::{GEAR_STAT, ITEM_IDS, PASSIVES, PERCENT, PRICE, TRUE_ELEMENTS};
use crate::games::legaia::format::schema::{Effect, GearStats, Item, ItemKind, ItemSet, Kind};

/// The keys that only gear takes, apart from its stats.
const OTHER_GEAR_KEYS: [&str; 4] = ["characters", "passives", "element", "set"];
const FEWEST_PIECES: u8 = 2;

pub(super) fn check(root: &Cursor<'_>) {
    let file = &root.contents().items;
    let mut pieces_by_set = BTreeMap::<&str, usize>::new();
    for (at, _, item) in root.entries(Kind::Item, &file.items) {
        check_item(&at, item);
        if let Some(reference) = &item.set
            && let Some(set) = at.key("set").check_reference(Kind::Set, reference)
        {
            *pieces_by_set.entry(set).or_default() += 1;
        }
    }
    for (at, key, set) in root.entries(Kind::Set, &file.sets) {
        // An item that could not be read may belong to any set, so the count is then unknown.
        let members = if root.is_intact() { Some(pieces_by_set.get(key).copied().unwrap_or(0)) } else { None };
        check_set(&at, set, members);
    }
}

fn check_item(at: &Cursor<'_>, item: &Item) {
    at.check_labels(&item.name, item.description.as_deref());
    at.key("icon").key("id").check_range(item.icon.map(|icon| icon.id), ITEM_IDS);
    at.key("price").check_range(item.price, PRICE);
    at.key("sell").check_range(item.sell, PRICE);
    if item.price > 0 && item.sell.is_some_and(|sell| sell > item.price) {
        at.key("sell").warn("is above `price`", "lower it, or players can make gold from nothing");
    }
    check_bonuses(at, item.stats(), &item.passives);
    at.key("element").check_range(item.element, TRUE_ELEMENTS);
    if let Some(entry) = item.effect {
        check_effect(&at.key("effect"), entry);
    }
    if at.is_intact() {
        check_keys_suit_kind(at, item);
    }
}

fn check_keys_suit_kind(at: &Cursor<'_>, item: &Item) {
    if !item.kind.is_gear() {
        warn_of_gear_keys(at, item);
    } else if item.icon.is_none() {
        at.warn("has no `icon`", "borrow a retail item's, as in `icon = { kind = \"item\", id = 1 }`");
    }
    let is_usable_in_field = item.field && !matches!(item.effect, Some(Effect::Damage { .. }));
    if item.kind != ItemKind::Consumable {
        warn_of_consumable_keys(at, item);
    } else if item.effect.is_none() {
        at.error("is a consumable with no `effect`", "add one, or set `kind` if it is gear or a key item");
    } else if !item.battle && !is_usable_in_field {
        at.key("battle").error("leaves the item with nowhere to be used", "set it to true");
    }
}

const REMOVE_OR_CHANGE_KIND: &str = "remove it, or change the item's `kind`";

/// For an item that is not gear. A stat of 0 asks for nothing, so it draws no warning.
fn warn_of_gear_keys(at: &Cursor<'_>, item: &Item) {
    let complaint = "does nothing on an item that is not gear";
    for (key, stat) in item.stats().by_key() {
        if stat != 0 {
            at.key(key).warn(complaint, REMOVE_OR_CHANGE_KIND);
        }
    }
    for key in OTHER_GEAR_KEYS {
        if at.key(key).is_written() {
            at.key(key).warn(complaint, REMOVE_OR_CHANGE_KIND);
        }
    }
}

/// For an item that is not a consumable. A key that only spells out its default draws no warning.
fn warn_of_consumable_keys(at: &Cursor<'_>, item: &Item) {
    for (key, differs_from_default) in [
        ("effect", item.effect.is_some()),
        ("all_party", item.all_party),
        ("field", !item.field),
        ("battle", !item.battle),
    ] {
        if differs_from_default {
            at.key(key).warn("does nothing on an item that is not a consumable", REMOVE_OR_CHANGE_KIND);
        }
    }
}

fn check_effect(at: &Cursor<'_>, effect: Effect) {
    match effect {
        Effect::HealHp { amount: 0, full: false } | Effect::HealMp { amount: 0, full: false } => {
            at.error("restores nothing", "give it an `amount` above 0, or `full = true`");
        }
        Effect::Damage { amount: 0 } => at.error("deals no damage", "give it an `amount` above 0"),
        Effect::Revive { percent } => at.key("percent").check_range(percent, PERCENT),
        Effect::AsItem { item } => at.key("item").check_range(item, ITEM_IDS),
        _ => {}
    }
}

fn check_bonuses(at: &Cursor<'_>, stats: GearStats, passives: &[u8]) {
    for (key, stat) in stats.by_key() {
        at.key(key).check_range(stat, GEAR_STAT);
    }
    for (at, passive) in at.list_items("passives", passives) {
        at.check_range(*passive, PASSIVES);
    }
}

/// `members` is how many items are in the set, if every item could be read.
fn check_set(at: &Cursor<'_>, set: &ItemSet, members: Option<usize>) {
    if set.name.trim().is_empty() {
        at.warn("has no `name`", "add one for the menus");
    }
    let help = "put more gear in the set with its `set` key";
    if members.is_some_and(|members| members < FEWEST_PIECES.into()) {
        at.warn(format_args!("has fewer than {FEWEST_PIECES} pieces"), help);
    }
    for (at, tier) in at.list_items("bonuses", &set.bonuses) {
        at.key("pieces").check_range(tier.pieces, FEWEST_PIECES..=u8::MAX);
        // A set with too few members for any tier has been reported above.
        if members.is_some_and(|members| members >= FEWEST_PIECES.into() && members < tier.pieces.into()) {
            at.key("pieces").warn("is more than the set has", help);
        }
        check_bonuses(&at, tier.stats(), &tier.passives);
    }
}
