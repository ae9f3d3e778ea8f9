//! What `lua/runtime/units.lua` needs to run a pack's files: their code, `require`, `param`, `storage` and the profiler.

use std::collections::BTreeMap;

use mlua::chunk::ChunkMode;
use mlua::{Either, Lua, Table, Value as LuaValue};
use serde_json::Value;

use super::Binder;
use super::arguments::{self, TwoValues};
use crate::script::api::raw_api;
use crate::script::api::state::VmState;
use crate::script::declarations::program::{CallbackId, Program};
use crate::script::declarations::unset::{self, Reached};
use crate::script::sandbox::data::{self, NO_ACTORS};
use crate::script::sandbox::error::BindResult;
use crate::script::sandbox::kept;

/// How many names of modules a VM remembers for each pack. A script can spell one module in endless ways.
const MAX_MODULE_NAMES_KEPT: usize = 256;

/// By `file:line`, what reading a global gives there: `true` for a stand-in, `false` for a refusing one, or the text of an error.
type UnsetReads = BTreeMap<String, Either<bool, String>>;

pub(super) fn bind(host: &Binder) -> mlua::Result<()> {
    let program = &host.state.program;
    let modules = host.lua.create_table()?;
    for pack in 0..program.library.packs.len() {
        let find = move |_: &Lua, state: &VmState, name: &LuaValue| find_module(state, pack, name);
        modules.raw_set(pack, host.lazy_table(MAX_MODULE_NAMES_KEPT, find)?)?;
    }
    host.set("modules", modules)?;
    host.set("files", file_list(host.lua, program)?)?;
    let load_untimed =
        |lua: &Lua, state: &VmState, unit: &usize| state.meter.stopwatch.untimed(|| load_chunk(lua, state, *unit));
    host.set("chunks", host.lazy_table(usize::MAX, load_untimed)?)?;
    host.set("instantiate", raw_api::instantiate_function(host.lua)?)?;
    host.set("least_key", raw_api::least_key_function(host.lua)?)?;
    host.set("pack_count", program.library.packs.len())?;
    host.set("is_loading_packs", is_loading_packs(program))?;
    host.set("callback_count", program.callbacks.len())?;
    host.add("unset_globals", unset_globals)?;
    host.add("callback_address", callback_address)?;
    host.add("param", param)?;
    host.add("storage", storage)?;
    host.add("profile_enter", |_, state, id: u32| {
        state.profiler.borrow_mut().enter(CallbackId(id), state.meter.steps());
        Ok(())
    })?;
    host.add("profile_leave", |_, state, ()| {
        state.profiler.borrow_mut().leave(state.meter.steps());
        Ok(())
    })
}

/// Whether this is the VM that runs the files at load, to see what they declare.
fn is_loading_packs(program: &Program) -> bool {
    !program.is_loaded
}

/// The unit that `require(name)` runs. For the name of one of Lua's libraries it gives a refusal, which the runtime
/// raises if the sandbox has nothing of that name.
fn find_module(state: &VmState, pack: usize, name: &LuaValue) -> BindResult<Either<usize, String>> {
    let name = arguments::short_text(name, "module")?;
    let is_library = unset::LIBRARIES.contains(&name.as_str()) || unset::WITHHELD_LIBRARIES.contains(&name.as_str());
    match state.program.library.module(pack, &name) {
        Ok(unit) => Ok(Either::Left(unit)),
        Err(refusal) if is_library => Ok(Either::Right(refusal)),
        Err(refusal) => Err(refusal.into()),
    }
}

fn file_list(lua: &Lua, program: &Program) -> mlua::Result<Table> {
    let files = lua.create_table_with_capacity(program.library.units.len(), 1)?;
    for (number, unit) in program.library.units.iter().enumerate() {
        let file = lua.create_table_with_capacity(0, 1)?;
        file.raw_set("pack", unit.pack)?;
        files.raw_set(number, file)?;
    }
    Ok(files)
}

fn load_chunk(lua: &Lua, state: &VmState, unit: usize) -> BindResult<Table> {
    let files = &state.program.library;
    let code = match state.observation.probed_code(files, unit) {
        Some(probed_code) => probed_code,
        None => files.code(unit)?,
    };
    let bytecode = if is_loading_packs(&state.program) { &code.marked_bytecode } else { &code.bytecode };
    let name = format!("={}", files.units[unit].name);
    // Luau binds a file's `math.floor` as the file loads, by the thread's globals. Those must not be the runtime's.
    let runtime_globals = lua.globals();
    lua.set_globals(state.pack_globals.get().ok_or("the sandbox is not ready")?.clone())?;
    let loaded = lua.load(bytecode.as_slice()).set_mode(ChunkMode::Binary).set_name(name).into_function();
    lua.set_globals(runtime_globals)?;

    let loaded = loaded?;
    state.observation.add_file(lua, files, unit, &loaded)?;

    let chunk = lua.create_table()?;
    chunk.raw_set("code", loaded)?;
    chunk.raw_set("may_inline", code.may_inline && state.uses_quick_paths)?;
    Ok(chunk)
}

/// By name, the globals that a pack's modules read, that nothing sets, and that must not simply be nil.
fn unset_globals(
    _: &Lua,
    state: &VmState,
    (pack, globals): (usize, Table),
) -> BindResult<BTreeMap<String, UnsetReads>> {
    let files = &state.program.library;
    let is_set = |name: &str| name == "storage" || globals.raw_get::<LuaValue>(name).is_ok_and(|value| !value.is_nil());
    let mut reads_by_name = BTreeMap::<String, UnsetReads>::new();
    for ((name, unit, line), reached) in unset::in_modules(files, pack, is_set) {
        let outcome = match reached {
            Reached::Nil => continue,
            Reached::StandIn => Either::Left(true),
            Reached::Refusing => Either::Left(false),
            Reached::Error => Either::Right(unset::complaint(name, &[])),
        };
        let reads = reads_by_name.entry(name.to_owned()).or_default();
        reads.insert(format!("{}:{line}", files.units[unit].name), outcome);
    }
    Ok(reads_by_name)
}

/// A callback's unit, and the keys that lead to the callback among the unit's declarations.
fn callback_address(lua: &Lua, state: &VmState, id: u32) -> BindResult<(usize, LuaValue)> {
    let callback = state.program.callback(CallbackId(id)).ok_or("no such callback")?;
    let path = data::import(lua, &Value::Array(callback.path.clone()), NO_ACTORS)?;
    Ok((callback.unit, path))
}

fn param(_: &Lua, state: &VmState, (name, default): TwoValues) -> BindResult<f64> {
    let name = arguments::short_text(&name, "name")?;
    let default = arguments::finite(&default, "default")?;
    let value = state.program.library.params.get(&name).copied().unwrap_or(default);
    if is_loading_packs(&state.program) {
        state.params_seen.borrow_mut().insert(name, value);
    }
    Ok(value)
}

/// A new table of what a pack's `storage` held as the fight began.
fn storage(lua: &Lua, state: &VmState, pack: usize) -> BindResult<LuaValue> {
    state.is_storage_used.set(true);
    let pack_id = state.program.library.pack_id(Some(pack));
    let stored = pack_id.and_then(|id| state.storage.borrow().get(id).cloned());
    match stored {
        Some(table @ (Value::Object(_) | Value::Array(_))) => kept::import(lua, table, "storage", NO_ACTORS),
        _ => Ok(LuaValue::Table(lua.create_table()?)),
    }
}
