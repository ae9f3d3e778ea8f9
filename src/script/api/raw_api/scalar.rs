//! Reading a flag, a number, a text or a handle from Lua's stack.

use std::ffi::c_int;

use mlua::{LightUserData, ffi, lua_State};

pub(super) enum Scalar<'a> {
    Flag(bool),
    Number(f64),
    Text(&'a str),
    Handle(LightUserData),
}

/// `None` for any other value, and for text that is not UTF-8.
///
/// # Safety
/// `thread` is a live thread, and the value at `index` stays on its stack for as long as the result is kept.
#[inline]
pub(super) unsafe fn read_scalar<'a>(thread: *mut lua_State, index: c_int) -> Option<Scalar<'a>> {
    // SAFETY: each reader is called for its own type, so none converts or allocates. The caller keeps the text alive.
    unsafe {
        match ffi::lua_type(thread, index) {
            ffi::LUA_TBOOLEAN => Some(Scalar::Flag(ffi::lua_toboolean(thread, index) != 0)),
            ffi::LUA_TNUMBER => Some(Scalar::Number(ffi::lua_tonumber(thread, index))),
            ffi::LUA_TLIGHTUSERDATA => Some(Scalar::Handle(LightUserData(ffi::lua_tolightuserdata(thread, index)))),
            ffi::LUA_TSTRING => {
                let mut length = 0;
                let start = ffi::lua_tolstring(thread, index, &raw mut length);
                let bytes = std::slice::from_raw_parts(start.cast(), length);
                Some(Scalar::Text(str::from_utf8(bytes).ok()?))
            }
            _ => None,
        }
    }
}
