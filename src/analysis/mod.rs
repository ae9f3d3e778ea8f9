//! Questions that take many fights to answer.
//!
//! ```text
//! bosswright sim ember kiln_tyrant --runs 10000
//!
//!   Scenario  the fight, the party's level and the player
//!   runner    hands runs 0 to 9,999 to the threads, and run N is the fight of seed 1 + N
//!   Tally     each thread adds its fights up in whole numbers, so the order of the fights cannot matter
//!   Summary   the tallies' total as figures: the win rate and its interval, the rounds, what each move did
//! ```
//!
//! | Module | Question |
//! |---|---|
//! | [`sim`] | How does this fight go? Which value of one number gives a wanted win rate (`tune`)? |
//! | [`player`] | Who gives the orders? Which few rules win this fight (`solve`)? |
//! | [`review`] | Is this boss fair: who beats it, at what level, and can it be cheated? |
//! | [`playtest`] | How does a whole chapter go, and what is each skill worth in it? |
//!
//! All play their fights through [`runner`], and give the same answer on any number of threads. Their tables, findings
//! and charts are the plain data of [`report`].

pub(crate) mod command_line;
pub(crate) mod player;
pub(crate) mod playtest;
pub(crate) mod report;
pub(crate) mod review;
pub(crate) mod runner;
pub(crate) mod sim;
