//! The crate's only `unsafe` code: what scripts do most, served through Luau's C API without mlua's wrappers.
//!
//! | File | Serves |
//! |---|---|
//! | `barriers`, `layout` | a write to a table or a variable, and its undoing |
//! | `callbacks` | a step, and Luau's report of each new object |
//! | `debugging` | breakpoints and the locals of a call, which mlua does not offer |
//! | `fields` | the read of a field, such as `self.hp` |
//! | `flat_tables` | the copy of a small table, such as an action |
//! | `instantiate` | a file's code with globals of its own |
//! | `loan` | the battle, lent to the bindings |
//!
//! Through mlua's wrappers, a fight of the d20 ruleset takes 17% more instructions for its steps, 36% more for its fields
//! and 22% more for its flat tables. Two invariants hold throughout:
//!
//! 1. The main thread's data points at the [`RawState`] in the VM's app data. Nothing removes or replaces either, and
//!    mlua drops the app data only after it has closed the VM.
//! 2. Luau raises errors as C++ exceptions, as `build.rs` sets, so an error that passes through a Rust function drops
//!    the function's locals.

#![expect(unsafe_code, reason = "measured: see the module's comment")]

mod barriers;
mod callbacks;
mod debugging;
mod fields;
mod flat_tables;
mod instantiate;
mod layout;
mod least_key;
mod loan;
mod scalar;

use std::cell::Cell;
use std::rc::Rc;

use mlua::{Lua, ffi, lua_State};

pub(super) use self::barriers::journal_functions;
use self::callbacks::Interrupt;
pub(super) use self::callbacks::track_creation;
pub(super) use self::debugging::{Call, call_at_level, call_on_breakpoints, set_breakpoint};
use self::fields::FieldsByName;
pub(super) use self::fields::index_function;
pub(super) use self::flat_tables::{FlatTable, FlatValue};
pub(super) use self::instantiate::instantiate_function;
pub(super) use self::least_key::least_key_function;
pub(super) use self::loan::Loan;
use super::state::VmState;

/// What the functions that Luau calls directly need to reach.
struct RawState {
    state: Rc<VmState>,
    /// mlua's interrupt, which runs the closure that `Lua::set_interrupt` was given and can raise the closure's error.
    full_step: Interrupt,
    fields: FieldsByName,
    /// The level of the journal's scope in progress.
    level: Cell<u8>,
}

/// Sets up invariant 1, and puts a quicker count of steps in front of the interrupt that `lua` must have by now.
pub(super) fn install(lua: &Lua, state: &Rc<VmState>) -> mlua::Result<()> {
    let mut interrupt = None;
    // SAFETY: `thread` is a live thread of this VM, so its callbacks can be read.
    unsafe { lua.exec_raw::<()>((), |thread| interrupt = (*ffi::lua_callbacks(thread)).interrupt)? };
    let is_installed = lua.app_data_ref::<Rc<RawState>>().is_some();
    let (Some(full_step), false) = (interrupt, is_installed) else {
        return Err(mlua::Error::runtime("the raw API must be installed once, after the interrupt is set"));
    };

    let fields = FieldsByName::new(lua, state.vocabulary())?;
    let raw_state = Rc::new(RawState { state: Rc::clone(state), full_step, fields, level: Cell::new(0) });
    let pointer = Rc::as_ptr(&raw_state).cast_mut().cast();
    lua.set_app_data(raw_state);
    // SAFETY: `thread` is a live thread of this VM, and the `Rc` in the app data keeps `pointer` valid.
    unsafe {
        lua.exec_raw((), |thread| {
            ffi::lua_setthreaddata(ffi::lua_mainthread(thread), pointer);
            if state.uses_quick_paths {
                (*ffi::lua_callbacks(thread)).interrupt = Some(callbacks::step);
            }
        })
    }
}

/// `None` until [`install`] has run.
///
/// # Safety
/// `thread` is a live thread, and the result is not kept past the end of Luau's call.
#[inline]
unsafe fn raw_state<'a>(thread: *mut lua_State) -> Option<&'a RawState> {
    // SAFETY: a thread's data is null unless `install` has set it, and then invariant 1 holds.
    unsafe {
        let mut pointer = ffi::lua_getthreaddata(thread);
        // A coroutine has no data of its own.
        if pointer.is_null() {
            pointer = ffi::lua_getthreaddata(ffi::lua_mainthread(thread));
        }
        pointer.cast::<RawState>().as_ref()
    }
}
