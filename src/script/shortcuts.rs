//! The two things that scripts do most, a step and a read of an actor's number, served without mlua's callback wrapper.
//! Through the wrapper they are a quarter of what a boss with function rules costs (`overhead/lua`).
//! Luau's report of each new object is heard here too, since mlua has no way to.
//!
//! Invariant: the main thread's data points at the `Shortcuts` in the VM's app data. Nothing removes or replaces that,
//! and mlua drops it only after it has closed the VM. The C functions here hold no borrow and nothing that needs dropping
//! while they call anything that can raise a Lua error.

#![expect(unsafe_code, reason = "measured: see the module's comment")]

use std::ffi::{c_int, c_void};
use std::rc::Rc;

use mlua::{Function, LightUserData, Lua, Table, ffi, lua_State};

use super::bind::actor_number;
use super::handles::handle_actor;
use super::shared::Shared;

type Interrupt = unsafe extern "C-unwind" fn(*mut lua_State, c_int);

struct Shortcuts {
    shared: Rc<Shared>,
    /// mlua's own, which runs the closure given to `set_interrupt` and can raise its error.
    full_step: Interrupt,
}

/// Puts `step` in front of the interrupt that `lua` has. Call it once, before `index_function`.
pub(super) fn install(lua: &Lua, shared: &Rc<Shared>) -> mlua::Result<()> {
    // SAFETY: `state` is a live thread of this VM. The `Rc` in the app data keeps the pointer valid: the invariant.
    unsafe {
        lua.exec_raw((), |state| {
            let callbacks = ffi::lua_callbacks(state);
            let Some(full_step) = (*callbacks).interrupt else { return };
            let shortcuts = Rc::new(Shortcuts { shared: Rc::clone(shared), full_step });
            ffi::lua_setthreaddata(ffi::lua_mainthread(state), Rc::as_ptr(&shortcuts).cast_mut().cast());
            lua.set_app_data(shortcuts);
            (*callbacks).interrupt = Some(step);
        })
    }
}

/// Adds each new table, function and coroutine to the VM's `CreationOrder`.
pub(super) fn track_creation(lua: &Lua) -> mlua::Result<()> {
    // SAFETY: `state` is a live thread of this VM, and mlua does not use this callback.
    unsafe { lua.exec_raw((), |state| (*ffi::lua_callbacks(state)).onallocate = Some(allocated)) }
}

/// By name: methods, or for an actor slots for `actor_number` too; and the functions that read its other fields.
type Members = (Table, Table);

/// The `__index` of handles. `refuse` is called with the handle and a key that no table has.
pub(super) fn index_function(lua: &Lua, actor: Members, battle: Members, refuse: Function) -> mlua::Result<Function> {
    let upvalues = (actor.0, actor.1, battle.0, battle.1, refuse);
    // SAFETY: the stack holds exactly the five upvalues that `index` reads, and their types are as it expects.
    unsafe { lua.exec_raw(upvalues, |state| ffi::lua_pushcclosure(state, index, 5)) }
}

/// # Safety
/// `state` is a live thread, and the result is not kept past the call from Lua.
unsafe fn shortcuts<'a>(state: *mut lua_State) -> Option<&'a Shortcuts> {
    // SAFETY: the data is null until `install` sets it, and from then on the invariant holds.
    unsafe { ffi::lua_getthreaddata(ffi::lua_mainthread(state)).cast::<Shortcuts>().as_ref() }
}

unsafe extern "C-unwind" fn step(state: *mut lua_State, gc_state: c_int) {
    // SAFETY: Luau calls this with a live thread, and `full_step` gets the arguments that Luau would have given it.
    unsafe {
        // The collector interrupts too, at moments that depend on earlier fights.
        if gc_state < 0
            && let Some(shortcuts) = shortcuts(state)
            && !shortcuts.shared.meter.tick_quietly()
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
    // SAFETY: the stack is set to a handle and a key, and Luau gives a C function room for 20 more values.
    unsafe {
        ffi::lua_settop(state, KEY);
        let actor = handle_actor(LightUserData(ffi::lua_tolightuserdata(state, HANDLE)));
        let [members, readers, refuse] = if actor.is_some() { [1, 2, 5] } else { [3, 4, 5] }.map(ffi::lua_upvalueindex);
        ffi::lua_pushvalue(state, KEY);
        match ffi::lua_rawget(state, members) {
            ffi::LUA_TFUNCTION => return 1,
            ffi::LUA_TNUMBER => {
                let slot = ffi::lua_tonumber(state, -1) as usize;
                let number = actor.zip(shortcuts(state)).and_then(|(actor, it)| actor_number(&it.shared, actor, slot));
                if let Some(number) = number {
                    ffi::lua_pushnumber(state, number);
                    return 1;
                }
            }
            _ => {}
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
