//! Garbage collection that never empties a weak table, so that no script can see when it happens.
//!
//! Luau reads a metatable's `__mode` as it collects, and a script can set that key at any time. So once a script has
//! used `setmetatable`, automatic collection stops, and we collect with every `__mode` switched off.

use std::cell::Cell;

use mlua::{Lua, Table, Value as LuaValue};

const MODE: &str = "__mode";
const MIN_GROWTH: usize = 1 << 20;

pub(in crate::script) struct Collector {
    /// Every live metatable that a script has set, as weak keys. During a collection a value is its key's `__mode`.
    metatables: Table,
    /// The heap size at which to collect; `None` while Luau collects by itself.
    threshold: Cell<Option<usize>>,
    memory_limit: usize,
}

impl Collector {
    pub(in crate::script) fn new(lua: &Lua, memory_limit: usize) -> mlua::Result<Self> {
        let metatables = lua.create_table()?;
        metatables.set_metatable(Some(lua.create_table_from([(MODE, "k")])?))?;
        Ok(Collector { metatables, threshold: Cell::new(None), memory_limit })
    }

    /// Must be called before a script's table becomes a metatable.
    pub(in crate::script) fn track(&self, lua: &Lua, metatable: Table) -> mlua::Result<()> {
        if self.threshold.get().is_none() {
            self.pause(lua);
        }
        self.metatables.raw_set(metatable, true)
    }

    /// Collects if the heap has grown enough.
    pub(in crate::script) fn poll(&self, lua: &Lua) -> mlua::Result<()> {
        if self.threshold.get().is_some_and(|threshold| lua.used_memory() > threshold) {
            self.collect(lua)
        } else {
            Ok(())
        }
    }

    pub(in crate::script) fn collect(&self, lua: &Lua) -> mlua::Result<()> {
        if self.threshold.get().is_none() {
            return lua.gc_collect();
        }
        // The modes wait in the weak table: a list in Rust would keep their metatables alive for good.
        self.metatables.for_each(|metatable: Table, _: LuaValue| match metatable.raw_get(MODE)? {
            mode @ LuaValue::String(_) => {
                self.metatables.raw_set(&metatable, mode)?;
                set_mode(&metatable, LuaValue::Boolean(false))
            }
            _ => Ok(()),
        })?;
        let collected = lua.gc_collect();
        self.pause(lua);
        self.metatables.for_each(|metatable: Table, mode: LuaValue| {
            if mode.is_string() {
                set_mode(&metatable, mode)?;
                self.metatables.raw_set(metatable, true)?;
            }
            Ok(())
        })?;
        collected
    }

    /// Stops Luau's own collection, which a full one restarts, and lets the heap double, or less near the limit.
    fn pause(&self, lua: &Lua) {
        lua.gc_stop();
        let used = lua.used_memory();
        let growth = (self.memory_limit.saturating_sub(used) / 2).clamp(used / 8, used);
        self.threshold.set(Some(used + growth.max(MIN_GROWTH)));
    }
}

fn set_mode(metatable: &Table, mode: LuaValue) -> mlua::Result<()> {
    let is_frozen = metatable.is_readonly();
    metatable.set_readonly(false);
    let set = metatable.raw_set(MODE, mode);
    metatable.set_readonly(is_frozen);
    set
}
