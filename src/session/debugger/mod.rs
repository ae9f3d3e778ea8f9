//! The debugger. It answers by playing the fight's history again under an observer, so it never touches the fight.
//!
//! ```text
//! Trace { file: "boss.lua", line: 12 }  -> each time that line 12 has run, with its locals
//! Break { file: "boss.lua", line: 12 }  -> a later `Play {}` stops after the turn in which line 12 runs
//! Stack {}                              -> the calls of the last fault, with their locals
//! ```

mod breakpoints;
mod faults;
mod rerun;
mod trace;

use schemars::JsonSchema;
use serde::Serialize;

pub use self::breakpoints::Breakpoint;
use self::faults::LastFault;
pub(super) use self::faults::Retry;
pub use self::trace::{LineRun, Trace};
use crate::engine::Entry;
use crate::script::Frame;

/// The author's calls that were in progress at a fault or at a breakpoint.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Stack {
    /// The fault's message, or which breakpoint was reached.
    pub reason: String,
    /// The calls, the innermost first, and at most 20.
    pub frames: Vec<Frame>,
}

/// What a session remembers for the debugger.
#[derive(Default)]
pub(super) struct Debugger {
    breakpoints: Vec<Breakpoint>,
    last_fault: Option<LastFault>,
    /// The orders that `auto` requests have left to the policy, each with its number in the history. The history
    /// itself records them as the host's.
    pub(super) delegated_orders: Vec<(usize, Entry)>,
}
