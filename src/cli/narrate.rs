//! A fight's events as lines of text.

use std::collections::BTreeMap;

use anstyle::Style;
use serde_json::Value;

use super::terminal::{BOLD, DIM, Done, GREEN, PLAIN, RED, Terminal, YELLOW};
use crate::engine::{Difference, Fight, Participant};

/// Tells events in order, remembering the names that earlier ones gave.
pub(super) struct Narrator {
    as_json: bool,
    /// Each actor's name, by id.
    names: BTreeMap<String, String>,
    round: u64,
}

/// A value as it reads in a sentence.
pub(super) fn words(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(words).collect::<Vec<_>>().join(", "),
        other => other.to_string(),
    }
}

impl Narrator {
    pub(super) fn new(as_json: bool) -> Narrator {
        Narrator { as_json, names: BTreeMap::new(), round: 0 }
    }

    /// One that writes sentences, and knows the names in `fight`.
    pub(super) fn of(fight: &Fight) -> Narrator {
        Narrator::knowing(fight.roster())
    }

    pub(super) fn knowing(roster: Vec<Participant>) -> Narrator {
        Narrator { names: roster.into_iter().map(|actor| (actor.id, actor.title)).collect(), ..Narrator::new(false) }
    }

    /// Tells the events from number `first` on, and on stderr whatever a policy or a set-up script printed.
    pub(super) fn tell_from(&mut self, first: usize, fight: &mut Fight, terminal: &mut Terminal) -> Done {
        fight.take_debug_output().into_iter().for_each(|aside| terminal.note(aside));
        self.names = Narrator::of(fight).names;
        self.tell_events(&fight.events(first).collect::<Vec<_>>(), terminal)
    }

    pub(super) fn tell_events(&mut self, events: &[Value], terminal: &mut Terminal) -> Done {
        // Those are the names as the fight stands; wind them back to where the telling starts.
        events.iter().rev().for_each(|event| self.follow_rename(event, "was"));
        events.iter().try_for_each(|event| self.tell(event, terminal))
    }

    /// Each event's depth of indent and its text, for all the events of a fight.
    pub(super) fn sentences(&mut self, events: &[Value]) -> Vec<(usize, String)> {
        events.iter().rev().for_each(|event| self.follow_rename(event, "was"));
        Vec::from_iter(events.iter().map(|event| {
            let (_, depth, text) = self.sentence(event);
            self.follow_rename(event, "name");
            (depth, text)
        }))
    }

    fn follow_rename(&mut self, event: &Value, key: &str) {
        if event["event"] == "rename" && event[key].is_string() {
            self.names.insert(words(&event["actor"]), words(&event[key]));
        }
    }

    fn tell(&mut self, event: &Value, terminal: &mut Terminal) -> Done {
        if self.as_json {
            return terminal.json(event);
        }
        let round = event["round"].as_u64().unwrap_or_default();
        if std::mem::replace(&mut self.round, round) != round && round > 0 {
            terminal.styled(BOLD, format_args!("Round {round}"))?;
        }
        let (style, depth, sentence) = self.sentence(event);
        self.follow_rename(event, "name");
        terminal.styled(style, format_args!("{}{sentence}", "  ".repeat(depth)))?;
        match event["banner"].as_str().filter(|_| event["event"] == "action") {
            Some(banner) => terminal.styled(GREEN.bold(), format_args!("{}* {banner}", "  ".repeat(depth + 1))),
            None => Ok(()),
        }
    }

    fn name(&self, id: &Value) -> String {
        self.names.get(id.as_str().unwrap_or_default()).cloned().unwrap_or_else(|| words(id))
    }

