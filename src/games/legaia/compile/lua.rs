//! Writes TOML boss scripts and level rewards as the Lua that a modder would write.

use serde_json::Value;

use super::{Compiler, TomlPath};
use crate::engine::system;
use crate::games::legaia::format::schema::{BATTLE, ItemGrant, ItemRef, LevelReward, PROGRESSION, Script};
use crate::games::legaia::rules::{Element, Who};
use crate::pack::lua_text::{quoted, table_of};
use crate::pack::{Chunk, Origin, Pack, PackScripts};

/// Lua text that remembers which TOML each line stands for, so that a fault in the Lua points at the TOML.
struct Writer<'a> {
    pack: &'a Pack,
    depth: usize,
    chunk: Chunk,
}

impl<'a> Writer<'a> {
    fn new(pack: &'a Pack, at: &TomlPath) -> Self {
        Writer { pack, depth: 0, chunk: Chunk::written(&at.path, pack.files.path_of(at.file), "") }
    }

    fn line(&mut self, at: &TomlPath, text: &str) {
        self.chunk.text += &format!("{}{text}\n", "  ".repeat(self.depth));
        self.chunk.origins.push(Origin { place: self.pack.place(at.file, &at.path), path: at.path.clone() });
    }

    /// Writes a line, and indents the lines that follow.
    fn open(&mut self, at: &TomlPath, text: &str) {
        self.line(at, text);
        self.depth += 1;
    }

    fn close(&mut self, at: &TomlPath, text: &str) {
        self.depth -= 1;
        self.line(at, text);
    }
}

/// A Lua comment to end a line with, or nothing for an empty `text`.
fn trailing_comment(text: &str) -> String {
    if text.is_empty() { String::new() } else { format!(" -- {}", text.replace(char::is_control, " ")) }
}

