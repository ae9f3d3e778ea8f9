//! Writes TOML boss scripts and level rewards as the Lua that a modder would write.

use serde_json::Value;

use super::Compiler;
use crate::games::legaia::format::schema::{BATTLE, ItemRef, PROGRESSION, Script};
use crate::games::legaia::rules::{Element, Who};
use crate::pack::lua_text::quoted;
use crate::pack::{Chunk, Origin, Pack, PackScripts};

/// Lua text, with the TOML path of each line.
struct Writer<'a> {
    pack: &'a Pack,
    file: &'static str,
    depth: usize,
    chunk: Chunk,
}

impl<'a> Writer<'a> {
    fn new(pack: &'a Pack, file: &'static str, path: &str) -> Self {
        Writer { pack, file, depth: 0, chunk: Chunk::written(path, pack.files.path_of(file), "") }
    }

    fn line(&mut self, path: &str, text: &str) {
        self.chunk.text += &format!("{}{text}\n", "  ".repeat(self.depth));
        self.chunk.origins.push(Origin { place: self.pack.place(self.file, path), path: path.to_owned() });
    }

    fn block(&mut self, path: &str, opening: &str, closing: &str, body: impl FnOnce(&mut Self)) {
        self.line(path, opening);
        self.depth += 1;
        body(self);
        self.depth -= 1;
        self.line(path, closing);
    }
}

/// A comment to end a line with.
fn remark(text: &str) -> String {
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
        chunks.extend(self.level_reward_chunk());
        self.out.scripts.push(PackScripts::new(&self.pack.pack, chunks));
    }

    fn boss_chunk(&self, key: &str, script: &Script) -> Chunk {
        let path = format!("monsters.{key}.script");
        let mut writer = Writer::new(&self.pack.pack, BATTLE, &path);
        let opening = format!("monster {} {{", quoted(&self.monster_spelling(key)));
        let script = serde_json::to_value(script).unwrap_or_default();
        writer.block(&path, &opening, "}", |writer| self.write_fields(writer, &path, &script));
        writer.chunk
    }

    /// A monster's bare key, unless that would mean another monster from another pack's script.
    fn monster_spelling(&self, reference: &str) -> String {
        let qualified = self.qualified(reference);
        let key = qualified.split_once(':').map_or("", |(_, key)| key);
        let find = |written| self.out.content.find_monster(written, None);
        if find(key) == find(&qualified) { key.to_owned() } else { qualified }
    }

    fn write_fields(&self, writer: &mut Writer, path: &str, table: &Value) {
        for (key, value) in table.as_object().into_iter().flatten() {
            let path = format!("{path}.{key}");
            match (key.as_str(), value) {
                ("enrage", _) => {
                    writer.block(&path, "enrage = {", "},", |writer| self.write_fields(writer, &path, value));
                }
                ("phases" | "moves", Value::Array(items)) => {
                    writer.block(&path, &format!("{key} = {{"), "},", |writer| {
                        for (index, item) in items.iter().enumerate() {
                            self.write_item(writer, &format!("{path}[{index}]"), key, item);
                        }
                    })
                }
                ("line", Value::String(line)) => {
                    let text = self.pack.dialog.lines.get(line).map(|line| line.banner()).unwrap_or_default();
                    writer.line(&path, &format!("line = {},{}", quoted(line), remark(&text)));
                }
                _ => writer.line(&path, &format!("{key} = {},", self.inline(key, value))),
            }
        }
    }

    fn write_item(&self, writer: &mut Writer, path: &str, list: &str, item: &Value) {
        if list == "phases" {
            return writer.block(path, "{", "},", |writer| self.write_fields(writer, path, item));
        }
        let spell = item["spell"].as_u64().map_or("", |id| self.out.content.spells.name(id as u16));
        writer.line(path, &format!("{},{}", self.inline(list, item), remark(spell)));
    }

    /// The value of `key`, on one line.
    fn inline(&self, key: &str, value: &Value) -> String {
        let braced =
            |parts: Vec<String>| if parts.is_empty() { "{}".to_owned() } else { format!("{{ {} }}", parts.join(", ")) };
        match (key, value) {
            (_, Value::Array(items)) => braced(items.iter().map(|item| self.inline(key, item)).collect()),
            ("summon", Value::String(monster)) => quoted(&self.monster_spelling(monster)),
            ("summon", retail) => retail["id"].to_string(),
            ("spell", Value::Number(id)) => format!("0x{:02X}", id.as_u64().unwrap_or_default()),
            ("element", _) => {
                quoted(value.as_u64().and_then(|id| Element::NAMES.get(id as usize)).unwrap_or(&"neutral"))
            }
            (_, Value::Object(fields)) => {
                let says_nothing = |key: &str, value: &Value| *value == false || (key == "hits" && *value == 1);
                let fields = fields.iter().filter(|(key, value)| !says_nothing(key, value));
                braced(fields.map(|(key, value)| format!("{key} = {}", self.inline(key, value))).collect())
            }
            (_, Value::String(text)) => quoted(text),
            // JSON has no NaN or infinity, and as multipliers they count as zero.
            (_, Value::Null) => "0".to_owned(),
            _ => value.to_string(),
        }
    }

    pub(super) fn level_reward_chunk(&mut self) -> Option<Chunk> {
        const PATH: &str = "level_rewards";
        let pack = self.pack;
        let rewards = Some(&pack.progression.level_rewards).filter(|rewards| !rewards.is_empty())?;
        let mut writer = Writer::new(&pack.pack, PROGRESSION, PATH);
        writer.block(PATH, "hooks {", "}", |writer| {
            writer.block(PATH, "on_level_up = function(hero, battle, level)", "end,", |writer| {
                for (index, reward) in rewards.iter().enumerate() {
                    let path = format!("{PATH}[{index}]");
                    let hero = reward.character.map(|slot| Who::NAMES.get(usize::from(slot)).unwrap_or(&"guest"));
                    let only = hero.map(|hero| format!(" and hero.key == {}", quoted(hero))).unwrap_or_default();
                    writer.block(&path, &format!("if level == {}{only} then", reward.level), "end", |writer| {
                        for (index, grant) in reward.items.iter().enumerate() {
                            self.write_gift(writer, &format!("{path}.items[{index}]"), &grant.item, grant.count);
                        }
                    });
                }
            });
        });
        Some(writer.chunk)
    }

    fn write_gift(&mut self, writer: &mut Writer, path: &str, item: &ItemRef, count: u8) {
        let Some(id) = self.item(item, (PROGRESSION, path)) else { return };
        let written = match item {
            ItemRef::Pack(key) => quoted(&self.qualified(key)),
            ItemRef::Retail(id) => id.to_string(),
        };
        writer.line(path, &format!("battle:give({written}, {count}){}", remark(self.out.content.items.name(id))));
    }
}