    /// An event's style, its depth of indent and its text.
    pub(super) fn sentence(&self, event: &Value) -> (Style, usize, String) {
        let (actor, field) = (self.name(&event["actor"]), |key: &str| words(&event[key]));
        let aside = usize::from(event["round"] != 0);
        match event["event"].as_str().unwrap_or_default() {
            "arrive" => (PLAIN, aside, format!("{actor} arrives with {} HP", field("hp"))),
            "action" => (PLAIN, 1, self.action(event)),
            "cancel" if event["by"].is_string() => {
                let reason = event["reason"].as_str().map(|reason| format!(": {reason}")).unwrap_or_default();
                (YELLOW, 1, format!("{actor}'s {} is stopped by {}{reason}", field("name"), field("by")))
            }
            "take" if event["count"].is_number() => {
                (YELLOW, 2, format!("The party loses {} x{}", field("item"), field("count")))
            }
            "fights_for" if event["side"].is_string() => {
                (YELLOW, 2, format!("{actor} now fights for the {}", field("side")))
            }
            "damage" => (PLAIN, 2, format!("{actor} takes {} ({} left)", field("amount"), field("hp"))),
            "heal" => (GREEN, 2, format!("{actor} recovers {} ({} now)", field("amount"), field("hp"))),
            "miss" => (DIM, 2, format!("{actor}: {}", field("reason"))),
            "critical" if event["actor"].is_string() => (YELLOW, 2, format!("A critical hit on {actor}")),
            "down" => (RED, 2, format!("{actor} falls")),
            "revive" => (GREEN, 2, format!("{actor} gets up with {} HP", field("hp"))),
            "flee" => (PLAIN, 2, format!("{actor} leaves the fight")),
            "status" => (YELLOW, 2, format!("{actor} is under {}", field("status"))),
            "status_end" => (DIM, 2, format!("{actor} is no longer under {}", field("status"))),
            "set" => (DIM, 2, format!("{actor}'s {} is now {}", field("stat"), field("value"))),
            "phase" => {
                let name = event["name"].as_str().map(|name| format!(" ({name})")).unwrap_or_default();
                (YELLOW, aside, format!("{actor} begins phase {}{name}", field("phase")))
            }
            "advantage" if event["side"] == "party" => (YELLOW, 0, "The party strikes first".to_owned()),
            "advantage" => (YELLOW, 0, "The monsters strike first".to_owned()),
            "spell_level" if event["level"].is_number() => {
                (GREEN, 2, format!("{actor}'s {} reaches level {}", field("name"), field("level")))
            }
            "rename" => (YELLOW, 2, format!("{} becomes {}", field("was"), field("name"))),
            "enrage" => (YELLOW, aside, format!("{actor} enrages")),
            "interrupt" => (YELLOW, 2, format!("{actor} is interrupted")),
            "label" if event["text"].is_null() => (DIM, 2, format!("{actor} loses the note `{}`", field("key"))),
            "label" => (DIM, 2, format!("{actor} [{}: {}]", field("key"), field("text"))),
            "wave" => (BOLD, aside, format!("Wave {} / {}", field("wave"), field("of"))),
            "banner" => (YELLOW.bold(), aside, format!("* {}", field("text"))),
            "print" => (DIM, aside, format!("print: {}", field("text"))),
            "level_up" => (GREEN, aside, format!("{actor} reaches level {}", field("level"))),
            "learn" => (GREEN, aside, format!("{actor} learns the {} {}", field("kind"), field("name"))),
            "give" => (GREEN, aside, format!("The party receives {} x{}", field("item"), field("count"))),
            "end" => (if event["outcome"] == "victory" { GREEN } else { RED }.bold(), 0, ending(event)),
            kind => {
                let fields = event.as_object().into_iter().flatten();
                let fields = fields.filter(|(key, _)| !["event", "round", "clock_ms"].contains(&key.as_str()));
                (
                    DIM,
                    2 * aside,
                    fields.fold(format!("[{kind}]"), |text, (key, value)| format!("{text} {key}={}", words(value))),
                )
            }
        }
    }

    /// How a history that was played again departs from its first run; nothing if it does not.
    pub(super) fn departures(&self, difference: Option<&Difference>, stopped: Option<&str>) -> Vec<String> {
        difference
            .iter()
            .flat_map(|difference| self.difference_lines(difference))
            .chain(stopped.map(Into::into))
            .collect()
    }

    /// Where two runs part, as each run has it.
    fn difference_lines(&self, difference: &Difference) -> Vec<String> {
        let sentence =
            |event: &Option<Value>| event.as_ref().map_or("(nothing more)".to_owned(), |event| self.sentence(event).2);
        let (mut was, mut now) = (sentence(&difference.was), sentence(&difference.now));
        if let (Some(old), Some(new), true) = (&difference.was, &difference.now, was == now) {
            for (key, value) in new.as_object().into_iter().flatten().filter(|(key, value)| old[*key] != **value) {
                was += &format!(", {key} {}", words(&old[key]));
                now += &format!(", {key} {}", words(value));
            }
        }
        let when = match difference.round() {
            0 => "before round 1".to_owned(),
            round => format!("in round {round}"),
        };
        vec![format!("The first difference is {when}:"), format!("  was: {was}"), format!("  now: {now}")]
    }

    fn action(&self, event: &Value) -> String {
        let (actor, name) = (self.name(&event["actor"]), words(&event["name"]));
        let targets: Vec<String> = event["targets"].as_array().into_iter().flatten().map(|id| self.name(id)).collect();
        let aim = if targets.is_empty() { String::new() } else { format!(" -> {}", targets.join(", ")) };
        let clock = event["clock_ms"].as_f64().map(|ms| format!("{:.1}s ", ms / 1000.0)).unwrap_or_default();
        match event["kind"].as_str() {
            Some("charge") => format!("{clock}{actor} charges {name}"),
            _ if event["reaction"] == true => format!("{clock}{actor} reacts: {name}{aim}"),
            _ => format!("{clock}{actor}: {name}{aim}"),
        }
    }
}

fn ending(event: &Value) -> String {
    let round = &event["round"];
    match event["outcome"].as_str() {
        Some("victory") => {
            let paid = [("exp", "EXP each"), ("gold", "gold")].into_iter().filter(|(key, _)| event[key] != 0);
            let items = event["items"].as_array().into_iter().flatten().map(words);
            let spoils: Vec<String> = paid.map(|(key, unit)| format!("{} {unit}", event[key])).chain(items).collect();
            format!("Victory in round {round}{}{}", if spoils.is_empty() { "" } else { ": " }, spoils.join(", "))
        }
        Some("defeat") => format!("Defeat in round {round}"),
        Some("escape") => format!("Escape in round {round}"),
        _ => format!("Stalemate in round {round}"),
    }
}
