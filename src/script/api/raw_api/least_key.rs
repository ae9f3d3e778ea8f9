//! Finds the first key of a table in sorted order, without a sort.
//!
//! A loop that empties a table with `next(t)` asks once for each key. Nothing tells whether keys were added between two
//! calls, so each call looks at every key, and the look must cost far less than a step of Lua.

use std::ffi::c_int;

use mlua::{Function, Lua, ffi};

/// The Lua function `least_key(table)`. It gives the least number among the keys, or else the least text, or else nil,
/// and then how many keys there are.
pub(in crate::script) fn least_key_function(lua: &Lua) -> mlua::Result<Function> {
    // SAFETY: `least_key` keeps to Luau's protocol for C functions.
    unsafe { lua.create_c_function(least_key) }
}

/// # Safety
/// Only Luau may call this, as a C function.
unsafe extern "C-unwind" fn least_key(state: *mut ffi::lua_State) -> c_int {
    const TABLE: c_int = 1;
    const LEAST: c_int = 2;
    const KEY: c_int = 3;
    // SAFETY: the argument is checked to be a table, and the stack never holds more than four values. Only two numbers
    // or two texts are compared, which runs no Lua, so the table cannot change during the walk.
    unsafe {
        ffi::luaL_checktype(state, TABLE, ffi::LUA_TTABLE);
        ffi::lua_settop(state, TABLE);
        ffi::lua_pushnil(state);
        let mut least_type = ffi::LUA_TNIL;
        let mut count = 0.0;
        let mut position = ffi::lua_rawiter(state, TABLE, 0);
        while position >= 0 {
            count += 1.0;
            let key_type = ffi::lua_type(state, KEY);
            let is_least = match (key_type, least_type) {
                (ffi::LUA_TNUMBER, ffi::LUA_TNUMBER) | (ffi::LUA_TSTRING, ffi::LUA_TSTRING) => {
                    ffi::lua_lessthan(state, KEY, LEAST) != 0
                }
                (ffi::LUA_TNUMBER, _) | (ffi::LUA_TSTRING, ffi::LUA_TNIL) => true,
                _ => false,
            };
            if is_least {
                least_type = key_type;
                ffi::lua_pushvalue(state, KEY);
                ffi::lua_replace(state, LEAST);
            }
            ffi::lua_settop(state, LEAST);
            position = ffi::lua_rawiter(state, TABLE, position);
        }
        ffi::lua_pushnumber(state, count);
    }
    2
}
