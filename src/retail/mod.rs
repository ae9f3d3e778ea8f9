//! The rules of Legend of Legaia.
//!
//! A [`Catalog`] holds the game's figures, and [`Content`] those with the packs' additions.

mod arts;
mod catalog;
mod content;
mod formula;
mod loadout;
mod party;
mod passive;
mod terms;
#[cfg(test)]
mod tests;

pub(crate) use arts::{Arrows, Art, ArtBank, ArtSet, Chain, PackArt, Performer, Token, Twist};
pub(crate) use catalog::{ArtKind, Catalog, CatalogError, ItemKind, Loot, Scene, Seru, SpellKind, Stack, Swing};
pub(crate) use content::{Bonus, Content, Effect, ExpCurve, Item, Label, Monster, Set, Shelf, Spell};
pub(crate) use formula::levels::retail_curve;
pub(crate) use formula::stats::{installed, scaled};
pub(crate) use party::{Bag, Hero, KnownSpell, Party, Slot, suited_level};
pub(crate) use passive::Passives;
pub(crate) use terms::{
    Element, ItemId, MAX_EXP, MAX_LEVEL, Power, Rider, Shape, SpellId, Stat, Stats, Status, Statuses, Trio, Who,
};
