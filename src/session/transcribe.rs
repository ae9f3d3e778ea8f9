//! A history as the Lua that plays it.

use crate::battle::Moment;
use crate::engine::{Command, History};
use crate::pack::lua_text::{actor_handle, literal, quoted};
use crate::script::with_plain_ids;

/// Whether something was done before the first round opened, as by a set-up file.
pub(super) fn begins_before_round_one(history: &History) -> bool {
    let first_moment = history.entries.first().map_or(history.end, |entry| entry.at);
    first_moment.round == 0
}

/// One statement a line, for a `fight` that has just been started. What Lua cannot do becomes a comment.
pub(super) fn statements(history: &History) -> Vec<String> {
    let first_round = if begins_before_round_one(history) { 0 } else { 1 };
    let mut now = Moment { round: first_round, step: 0 };
    let mut lines = Vec::new();
    for entry in &history.entries {
        if entry.at > now {
            lines.push(play_statement(now, entry.at));
        }
        now = entry.at;
        lines.push(command_statement(&entry.command));
    }
    if history.end > now {
        lines.push(play_statement(now, history.end));
    }
    lines
}

/// The call that plays from one moment to a later one.
fn play_statement(from: Moment, to: Moment) -> String {
    if to.round == from.round {
        return format!("fight:play {{ steps = {} }}", to.step - from.step);
    }
    // Opening round 1 does not count as playing a round.
    let rounds = to.round.saturating_sub(from.round.max(1));
    let options = match to.step {
        0 => format!("rounds = {rounds}"),
        steps => format!("rounds = {rounds}, steps = {steps}"),
    };
    format!("fight:play {{ {options} }} -- to round {}", to.round)
}

fn command_statement(command: &Command) -> String {
    match command {
        Command::Order { actor, action, .. } => {
            let mut action = serde_json::Map::clone(action);
            if let Some(target) = action.get_mut("target") {
                *target = with_plain_ids(target.take());
            }
            format!("fight:order({}, {})", quoted(actor), literal(&action.into()))
        }
        Command::Call { actor, method, arguments } => {
            let receiver = actor_handle(actor.as_deref().unwrap_or_default());
            let arguments: Vec<String> = arguments.iter().map(literal).collect();
            format!("{receiver}:{method}({})", arguments.join(", "))
        }
        Command::DropScripts => "-- the scripts are dropped".to_owned(),
        Command::Reseed(seed) => format!("-- :reseed {seed}"),
    }
}
