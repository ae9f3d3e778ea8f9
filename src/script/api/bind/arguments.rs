//! Reading a method's arguments, with refusals that name them.

use mlua::Value as LuaValue;
use serde_json::Value;

use crate::battle::{Action, ActorId, Fields, MAX_POINTS, Status};
use crate::script::api::state::VmState;
use crate::script::sandbox::data;
use crate::script::sandbox::error::BindResult;
use crate::script::sandbox::handles::{battle_handle, handle_actor};
use crate::script::sandbox::limits::{check_length, price};
use crate::text;

/// The arguments of a method, `self` first. Each is checked by hand, since mlua's own refusals name no argument.
pub(super) type TwoValues = (LuaValue, LuaValue);
pub(super) type ThreeValues = (LuaValue, LuaValue, LuaValue);

fn described(value: &LuaValue) -> String {
    match value {
        LuaValue::Nil => "nil".to_owned(),
        LuaValue::Boolean(flag) => flag.to_string(),
        LuaValue::Integer(whole) => whole.to_string(),
        LuaValue::Number(float) if float.is_nan() => "NaN".to_owned(),
        LuaValue::Number(float) if float.is_infinite() => "infinity".to_owned(),
        LuaValue::Number(float) => float.to_string(),
        LuaValue::String(text) => data::described(&text.to_string_lossy().into()),
        LuaValue::LightUserData(handle) if handle_actor(*handle).is_some() => "an actor".to_owned(),
        LuaValue::LightUserData(_) => "the battle".to_owned(),
        other => format!("a {}", other.type_name()),
    }
}

pub(in crate::script) fn refusal(name: &str, wanted: &str, value: &LuaValue) -> String {
    format!("`{name}` must be {wanted}, not {}", described(value))
}

#[inline]
pub(in crate::script) fn actor(value: &LuaValue, name: &str) -> Result<ActorId, String> {
    value.as_light_userdata().and_then(handle_actor).ok_or_else(|| refusal(name, "an actor", value))
}

/// The `self` of an actor's method.
#[inline]
pub(super) fn receiver(value: &LuaValue) -> Result<ActorId, String> {
    actor(value, "self").map_err(|refusal| refusal + "; call a method with a colon, as in `actor:heal(10)`")
}

/// Checks the `self` of one of the battle's methods.
#[inline]
pub(super) fn battle_receiver(value: &LuaValue) -> Result<(), String> {
    if value.as_light_userdata() != Some(battle_handle()) {
        return Err("call a method with a colon, as in `battle:roll(6)`".to_owned());
    }
    Ok(())
}

#[inline]
pub(in crate::script) fn finite(value: &LuaValue, name: &str) -> Result<f64, String> {
    match value {
        LuaValue::Integer(whole) => Ok(*whole as f64),
        LuaValue::Number(float) if float.is_finite() => Ok(*float),
        _ => Err(refusal(name, "a finite number", value)),
    }
}

/// A number, rounded down.
#[inline]
pub(in crate::script) fn whole(value: &LuaValue, name: &str) -> Result<i64, String> {
    Ok(finite(value, name)?.floor() as i64)
}

/// A number that must be at least `least`, rounded down and capped at [`MAX_POINTS`].
#[inline]
pub(in crate::script) fn amount(value: &LuaValue, name: &str, least: i64) -> Result<i64, String> {
    let amount = whole(value, name)?;
    if amount < least {
        return Err(refusal(name, &format!("at least {least}"), value));
    }
    Ok(amount.min(MAX_POINTS))
}

/// A name or a short note.
pub(in crate::script) fn short_text(value: &LuaValue, name: &str) -> Result<String, String> {
    let text = value.as_string().ok_or_else(|| refusal(name, "text", value))?;
    let bytes = text.as_bytes();
    check_length(bytes.len(), name)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// The key, the name or the number of an item, a spell or a monster that is about to be looked up.
pub(super) fn lookup_key(state: &VmState, value: &LuaValue, name: &str) -> BindResult<Value> {
    state.meter.charge(price::LOOK_UP);
    state.export(value, name)
}

pub(super) fn status(state: &VmState, name: &LuaValue) -> BindResult<Status> {
    let name = name.as_string().ok_or_else(|| refusal("status", "the name of a status", name))?;
    Ok(state.program.find_status_of(state.ruleset, &name.to_str()?)?)
}

/// An argument that may be written as `3` or as `{ key = 3 }`.
pub(super) fn bare_or_named(state: &VmState, argument: LuaValue, key: &str) -> BindResult<LuaValue> {
    let LuaValue::Table(table) = &argument else { return Ok(argument) };
    options(state.export(&argument, "")?, &[key])?;
    Ok(table.raw_get(key)?)
}

/// An optional table of options, each of which must be among `known_keys`.
pub(in crate::script) fn options(value: Value, known_keys: &[&str]) -> Result<Fields, String> {
    let fields = if value.is_null() { Fields::new() } else { data::record(value, "the options")? };
    match fields.keys().find(|key| !known_keys.contains(&key.as_str())) {
        Some(key) => Err(text::unknown("key", key, known_keys)),
        None => Ok(fields),
    }
}

/// An action table of the running code, as an action of `actor`.
pub(in crate::script) fn action(state: &VmState, actor: ActorId, table: &LuaValue) -> BindResult<Action> {
    if !table.is_table() {
        return Err(refusal("action", "a table such as `{ attack = 0 }`", table).into());
    }
    let fields = data::record(state.export(table, "action")?, "an action")?;
    state.meter.charge(price::LOOK_UP);
    let pack_id = state.running_pack_id();
    Ok(state.with_battle(|battle| battle.read_action(actor, fields, pack_id))??)
}
