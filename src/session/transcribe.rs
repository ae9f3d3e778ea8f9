//! A history as the Lua that plays it.

use serde_json::Value;

use crate::battle::Moment;
use crate::compile::quoted;
use crate::game::{Command, History};

const KEYWORDS: [&str; 21] = [
    "and", "break", "do", "else", "elseif", "end", "false", "for", "function", "if", "in", "local", "nil", "not", "or",
    "repeat", "return", "then", "true", "until", "while",
];

/// An actor, or with an empty id the battle.
pub(super) fn actor(id: &str) -> String {
    if id.is_empty() { "fight.battle".to_owned() } else { format!("fight:actor({})", quoted(id)) }
}

pub(crate) fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && !KEYWORDS.contains(&name)
}

pub(crate) fn literal(value: &Value) -> String {
    let table =
        |parts: Vec<String>| if parts.is_empty() { "{}".to_owned() } else { format!("{{ {} }}", parts.join(", ")) };
    match (value, value["$actor"].as_str(), value["$pairs"].as_array()) {
        (_, Some(id), _) => actor(id),
        (.., Some(pairs)) => {
            table(pairs.iter().map(|pair| format!("[{}] = {}", literal(&pair[0]), literal(&pair[1]))).collect())
        }
        (Value::Null, ..) => "nil".to_owned(),
        (Value::String(text), ..) => quoted(text),
        (Value::Array(items), ..) => table(items.iter().map(literal).collect()),
        (Value::Object(fields), ..) => {
            let key = |key: &str| if is_identifier(key) { key.to_owned() } else { format!("[{}]", quoted(key)) };
            let fields = fields.iter().filter(|(_, value)| !value.is_null());
            table(fields.map(|(name, value)| format!("{} = {}", key(name), literal(value))).collect())
        }
        (other, ..) => other.to_string(),
    }
}

/// Whether something was done before the first round opened, as by a set-up file.
pub(super) fn begins_before_round_one(history: &History) -> bool {
    history.entries.first().map_or(history.end, |entry| entry.at).round == 0
}

/// The call that plays from one moment to a later one.
fn play(from: Moment, to: Moment) -> Option<String> {
    let options = match (to.round.saturating_sub(from.round.max(1)), to.step) {
        _ if to <= from => return None,
        _ if to.round == from.round => format!("steps = {}", to.step - from.step),
        (rounds, 0) => format!("rounds = {rounds}"),
        (rounds, steps) => format!("rounds = {rounds}, steps = {steps}"),
    };
    let arrival = if to.round == from.round { String::new() } else { format!(" -- to round {}", to.round) };
    Some(format!("fight:play {{ {options} }}{arrival}"))
}

/// One statement a line, for a `fight` that has just been started. What Lua cannot do is a comment.
pub(super) fn statements(history: &History) -> Vec<String> {
    let mut now = Moment { round: (!begins_before_round_one(history)).into(), step: 0 };
    let mut lines = Vec::new();
    for entry in &history.entries {
        lines.extend(play(std::mem::replace(&mut now, entry.at), entry.at));
        lines.push(match &entry.command {
            Command::Order { actor, action, .. } => {
                let mut action = action.clone();
                action.get_mut("target").into_iter().for_each(|aim| *aim = crate::script::with_plain_ids(aim.take()));
                format!("fight:order({}, {})", quoted(actor), literal(&action.into()))
            }
            Command::Call { actor: id, method, arguments } => {
                let arguments: Vec<String> = arguments.iter().map(literal).collect();
                format!("{}:{method}({})", actor(id.as_deref().unwrap_or_default()), arguments.join(", "))
            }
            Command::DropScripts => "-- the scripts are dropped".to_owned(),
            Command::Reseed(seed) => format!("-- :reseed {seed}"),
        });
    }
    lines.extend(play(now, history.end));
    lines
}
