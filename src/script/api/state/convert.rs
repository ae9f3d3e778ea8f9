//! Values that may name the fight's actors, on their way to and from Lua.

use mlua::{LightUserData, Lua, Value as LuaValue};
use serde_json::{Value, json};

use super::VmState;
use crate::battle::Battle;
use crate::script::api::export::{Exporter, Strictness};
use crate::script::sandbox::data::{self, ACTOR_KEY};
use crate::script::sandbox::error::BindResult;
use crate::script::sandbox::handles::{actor_handle, battle_handle, handle_actor};

impl VmState {
    /// A Lua value as plain data. `name` is what a refusal calls the value.
    pub(in crate::script) fn export(&self, value: &LuaValue, name: &str) -> BindResult<Value> {
        self.export_with_actors(Exporter::new(self, Strictness::Plain), value, name)
    }

    /// A Lua value as plain data, with a placeholder for each part that is not plain.
    pub(in crate::script) fn export_for_display(&self, value: &LuaValue) -> BindResult<Value> {
        self.export_with_actors(Exporter::new(self, Strictness::Display), value, "result")
    }

    /// Runs `exporter` on `value`, with each handle as an `{"$actor": id}`.
    pub(in crate::script) fn export_with_actors(
        &self,
        exporter: Exporter,
        value: &LuaValue,
        name: &str,
    ) -> BindResult<Value> {
        let exported = self.with_battle(|battle| {
            let name_handle = |handle| match handle_actor(handle) {
                Some(actor) => Some(battle.actor_value(actor)),
                None => Some(json!({ ACTOR_KEY: "" })),
            };
            self.charge_for_search(battle);
            exporter.naming_handles(&name_handle).export(value, name)
        })?;
        Ok(exported?)
    }

    pub(in crate::script) fn import(&self, lua: &Lua, value: &Value) -> BindResult<LuaValue> {
        self.meter.charge(data::import_price(value));
        let imported = self.with_battle(|battle| data::import(lua, value, &|id| self.find_handle(battle, id)))?;
        Ok(imported?)
    }

    fn find_handle(&self, battle: &Battle, id: &str) -> Option<LightUserData> {
        self.charge_for_search(battle);
        if id.is_empty() { Some(battle_handle()) } else { battle.find(id).map(actor_handle) }
    }

    /// Charges for a search that passes every actor of the fight.
    pub(in crate::script) fn charge_for_search(&self, battle: &Battle) {
        self.meter.charge(battle.actors.len() as u64);
    }
}
