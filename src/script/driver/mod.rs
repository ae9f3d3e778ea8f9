//! What runs Lua outside any fight: the load of the packs, tests, set-up files and the prompt.

pub(super) mod console;
pub(super) mod loading;
pub(super) mod parameters;
