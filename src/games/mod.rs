//! The games that packs can be played under. Each is one folder, and [`build`] is the one place that lists them.

mod build;
mod custom;
pub(crate) mod legaia;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

pub(crate) use self::build::build;
pub(crate) use self::legaia::import;
use crate::engine::{Error, Game, Loader, PackSource};

impl Loader {
    /// `pack` is a folder, a `.lxpack` bundle or a built-in name: `retail` (no pack), `ember` or `realm`.
    pub fn new(pack: impl Into<PathBuf>) -> Loader {
        Loader::of(PackSource::Path(pack.into()), build)
    }

    /// A pack that is held in memory: each file's path in the pack, such as `scripts/boss.lua`, and its contents.
    /// `name` stands for its folder in messages.
    pub fn from_files(name: &str, files: impl IntoIterator<Item = (impl Into<String>, impl Into<Vec<u8>>)>) -> Loader {
        Loader::of(PackSource::memory(name, files), build)
    }
}

impl Game {
    /// Loads one pack: a folder, or `retail` (no pack), `ember` or `realm`. [`Loader`] offers more.
    ///
    /// # Errors
    /// With every fault found in the pack or its scripts.
    pub fn load(pack: impl Into<PathBuf>) -> Result<Game, Error> {
        Loader::new(pack).load()
    }
}
