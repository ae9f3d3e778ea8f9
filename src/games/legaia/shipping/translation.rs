//! From the `monster` blocks of a pack to the TOML that says the same.

use std::collections::BTreeSet;

use indexmap::IndexSet;
use toml::{Table, Value};

use super::{nearest, table_in};
use crate::battle::Template;
use crate::games::legaia::Legaia;
use crate::games::legaia::format::schema::{BATTLE, DIALOG};
use crate::games::legaia::rules::{Element, Named};
use crate::pack::{Diagnostic, Place};
use crate::script::{Declared, Written, WrittenBlock};

type Node = Written<Declared>;

/// The Lua that one value of the new TOML came from.
pub(super) struct Origin {
    pub(super) file: &'static str,
    pub(super) path: String,
    pub(super) place: Place,
}

#[derive(Default)]
pub(super) struct Translation {
    /// Those whose TOML has changed.
    pub(super) monsters: IndexSet<Template>,
    /// The kinds of thing that play no part in the game.
    pub(super) left_out: BTreeSet<&'static str>,
    pub(super) obstacles: Vec<Diagnostic>,
    pub(super) origins: Vec<Origin>,
}

impl Translation {
    /// Writes the main pack's `monster` blocks into `battle`, and their lines into `dialog`.
    pub(super) fn of(legaia: &Legaia, battle: &mut Table, dialog: &mut Table) -> Translation {
        let mut translator = Translator { legaia, dialog, monster_key: String::new(), done: Translation::default() };
        for block in legaia.program.written_blocks.iter().filter(|block| block.pack == legaia.main) {
            match block.kind.as_str() {
                "monster" => translator.monster(block, battle),
                "hooks" => {
                    for (key, node) in &block.keys {
                        translator.refuse(node, &format!("the hook `{key}`"), nearest::to_key(key));
                    }
                }
                "policy" => _ = translator.done.left_out.insert("policies"),
                "route" => _ = translator.done.left_out.insert("routes"),
                "renamed" => _ = translator.done.left_out.insert("`renamed`"),
                kind => translator.obstruct(
                    block.place.as_ref(),
                    format!("TOML cannot declare a `{kind}`"),
                    nearest::to_block(kind),
                ),
            }
        }
        translator.done
    }
}

struct Translator<'a> {
    legaia: &'a Legaia,
    dialog: &'a mut Table,
    /// The monster whose block is in hand.
    monster_key: String,
    done: Translation,
}

/// An empty Lua table may be either a list or a record.
fn keys_of(node: &Node) -> &[(String, Node)] {
    if let Declared::Record(keys) = &node.value { keys } else { &[] }
}

fn items_of(node: &Node) -> &[Node] {
    if let Declared::List(items) = &node.value { items } else { &[] }
}

fn plain_of(node: &Node) -> &serde_json::Value {
    if let Declared::Plain(value) = &node.value { value } else { &serde_json::Value::Null }
}

/// The value as it is, unless it holds a function. Lua has only one kind of number, and TOML two.
fn as_toml(node: &Node) -> Option<Value> {
    match &node.value {
        Declared::Function => None,
        Declared::List(items) => items.iter().map(as_toml).collect::<Option<_>>().map(Value::Array),
        Declared::Record(keys) => keys
            .iter()
            .map(|(key, value)| Some((key.clone(), as_toml(value)?)))
            .collect::<Option<_>>()
            .map(Value::Table),
        Declared::Plain(value) => match value.as_f64() {
            Some(number) if number.fract() == 0.0 => Some(Value::Integer(number as i64)),
            _ => Value::try_from(value).ok(),
        },
    }
}

/// Lua rounds a count down, and TOML refuses a fraction.
fn rounded_down(value: Value) -> Value {
    match value {
        Value::Float(number) => Value::Integer(number.floor() as i64),
        Value::Table(keys) => Value::Table(keys.into_iter().map(|(key, value)| (key, rounded_down(value))).collect()),
        other => other,
    }
}

/// A number, or `{ mul = X }`.
fn as_stat(node: &Node) -> Option<Value> {
    match as_toml(node)? {
        Value::Table(keys) if keys.keys().any(|key| key != "mul") => None,
        Value::Table(keys) => Some(Value::Table(keys)),
        number => Some(rounded_down(number)),
    }
}

