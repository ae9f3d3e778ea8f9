//! `fight:events(filter)`. A misspelt filter would match nothing, and so pass a test that counts none: it is refused.

use serde_json::{Value, json};

use super::Fight;
use crate::battle::{Battle, Fields};
use crate::script::with_plain_ids;
use crate::text;

/// The events that have every field of the filter.
pub(super) fn matching(fight: &Fight, filter: Option<&Value>) -> Result<Vec<Value>, String> {
    let filter = with_plain_ids(filter.cloned().filter(|filter| !filter.is_null()).unwrap_or_else(|| json!({})));
    let filter =
        filter.as_object().ok_or("`events` takes a table of the fields to match, such as { event = \"phase\" }")?;
    let all: Vec<Value> = fight.events(0).collect();
    let is_match = |event: &&Value| filter.iter().all(|(key, wanted)| event.get(key) == Some(wanted));
    let found: Vec<Value> = all.iter().filter(is_match).cloned().collect();
    if found.is_empty() {
        refuse_slips(fight, filter, &all)?;
    }
    Ok(found)
}

fn refuse_slips(fight: &Fight, filter: &Fields, all: &[Value]) -> Result<(), String> {
    let unmet = |key: &str| filter.get(key)?.as_str().filter(|wanted| !all.iter().any(|event| event[key] == *wanted));
    unmet("event").map_or(Ok(()), |kind| refuse_near_miss("event", kind, Battle::event_kinds()))?;
    ["actor", "source"].into_iter().filter_map(unmet).try_for_each(|id| refuse_misspelt_actor(fight, id))?;

    let kind = filter.get("event").and_then(Value::as_str).unwrap_or_default();
    let Some(fields) = fight.battle.event_fields(kind) else { return Ok(()) };
    if let Some(key) = filter.keys().find(|key| !fields.contains(&key.as_str())) {
        return Err(text::unknown(&format!("`{kind}` field"), key, fields));
    }
    if let Some(status) = unmet("status") {
        let program = fight.game().program();
        let ruleset = fight.battle.actors.first().and_then(|actor| program.ruleset_of(actor.template));
        program.find_status_of(ruleset, status)?;
    }
    let Some(name) = unmet("name").filter(|_| kind == "action") else { return Ok(()) };
    refuse_near_miss("action", name, fight.system().action_names().into_iter())
}

fn refuse_near_miss<'a>(noun: &str, written: &str, known: impl Iterator<Item = &'a str>) -> Result<(), String> {
    let known: Vec<&str> = known.collect();
    let meant = text::nearest(written, &known).filter(|_| !known.contains(&written));
    meant.map_or(Ok(()), |meant| Err(text::unknown(noun, written, [meant])))
}

/// Refuses an id that is nearly that of someone in the fight, unless it is that of someone who could still arrive.
pub(super) fn refuse_misspelt_actor(fight: &Fight, id: &str) -> Result<(), String> {
    let (battle, world) = (&fight.battle, fight.game().world());
    let key = id.split('#').next().unwrap_or(id);
    if world.systems.iter().any(|system| system.fighter_keys().contains(&key)) {
        return Ok(());
    }
    let is_meant = |actor: &_| text::nearest(key, [battle.key(*actor), battle.name(*actor)]).is_some();
    let meant = battle.everyone().find(is_meant).map(|actor| battle.id(actor));
    meant.map_or(Ok(()), |meant| Err(format!("unknown actor `{id}`; did you mean `{meant}`?")))
}
