//! Reading a method's arguments, with messages that name them.

use mlua::Value as LuaValue;
use serde_json::Value;

use crate::battle::{Action, ActorId, Battle, Fields, MAX_POINTS};
use crate::script::api::state::VmState;
pub(in crate::script) use crate::script::declarations::values::{line, side};
use crate::script::sandbox::data::{self, Strictness};
use crate::script::sandbox::error::BindResult;
use crate::script::sandbox::handles::handle_actor;
pub(in crate::script) use crate::script::sandbox::limits::check_length;
use crate::script::sandbox::meter::price;
use crate::text;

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

/// The `self` of one of the battle's methods.
#[inline]
pub(super) fn battle_receiver(value: &LuaValue) -> Result<(), String> {
    match value.as_light_userdata().map(handle_actor) {
        Some(None) => Ok(()),
        _ => Err("call a method with a colon, as in `battle:roll(6)`".to_owned()),
    }
}

#[inline]
pub(in crate::script) fn finite(value: &LuaValue, name: &str) -> Result<f64, String> {
    match value {
        LuaValue::Integer(whole) => Ok(*whole as f64),
        LuaValue::Number(float) if float.is_finite() => Ok(*float),
        _ => Err(refusal(name, "a finite number", value)),
    }
}

/// A number rounded down.
#[inline]
pub(in crate::script) fn whole(value: &LuaValue, name: &str) -> Result<i64, String> {
    finite(value, name).map(|number| number.floor() as i64)
}

/// A number rounded down that must be at least `least`.
#[inline]
pub(in crate::script) fn amount(value: &LuaValue, name: &str, least: i64) -> Result<i64, String> {
    let amount = whole(value, name)?;
    if amount < least {
        return Err(refusal(name, &format!("at least {least}"), value));
    }
    Ok(amount.min(MAX_POINTS))
}

/// A name or a short note.
pub(in crate::script) fn words(value: &LuaValue, name: &str) -> Result<String, String> {
    let bytes = value.as_string().ok_or_else(|| refusal(name, "text", value))?.as_bytes();
    check_length(bytes.len(), name)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// A key, a name or an id that is about to be looked up.
pub(super) fn catalog_name(shared: &VmState, value: &LuaValue, name: &str) -> BindResult<Value> {
    shared.meter.charge(price::LOOK_UP);
    shared.export(value, name)
}

/// An optional table of options, all of them among `known`.
pub(in crate::script) fn options(value: Value, known: &[&str]) -> Result<Fields, String> {
    let fields = if value.is_null() { Fields::new() } else { data::record(value, "the options")? };
    match fields.keys().find(|key| !known.contains(&key.as_str())) {
        Some(key) => Err(text::unknown("key", key, known)),
        None => Ok(fields),
    }
}

/// An action table, as an action of `actor`, written by the code of `pack`.
pub(in crate::script) fn action(
    shared: &VmState,
    battle: &Battle,
    actor: ActorId,
    value: &LuaValue,
    pack: Option<usize>,
) -> Result<Action, String> {
    if !value.is_table() {
        return Err(refusal("action", "a table such as `{ attack = 0 }`", value));
    }
    let fields = data::record(shared.export_from(battle, value, "action", Strictness::Plain)?, "an action")?;
    shared.meter.charge(price::LOOK_UP);
    battle.read_action(actor, fields, shared.program.library.pack_id(pack))
}
