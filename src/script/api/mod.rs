//! What scripts may call: the state of a VM, and the bindings that read and change a fight.
//!
//! ```lua
//! if self.hp < 100 then self:heal(50, { source = self }) end
//! ```
//!
//! `self` is a handle, which is a bare number. `hp` is one of the `plain_fields`, which `raw_api` reads straight from the
//! battle. `heal` is a function of `bind`: it checks its arguments, charges the meter, and reaches the battle through
//! the VM's `state`. A table that must be recorded goes through `export`, and `failure` words an error for the modder.

mod action_tables;
pub(super) mod bind;
mod causes;
pub(super) mod environment;
mod event_fields;
pub(super) mod export;
pub(super) mod failure;
pub(super) mod observer;
pub(super) mod party;
mod plain_fields;
pub(super) mod profile;
mod raw_api;
pub(super) mod state;
