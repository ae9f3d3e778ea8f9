//! The Lua that a pack brings, written or compiled.

use std::collections::BTreeMap;

use super::Place;

/// The TOML that a line of compiled Lua stands for.
#[derive(Clone, Debug)]
pub(crate) struct Origin {
    pub(crate) place: Place,
    pub(crate) path: String,
}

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

#[derive(Clone, Debug)]
pub(crate) struct PackScripts {
    pub(crate) id: String,
    /// The ids of the packs that it requires.
    pub(crate) requires: Vec<String>,
    /// Each dialog line as a banner.
    pub(crate) lines: BTreeMap<String, String>,
    pub(crate) chunks: Vec<Chunk>,
}
