//! The Lua sandbox and its bindings. No other part of the crate names `mlua`.
//!
//! ```lua
//! monster "golem" {
//!   on_damage = function(self, battle, hit) self:heal(5) end,
//! }
//! ```
//!
//! Each folder is a layer, which uses only those above it in this table:
//!
//! | Layer | What it does with the example |
//! |---|---|
//! | `syntax` | compiles the file |
//! | `sandbox` | counts each step against the limits |
//! | `declarations` | checks the block, and lists `on_damage` as a callback of the [`Program`] |
//! | `api` | gives Lua `self:heal` |
//! | `hooks` | calls `on_damage` when the kernel reports a hit on the golem |
//! | `driver` | runs the file once at load, to see what it declares |
//!
//! Every thread shares the `Program`. A [`Pool`] keeps one thread's VMs. Each fight has its own [`Scripts`], which take a
//! VM from the pool only when a hook first needs one.

mod api;
mod declarations;
mod driver;
mod hooks;
mod sandbox;
mod syntax;

#[cfg(test)]
pub(crate) use api::environment::VMS_MADE;
pub use api::observer::{Frame, Variable};
pub(crate) use api::observer::{Observer, ScriptLine, Sighting, Watch};
pub(crate) use api::party::{Hero, LuaParty};
pub(crate) use api::profile::Cost;
#[cfg(test)]
pub(crate) use api::state::USES_QUICK_PATHS;
pub(crate) use declarations::built_in::{BuiltInGame, MonsterIdentity, MoveReview, MoveWarning};
pub(crate) use declarations::declare::{CREATURE_SECTIONS, Node, read_rates, sections_named};
pub(crate) use declarations::files::{ScriptFiles, lua_files};
pub(crate) use declarations::native::{NativeAction, NativeGame, Outline};
pub(crate) use declarations::program::{
    CallbackId, Creature, Declared, Entry, LuaFight, LuaScene, PartyRules, Program, RenameSection, Renames, Written,
    WrittenBlock, WrittenErrand, WrittenRoute, WrittenStop, figure_name, find_figure, unit_of,
};
#[cfg(test)]
pub(crate) use declarations::signatures::names_known_to_check;
pub(crate) use driver::console::{Console, Evaluated, SetupFile};
pub(crate) use driver::requests::Driver;
pub(crate) use hooks::driving::Member;
pub(crate) use hooks::game_functions::ScriptedRate;
pub(crate) use hooks::party::FightingParty;
pub(crate) use hooks::pool::Pool;
pub(crate) use hooks::ruleset::LuaRules;
pub(crate) use hooks::scripts::Scripts;
pub(crate) use sandbox::data::with_plain_ids;
pub(crate) use sandbox::kept::{Storage, start_options_as_lua};
pub(crate) use sandbox::meter::Cancel;
pub(crate) use syntax::{with_field, with_param_default};
