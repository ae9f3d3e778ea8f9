//! A party written down by name: the party file, and the party in a save or a replay.
//!
//! Whatever a sheet leaves out is what suits the hero's level.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::battle::Fields;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct PartySheet {
    /// The Lua ruleset whose party it is. `None` is Legaia's or, in a party file, whichever game is played.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) ruleset: Option<String>,
    /// For the bag, and for heroes who give none of their own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) level: Option<i64>,
    pub(crate) gold: i64,
    /// Counts by item.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) bag: Option<BTreeMap<String, i64>>,
    /// The game's usual ones, if none is listed.
    pub(crate) heroes: Vec<HeroSheet>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct HeroSheet {
    pub(crate) name: String,
    pub(crate) level: Option<i64>,
    pub(crate) exp: Option<i64>,
    pub(crate) hp: Option<i64>,
    pub(crate) mp: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) ap: Option<i64>,
    /// Before gear; `hp` and `mp` here are the maxima.
    pub(crate) stats: BTreeMap<String, i64>,
    /// Everything worn, accessories too.
    pub(crate) gear: Option<Vec<String>>,
    /// Worn as well as `gear` or the usual outfit, in place of whatever had the slot.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) equip: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) arts: Option<Vec<String>>,
    /// The newest first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) spells: Option<Vec<SpellSheet>>,
    /// Under a Lua ruleset, what it knows beside what its level gives.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) skills: Vec<String>,
    /// Under a Lua ruleset, whatever its scripts keep on it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) data: Option<Fields>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct SpellSheet {
    pub(crate) name: String,
    pub(crate) level: Option<i64>,
    pub(crate) xp: Option<i64>,
}

/// A fault in a sheet, with the dotted path of the value at fault.
#[derive(Clone, Debug)]
pub(crate) struct SheetFault {
    pub(crate) path: String,
    pub(crate) message: String,
}

pub(crate) type Read<T> = Result<T, SheetFault>;

pub(crate) fn at<T>(path: impl fmt::Display, result: Result<T, String>) -> Read<T> {
    result.map_err(|message| SheetFault { path: path.to_string(), message })
}

pub(crate) fn within(path: impl fmt::Display, value: i64, range: RangeInclusive<i64>) -> Read<i64> {
    let refusal = || format!("{value} is outside {} to {}", range.start(), range.end());
    at(path, Some(value).filter(|value| range.contains(value)).ok_or_else(refusal))
}

impl fmt::Display for SheetFault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.path, self.message)
    }
}

impl PartySheet {
    /// The highest level that a hero gives.
    pub(crate) fn highest_level(&self) -> Option<u8> {
        self.heroes.iter().filter_map(|hero| hero.level?.try_into().ok()).max()
    }
}

impl HeroSheet {
    /// The first key that is left to the level.
    pub(crate) fn first_gap(&self, is_of_a_ruleset: bool) -> Option<&'static str> {
        let given = [
            ("level", self.level.is_some()),
            ("exp", self.exp.is_some()),
            ("gear", self.gear.is_some()),
            ("arts", self.arts.is_some() || is_of_a_ruleset),
            ("spells", self.spells.is_some() || is_of_a_ruleset),
        ];
        given.into_iter().find(|(_, is_given)| !is_given).map(|(key, _)| key)
    }
}
