//! What scripts do most, served without mlua's wrappers: a step, a read of a field, a simple call, and handing over
//! a flat table. Through the wrappers these are a third of what a Lua ruleset costs. Luau's report of each new
//! object is heard here too, since mlua has no way to.
//!
//! Invariant: the main thread's data points at the `Shortcuts` in the VM's app data. Nothing removes or replaces that,
//! and mlua drops it only after it has closed the VM. `build.rs` has Luau raise errors as C++ exceptions, so one that
//! passes through these functions ends their borrows.

#![expect(unsafe_code, reason = "measured: see the module's comment")]

mod calls;
mod loan;
mod values;

use std::ffi::{c_int, c_void};
use std::rc::Rc;

use mlua::{Lua, LuaString, ffi, lua_State};
use rustc_hash::FxHashMap;

pub(in crate::script) use self::calls::{index_function, instantiate_function, with_quick_answer};
pub(in crate::script) use self::loan::Loan;
pub(in crate::script) use self::values::visit_flat;
use crate::script::api::bind::{Field, fields};
use crate::script::api::state::VmState;

type Interrupt = unsafe extern "C-unwind" fn(*mut lua_State, c_int);

struct Shortcuts {
    shared: Rc<VmState>,
    /// mlua's own, which runs the closure given to `set_interrupt` and can raise its error.
    full_step: Interrupt,
    /// An actor's fields and the battle's, by the address of the name. Lua has one string for each text, and the one
    /// kept here holds that address.
    fields: [FxHashMap<usize, (Field, LuaString)>; 2],
}

/// Puts `step` in front of the interrupt that `lua` has. Call it once, before `index_function`.
pub(in crate::script) fn install(lua: &Lua, shared: &Rc<VmState>) -> mlua::Result<()> {
    let [of_actor, of_battle] = fields(shared.vocabulary()).map(|fields| {
        let entry = |(name, field)| {
            let name = lua.create_string(name)?;
            Ok((address_of(lua, &name)?, (field, name)))
        };
        fields.into_iter().map(entry).collect::<mlua::Result<_>>()
    });
    let fields = [of_actor?, of_battle?];
    // SAFETY: `state` is a live thread of this VM. The `Rc` in the app data keeps the pointer valid: the invariant.
    unsafe {
        lua.exec_raw((), |state| {
            let callbacks = ffi::lua_callbacks(state);
            let Some(full_step) = (*callbacks).interrupt else { return };
            let shortcuts = Rc::new(Shortcuts { shared: Rc::clone(shared), full_step, fields });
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
pub(in crate::script) fn track_creation(lua: &Lua) -> mlua::Result<()> {
    // SAFETY: `state` is a live thread of this VM, and mlua does not use this callback.
    unsafe { lua.exec_raw((), |state| (*ffi::lua_callbacks(state)).onallocate = Some(allocated)) }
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
    // SAFETY: Luau calls this with a live thread.
    unsafe {
        // The collector interrupts too, at moments that depend on earlier fights.
        if gc_state < 0 && !shortcuts(state).is_some_and(|it| it.shared.meter.tick_quietly()) {
            step_with_a_look(state);
        }
    }
}

/// # Safety
/// `state` is the live thread that Luau has interrupted.
#[inline(never)]
unsafe fn step_with_a_look(state: *mut lua_State) {
    // SAFETY: `full_step` gets the arguments that Luau would have given it.
    unsafe {
        if let Some(Shortcuts { shared, full_step, .. }) = shortcuts(state)
            && !(shared.meter.skip_look(ffi::lua_totalbytes(state, -1)) && shared.meter.tick_quietly())
        {
            full_step(state, -1);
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
