//! What the runtime needs to run a pack's files: `require`, `param`, `storage` and the compiled chunks.

use std::collections::BTreeMap;

use mlua::chunk::ChunkMode;
use mlua::{Either, Lua, Table, Value as LuaValue};
use serde_json::Value;

use super::{Binder, arguments};
use crate::script::api::state::VmState;
use crate::script::declarations::program::{CallbackId, Program};
use crate::script::declarations::unset::{self, Reached};
use crate::script::sandbox::error::BindResult;
use crate::script::sandbox::{data, raw_api};

/// How many names of modules a VM remembers. A script can spell one in endless ways.
const MAX_NAMES_KEPT: usize = 256;

pub(super) fn bind(host: &Binder) -> mlua::Result<()> {
    let modules = host.section("modules")?.table;
    for pack in 0..host.shared.program.library.packs.len() {
        let find = move |_: &Lua, shared: &VmState, name: &LuaValue| find_module(shared, pack, name);
        modules.raw_set(pack, host.shared.cache(host.lua, MAX_NAMES_KEPT, find)?)?;
    }
    host.table.raw_set("files", files(host.lua, &host.shared.program)?)?;
    host.add("unset_globals", |_, shared, (pack, known): (usize, Table)| {
        let library = &shared.program.library;
        let is_known = |name: &str| name == "storage" || known.raw_get(name).is_ok_and(|it: LuaValue| !it.is_nil());
        let mut reads: BTreeMap<String, BTreeMap<String, Either<bool, String>>> = BTreeMap::new();
        for ((name, unit, line), reached) in unset::in_modules(library, pack, is_known) {
            let outcome = match reached {
                Reached::Nil => continue,
                Reached::StandIn => Either::Left(true),
                Reached::Error => Either::Right(unset::complaint(name, &[])),
            };
            reads.entry(name.to_owned()).or_default().insert(format!("{}:{line}", library.units[unit].name), outcome);
        }
        Ok(reads)
    })?;
    let chunks = host.shared.cache(host.lua, usize::MAX, |lua, shared, unit: &usize| {
        shared.meter.stopwatch.untimed(|| load(lua, shared, *unit))
    });
    host.table.raw_set("chunks", chunks?)?;
    host.table.raw_set("instantiate", raw_api::instantiate_function(host.lua)?)?;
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

/// Its unit; for one of Lua's libraries, a refusal.
fn find_module(shared: &VmState, pack: usize, name: &LuaValue) -> BindResult<Either<usize, String>> {
    let (library, name) = (&shared.program.library, arguments::words(name, "module")?);
    let is_library = unset::LIBRARIES.iter().chain(&unset::WITHHELD_LIBRARIES).any(|known| *known == name);
    match library.module(pack, &name) {
        Err(unknown) if is_library => Ok(Either::Right(unknown)),
        unit => Ok(Either::Left(unit?)),
    }
}

fn files(lua: &Lua, program: &Program) -> mlua::Result<Table> {
    let files = lua.create_table_with_capacity(program.library.units.len(), 1)?;
    for (number, unit) in program.library.units.iter().enumerate() {
        let file = lua.create_table_with_capacity(0, 3)?;
        file.raw_set("pack", unit.pack)?;
        file.raw_set("may_declare", program.indexed.get(number).copied().unwrap_or(true))?;
        file.raw_set("name", program.module_names.get(&number).map(String::as_str))?;
        files.raw_set(number, file)?;
    }
    Ok(files)
}

fn load(lua: &Lua, shared: &VmState, unit: usize) -> BindResult<Table> {
    let library = &shared.program.library;
    let code = library.code(unit)?;
    let bytecode = if shared.program.indexed.is_empty() { &code.marked_bytecode } else { &code.bytecode };
    let chunk =
        lua.load(bytecode.as_slice()).set_mode(ChunkMode::Binary).set_name(format!("={}", library.units[unit].name));
    // Luau binds a file's `math.floor` as it loads, by the thread's globals, which must not be the runtime's.
    let runtime_globals = lua.globals();
    lua.set_globals(shared.pack_globals.get().ok_or("the sandbox is not ready")?.clone())?;
    let loaded = chunk.into_function();
    lua.set_globals(runtime_globals)?;
    let fields = [("code", LuaValue::Function(loaded?)), ("may_inline", LuaValue::Boolean(code.may_inline))];
    Ok(lua.create_table_from(fields)?)
}
