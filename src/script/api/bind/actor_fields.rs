//! The fields of an actor that are tables, and what the runtime needs to build a hit, a `state` and a `data`.

use std::collections::BTreeMap;

use mlua::{LightUserData, Lua, Table, Value as LuaValue};
use serde_json::Value;

use super::Binder;
use crate::battle::{ActorId, AimedActionId, HitKind};
use crate::script::api::party::Hero;
use crate::script::api::state::VmState;
use crate::script::declarations::signatures::HIT_FIELDS;
use crate::script::sandbox::data::{self, NO_ACTORS};
use crate::script::sandbox::error::BindResult;
use crate::script::sandbox::handles::handle_actor;
use crate::script::sandbox::kept;
use crate::script::sandbox::limits::price;

pub(super) fn bind(host: &Binder) -> mlua::Result<()> {
    let fields = host.section("actor_fields")?;
    fields.add("gear", gear)?;
    fields.add("labels", labels)?;
    fields.add("last_action", last_action)?;
    fields.add("order", order)?;
    fields.add("skills", skills)?;

    let elements = host.state.vocabulary().elements.iter().map(String::as_str);
    host.set("elements", host.lua.create_table_from(elements.enumerate())?)?;
    host.set("hit_kinds", host.lua.create_table_from(HitKind::ALL.map(|kind| (kind as u8, kind.name())))?)?;
    host.set("hit_fields", HIT_FIELDS)?;
    host.add("original_action", original_action)?;
    host.add("handle_name", handle_name)?;
    host.add("initial_state", initial_state)?;
    host.add("initial_data", initial_data)
}

fn actor_of(handle: LightUserData) -> BindResult<ActorId> {
    Ok(handle_actor(handle).ok_or("not an actor")?)
}

/// Runs `read` on the hero or the creature that an actor is. `None` unless the game's rules are written in Lua.
fn with_hero<T>(state: &VmState, handle: LightUserData, read: impl FnOnce(&Hero) -> T) -> BindResult<Option<T>> {
    let actor = actor_of(handle)?;
    let party = state.party.borrow();
    let Some(party) = party.as_ref() else { return Ok(None) };
    state.with_battle(|battle| Some(party.borrow().with_hero(&state.program, battle, actor, read)))
}

fn gear(_: &Lua, state: &VmState, handle: LightUserData) -> BindResult<Vec<String>> {
    let actor = actor_of(handle)?;
    state.with_battle(|battle| battle.rules.gear(battle, actor))
}

fn labels(_: &Lua, state: &VmState, handle: LightUserData) -> BindResult<BTreeMap<String, String>> {
    let actor = actor_of(handle)?;
    state.with_battle(|battle| {
        battle[actor].labels.iter().map(|(key, text)| (key.to_string(), text.to_string())).collect()
    })
}

fn last_action(_: &Lua, state: &VmState, handle: LightUserData) -> BindResult<Option<String>> {
    let actor = actor_of(handle)?;
    state.with_battle(|battle| battle.last_action(actor))
}

fn order(lua: &Lua, state: &VmState, handle: LightUserData) -> BindResult<LuaValue> {
    let actor = actor_of(handle)?;
    let order = state.with_battle(|battle| battle[actor].order.map(|order| battle.write_action(&order)))?;
    state.import(lua, &order.into())
}

fn skills(lua: &Lua, state: &VmState, handle: LightUserData) -> BindResult<Option<Table>> {
    let list = with_hero(state, handle, |hero| {
        let skills = hero.known_skills(&state.program);
        state.meter.charge(price::VALUE * skills.len() as u64);
        lua.create_sequence_from(skills)
    })?;
    Ok(list.transpose()?)
}

fn original_action(lua: &Lua, state: &VmState, action_id: u32) -> BindResult<LuaValue> {
    match state.with_battle(|battle| battle.aimed_action(AimedActionId(action_id)).cloned())? {
        Some(aimed) => state.original_action(lua, &aimed),
        None => Ok(LuaValue::Nil),
    }
}

fn handle_name(_: &Lua, state: &VmState, handle: LightUserData) -> BindResult<String> {
    state.with_battle(|battle| match handle_actor(handle) {
        Some(actor) => battle.id(actor),
        None => "battle".to_owned(),
    })
}

fn initial_state(lua: &Lua, state: &VmState, handle: LightUserData) -> BindResult<LuaValue> {
    let Some(actor) = handle_actor(handle) else {
        return Ok(data::import_fields(lua, &state.initial_battle_state.borrow(), NO_ACTORS)?);
    };
    let template = state.with_battle(|battle| battle[actor].template)?;
    match state.program.creature(template) {
        Some(creature) => Ok(data::import_fields(lua, &creature.state, NO_ACTORS)?),
        None => Ok(LuaValue::Table(lua.create_table()?)),
    }
}

fn initial_data(lua: &Lua, state: &VmState, handle: LightUserData) -> BindResult<LuaValue> {
    match with_hero(state, handle, |hero| (hero.template, hero.data.clone()))? {
        Some((template, fields)) => {
            let name = format!("{}.data", state.program.key_of(template));
            kept::import(lua, Value::Object(fields), &name, NO_ACTORS)
        }
        None => Ok(LuaValue::Nil),
    }
}
