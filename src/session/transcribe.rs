//! A history as the Lua that plays it.

use crate::battle::Moment;
use crate::engine::{Command, History};
use crate::pack::lua_text::{actor_handle, literal, quoted};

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
                let mut action = serde_json::Map::clone(action);
                action.get_mut("target").into_iter().for_each(|aim| *aim = crate::script::with_plain_ids(aim.take()));
                format!("fight:order({}, {})", quoted(actor), literal(&action.into()))
            }
            Command::Call { actor: id, method, arguments } => {
                let arguments: Vec<String> = arguments.iter().map(literal).collect();
                format!("{}:{method}({})", actor_handle(id.as_deref().unwrap_or_default()), arguments.join(", "))
            }
            Command::DropScripts => "-- the scripts are dropped".to_owned(),
            Command::Reseed(seed) => format!("-- :reseed {seed}"),
        });
    }
    lines.extend(play(now, history.end));
    lines
}
