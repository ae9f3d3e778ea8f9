//! Makes a VM with the limits on and only the sandbox's globals within a pack's reach.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use mlua::chunk::ChunkMode;
use mlua::{Function, Lua, LuaOptions, LuaString, StdLib, Table, Value as LuaValue};

use super::bind;
use super::failure::RUNTIME_CHUNK;
use super::state::VmState;
use crate::script::declarations::files::lua_files;
use crate::script::declarations::program::Program;
use crate::script::sandbox::collector::Collector;
use crate::script::sandbox::meter::{Cancel, MAX_MEMORY};
use crate::script::sandbox::raw_api;
use crate::script::syntax;

/// The runtime's modules, compiled once for all VMs.
static RUNTIME: LazyLock<BTreeMap<String, Result<Vec<u8>, String>>> = LazyLock::new(|| {
    let files = ["runtime", "boss"].into_iter().flat_map(lua_files);
    let compiler = syntax::compiler().set_optimization_level(2);
    files
        .map(|(path, text)| {
            (path.trim_end_matches(".lua").to_owned(), compiler.compile(text).map_err(|error| error.to_string()))
        })
        .collect()
});

#[cfg(test)]
thread_local! {
    pub(crate) static VMS_MADE: std::cell::Cell<usize> = const { std::cell::Cell::new(0) };
}

pub(in crate::script) struct Sandbox {
    pub(in crate::script) lua: Lua,
    pub(in crate::script) shared: Rc<VmState>,
    /// What the runtime's `require "host"` gives.
    pub(in crate::script) host: Table,
    require: Function,
}

impl Sandbox {
    pub(in crate::script) fn new(
        program: Arc<Program>,
        ruleset: Option<usize>,
        cancel: Cancel,
    ) -> mlua::Result<Sandbox> {
        #[cfg(test)]
        VMS_MADE.set(VMS_MADE.get() + 1);
        let libraries = StdLib::COROUTINE
            | StdLib::TABLE
            | StdLib::STRING
            | StdLib::UTF8
            | StdLib::BIT
            | StdLib::MATH
            | StdLib::DEBUG;
        let lua = Lua::new_with(libraries, LuaOptions::default())?;
        let running =
            lua.create_table_from([("callback", LuaValue::Integer(0)), ("unit", LuaValue::Boolean(false))])?;
        let shared = Rc::new(VmState::new(program, ruleset, running, Collector::new(&lua, MAX_MEMORY)?, cancel));
        let host = bind::standard_host(&lua, &shared)?;
        let loaded = lua.create_table_from([("host", &host)])?;
        let require = lua.create_function(move |lua, name: String| {
            if !loaded.contains_key(name.as_str())? {
                loaded.raw_set(name.as_str(), run_module(lua, &name)?)?;
            }
            loaded.raw_get::<LuaValue>(name)
        })?;
        lua.globals().raw_set("require", &require)?;
        // Only the runtime sees these globals, and it never changes them, so Luau may inline their functions.
        lua.globals().set_safeenv(true);
        let sandbox = Sandbox { lua, shared, host, require };
        let pack_globals = sandbox.module("runtime/sandbox")?;
        pack_globals.set_safeenv(true);
        sandbox.seal_strings(pack_globals.raw_get("string")?)?;
        _ = sandbox.shared.pack_globals.set(pack_globals);
        sandbox.limit()?;
        if sandbox.shared.program.library.has_computed_key() {
            sandbox.track_creation()?;
        }
        Ok(sandbox)
    }

    /// Gives an order to tables, functions and coroutines as keys. The standard library's come first, by name.
    pub(in crate::script) fn track_creation(&self) -> mlua::Result<()> {
        let mut tables = vec![self.module("runtime/sandbox")?];
        while let Some(table) = tables.pop() {
            for value in table.pairs().collect::<mlua::Result<BTreeMap<String, LuaValue>>>()?.into_values() {
                self.shared.creation.add(value.to_pointer().addr());
                tables.extend(value.as_table().cloned());
            }
        }
        self.host.raw_set("tracks_creation", true)?;
        raw_api::track_creation(&self.lua)
    }

    /// Runs one of the runtime's modules, once.
    pub(in crate::script) fn module(&self, name: &str) -> mlua::Result<Table> {
        self.shared.meter.restart();
        self.require.call(name)
    }

    /// Makes `("x"):rep(n)` use the sandbox's `string`.
    fn seal_strings(&self, strings: Table) -> mlua::Result<()> {
        let metatable = self.lua.create_table_from([("__index", strings)])?;
        metatable.set_readonly(true);
        self.lua.set_type_metatable::<LuaString>(Some(metatable));
        Ok(())
    }

    fn limit(&self) -> mlua::Result<()> {
        self.lua.set_memory_limit(MAX_MEMORY)?;
        let shared = Rc::clone(&self.shared);
        self.lua.set_interrupt(move |lua| {
            if shared.meter.tick(lua) {
                shared.check_limits(lua)?;
            }
            shared.collector.poll(lua)?;
            Ok(mlua::VmState::Continue)
        });
        raw_api::install(&self.lua, &self.shared)
    }
}

fn run_module(lua: &Lua, name: &str) -> mlua::Result<LuaValue> {
    let bytecode = RUNTIME.get(name).ok_or_else(|| mlua::Error::runtime(format!("no runtime module `{name}`")))?;
    let bytecode = bytecode.as_deref().map_err(mlua::Error::runtime)?;
    lua.load(bytecode).set_mode(ChunkMode::Binary).set_name(format!("={RUNTIME_CHUNK}/{name}")).call(())
}
