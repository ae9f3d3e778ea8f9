//! The `__index` of handles, which answers `self.hp`, `battle.round` and `self:heal`.

use std::ffi::c_int;

use mlua::{Function, LightUserData, Lua, LuaString, Table, ffi, lua_State};
use rustc_hash::FxHashMap;

use super::{RawState, raw_state};
use crate::battle::{ActorId, Battle, Vocabulary};
use crate::script::api::plain_fields::{self, ActorField, BattleField, FieldValue};
use crate::script::sandbox::handles::{actor_handle, handle_actor};
use crate::script::sandbox::limits::price;

/// The arguments of [`index`].
const HANDLE: c_int = 1;
const KEY: c_int = 2;

/// The upvalues of [`index`]. The tables hold functions by name: methods, and readers of the fields that are not plain.
/// `refuse` is called with the handle and a key that nothing has.
type Upvalues = (Table, Table, Table, Table, Function);
const ACTOR_METHODS: c_int = 1;
const ACTOR_READERS: c_int = 2;
const BATTLE_METHODS: c_int = 3;
const BATTLE_READERS: c_int = 4;
const REFUSE: c_int = 5;
const UPVALUE_COUNT: c_int = 5;

/// The plain fields, by the address of each name. Luau has one string for each text, so the address identifies the name.
pub(super) struct FieldsByName {
    of_actor: FxHashMap<usize, ActorField>,
    of_battle: FxHashMap<usize, BattleField>,
    /// Keeps the strings from being collected, and so their addresses from being used again.
    names: Vec<LuaString>,
}

impl FieldsByName {
    pub(super) fn new(lua: &Lua, vocabulary: &Vocabulary) -> mlua::Result<FieldsByName> {
        let mut fields =
            FieldsByName { of_actor: FxHashMap::default(), of_battle: FxHashMap::default(), names: Vec::new() };
        for (name, field) in plain_fields::of_actors(vocabulary) {
            let address = fields.keep_name(lua, name)?;
            fields.of_actor.insert(address, field);
        }
        for (name, field) in plain_fields::OF_BATTLE {
            let address = fields.keep_name(lua, name)?;
            fields.of_battle.insert(address, field);
        }
        Ok(fields)
    }

    /// Gives the address of the name's string as `lua_topointer` does. mlua's `to_pointer` gives that of the text.
    fn keep_name(&mut self, lua: &Lua, name: &str) -> mlua::Result<usize> {
        let string = lua.create_string(name)?;
        let mut address = 0;
        // SAFETY: the string is the one value on the stack.
        unsafe { lua.exec_raw::<()>(&string, |thread| address = ffi::lua_topointer(thread, 1).addr())? };
        self.names.push(string);
        Ok(address)
    }
}

pub(in crate::script) fn index_function(lua: &Lua, upvalues: Upvalues) -> mlua::Result<Function> {
    // SAFETY: the stack holds exactly the upvalues that `index` reads, and `Upvalues` fixes their types.
    unsafe { lua.exec_raw(upvalues, |thread| ffi::lua_pushcclosure(thread, index, UPVALUE_COUNT)) }
}

/// # Safety
/// Only Luau may call this, as the `__index` of a handle. No script can get the function, so there is always a key.
unsafe extern "C-unwind" fn index(thread: *mut lua_State) -> c_int {
    // SAFETY: the two arguments are on the stack, a C function has room for 20 more values, and the upvalues are those
    // of `index_function`.
    unsafe {
        let actor = handle_actor(LightUserData(ffi::lua_tolightuserdata(thread, HANDLE)));
        if let Some(raw) = raw_state(thread)
            && push_plain_field(thread, raw, actor).is_some()
        {
            return 1;
        }
        let (methods, readers) = match actor {
            Some(_) => (ACTOR_METHODS, ACTOR_READERS),
            None => (BATTLE_METHODS, BATTLE_READERS),
        };
        ffi::lua_pushvalue(thread, KEY);
        if ffi::lua_rawget(thread, ffi::lua_upvalueindex(methods)) == ffi::LUA_TFUNCTION {
            return 1;
        }
        ffi::lua_pushvalue(thread, KEY);
        if ffi::lua_rawget(thread, ffi::lua_upvalueindex(readers)) != ffi::LUA_TFUNCTION {
            ffi::lua_pushvalue(thread, ffi::lua_upvalueindex(REFUSE));
        }
        ffi::lua_pushvalue(thread, HANDLE);
        ffi::lua_pushvalue(thread, KEY);
        ffi::lua_call(thread, 2, 1);
        1
    }
}

