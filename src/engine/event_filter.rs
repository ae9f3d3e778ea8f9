//! `fight:events(filter)`. A misspelt filter would match nothing, and so pass a test that expects no events. A filter
//! that matches nothing is therefore checked for misspellings.

use serde_json::Value;

use super::Fight;
use crate::battle::{EventKind, Fields};
use crate::script::with_plain_ids;
use crate::text;

/// The events that have every field of the filter.
pub(super) fn matching(fight: &Fight, filter: Option<&Value>) -> Result<Vec<Value>, String> {
    let filter = match filter.cloned().map(with_plain_ids) {
        None | Some(Value::Null) => Fields::new(),
        Some(Value::Object(fields)) => fields,
        Some(_) => return Err("`events` takes a table of the fields to match, such as { event = \"phase\" }".into()),
    };
    let events: Vec<Value> = fight.events(0).collect();
    let is_match = |event: &&Value| filter.iter().all(|(key, wanted)| event.get(key) == Some(wanted));
    let found: Vec<Value> = events.iter().filter(is_match).cloned().collect();
    if found.is_empty() {
        refuse_misspellings(fight, &filter, &events)?;
    }
    Ok(found)
}

fn refuse_misspellings(fight: &Fight, filter: &Fields, events: &[Value]) -> Result<(), String> {
    if let Some(kind) = unmatched_text(filter, "event", events) {
        refuse_misspelt_kind(kind)?;
    }
    for key in ["actor", "source"] {
        if let Some(id) = unmatched_text(filter, key, events) {
            refuse_misspelt_actor(fight, id)?;
        }
    }
    let Some(kind) = filter.get("event").and_then(Value::as_str).and_then(EventKind::named) else { return Ok(()) };
    refuse_misspelt_fields(fight, filter, kind, events)?;
    if kind.scripts_may_emit {
        return Ok(());
    }
    if let Some(status) = unmatched_text(filter, "status", events) {
        let program = fight.game().program();
        let ruleset = fight.battle.actors.first().and_then(|actor| program.ruleset_of(actor.template));
        program.find_status_of(ruleset, status)?;
    }
    if kind.name == "action"
        && let Some(name) = unmatched_text(filter, "name", events)
    {
        refuse_near_miss("action", name, &fight.system().action_names())?;
    }
    Ok(())
}

/// The text that the filter wants under `key`, if no event has that text there.
fn unmatched_text<'a>(filter: &'a Fields, key: &str, events: &[Value]) -> Option<&'a str> {
    let wanted = filter.get(key)?.as_str()?;
    if events.iter().any(|event| event[key] == wanted) { None } else { Some(wanted) }
}

/// Only the reserved kinds are suggested. The short names of the others are too near to those that scripts give
/// their own kinds, as `flash` is to `slash`. A test sees no `hud` events.
fn refuse_misspelt_kind(written: &str) -> Result<(), String> {
    if EventKind::named(written).is_some() {
        return Ok(());
    }
    let reserved = EventKind::all().iter().filter(|kind| !kind.scripts_may_emit && kind.name != "hud");
    let names: Vec<&str> = reserved.map(|kind| kind.name.as_str()).collect();
    refuse_near_miss("event", written, &names)
}

fn refuse_misspelt_fields(fight: &Fight, filter: &Fields, kind: &EventKind, events: &[Value]) -> Result<(), String> {
    let known = fight.battle.event_fields(kind);
    let noun = format!("`{}` field", kind.name);
    for key in filter.keys().filter(|key| !known.contains(&key.as_str())) {
        if !kind.scripts_may_emit {
            return Err(text::unknown(&noun, key, known));
        }
        // A script may give this kind fields of its own, so only a near miss that no event has is refused.
        if events.iter().all(|event| event.get(key).is_none()) {
            refuse_near_miss(&noun, key, &known)?;
        }
    }
    Ok(())
}

/// Refuses a name that is nearly, but not exactly, one of `known`.
fn refuse_near_miss(noun: &str, written: &str, known: &[&str]) -> Result<(), String> {
    match text::nearest(written, known) {
        Some(meant) if !known.contains(&written) => Err(text::unknown(noun, written, [meant])),
        _ => Ok(()),
    }
}

/// Refuses an id that is nearly that of an actor in the fight, unless an actor with the id could still arrive.
pub(super) fn refuse_misspelt_actor(fight: &Fight, id: &str) -> Result<(), String> {
    let key = id.split('#').next().unwrap_or(id);
    let could_arrive = fight.game().world().systems.iter().any(|system| system.fighter_keys().contains(&key));
    if could_arrive {
        return Ok(());
    }
    let battle = &fight.battle;
    for actor in battle.everyone() {
        if text::nearest(key, [battle.key(actor), battle.name(actor)]).is_some() {
            return Err(format!("unknown actor `{id}`; did you mean `{}`?", battle.id(actor)));
        }
    }
    Ok(())
}
