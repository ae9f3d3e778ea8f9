//! What any VM needs, whatever the packs declare: the limits, the meter, and values on their way to and from Lua.

pub(super) mod collector;
pub(super) mod creation;
pub(super) mod data;
pub(super) mod error;
pub(super) mod handles;
pub(super) mod limits;
pub(super) mod meter;
pub(super) mod raw_api;
pub(super) mod stopwatch;
pub(super) mod storage_losses;
