//! The `actions` that a Lua ruleset declares.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::battle::{Fields, Label, Reach};
use crate::text;

#[derive(Debug)]
pub(in crate::script) struct ActionDefinition {
    pub(in crate::script) label: Label,
    pub(in crate::script) reach: Reach,
    /// The other keys that its action table may have.
    pub(in crate::script) options: Vec<String>,
}

/// By the key that says what to do, and then by that key's text, which is empty for `true`.
#[derive(Debug, Default)]
pub(in crate::script) struct ActionTable(BTreeMap<String, BTreeMap<String, ActionDefinition>>);

/// What follows the key that says what to do.
pub(in crate::script) fn subject_of(value: &Value) -> Option<&str> {
    value.as_str().filter(|text| !text.is_empty()).or((*value == true).then_some(""))
}

impl ActionTable {
    /// `false` if it has one already.
    pub(in crate::script) fn add(&mut self, verb: &str, subject: &str, action: ActionDefinition) -> bool {
        self.0.entry(verb.to_owned()).or_default().insert(subject.to_owned(), action).is_none()
    }

    pub(in crate::script) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(in crate::script) fn get(&self, verb: &str, subject: &str) -> Option<&ActionDefinition> {
        self.0.get(verb)?.get(subject)
    }

    pub(in crate::script) fn find(&self, fields: &Fields) -> Option<&ActionDefinition> {
        fields.iter().find_map(|(verb, subject)| self.get(verb, subject_of(subject)?))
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

    /// Refuses an action table that is none of these. A ruleset that declares none takes any.
    pub(in crate::script) fn check(&self, fields: &Fields) -> Result<(), String> {
        if self.is_empty() {
            return Ok(());
        }
        let Some((verb, subjects)) = fields.keys().find_map(|key| self.0.get_key_value(key)) else {
            return Err(text::unknown("action", fields.keys().next().map_or("", |key| key), self.0.keys()));
        };
        let subject = subject_of(&fields[verb]);
        let action = subject.and_then(|subject| subjects.get(subject)).ok_or_else(|| match subject {
            _ if subjects.keys().all(String::is_empty) => format!("write `{verb} = true`"),
            None | Some("") => format!("`{verb}` must be a name"),
            Some(subject) => text::unknown(verb, subject, subjects.keys()),
        })?;
        let stray = fields.keys().find(|key| *key != verb && !action.options.contains(key));
        let known = action.options.iter().map(String::as_str).chain([verb.as_str(), "target"]);
        stray.map_or(Ok(()), |key| Err(text::unknown("key", key, known)))
    }

    pub(in crate::script) fn names(&self) -> impl Iterator<Item = &str> {
        self.0.values().flat_map(BTreeMap::values).map(|action| action.label.name.as_str())
    }
}

/// When an action has several keys, one of these names its kind.
const COMMON_KINDS: [&str; 4] = ["attack", "spell", "item", "skill"];

/// The kind and the name of an action table that its ruleset does not declare.
pub(in crate::script) fn label_of(fields: &Fields) -> Label {
    let common = COMMON_KINDS.iter().find_map(|kind| fields.get_key_value(*kind));
    // In `{ walk = true, dx = 3 }` the number is a detail of the action.
    let verb = || fields.iter().min_by_key(|(key, value)| (!(value.is_string() || **value == true), *key));
    let Some((kind, subject)) = common.or_else(verb) else { return Label::default() };
    let name = match subject {
        Value::String(name) => name.clone(),
        Value::Number(number) => format!("{kind} {number}"),
        _ => kind.clone(),
    };
    Label { kind: kind.clone(), name, parts: Vec::new() }
}
