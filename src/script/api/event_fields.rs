//! The fields of an event that a script emits, as the JSON text that the event keeps. Actors are bare ids.

use mlua::Value as LuaValue;
use serde::ser::{Error, Serialize, Serializer};

use super::export::{Exporter, Strictness};
use super::raw_api::{FlatTable, FlatValue};
use super::state::VmState;
use crate::battle::Battle;
use crate::script::sandbox::data;
use crate::script::sandbox::error::BindResult;
use crate::script::sandbox::handles::handle_actor;

/// The keys that every event has already.
const EVENT_KEYS: [&str; 2] = ["event", "round"];

impl VmState {
    pub(super) fn export_event_fields(&self, fields: &LuaValue) -> BindResult<String> {
        if fields.is_nil() {
            return Ok("{}".to_owned());
        }
        if let Some(text) = self.with_battle(|battle| self.write_flat_fields(battle, fields))? {
            return Ok(text);
        }
        let fields = data::record(self.export(fields, "fields")?, "an event's fields")?;
        if let Some(key) = EVENT_KEYS.iter().find(|key| fields.contains_key(**key)) {
            return Err(format!("every event has its own `{key}`; give this field another name").into());
        }
        Ok(data::with_plain_ids(fields.into()).to_string())
    }

    /// Writes a flat table with no plain data built on the way. `None` leaves the table to the plain path.
    fn write_flat_fields(&self, battle: &Battle, fields: &LuaValue) -> Option<String> {
        let mut exporter = Exporter::new(self, Strictness::Plain);
        let table = exporter.read_flat(fields.as_table()?)?;
        if table.entries().any(|(key, _)| EVENT_KEYS.contains(&key)) {
            return None;
        }
        let mut json = Vec::with_capacity(256);
        let entries = table.entries().map(|(key, value)| (key, EventValue { battle, table: &table, value }));
        serde_json::Serializer::new(&mut json).collect_map(entries).ok()?;
        // The plain path charges for the search and for the table itself, besides the table's content.
        self.charge_for_search(battle);
        exporter.count_value(0);
        exporter.count_flat(&table);
        String::from_utf8(json).ok()
    }
}

struct EventValue<'a> {
    battle: &'a Battle,
    table: &'a FlatTable,
    value: &'a FlatValue,
}

impl Serialize for EventValue<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.value {
            FlatValue::Flag(flag) => serializer.serialize_bool(*flag),
            FlatValue::Number(number) => data::number(*number).serialize(serializer),
            FlatValue::Text(range) => serializer.serialize_str(self.table.text(range)),
            FlatValue::Handle(handle) => {
                let actor = handle_actor(*handle).ok_or_else(|| S::Error::custom("the battle has no id"))?;
                serializer.serialize_str(&self.battle.borrowed_id(actor))
            }
            FlatValue::List(items) => serializer.collect_seq(items.iter().map(|value| EventValue { value, ..*self })),
        }
    }
}
