//! Players: a novice, a habit, and an expert who searches for the boss's trick.
//!
//! ```text
//! bosswright solve my-pack wyrm
//!
//!   harvest     watches a few fights, and notes conditions ("Wyrm is misted") and orders ("Spirit")
//!   candidates  makes strategies that differ from the best so far by a rule: "while Wyrm is misted: Spirit"
//!   search      races the candidates on common seeds, keeps the best by its score, and goes round again
//!   solve       plays the winner on seeds that the search never used
//!   describe    gives the winner in words, and as a Lua policy that plays the same fights
//! ```
//!
//! A player is outside the fight. It sees what a person at the screen could, never a script's `state` or the random
//! numbers to come, and gives only orders that the game offers.

mod ban;
mod candidates;
mod changes;
mod choices;
mod condition;
mod describe;
mod filter;
mod harvest;
mod hint;
mod score;
mod search;
mod sign;
mod solve;
mod strategy;
mod trial;

pub(crate) use ban::Menu;
pub(crate) use choices::{Expert, Habit, Novice, named};
pub use hint::Hint;
pub(crate) use search::search;
pub(crate) use solve::{Solution, WinRate, empty_policy, solve};
pub(crate) use strategy::Strategy;
pub(crate) use trial::{Results, Trial, start_fight};
