//! The Lua that a pack brings, written or compiled.

use std::collections::BTreeMap;

use super::Compiler;
use crate::pack::Place;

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

impl Compiler<'_> {
    pub(super) fn add_scripts(&mut self) {
        let pack = self.pack;
        let bosses = pack.battle.monsters.iter().filter_map(|(key, monster)| Some((key, monster.script.as_ref()?)));
        let mut chunks: Vec<Chunk> = bosses.map(|(key, script)| self.boss_chunk(key, script)).collect();
        chunks.extend(self.level_reward_chunk());
        chunks.extend(pack.data.iter().map(Chunk::of_data));
        let written = pack.files.lua("scripts").chain(pack.files.lua("tests"));
        chunks.extend(written.map(|(path, text)| Chunk::written(path, pack.files.path_of(path), text)));
        let required = pack.manifest.requires.iter().filter_map(|requirement| requirement.split('@').next());
        self.out.scripts.push(PackScripts {
            id: pack.id().to_owned(),
            requires: required.map(|id| id.trim().to_owned()).collect(),
            lines: pack.dialog.lines.iter().map(|(key, line)| (key.clone(), line.banner())).collect(),
            chunks,
        });
    }
}
