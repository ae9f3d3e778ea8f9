//! Players: a novice, a habit, and an expert who searches for the boss's trick.
//!
//! A player is outside the fight. It sees what a person at the screen could, never a script's `state` or the random
//! numbers to come, and gives only orders that the game offers.

mod ban;
mod candidates;
mod choices;
mod condition;
mod describe;
mod harvest;
mod hint;
mod search;
mod solve;
mod strategy;
mod trial;

pub(crate) use ban::Menu;
pub(crate) use choices::{Expert, Habit, Novice, named};
pub use hint::Hint;
pub(crate) use search::search;
pub(crate) use solve::{Solution, WinRate, solve};
pub(crate) use strategy::Strategy;
pub(crate) use trial::{Results, Trial, Workers};
