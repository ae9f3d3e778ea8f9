//! The packs' Lua files, and what they declare. Nothing here runs Lua.

pub(super) mod built_in;
pub(super) mod declare;
pub(super) mod edits;
pub(super) mod files;
pub(super) mod program;
pub(super) mod signatures;
pub(super) mod unset;
pub(super) mod values;
