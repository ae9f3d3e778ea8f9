//! The kernel: actors, the turn loop, the damage and status pipeline, waves, random streams and events.
//!
//! It knows no game. A [`Ruleset`] says who acts and what an action does, and [`Hooks`] let scripts interfere.

mod action;
mod actor;
mod aim;
mod buffers;
mod change;
mod damage;
mod dice;
mod event;
mod explain;
mod fault;
mod hooks;
mod journal;
mod legal;
mod modifiers;
mod moves;
mod orders;
mod resolve;
mod round;
mod ruleset;
mod seating;
mod sight;
mod state;
mod status;
mod turn;

pub use action::{Action, TargetRule};
pub(crate) use action::{ActionKind, Aim, AimedAction, AimedActionId, Fields, Steps, Targets};
pub(crate) use actor::{Actor, STAT_SLOTS};
pub use actor::{ActorId, Side, Template};
pub(crate) use aim::{Reach, Shape};
pub(crate) use change::{Amount, Change, MAX_POINTS, Quantity, scale, thousandths};
pub use damage::Hit;
pub(crate) use damage::{HitCause, HitKind, Strike};
pub(crate) use dice::{Dice, DrawRule, Roll, Streams};
pub use event::Outcome;
pub(crate) use event::{Event, Logged, Spoils};
pub(crate) use explain::Explanations;
pub use fault::Fault;
pub(crate) use fault::{FaultResult, Site};
#[cfg(test)]
pub(crate) use hooks::NoHooks;
pub use hooks::{Hook, HookSet, Hooks, Verdict};
pub(crate) use hooks::{Milestone, Permission};
pub(crate) use modifiers::{Modifier, StatusModifier};
pub(crate) use moves::{Menu, MoveRules};
pub(crate) use round::{LAST_ROUND, Moment};
pub(crate) use ruleset::{Label, OrderTiming, PARTS_KEY, Ruleset, StatSpec, Vocabulary};
pub(crate) use seating::{Refill, Wave};
pub use state::Battle;
pub(crate) use state::BattleConfig;
pub(crate) use status::{MAX_STATUSES, Status, Statuses};

/// Names the rules that this release plays. It goes up in a release that changes what a seed plays, whether in the
/// kernel, a game, a `bosswright/` module or the built-in figures.
pub(crate) const RULES: u32 = 2;
