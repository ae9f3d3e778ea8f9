//! `items.toml`: consumables, gear and sets.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::RetailItem;
use crate::games::legaia::rules::{Status, Who};

/// New items and gear.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Items {
    /// Items, by key.
    pub(crate) items: BTreeMap<String, Item>,
    /// Bonuses for wearing gear together, by key.
    pub(crate) sets: BTreeMap<String, ItemSet>,
    /// Shops. Bosswright neither plays nor checks them.
    #[schemars(with = "Option<Vec<serde_json::Value>>")]
    shops: Option<IgnoredAny>,
}

/// A consumable, a piece of gear or a key item.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Item {
    /// Up to 20 characters.
    pub(crate) name: String,
    /// Its text in menus. `|` breaks the line.
    pub(crate) description: Option<String>,
    #[serde(default)]
    pub(crate) kind: ItemKind,
    /// The retail item that lends its picture.
    pub(crate) icon: Option<RetailItem>,
    /// What it costs, up to 9999999.
    #[serde(default)]
    pub(crate) price: u32,
    /// What it sells for. Half the price by default.
    pub(crate) sell: Option<u32>,
    /// Gear: who may wear it. Everyone by default.
    #[serde(default)]
    pub(crate) characters: Vec<Who>,
    /// Gear: added to attack, -255 to 255.
    #[serde(default)]
    pub(crate) attack: i16,
    /// Gear: added to both defences, -255 to 255.
    #[serde(default)]
    pub(crate) defence: i16,
    /// Gear: added to upper defence, -255 to 255.
    #[serde(default)]
    pub(crate) udf: i16,
    /// Gear: added to lower defence, -255 to 255.
    #[serde(default)]
    pub(crate) ldf: i16,
    /// Gear: added to speed, -255 to 255.
    #[serde(default)]
    pub(crate) speed: i16,
    /// Gear: added to intelligence outside battle, -255 to 255.
    #[serde(default)]
    pub(crate) intelligence: i16,
    /// Gear: retail accessory effects, each 0 to 0x3F.
    #[serde(default)]
    pub(crate) passives: Vec<u8>,
    /// Gear: the element that it guards against, 0 to 6.
    pub(crate) element: Option<u8>,
    /// Gear: the set that it counts towards.
    pub(crate) set: Option<String>,
    /// Consumable: what using it does.
    pub(crate) effect: Option<Effect>,
    /// Consumable: it reaches the whole party.
    #[serde(default)]
    pub(crate) all_party: bool,
    /// Consumable: it can be used outside battle.
    #[serde(default = "super::shared::yes")]
    pub(crate) field: bool,
    /// Consumable: it can be used in battle.
    #[serde(default = "super::shared::yes")]
    pub(crate) battle: bool,
}

/// What an item is, and so where it is worn.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ItemKind {
    #[default]
    Consumable,
    Weapon,
    Armor,
    Helmet,
    Boots,
    Accessory,
    Key,
}

impl ItemKind {
    pub(crate) fn is_gear(self) -> bool {
        !matches!(self, Self::Consumable | Self::Key)
    }
}

/// What using a consumable does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Effect {
    /// Restores `amount` hit points, or all of them with `full = true`.
    HealHp {
        #[serde(default)]
        amount: u32,
        #[serde(default)]
        full: bool,
    },
    /// Restores `amount` magic points, or all of them with `full = true`.
    HealMp {
        #[serde(default)]
        amount: u32,
        #[serde(default)]
        full: bool,
    },
    /// Raises a fallen member with `percent` of their hit points, 1 to 100.
    Revive { percent: u8 },
    /// Lifts one status.
    Cure { status: Status },
    /// Lifts every status.
    CureAll {},
    /// Deals `amount` to one enemy.
    Damage { amount: u32 },
    /// Acts as the retail item with this number.
    AsItem { item: u8 },
}

/// Gear that gives more when worn together.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ItemSet {
    /// Its name in menus.
    pub(crate) name: String,
    /// Every tier that one wearer reaches applies.
    pub(crate) bonuses: Vec<SetBonus>,
}

/// One tier of a set. Each stat is -255 to 255.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct SetBonus {
    /// How many pieces it takes, at least 2.
    pub(crate) pieces: u8,
    /// Added to attack.
    pub(crate) attack: i16,
    /// Added to both defences.
    pub(crate) defence: i16,
    /// Added to upper defence.
    pub(crate) udf: i16,
    /// Added to lower defence.
    pub(crate) ldf: i16,
    /// Added to speed.
    pub(crate) speed: i16,
    /// Added to intelligence outside battle.
    pub(crate) intelligence: i16,
    /// Retail accessory effects, each 0 to 0x3F.
    pub(crate) passives: Vec<u8>,
}

/// What a piece of gear, or a tier of a set, adds to its wearer's stats.
#[derive(Debug, Clone, Copy)]
pub(crate) struct GearStats {
    pub(crate) attack: i16,
    pub(crate) defence: i16,
    pub(crate) udf: i16,
    pub(crate) ldf: i16,
    pub(crate) speed: i16,
    pub(crate) intelligence: i16,
}

impl GearStats {
    /// Each stat with the key that it is written under.
    pub(crate) fn by_key(self) -> [(&'static str, i16); 6] {
        [
            ("attack", self.attack),
            ("defence", self.defence),
            ("udf", self.udf),
            ("ldf", self.ldf),
            ("speed", self.speed),
            ("intelligence", self.intelligence),
        ]
    }
}

impl Item {
    pub(crate) fn stats(&self) -> GearStats {
        let Item { attack, defence, udf, ldf, speed, intelligence, .. } = *self;
        GearStats { attack, defence, udf, ldf, speed, intelligence }
    }
}

impl SetBonus {
    pub(crate) fn stats(&self) -> GearStats {
        let SetBonus { attack, defence, udf, ldf, speed, intelligence, .. } = *self;
        GearStats { attack, defence, udf, ldf, speed, intelligence }
    }
}
