//! The rules of Legend of Legaia.
//!
//! A [`Catalog`] holds the game's figures, and [`Content`] those with the packs' additions. A [`PreparedFight`] fixes
//! everything about a fight but its seed, and [`Retail`] is the kernel's ruleset for one fight on it.

mod action_kinds;
mod arrows;
mod arts;
mod catalog;
mod content;
mod disc;
mod fight;
mod formula;
pub(crate) mod monster_script;
mod one_off;
mod party;
mod passive;
mod registry;
mod terms;
#[cfg(test)]
mod tests;

pub(crate) use arrows::{Arrows, Token};
pub(crate) use arts::{ArtSet, Chain, HitModifier, PackArt, Performer};
pub(crate) use catalog::{ArtKind, Catalog, ItemKind, Loot, SpellKind, Stack};
pub(crate) use content::{Bonus, Content, Effect, Item, Monster, Set};
pub(crate) use disc::Import;
pub(crate) use fight::{Capture, Conditions, PreparedFight, Rankings, Retail, VOCABULARY};
pub(crate) use formula::levels::{ExpCurve, retail_curve};
pub(crate) use formula::stats::{MAX_RECORD_POOL, MAX_RECORD_STAT, installed};
pub(crate) use party::{Bag, Hero, Party, Slot, suited_level};
pub(crate) use passive::Passives;
pub(crate) use registry::Label;
pub(crate) use terms::{
    Element, ItemId, MAX_AP, MAX_EXP, MAX_GOLD, MAX_LEVEL, MAX_SPELL_LEVEL, MAX_STACK, Named, Power, Rider, Shape,
    SpellId, Stat, Stats, Status, Statuses, Who,
};
#[cfg(test)]
pub(crate) use {catalog::Seru, content::Spell, party::KnownSpell};
