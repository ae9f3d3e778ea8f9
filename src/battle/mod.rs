//! The kernel: actors, the turn loop, the damage and status pipeline, waves, random streams and events.
//!
//! It knows no game. A [`Ruleset`] says who acts and what an action does, and [`Hooks`] let scripts interfere.

mod action;
mod actor;
mod change;
mod damage;
mod dice;
mod event;
mod explain;
mod fault;
mod hooks;
mod journal;
mod orders;
mod revision;
mod round;
mod ruleset;
mod seating;
mod sight;
mod state;
mod status;
mod turn;

pub use action::{Action, TargetRule};
pub(crate) use action::{ActionKey, ActionKind, Aim, AimedAction, AimedActionId, Fields};
pub(crate) use actor::{Actor, STAT_SLOTS};
pub use actor::{ActorId, Side, Template};
pub(crate) use change::{Amount, Change, MAX_POINTS, Quantity, scale, thousandths};
pub use damage::Hit;
pub(crate) use damage::{HitCause, HitKind};
pub(crate) use dice::{Dice, Roll, Streams};
pub use event::Outcome;
pub(crate) use event::{Event, Logged, Spoils};
pub(crate) use explain::Explanations;
pub use fault::Fault;
pub(crate) use fault::{Played, Site};
pub(crate) use hooks::Milestone;
#[cfg(test)]
pub(crate) use hooks::NoHooks;
pub use hooks::{Hook, HookSet, Hooks, Verdict};
pub(crate) use revision::{Correction, Revision};
pub(crate) use round::{LAST_ROUND, Moment};
pub(crate) use ruleset::{Label, OrderTiming, PARTS_KEY, Ruleset, StatSpec, Vocabulary};
pub(crate) use seating::{Refill, Wave};
pub use state::Battle;
pub(crate) use state::Setting;
pub(crate) use status::{MAX_STATUSES, Status, Statuses};
