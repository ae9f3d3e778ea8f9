//! Copying a flat table out of Lua in one go. Most actions, options and events are flat tables.
//!
//! A flat table is small, has only text as keys, and holds only scalars and lists of scalars.

use std::ffi::c_int;
use std::ops::Range;

use mlua::{LightUserData, Lua, Table, ffi, lua_State};

use super::scalar::{Scalar, read_scalar};

/// A table with more entries than this, a longer list or more text is not flat.
const MAX_ENTRIES: usize = 32;
const MAX_TEXT_BYTES: usize = 1024;
/// The stack slots for a key and a value of the table, and of one list in it.
const SLOTS_NEEDED: c_int = 4;

/// A text is a range of bytes for [`FlatTable::text`].
pub(in crate::script) enum FlatValue {
    Flag(bool),
    /// Always finite.
    Number(f64),
    Text(Range<usize>),
    Handle(LightUserData),
    /// Never empty, and no item is itself a list.
    List(Vec<FlatValue>),
}

/// A copy of a flat table, which borrows nothing from Lua.
pub(in crate::script) struct FlatTable {
    /// Every key and every text, one after another.
    texts: String,
    /// Sorted by key.
    entries: Vec<(Range<usize>, FlatValue)>,
}

impl FlatTable {
    /// `None` if `table` is not flat.
    pub(in crate::script) fn read(lua: &Lua, table: &Table) -> Option<FlatTable> {
        let mut flat = FlatTable { texts: String::with_capacity(128), entries: Vec::with_capacity(8) };
        let mut is_flat = false;
        // SAFETY: the table is the one value on the stack, and there is room for more. mlua trims the stack afterwards.
        let ran = unsafe {
            lua.exec_raw::<()>(table, |thread| {
                is_flat = ffi::lua_checkstack(thread, SLOTS_NEEDED) != 0 && flat.copy_entries(thread).is_some();
            })
        };
        if ran.is_err() || !is_flat {
            return None;
        }
        let texts = flat.texts.as_bytes();
        flat.entries.sort_unstable_by_key(|(key, _)| &texts[key.clone()]);
        Some(flat)
    }

    /// In the order of their keys.
    pub(in crate::script) fn entries(&self) -> impl Iterator<Item = (&str, &FlatValue)> {
        self.entries.iter().map(|(key, value)| (self.text(key), value))
    }

    pub(in crate::script) fn text(&self, range: &Range<usize>) -> &str {
        &self.texts[range.clone()]
    }

    /// The bytes of all the keys and texts.
    pub(in crate::script) fn text_bytes(&self) -> usize {
        self.texts.len()
    }

    /// # Safety
    /// A table is the one value on the stack of `thread`, with room for [`SLOTS_NEEDED`] more.
    unsafe fn copy_entries(&mut self, thread: *mut lua_State) -> Option<()> {
        const TABLE: c_int = 1;
        const KEY: c_int = 2;
        const VALUE: c_int = 3;
        // SAFETY: `lua_rawiter` pushes a key and a value unless it gives -1. Each is copied before it is popped.
        unsafe {
            let mut cursor = ffi::lua_rawiter(thread, TABLE, 0);
            while cursor >= 0 {
                let Scalar::Text(key) = read_scalar(thread, KEY)? else { return None };
                let key = self.copy_text(key)?;
                let value = match read_scalar(thread, VALUE) {
                    Some(scalar) => self.copy_scalar(scalar)?,
                    None => self.copy_list(thread, VALUE)?,
                };
                if self.entries.len() == MAX_ENTRIES {
                    return None;
                }
                self.entries.push((key, value));
                ffi::lua_settop(thread, TABLE);
                cursor = ffi::lua_rawiter(thread, TABLE, cursor);
            }
        }
        Some(())
    }

    /// # Safety
    /// `list` is the index of the top of the stack of `thread`, with room for two more values.
    unsafe fn copy_list(&mut self, thread: *mut lua_State, list: c_int) -> Option<FlatValue> {
        let mut items = Vec::new();
        // SAFETY: the value is checked to be a table. Each item is copied before it is popped.
        unsafe {
            if ffi::lua_type(thread, list) != ffi::LUA_TTABLE {
                return None;
            }
            let mut cursor = ffi::lua_rawiter(thread, list, 0);
            while cursor >= 0 {
                let Scalar::Number(position) = read_scalar(thread, list + 1)? else { return None };
                if position != (items.len() + 1) as f64 || items.len() == MAX_ENTRIES {
                    return None;
                }
                items.push(self.copy_scalar(read_scalar(thread, list + 2)?)?);
                ffi::lua_settop(thread, list);
                cursor = ffi::lua_rawiter(thread, list, cursor);
            }
        }
        if items.is_empty() { None } else { Some(FlatValue::List(items)) }
    }

    fn copy_scalar(&mut self, scalar: Scalar) -> Option<FlatValue> {
        match scalar {
            Scalar::Flag(flag) => Some(FlatValue::Flag(flag)),
            Scalar::Number(number) if number.is_finite() => Some(FlatValue::Number(number)),
            Scalar::Number(_) => None,
            Scalar::Text(text) => Some(FlatValue::Text(self.copy_text(text)?)),
            Scalar::Handle(handle) => Some(FlatValue::Handle(handle)),
        }
    }

    fn copy_text(&mut self, text: &str) -> Option<Range<usize>> {
        let start = self.texts.len();
        if start + text.len() > MAX_TEXT_BYTES {
            return None;
        }
        self.texts.push_str(text);
        Some(start..self.texts.len())
    }
}
