//! What scripts do most, served without mlua's wrappers: a step, a read of a field, and handing over a flat table.
//! Through the wrappers these are a third of what a Lua ruleset costs. Luau's report of each new object is heard here
//! too, since mlua has no way to.
//!
//! Invariant: the main thread's data points at the `Shortcuts` in the VM's app data. Nothing removes or replaces that,
//! and mlua drops it only after it has closed the VM. `build.rs` has Luau raise errors as C++ exceptions, so one that
//! passes through these functions ends their borrows.

#![expect(unsafe_code, reason = "measured: see the module's comment")]

use std::ffi::{c_int, c_void};
use std::rc::Rc;

use mlua::{Function, LightUserData, Lua, LuaString, Table, ffi, lua_State};
use rustc_hash::FxHashMap;

use super::bind::{field_names, read_field};
use super::data::Plain;
use super::handles::{actor_handle, handle_actor};
use super::meter::price;
use super::shared::Shared;

type Interrupt = unsafe extern "C-unwind" fn(*mut lua_State, c_int);

struct Shortcuts {
    shared: Rc<Shared>,
    /// mlua's own, which runs the closure given to `set_interrupt` and can raise its error.
    full_step: Interrupt,
    /// An actor's fields and the battle's, by the address of the name. Lua has one string for each text, and the one
    /// kept here holds that address.
    slots: [FxHashMap<usize, (usize, LuaString)>; 2],
}

/// Puts `step` in front of the interrupt that `lua` has. Call it once, before `index_function`.
pub(super) fn install(lua: &Lua, shared: &Rc<Shared>) -> mlua::Result<()> {
    let [of_actor, of_battle] = field_names(shared.vocabulary()).map(|names| {
        let slot = |(slot, name)| {
            let name = lua.create_string(name)?;
            Ok((address_of(lua, &name)?, (slot, name)))
        };
        names.into_iter().enumerate().map(slot).collect::<mlua::Result<_>>()
    });
    let slots = [of_actor?, of_battle?];
    // SAFETY: `state` is a live thread of this VM. The `Rc` in the app data keeps the pointer valid: the invariant.
    unsafe {
        lua.exec_raw((), |state| {
            let callbacks = ffi::lua_callbacks(state);
            let Some(full_step) = (*callbacks).interrupt else { return };
            let shortcuts = Rc::new(Shortcuts { shared: Rc::clone(shared), full_step, slots });
            ffi::lua_setthreaddata(ffi::lua_mainthread(state), Rc::as_ptr(&shortcuts).cast_mut().cast());
            lua.set_app_data(shortcuts);
            (*callbacks).interrupt = Some(step);
        })
    }
}

/// As `lua_topointer` gives it. mlua's `to_pointer` gives that of the text.
fn address_of(lua: &Lua, name: &LuaString) -> mlua::Result<usize> {
    let mut address = 0;
    // SAFETY: the string is the one value on the stack.
    unsafe { lua.exec_raw(name, |state| address = ffi::lua_topointer(state, 1).addr()).map(|()| address) }
}

/// Adds each new table, function and coroutine to the VM's `CreationOrder`.
pub(super) fn track_creation(lua: &Lua) -> mlua::Result<()> {
    // SAFETY: `state` is a live thread of this VM, and mlua does not use this callback.
    unsafe { lua.exec_raw((), |state| (*ffi::lua_callbacks(state)).onallocate = Some(allocated)) }
}

/// By name: methods, and the functions that read the fields that have no slot.
type Members = (Table, Table);

/// The `__index` of handles. `refuse` is called with the handle and a key that no table has.
pub(super) fn index_function(lua: &Lua, actor: Members, battle: Members, refuse: Function) -> mlua::Result<Function> {
    let upvalues = (actor.0, actor.1, battle.0, battle.1, refuse);
    // SAFETY: the stack holds exactly the five upvalues that `index` reads, and their types are as it expects.
    unsafe { lua.exec_raw(upvalues, |state| ffi::lua_pushcclosure(state, index, 5)) }
}

/// # Safety
/// `state` is a live thread, and the result is not kept past the call from Lua.
#[inline]
unsafe fn shortcuts<'a>(state: *mut lua_State) -> Option<&'a Shortcuts> {
    // SAFETY: the data is null until `install` sets it, and from then on the invariant holds.
    unsafe {
        let of = |thread| ffi::lua_getthreaddata(thread).cast::<Shortcuts>().as_ref();
        of(state).or_else(|| of(ffi::lua_mainthread(state)))
    }
}

unsafe extern "C-unwind" fn step(state: *mut lua_State, gc_state: c_int) {
    // SAFETY: Luau calls this with a live thread, and `full_step` gets the arguments that Luau would have given it.
    unsafe {
        // The collector interrupts too, at moments that depend on earlier fights.
        if gc_state < 0
            && let Some(shortcuts) = shortcuts(state)
            && !shortcuts.shared.meter.tick_quietly(|| ffi::lua_totalbytes(state, -1))
        {
            (shortcuts.full_step)(state, gc_state);
        }
    }
}