/// Pushes the field of `actor`, or with `None` of the battle, that the key names. Gives `None`, with nothing pushed, if
/// the key names no plain field or no battle has the actor.
///
/// # Safety
/// `thread` is running [`index`], and has room for two values.
#[inline]
unsafe fn push_plain_field(thread: *mut lua_State, raw: &RawState, actor: Option<ActorId>) -> Option<()> {
    let RawState { state, fields, .. } = raw;
    // SAFETY: the key is on the stack.
    let name = unsafe { ffi::lua_topointer(thread, KEY) }.addr();
    if let Some(actor) = actor {
        let field = fields.of_actor.get(&name)?;
        state.battle.with_ref(|battle| {
            // SAFETY: the caller promises the room.
            unsafe { push_actor_field(thread, battle, actor, field) }?;
            if battle.is_explained()
                && let ActorField::Stat(slot, _) = field
            {
                state.note_stat_read(battle, actor, *slot);
            }
            Some(())
        })??;
    } else {
        let read = fields.of_battle.get(&name)?;
        state.battle.with_ref(|battle| {
            let value = read(battle);
            if let FieldValue::Actors(actors) = &value {
                state.meter.charge(price::VALUE + actors.len() as u64);
            }
            // SAFETY: the caller promises the room.
            unsafe { push_value(thread, &value) };
        })?;
    }
    state.meter.charge(price::CROSSING);
    Some(())
}

/// # Safety
/// `thread` is running a C function, and has room for two values.
#[inline]
unsafe fn push_actor_field(thread: *mut lua_State, battle: &Battle, id: ActorId, field: &ActorField) -> Option<()> {
    let actor = battle.actors.get(id.index())?;
    // SAFETY: the caller promises the room.
    unsafe {
        match field {
            ActorField::Number(read) => ffi::lua_pushnumber(thread, read(actor) as f64),
            ActorField::Stat(slot, stat) => ffi::lua_pushnumber(thread, stat.shown(*actor.stats.get(*slot)?)),
            ActorField::Flag(read) => ffi::lua_pushboolean(thread, read(battle, id).into()),
            ActorField::Other(read) => push_value(thread, &read(battle, id)),
        }
    }
    Some(())
}

/// # Safety
/// `thread` is running a C function, and has room for two values.
#[inline]
unsafe fn push_value(thread: *mut lua_State, value: &FieldValue) {
    // SAFETY: the caller promises room for a list and one item. Luau copies each text.
    unsafe {
        match value {
            FieldValue::Nil => ffi::lua_pushnil(thread),
            FieldValue::Number(number) => ffi::lua_pushnumber(thread, *number),
            FieldValue::Text(text) => ffi::lua_pushlstring_(thread, text.as_ptr().cast(), text.len()),
            FieldValue::Actors(actors) => {
                ffi::lua_createtable(thread, actors.len() as c_int, 0);
                for (position, actor) in (1..).zip(actors) {
                    ffi::lua_pushlightuserdata(thread, actor_handle(*actor).0);
                    ffi::lua_rawseti_(thread, -2, position);
                }
            }
            FieldValue::Names(names) => {
                ffi::lua_createtable(thread, names.len() as c_int, 0);
                for (position, name) in (1..).zip(names) {
                    ffi::lua_pushlstring_(thread, name.as_ptr().cast(), name.len());
                    ffi::lua_rawseti_(thread, -2, position);
                }
            }
        }
    }
}
