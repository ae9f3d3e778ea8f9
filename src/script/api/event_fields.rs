//! The fields of an event that a script emits, as the JSON text that the event keeps.

use std::ops::Range;

use mlua::{Table, Value as LuaValue};
use smallvec::SmallVec;

use super::state::VmState;
use crate::battle::{Battle, Fields};
use crate::script::sandbox::data::{self, Exporter, Plain, Strictness};
use crate::script::sandbox::error::BindResult;
use crate::script::sandbox::handles::handle_actor;
use crate::script::sandbox::meter::price;

/// Every event has these already.
const OWN_KEYS: [&str; 2] = ["event", "round"];

impl VmState {
    /// An object with its keys in order, and actors as bare ids.
    pub(in crate::script) fn export_event(&self, fields: &LuaValue) -> BindResult<String> {
        if let Some(text) = self.view(|battle| self.flat_event(battle, fields.as_table()?))? {
            return Ok(text);
        }
        let fields = match self.export(fields, "fields")? {
            serde_json::Value::Null => Fields::new(),
            fields => data::record(fields, "an event's fields")?,
        };
        if let Some(key) = OWN_KEYS.iter().find(|key| fields.contains_key(**key)) {
            return Err(format!("every event has its own `{key}`; give this field another name").into());
        }
        Ok(data::with_plain_ids(fields.into()).to_string())
    }

    /// The common case, with no values built on the way.
    fn flat_event(&self, battle: &Battle, table: &Table) -> Option<String> {
        let (mut written, mut entries) = (Vec::with_capacity(256), SmallVec::<[Range<usize>; 16]>::new());
        Exporter::new(Strictness::Plain, &self.meter, &|_| None).each_flat(table, |key, value| {
            // Such a key needs no escape, and sorts as its entry does.
            let is_word = key.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
            let start = (is_word && !OWN_KEYS.contains(&key)).then_some(written.len())?;
            ["\"", key, "\":"].iter().for_each(|part| written.extend_from_slice(part.as_bytes()));
            write_plain(&mut written, battle, value)?;
            entries.push(start..written.len());
            Some(())
        })?;
        self.meter.charge(price::VALUE);
        let written = str::from_utf8(&written).ok()?;
        let mut entries: SmallVec<[&str; 16]> = entries.into_iter().map(|entry| &written[entry]).collect();
        entries.sort_unstable();
        Some(["{", &entries.join(","), "}"].concat())
    }
}

fn write_plain(written: &mut Vec<u8>, battle: &Battle, value: &Plain) -> Option<()> {
    match value {
        Plain::Flag(flag) => serde_json::to_writer(written, flag).ok(),
        Plain::Number(number) => serde_json::to_writer(written, &data::number(*number)).ok(),
        Plain::Text(text) => serde_json::to_writer(written, text).ok(),
        Plain::Handle(handle) => serde_json::to_writer(written, &battle.borrowed_id(handle_actor(*handle)?)).ok(),
        Plain::List(items) => {
            for (place, item) in items.iter().enumerate() {
                written.push(if place == 0 { b'[' } else { b',' });
                write_plain(written, battle, item)?;
            }
            written.push(b']');
            Some(())
        }
        _ => None,
    }
}
