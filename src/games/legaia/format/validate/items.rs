//! The rules of `items.toml`.

use std::collections::BTreeMap;

use super::Cursor;
use crate::games::legaia::format::limits::{GEAR_STAT, ITEM_IDS, PASSIVES, PERCENT, PRICE, TRUE_ELEMENTS};
use crate::games::legaia::format::schema::{Effect, Item, ItemKind, ItemSet, Kind};

const STAT_KEYS: [&str; 6] = ["attack", "defence", "udf", "ldf", "speed", "intelligence"];
const OTHER_GEAR_KEYS: [&str; 4] = ["characters", "passives", "element", "set"];
const CONSUMABLE_KEYS: [&str; 4] = ["effect", "all_party", "field", "battle"];
const FEWEST_PIECES: u8 = 2;

pub(super) fn check(root: &Cursor<'_>) {
    let file = &root.contents().items;
    let mut members = BTreeMap::<&str, usize>::new();
    for (at, _, entry) in root.entries(Kind::Item, &file.items) {
        check_item(&at, entry);
        if let Some(set) = entry.set.as_ref().and_then(|set| at.key("set").check_reference(Kind::Set, set)) {
            *members.entry(set).or_default() += 1;
        }
    }
    for (at, key, entry) in root.entries(Kind::Set, &file.sets) {
        check_set(&at, entry, root.is_intact().then(|| members.get(key).copied().unwrap_or(0)));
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
    check_bonuses(at, stats(item), &item.passives);
    at.key("element").check_range(item.element, TRUE_ELEMENTS);
    if let Some(entry) = item.effect {
        check_effect(&at.key("effect"), entry);
    }
    if at.is_intact() {
        check_keys_suit_kind(at, item);
    }
}

fn stats(item: &Item) -> [i16; 6] {
    [item.attack, item.defence, item.udf, item.ldf, item.speed, item.intelligence]
}

fn check_keys_suit_kind(at: &Cursor<'_>, item: &Item) {
    // A key that only spells out its default asks for nothing.
    let idle = |keys: &[&str], is_set: &[bool], complaint: &str| {
        for (key, _) in keys.iter().zip(is_set).filter(|(_, is_set)| **is_set) {
            at.key(key).warn(complaint, "remove it, or change the item's `kind`");
        }
    };
    if !item.kind.is_gear() {
        let complaint = "does nothing on an item that is not gear";
        idle(&STAT_KEYS, &stats(item).map(|stat| stat != 0), complaint);
        idle(&OTHER_GEAR_KEYS, &OTHER_GEAR_KEYS.map(|key| at.key(key).is_written()), complaint);
    } else if item.icon.is_none() {
        at.warn("has no `icon`", "borrow a retail item's, as in `icon = { kind = \"item\", id = 1 }`");
    }
    if item.kind != ItemKind::Consumable {
        let is_set = [item.effect.is_some(), item.all_party, !item.field, !item.battle];
        idle(&CONSUMABLE_KEYS, &is_set, "does nothing on an item that is not a consumable");
    } else if item.effect.is_none() {
        at.error("is a consumable with no `effect`", "add one, or set `kind` if it is gear or a key item");
    } else if !item.battle && (!item.field || matches!(item.effect, Some(Effect::Damage { .. }))) {
        at.key("battle").error("leaves the item with nowhere to be used", "set it to true");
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

fn check_bonuses(at: &Cursor<'_>, stats: [i16; 6], passives: &[u8]) {
    STAT_KEYS.into_iter().zip(stats).for_each(|(key, stat)| at.key(key).check_range(stat, GEAR_STAT));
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
        if members.is_some_and(|members| (FEWEST_PIECES.into()..tier.pieces.into()).contains(&members)) {
            at.key("pieces").warn("is more than the set has", help);
        }
        check_bonuses(
            &at,
            [tier.attack, tier.defence, tier.udf, tier.ldf, tier.speed, tier.intelligence],
            &tier.passives,
        );
    }
}