impl Compiler<'_> {
    pub(super) fn add_scripts(&mut self) {
        let mut chunks = Vec::new();
        for (key, monster) in &self.pack.battle.monsters {
            if let Some(script) = &monster.script {
                chunks.push(self.boss_chunk(key, script));
            }
        }
        if !self.pack.progression.level_rewards.is_empty() {
            chunks.push(self.level_rewards_chunk());
        }
        self.compiled.scripts.push(PackScripts::new(&self.pack.pack, chunks));
    }

    /// A TOML script and a Lua `monster` have the same keys, so the script is written out by way of its JSON.
    fn boss_chunk(&self, key: &str, script: &Script) -> Chunk {
        let at = TomlPath::new(BATTLE, "monsters").key(key).key("script");
        let mut writer = Writer::new(&self.pack.pack, &at);
        writer.open(&at, &format!("monster {} {{", quoted(&self.monster_spelling(key))));
        self.write_fields(&mut writer, &at, &serde_json::to_value(script).unwrap_or_default());
        writer.close(&at, "}");
        writer.chunk
    }

    /// A monster's bare key, or `pack:key` if the bare key could mean another monster.
    fn monster_spelling(&self, reference: &str) -> String {
        let qualified = self.qualified(reference);
        let key = qualified.split_once(':').map_or("", |(_, key)| key);
        let find = |written| self.compiled.content.find_monster(written, None);
        if find(key) == find(&qualified) { key.to_owned() } else { qualified }
    }

    /// Writes the keys of a script or of a phase, one to a line.
    fn write_fields(&self, writer: &mut Writer, table_at: &TomlPath, table: &Value) {
        let Value::Object(fields) = table else { return };
        for (key, value) in fields {
            let at = table_at.key(key);
            match (key.as_str(), value) {
                ("enrage", _) => self.write_phase(writer, &at, "enrage = {", value),
                ("phases", Value::Array(phases)) => {
                    writer.open(&at, "phases = {");
                    for (index, phase) in phases.iter().enumerate() {
                        self.write_phase(writer, &at.index(index), "{", phase);
                    }
                    writer.close(&at, "},");
                }
                ("moves", Value::Array(moves)) => self.write_moves(writer, &at, moves),
                ("line", Value::String(line)) => {
                    let banner = self.pack.pack.banners.get(line).map_or("", String::as_str);
                    writer.line(&at, &format!("line = {},{}", quoted(line), trailing_comment(banner)));
                }
                _ => writer.line(&at, &format!("{key} = {},", self.inline_value(key, value))),
            }
        }
    }

    fn write_phase(&self, writer: &mut Writer, at: &TomlPath, opening: &str, phase: &Value) {
        writer.open(at, opening);
        self.write_fields(writer, at, phase);
        writer.close(at, "},");
    }

    fn write_moves(&self, writer: &mut Writer, at: &TomlPath, moves: &[Value]) {
        writer.open(at, "moves = {");
        for (index, entry) in moves.iter().enumerate() {
            let spell_name = entry["spell"].as_u64().map_or("", |id| self.compiled.content.spells.name(id as u16));
            let table = self.inline_value("moves", entry);
            writer.line(&at.index(index), &format!("{table},{}", trailing_comment(spell_name)));
        }
        writer.close(at, "},");
    }

    /// The value of `key`, as Lua on one line.
    fn inline_value(&self, key: &str, value: &Value) -> String {
        match (key, value) {
            (_, Value::Array(items)) => table_of(items.iter().map(|item| self.inline_value(key, item))),
            ("summon", Value::String(monster)) => quoted(&self.monster_spelling(monster)),
            ("summon", retail_monster) => retail_monster["id"].to_string(),
            ("spell", Value::Number(id)) => format!("0x{:02X}", id.as_u64().unwrap_or_default()),
            ("element", _) => {
                let name = value.as_u64().and_then(|id| Element::NAMES.get(id as usize));
                quoted(name.unwrap_or(&"neutral"))
            }
            (_, Value::Object(fields)) => {
                let is_default = |key: &str, value: &Value| *value == false || (key == "hits" && *value == 1);
                let fields = fields.iter().filter(|(key, value)| !is_default(key, value));
                table_of(fields.map(|(key, value)| format!("{key} = {}", self.inline_value(key, value))))
            }
            (_, Value::String(text)) => quoted(text),
            // JSON writes NaN and infinity as null, and as multipliers they count as zero.
            (_, Value::Null) => "0".to_owned(),
            _ => value.to_string(),
        }
    }

    fn level_rewards_chunk(&mut self) -> Chunk {
        let at = TomlPath::new(PROGRESSION, "level_rewards");
        let mut writer = Writer::new(&self.pack.pack, &at);
        writer.open(&at, "hooks {");
        writer.open(&at, "on_level_up = function(hero, battle, level)");
        for (index, reward) in self.pack.progression.level_rewards.iter().enumerate() {
            self.write_level_reward(&mut writer, &at.index(index), reward);
        }
        writer.close(&at, "end,");
        writer.close(&at, "}");
        writer.chunk
    }

    fn write_level_reward(&mut self, writer: &mut Writer, at: &TomlPath, reward: &LevelReward) {
        let mut condition = format!("level == {}", reward.level);
        if let Some(slot) = reward.character {
            let hero = Who::NAMES.get(usize::from(slot)).unwrap_or(&"guest");
            condition += &format!(" and hero.key == {}", quoted(hero));
        }
        writer.open(at, &format!("if {condition} then"));
        let mut gifts = Vec::new();
        for (index, grant) in reward.items.iter().enumerate() {
            gifts.extend(self.write_gift(writer, &at.key("items").index(index), grant));
        }
        writer.close(at, "end");

        let place = Some(self.pack.pack.place(at.file, &at.path));
        let described = system::LevelReward {
            level: reward.level.into(),
            hero: None,
            name: gifts.join(", "),
            place,
            is_earned: false,
        };
        self.compiled.level_rewards.push((reward.character, described));
    }

    /// Returns the gift in words, unless its item is unknown.
    fn write_gift(&mut self, writer: &mut Writer, at: &TomlPath, grant: &ItemGrant) -> Option<String> {
        let id = self.find_item(&grant.item, at)?;
        let item = match &grant.item {
            ItemRef::Pack(key) => quoted(&self.qualified(key)),
            ItemRef::Retail(id) => id.to_string(),
        };
        let name = self.compiled.content.items.name(id);
        writer.line(at, &format!("battle:give({item}, {}){}", grant.count, trailing_comment(name)));
        Some(format!("{name} x{}", grant.count))
    }
}
