//! What `list` and `show` say of the entries of a native game's data, such as its skills.

use super::{Fact, Kind, Listed, Row};
use crate::engine::World;
use crate::script::Entry;

impl World {
    pub(crate) fn listed_entry<'a>(&'a self, kind: Kind, entry: &'a Entry) -> Listed<'a> {
        let description = entry.value("description").and_then(|written| written.value.as_str());
        let about = description.unwrap_or(self.program.ruleset_name(entry.ruleset));
        Listed::new(Row::new(kind, &entry.key, &entry.name, about), move |_| Some(self.facts_of_entry(entry)))
    }

    /// One fact for each value that is written, but for the name.
    pub(crate) fn facts_of_entry(&self, entry: &Entry) -> Vec<Fact> {
        let values = entry.values.iter().filter(|written| written.path != "name");
        values.map(|written| Fact::new(&written.path, &written.value, self.program.source_of_value(written))).collect()
    }
}
