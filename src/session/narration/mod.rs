//! A fight's events as sentences, which every front end shows alike.

mod d20;

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::Replayed;
use crate::battle::{
    AudioCue, COMMON_EVENT_FIELDS, ColorCue, Fields, NamedAction, NamedEvent, NamedHit, Outcome, actor_title,
};
use crate::engine::{Difference, Participant};

/// How a sentence should stand out. A front end chooses the colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tone {
    Plain,
    Quiet,
    Good,
    Bad,
    Notable,
    Heading,
    Banner,
    Won,
    Lost,
}

/// One event in words.
pub(crate) struct Sentence {
    pub(crate) tone: Tone,
    /// How far it is indented.
    pub(crate) depth: usize,
    pub(crate) text: String,
}

/// The depth of a turn.
const TURN: usize = 1;
/// The depth of something that a turn causes.
const EFFECT: usize = 2;

/// Words events in order, remembering the names that earlier ones gave. By default it knows no names, and learns them
/// from `arrive` events.
#[derive(Default)]
pub(crate) struct Narrator {
    /// Each actor's name, by id.
    names: BTreeMap<String, String>,
    /// The id of the actor whose action was told last.
    acting: Option<String>,
}

/// Each event's depth of indent and its text, for all the events of a fight.
pub(crate) fn sentences(roster: Vec<Participant>, events: &[Value]) -> Vec<(usize, String)> {
    let sentences = Narrator::knowing(roster).sentences(events);
    sentences.into_iter().map(|sentence| (sentence.depth, sentence.text)).collect()
}

/// How a history that was played again departs from its first run; nothing if the two runs agree.
pub(crate) fn departures(roster: Vec<Participant>, replayed: &Replayed) -> Vec<String> {
    Narrator::knowing(roster).departures(replayed.difference.as_ref(), replayed.stopped.as_deref())
}

/// A value as it reads in a sentence.
pub(crate) fn words(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(words).collect::<Vec<_>>().join(", "),
        other => other.to_string(),
    }
}

impl Narrator {
    pub(crate) fn knowing(roster: Vec<Participant>) -> Narrator {
        Narrator { names: roster.into_iter().map(|actor| (actor.id, actor.title)).collect(), acting: None }
    }

    /// A sentence for each event, up to the fight's latest.
    pub(crate) fn sentences(&mut self, events: &[Value]) -> Vec<Sentence> {
        self.undo_renames(events);
        events.iter().map(|event| self.learn_and_word(event, read(event).as_ref())).collect()
    }

    /// A roster has the names as the fight stands now. This winds them back to the first of `events`.
    fn undo_renames(&mut self, events: &[Value]) {
        for event in events.iter().rev().filter(|event| event["event"] == "rename") {
            if let Some(NamedEvent::Rename { actor, was, .. }) = read(event) {
                self.names.insert(actor.into_owned(), was.into_owned());
            }
        }
    }

    /// Notes any name that the event gives, and then words the event.
    fn learn_and_word(&mut self, json: &Value, event: Option<&NamedEvent>) -> Sentence {
        match event {
            Some(NamedEvent::Arrive { actor, name, .. }) if !name.is_empty() => {
                self.names.insert(actor.to_string(), actor_title(actor, name));
            }
            Some(NamedEvent::Rename { actor, name, .. }) => {
                self.names.insert(actor.to_string(), name.to_string());
            }
            Some(NamedEvent::Action(action)) => self.acting = Some(action.actor.to_string()),
            _ => {}
        }
        self.word(json, event)
    }

    /// The name of the actor with this id, or the id if the name is unknown.
    fn name<'a>(&'a self, id: &'a str) -> &'a str {
        self.names.get(id).map_or(id, String::as_str)
    }

    /// One event in words, with the names as the narrator now knows them.
    pub(crate) fn sentence(&self, event: &Value) -> Sentence {
        self.word(event, read(event).as_ref())
    }

