//! What Luau calls by itself: on every step, and for every new object.

use std::ffi::{c_int, c_void};

use mlua::{Lua, ffi, lua_State};

use super::{RawState, raw_state};

pub(super) type Interrupt = unsafe extern "C-unwind" fn(*mut lua_State, c_int);

/// What Luau gives an interrupt in place of the collector's state, when a script has taken a step.
const NOT_COLLECTING: c_int = -1;
/// What `lua_totalbytes` takes in place of one category of memory.
const ALL_CATEGORIES: c_int = -1;

/// Counts a step. Most steps end here, and never reach mlua's interrupt.
///
/// # Safety
/// Only Luau may call this, with the thread that it has interrupted.
pub(super) unsafe extern "C-unwind" fn step(thread: *mut lua_State, collector_state: c_int) {
    // The collector interrupts too, at moments that depend on earlier fights, so its interrupts must not count.
    if collector_state >= 0 {
        return;
    }
    // SAFETY: `thread` is live, and `raw` is not kept.
    let Some(raw) = (unsafe { raw_state(thread) }) else { return };
    if !raw.state.meter.tick_fast() {
        // SAFETY: `thread` is the thread that Luau has interrupted.
        unsafe { step_and_check_limits(thread, raw) };
    }
}

/// # Safety
/// `thread` is the live thread that Luau has interrupted.
#[inline(never)]
unsafe fn step_and_check_limits(thread: *mut lua_State, raw: &RawState) {
    let meter = &raw.state.meter;
    // SAFETY: `thread` is live.
    let heap_bytes = unsafe { ffi::lua_totalbytes(thread, ALL_CATEGORIES) };
    if meter.skip_limit_check(heap_bytes) && meter.tick_fast() {
        return;
    }
    // SAFETY: mlua's interrupt gets the arguments that Luau would have given it.
    unsafe { (raw.full_step)(thread, NOT_COLLECTING) };
}

/// From now on, adds each new table, function and coroutine to the VM's `CreationOrder`. mlua has no way to.
pub(in crate::script) fn track_creation(lua: &Lua) -> mlua::Result<()> {
    // SAFETY: `thread` is a live thread of this VM, and mlua does not use this callback.
    unsafe { lua.exec_raw((), |thread| (*ffi::lua_callbacks(thread)).onallocate = Some(allocated)) }
}

/// # Safety
/// Only Luau may call this, with the thread that has made the object.
unsafe extern "C-unwind" fn allocated(
    thread: *mut lua_State,
    block: *mut c_void,
    _old_size: usize,
    _new_size: usize,
    _category: u8,
    kind: c_int,
    _tag: c_int,
) {
    if !matches!(kind, ffi::LUA_TTABLE | ffi::LUA_TFUNCTION | ffi::LUA_TTHREAD) {
        return;
    }
    // SAFETY: `thread` is live, and `raw` is not kept. Only the address of `block` is used.
    if let Some(raw) = unsafe { raw_state(thread) } {
        raw.state.creation.add(block.addr());
    }
}
