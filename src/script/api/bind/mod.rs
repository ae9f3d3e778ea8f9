//! The Rust half of the Lua API. The runtime in `lua/` reaches it through one table, `host`, which
//! `lua/types/host.lua` describes.

mod actor_fields;
mod actor_health;
mod actor_traits;
mod actor_turns;
pub(in crate::script) mod arguments;
mod battle_changes;
mod battle_queries;
mod boss;
mod loader;
mod standard;

use std::cell::Cell;
use std::rc::Rc;

use mlua::{FromLua, FromLuaMulti, IntoLua, IntoLuaMulti, Lua, Table};

pub(in crate::script) use self::boss::{apply_effect, say_stock_line};
use super::plain_fields;
use super::raw_api;
use super::state::VmState;
use crate::script::sandbox::error::BindResult;
use crate::script::sandbox::handles::battle_handle;
use crate::script::sandbox::limits::price;

/// Fills a table with bindings.
pub(in crate::script) struct Binder<'a> {
    lua: &'a Lua,
    state: &'a Rc<VmState>,
    table: Table,
}

impl<'a> Binder<'a> {
    pub(super) fn new(lua: &'a Lua, state: &'a Rc<VmState>, table: Table) -> Binder<'a> {
        Binder { lua, state, table }
    }

    fn set(&self, name: &str, value: impl IntoLua) -> mlua::Result<()> {
        self.table.raw_set(name, value)
    }

    /// A binder for a new table under `name`.
    fn section(&self, name: &str) -> mlua::Result<Binder<'a>> {
        let table = self.lua.create_table()?;
        self.set(name, &table)?;
        Ok(Binder::new(self.lua, self.state, table))
    }

    /// Adds a Lua function that runs `body`.
    pub(in crate::script) fn add<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        name: &str,
        body: impl Fn(&Lua, &VmState, A) -> BindResult<R> + 'static,
    ) -> mlua::Result<()> {
        let state = Rc::clone(self.state);
        let function = self.lua.create_function(move |lua, arguments| {
            state.meter.charge(price::CROSSING);
            body(lua, &state, arguments).map_err(|error| state.raise(lua, error))
        })?;
        self.set(name, function)
    }

    /// A table whose values `make` gives as they are first read. It keeps the first `capacity` of them.
    /// A read costs no steps, so that a VM's first fight takes as many steps as its next.
    fn lazy_table<K: FromLua + IntoLua, V: IntoLua>(
        &self,
        capacity: usize,
        make: impl Fn(&Lua, &VmState, &K) -> BindResult<V> + 'static,
    ) -> mlua::Result<Table> {
        let state = Rc::clone(self.state);
        let kept_count = Cell::new(0);
        let index = self.lua.create_function(move |lua, (table, key): (Table, K)| {
            let made = make(lua, &state, &key).map_err(|error| state.raise(lua, error))?;
            let value = made.into_lua(lua)?;
            if kept_count.get() < capacity {
                kept_count.set(kept_count.get() + 1);
                table.raw_set(key, &value)?;
            }
            Ok(value)
        })?;
        let table = self.lua.create_table()?;
        table.set_metatable(Some(self.lua.create_table_from([("__index", index)])?))?;
        Ok(table)
    }
}

/// A `host` with what every VM needs: the standard library's replacements, and the loader.
pub(super) fn standard_host(lua: &Lua, state: &Rc<VmState>) -> mlua::Result<Table> {
    let host = Binder::new(lua, state, lua.create_table()?);
    standard::bind(&host)?;
    loader::bind(&host)?;
    Ok(host.table)
}

/// Adds to `host` what a VM needs to play a fight.
pub(in crate::script) fn add_fight_bindings(host: &Binder) -> mlua::Result<()> {
    host.set("BATTLE", battle_handle())?;
    let actor_field_names: Vec<&str> = plain_fields::of_actors(host.state.vocabulary()).map(|(name, _)| name).collect();
    host.set("plain_actor_fields", actor_field_names)?;
    host.set("plain_battle_fields", plain_fields::OF_BATTLE.map(|(name, _)| name))?;
    host.add("index_function", |lua, _, members| Ok(raw_api::index_function(lua, members)?))?;

    actor_fields::bind(host)?;
    let actor_methods = host.section("actor_methods")?;
    actor_health::bind(&actor_methods)?;
    actor_traits::bind(&actor_methods)?;
    actor_turns::bind(&actor_methods)?;

    let battle_methods = host.section("battle_methods")?;
    battle_queries::bind(&host.section("battle_fields")?, &battle_methods)?;
    battle_changes::bind(&battle_methods)?;
    boss::bind(host)
}
