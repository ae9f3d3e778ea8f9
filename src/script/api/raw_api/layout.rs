//! What Luau's C API does not offer, read from Luau's objects themselves.
//!
//! The structs mirror `VM/src/lobject.h` of the Luau that `Cargo.toml` pins exactly. The property test of the journal,
//! in `tests/suite/lua_api/model.rs`, fails if they do not match.

use std::ffi::{c_int, c_void};

/// The start of every object that Luau collects.
#[repr(C)]
struct Header {
    kind: u8,
    marks: u8,
    /// The memory category of the thread that made the object.
    category: u8,
}

#[repr(C)]
struct Table {
    header: Header,
    absent_metamethods: u8,
    is_frozen: u8,
    is_safe_environment: u8,
    hash_size_log: u8,
    hash_mask: u8,
    array_size: c_int,
    last_free_or_boundary: c_int,
    metatable: *mut c_void,
    array: *mut c_void,
    hash: *mut c_void,
}

#[repr(C)]
struct LuaClosure {
    header: Header,
    is_native: u8,
    upvalue_count: u8,
    stack_size: u8,
    is_preloaded: u8,
    next_to_mark: *mut c_void,
    globals: *mut c_void,
    code: CodeAndUpvalues,
}

/// A member of a union in the closure, so it is aligned as a whole.
#[repr(C)]
struct CodeAndUpvalues {
    prototype: *mut c_void,
    first_upvalue: TaggedValue,
}

#[repr(C)]
struct TaggedValue {
    payload: Payload,
    extra: c_int,
    kind: c_int,
}

#[repr(C)]
union Payload {
    object: *mut c_void,
    number: f64,
}

/// # Safety
/// `object` is a live object that Luau collects.
#[inline]
pub(super) unsafe fn category(object: *const c_void) -> u8 {
    // SAFETY: every such object starts with a header.
    unsafe { (*object.cast::<Header>()).category }
}

/// The object in which Luau keeps the variable that `closure` captures. `None` if `closure` captures none.
///
/// # Safety
/// `closure` is a live Lua function. If it has an upvalue, the first is a variable that is assigned to somewhere:
/// Luau copies the value of any other into the closure.
#[inline]
pub(super) unsafe fn captured_variable(closure: *const c_void) -> Option<*mut c_void> {
    let closure = closure.cast::<LuaClosure>();
    // SAFETY: the first upvalue is read only if the closure has one, and then its payload is an object.
    unsafe { if (*closure).upvalue_count == 0 { None } else { Some((*closure).code.first_upvalue.payload.object) } }
}

/// Luau remembers a list's length whenever `#` is asked, and starts its next search there. Once the list has holes, the
/// answer would thus show whether a look or an earlier fight had asked.
///
/// # Safety
/// `table` is a live table.
#[inline]
pub(super) unsafe fn forget_length(table: *const c_void) {
    // SAFETY: the field holds a length only while it is negative, and 0 then stands for none.
    let field = unsafe { &mut (*table.cast::<Table>().cast_mut()).last_free_or_boundary };
    *field = (*field).max(0);
}

/// Exchanges all that a script can tell of two tables but their identity. Copying the keys would not do, since the
/// length of a list with holes depends on how the table is laid out.
///
/// # Safety
/// Both are live tables of one category, and they differ. Luau's incremental collector is stopped and will not resume before a full
/// collection, because it is not told that the tables hold other values.
pub(super) unsafe fn swap_tables(left: *const c_void, right: *const c_void) {
    use std::mem::swap;
    // SAFETY: the two tables differ, and Luau does not run during this function.
    let left = unsafe { &mut *left.cast::<Table>().cast_mut() };
    // SAFETY: as above.
    let right = unsafe { &mut *right.cast::<Table>().cast_mut() };
    swap(&mut left.absent_metamethods, &mut right.absent_metamethods);
    swap(&mut left.is_frozen, &mut right.is_frozen);
    swap(&mut left.hash_size_log, &mut right.hash_size_log);
    swap(&mut left.hash_mask, &mut right.hash_mask);
    swap(&mut left.array_size, &mut right.array_size);
    swap(&mut left.last_free_or_boundary, &mut right.last_free_or_boundary);
    swap(&mut left.metatable, &mut right.metatable);
    swap(&mut left.array, &mut right.array);
    swap(&mut left.hash, &mut right.hash);
}
