//! From checked packs to what fights use: resolved numbers, and Lua for everything that is behaviour.
//!
//! ```toml
//! [monsters.toad]
//! base = { kind = "monster", id = 4 }
//! hp = { mul = 2 }
//! script.phases = [{ moves = [{ attack = 0 }] }]
//! ```
//!
//! The figures become a monster in [`Content`]: a copy of retail monster 4 with twice the HP. The script becomes Lua,
//! which loads like a script that the author wrote:
//!
//! ```lua
//! monster "toad" { phases = { { moves = { { attack = 0 } } } } }
//! ```

mod arts;
mod citations;
mod fights;
mod items;
mod lessons;
mod lua;
mod monsters;
mod progression;
mod spells;

use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) use fights::{EncounterTable, Lineup, LineupKind};
pub(crate) use lessons::{Gate, Lesson, Skill};
pub(crate) use monsters::alter_retail_monster;
pub(crate) use progression::{EarnedReward, Scaling};

use crate::games::legaia::format::LegaiaPack;
use crate::games::legaia::format::schema::{self, ItemGrant, ItemRef};
use crate::games::legaia::rules::{Catalog, Content, Element, ItemId, Rider, Stack};
use crate::pack::{Diagnostic, PackScripts, Reference};

/// All that the packs add to the catalog.
pub(crate) struct Compiled {
    pub(crate) content: Content,
    pub(crate) lineups: Vec<Lineup>,
    /// By scene.
    pub(crate) encounters: BTreeMap<String, EncounterTable>,
    pub(crate) lessons: Vec<Lesson>,
    pub(crate) scalings: Vec<Scaling>,
    /// For reports. The rewards are paid by the Lua in `scripts`.
    pub(crate) level_rewards: Vec<EarnedReward>,
    pub(crate) scripts: Vec<PackScripts>,
    pub(crate) diagnostics: Vec<Diagnostic>,
}

/// Lays `packs`, in load order, over the catalog. The result is whole only if no diagnostic is an error.
pub(crate) fn compile(catalog: Arc<Catalog>, packs: &[LegaiaPack]) -> Compiled {
    let mut compiled = Compiled {
        content: Content::new(catalog),
        lineups: Vec::new(),
        encounters: BTreeMap::new(),
        lessons: Vec::new(),
        scalings: Vec::new(),
        level_rewards: Vec::new(),
        scripts: Vec::new(),
        diagnostics: Vec::new(),
    };
    for pack in packs {
        let mut compiler = Compiler { pack, compiled: &mut compiled };
        compiler.add_items();
        compiler.add_monsters();
        compiler.add_spells();
        compiler.add_arts();
        compiler.add_fights();
        compiler.add_progression();
        compiler.add_citations();
        compiler.add_scripts();
    }
    compiled
}

/// Compiles one pack.
struct Compiler<'a> {
    pack: &'a LegaiaPack,
    compiled: &'a mut Compiled,
}

/// Where a value is written: a file of the pack, and a dotted path in the file.
struct TomlPath {
    file: &'static str,
    path: String,
}

impl TomlPath {
    /// A top-level key of `file`.
    fn new(file: &'static str, section: &str) -> TomlPath {
        TomlPath { file, path: section.to_owned() }
    }

    fn key(&self, key: &str) -> TomlPath {
        TomlPath { file: self.file, path: format!("{}.{key}", self.path) }
    }

    fn index(&self, index: usize) -> TomlPath {
        TomlPath { file: self.file, path: format!("{}[{index}]", self.path) }
    }
}

impl Compiler<'_> {
    /// `pack:key` for a reference as this pack writes it.
    fn qualified(&self, reference: &str) -> String {
        let reference = Reference::parse(reference);
        format!("{}:{}", reference.pack_or(self.pack.id()), reference.key)
    }

    fn report(&mut self, diagnostic: Diagnostic, at: &TomlPath) {
        let message = format!("{}: {}", at.path, diagnostic.message);
        let place = self.pack.pack.place(at.file, &at.path);
        self.compiled.diagnostics.push(Diagnostic { message, ..diagnostic }.at(place));
    }

    fn warn(&mut self, message: impl Into<String>, help: impl Into<String>, at: &TomlPath) {
        self.report(Diagnostic::warning(message).help(help), at);
    }

    /// The value of `result`, or else `None` after reporting the failure as an error.
    fn ok_or_report<T>(&mut self, result: Result<T, String>, at: &TomlPath) -> Option<T> {
        match result {
            Ok(value) => Some(value),
            Err(message) => {
                self.report(Diagnostic::error(message), at);
                None
            }
        }
    }

    /// The catalog lacks a few retail items. Naming one of them draws only a warning, and gives no item.
    fn find_item(&mut self, item: &ItemRef, at: &TomlPath) -> Option<ItemId> {
        let items = &self.compiled.content.items;
        match item {
            ItemRef::Pack(key) => self.ok_or_report(items.find(&self.qualified(key), None), at),
            ItemRef::Retail(id) => match items.find_id((*id).into()) {
                Ok(item) => Some(item),
                Err(missing) => {
                    self.warn(missing, "it is left out; `--catalog` can supply it", at);
                    None
                }
            },
        }
    }

    fn find_stacks(&mut self, grants: &[ItemGrant], at: &TomlPath) -> Vec<Stack> {
        let mut stacks = Vec::new();
        for (index, grant) in grants.iter().enumerate() {
            if let Some(item) = self.find_item(&grant.item, &at.index(index).key("item")) {
                stacks.push(Stack { item, count: grant.count });
            }
        }
        stacks
    }
}

fn element_of(id: u8) -> Option<Element> {
    Element::ALL.get(usize::from(id)).copied()
}

fn rider_of(written: &schema::Rider) -> Rider {
    Rider { status: written.status, chance: Some(written.chance), spares_heroes: true }
}
