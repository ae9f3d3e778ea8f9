//! The Lua sandbox and its bindings. No other part of the crate names `mlua`.
//!
//! A [`Program`] is what the packs' scripts declare, checked once at load. A [`Pool`] keeps one thread's VMs, and
//! gives each fight its [`Scripts`], which take a VM only when a hook first needs one.

mod action_hooks;
mod action_tables;
mod bind;
mod collector;
mod console;
mod creation;
mod data;
mod declare;
mod driving;
mod edits;
mod error;
mod event_fields;
mod failure;
mod handles;
mod hooks;
mod library;
mod meter;
mod move_draw;
mod parameters;
mod party;
mod pool;
mod profile;
mod program;
mod ruleset;
mod sandbox;
mod shared;
mod shortcuts;
mod signatures;
mod source;
mod stopwatch;
mod storage_losses;
#[cfg(test)]
mod stubs;
mod turn_hooks;
mod unset;
mod vm;

pub(crate) use console::{Console, Driver, Evaluated, SetupFile};
pub(crate) use data::with_plain_ids;
pub(crate) use driving::Member;
pub(crate) use library::{Library, lua_files};
pub(crate) use meter::Cancel;
pub(crate) use party::{Hero, LuaParty};
pub(crate) use pool::{Pool, Scripts, Storage};
pub(crate) use profile::Cost;
pub(crate) use program::{
    CallbackId, LuaFight, LuaScene, PartyRules, Program, Renames, figure_name, find_figure, unit_of,
};
pub(crate) use ruleset::LuaRules;
#[cfg(test)]
pub(crate) use sandbox::VMS_MADE;
