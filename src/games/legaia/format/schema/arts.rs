//! What the heroes can learn: arts, chains and Seru magic.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::forms::{Forms, written_as};
use super::shared::number;
use super::{Gate, ItemRef};
use crate::games::legaia::rules::{Status, Who};

/// New Tactical Arts, and chains that end in them.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Arts {
    /// Arts, by key.
    pub(crate) arts: BTreeMap<String, Art>,
    /// Runs of arts that add a finisher, by key.
    pub(crate) chains: BTreeMap<String, Chain>,
}

/// An art, cut together from a hero's retail arts.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Art {
    /// Whose art it is.
    pub(crate) character: Who,
    /// Up to 20 characters.
    pub(crate) name: String,
    /// Its entry in the journal. `|` breaks the line.
    pub(crate) description: Option<String>,
    /// Two to nine of the arrows L, R, U and D. Leave it out for an art that only finishes a chain.
    #[serde(default)]
    pub(crate) commands: String,
    /// What it costs, 0 to 100.
    #[serde(default)]
    pub(crate) ap: u8,
    /// One to eight retail clips, in order.
    pub(crate) segments: Vec<Segment>,
    /// Scales each hit, 1 to 400.
    #[serde(default = "number::<u16, 100>")]
    pub(crate) damage_pct: u16,
    /// 0 earth, 1 water, 2 fire, 3 wind, 4 thunder, 5 light, 6 dark.
    pub(crate) element: Option<u8>,
    pub(crate) rider: Option<Rider>,
    #[serde(default)]
    pub(crate) learn: Learn,
}

impl Art {
    /// `commands` in capitals, without its separators. In a checked pack it holds only `L`, `R`, `U` and `D`.
    pub(crate) fn arrows(&self) -> String {
        let separator = |c: char| c.is_whitespace() || c == ',' || c == '-';
        self.commands.replace(separator, "").to_ascii_uppercase()
    }
}

/// One retail clip of an art.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Segment {
    /// The hero's retail art that plays, by name or constant.
    pub(crate) art: ArtRef,
    /// The strength of each hit, in place of the clip's own. It does not change how many there are.
    #[serde(default)]
    pub(crate) power: Vec<Power>,
    /// The frame of each hit, rising from 1, and so how many hits there are. The clip's own by default.
    #[serde(default)]
    pub(crate) beats: Vec<u8>,
}

/// A name is a retail art's in a segment, and a pack art's key in a chain.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum ArtRef {
    Constant(u8),
    Name(String),
}

impl Forms for ArtRef {
    const EXPECTED: &'static str = "an art in quotes, or a retail art's number such as 0x1F";

    fn from_number(constant: i64) -> Option<Self> {
        constant.try_into().ok().map(Self::Constant)
    }

    fn from_text(name: &str) -> Option<Self> {
        Some(Self::Name(name.to_owned()))
    }
}
written_as!(ArtRef: String, u8);

/// One hit of an art, as its retail power byte.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Power(pub(crate) u8);

/// The names of the power bytes from [`FIRST_NAMED_POWER`] on.
const POWER_NAMES: [&str; 10] = ["U12", "U18", "U20", "U22", "U28", "L12", "L18", "L20", "L22", "L28"];
const FIRST_NAMED_POWER: u8 = 0x16;

impl Forms for Power {
    const EXPECTED: &'static str = "U or L and then 12, 18, 20, 22 or 28, as in \"U22\", or a byte from 0x0C to 0x1F";

    fn from_number(byte: i64) -> Option<Self> {
        match u8::try_from(byte) {
            Ok(byte @ 0x0C..=0x1F) => Some(Self(byte)),
            _ => None,
        }
    }

    fn from_text(text: &str) -> Option<Self> {
        let index = POWER_NAMES.iter().position(|name| name.eq_ignore_ascii_case(text.trim()))?;
        Some(Self(FIRST_NAMED_POWER + index as u8))
    }
}
written_as!(Power: String, u8);

/// A status that each damaging hit may inflict.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Rider {
    pub(crate) status: Status,
    /// The percent chance, 1 to 100.
    pub(crate) chance: u8,
}

/// When it is learned. Every condition that is set must hold; with none it is known from the start.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Learn {
    /// The hero's own level, 1 to 99.
    pub(crate) level: Option<u8>,
    #[serde(default)]
    pub(crate) requires: Gate,
    /// An item in the bag. It is not spent.
    pub(crate) item: Option<ItemRef>,
    /// For a spell: the pack monster whose capture teaches it, once the other conditions hold.
    pub(crate) capture: Option<String>,
}

/// When a turn's arts end with these, a finisher follows.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Chain {
    /// Whose chain it is.
    pub(crate) character: Who,
    /// One to six links, each a pack art's key or a retail art's constant.
    pub(crate) arts: Vec<ArtRef>,
    /// The pack art that follows.
    pub(crate) finisher: String,
}

/// New Seru magic.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Spells {
    /// Up to 63 spells, by key.
    pub(crate) spells: BTreeMap<String, Spell>,
}

/// A retail Seru's spell with new numbers.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Spell {
    /// Up to 20 characters.
    pub(crate) name: String,
    /// Its entry in the journal. `|` breaks the line.
    pub(crate) description: Option<String>,
    /// The retail spell that it is cast as, 0x81 to 0xA0.
    pub(crate) base: u8,
    /// What it costs. The base's by default.
    pub(crate) mp: Option<u8>,
    /// The percent of the base's roll at magic level 1, from 1 to 500.
    #[serde(default = "number::<u16, 100>")]
    pub(crate) power: u16,
    /// What each further magic level adds to `power`.
    #[serde(default)]
    pub(crate) growth: u16,
    /// 0 earth, 1 water, 2 fire, 3 wind, 4 thunder, 5 light, 6 dark, 7 neutral. The base's by default.
    pub(crate) element: Option<u8>,
    /// The base's by default.
    pub(crate) target: Option<SpellTarget>,
    pub(crate) status: Option<Rider>,
    /// Who may learn it. Everyone by default.
    #[serde(default)]
    pub(crate) characters: Vec<Who>,
    #[serde(default)]
    pub(crate) learn: Learn,
}

/// Whom a spell reaches.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum SpellTarget {
    OneEnemy,
    AllEnemies,
    OneAlly,
    AllAllies,
}