impl Translator<'_> {
    fn obstruct(&mut self, place: Option<&Place>, message: String, nearest: &str) {
        let obstacle = Diagnostic::error(message).help(nearest);
        self.done.obstacles.push(place.into_iter().cloned().fold(obstacle, Diagnostic::at));
    }

    /// Lists `what` as something that keeps the pack out of the game.
    fn refuse(&mut self, node: &Node, what: &str, nearest: &str) {
        self.obstruct(node.place.as_ref(), format!("TOML cannot say {what}"), nearest);
    }

    fn note_origin(&mut self, file: &'static str, path: &str, node: &Node) {
        self.done.origins.extend(node.place.clone().map(|place| Origin { file, path: path.to_owned(), place }));
    }

    /// A key of the block replaces the same key of the monster's TOML script, as it does in a fight.
    fn monster(&mut self, block: &WrittenBlock, battle: &mut Table) {
        let is_only_advice = |key: &str| matches!(key, "intended_level" | "intended_policy");
        if block.keys.iter().any(|(key, _)| is_only_advice(key)) {
            self.done.left_out.insert("intended levels and policies");
        }
        let keys: Vec<&(String, Node)> = block.keys.iter().filter(|(key, _)| !is_only_advice(key)).collect();
        let Some(template) = block.monster.filter(|_| !keys.is_empty()) else { return };
        // A creature's ruleset is an obstacle already.
        let Some(monster) = self.legaia.content.monster(template) else { return };
        if monster.label.pack != self.legaia.main {
            let nearest = match &monster.label.pack {
                Some(owner) => format!("move this block into the pack `{owner}`, and bundle that"),
                None => format!(
                    "script a monster of your own, with `base = {{ kind = \"monster\", id = {} }}`",
                    monster.base
                ),
            };
            let message = format!("TOML can script only a pack's own monsters, and {} is not one", monster.label.name);
            return self.obstruct(block.place.as_ref(), message, &nearest);
        }
        self.monster_key.clone_from(&monster.label.key);
        self.done.monsters.insert(template);
        let entry = table_in(battle, "monsters").and_then(|monsters| table_in(monsters, &monster.label.key));
        let Some(script) = entry.and_then(|entry| table_in(entry, "script")) else { return };
        for (key, node) in keys {
            let path = format!("monsters.{}.script.{key}", self.monster_key);
            self.note_origin(BATTLE, &path, node);
            match self.script_value(key, node, &path) {
                Some(value) => script.insert(key.clone(), value),
                None => script.remove(key),
            };
        }
    }

    /// `None` leaves the key out.
    fn script_value(&mut self, key: &str, node: &Node, path: &str) -> Option<Value> {
        match key {
            "phases" => Some(self.list(node, path, Self::phase_value)),
            "enrage" => Some(self.table(node, path, Self::phase_value)),
            "target" => self.or_refuse(as_toml(node), key, node, nearest::to_phase_key(key)),
            "immune" => Some(self.immunities(node)),
            "last_stand" if *plain_of(node) == false => None,
            "last_stand" => Some(self.table(node, path, |translator, _, line, _| translator.line(line))),
            _ => self.or_refuse(None, key, node, nearest::to_key(key)),
        }
    }

    fn or_refuse(&mut self, value: Option<Value>, key: &str, node: &Node, nearest: &str) -> Option<Value> {
        if value.is_none() {
            let what = if matches!(node.value, Declared::Function) { "a function for" } else { "this" };
            self.refuse(node, &format!("{what} `{key}` of `{}`", self.monster_key), nearest);
        }
        value
    }

    /// A table whose keys `value_of` translates.
    fn table(&mut self, node: &Node, path: &str, value_of: fn(&mut Self, &str, &Node, &str) -> Option<Value>) -> Value {
        let mut table = Table::new();
        for (key, node) in keys_of(node) {
            let path = format!("{path}.{key}");
            if let Some(value) = value_of(self, key, node, &path) {
                self.note_origin(BATTLE, &path, node);
                table.insert(key.clone(), value);
            }
        }
        Value::Table(table)
    }

    /// A list of such tables.
    fn list(&mut self, node: &Node, path: &str, value_of: fn(&mut Self, &str, &Node, &str) -> Option<Value>) -> Value {
        let mut tables = Vec::new();
        for (index, item) in items_of(node).iter().enumerate() {
            let path = format!("{path}[{index}]");
            self.note_origin(BATTLE, &path, item);
            tables.push(self.table(item, &path, value_of));
        }
        Value::Array(tables)
    }

    fn immunities(&mut self, list: &Node) -> Value {
        if items_of(list).iter().any(|status| *plain_of(status) == "death") {
            let what = format!("that `{}` is immune to `death`", self.monster_key);
            self.refuse(
                list,
                &what,
                "build it on a retail boss, which always resists Nighto, or give it a `last_stand`",
            );
        }
        Value::Array(items_of(list).iter().filter_map(as_toml).collect())
    }

    fn phase_value(&mut self, key: &str, node: &Node, path: &str) -> Option<Value> {
        let value = match key {
            "name" => {
                self.done.left_out.insert("the names of phases");
                return None;
            }
            "moves" => return Some(self.list(node, path, Self::move_value)),
            "line" => self.line(node),
            "when" => as_toml(node).filter(Value::is_table).map(rounded_down),
            "attack" | "defence" | "agility" | "speed" | "intelligence" => as_stat(node),
            "element" => plain_of(node)
                .as_str()
                .and_then(|name| Element::find(name).ok())
                .map(|element| (element as u8).into())
                .or(as_toml(node)),
            "summon" => {
                items_of(node).iter().map(|monster| self.summoned(monster)).collect::<Option<_>>().map(Value::Array)
            }
            "target" | "heal_pct" | "music" | "sound" | "flash" | "tint" => as_toml(node).map(rounded_down),
            _ => None,
        };
        self.or_refuse(value, key, node, nearest::to_phase_key(key))
    }

    fn move_value(&mut self, key: &str, node: &Node, _path: &str) -> Option<Value> {
        let value = match key {
            "spell" => self.retail_spell(node),
            "charge_line" => self.line(node),
            "attack" | "weight" => as_toml(node).filter(Value::is_integer),
            "hits" | "cooldown" | "target" | "charge" | "charge_sound" | "ignore_mp" => as_toml(node).map(rounded_down),
            _ => None,
        };
        self.or_refuse(value, key, node, nearest::to_move_key(key))
    }

    fn retail_spell(&self, node: &Node) -> Option<Value> {
        let Some(name) = plain_of(node).as_str() else { return as_toml(node) };
        let spells = &self.legaia.content.spells;
        let id = spells.find(name, self.legaia.main.as_deref()).ok()?;
        if spells.get(id)?.label.pack.is_none() { Some(i64::from(id).into()) } else { None }
    }

    fn summoned(&self, node: &Node) -> Option<Value> {
        let content = &self.legaia.content;
        let template = match plain_of(node).as_str() {
            Some(name) => content.find_monster(name, self.legaia.main.as_deref()).ok()?,
            None => content.retail_monster(plain_of(node).as_f64()? as i64).ok()?,
        };
        let monster = content.monster(template)?;
        Some(match &monster.label.pack {
            None => Value::Table(Table::from_iter([
                ("kind".to_owned(), "monster".into()),
                ("id".to_owned(), i64::from(monster.base).into()),
            ])),
            pack if *pack == self.legaia.main => monster.label.key.clone().into(),
            Some(_) => monster.label.qualified().into(),
        })
    }

    /// The key of a line. A line that is written in place joins `dialog.toml`.
    fn line(&mut self, node: &Node) -> Option<Value> {
        let Some((_, text)) = keys_of(node).iter().find(|(key, _)| key == "text") else { return as_toml(node) };
        let mut markup = String::new();
        for character in plain_of(text).as_str()?.chars() {
            match character {
                '{' | '}' => markup += &format!("{{{:02x}}}", character as u8),
                _ => markup.push(character),
            }
        }
        let line = Value::Table(Table::from_iter([("text".to_owned(), markup.into())]));
        let lines = table_in(self.dialog, "lines")?;
        // A key has 48 characters at most.
        let mut keys = (1_u32..).map(|number| format!("{:.36}_line_{number}", self.monster_key));
        // A move that two phases share must stay the same move, or it would lose its cooldown between them.
        let key = keys.find(|key| lines.get(key).is_none_or(|earlier| *earlier == line))?;
        lines.insert(key.clone(), line);
        self.note_origin(DIALOG, &format!("lines.{key}"), node);
        Some(key.into())
    }
}
