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

fn words(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) if !items.is_empty() => Vec::from_iter(items.iter().map(words)).join(", "),
        Value::Object(fields) => {
            Vec::from_iter(fields.iter().map(|(key, value)| format!("{key}={}", words(value)))).join(" ")
        }
        Value::Null | Value::Array(_) => "none".to_owned(),
        other => other.to_string(),
    }
}

impl Fact {
    pub(crate) fn new(name: &str, value: impl Serialize, source: impl Into<String>) -> Fact {
        Fact { name: name.to_owned(), steps: Vec::new(), stand_in: false }.then(value, source)
    }

    pub(crate) fn then(mut self, value: impl Serialize, source: impl Into<String>) -> Fact {
        self.steps.push((json!(value), source.into()));
        self
    }

    /// A further step, unless it changes nothing.
    pub(crate) fn changed(self, value: impl Serialize, source: impl Into<String>) -> Fact {
        if *self.value() == json!(value) { self } else { self.then(value, source) }
    }

    pub(crate) fn marked(self, stand_in: bool) -> Fact {
        Fact { stand_in, ..self }
    }

    /// The final value.
    pub fn value(&self) -> &Value {
        self.steps.last().map_or(&Value::Null, |(value, _)| value)
    }

    /// The final value in words.
    pub(crate) fn shown(&self) -> String {
        words(self.value())
    }

    /// Where it came from, in words.
    pub(crate) fn history(&self) -> String {
        match &self.steps[..] {
            [(_, source)] => source.clone(),
            steps => {
                Vec::from_iter(steps.iter().map(|(value, source)| format!("{} {source}", words(value)))).join(" -> ")
            }
        }
    }
}

impl Serialize for Fact {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let steps =
            Value::from_iter(self.steps.iter().map(|(value, source)| json!({ "value": value, "source": source })));
        json!({ "value": self.value(), "steps": steps, "stand_in": self.stand_in }).serialize(serializer)
    }
}
