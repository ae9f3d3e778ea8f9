//! The kinds of entry that a game has.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

use crate::engine::Error;
use crate::text;

/// A kind of entry. It is written in the singular, and read in the singular or the plural.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(into = "&str")]
#[schemars(with = "String", inline)]
#[non_exhaustive]
pub enum Kind {
    /// A boss fight of a pack's TOML.
    Boss,
    /// A group of monsters of a pack's TOML.
    Formation,
    /// A fight under a Lua ruleset.
    Fight,
    /// A fighter under a Lua ruleset.
    Creature,
    /// An enemy: of the built-in catalog, of a pack's TOML, or of a game that scripts declare.
    Monster,
    /// A consumable, a piece of gear or a key item.
    Item,
    /// A hero's or a monster's spell.
    Spell,
    /// A hero's art.
    Art,
    /// A skill of a JRPG.
    Skill,
    /// A piece of gear of a JRPG.
    Gear,
    /// A class of a JRPG.
    Class,
    /// A member of a party.
    Hero,
    /// A place with random encounters.
    Scene,
    /// The stops of a chapter.
    Route,
    /// A number that a script asks for with `param`.
    Param,
    /// A way to give the party's orders.
    Policy,
    /// A status effect.
    Status,
    /// A script's `move`.
    Move,
    /// An entry of a data file.
    Data,
}

impl Kind {
    /// Each kind with its singular and its plural, in the order of the variants. Lists follow this order.
    pub(crate) const ALL: [(Kind, &str, &str); 19] = [
        (Kind::Boss, "boss", "bosses"),
        (Kind::Formation, "formation", "formations"),
        (Kind::Fight, "fight", "fights"),
        (Kind::Creature, "creature", "creatures"),
        (Kind::Monster, "monster", "monsters"),
        (Kind::Item, "item", "items"),
        (Kind::Spell, "spell", "spells"),
        (Kind::Art, "art", "arts"),
        (Kind::Skill, "skill", "skills"),
        (Kind::Gear, "gear", "gear"),
        (Kind::Class, "class", "classes"),
        (Kind::Hero, "hero", "heroes"),
        (Kind::Scene, "scene", "scenes"),
        (Kind::Route, "route", "routes"),
        (Kind::Param, "param", "params"),
        (Kind::Policy, "policy", "policies"),
        (Kind::Status, "status", "statuses"),
        (Kind::Move, "move", "moves"),
        (Kind::Data, "data", "data"),
    ];

    pub(crate) fn plural(self) -> &'static str {
        let (_, _, plural) = Kind::ALL[self as usize];
        plural
    }
}

impl From<Kind> for &str {
    fn from(kind: Kind) -> Self {
        let (_, singular, _) = Kind::ALL[kind as usize];
        singular
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str((*self).into())
    }
}

impl FromStr for Kind {
    type Err = Error;

    fn from_str(written: &str) -> Result<Kind, Error> {
        for (kind, singular, plural) in Kind::ALL {
            if written.eq_ignore_ascii_case(singular) || written.eq_ignore_ascii_case(plural) {
                return Ok(kind);
            }
        }
        let plurals = Kind::ALL.map(|(.., plural)| plural);
        Err(Error::usage(match text::nearest(written, plurals) {
            Some(meant) => text::unknown("kind", written, [meant]),
            None => format!("unknown kind `{written}`; use one of: {}", plurals.join(", ")),
        }))
    }
}

impl<'de> Deserialize<'de> for Kind {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Kind, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(|error: Error| serde::de::Error::custom(error.brief()))
    }
}
