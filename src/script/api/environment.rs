//! Makes a VM with the limits on, and with only the sandbox's globals within a pack's reach.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use mlua::chunk::ChunkMode;
use mlua::{Function, Lua, LuaOptions, LuaString, StdLib, Table, Value as LuaValue};

use super::bind::{self, Binder};
use super::failure::RUNTIME_CHUNK;
use super::raw_api;
use super::state::VmState;
use crate::script::declarations::files::lua_files;
use crate::script::declarations::program::Program;
use crate::script::sandbox::limits::MAX_MEMORY;
use crate::script::sandbox::meter::Cancel;
use crate::script::syntax;

/// The bytecode of each module of `lua/runtime/` and `lua/boss/`, by name. It is compiled once for all VMs.
static RUNTIME_MODULES: LazyLock<BTreeMap<String, Result<Vec<u8>, String>>> = LazyLock::new(|| {
    let compiler = syntax::compiler().set_optimization_level(2);
    let mut modules = BTreeMap::new();
    for (path, text) in ["runtime", "boss"].into_iter().flat_map(lua_files) {
        let bytecode = compiler.compile(text).map_err(|error| error.to_string());
        modules.insert(path.trim_end_matches(".lua").to_owned(), bytecode);
    }
    modules
});

#[cfg(test)]
thread_local! {
    pub(crate) static VMS_MADE: std::cell::Cell<usize> = const { std::cell::Cell::new(0) };
}

/// A VM with its state and the standard bindings. The load, a fight and a console each build on one.
pub(in crate::script) struct Environment {
    pub(in crate::script) lua: Lua,
    pub(in crate::script) state: Rc<VmState>,
    /// What the runtime's `require "host"` gives.
    host: Table,
    /// The runtime's `require`.
    require: Function,
}

impl Environment {
    pub(in crate::script) fn new(
        program: Arc<Program>,
        ruleset: Option<usize>,
        cancel: Cancel,
    ) -> mlua::Result<Environment> {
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
        let state = Rc::new(VmState::new(&lua, program, ruleset, cancel)?);
        let host = bind::standard_host(&lua, &state)?;
        let require = runtime_require(&lua, &host)?;
        lua.globals().raw_set("require", &require)?;
        // Only the runtime sees these globals, and it never changes them, so Luau may inline their functions.
        lua.globals().set_safeenv(true);

        let environment = Environment { lua, state, host, require };
        environment.make_pack_globals()?;
        environment.enforce_limits()?;
        let may_use_objects_as_keys = environment.state.program.library.has_computed_key();
        if may_use_objects_as_keys || !environment.state.uses_quick_paths {
            environment.track_creation()?;
        }
        Ok(environment)
    }

    /// Adds bindings to `host`. The runtime's modules find those that were added before they ran.
    pub(in crate::script) fn host_binder(&self) -> Binder<'_> {
        Binder::new(&self.lua, &self.state, self.host.clone())
    }

    /// What one of the runtime's modules returns. The module runs only the first time.
    pub(in crate::script) fn module(&self, name: &str) -> mlua::Result<Table> {
        self.state.meter.restart();
        self.require.call(name)
    }

    /// Gives an order to tables, functions and coroutines as keys. The standard library's come first, by name.
    pub(in crate::script) fn track_creation(&self) -> mlua::Result<()> {
        let mut tables = vec![self.module("runtime/sandbox")?];
        while let Some(table) = tables.pop() {
            let members: BTreeMap<String, LuaValue> = table.pairs().collect::<mlua::Result<_>>()?;
            for member in members.into_values() {
                self.state.creation.add(member.to_pointer().addr());
                if let LuaValue::Table(library) = member {
                    tables.push(library);
                }
            }
        }
        self.host.raw_set("tracks_creation", true)?;
        raw_api::track_creation(&self.lua)
    }

    fn make_pack_globals(&self) -> mlua::Result<()> {
        let pack_globals = self.module("runtime/sandbox")?;
        pack_globals.set_safeenv(true);
        // `("x"):rep(n)` must reach the sandbox's `string`, which is metered.
        let strings: Table = pack_globals.raw_get("string")?;
        let string_metatable = self.lua.create_table_from([("__index", strings)])?;
        string_metatable.set_readonly(true);
        self.lua.set_type_metatable::<LuaString>(Some(string_metatable));
        self.state.pack_globals.get_or_init(|| pack_globals);
        Ok(())
    }

    fn enforce_limits(&self) -> mlua::Result<()> {
        self.lua.set_memory_limit(MAX_MEMORY)?;
        let state = Rc::clone(&self.state);
        self.lua.set_interrupt(move |lua| {
            if state.meter.tick(lua) {
                state.check_limits(lua)?;
            }
            state.collector.poll(lua)?;
            Ok(mlua::VmState::Continue)
        });
        raw_api::install(&self.lua, &self.state)
    }
}

impl Drop for Environment {
    fn drop(&mut self) {
        self.state.observation.report_coverage();
    }
}

/// The `require` of the runtime's own modules. Packs have another.
fn runtime_require(lua: &Lua, host: &Table) -> mlua::Result<Function> {
    let loaded = lua.create_table_from([("host", host)])?;
    lua.create_function(move |lua, name: String| {
        if !loaded.contains_key(name.as_str())? {
            loaded.raw_set(name.as_str(), run_runtime_module(lua, &name)?)?;
        }
        loaded.raw_get::<LuaValue>(name)
    })
}

fn run_runtime_module(lua: &Lua, name: &str) -> mlua::Result<LuaValue> {
    match RUNTIME_MODULES.get(name) {
        Some(Ok(bytecode)) => {
            let chunk = lua.load(bytecode.as_slice()).set_mode(ChunkMode::Binary);
            chunk.set_name(format!("={RUNTIME_CHUNK}/{name}")).call(())
        }
        Some(Err(syntax_error)) => Err(mlua::Error::runtime(syntax_error)),
        None => Err(mlua::Error::runtime(format!("no runtime module `{name}`"))),
    }
}
