//! The facts that `show` gives for Legaia, and the sources that they can name.

mod abilities;
mod fighters;
mod fights;

use serde::Serialize;
use serde_json::Value;

use super::{Legaia, catalog};
use crate::engine::{Fact, World};
use crate::games::legaia::rules::{Catalog, Label};
use crate::pack::{Pack, Place};

const USER_CATALOG: &str = "--catalog";

/// For a value that two fields of a record decide: a user's catalog may have changed only the `other`.
fn with_source_of(fact: Fact, other: &Fact) -> Fact {
    if other.history() == USER_CATALOG { Fact::new(&fact.name, fact.value(), USER_CATALOG) } else { fact }
}

/// `file:line`, or the `--set` that wrote the value.
fn cite(place: &Place) -> String {
    if place.file == "--set" {
        format!("--set {}", place.source_line)
    } else {
        format!("{}:{}", place.file, place.line)
    }
}

/// A table in one of a pack's files.
struct Entry<'a> {
    pack: &'a Pack,
    file: &'static str,
    path: String,
}

impl Entry<'_> {
    fn cite(&self) -> String {
        cite(&self.pack.place(self.file, &self.path))
    }

    /// Where `key` is written, if it is. A path that is not there has the place of as much of it as is.
    fn written(&self, key: &str) -> Option<String> {
        let place = self.pack.place(self.file, format!("{}.{key}.mul", self.path).trim_start_matches('.'));
        (place != self.pack.place(self.file, &self.path)).then(|| cite(&place))
    }

    fn fact(&self, key: &str, value: impl Serialize) -> Fact {
        Fact::new(key, value, self.written(key).unwrap_or_else(|| "default".to_owned()))
    }
}

/// A record of the catalog, and the pack's entry that is laid over it.
struct Layers<'a> {
    loaded: Value,
    built_in: Value,
    entry: Option<Entry<'a>>,
}

impl Layers<'_> {
    /// A value that the record's `field` decides.
    fn recorded(&self, name: &str, field: &str, value: impl Serialize) -> Fact {
        let source = if self.loaded[field] == self.built_in[field] { "retail record" } else { USER_CATALOG };
        let is_marked = self.loaded["stand_in"].as_array().is_some_and(|marks| marks.iter().any(|mark| mark == field));
        Fact::new(name, value, if self.loaded.is_null() { "default" } else { source }).marked(is_marked)
    }

    fn written(&self, key: &str) -> Option<String> {
        self.entry.as_ref()?.written(key)
    }

    /// A value that the pack decides under `key`, and otherwise the record does.
    fn fact(&self, key: &str, value: impl Serialize) -> Fact {
        match self.written(key) {
            Some(source) => Fact::new(key, value, source),
            None => self.recorded(key, key, value),
        }
    }
}

/// Looks into a game on behalf of a party of `level`.
pub(super) struct Inspector<'a> {
    pub(super) legaia: &'a Legaia,
    pub(super) world: &'a World,
    pub(super) level: Option<u8>,
}

impl<'a> Inspector<'a> {
    fn entry(&self, label: &Label, file: &'static str, section: &str) -> Option<Entry<'a>> {
        Some(Entry { pack: self.world.pack(label.pack.as_ref()?)?, file, path: format!("{section}.{}", label.key) })
    }

    fn layers(&self, entry: Option<Entry<'a>>, record: impl Fn(&Catalog) -> Value) -> Layers<'a> {
        Layers { loaded: record(&self.legaia.content.catalog), built_in: record(&catalog::built_in()), entry }
    }
}
