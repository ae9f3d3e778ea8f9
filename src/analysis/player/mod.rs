//! Players: a novice, a habit, and an expert who searches for the boss's trick.
//!
//! ```text
//! bosswright solve my-pack wyrm
//!
//!   study      plays fights in which it tries every order, and records what each order and the boss do
//!   cheats     looks for an order that breaks the boss far below its level, so that the expert can leave it out
//!   search     races lists of rules on common seeds: "while Wyrm is misted: Spirit"
//!   expertise  runs those three in turn
//!   repertoire searches briefly at other levels, and chooses the best strategy for each
//!   solve      plays the result on seeds that the search never used
//!   strategy   plays a list of rules, and gives it in words and as a Lua policy that plays the same fights
//! ```
//!
//! A player is outside the fight. It sees what a person at the screen could, never a script's `state` or the random
//! numbers to come, and gives only orders that the game offers.

mod cheats;
mod choices;
mod expert;
mod expertise;
mod hint;
mod levels;
mod repertoire;
mod score;
mod search;
mod solve;
mod strategy;
mod study;
mod trial;

pub(crate) use cheats::{Cheat, Exploit, Measures, SELDOM_WITHOUT_CHEATING};
pub(crate) use choices::{Habit, Intended, Novice, PreparedHabit, named};
pub(crate) use expert::Expert;
pub(crate) use expertise::{CLEAR_LEAD, Effort, Expertise, SAFELY_RELIABLE};
pub use hint::Hint;
pub(crate) use search::{Found, Stopped};
pub(crate) use solve::{Solution, WinRate, empty_policy, rates_without_each_rule, rules_with_worth, solve};
pub(crate) use strategy::{Banned, Strategy};
pub(crate) use study::{Menu, Study};
pub(crate) use trial::{LAST_QUALIFYING_ROUND, QUALIFYING_FIGHTS, Results, Trial, allowance_for_luck, start_fight};
