//! Values that name actors, on their way to and from Lua.

use mlua::{Lua, Value as LuaValue};
use serde_json::{Value, json};

use super::VmState;
use crate::battle::Battle;
use crate::script::sandbox::data::{self, Exporter, Strictness};
use crate::script::sandbox::error::BindResult;
use crate::script::sandbox::handles::{actor_handle, battle_handle, handle_actor};
use crate::script::sandbox::meter::price;

impl VmState {
    /// A Lua value as plain data, with actors by id.
    pub(in crate::script) fn export(&self, value: &LuaValue, name: &str) -> BindResult<Value> {
        Ok(self.view(|battle| self.export_from(battle, value, name, Strictness::Plain))??)
    }

    pub(in crate::script) fn export_from(
        &self,
        battle: &Battle,
        value: &LuaValue,
        name: &str,
        strictness: Strictness,
    ) -> Result<Value, String> {
        let name_handle = |number| match handle_actor(data::handle(number)) {
            Some(actor) => Some(battle.actor_value(actor)),
            None => Some(json!({ "$actor": "" })),
        };
        self.charge_for_search(battle);
        Exporter::new(strictness, &self.meter, &name_handle).export(value, name)
    }

    /// The fields of a table of named keys; `what` names it in the refusal.
    pub(in crate::script) fn export_record(&self, table: &LuaValue, what: &str) -> BindResult<Vec<(String, Value)>> {
        let flat = self.view(|battle| {
            let name = |number| Some(battle.actor_value(handle_actor(data::handle(number))?));
            let flat = Exporter::new(Strictness::Plain, &self.meter, &name).flat_fields(table.as_table()?);
            flat.inspect(|_| _ = self.meter.charge(price::VALUE))
        })?;
        flat.map_or_else(|| Ok(Vec::from_iter(data::record(self.export(table, "")?, what)?)), Ok)
    }

    /// Finding an actor by id passes everyone who has arrived.
    pub(in crate::script) fn charge_for_search(&self, battle: &Battle) {
        self.meter.charge(battle.actors.len() as u64);
    }

    pub(in crate::script) fn import(&self, lua: &Lua, value: &Value) -> BindResult<LuaValue> {
        self.meter.charge(data::import_price(value));
        let imported = self.view(|battle| {
            let find = |id: &str| {
                self.charge_for_search(battle);
                if id.is_empty() { Some(battle_handle()) } else { battle.find(id).map(actor_handle) }
            };
            data::import(lua, value, &|id| find(id).map(data::handle_number))
        });
        Ok(imported??)
    }
}