    fn word(&self, json: &Value, event: Option<&NamedEvent>) -> Sentence {
        let (tone, depth, text) = match event {
            Some(event) => self.word_known_event(json, event),
            None => self.word_other_event(json),
        };
        Sentence { tone, depth, text }
    }

    fn word_known_event(&self, json: &Value, event: &NamedEvent) -> (Tone, usize, String) {
        use NamedEvent::*;
        // What may happen between turns is as deep as a turn, or flush left before the first round.
        let between = if round_of(json) == 0 { 0 } else { TURN };
        let aside = depth_of_aside(json);
        // A status bites between actions, so its line must not seem to belong to the one before.
        let depth_of = |hit: &NamedHit| if hit.kind == "status" { between } else { EFFECT };
        match event {
            Arrive { actor, hp, .. } => (Tone::Plain, between, format!("{} arrives with {hp} HP", self.name(actor))),
            Advantage { side, .. } if side == "party" => (Tone::Notable, 0, "The party strikes first".to_owned()),
            Advantage { .. } => (Tone::Notable, 0, "The monsters strike first".to_owned()),
            Action(action) => (Tone::Plain, TURN, self.action(action, json["clock_ms"].as_f64())),
            Cancel { action, by, reason } => {
                let stopped = format!("{}'s {} is stopped by {by}", self.name(&action.actor), action.name);
                match reason {
                    Some(reason) => (Tone::Notable, TURN, format!("{stopped}: {reason}")),
                    None => (Tone::Notable, TURN, stopped),
                }
            }
            Damage(hit) => {
                let text = format!("{} takes {} ({} left)", self.name(&hit.actor), hit.amount, hit.hp);
                (Tone::Plain, depth_of(hit), text + &self.cause_of(hit))
            }
            Heal(hit) => {
                let text = format!("{} recovers {} ({} now)", self.name(&hit.actor), hit.amount, hit.hp);
                (Tone::Good, depth_of(hit), text + &self.cause_of(hit))
            }
            Miss { actor, source, reason } if reason == "missed" => {
                (Tone::Quiet, EFFECT, format!("{} misses {}", self.name(source), self.name(actor)))
            }
            Miss { actor, reason, .. } => (Tone::Quiet, EFFECT, format!("{}: {reason}", self.name(actor))),
            Critical { actor, .. } => (Tone::Notable, EFFECT, format!("A critical hit on {}", self.name(actor))),
            Down { actor } => (Tone::Bad, EFFECT, format!("{} falls", self.name(actor))),
            Flee { actor } => (Tone::Plain, EFFECT, format!("{} leaves the fight", self.name(actor))),
            Revive { actor, hp } => (Tone::Good, EFFECT, format!("{} gets up with {hp} HP", self.name(actor))),
            Status { actor, status } => (Tone::Notable, EFFECT, format!("{} is under {status}", self.name(actor))),
            StatusEnd { actor, status } => {
                (Tone::Quiet, EFFECT, format!("{} is no longer under {status}", self.name(actor)))
            }
            Set { actor, stat, value } => {
                (Tone::Quiet, EFFECT, format!("{}'s {stat} is now {value}", self.name(actor)))
            }
            Phase { actor, phase, name: Some(name) } => {
                (Tone::Notable, between, format!("{} begins phase {phase} ({name})", self.name(actor)))
            }
            Phase { actor, phase, .. } => {
                (Tone::Notable, between, format!("{} begins phase {phase}", self.name(actor)))
            }
            Enrage { actor } => (Tone::Notable, between, format!("{} enrages", self.name(actor))),
            Interrupt { actor } => (Tone::Notable, EFFECT, format!("{} is interrupted", self.name(actor))),
            Rename { name, was, .. } => (Tone::Notable, EFFECT, format!("{was} becomes {name}")),
            Label { actor, key, text: Some(text) } => {
                (Tone::Quiet, EFFECT, format!("{} [{key}: {text}]", self.name(actor)))
            }
            Label { actor, key, .. } => (Tone::Quiet, EFFECT, format!("{} loses the note `{key}`", self.name(actor))),
            Banner { text, .. } => (Tone::Banner, between, format!("* {text}")),
            Print { text } => (Tone::Quiet, between, format!("print: {text}")),
            Wave { wave, of, .. } => (Tone::Heading, between, format!("Wave {wave} / {of}")),
            Give { item, count } => (Tone::Good, between, format!("The party receives {item} x{count}")),
            Take { item, count } => (Tone::Notable, EFFECT, format!("The party loses {item} x{count}")),
            FightsFor { actor, side } => {
                (Tone::Notable, EFFECT, format!("{} now fights for the {side}", self.name(actor)))
            }
            LevelUp { actor, level } => (Tone::Good, between, format!("{} reaches level {level}", self.name(actor))),
            SpellLevel { actor, name, level } => {
                (Tone::Good, EFFECT, format!("{}'s {name} reaches level {level}", self.name(actor)))
            }
            Learn { actor, kind, name } => {
                (Tone::Good, between, format!("{} learns the {kind} {name}", self.name(actor)))
            }
            End { outcome, exp, gold, items, .. } => ending(*outcome, round_of(json), &spoils(*exp, *gold, items)),
            Stage { scene, .. } => (Tone::Quiet, aside, format!("The stage is {scene}")),
            Music(cue) => (Tone::Quiet, aside, audio("Music", cue)),
            Sound(cue) => (Tone::Quiet, aside, audio("Sound", cue)),
            Flash(cue) => (Tone::Quiet, aside, format!("The screen flashes {}", hex(cue))),
            Tint { cue, mode } => (Tone::Quiet, aside, tint(cue, mode)),
            Hud => self.word_other_event(json),
        }
    }

