//! Values that several files use.

use schemars::JsonSchema;
use serde::de::MapAccess;
use serde::{Deserialize, Serialize};

use super::forms::{Forms, table, written_as};

/// A new value for a stat, or a factor on the value that the stat has.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(untagged)]
pub(crate) enum Stat {
    Set(u32),
    Scale { mul: f64 },
}

/// Scales the value that the stat would otherwise have.
#[derive(Deserialize, JsonSchema)]
struct Multiplier {
    /// The factor: 1.5 adds half.
    mul: f64,
}

impl Forms for Stat {
    const EXPECTED: &'static str = "a whole number from 0 to 4294967295, or a multiplier such as `{ mul = 1.5 }`";

    fn from_number(number: i64) -> Option<Self> {
        number.try_into().ok().map(Self::Set)
    }

    fn from_table<'de, A: MapAccess<'de>>(entries: A) -> Result<Self, A::Error> {
        table(entries).map(|Multiplier { mul }| Self::Scale { mul })
    }
}
written_as!(Stat: u32, Multiplier);

/// A monster of the retail game.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct RetailMonster {
    kind: MonsterTag,
    /// Its number, 1 to 186.
    pub(crate) id: u16,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum MonsterTag {
    Monster,
}

/// An item of the retail game.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct RetailItem {
    kind: ItemTag,
    /// Its number, 1 to 255.
    pub(crate) id: u8,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum ItemTag {
    Item,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub(crate) enum MonsterRef {
    Pack(String),
    Retail(RetailMonster),
}

impl Forms for MonsterRef {
    const EXPECTED: &'static str = "a pack monster's key in quotes, or `{ kind = \"monster\", id = N }`";

    fn from_text(key: &str) -> Option<Self> {
        Some(Self::Pack(key.to_owned()))
    }

    fn from_table<'de, A: MapAccess<'de>>(entries: A) -> Result<Self, A::Error> {
        table(entries).map(Self::Retail)
    }
}
written_as!(MonsterRef: String, RetailMonster);

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub(crate) enum ItemRef {
    Pack(String),
    Retail(u8),
}

impl Forms for ItemRef {
    const EXPECTED: &'static str =
        "a pack item's key in quotes, a retail item's number from 1 to 255, or `{ kind = \"item\", id = N }`";

    fn from_number(id: i64) -> Option<Self> {
        id.try_into().ok().map(Self::Retail)
    }

    fn from_text(key: &str) -> Option<Self> {
        Some(Self::Pack(key.to_owned()))
    }

    fn from_table<'de, A: MapAccess<'de>>(entries: A) -> Result<Self, A::Error> {
        table(entries).map(|item: RetailItem| Self::Retail(item.id))
    }
}
written_as!(ItemRef: String, u8, RetailItem);

/// Some of one item.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ItemGrant {
    pub(crate) item: ItemRef,
    /// How many.
    #[serde(default = "number::<u8, 1>")]
    pub(crate) count: u8,
}

/// Conditions on the player's progress. Every one that is set must hold.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Gate {
    /// Quests that are complete.
    pub(crate) quests: Vec<String>,
    /// Pack flags that are set.
    pub(crate) flags: Vec<String>,
    /// Pack flags that are not set.
    pub(crate) flags_clear: Vec<String>,
    /// Retail story flags that are set.
    pub(crate) story_flags: Vec<u16>,
    /// Retail story flags that are not set.
    pub(crate) story_flags_clear: Vec<u16>,
    /// Bosses that are beaten. Only a boss with `once = true` is ever recorded as beaten.
    pub(crate) bosses: Vec<String>,
    /// Bosses that are not yet beaten.
    pub(crate) bosses_unbeaten: Vec<String>,
    /// The level that the party's strongest member has reached, 1 to 99.
    pub(crate) min_level: Option<u8>,
}

/// A whole-number default, for `#[serde(default = "number::<u8, 1>")]`.
pub(super) fn number<T: From<u8>, const N: u8>() -> T {
    N.into()
}

pub(super) fn yes() -> bool {
    true
}
