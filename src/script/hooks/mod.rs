//! The kernel's hooks and a Lua ruleset's rules, answered by calling scripts.

pub(super) mod action_hooks;
pub(super) mod driving;
pub(super) mod kernel;
pub(super) mod move_draw;
pub(super) mod pool;
pub(super) mod ruleset;
pub(super) mod turn_hooks;
pub(super) mod vm;
