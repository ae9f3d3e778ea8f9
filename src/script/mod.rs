//! The Lua sandbox and its bindings. No other part of the crate names `mlua`.
//!
//! A [`Program`] is what the packs' scripts declare, checked once at load. A [`Pool`] keeps one thread's VMs, and
//! gives each fight its [`Scripts`], which take a VM only when a hook first needs one.

mod api;
mod declarations;
mod driver;
mod hooks;
mod sandbox;
mod syntax;

#[cfg(test)]
pub(crate) use api::environment::VMS_MADE;
pub(crate) use api::party::{Hero, LuaParty};
pub(crate) use api::profile::Cost;
pub(crate) use declarations::built_in::{BuiltInGame, MonsterIdentity, MoveReview, MoveWarning};
pub(crate) use declarations::files::{ScriptFiles, lua_files};
pub(crate) use declarations::program::{
    CallbackId, LuaFight, LuaScene, PartyRules, Program, RenameSection, Renames, figure_name, find_figure, unit_of,
};
#[cfg(test)]
pub(crate) use declarations::signatures::names_known_to_check;
pub(crate) use driver::console::{Console, Driver, Evaluated, SetupFile};
pub(crate) use hooks::driving::Member;
pub(crate) use hooks::pool::{Pool, Scripts, Storage};
pub(crate) use hooks::ruleset::LuaRules;
pub(crate) use sandbox::data::with_plain_ids;
pub(crate) use sandbox::meter::Cancel;
