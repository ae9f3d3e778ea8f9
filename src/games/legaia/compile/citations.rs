//! Where a pack writes what `:why` cites.

use super::{Compiler, TomlPath};
use crate::battle::{Reason, Site};
use crate::games::legaia::format::schema::{ARTS, BATTLE, ITEMS, SPELLS};

impl Compiler<'_> {
    pub(super) fn add_citations(&mut self) {
        let pack = self.pack;
        for (key, monster) in &pack.battle.monsters {
            let monster_at = TomlPath::new(BATTLE, "monsters").key(key);
            self.add_citation(&monster_at);
            for (figure, value) in monster.figures() {
                if value.is_some() {
                    self.add_citation(&monster_at.key(figure));
                }
            }
        }
        let sections: [(_, _, Vec<&String>); 4] = [
            (ITEMS, "items", pack.items.items.keys().collect()),
            (ITEMS, "sets", pack.items.sets.keys().collect()),
            (SPELLS, "spells", pack.spells.spells.keys().collect()),
            (ARTS, "arts", pack.arts.arts.keys().collect()),
        ];
        for (file, section, keys) in sections {
            for key in keys {
                self.add_citation(&TomlPath::new(file, section).key(key));
            }
        }
    }

    fn add_citation(&mut self, at: &TomlPath) {
        let citation = self.citation(at);
        self.compiled.content.citations.insert(format!("{}/{}", self.pack.id(), at.path), citation);
    }

    /// ` (FILE:LINE)`, to follow a name.
    pub(super) fn citation(&self, at: &TomlPath) -> Reason {
        let place = self.pack.pack.place(at.file, &at.path);
        let words = format!(" ({})", place.source());
        if place.is_of_set() {
            return words.into();
        }
        Reason::citing(words, Site { file: place.file, line: place.line })
    }
}
