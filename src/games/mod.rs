//! The games that packs can be played under. Each is one folder, and [`build`] is the one place that lists them.
//!
//! ```text
//! Loader::new("ember").set("monsters.imp.hp=90").load()
//!
//! engine/loader.rs   reads the pack's files into `Sources`
//! games/build.rs     parses the TOML, compiles it, runs the scripts, and makes one `GameSystem` for each game:
//!   legaia/            the retail catalog, with the monsters and fights of the packs' TOML
//!   jrpg/              each `jrpg.game` that a script declares
//!   custom/            each `ruleset` that a script declares
//! ```
//!
//! `declared/` is no game. It holds what the last two share: fights, the party, saves and listings.

mod build;
mod custom;
mod declared;
#[cfg(test)]
mod editor_stub_tests;
mod jrpg;
pub(crate) mod legaia;
mod new_keys;
#[cfg(test)]
mod quick_path_tests;
mod sets;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

pub(crate) use self::build::KNOWN_GAMES;
pub(crate) use self::build::build;
pub(crate) use self::jrpg::json_schemas as jrpg_json_schemas;
pub(crate) use self::legaia::format::schema::{ARTS, BATTLE, PACK_FORMAT, PROGRESSION, json_schemas};
pub(crate) use self::legaia::format::upstream_findings;
pub(crate) use self::legaia::shipping::ship;
pub(crate) use self::legaia::{import, player_save};
use crate::engine::{Error, Game, Loader, PackSource};

impl Loader {
    /// `pack` is a folder, a `.lxpack` bundle or a built-in name: `retail` (no pack), `ember` or `realm`.
    pub fn new(pack: impl Into<PathBuf>) -> Loader {
        Loader::of(PackSource::Path(pack.into()), &KNOWN_GAMES)
    }

    /// A pack that is held in memory: each file's path in the pack, such as `scripts/boss.lua`, and its contents.
    /// `name` stands for its folder in messages.
    pub fn from_files(name: &str, files: impl IntoIterator<Item = (impl Into<String>, impl Into<Vec<u8>>)>) -> Loader {
        Loader::of(PackSource::memory(name, files), &KNOWN_GAMES)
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
