//! The `actions` that a Lua ruleset declares.
//!
//! In the action `{ skill = "fire", level = 2 }`, the *verb* is `skill`, the *subject* is `fire`, and `level` is an
//! *option*. The subject of `{ guard = true }` is the empty text.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::battle::{Fields, Label, Reach, Site};
use crate::text;

/// When an undeclared action has several keys, the first of these that it has is its verb.
const COMMON_VERBS: [&str; 4] = ["attack", "spell", "item", "skill"];

#[derive(Debug)]
pub(in crate::script) struct ActionDefinition {
    pub(in crate::script) label: Label,
    pub(in crate::script) reach: Reach,
    /// The other keys that the action's table may have.
    pub(in crate::script) options: Vec<String>,
    /// Its entry says `field = false`.
    pub(in crate::script) is_only_for_fights: bool,
    pub(in crate::script) site: Site,
}

/// The declared actions, by verb and then by subject.
#[derive(Debug, Default)]
pub(in crate::script) struct ActionTable(BTreeMap<String, BTreeMap<String, ActionDefinition>>);

/// The subject that the value of a verb gives. `None` unless the value is a name or `true`.
pub(in crate::script) fn subject_of(value: &Value) -> Option<&str> {
    match value {
        Value::String(name) if !name.is_empty() => Some(name),
        Value::Bool(true) => Some(""),
        _ => None,
    }
}

impl ActionTable {
    /// Returns `false` if the table had this action already.
    pub(in crate::script) fn add(&mut self, verb: &str, subject: &str, action: ActionDefinition) -> bool {
        let subjects = self.0.entry(verb.to_owned()).or_default();
        subjects.insert(subject.to_owned(), action).is_none()
    }

    pub(in crate::script) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(in crate::script) fn get(&self, verb: &str, subject: &str) -> Option<&ActionDefinition> {
        self.0.get(verb)?.get(subject)
    }

    /// The declared action that an action table means.
    pub(in crate::script) fn find(&self, fields: &Fields) -> Option<&ActionDefinition> {
        fields.iter().find_map(|(verb, value)| self.get(verb, subject_of(value)?))
    }

    /// The name of a declared action, followed by each option that `fields` sets, as in `Fireball level=4`.
    pub(in crate::script) fn label_with_options(&self, fields: &Fields) -> Option<String> {
        let action = self.find(fields)?;
        let mut label = action.label.name.clone();
        for (key, value) in fields.iter().filter(|(key, _)| action.options.contains(key)) {
            label.push_str(&format!(" {key}={value}"));
        }
        Some(label)
    }

    /// Refuses an action table that is no declared action. A ruleset that declares no actions takes any table.
    pub(in crate::script) fn check(&self, fields: &Fields) -> Result<(), String> {
        if self.is_empty() {
            return Ok(());
        }
        let Some((verb, subjects)) = fields.keys().find_map(|key| self.0.get_key_value(key)) else {
            let first_key = fields.keys().next().map_or("", String::as_str);
            return Err(text::unknown("action", first_key, self.0.keys()));
        };
        let subject = subject_of(&fields[verb]);
        let Some(action) = subject.and_then(|subject| subjects.get(subject)) else {
            if subjects.keys().all(String::is_empty) {
                return Err(format!("write `{verb} = true`"));
            }
            return match subject {
                None | Some("") => Err(format!("`{verb}` must be a name")),
                Some(subject) => Err(text::unknown(verb, subject, subjects.keys())),
            };
        };
        if let Some(stray_key) = fields.keys().find(|key| *key != verb && !action.options.contains(key)) {
            let known_keys = action.options.iter().map(String::as_str).chain([verb.as_str(), "target"]);
            return Err(text::unknown("key", stray_key, known_keys));
        }
        Ok(())
    }

    /// The subjects that are declared for a verb. `None` if `verb` is no verb.
    pub(in crate::script) fn subjects(&self, verb: &str) -> Option<impl Iterator<Item = &str>> {
        Some(self.0.get(verb)?.keys().map(String::as_str))
    }

    /// The table of each declared action.
    pub(in crate::script) fn tables(&self) -> Vec<Fields> {
        let mut tables = Vec::new();
        for (verb, subjects) in &self.0 {
            for subject in subjects.keys() {
                let value = if subject.is_empty() { Value::Bool(true) } else { subject.as_str().into() };
                tables.push(Fields::from_iter([(verb.clone(), value)]));
            }
        }
        tables
    }

    pub(in crate::script) fn verbs(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// Each option of each action.
    pub(in crate::script) fn options(&self) -> impl Iterator<Item = &str> {
        self.0.values().flat_map(BTreeMap::values).flat_map(|action| &action.options).map(String::as_str)
    }

    /// The kind of every action.
    pub(in crate::script) fn kinds(&self) -> impl Iterator<Item = &str> {
        self.0.values().flat_map(BTreeMap::values).map(|action| action.label.kind.as_str())
    }

    /// The name of every action, as events show it.
    pub(in crate::script) fn names(&self) -> impl Iterator<Item = &str> {
        self.0.values().flat_map(BTreeMap::values).map(|action| action.label.name.as_str())
    }
}

/// The kind and the name of an action table that its ruleset does not declare.
pub(in crate::script) fn label_of(fields: &Fields) -> Label {
    let Some((verb, subject)) = guess_verb(fields) else { return Label::default() };
    let name = match subject {
        Value::String(name) => name.clone(),
        Value::Number(number) => format!("{verb} {number}"),
        _ => verb.clone(),
    };
    Label { kind: verb.clone(), name, parts: Vec::new() }
}

/// A common verb if there is one, and otherwise the alphabetically first key, preferring one whose value is text or
/// `true`. In `{ walk = true, dx = 3 }`, the number is only a detail of the action.
fn guess_verb(fields: &Fields) -> Option<(&String, &Value)> {
    if let Some(common) = COMMON_VERBS.iter().find_map(|verb| fields.get_key_value(*verb)) {
        return Some(common);
    }
    fields.iter().min_by_key(|(key, value)| {
        let is_detail = !value.is_string() && **value != true;
        (is_detail, *key)
    })
}