    /// An event of a kind that a script has made up, or one that lacks what its sentence needs.
    fn word_other_event(&self, json: &Value) -> (Tone, usize, String) {
        let (tone, text) = self.word_module_event(json).unwrap_or_else(|| (Tone::Quiet, self.listed_fields(json)));
        (tone, depth_of_aside(json), text)
    }

    /// An event that has no sentence, as in `Ward (Captain Malakor): absorbed 5, left 3`.
    fn listed_fields(&self, event: &Value) -> String {
        let kind = event["event"].as_str().unwrap_or("event").replace('_', " ");
        let mut letters = kind.chars();
        let mut text: String = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
        let mut fields = event.as_object().cloned().unwrap_or_default();
        fields.retain(|key, _| !COMMON_EVENT_FIELDS.contains(&key.as_str()));
        if let Some(actor) = fields.shift_remove("actor") {
            text += &format!(" ({})", self.field_value(&actor));
        }
        if !fields.is_empty() {
            text += &format!(": {}", self.field_list(&fields));
        }
        text
    }

    fn field_list(&self, fields: &Fields) -> String {
        let listed = fields.iter().map(|(key, value)| format!("{} {}", key.replace('_', " "), self.field_value(value)));
        listed.collect::<Vec<_>>().join(", ")
    }

    /// Text that is an actor's id reads as the actor's name.
    fn field_value(&self, value: &Value) -> String {
        match value {
            Value::String(text) => self.name(text).to_owned(),
            Value::Array(items) => {
                let items: Vec<String> = items.iter().map(|item| self.field_value(item)).collect();
                format!("({})", items.join(", "))
            }
            Value::Object(fields) => format!("({})", self.field_list(fields)),
            other => other.to_string(),
        }
    }

    /// The words after a hit that the action above it did not deal, such as a status's tick or a counter.
    fn cause_of(&self, hit: &NamedHit) -> String {
        let is_anothers = |source: &str| self.acting.as_deref().is_some_and(|acting| acting != source);
        match (&hit.status, &hit.source) {
            (Some(status), _) => format!(", from {status}"),
            // An older replay does not say which status.
            _ if hit.kind == "status" => ", from a status".to_owned(),
            (_, Some(source)) if *source != hit.actor && is_anothers(source) => format!(", from {}", self.name(source)),
            _ => String::new(),
        }
    }

