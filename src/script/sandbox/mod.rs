//! What any VM needs, whatever the packs declare: the limits, the count against them, and plain data.
//!
//! ```lua
//! hooks { on_round_start = function() while true do end end }
//! ```
//!
//! Each turn of this loop is a step, which the VM's `meter` counts. At the `MAX_STEPS_PER_CALL` of `limits` the meter
//! stops every script of the fight, and no `pcall` can carry on. `stopwatch` is the backstop for steps that are slow.
//! `collector` and `creation` keep a script from seeing when garbage is collected, or at which address a table lies.

pub(super) mod collector;
pub(super) mod creation;
pub(super) mod data;
pub(super) mod error;
pub(super) mod handles;
pub(super) mod kept;
pub(super) mod limits;
pub(super) mod meter;
mod stopwatch;
