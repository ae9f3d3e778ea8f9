//! Reads replays of formats 1 to 3, which users have stored.
//!
//! Format 3 lacks the `status` of a `damage` or `heal` event.
//!
//! Formats 1 and 2 differ from format 3 in four ways. Their `rules` are called `revision`, and format 1 has none.
//! Format 2 carries the `bosswright/` modules, which are part of the rules. Both hold the whole catalog as JSON.
//! Both hold only some kinds of event, and some fields of those.

use serde_json::{Map, Value};

use crate::engine::Envelope;

const FIRST_VERSION_WITH_WHOLE_LOG: u64 = 3;
const FIRST_VERSION_WITH_STATUS_OF_HITS: u64 = 4;

/// The kinds of event that formats 1 and 2 hold, each with its fields beside `event` and `round`.
const ABRIDGED_EVENTS: [(&str, &[&str]); 10] = [
    ("arrive", &["actor", "name", "side", "hp", "attack", "udf", "ldf", "speed", "intelligence"]),
    ("action", &["actor", "kind", "name", "targets"]),
    ("damage", &["actor", "source", "amount", "hp"]),
    ("heal", &["actor", "source", "amount", "hp"]),
    ("phase", &["actor", "phase"]),
    ("banner", &["text"]),
    ("print", &["text"]),
    ("wave", &["wave", "of"]),
    ("down", &["actor"]),
    ("end", &["outcome", "exp", "gold", "items", "rng"]),
];

/// The catalog's keys whose null means that the user took the built-in figure away. A catalog file writes `"none"`.
const REMOVABLE_FIGURES: [&str; 5] = ["drop", "steal", "seru", "status", "chance"];

/// Gives a replay's contents the keys of the current format. Its `version` and its events stay as they are.
pub(super) fn to_current_layout(envelope: Envelope) -> Result<Value, String> {
    let Envelope { version, mut contents } = envelope;
    let Some(fields) = contents.as_object_mut() else { return Ok(contents) };
    if version < FIRST_VERSION_WITH_WHOLE_LOG {
        let rules = fields.remove("revision").unwrap_or(1.into());
        fields.insert("rules".to_owned(), rules);
        fields.remove("modules");
        if let Some(catalog) = fields.get_mut("catalog") {
            remove_nulls(catalog);
            *catalog = toml::to_string(catalog).map_err(|error| format!("catalog: {error}"))?.into();
        }
    }
    Ok(contents)
}

/// TOML has no null.
fn remove_nulls(value: &mut Value) {
    match value {
        Value::Array(items) => {
            for item in items {
                remove_nulls(item);
            }
        }
        Value::Object(fields) => {
            for (key, field) in fields.iter_mut() {
                if field.is_null() && REMOVABLE_FIGURES.contains(&key.as_str()) {
                    *field = "none".into();
                }
                remove_nulls(field);
            }
            fields.retain(|_, field| !field.is_null());
        }
        _ => {}
    }
}

/// A fight's events as a replay of this format `version` would hold them.
pub(super) fn as_stored(version: u64, events: impl Iterator<Item = Value>) -> Vec<Value> {
    match version {
        FIRST_VERSION_WITH_STATUS_OF_HITS.. => events.collect(),
        FIRST_VERSION_WITH_WHOLE_LOG => events.map(without_status_of_hit).collect(),
        _ => events.filter_map(|event| abridged(event.as_object()?)).collect(),
    }
}

fn without_status_of_hit(mut event: Value) -> Value {
    let is_hit = event["event"] == "damage" || event["event"] == "heal";
    if is_hit && let Some(fields) = event.as_object_mut() {
        fields.shift_remove("status");
    }
    event
}

fn abridged(event: &Map<String, Value>) -> Option<Value> {
    let kind = event.get("event")?;
    let (_, kept_fields) = ABRIDGED_EVENTS.iter().find(|(kept_kind, _)| kind == kept_kind)?;
    let mut event = event.clone();
    event.retain(|key, _| key == "event" || key == "round" || kept_fields.contains(&key.as_str()));
    Some(event.into())
}
