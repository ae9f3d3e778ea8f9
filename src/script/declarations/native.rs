//! What the script layer must know of a game whose rules are Rust's and whose data a script declares.
//!
//! ```lua
//! require("bosswright/MODULE").game "quest" { heroes = { ... }, monsters = { ... }, skills = { ... } }
//! ```
//!
//! Such a block is a ruleset, its creatures and its statuses in one. The script layer reads what every declared game
//! has: the party, growth, gear, statuses and hooks. The game reads the rest.

use std::any::Any;
use std::sync::Arc;

use super::declare::Node;
use super::program::Program;
use crate::battle::{Fields, Label, OrderTiming, Reach, Site};

#[derive(Debug)]
pub(crate) struct NativeGame {
    /// The `MODULE` of `bosswright/MODULE`.
    pub(crate) module: &'static str,
    /// The stats of every such game, each with its value for a creature that gives none.
    pub(crate) stats: &'static [(&'static str, i64)],
    /// The status that makes `actor.guarding` true.
    pub(crate) guard_status: &'static str,
    /// The total EXP that reaches a level, in a game that gives no curve.
    pub(crate) usual_exp_for: fn(i64) -> i64,
    /// The keys that the game reads for itself: of its block, of a creature, of a status and of a piece of gear.
    pub(crate) block_keys: &'static [&'static str],
    pub(crate) creature_keys: &'static [&'static str],
    pub(crate) status_keys: &'static [&'static str],
    pub(crate) gear_keys: &'static [&'static str],
    /// Reads the block of the ruleset of this number. By then the stats, elements, statuses, items and gear have names.
    pub(crate) read_block: fn(&mut Program, usize, &Node) -> Outline,
    /// Reports the faults in a creature's `creature_keys`, which the creature then keeps as plain data.
    pub(crate) check_creature: fn(&Program, usize, &Node),
    /// Refuses an action in a boss's list of moves, after its keys and names have been checked.
    pub(crate) check_move: fn(&Fields) -> Result<(), String>,
}

/// What a game has made of its block.
pub(crate) struct Outline {
    /// Comes back from [`Program::native_games`].
    pub(crate) data: Arc<dyn Any + Send + Sync>,
    pub(crate) timing: OrderTiming,
    /// The slots of the stats that a display shows beside HP and MP.
    pub(crate) pools: Vec<usize>,
    pub(crate) actions: Vec<NativeAction>,
    /// The skills that the target rule `healer` goes by.
    pub(crate) healing_skills: Vec<String>,
    /// The keys that `rates` may have.
    pub(crate) rate_names: Vec<String>,
    /// The element of a creature that names none. A number past the game's elements stands for no element.
    pub(crate) usual_element: u8,
}

/// An action such as `{ skill = "fire" }`, whose verb is `skill` and whose subject is `fire`. Heroes can learn the
/// subjects of that verb.
pub(crate) struct NativeAction {
    pub(crate) verb: &'static str,
    /// Empty for an action such as `{ guard = true }`.
    pub(crate) subject: String,
    pub(crate) label: Label,
    pub(crate) reach: Reach,
    /// The other keys that the action's table may have.
    pub(crate) options: &'static [&'static str],
    pub(crate) site: Site,
}
