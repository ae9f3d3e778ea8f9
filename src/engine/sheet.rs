//! A party written down by name: the party file, and the party in a save or a replay.
//!
//! Whatever a sheet leaves out is what suits the hero's level.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::host_json;
use crate::battle::Fields;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct PartySheet {
    /// The game whose party this is, by its `party_tag`. A party file with none is for whichever game is played.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) ruleset: Option<String>,
    /// For the bag, and for heroes who give none of their own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) level: Option<i64>,
    pub(crate) gold: i64,
    /// Counts by item.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) bag: Option<BTreeMap<String, i64>>,
    /// With none listed, the party is the game's usual heroes.
    pub(crate) heroes: Vec<HeroSheet>,
    /// In a save, every hero that the game's usual party has had so far, whether or not the hero is in this party.
    /// A usual hero who is not listed was added by a patch, and joins.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) known_heroes: Option<Vec<String>>,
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
    /// What the hero knows, beside what its level gives.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) skills: Vec<String>,
    /// Whatever the game's scripts keep on the hero.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) data: Option<Fields>,
    /// In a save, a hero who has yet to play, and so gets from the level whatever the sheet leaves out.
    #[serde(rename = "new", skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_new: bool,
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

pub(crate) type SheetResult<T> = Result<T, SheetFault>;

impl SheetFault {
    pub(crate) fn new(path: impl fmt::Display, message: impl Into<String>) -> SheetFault {
        SheetFault { path: path.to_string(), message: message.into() }
    }
}

impl fmt::Display for SheetFault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.path, self.message)
    }
}

/// Gives the error of `result`, if there is one, its place in a sheet.
pub(crate) fn at<T>(path: impl fmt::Display, result: Result<T, String>) -> SheetResult<T> {
    result.map_err(|message| SheetFault::new(path, message))
}

/// Checks that the `value` at `path` is in `range`.
pub(crate) fn within(path: impl fmt::Display, value: i64, range: RangeInclusive<i64>) -> SheetResult<i64> {
    if !range.contains(&value) {
        return Err(SheetFault::new(path, format!("{value} is outside {} to {}", range.start(), range.end())));
    }
    Ok(value)
}

impl PartySheet {
    /// Reads the `party` of a request, which may have been through any JSON library.
    pub(crate) fn from_json(party: Value) -> Result<PartySheet, String> {
        host_json::read(party).map_err(|fault| format!("`party`: {fault}"))
    }

    /// Fills every hero's HP and MP, which are full wherever a sheet leaves them out.
    pub(crate) fn rest(&mut self) {
        for hero in &mut self.heroes {
            hero.hp = None;
            hero.mp = None;
        }
    }

    /// The highest level that a hero gives.
    pub(crate) fn highest_level(&self) -> Option<u8> {
        self.heroes.iter().filter_map(|hero| hero.level?.try_into().ok()).max()
    }
}

impl HeroSheet {
    /// A hero who enters a saved party with just what `level` gives.
    pub(crate) fn newcomer(name: String, level: Option<i64>) -> HeroSheet {
        HeroSheet { name, level, is_new: true, ..HeroSheet::default() }
    }
}
