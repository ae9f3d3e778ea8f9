//! An actor's methods that read or change what the actor is like: its stats, labels, statuses and skills.

use mlua::{Lua, Value as LuaValue, Variadic};
use serde_json::{Value, json};

use super::Binder;
use super::arguments::{self, ThreeValues, TwoValues, receiver};
use crate::battle::Fields;
use crate::script::api::state::VmState;
use crate::script::declarations::edits::Edits;
use crate::script::sandbox::data;
use crate::script::sandbox::error::BindResult;
use crate::script::sandbox::limits::MAX_LABELS_PER_ACTOR;

pub(super) fn bind(methods: &Binder) -> mlua::Result<()> {
    methods.add("set", set)?;
    methods.add("label", label)?;
    methods.add("has_status", has_status)?;
    methods.add("status", status)?;
    methods.add("add_status", add_status)?;
    methods.add("remove_status", remove_status)?;
    methods.add("learn", learn)?;
    methods.add("grow", grow)
}

/// Returns `false` if a change could not be made. Otherwise it returns nothing, so that the prompt prints nothing.
fn set(lua: &Lua, state: &VmState, (actor, changes): TwoValues) -> BindResult<Variadic<bool>> {
    let actor = receiver(&actor)?;
    let mut edits = Edits::default();
    for (key, value) in &data::record(state.export(&changes, "")?, "the argument of `set`")? {
        edits.add(key, value, state.vocabulary())?;
    }
    let text_bytes = edits.name.as_ref().map_or(0, String::len);
    let made_every_change = state.change_fight("set", text_bytes, |battle| {
        Ok(battle.with_cause(|| state.tell_call(lua, "sets it"), |battle| edits.apply(battle, actor))?)
    })?;
    Ok(if made_every_change { Variadic::new() } else { vec![false].into() })
}

fn label(_: &Lua, state: &VmState, (actor, key, text): ThreeValues) -> BindResult {
    let actor = receiver(&actor)?;
    let key = arguments::short_text(&key, "key")?;
    let text = match &text {
        LuaValue::Nil => None,
        LuaValue::Integer(_) | LuaValue::Number(_) => Some(text.to_string()?),
        _ => Some(arguments::short_text(&text, "text")?),
    };
    let text_bytes = key.len() + text.as_ref().map_or(0, String::len);
    state.change_fight("label", text_bytes, |battle| {
        let other_labels = battle[actor].labels.iter().filter(|(known_key, _)| **known_key != *key);
        if text.is_some() && other_labels.count() >= MAX_LABELS_PER_ACTOR {
            return Err(format!("past the limit of {MAX_LABELS_PER_ACTOR} labels on one actor").into());
        }
        battle.set_label(actor, &key, text.as_deref());
        Ok(())
    })
}

fn has_status(_: &Lua, state: &VmState, (actor, name): TwoValues) -> BindResult<bool> {
    let actor = receiver(&actor)?;
    let status = arguments::status(state, &name)?;
    state.with_battle(|battle| battle[actor].has(status))
}

fn status(lua: &Lua, state: &VmState, (actor, name): TwoValues) -> BindResult<LuaValue> {
    let actor = receiver(&actor)?;
    let status = arguments::status(state, &name)?;
    let details = state.with_battle(|battle| {
        if !battle[actor].has(status) {
            return Value::Null;
        }
        let holder = &battle[actor];
        json!({ "name": battle.status_name(status), "rounds": holder.rounds_left(status), "stacks": holder.stacks_of(status) })
    })?;
    state.import(lua, &details)
}

fn add_status(_: &Lua, state: &VmState, (actor, name, rounds): ThreeValues) -> BindResult<bool> {
    let actor = receiver(&actor)?;
    let status = arguments::status(state, &name)?;
    let rounds = match arguments::bare_or_named(state, rounds, "rounds")? {
        LuaValue::Nil => state.program.statuses.get(status).and_then(|declared| declared.rounds),
        rounds => Some(arguments::amount(&rounds, "rounds", 1)? as u32),
    };
    state.change_fight("add_status", 0, |battle| Ok(battle.rules.clone().inflict(battle, actor, status, rounds)?))
}

fn remove_status(_: &Lua, state: &VmState, (actor, name): TwoValues) -> BindResult<bool> {
    let actor = receiver(&actor)?;
    let status = arguments::status(state, &name)?;
    state.change_fight("remove_status", 0, |battle| Ok(battle.remove_status(actor, status)?))
}

fn learn(_: &Lua, state: &VmState, (hero, name): TwoValues) -> BindResult<bool> {
    let hero = receiver(&hero)?;
    let name = arguments::lookup_key(state, &name, "name")?;
    let pack_id = state.running_pack_id();
    state.change_fight("learn", 0, |battle| Ok(battle.rules.clone().learn(battle, hero, &name, pack_id)?))
}

/// Takes a stat and an amount, or a table of amounts by stat.
fn grow(lua: &Lua, state: &VmState, (hero, stat_or_table, amount): ThreeValues) -> BindResult {
    let hero = receiver(&hero)?;
    let gains: Fields = match state.export(&stat_or_table, "")? {
        Value::String(stat) => [(stat, state.export(&amount, "amount")?)].into_iter().collect(),
        table => data::record(table, "the argument of `grow`")?,
    };
    state.change_fight("grow", 0, |battle| {
        for (stat, gain) in &gains {
            let Some(gain) = gain.as_f64() else {
                return Err(format!("`{stat}` must be a number, not {}", data::described(gain)).into());
            };
            // The cast caps the gain, so that no sum of stats overflows.
            let gain = gain.floor() as i32;
            let cause = || state.tell_call(lua, "grows it");
            battle.with_cause(cause, |battle| battle.rules.clone().grow(battle, hero, stat, gain.into()))?;
        }
        Ok(())
    })
}
