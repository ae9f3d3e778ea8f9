//! A native game's data as its author wrote it, for `list`, `show`, `--give` and `tune`.

use std::collections::BTreeMap;

use serde_json::Value;

use super::Program;
use crate::pack::Place;
use crate::script::syntax::Position;

/// One hero, monster, class, skill, item, piece of gear or status.
#[derive(Debug)]
pub(crate) struct Entry {
    pub(crate) ruleset: usize,
    /// The key of the game's block that holds the entry, such as `skills`.
    pub(crate) section: &'static str,
    pub(crate) key: String,
    /// Empty if the entry has only a key.
    pub(crate) name: String,
    pub(crate) values: Vec<EntryValue>,
}

/// A number, a text, a flag or a list in an entry.
#[derive(Debug)]
pub(crate) struct EntryValue {
    /// Such as `damage.user.mat`.
    pub(crate) path: String,
    pub(crate) value: Value,
    pub(in crate::script) unit: usize,
    pub(in crate::script) position: Position,
    /// The index in `Program::sets_of_games` of the `--set` that gave the value.
    pub(in crate::script) set: Option<usize>,
}

impl Entry {
    /// The name for people, if the entry has one beside its key.
    pub(crate) fn title(&self) -> Option<&str> {
        if self.name.is_empty() { None } else { Some(&self.name) }
    }

    pub(crate) fn value(&self, path: &str) -> Option<&EntryValue> {
        self.values.iter().find(|value| value.path == path)
    }
}

impl Program {
    pub(in crate::script) fn add_entry(&mut self, entry: Entry) {
        self.entries_by_key.entry(entry.key.clone()).or_default().push(self.entries.len());
        self.entries.push(entry);
    }

    /// The entry of one of `sections` whose key is `written`, or else whose name is, in any case.
    pub(crate) fn find_entry(&self, sections: &[&str], written: &str) -> Option<&Entry> {
        let is_wanted = |entry: &&Entry| sections.contains(&entry.section);
        let with_key = self.entries_by_key.get(written).into_iter().flatten();
        if let Some(entry) = with_key.map(|index| &self.entries[*index]).find(is_wanted) {
            return Some(entry);
        }
        let name = written.to_lowercase();
        self.entries.iter().filter(is_wanted).find(|entry| !name.is_empty() && entry.name.to_lowercase() == name)
    }

    /// By key, the name for people of each status that has one.
    pub(crate) fn status_titles(&self) -> BTreeMap<&str, &str> {
        let statuses = self.entries.iter().filter(|entry| entry.section == "statuses");
        statuses.filter_map(|entry| Some((entry.key.as_str(), entry.title()?))).collect()
    }

    /// The `name` of an item or a piece of gear, if it declares one.
    pub(crate) fn item_title(&self, key: &str) -> Option<&str> {
        self.find_entry(&["items", "gear"], key)?.title()
    }

    /// Where a value is written in the pack.
    pub(crate) fn place_of_value(&self, value: &EntryValue) -> Option<Place> {
        self.library.place(value.unit, value.position)
    }

    /// The `--set` or the line that gives a value.
    pub(crate) fn source_of_value(&self, value: &EntryValue) -> String {
        match value.set.and_then(|set| self.sets_of_games.get(set)) {
            Some(change) => format!("--set {change}"),
            None => self.place_of_value(value).map(|place| place.source()).unwrap_or_default(),
        }
    }
}
