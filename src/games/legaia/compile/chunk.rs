//! Gathers the Lua that a pack brings, written or compiled.

use super::Compiler;
use crate::pack::{Chunk, PackScripts};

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
