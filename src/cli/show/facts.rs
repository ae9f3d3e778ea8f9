//! A value with its history, and the sources that a history can name.

use serde::Serialize;
use serde_json::{Value, json};

use crate::game::World;
use crate::pack::{Override, Pack, Place};
use crate::retail::{Catalog, Label};

const USER_CATALOG: &str = "--catalog";

pub(super) struct Fact {
    pub(super) name: String,
    /// Each value that it has had, with its source. The last is final.
    steps: Vec<(Value, String)>,
    pub(super) stand_in: bool,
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
    pub(super) fn new(name: &str, value: impl Serialize, source: impl Into<String>) -> Fact {
        Fact { name: name.to_owned(), steps: Vec::new(), stand_in: false }.then(value, source)
    }

    pub(super) fn then(mut self, value: impl Serialize, source: impl Into<String>) -> Fact {
        self.steps.push((json!(value), source.into()));
        self
    }

    /// A further step, unless it changes nothing.
    pub(super) fn changed(self, value: impl Serialize, source: impl Into<String>) -> Fact {
        if *self.value() == json!(value) { self } else { self.then(value, source) }
    }

    /// For a value that two fields of a record decide: a user's catalog may have changed only the other.
    pub(super) fn or_source_of(self, other: Fact) -> Fact {
        if other.history() == USER_CATALOG { Fact::new(&self.name, self.value(), USER_CATALOG) } else { self }
    }

    pub(super) fn marked(self, stand_in: bool) -> Fact {
        Fact { stand_in, ..self }
    }

    fn value(&self) -> &Value {
        self.steps.last().map_or(&Value::Null, |(value, _)| value)
    }

    pub(super) fn shown(&self) -> String {
        words(self.value())
    }

    pub(super) fn history(&self) -> String {
        match &self.steps[..] {
            [(_, source)] => source.clone(),
            steps => {
                Vec::from_iter(steps.iter().map(|(value, source)| format!("{} {source}", words(value)))).join(" -> ")
            }
        }
    }

    pub(super) fn to_json(&self) -> Value {
        let steps =
            Value::from_iter(self.steps.iter().map(|(value, source)| json!({ "value": value, "source": source })));
        json!({ "value": self.value(), "steps": steps, "stand_in": self.stand_in })
    }
}

/// `file:line`, or the `--set` that wrote the value.
pub(super) fn cite(place: &Place) -> String {
    if place.file == "--set" {
        format!("--set {}", place.source_line)
    } else {
        format!("{}:{}", place.file, place.line)
    }
}

/// A table in one of a pack's files.
pub(super) struct Entry<'a> {
    pub(super) pack: &'a Pack,
    pub(super) file: &'static str,
    pub(super) path: String,
}

impl Entry<'_> {
    pub(super) fn cite(&self) -> String {
        cite(&self.pack.place(self.file, &self.path))
    }

    /// Where `key` is written, if it is. A path that is not there has the place of as much of it as is.
    pub(super) fn written(&self, key: &str) -> Option<String> {
        let place = self.pack.place(self.file, format!("{}.{key}.mul", self.path).trim_start_matches('.'));
        (place != self.pack.place(self.file, &self.path)).then(|| cite(&place))
    }

    pub(super) fn fact(&self, key: &str, value: impl Serialize) -> Fact {
        Fact::new(key, value, self.written(key).unwrap_or_else(|| "default".to_owned()))
    }
}

/// A record of the catalog, and the pack's entry that is laid over it.
pub(super) struct Layers<'a> {
    loaded: Value,
    built_in: Value,
    pub(super) entry: Option<Entry<'a>>,
}

impl Layers<'_> {
    /// A value that the record's `field` decides.
    pub(super) fn recorded(&self, name: &str, field: &str, value: impl Serialize) -> Fact {
        let source = if self.loaded[field] == self.built_in[field] { "retail record" } else { USER_CATALOG };
        let is_marked = self.loaded["stand_in"].as_array().is_some_and(|marks| marks.iter().any(|mark| mark == field));
        Fact::new(name, value, if self.loaded.is_null() { "default" } else { source }).marked(is_marked)
    }

    pub(super) fn written(&self, key: &str) -> Option<String> {
        self.entry.as_ref()?.written(key)
    }

    /// A value that the pack decides under `key`, and otherwise the record does.
    pub(super) fn fact(&self, key: &str, value: impl Serialize) -> Fact {
        match self.written(key) {
            Some(source) => Fact::new(key, value, source),
            None => self.recorded(key, key, value),
        }
    }
}

/// Looks into a game on behalf of a party of `level`.
pub(super) struct Inspector<'a> {
    pub(super) world: &'a World,
    pub(super) level: Option<u8>,
    built_in: Catalog,
}

impl<'a> Inspector<'a> {
    pub(super) fn new(world: &'a World, level: Option<u8>) -> Self {
        Inspector { world, level, built_in: Catalog::embedded() }
    }

    pub(super) fn pack(&self, id: &str) -> Option<&'a Pack> {
        self.world.packs.iter().find(|pack| pack.id() == id)
    }

    pub(super) fn entry(&self, label: &Label, file: &'static str, section: &str) -> Option<Entry<'a>> {
        Some(Entry { pack: self.pack(label.pack.as_ref()?)?, file, path: format!("{section}.{}", label.key) })
    }

    pub(super) fn layers(&self, entry: Option<Entry<'a>>, record: impl Fn(&Catalog) -> Value) -> Layers<'a> {
        Layers { loaded: record(&self.world.content.catalog), built_in: record(&self.built_in), entry }
    }

    /// The last `--set` that `is_wanted`.
    pub(super) fn set(&self, is_wanted: impl Fn(&Override) -> bool) -> Option<String> {
        let mut changes = self.world.sources.sets.iter().filter_map(|set| Override::parse(set).ok());
        changes.rfind(is_wanted).map(|change| format!("--set {change}"))
    }
}