    fn action(&self, action: &NamedAction, clock_ms: Option<f64>) -> String {
        let clock = match clock_ms {
            Some(milliseconds) => format!("{:.1}s ", milliseconds / 1000.0),
            None => String::new(),
        };
        let actor = self.name(&action.actor);
        let name = &action.name;
        let targets: Vec<&str> = action.targets.iter().map(|id| self.name(id)).collect();
        let aim = if targets.is_empty() { String::new() } else { format!(" -> {}", targets.join(", ")) };
        if action.kind == "charge" {
            format!("{clock}{actor} charges {name}")
        } else if action.reaction {
            format!("{clock}{actor} reacts: {name}{aim}")
        } else {
            format!("{clock}{actor}: {name}{aim}")
        }
    }

    /// How a history that was played again departs from its first run; nothing if the two runs agree.
    pub(crate) fn departures(&self, difference: Option<&Difference>, stopped: Option<&str>) -> Vec<String> {
        let mut lines = match difference {
            Some(difference) => self.difference_lines(difference),
            None => Vec::new(),
        };
        if let Some(reason) = stopped {
            lines.push(reason.to_owned());
        }
        lines
    }

    /// The first event that differs between two runs, as each run has it.
    fn difference_lines(&self, difference: &Difference) -> Vec<String> {
        let text_of = |event: &Option<Value>| match event {
            Some(event) => self.sentence(event).text,
            None => "(nothing more)".to_owned(),
        };
        let mut was = text_of(&difference.was);
        let mut now = text_of(&difference.now);
        // When the two sentences read alike, the difference is in fields that a sentence leaves out.
        if was == now
            && let Some(old_event) = &difference.was
            && let Some(Value::Object(new_event)) = &difference.now
        {
            for (key, new_value) in new_event {
                if old_event[key] != *new_value {
                    was += &format!(", {key} {}", words(&old_event[key]));
                    now += &format!(", {key} {}", words(new_value));
                }
            }
        }
        let when = match difference.round() {
            0 => "before round 1".to_owned(),
            round => format!("in round {round}"),
        };
        vec![format!("The first difference is {when}:"), format!("  was: {was}"), format!("  now: {now}")]
    }
}

/// The typed event, unless the kind is a script's own or a field that the kind needs is missing.
fn read(event: &Value) -> Option<NamedEvent<'static>> {
    NamedEvent::deserialize(event.as_object()?).ok()
}

pub(crate) fn round_of(event: &Value) -> u64 {
    event["round"].as_u64().unwrap_or(0)
}

/// The depth of a cue or of a script's own event, which is flush left before the first round.
fn depth_of_aside(event: &Value) -> usize {
    if round_of(event) == 0 { 0 } else { EFFECT }
}

/// A cue with no id is named by its kind, as the retail boss theme is.
fn audio(heading: &str, cue: &AudioCue) -> String {
    match &cue.id {
        Some(id) => format!("{heading}: {}", words(id)),
        None => format!("{heading}: {}", cue.kind.replace('_', " ")),
    }
}

fn tint(cue: &ColorCue, mode: &str) -> String {
    match mode {
        _ if cue.color == [0; 3] => "The screen's tint clears".to_owned(),
        "subtract" => format!("The screen darkens by {}", hex(cue)),
        _ => format!("The screen is tinted {}", hex(cue)),
    }
}

