//! The verdict on a boss: who can beat it, at what level, what it demands, and how it can be cheated.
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
mod watch;

#[cfg(feature = "cli")]
pub(crate) use page::page;
pub(crate) use reviewer::Reviewer;
pub(crate) use verdict::{FindingKind, Review};
