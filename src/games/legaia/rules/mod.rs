//! The rules of Legend of Legaia.
//!
//! A [`Catalog`] holds the game's figures, and [`Content`] those with the packs' additions. A [`PreparedFight`] fixes
//! everything about a fight but its seed, and [`Retail`] is the kernel's ruleset for one fight on it.
//!
//! ```text
//! let content = Arc::new(Content::new(Catalog::embedded()));              // once for a program
//! let prepared = Rc::new(PreparedFight::new(content, party, conditions)); // once for a thread
//! let rules = Retail::new(prepared);                                      // once for a fight
//! ```
//!
//! The game's words, as this folder uses them:
//!
//! | Word | Meaning |
//! |---|---|
//! | draw | One number from the game's generator. The order and the count of draws are part of every rule. |
//! | arrow | One of the four directions in which a hero's attack is entered. |
//! | swing | One plain blow: a hero's arrow that is no art, or one of a monster's attacks. |
//! | art | A special blow that a sequence of arrows sets off. It costs AP. |
//! | queue, token | The swings and arts that a hero's arrows become, and one entry of that list. |
//! | gauge | The budget for one turn's swings. |
//! | Spirit | The guarding command, which also earns AP and a longer gauge. |
//! | UDF, LDF | Upper and lower defence. |
//! | Seru | A creature that a hero captures, and then casts as a spell. |
//! | rider | A status that a hit may inflict. |
//! | record | A monster's figures in the catalog, before the boost that it gets in a fight. |
//! | scripted fight | A boss fight, as opposed to a random encounter. |
//! | stand-in | A figure that we chose, because nobody has published the game's. |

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
pub(crate) use arts::{ArtSet, Chain, HitModifier, PackArt, Performer, QUEUE_ROOM};
pub(crate) use catalog::{ArtKind, Catalog, ItemKind, Loot, SpellKind, Stack};
pub(crate) use content::{Bonus, Content, Effect, Item, Monster, Set};
pub(crate) use disc::Import;
pub(crate) use fight::{Capture, Conditions, PreparedFight, Rankings, Retail, VOCABULARY};
pub(crate) use formula::levels::{ExpCurve, retail_curve};
pub(crate) use formula::stats::installed;
pub(crate) use party::{Bag, Hero, KnownSpell, Party, Slot, suited_level};
pub(crate) use passive::Passives;
pub(crate) use registry::Label;
pub(crate) use terms::{
    Element, ItemId, MAX_AP, MAX_EXP, MAX_GOLD, MAX_LEVEL, MAX_RECORD_POOL, MAX_RECORD_STAT, MAX_SPELL_LEVEL,
    MAX_STACK, Named, Power, Rider, Shape, SpellId, Stat, Stats, Status, Statuses, Who,
};
#[cfg(test)]
pub(crate) use {catalog::Seru, content::Spell};
