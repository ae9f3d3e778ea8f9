//! The facts that `show` gives for Legaia. Each fact names the source of every value that it has had:
//!
//! ```text
//! hp       900    99 retail record -> 900 caves/battle.toml:3
//! attack   37     30 retail record -> 37 scripted-fight boost
//! ```

mod abilities;
mod fighters;
mod fights;
mod items;

use serde::Serialize;
use serde_json::Value;

pub(super) use self::abilities::describe_gate;
use super::{Legaia, catalog};
use crate::engine::{Fact, World};
use crate::games::legaia::rules::{Catalog, Label};
use crate::pack::Pack;

/// The source of a value that the user's catalog file changed.
const USER_CATALOG: &str = "--catalog";

/// Works out the facts of a game's entries.
pub(super) struct Inspector<'a> {
    pub(super) legaia: &'a Legaia,
    pub(super) world: &'a World,
    /// The party's level, if the user chose one.
    pub(super) level: Option<u8>,
}

impl<'a> Inspector<'a> {
    /// The table that defines `label`. A retail entry has none.
    fn pack_table(&self, label: &Label, file: &'static str, section: &str) -> Option<PackTable<'a>> {
        let pack = self.world.pack(label.pack.as_ref()?)?;
        Some(PackTable { pack, file, path: format!("{section}.{}", label.key) })
    }

    /// `record_in` gives the entry's record in a catalog, as JSON.
    fn layers(&self, pack_table: Option<PackTable<'a>>, record_in: impl Fn(&Catalog) -> Value) -> Layers<'a> {
        Layers {
            built_in_record: record_in(&catalog::built_in()),
            loaded_record: record_in(&self.legaia.content.catalog),
            pack_table,
        }
    }
}

/// A table in one of a pack's files.
struct PackTable<'a> {
    pack: &'a Pack,
    file: &'static str,
    /// Empty for the top of the file.
    path: String,
}

impl PackTable<'_> {
    /// Where the table is written.
    fn source(&self) -> String {
        self.pack.place(self.file, &self.path).source()
    }

    /// Where `key` is written, if the table has the key.
    fn source_of(&self, key: &str) -> Option<String> {
        // A path has the place of its longest written part. With `mul` at its end, it finds a `--set KEY.mul=2` too.
        let path = format!("{}.{key}.mul", self.path);
        let place = self.pack.place(self.file, path.trim_start_matches('.'));
        let is_written = place != self.pack.place(self.file, &self.path);
        if is_written { Some(place.source()) } else { None }
    }

    fn fact(&self, key: &str, value: impl Serialize) -> Fact {
        Fact::new(key, value, self.source_of(key).unwrap_or_else(|| "default".to_owned()))
    }
}

/// The three layers that may decide an entry's values. Each one is laid over the layer before.
struct Layers<'a> {
    built_in_record: Value,
    /// The record after the user's `--catalog`. It is null for an entry that only a pack defines.
    loaded_record: Value,
    pack_table: Option<PackTable<'a>>,
}

impl Layers<'_> {
    /// A value that the pack decides if it writes `key`, and that the record decides otherwise.
    fn fact(&self, key: &str, value: impl Serialize) -> Fact {
        self.fact_from_keys(key, &[key], value)
    }

    /// [`Layers::fact`] for a value that the record has as `field`, and that a pack writes under other `keys`.
    fn fact_from_keys(&self, field: &str, keys: &[&str], value: impl Serialize) -> Fact {
        let sources: Vec<String> = keys.iter().filter_map(|key| self.source_in_pack(key)).collect();
        if sources.is_empty() {
            self.fact_from_record(field, field, value)
        } else {
            Fact::new(field, value, sources.join(" and "))
        }
    }

    /// A value that the record's `field` decides.
    fn fact_from_record(&self, name: &str, field: &str, value: impl Serialize) -> Fact {
        Fact::new(name, value, self.source_in_record(field)).marked(self.is_stand_in(field))
    }

    fn source_in_pack(&self, key: &str) -> Option<String> {
        self.pack_table.as_ref()?.source_of(key)
    }

    fn source_in_record(&self, field: &str) -> &'static str {
        if self.loaded_record.is_null() {
            "default"
        } else if self.loaded_record[field] == self.built_in_record[field] {
            "retail record"
        } else {
            USER_CATALOG
        }
    }

    fn is_stand_in(&self, field: &str) -> bool {
        self.loaded_record["stand_in"].as_array().is_some_and(|fields| fields.iter().any(|marked| marked == field))
    }
}
