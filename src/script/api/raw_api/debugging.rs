//! Luau's breakpoints, and the variables of a call in progress. Only a debugger's VM uses them.

use std::ffi::{CStr, c_char, c_int};

use mlua::{Function, Lua, Table, Value as LuaValue, ffi, lua_State};

/// The key in Lua's registry of the function that a breakpoint calls.
const HANDLER_KEY: &CStr = c"bosswright.on_breakpoint";

/// A call of a Lua function that is in progress.
pub(in crate::script) struct Call {
    pub(in crate::script) function: Function,
    pub(in crate::script) line: usize,
    /// The locals of enclosing blocks that the function uses, and then its own locals that are in scope.
    pub(in crate::script) variables: Vec<(String, LuaValue)>,
    /// How many of `variables` belong to enclosing blocks.
    pub(in crate::script) upvalue_count: usize,
}

/// From now on, each breakpoint calls `handler`. An error of the handler is dropped.
pub(in crate::script) fn call_on_breakpoints(lua: &Lua, handler: Function) -> mlua::Result<()> {
    // SAFETY: `thread` is a live thread of this VM with `handler` on top of its stack, and mlua does not use this
    // callback.
    unsafe {
        lua.exec_raw(handler, |thread| {
            ffi::lua_setfield(thread, ffi::LUA_REGISTRYINDEX, HANDLER_KEY.as_ptr());
            (*ffi::lua_callbacks(thread)).debugbreak = Some(reach_breakpoint);
        })
    }
}

/// # Safety
/// Only Luau may call this, with the thread that has reached a breakpoint.
unsafe extern "C-unwind" fn reach_breakpoint(thread: *mut lua_State, _: *mut ffi::lua_Debug) {
    // SAFETY: Luau gives a hook room for 20 values, and puts the top of the stack back afterwards.
    unsafe {
        ffi::lua_getfield(thread, ffi::LUA_REGISTRYINDEX, HANDLER_KEY.as_ptr());
        ffi::lua_pcall(thread, 0, 0, 0);
    }
}

/// Sets a breakpoint at `line` of a file's `code`, and so in every function that the code makes.
pub(in crate::script) fn set_breakpoint(lua: &Lua, code: &Function, line: usize) -> mlua::Result<()> {
    let line = c_int::try_from(line).map_err(mlua::Error::runtime)?;
    // SAFETY: `code` is on top of the stack of a live thread, and is checked to be written in Lua.
    unsafe {
        lua.exec_raw(code, |thread| {
            if ffi::lua_isLfunction(thread, -1) != 0 {
                ffi::lua_breakpoint(thread, -1, line, 1);
            }
        })
    }
}

/// The call at `level` of the running thread, where 0 is the innermost. `None` past the outermost. A function that is
/// not written in Lua has line 0 and no variables.
pub(in crate::script) fn call_at_level(lua: &Lua, level: c_int) -> mlua::Result<Option<Call>> {
    const VALUES: c_int = 1;
    const FUNCTION: c_int = 2;
    let mut names = Vec::new();
    let mut line = 0;
    let mut upvalue_count = 0;
    // SAFETY: `exec_raw` runs the closure as a C function, which starts with an empty stack and has room for 20 values.
    // All zeros are a valid `lua_Debug`. `lua_getinfo` pushes the function if it succeeds. `lua_getupvalue` and
    // `lua_getlocal` each push one value if they give a name, and the name lives as long as the function does.
    let (values, function): (Table, Option<Function>) = unsafe {
        lua.exec_raw((), |thread| {
            ffi::lua_createtable(thread, 0, 0);
            let mut record: ffi::lua_Debug = std::mem::zeroed();
            let is_found = ffi::lua_getinfo(thread, level, c"lf".as_ptr(), &mut record) != 0;
            if !is_found || ffi::lua_isLfunction(thread, FUNCTION) == 0 {
                return;
            }
            line = record.currentline.max(0) as usize;
            let mut keep_pushed_value = |name: *const c_char| {
                if name.is_null() {
                    return false;
                }
                names.push(CStr::from_ptr(name).to_string_lossy().into_owned());
                ffi::lua_rawseti_(thread, VALUES, names.len() as c_int);
                true
            };
            while keep_pushed_value(ffi::lua_getupvalue(thread, FUNCTION, upvalue_count + 1)) {
                upvalue_count += 1;
            }
            let mut local_count = 0;
            while keep_pushed_value(ffi::lua_getlocal(thread, level, local_count + 1)) {
                local_count += 1;
            }
        })?
    };
    let Some(function) = function else { return Ok(None) };
    let mut variables = Vec::new();
    for (index, name) in names.into_iter().enumerate() {
        variables.push((name, values.raw_get(index + 1)?));
    }
    Ok(Some(Call { function, line, variables, upvalue_count: upvalue_count as usize }))
}
