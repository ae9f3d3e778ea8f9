//! What `list` and `show` say of data files.

use super::{Fact, Kind, Listed, Row};
use crate::engine::World;
use crate::pack::Datum;

fn facts(entry: &Datum) -> Vec<Fact> {
    Vec::from_iter(entry.values().into_iter().map(|(datum, value)| {
        let name = datum.path.get(entry.path.len()..).unwrap_or_default().trim_start_matches('.');
        Fact::new(if name.is_empty() { "value" } else { name }, value, datum.place.source())
    }))
}

impl World {
    /// One for each top-level key of each file, by its path for `--set`.
    pub(crate) fn listed_data(&self) -> Vec<Listed<'_>> {
        let files = self.packs.iter().flat_map(|pack| pack.data.iter().map(move |file| (pack, file)));
        let entries = files.flat_map(|(pack, file)| file.children().iter().map(move |entry| (pack, entry)));
        Vec::from_iter(entries.map(|(pack, entry)| {
            let row = Row { pack: Some(pack.id().to_owned()), ..Row::new(Kind::Data, &entry.path, &entry.key, "") };
            Listed::new(row, move |_| Some(facts(entry)))
        }))
    }
}
