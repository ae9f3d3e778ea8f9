//! The kernel: actors, the turn loop, the damage and status pipeline, waves, random streams and events.
//!
//! The kernel knows no game. A [`Ruleset`] says who acts and what an action does, and [`Hooks`] let scripts interfere.
//! The kernel never asks anyone for an order: it stops, and its caller gives the order and steps on.
//!
//! One turn, in which a knight strikes an orc:
//!
//! ```text
//! battle.begin()                seats both sides, and records an `Event::Arrive` for each actor     seating.rs
//! battle.step()                 opens round 1                                                       round.rs
//! battle.awaited()              Some(knight): `step` does nothing until the knight has an order     awaiting.rs
//! battle.read_action(knight, { attack = true, target = "orc" })        gives an `Action`            action_tables.rs
//! battle.order(knight, action)  keeps the action, if the ruleset and `can_use` allow it             legal.rs
//! battle.step()                 `Ruleset::next_actor` names the knight                              turn.rs
//!   aim                         settles the targets, which makes an `AimedAction`                   aim.rs
//!   aim_among_permitted         turns it from a target that `can_use` forbids, unless that was named  permitted.rs
//!   resolve                     lets hooks cancel or redirect it, then calls `Ruleset::perform`     resolve.rs
//!     review_hit, take_hp       the ruleset deals 7: hooks run, and `Event::Damage` is recorded     damage.rs
//!   settle                      plays reactions, seats summons, and ends the fight if a side is down  round.rs
//! battle.journal_entry(event)   {"event":"damage","round":1,"actor":"orc","source":"knight",...}    journal.rs
//! ```
//!
//! An actor is *living* while it has HP and is on the field. It is *standing* if it is also free of incapacitating
//! statuses, and a side loses when none of its actors stands.

mod action;
mod action_tables;
mod actor;
mod advice;
mod aim;
mod awaiting;
mod buffers;
mod change;
mod damage;
mod dice;
mod display;
mod event;
mod event_kinds;
mod explain;
mod fault;
mod field;
mod hooks;
mod journal;
mod legal;
mod modifiers;
mod moves;
mod named_event;
mod novice;
mod order;
mod permitted;
mod reason;
mod resolve;
mod round;
mod ruleset;
mod seating;
mod sight;
mod stat_history;
mod state;
mod status;
mod turn;

pub use action::{Action, TargetRule};
pub(crate) use action::{ActionKind, Aim, AimedAction, AimedActionId, Fields, Steps, Targets};
pub(crate) use actor::{Actor, STAT_SLOTS, actor_title};
pub use actor::{ActorId, Side, Template};
pub(crate) use advice::Without;
pub(crate) use aim::{Reach, Shape};
pub(crate) use change::{Amount, Change, MAX_POINTS, Quantity, scale, thousandths};
pub use damage::Hit;
pub(crate) use damage::{HitCause, HitKind, Strike};
pub(crate) use dice::{Dice, DrawRule, Roll, Streams};
pub use display::{Area, MapDetails, MapMark, OrderDetails};
pub use event::Outcome;
pub(crate) use event::{Event, Logged, Spoils};
pub(crate) use event_kinds::{COMMON_EVENT_FIELDS, EventKind};
pub(crate) use explain::Explanations;
pub use fault::Fault;
pub(crate) use fault::{FaultResult, Site};
#[cfg(test)]
pub(crate) use hooks::NoHooks;
pub use hooks::{Hook, HookSet, Hooks, Verdict};
pub(crate) use hooks::{Milestone, Permission};
pub(crate) use modifiers::{Modifier, StatusModifier};
pub(crate) use moves::{Menu, MoveRules};
pub(crate) use named_event::{AudioCue, ColorCue, NamedAction, NamedEvent, NamedHit};
pub(crate) use novice::targets_of_order;
pub(crate) use order::{Order, PARTS_KEY};
pub(crate) use reason::Reason;
pub(crate) use round::{LAST_ROUND, Moment};
pub(crate) use ruleset::{Label, OrderTiming, Ruleset, StatSpec, Vocabulary};
pub(crate) use seating::{Refill, Wave};
pub(crate) use stat_history::StatStep;
pub use state::Battle;
pub(crate) use state::BattleConfig;
pub(crate) use status::{MAX_STATUSES, Status, Statuses};

/// Names the rules that this release plays. It goes up in a release that changes what a seed plays, whether in the
/// kernel, a game, a `bosswright/` module or the built-in figures.
pub(crate) const RULES: u32 = 4;
