//! The Lua that a pack brings, written or compiled.

use std::collections::BTreeMap;

use super::{Pack, Place};

/// The TOML that a line of compiled Lua stands for.
#[derive(Clone, Debug)]
pub(crate) struct Origin {
    pub(crate) place: Place,
    pub(crate) path: String,
}

/// One Lua file, or the Lua that one piece of TOML compiles to.
#[derive(Clone, Debug)]
pub(crate) struct Chunk {
    /// Its path in the pack; for compiled Lua, the dotted path of what it was compiled from.
    pub(crate) path: String,
    /// What messages call its file.
    pub(crate) label: String,
    pub(crate) text: String,
    /// One for each line of compiled Lua, and none for a written file.
    pub(crate) origins: Vec<Origin>,
}

impl Chunk {
    pub(crate) fn written(path: &str, label: String, text: &str) -> Chunk {
        Chunk { path: path.to_owned(), label, text: text.to_owned(), origins: Vec::new() }
    }
}

/// All that the script layer needs of one pack.
#[derive(Clone, Debug)]
pub(crate) struct PackScripts {
    pub(crate) id: String,
    /// The ids of the packs that it requires.
    pub(crate) requires: Vec<String>,
    /// Each dialog line as a banner.
    pub(crate) lines: BTreeMap<String, String>,
    pub(crate) chunks: Vec<Chunk>,
}

impl PackScripts {
    /// The Lua that a game `compiled` from the pack's TOML comes first, then the data files, the scripts and the tests.
    pub(crate) fn new(pack: &Pack, compiled: Vec<Chunk>) -> PackScripts {
        let mut chunks = compiled;
        chunks.extend(pack.data.iter().map(Chunk::of_data));
        for (path, text) in pack.files.lua("scripts").chain(pack.files.lua("tests")) {
            chunks.push(Chunk::written(path, pack.files.path_of(path), text));
        }
        let requires = pack.manifest.dependencies().map(|(_, dependency)| dependency.id.to_owned()).collect();
        PackScripts { id: pack.id().to_owned(), requires, lines: pack.banners.clone(), chunks }
    }
}
