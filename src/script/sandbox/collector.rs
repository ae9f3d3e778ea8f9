//! Garbage collection that never empties a weak table, so that no script can see when it happens.
//!
//! Luau reads a metatable's `__mode` as it collects, and a script can set that key at any time. So once a script has
//! used `setmetatable`, automatic collection stops, and we collect with every `__mode` switched off.

use std::cell::Cell;

use mlua::{Lua, Table, Value as LuaValue};

use super::limits::MAX_MEMORY;

const MODE: &str = "__mode";
/// The heap may grow by at least this much between two collections.
const MIN_GROWTH: usize = 1 << 20;

pub(in crate::script) struct Collector {
    /// Every live metatable that a script has set, as weak keys. A value is `true` or, during a collection, the
    /// `__mode` that has been taken out of the key.
    metatables: Table,
    /// The heap size at which to collect; `None` while Luau collects by itself.
    threshold: Cell<Option<usize>>,
}

impl Collector {
    pub(in crate::script) fn new(lua: &Lua) -> mlua::Result<Self> {
        let metatables = lua.create_table()?;
        metatables.set_metatable(Some(lua.create_table_from([(MODE, "k")])?))?;
        Ok(Collector { metatables, threshold: Cell::new(None) })
    }

    /// Must be called before a script's table becomes a metatable.
    pub(in crate::script) fn track(&self, lua: &Lua, metatable: Table) -> mlua::Result<()> {
        if self.threshold.get().is_none() {
            self.take_over(lua);
        }
        self.metatables.raw_set(metatable, true)
    }

    /// Collects if the heap has grown enough.
    pub(in crate::script) fn poll(&self, lua: &Lua) -> mlua::Result<()> {
        match self.threshold.get() {
            Some(threshold) if lua.used_memory() > threshold => self.collect(lua),
            _ => Ok(()),
        }
    }

    pub(in crate::script) fn collect(&self, lua: &Lua) -> mlua::Result<()> {
        if self.threshold.get().is_none() {
            return lua.gc_collect();
        }
        self.take_modes_out()?;
        let collected = lua.gc_collect();
        // A full collection has restarted Luau's own.
        self.take_over(lua);
        self.put_modes_back()?;
        collected
    }

    /// The modes wait in the weak table, because a list in Rust would keep their metatables alive for good.
    fn take_modes_out(&self) -> mlua::Result<()> {
        self.metatables.for_each(|metatable: Table, _: LuaValue| {
            let mode: LuaValue = metatable.raw_get(MODE)?;
            if mode.is_string() {
                self.metatables.raw_set(&metatable, mode)?;
                set_mode(&metatable, LuaValue::Boolean(false))?;
            }
            Ok(())
        })
    }

    fn put_modes_back(&self) -> mlua::Result<()> {
        self.metatables.for_each(|metatable: Table, mode: LuaValue| {
            if mode.is_string() {
                set_mode(&metatable, mode)?;
                self.metatables.raw_set(metatable, true)?;
            }
            Ok(())
        })
    }

    /// Stops Luau's own collection. The next is due when the heap has doubled, or sooner near the memory limit.
    pub(in crate::script) fn take_over(&self, lua: &Lua) {
        lua.gc_stop();
        let used = lua.used_memory();
        let half_of_headroom = MAX_MEMORY.saturating_sub(used) / 2;
        let growth = half_of_headroom.clamp(used / 8, used).max(MIN_GROWTH);
        self.threshold.set(Some(used + growth));
    }
}

/// Sets `__mode`, even in a metatable that a script has frozen.
fn set_mode(metatable: &Table, mode: LuaValue) -> mlua::Result<()> {
    let is_frozen = metatable.is_readonly();
    metatable.set_readonly(false);
    let result = metatable.raw_set(MODE, mode);
    metatable.set_readonly(is_frozen);
    result
}
