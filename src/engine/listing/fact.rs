//! A value with its history.

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

/// One line of a [`Card`](super::Card): a value, and how it came to be.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fact {
    /// Such as `hp`.
    pub name: String,
    /// Each value that it has had, with its source. The last is final.
    pub steps: Vec<(Value, String)>,
    /// Nobody published the figure, so this one is a guess.
    pub stand_in: bool,
}

fn in_words(value: &Value) -> String {
    match value {
        Value::Null => "none".to_owned(),
        Value::String(text) => text.clone(),
        Value::Array(items) if items.is_empty() => "none".to_owned(),
        Value::Array(items) => {
            let items: Vec<String> = items.iter().map(in_words).collect();
            items.join(", ")
        }
        Value::Object(fields) => {
            let fields: Vec<String> = fields.iter().map(|(key, value)| format!("{key}={}", in_words(value))).collect();
            fields.join(" ")
        }
        Value::Bool(_) | Value::Number(_) => value.to_string(),
    }
}

impl Fact {
    pub(crate) fn new(name: &str, value: impl Serialize, source: impl Into<String>) -> Fact {
        Fact { name: name.to_owned(), steps: Vec::new(), stand_in: false }.then(value, source)
    }

    /// Adds a step to the history.
    pub(crate) fn then(mut self, value: impl Serialize, source: impl Into<String>) -> Fact {
        self.steps.push((json!(value), source.into()));
        self
    }

    /// Adds a step to the history, unless `value` is already the final value.
    pub(crate) fn changed(self, value: impl Serialize, source: impl Into<String>) -> Fact {
        if *self.value() == json!(value) { self } else { self.then(value, source) }
    }

    /// Says whether the figure is a guess.
    pub(crate) fn marked(self, stand_in: bool) -> Fact {
        Fact { stand_in, ..self }
    }

    /// The final value.
    pub fn value(&self) -> &Value {
        self.steps.last().map_or(&Value::Null, |(value, _)| value)
    }

    /// The final value in words.
    pub(crate) fn shown(&self) -> String {
        in_words(self.value())
    }

    /// Where the value came from, in words.
    pub(crate) fn history(&self) -> String {
        if let [(_, only_source)] = &self.steps[..] {
            return only_source.clone();
        }
        let steps: Vec<String> =
            self.steps.iter().map(|(value, source)| format!("{} {source}", in_words(value))).collect();
        steps.join(" -> ")
    }
}

impl Serialize for Fact {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let steps: Vec<Value> =
            self.steps.iter().map(|(value, source)| json!({ "value": value, "source": source })).collect();
        json!({ "value": self.value(), "steps": steps, "stand_in": self.stand_in }).serialize(serializer)
    }
}
