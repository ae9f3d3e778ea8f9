//! The verdict on a boss: what it does, who can beat it, at what level, what it demands, and how it can be cheated.
//!
//! ```text
//! bosswright review my-pack wyrm
//!
//!   reviewer  studies the boss, and plays the novice, auto-play, the author's answer and the expert
//!   playing   the ways of playing that the parts below share
//!   levels    finds a level at which each player wins 90%
//!   demands   searches again without spells, without items and without guarding
//!   cheese    tells the expert's cheats, and tries stalling and one repeated order
//!   extras    tries the spells, items and gear that the party lacks, far below the intended level
//!   wipes     looks for a death from full HP that nothing warned of
//!   command   gives each finding the fight that shows it, and its shell command
//!   draft     holds what they have found so far
//!   verdict   holds what they all found, as data and as sentences
//! ```
//!
//! Every figure comes from the same seeds, and every finding has a command that shows it. A win is a fact, and a search
//! that failed is only "not found".

mod cheese;
mod command;
mod demands;
mod draft;
mod extras;
mod levels;
mod playing;
mod reviewer;
mod verdict;
mod wipes;

pub(crate) use command::Showing;
pub(crate) use draft::Draft;
pub(crate) use playing::Called;
pub(crate) use reviewer::{Brief, Reviewer};
pub(crate) use verdict::{Finding, FindingKind, FirstLook, PlayerRow, Review};
