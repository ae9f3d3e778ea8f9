//! Running a file's code again with globals of its own. mlua can copy a function, but only at several times the cost.

use std::ffi::c_int;

use mlua::{Function, Lua, ffi, lua_State};

/// The Lua function `instantiate(code, globals, may_inline)`. It gives a copy of the Lua function `code` that runs in
/// the table `globals`. With `may_inline`, Luau takes the standard functions among those globals to be its own.
pub(in crate::script) fn instantiate_function(lua: &Lua) -> mlua::Result<Function> {
    // SAFETY: `instantiate` keeps to Luau's rules for a C function, whatever its arguments are.
    unsafe { lua.create_c_function(instantiate) }
}

/// # Safety
/// Only Luau may call this, as a C function.
unsafe extern "C-unwind" fn instantiate(thread: *mut lua_State) -> c_int {
    const CODE: c_int = 1;
    const GLOBALS: c_int = 2;
    const MAY_INLINE: c_int = 3;
    // SAFETY: a C function has room for 20 more values. Luau's own checks of its API are off, so the two types that
    // the calls rely on are checked first. A failed check raises an error, and does not return.
    unsafe {
        if ffi::lua_isLfunction(thread, CODE) == 0 {
            ffi::luaL_typeerror(thread, CODE, c"Lua function".as_ptr());
        }
        ffi::luaL_checktype(thread, GLOBALS, ffi::LUA_TTABLE);
        ffi::lua_setsafeenv(thread, GLOBALS, ffi::lua_toboolean(thread, MAY_INLINE));
        ffi::lua_clonefunction(thread, CODE);
        ffi::lua_pushvalue(thread, GLOBALS);
        ffi::lua_setfenv(thread, -2);
    }
    1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_lua_function_and_a_table_are_taken() {
        let lua = Lua::new();
        lua.globals().set("instantiate", instantiate_function(&lua).unwrap()).unwrap();
        for arguments in ["", "1, {}", "print, {}", "function() end", "function() end, 'text'"] {
            let error = lua.load(format!("instantiate({arguments})")).exec().unwrap_err();
            assert!(error.to_string().contains("expected"), "{arguments}: {error}");
        }
        assert_eq!(lua.load("instantiate(function() return x end, { x = 7 })()").eval::<i64>().unwrap(), 7);
    }
}
