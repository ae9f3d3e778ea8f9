//! What the runtime needs to run a pack's files: `require`, `param`, `storage` and the compiled chunks.

use std::cell::OnceCell;

use mlua::chunk::ChunkMode;
use mlua::{Function, Lua, Table, Value as LuaValue};
use serde_json::Value;

use super::{Binder, arguments};
use crate::script::error::BindResult;
use crate::script::meter::price;
use crate::script::shared::Shared;
use crate::script::{CallbackId, data};

pub(super) fn bind(host: &Binder) -> mlua::Result<()> {
    host.add("module", |_, shared, (pack, name): (usize, LuaValue)| {
        shared.meter.charge(price::KERNEL_CALL);
        Ok(shared.program.library.module(pack, &arguments::words(&name, "module")?)?)
    })?;
    host.add("unit", |_, shared, unit: usize| {
        let pack = shared.program.library.units.get(unit).map(|unit| unit.pack);
        Ok((pack, shared.program.indexed.get(unit).copied().unwrap_or(true)))
    })?;
    let chunks = vec![OnceCell::new(); host.shared.program.library.units.len()];
    host.add("chunk", move |lua, shared, (unit, globals): (usize, Table)| {
        let loaded: &OnceCell<Function> = chunks.get(unit).ok_or("no such file")?;
        let chunk = match loaded.get() {
            Some(chunk) => chunk,
            None => load(lua, shared, unit).map(|chunk| loaded.get_or_init(|| chunk))?,
        };
        let fresh = chunk.deep_clone()?;
        fresh.set_environment(globals)?;
        Ok(fresh)
    })?;
    host.table.raw_set("pack_count", host.shared.program.library.packs.len())?;
    host.table.raw_set("is_indexing", host.shared.program.indexed.is_empty())?;
    host.table.raw_set("callback_count", host.shared.program.callbacks.len())?;
    host.add("callback", |lua, shared, id: u32| {
        let callback = shared.program.callback(CallbackId(id)).ok_or("no such callback")?;
        Ok((callback.unit, data::import(lua, &Value::Array(callback.path.clone()), &|_| None)?))
    })?;
    host.add("param", |_, shared, (name, default): (LuaValue, LuaValue)| {
        let (name, default) = (arguments::words(&name, "name")?, arguments::finite(&default, "default")?);
        let value = shared.program.library.params.get(&name).copied().unwrap_or(default);
        if shared.program.indexed.is_empty() {
            shared.params_seen.borrow_mut().insert(name, value);
        }
        Ok(value)
    })?;
    host.add("storage", |lua, shared, pack: usize| {
        shared.storage_used.set(true);
        let storage = shared.storage.borrow().clone();
        match shared.program.library.pack_id(Some(pack)).and_then(|id| storage.get(id)) {
            Some(stored) if stored.is_object() || stored.is_array() => Ok(data::import(lua, stored, &|_| None)?),
            _ => Ok(LuaValue::Table(lua.create_table()?)),
        }
    })
}

fn load(lua: &Lua, shared: &Shared, unit: usize) -> BindResult<Function> {
    let library = &shared.program.library;
    let code = library.code(unit)?;
    let bytecode = if shared.program.indexed.is_empty() { &code.marked_bytecode } else { &code.bytecode };
    let chunk =
        lua.load(bytecode.as_slice()).set_mode(ChunkMode::Binary).set_name(format!("={}", library.units[unit].name));
    // Loading into the runtime's globals would bind the file to their functions permanently.
    Ok(chunk.set_environment(lua.create_table()?).into_function()?)
}