unsafe extern "C-unwind" fn allocated(
    state: *mut lua_State,
    block: *mut c_void,
    _old_size: usize,
    _new_size: usize,
    _category: u8,
    kind: c_int,
    _tag: c_int,
) {
    if matches!(kind, ffi::LUA_TTABLE | ffi::LUA_TFUNCTION | ffi::LUA_TTHREAD)
        // SAFETY: Luau calls this with the live thread that made the object. The block is never read.
        && let Some(shortcuts) = unsafe { shortcuts(state) }
    {
        shortcuts.shared.creation.add(block.addr());
    }
}

unsafe extern "C-unwind" fn index(state: *mut lua_State) -> c_int {
    const HANDLE: c_int = 1;
    const KEY: c_int = 2;
    // SAFETY: only Luau can call a handle's `__index`. It gives a handle and a key, and room for 20 more values.
    unsafe {
        let actor = handle_actor(LightUserData(ffi::lua_tolightuserdata(state, HANDLE)));
        if let Some(Shortcuts { shared, slots, .. }) = shortcuts(state)
            && let Some((slot, _)) = slots[usize::from(actor.is_none())].get(&ffi::lua_topointer(state, KEY).addr())
            && let Ok(battle) = shared.battle.try_borrow()
            && let Some(value) = battle.as_ref().and_then(|battle| read_field(battle, actor, *slot))
        {
            let items = if let Plain::Actors(actors) = &value { price::VALUE + actors.len() as u64 } else { 0 };
            shared.meter.charge(price::CROSSING + items);
            push(state, &value);
            return 1;
        }
        let [methods, readers, refuse] = if actor.is_some() { [1, 2, 5] } else { [3, 4, 5] }.map(ffi::lua_upvalueindex);
        ffi::lua_pushvalue(state, KEY);
        if ffi::lua_rawget(state, methods) == ffi::LUA_TFUNCTION {
            return 1;
        }
        ffi::lua_pushvalue(state, KEY);
        if ffi::lua_rawget(state, readers) != ffi::LUA_TFUNCTION {
            ffi::lua_pushvalue(state, refuse);
        }
        ffi::lua_pushvalue(state, HANDLE);
        ffi::lua_pushvalue(state, KEY);
        ffi::lua_call(state, 2, 1);
        1
    }
}

/// # Safety
/// `state` is a live thread with room for two values, inside a protected call.
#[inline]
unsafe fn push(state: *mut lua_State, value: &Plain) {
    // SAFETY: as the caller promises. Luau copies the text.
    unsafe {
        match value {
            Plain::Nil => ffi::lua_pushnil(state),
            Plain::Flag(flag) => ffi::lua_pushboolean(state, (*flag).into()),
            Plain::Number(number) => ffi::lua_pushnumber(state, *number),
            Plain::Text(text) => ffi::lua_pushlstring_(state, text.as_ptr().cast(), text.len()),
            Plain::Handle(handle) => ffi::lua_pushlightuserdata(state, handle.0),
            Plain::Actors(actors) => push_list(state, actors.iter().map(|actor| Plain::Handle(actor_handle(*actor)))),
            Plain::Names(names) => push_list(state, names.iter().map(|name| Plain::Text((*name).into()))),
        }
    }
}

/// # Safety
/// As `push`, and no item is itself a list.
unsafe fn push_list<'a>(state: *mut lua_State, items: impl ExactSizeIterator<Item = Plain<'a>>) {
    // SAFETY: as the caller promises.
    unsafe {
        ffi::lua_createtable(state, items.len() as c_int, 0);
        for (place, item) in (1..).zip(items) {
            push(state, &item);
            ffi::lua_rawseti_(state, -2, place);
        }
    }
}

/// `None` for a value that is not plain, and for text that is not UTF-8.
///
/// # Safety
/// `state` is a live thread, and the value at `place` stays there for as long as the result is kept.
#[inline]
unsafe fn peek<'a>(state: *mut lua_State, place: c_int) -> Option<Plain<'a>> {
    // SAFETY: each reader is called for its own type, so none converts or allocates.
    unsafe {
        Some(match ffi::lua_type(state, place) {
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

/// Shows `visit` a table's entries in no set order. It gives `None` at the first that is not a plain value under a
/// name, or for which `visit` does. `visit` must not call Lua.
pub(super) fn visit_flat(table: &Table, mut visit: impl FnMut(&str, Plain) -> Option<()>) -> Option<()> {
    table.weak_lua().try_upgrade()?.exec_raw_lua(|lua| {
        let state = lua.state();
        // SAFETY: the stack has room for the table and one entry, and is left as it was. Nothing here can raise an error.
        unsafe {
            let top = ffi::lua_gettop(state);
            (ffi::lua_checkstack(state, 3) != 0).then(|| lua.push(table).ok())??;
            let (mut next, mut seen) = (ffi::lua_rawiter(state, top + 1, 0), Some(()));
            while next >= 0 && seen.is_some() {
                seen = match (peek(state, top + 2), peek(state, top + 3)) {
                    (Some(Plain::Text(key)), Some(value)) => visit(&key, value),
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
