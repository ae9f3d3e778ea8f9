//! The verdict on a boss: who can beat it, at what level, what it demands, and how it can be cheated.
//!
//! ```text
//! bosswright review my-pack wyrm
//!
//!   reviewer  plays the novice, auto-play and the expert at the intended level
//!   levels    finds the lowest level at which each of them wins 90%
//!   demands   solves the fight again without spells, without items and without guarding
//!   cheese    tries stalling, one repeated order, and extra spells and gear far below the intended level
//!   wipes     looks for a death from full HP that nothing warned of
//!   verdict   holds what they all found, as data and as sentences
//! ```
//!
//! Every figure comes from the same seeds, and every finding has a command that shows it.

mod cheese;
mod command;
mod demands;
mod levels;
#[cfg(feature = "cli")]
mod page;
mod reviewer;
mod verdict;
mod wipes;

#[cfg(feature = "cli")]
pub(crate) use page::page;
pub(crate) use reviewer::Reviewer;
pub(crate) use verdict::{FindingKind, Review};
