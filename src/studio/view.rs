//! The pack and the fight as the page draws them.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::analysis::report::as_heading;
use crate::engine::{Error, Game, Kind, Row, stand_in_note};
use crate::script::Program;
use crate::session::{Answer, Request, RoundSummaries, Session, narration};

/// On one line, and in full with its source.
pub(super) fn fault(error: &Error) -> Value {
    json!({ "brief": error.brief(), "text": error.to_string() })
}

/// The fights that have a name, and then the monsters of the pack that none of those is named after.
fn fights(game: &Game) -> Vec<Row> {
    let mut rows = game.list_fights();
    for monster in game.list(Some(Kind::Monster)) {
        if rows.iter().all(|row| row.key != monster.key) {
            rows.push(monster);
        }
    }
    rows
}

pub(super) fn pack(game: &Game) -> Value {
    let world = game.world();
    json!({
        "name": world.main_pack().map_or("Retail", |pack| &pack.manifest.name),
        "fights": fights(game),
        "policies": game.list(Some(Kind::Policy)),
        "routes": game.list(Some(Kind::Route)),
        "status_names": game.program().status_titles(),
        "warnings": world.warnings.iter().map(ToString::to_string).collect::<Vec<_>>(),
        "sets": world.sources.sets,
        "files": world.main_pack().iter().flat_map(|pack| pack.files.files.keys()).collect::<Vec<_>>(),
    })
}

/// Whether the log has a line for `event`. A `hud` event only keeps the cards right.
pub(super) fn is_told(event: &Value) -> bool {
    event["event"] != "hud"
}

pub(super) fn events(session: &mut Session) -> Vec<Value> {
    match session.request(Request::Log { round: None }).answer {
        Ok(Answer::Log(events)) => events,
        _ => Vec::new(),
    }
}

/// The number in `after` of the first told event that differs; its length if it only stops short.
pub(super) fn first_difference(before: &[Value], after: &[Value]) -> Option<usize> {
    let mut earlier = before.iter().filter(|event| is_told(event));
    let differing = after.iter().position(|event| is_told(event) && earlier.next() != Some(event));
    differing.or_else(|| earlier.next().map(|_| after.len()))
}

/// An event has the keys of statuses and items, and the log uses their names, as the cards and the bag do.
fn with_names(event: &Value, program: &Program) -> Value {
    let mut named = event.clone();
    if let Some(name) = event["status"].as_str().and_then(|key| program.find_entry(&["statuses"], key)?.title()) {
        named["status"] = name.into();
    }
    let mut items: Vec<&mut Value> = Vec::new();
    match event["event"].as_str() {
        Some("give" | "take") => items.extend(named.get_mut("item")),
        Some("end") => items.extend(named.get_mut("items").and_then(Value::as_array_mut).into_iter().flatten()),
        _ => {}
    }
    for item in items {
        if let Some(key) = item.as_str() {
            *item = program.item_title(key).map_or_else(|| as_heading(key), str::to_owned).into();
        }
    }
    named
}

pub(super) fn status(session: &mut Session) -> Result<Value, Error> {
    Ok(json!(session.request(Request::Status {}).answer?)["status"].take())
}

pub(super) fn fight(session: &mut Session, rounds: &RoundSummaries) -> Result<Value, Error> {
    let events = events(session);
    let position = session.position().ok_or_else(|| Error::usage("no fight has begun"))?;
    let named_events: Vec<Value> = events.iter().map(|event| with_names(event, session.game().program())).collect();
    let sentences = narration::sentences(session.roster(), &named_events);
    let log = events.into_iter().zip(sentences).map(|(event, (depth, text))| {
        let text = if is_told(&event) { Some(text) } else { None };
        json!({ "event": event, "depth": depth, "text": text })
    });
    let menu = match position.awaiting {
        Some(_) => json!(session.request(Request::Menu { actor: None }).answer?)["menu"].take(),
        None => json!([]),
    };
    let status = status(session)?;
    let stand_ins = stand_in_note(&Vec::deserialize(&status["stand_ins"]).unwrap_or_default());
    Ok(json!({
        "round": position.round,
        "awaiting": position.awaiting,
        "outcome": position.outcome.map(|outcome| outcome.name()),
        "seed": status["seed"].to_string(),
        "status": status,
        "menu": menu,
        "log": log.collect::<Vec<_>>(),
        "course": rounds,
        "stand_ins": stand_ins,
    }))
}
