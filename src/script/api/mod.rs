//! What scripts may call: the state of a VM and its bindings.

pub(super) mod action_tables;
pub(super) mod bind;
pub(super) mod environment;
pub(super) mod event_fields;
pub(super) mod failure;
pub(super) mod party;
pub(super) mod profile;
pub(super) mod state;
