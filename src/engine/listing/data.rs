//! What `list` and `show` say of data files.

use super::{Fact, Kind, Listed, Row};
use crate::engine::World;
use crate::pack::Datum;

impl World {
    /// One entry for each top-level key of each data file. The entry's key is its path for `--set`.
    pub(crate) fn listed_data(&self) -> Vec<Listed<'_>> {
        let mut listed = Vec::new();
        for pack in &self.packs {
            for entry in pack.data.iter().flat_map(Datum::children) {
                let row = Row { pack: Some(pack.id().to_owned()), ..Row::new(Kind::Data, &entry.path, &entry.key, "") };
                listed.push(Listed::new(row, move |_| Some(facts_of(entry))));
            }
        }
        listed
    }
}

/// One fact for each plain value in `entry`, named by the value's path from the entry.
fn facts_of(entry: &Datum) -> Vec<Fact> {
    let mut facts = Vec::new();
    for (datum, value) in entry.values() {
        let inner_path = datum.path.strip_prefix(&entry.path).unwrap_or_default().trim_start_matches('.');
        let name = if inner_path.is_empty() { "value" } else { inner_path };
        facts.push(Fact::new(name, value, datum.place.source()));
    }
    facts
}
