//! From checked packs to what fights use: resolved numbers, and Lua for everything that is behaviour.

mod arts;
mod fights;
mod items_and_spells;
mod lessons;
mod lua;
mod monsters;
mod progression;

use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) use fights::{EncounterTable, Lineup, LineupKind};
pub(crate) use lessons::{Gate, Lesson, Skill};
pub(crate) use monsters::alter_retail_monster;
pub(crate) use progression::Scaling;

use crate::games::legaia::format::LegaiaPack;
use crate::games::legaia::format::schema::{ItemGrant, ItemRef};
use crate::games::legaia::rules::{Catalog, Content, ItemId, Stack};
use crate::pack::{Diagnostic, PackScripts, Reference};

pub(crate) struct Compiled {
    pub(crate) content: Content,
    pub(crate) lineups: Vec<Lineup>,
    /// By scene.
    pub(crate) encounters: BTreeMap<String, EncounterTable>,
    pub(crate) lessons: Vec<Lesson>,
    pub(crate) scalings: Vec<Scaling>,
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
        scripts: Vec::new(),
        diagnostics: Vec::new(),
    };
    for pack in packs {
        let mut compiler = Compiler { pack, out: &mut compiled };
        compiler.add_items();
        compiler.add_monsters();
        compiler.add_spells();
        compiler.add_arts();
        compiler.add_fights();
        compiler.add_progression();
        compiler.add_scripts();
    }
    compiled
}

/// Compiles one pack.
struct Compiler<'a> {
    pack: &'a LegaiaPack,
    out: &'a mut Compiled,
}

/// A file of a pack, and a dotted path in it.
type At<'a> = (&'a str, &'a str);

impl Compiler<'_> {
    /// `pack:key` for a reference as this pack writes it.
    fn qualified(&self, reference: &str) -> String {
        let reference = Reference::parse(reference);
        format!("{}:{}", reference.pack_or(self.pack.id()), reference.key)
    }

    fn report(&mut self, diagnostic: Diagnostic, (file, path): At) {
        let message = format!("{path}: {}", diagnostic.message);
        self.out.diagnostics.push(Diagnostic { message, ..diagnostic }.at(self.pack.pack.place(file, path)));
    }

    fn checked<T>(&mut self, result: Result<T, String>, at: At) -> Option<T> {
        result.map_err(|message| self.report(Diagnostic::error(message), at)).ok()
    }

    /// An item; the catalog has a few gaps, and nothing stands for those.
    fn item(&mut self, item: &ItemRef, at: At) -> Option<ItemId> {
        let items = &self.out.content.items;
        match item {
            ItemRef::Pack(key) => self.checked(items.find(&self.qualified(key), None), at),
            ItemRef::Retail(id) => items
                .find_id((*id).into())
                .map_err(|gap| {
                    self.report(Diagnostic::warning(gap).help("it is left out; `--catalog` can supply it"), at)
                })
                .ok(),
        }
    }

    fn stacks(&mut self, grants: &[ItemGrant], (file, path): At) -> Vec<Stack> {
        let stacks = grants.iter().enumerate().filter_map(|(index, grant)| {
            Some(Stack { item: self.item(&grant.item, (file, &format!("{path}[{index}].item")))?, count: grant.count })
        });
        stacks.collect()
    }
}
