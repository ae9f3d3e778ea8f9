//! The functions that Lua calls directly. Each passes what it cannot answer to an ordinary binding.

use std::ffi::c_int;

use arrayvec::ArrayVec;
use mlua::{Function, LightUserData, Lua, Table, ffi, lua_State};

use super::values::{peek, push};
use super::{Shortcuts, shortcuts};
use crate::battle::{ActorId, Battle};
use crate::script::api::bind::{Field, QUICK_ANSWERS};
use crate::script::sandbox::data::Plain;
use crate::script::sandbox::handles::handle_actor;
use crate::script::sandbox::meter::price;

const MAX_QUICK_ARGUMENTS: usize = 12;

/// By name: methods, and the functions that read the fields that are no `Field`.
type Members = (Table, Table);

/// The `__index` of handles. `refuse` is called with the handle and a key that no table has.
pub(in crate::script) fn index_function(
    lua: &Lua,
    actor: Members,
    battle: Members,
    refuse: Function,
) -> mlua::Result<Function> {
    let upvalues = (actor.0, actor.1, battle.0, battle.1, refuse);
    // SAFETY: the stack holds exactly the five upvalues that `index` reads, and their types are as it expects.
    unsafe { lua.exec_raw(upvalues, |state| ffi::lua_pushcclosure(state, index, 5)) }
}

unsafe extern "C-unwind" fn index(state: *mut lua_State) -> c_int {
    const HANDLE: c_int = 1;
    const KEY: c_int = 2;
    // SAFETY: only Luau can call a handle's `__index`. It gives a handle and a key, and room for 20 more values.
    unsafe {
        let actor = handle_actor(LightUserData(ffi::lua_tolightuserdata(state, HANDLE)));
        if let Some(Shortcuts { shared, fields, .. }) = shortcuts(state)
            && let Some((field, _)) = fields[usize::from(actor.is_none())].get(&ffi::lua_topointer(state, KEY).addr())
            && let Some(Some(price)) = shared.battle.view(|battle| push_field(state, battle, actor, field))
        {
            shared.meter.charge(price);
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

/// Gives its price, or `None` with nothing pushed if the battle has no such actor.
///
/// # Safety
/// As [`push`].
#[inline]
unsafe fn push_field(state: *mut lua_State, battle: &Battle, actor: Option<ActorId>, field: &Field) -> Option<u64> {
    let actor = actor.filter(|actor| actor.index() < battle.actors.len());
    let mut price = price::CROSSING;
    // SAFETY: as the caller promises.
    unsafe {
        match field {
            Field::Number(read) => ffi::lua_pushnumber(state, read(&battle[actor?]) as f64),
            Field::Stat(slot, spec) => ffi::lua_pushnumber(state, spec.shown(*battle[actor?].stats.get(*slot)?)),
            Field::Flag(read) => ffi::lua_pushboolean(state, read(battle, actor?).into()),
            Field::OfActor(read) => push(state, &read(battle, actor?)),
            Field::OfBattle(read) => {
                let value = read(battle);
                if let Plain::Actors(actors) = &value {
                    price += price::VALUE + actors.len() as u64;
                }
                push(state, &value);
            }
        }
    }
    Some(price)
}

/// A function of a loaded file, its globals, and whether Luau may inline theirs. It gives a copy that runs in them.
pub(in crate::script) fn instantiate_function(lua: &Lua) -> mlua::Result<Function> {
    unsafe extern "C-unwind" fn instantiate(state: *mut lua_State) -> c_int {
        // SAFETY: only `runtime/units` calls this, with a Lua function and a table.
        unsafe {
            ffi::lua_setsafeenv(state, 2, ffi::lua_toboolean(state, 3));
            ffi::lua_clonefunction(state, 1);
            ffi::lua_pushvalue(state, 2);
            ffi::lua_setfenv(state, -2);
        }
        1
    }
    // SAFETY: it keeps to Luau's rules for a C function.
    unsafe { lua.create_c_function(instantiate) }
}

/// `full`, with the entry at `place` in `QUICK_ANSWERS` in front of it.
pub(in crate::script) fn with_quick_answer(lua: &Lua, full: Function, place: usize) -> mlua::Result<Function> {
    // SAFETY: the stack holds exactly the two upvalues that `answer` reads.
    unsafe { lua.exec_raw((full, place), |state| ffi::lua_pushcclosure(state, answer, 2)) }
}

unsafe extern "C-unwind" fn answer(state: *mut lua_State) -> c_int {
    // SAFETY: Luau gives room for 20 more values. The arguments stay on the stack while they are borrowed.
    unsafe {
        let count = ffi::lua_gettop(state);
        let mut arguments = ArrayVec::<Plain, MAX_QUICK_ARGUMENTS>::new();
        if (1..=count).all(|place| peek(state, place).is_some_and(|value| arguments.try_push(value).is_ok()))
            && let Some(Shortcuts { shared, .. }) = shortcuts(state)
            && let Some((_, quick)) = QUICK_ANSWERS.get(ffi::lua_tonumber(state, ffi::lua_upvalueindex(2)) as usize)
            && let Some(answer) = quick(shared, &arguments)
        {
            shared.meter.charge(price::CROSSING);
            return answer.map_or(0, |value| {
                push(state, &value);
                1
            });
        }
        drop(arguments);
        ffi::lua_pushvalue(state, ffi::lua_upvalueindex(1));
        ffi::lua_insert(state, 1);
        ffi::lua_call(state, count, ffi::LUA_MULTRET);
        ffi::lua_gettop(state)
    }
}
