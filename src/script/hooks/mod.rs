//! The kernel's hooks and a Lua ruleset's rules, answered by calling scripts.
//!
//! ```lua
//! monster "golem" {
//!   before_damage = function(self, battle, hit) return hit.amount / 2 end,
//! }
//! ```
//!
//! When the golem is hit, the kernel calls `Hooks::before_damage` on the fight's `Scripts` (`kernel`). `listeners` finds
//! each function that listens to the hook, in load order. The first call takes a VM from the thread's `pool`. `vm` lends
//! the battle to that VM for the length of the call, and `hit_hooks` turns the returned number into a verdict.

mod action_hooks;
pub(super) mod driving;
pub(super) mod game_functions;
mod hit_hooks;
mod keeping;
mod kernel;
mod listeners;
mod move_draw;
pub(super) mod party;
mod phases;
pub(super) mod pool;
pub(super) mod ruleset;
pub(super) mod scripts;
mod turn_hooks;
mod vm;
