//! Plain values, to and from Lua's stack.

use std::borrow::Borrow;
use std::ffi::c_int;

use mlua::{LightUserData, Table, ffi, lua_State};

use crate::script::sandbox::data::Plain;
use crate::script::sandbox::handles::actor_handle;

const MAX_FLAT_ITEMS: usize = 32;

/// # Safety
/// `state` is a live thread with room for two values, inside a protected call.
#[inline]
pub(super) unsafe fn push(state: *mut lua_State, value: &Plain) {
    // SAFETY: as the caller promises. Luau copies the text.
    unsafe {
        match value {
            Plain::Nil => ffi::lua_pushnil(state),
            Plain::Flag(flag) => ffi::lua_pushboolean(state, (*flag).into()),
            Plain::Number(number) => ffi::lua_pushnumber(state, *number),
            Plain::Text(text) => ffi::lua_pushlstring_(state, text.as_ptr().cast(), text.len()),
            Plain::Handle(handle) => ffi::lua_pushlightuserdata(state, handle.0),
            Plain::Actors(actors) => push_list(state, actors.iter().map(|actor| Plain::Handle(actor_handle(*actor)))),
            Plain::List(items) => push_list(state, items.iter()),
            Plain::Names(names) => push_list(state, names.iter().map(|name| Plain::Text((*name).into()))),
        }
    }
}

/// # Safety
/// As `push`, and no item is itself a list.
unsafe fn push_list<'a>(state: *mut lua_State, items: impl ExactSizeIterator<Item = impl Borrow<Plain<'a>>>) {
    // SAFETY: as the caller promises.
    unsafe {
        ffi::lua_createtable(state, items.len() as c_int, 0);
        for (place, item) in (1..).zip(items) {
            push(state, item.borrow());
            ffi::lua_rawseti_(state, -2, place);
        }
    }
}

/// `None` for a value that is not plain, and for text that is not UTF-8.
///
/// # Safety
/// `state` is a live thread, and the value at `place` stays there for as long as the result is kept.
#[inline]
pub(super) unsafe fn peek<'a>(state: *mut lua_State, place: c_int) -> Option<Plain<'a>> {
    // SAFETY: each reader is called for its own type, so none converts or allocates.
    unsafe {
        Some(match ffi::lua_type(state, place) {
            ffi::LUA_TNIL => Plain::Nil,
            ffi::LUA_TBOOLEAN => Plain::Flag(ffi::lua_toboolean(state, place) != 0),
            ffi::LUA_TNUMBER => Plain::Number(ffi::lua_tonumber(state, place)),
            ffi::LUA_TLIGHTUSERDATA => Plain::Handle(LightUserData(ffi::lua_tolightuserdata(state, place))),
            ffi::LUA_TSTRING => {
                let mut length = 0;
                let bytes = ffi::lua_tolstring(state, place, &raw mut length).cast();
                Plain::Text(str::from_utf8(std::slice::from_raw_parts(bytes, length)).ok()?.into())
            }
            _ => return None,
        })
    }
}

/// `None` unless the value at `place` is a short list of plain values, and not empty.
///
/// # Safety
/// As `peek`, with room for two values. The list must not change for as long as the result is kept.
unsafe fn peek_list<'a>(state: *mut lua_State, place: c_int) -> Option<Vec<Plain<'a>>> {
    // SAFETY: the list keeps its texts alive. The caller trims the stack.
    unsafe {
        let (top, mut items) = (ffi::lua_gettop(state), Vec::with_capacity(8));
        let mut next = (ffi::lua_type(state, place) == ffi::LUA_TTABLE).then(|| ffi::lua_rawiter(state, place, 0))?;
        while next >= 0 {
            items.push(peek(state, top + 2)?);
            let is_next = matches!(peek(state, top + 1), Some(Plain::Number(key)) if key == items.len() as f64);
            (is_next && items.len() <= MAX_FLAT_ITEMS).then(|| ffi::lua_settop(state, top))?;
            next = ffi::lua_rawiter(state, place, next);
        }
        (!items.is_empty()).then_some(items)
    }
}

/// Shows `visit` a table's entries in no set order. It gives `None` at the first that is not a plain value or a list
/// of them under a name, or for which `visit` does. `visit` must not call Lua.
pub(in crate::script) fn visit_flat(table: &Table, mut visit: impl FnMut(&str, &Plain) -> Option<()>) -> Option<()> {
    table.weak_lua().try_upgrade()?.exec_raw_lua(|lua| {
        let state = lua.state();
        // SAFETY: the stack has room for the table and two entries, and is left as it was. Nothing here can raise an error.
        unsafe {
            let top = ffi::lua_gettop(state);
            (ffi::lua_checkstack(state, 5) != 0).then(|| lua.push(table).ok())??;
            let (mut next, mut seen) = (ffi::lua_rawiter(state, top + 1, 0), Some(()));
            while next >= 0 && seen.is_some() {
                let value = peek(state, top + 3).or_else(|| peek_list(state, top + 3).map(Plain::List));
                seen = match (peek(state, top + 2), value) {
                    (Some(Plain::Text(key)), Some(value)) => visit(&key, &value),
                    _ => None,
                };
                ffi::lua_settop(state, top + 1);
                next = ffi::lua_rawiter(state, top + 1, next);
            }
            ffi::lua_settop(state, top);
            seen
        }
    })
}
