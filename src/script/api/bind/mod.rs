//! The Rust half of the Lua API, one file for each noun. The runtime in `lua/` reaches it through one table, `host`.

mod actor;
pub(in crate::script) mod arguments;
mod battle;
mod boss;
mod fields;
mod loader;
mod orders;
mod party;
mod quick;
mod standard;

use std::rc::Rc;

use mlua::{FromLuaMulti, IntoLuaMulti, Lua, Table};

use super::state::VmState;
use crate::script::sandbox::error::BindResult;
use crate::script::sandbox::raw_api;

pub(in crate::script) use boss::{apply_effect, say_stock};
pub(in crate::script) use fields::{Field, fields};
pub(in crate::script) use quick::QUICK_ANSWERS;

/// Fills a table with bindings.
pub(in crate::script) struct Binder<'a> {
    pub(in crate::script) lua: &'a Lua,
    pub(in crate::script) shared: &'a Rc<VmState>,
    pub(in crate::script) table: Table,
}

impl<'a> Binder<'a> {
    pub(in crate::script) fn add<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        name: &str,
        body: impl Fn(&Lua, &VmState, A) -> BindResult<R> + 'static,
    ) -> mlua::Result<()> {
        let full = self.shared.function(self.lua, body)?;
        match QUICK_ANSWERS.iter().position(|(answered, _)| *answered == name) {
            Some(place) => self.table.raw_set(name, raw_api::with_quick_answer(self.lua, full, place)?),
            None => self.table.raw_set(name, full),
        }
    }

    /// A binder for a new table under `name`.
    fn section(&self, name: &str) -> mlua::Result<Binder<'a>> {
        let table = self.lua.create_table()?;
        self.table.raw_set(name, &table)?;
        Ok(Binder { lua: self.lua, shared: self.shared, table })
    }
}

/// What every VM needs: the standard library's replacements and the loader.
pub(in crate::script) fn standard_host(lua: &Lua, shared: &Rc<VmState>) -> mlua::Result<Table> {
    let host = Binder { lua, shared, table: lua.create_table()? };
    _ = shared.callback_key.set(lua.create_string("callback")?);
    standard::bind(&host)?;
    loader::bind(&host)?;
    Ok(host.table)
}

/// What a VM needs to play a fight.
pub(in crate::script) fn add_fight(host: &Binder) -> mlua::Result<()> {
    let names = fields(host.shared.vocabulary()).map(|fields| Vec::from_iter(fields.iter().map(|(name, _)| *name)));
    host.table.raw_set("plain_fields", names)?;
    host.add("index_function", |lua, _, (methods, readers, battle_methods, battle_readers, refuse)| {
        Ok(raw_api::index_function(lua, (methods, readers), (battle_methods, battle_readers), refuse)?)
    })?;
    for name in quick::HOST_ONLY {
        host.add(name, |_, shared, ()| shared.view(|_| ()))?;
    }
    actor::bind(host)?;
    battle::bind(host)?;
    orders::bind(host)?;
    boss::bind(host)
}
