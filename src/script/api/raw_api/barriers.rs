//! The write barriers, and the other functions that `lua/runtime/journal.lua` is built on. `JournalHost` in
//! `lua/types/host.lua` documents each.
//!
//! An object's *level* is that of the scope in which the object was made. It is kept as Luau's memory category, which
//! Luau stamps on each new object at no cost.

use std::ffi::c_int;

use mlua::{Lua, Table, ffi, lua_CFunction, lua_State};

use super::{layout, raw_state};

/// Luau follows a chain of `__newindex` tables this far.
const MAX_NEWINDEX_CHAIN: usize = 100;

pub(in crate::script) fn journal_functions(lua: &Lua) -> mlua::Result<Table> {
    let functions: [(&str, lua_CFunction); 8] = [
        ("new_barriers", new_barriers),
        ("set_level", set_level),
        ("level_of", level_of),
        ("copy_table", copy_table),
        ("restore_tables", restore_tables),
        ("get_variable", get_variable),
        ("set_variable", set_variable),
        ("raw_metatable", raw_metatable),
    ];
    let table = lua.create_table()?;
    for (name, function) in functions {
        // SAFETY: each keeps to Luau's rules for a C function, whatever its arguments are.
        table.raw_set(name, unsafe { lua.create_c_function(function) }?)?;
    }
    Ok(table)
}

/// # Safety
/// Only Luau may call this, as a C function.
unsafe extern "C-unwind" fn new_barriers(thread: *mut lua_State) -> c_int {
    // SAFETY: a C function has room for 20 more values, and the stack is set to hold the two arguments.
    unsafe {
        ffi::lua_settop(thread, 2);
        for barrier in [write, assign] {
            ffi::lua_pushvalue(thread, 1);
            ffi::lua_pushvalue(thread, 2);
            ffi::lua_pushcclosure(thread, barrier, 2);
        }
    }
    2
}

/// Gives the level of the scope in progress. The author wrote no call here, so the call's step is taken back.
///
/// # Safety
/// `thread` is live.
#[inline]
unsafe fn begin_barrier(thread: *mut lua_State) -> u8 {
    // SAFETY: `thread` is live, and `raw` is not kept.
    let Some(raw) = (unsafe { raw_state(thread) }) else { return 0 };
    raw.state.meter.refund_step();
    raw.level.get()
}

/// `__write(table)`, which gives its argument back.
///
/// # Safety
/// Only Luau may call this, as a closure that `new_barriers` has made.
unsafe extern "C-unwind" fn write(thread: *mut lua_State) -> c_int {
    // SAFETY: the stack is set to hold one value, and `report_table` leaves the stack as it was.
    unsafe {
        let level = begin_barrier(thread);
        ffi::lua_settop(thread, 1);
        if ffi::lua_type(thread, 1) != ffi::LUA_TTABLE {
            return 1;
        }
        report_table(thread, level);
        for _ in 0..MAX_NEWINDEX_CHAIN {
            if ffi::luaL_getmetafield(thread, -1, c"__newindex".as_ptr()) != ffi::LUA_TTABLE {
                break;
            }
            report_table(thread, level);
            ffi::lua_insert(thread, 2);
            ffi::lua_settop(thread, 2);
        }
        ffi::lua_settop(thread, 1);
    }
    1
}

/// Tells the journal of the table on top of the stack, if the table is older than the scope and can be changed.
///
/// # Safety
/// A barrier is running on `thread`, and a table is on top of the stack.
#[inline]
unsafe fn report_table(thread: *mut lua_State, level: u8) {
    // SAFETY: the value is a table, and the barrier's first upvalue is the function to call.
    unsafe {
        let table = ffi::lua_topointer(thread, -1);
        layout::forget_length(table);
        if layout::category(table) < level && ffi::lua_getreadonly(thread, -1) == 0 {
            ffi::lua_pushvalue(thread, ffi::lua_upvalueindex(1));
            ffi::lua_pushvalue(thread, -2);
            ffi::lua_call(thread, 1, 0);
        }
    }
}

/// `__assign(function() return variable end, ...)`, which gives its other arguments back.
///
/// # Safety
/// Only Luau may call this, as a closure that `new_barriers` has made.
unsafe extern "C-unwind" fn assign(thread: *mut lua_State) -> c_int {
    // SAFETY: the argument is checked to be a Lua function. No script can name or reach `__assign`, so the function is
    // one that the compiler has put in an assignment to the one variable that the function reads.
    unsafe {
        let level = begin_barrier(thread);
        check_lua_function(thread);
        let value_count = ffi::lua_gettop(thread) - 1;
        let Some(variable) = layout::captured_variable(ffi::lua_topointer(thread, 1)) else {
            ffi::lua_getfenv(thread, 1);
            report_table(thread, level);
            ffi::lua_pop(thread, 1);
            return value_count;
        };
        if layout::category(variable) < level {
            ffi::lua_pushvalue(thread, ffi::lua_upvalueindex(2));
            ffi::lua_pushlightuserdata(thread, variable);
            ffi::lua_pushvalue(thread, 1);
            ffi::lua_call(thread, 2, 0);
        }
        value_count
    }
}

