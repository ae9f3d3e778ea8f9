//! What an editor offers, and the game as it would be after an edit.

use super::system::ExpCurves;
use super::{Error, Game, Kind, Row};

impl Game {
    /// The game systems' entries of one kind, the built-in ones too.
    pub(crate) fn every(&self, kind: Kind) -> Vec<Row> {
        let world = self.world();
        world.systems.iter().flat_map(|system| system.listed(world, kind)).map(|listed| listed.row).collect()
    }

    pub(crate) fn built_in_statuses(&self) -> Vec<&str> {
        self.world().systems.iter().flat_map(|system| system.built_in_statuses()).copied().collect()
    }

    pub(crate) fn exp_curves(&self) -> Option<ExpCurves> {
        self.world().systems.iter().find_map(|system| system.exp_curves())
    }

    /// This game with more changes, each a `path=value`.
    pub(crate) fn with_sets(&self, sets: &[String]) -> Result<Game, Error> {
        if sets.is_empty() {
            return Ok(self.clone());
        }
        let mut sources = self.world().sources.clone();
        sources.sets.extend_from_slice(sets);
        sources.into_game()
    }

    /// This game with another text for one file of its first pack.
    pub(crate) fn with_file(&self, file: &str, text: &str) -> Result<Game, Error> {
        let mut sources = self.world().sources.clone();
        let main = sources.main.as_mut().ok_or_else(|| Error::usage("no pack is loaded"))?;
        main.files.insert(file.to_owned(), text.to_owned());
        sources.into_game()
    }

    /// Whether `other` was built from the same text.
    pub(crate) fn has_same_files(&self, other: &Game) -> bool {
        self.files().eq(other.files())
    }

    /// Every file of every pack: its path as messages give it, and its text.
    pub(crate) fn files(&self) -> impl Iterator<Item = (String, &str)> {
        let packs = self.world().packs.iter().map(|pack| &pack.files);
        packs.flat_map(|pack| pack.files.iter().map(|(file, text)| (pack.path_of(file), text.as_str())))
    }
}