fn hex(cue: &ColorCue) -> String {
    let [red, green, blue] = cue.color;
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// What a victory paid, as in `40 EXP each, 12 gold, Herb`.
fn spoils(exp: i64, gold: i64, items: &[String]) -> String {
    let mut parts = Vec::new();
    if exp != 0 {
        parts.push(format!("{exp} EXP each"));
    }
    if gold != 0 {
        parts.push(format!("{gold} gold"));
    }
    parts.extend_from_slice(items);
    parts.join(", ")
}

fn ending(outcome: Outcome, round: u64, spoils: &str) -> (Tone, usize, String) {
    let text = match outcome {
        Outcome::Victory if spoils.is_empty() => format!("Victory in round {round}"),
        Outcome::Victory => format!("Victory in round {round}: {spoils}"),
        Outcome::Defeat => format!("Defeat in round {round}"),
        Outcome::Escape => format!("Escape in round {round}"),
        Outcome::Stalemate => format!("Stalemate in round {round}"),
    };
    let tone = if outcome == Outcome::Victory { Tone::Won } else { Tone::Lost };
    (tone, 0, text)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn told(events: &[Value]) -> Vec<String> {
        sentences(Vec::new(), events).into_iter().map(|(_, text)| text).collect()
    }

    #[test]
    fn names_are_learned_from_the_few_fields_that_an_old_replay_stores() {
        let events = [
            json!({ "event": "arrive", "round": 0, "actor": "orc#2", "name": "Orc", "side": "monsters", "hp": 9 }),
            json!({ "event": "action", "round": 1, "actor": "orc#2", "name": "Bite", "targets": ["ann"] }),
            json!({ "event": "damage", "round": 1, "actor": "orc#2", "source": null, "amount": 4, "hp": 5 }),
            json!({ "event": "phase", "round": 1, "actor": "orc#2", "phase": 2 }),
            json!({ "event": "rename", "round": 1, "actor": "orc#2", "name": "Ogre #2", "was": "Orc #2" }),
            json!({ "event": "down", "round": 1, "actor": "orc#2" }),
        ];
        let expected = [
            "Orc #2 arrives with 9 HP",
            "Orc #2: Bite -> ann",
            "Orc #2 takes 4 (5 left)",
            "Orc #2 begins phase 2",
            "Orc #2 becomes Ogre #2",
            "Ogre #2 falls",
        ];
        assert_eq!(told(&events), expected);
    }

    #[test]
    fn an_event_that_lacks_what_its_sentence_needs_is_told_as_its_fields() {
        let events =
            [json!({ "event": "damage", "actor": "orc" }), json!({ "event": "take", "count": "all" }), json!(3)];
        assert_eq!(told(&events), ["Damage (orc)", "Take: count all", "Event"]);
    }

    #[test]
    fn cues_and_the_events_of_scripts_are_told_in_words() {
        let events = [
            json!({ "event": "arrive", "actor": "orc", "name": "Orc", "side": "monsters", "hp": 9 }),
            json!({ "event": "stage", "scene": "cave", "index": 0, "keep_object_1": false }),
            json!({ "event": "music", "kind": "bgm", "id": 28 }),
            json!({ "event": "flash", "color": [255, 120, 40], "frames": 36 }),
            json!({ "event": "attack_roll", "actor": "orc", "d20": 12, "total": 17, "ac": 16, "result": "hit" }),
            json!({ "event": "saving_throw", "actor": "orc", "ability": "dex", "dc": 14, "result": "fail" }),
            json!({ "event": "dialogue", "speaker": "Orc", "text": "Halt.", "choices": [{ "say": "no", "text": "Never." }] }),
            json!({ "event": "walk", "actor": "orc", "steps": 3 }),
            json!({ "event": "tidal_wave", "from": { "x": 1 }, "soaks": ["orc"] }),
        ];
        let expected = [
            "The stage is cave",
            "Music: 28",
            "The screen flashes #ff7828",
            "Orc rolls 17 (d20: 12) against AC 16: a hit",
            "Orc fails a DEX save: it cannot roll",
            "Orc: \"Halt.\" Replies: no (\"Never.\")",
            "Walk (Orc): steps 3",
            "Tidal wave: from (x 1), soaks (Orc)",
        ];
        assert_eq!(told(&events)[1..], expected);
    }
}
