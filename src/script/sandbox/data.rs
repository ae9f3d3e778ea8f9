//! Plain data: the form in which Lua values are recorded, saved and sent. `api::export` makes it, and this file reads it.
//!
//! Plain data is JSON. What JSON lacks is an object with one marked key:
//!
//! | Marker | Stands for |
//! |---|---|
//! | `{"$actor": id}` | an actor or, with an empty id, the battle |
//! | `{"$pairs": [[key, value], ...]}` | a table that is neither a list nor a record |
//! | `{"$function": number}` | a function, in a declaration |
//! | `{"$same": [key, ...]}` | a table that is written under other keys, in [kept data](super::kept) |
//!
//! A table that has one of these four keys is written as `$pairs`, so no script's key can be taken for a marker.

use mlua::{LightUserData, Lua, Value as LuaValue};
use serde_json::Value;

use super::limits::price;
use crate::battle::Fields;

pub(in crate::script) const ACTOR_KEY: &str = "$actor";
pub(in crate::script) const PAIRS_KEY: &str = "$pairs";
pub(in crate::script) const FUNCTION_KEY: &str = "$function";
pub(in crate::script) const SAME_KEY: &str = "$same";
/// The key under which the loader marks a table with the place where the table is written.
pub(in crate::script) const SITE_KEY: &str = "__site";

/// Above this a float no longer holds every whole number.
const LARGEST_WHOLE: f64 = 9_007_199_254_740_992.0;
/// A message shows this many keys of a path, and this many characters of a text.
const KEYS_SHOWN: usize = 8;
const CHARACTERS_SHOWN: usize = 40;

/// Gives the handle for the id in an `{"$actor": id}`.
pub(in crate::script) type FindHandle<'a> = &'a dyn Fn(&str) -> Option<LightUserData>;

/// For data that can name no actor.
pub(in crate::script) const NO_ACTORS: FindHandle = &|_| None;

/// Whether a key is one of the markers.
pub(in crate::script) fn is_marker(key: &str) -> bool {
    matches!(key, ACTOR_KEY | PAIRS_KEY | FUNCTION_KEY | SAME_KEY)
}

/// The refusal of a table that would be a record, but for a key that is spelt like a marker.
pub(in crate::script) fn reserved_key_refusal(value: &Value) -> Option<String> {
    let pairs = value.get(PAIRS_KEY)?.as_array()?;
    let key = pairs.iter().filter_map(|pair| pair[0].as_str()).find(|key| is_marker(key))?;
    Some(format!("the key `{key}` is reserved; choose another"))
}

/// A Lua number as JSON, whole when it can be.
pub(in crate::script) fn number(float: f64) -> Value {
    if float.fract() == 0.0 && float.abs() <= LARGEST_WHOLE { (float as i64).into() } else { float.into() }
}

/// Plain data as a Lua value.
pub(in crate::script) fn import(lua: &Lua, value: &Value, find_handle: FindHandle) -> mlua::Result<LuaValue> {
    match value {
        Value::Null => Ok(LuaValue::Nil),
        Value::Bool(flag) => Ok(LuaValue::Boolean(*flag)),
        Value::Number(number) => Ok(LuaValue::Number(number.as_f64().unwrap_or_default())),
        Value::String(text) => Ok(LuaValue::String(lua.create_string(text)?)),
        Value::Array(items) => {
            let table = lua.create_table()?;
            for (position, item) in (1..).zip(items) {
                table.raw_set(position, import(lua, item, find_handle)?)?;
            }
            Ok(LuaValue::Table(table))
        }
        Value::Object(fields) => import_fields(lua, fields, find_handle),
    }
}

pub(in crate::script) fn import_fields(lua: &Lua, fields: &Fields, find_handle: FindHandle) -> mlua::Result<LuaValue> {
    if let Some(id) = actor_id(fields) {
        return match find_handle(id) {
            Some(handle) => Ok(LuaValue::LightUserData(handle)),
            None => Err(mlua::Error::runtime(format!("there is no actor `{id}` in this fight"))),
        };
    }
    let table = lua.create_table()?;
    if let Some(Value::Array(pairs)) = fields.get(PAIRS_KEY) {
        for pair in pairs {
            table.raw_set(import(lua, &pair[0], find_handle)?, import(lua, &pair[1], find_handle)?)?;
        }
    } else {
        for (key, value) in fields {
            table.raw_set(key.as_str(), import(lua, value, find_handle)?)?;
        }
    }
    Ok(LuaValue::Table(table))
}

/// What [`import`] costs, in steps.
pub(in crate::script) fn import_price(value: &Value) -> u64 {
    let content_price = match value {
        Value::String(text) => price::text(text.len()),
        Value::Array(items) => items.iter().map(import_price).sum(),
        Value::Object(fields) => fields.values().map(|value| price::VALUE + import_price(value)).sum(),
        _ => 0,
    };
    price::VALUE + content_price
}

/// The id in an `{"$actor": id}`.
pub(in crate::script) fn actor_id(fields: &Fields) -> Option<&str> {
    // Hashing the key would take longer than passing the few keys that a table has.
    let (_, id) = fields.iter().find(|(key, _)| *key == ACTOR_KEY)?;
    id.as_str()
}

/// The fields of a table of named keys. `what` names the value in the refusal of anything else.
pub(in crate::script) fn record(value: Value, what: &str) -> Result<Fields, String> {
    match value {
        Value::Object(fields) if !fields.keys().any(|key| is_marker(key)) => Ok(fields),
        other => Err(reserved_key_refusal(&other)
            .unwrap_or_else(|| format!("{what} must be a table of named keys, such as `{{ key = value }}`"))),
    }
}

/// The items of a list. Lua's empty table is a list as much as a record.
pub(in crate::script) fn list(value: &Value) -> Option<&[Value]> {
    match value {
        Value::Array(items) => Some(items),
        Value::Object(fields) if fields.keys().all(|key| key == SITE_KEY) => Some(&[]),
        _ => None,
    }
}

/// What a value is, for a message that refuses it.
pub(in crate::script) fn described(value: &Value) -> String {
    match value {
        Value::Null => "nil".to_owned(),
        Value::String(text) => format!("the text {:?}", text.chars().take(CHARACTERS_SHOWN).collect::<String>()),
        Value::Array(_) => "a list".to_owned(),
        Value::Object(fields) if fields.contains_key(FUNCTION_KEY) => "a function".to_owned(),
        Value::Object(fields) if actor_id(fields).is_some() => "an actor".to_owned(),
        Value::Object(_) => "a table".to_owned(),
        Value::Bool(_) | Value::Number(_) => value.to_string(),
    }
}

/// `name.key[2]`, for a message. `keys` go from the outermost in.
pub(in crate::script) fn written_path(name: &str, keys: &[Value]) -> String {
    let mut path = name.to_owned();
    for key in keys.iter().take(KEYS_SHOWN) {
        match key.as_str() {
            Some(key) => path += &format!(".{key}"),
            None => path += &format!("[{key}]"),
        }
    }
    path.trim_start_matches('.').to_owned()
}

/// `value` with each actor as its bare id, as events name actors.
pub(crate) fn with_plain_ids(mut value: Value) -> Value {
    replace_actors_with_ids(&mut value);
    value
}

fn replace_actors_with_ids(value: &mut Value) {
    match value {
        Value::Array(items) => {
            for item in items {
                replace_actors_with_ids(item);
            }
        }
        Value::Object(fields) => {
            if let Some(id) = actor_id(fields) {
                *value = id.into();
                return;
            }
            for field in fields.values_mut() {
                replace_actors_with_ids(field);
            }
        }
        _ => {}
    }
}