/// # Safety
/// A C function is running on `thread`.
unsafe fn check_lua_function(thread: *mut lua_State) {
    // SAFETY: a failed check raises an error, and does not return.
    unsafe {
        if ffi::lua_isLfunction(thread, 1) == 0 {
            ffi::luaL_typeerror(thread, 1, c"Lua function".as_ptr());
        }
    }
}

/// # Safety
/// Only Luau may call this, as a C function.
unsafe extern "C-unwind" fn set_level(thread: *mut lua_State) -> c_int {
    // SAFETY: every `u8` is a memory category, and `raw` is not kept.
    unsafe {
        let level = u8::try_from(ffi::luaL_checkinteger(thread, 1)).unwrap_or(u8::MAX);
        ffi::lua_setmemcat(thread, level.into());
        if let Some(raw) = raw_state(thread) {
            raw.level.set(level);
        }
    }
    0
}

/// # Safety
/// Only Luau may call this, as a C function.
unsafe extern "C-unwind" fn level_of(thread: *mut lua_State) -> c_int {
    // SAFETY: values of these three types are objects that Luau collects.
    unsafe {
        if !matches!(ffi::lua_type(thread, 1), ffi::LUA_TTABLE | ffi::LUA_TFUNCTION | ffi::LUA_TTHREAD) {
            return 0;
        }
        ffi::lua_pushnumber(thread, layout::category(ffi::lua_topointer(thread, 1)).into());
    }
    1
}

/// The copy gets the category of the original, because the two will exchange memory that Luau counts by category.
///
/// # Safety
/// Only Luau may call this, as a C function.
unsafe extern "C-unwind" fn copy_table(thread: *mut lua_State) -> c_int {
    // SAFETY: the argument is checked to be a table.
    unsafe {
        ffi::luaL_checktype(thread, 1, ffi::LUA_TTABLE);
        ffi::lua_setmemcat(thread, layout::category(ffi::lua_topointer(thread, 1)).into());
        ffi::lua_clonetable(thread, 1);
        ffi::lua_setmemcat(thread, raw_state(thread).map_or(0, |raw| raw.level.get()).into());
    }
    1
}

/// This takes no steps, so no limit can stop it halfway.
///
/// # Safety
/// Only Luau may call this, as a C function.
unsafe extern "C-unwind" fn restore_tables(thread: *mut lua_State) -> c_int {
    // SAFETY: the types, and that the collector is stopped, are checked. `Collector` never resumes the collector.
    unsafe {
        ffi::luaL_checktype(thread, 1, ffi::LUA_TTABLE);
        if ffi::lua_gc(thread, ffi::LUA_GCISRUNNING, 0) != 0 {
            ffi::luaL_typeerror(thread, 1, c"table of a VM with no incremental collector".as_ptr());
        }
        ffi::lua_pushnil(thread);
        while ffi::lua_next(thread, 1) != 0 {
            let are_tables = ffi::lua_istable(thread, -2) != 0 && ffi::lua_istable(thread, -1) != 0;
            if are_tables && ffi::lua_rawequal(thread, -2, -1) == 0 {
                layout::swap_tables(ffi::lua_topointer(thread, -2), ffi::lua_topointer(thread, -1));
            }
            ffi::lua_pop(thread, 1);
        }
        ffi::lua_cleartable(thread, 1);
    }
    0
}

/// # Safety
/// Only Luau may call this, as a C function.
unsafe extern "C-unwind" fn get_variable(thread: *mut lua_State) -> c_int {
    // SAFETY: the argument is checked. `lua_getupvalue` pushes a value only if it gives a name.
    unsafe {
        check_lua_function(thread);
        c_int::from(!ffi::lua_getupvalue(thread, 1, 1).is_null())
    }
}

/// # Safety
/// Only Luau may call this, as a C function.
unsafe extern "C-unwind" fn set_variable(thread: *mut lua_State) -> c_int {
    // SAFETY: the first argument is checked, and the stack is set to hold the value on top.
    unsafe {
        check_lua_function(thread);
        ffi::lua_settop(thread, 2);
        ffi::lua_setupvalue(thread, 1, 1);
    }
    0
}

/// # Safety
/// Only Luau may call this, as a C function.
unsafe extern "C-unwind" fn raw_metatable(thread: *mut lua_State) -> c_int {
    // SAFETY: the argument is checked. `lua_getmetatable` gives how many values it has pushed.
    unsafe {
        ffi::luaL_checktype(thread, 1, ffi::LUA_TTABLE);
        ffi::lua_getmetatable(thread, 1)
    }
}
