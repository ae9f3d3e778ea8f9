//! The rules of the format that types alone do not hold. Rules that need the retail catalog are the compiler's.
//!
//! Each `check_` function takes a decoded value, and a [`Cursor`] at the place where the value is written.

mod arts;
mod battle;
mod dialog;
mod items;
mod labels;
mod manifest;
mod progression;
mod references;
mod script;
mod shops;
mod versions;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};

pub(super) use self::manifest::is_cover_path;
use self::references::MissingFileReferences;
pub(super) use self::references::UnplayedLink;
pub(super) use self::shops::check_shops;
use super::LegaiaPack;
use super::links::Link;
use super::schema::{ARTS, BATTLE, DIALOG, ITEMS, Kind, PROGRESSION, SPELLS};
use crate::pack::schema::MANIFEST;
use crate::pack::{self, Diagnostic, Severity, boss_rules};

type Cursor<'a> = pack::Cursor<'a, Checker<'a>>;

/// The rules of one file, given a cursor at the top of the file.
type Rules = fn(&Cursor<'_>);

#[derive(Default)]
pub(super) struct Findings {
    pub(super) found: Vec<Diagnostic>,
    /// Errors for what is harmless here, but refused by the game's own engine.
    pub(super) upstream_errors: Vec<Diagnostic>,
    /// The references into other packs.
    pub(super) links: Vec<Link>,
    pub(super) unplayed_links: Vec<UnplayedLink>,
}

/// Checks whatever could be read of `pack`.
pub(super) fn validate(pack: &LegaiaPack) -> Findings {
    let checker = Checker::new(pack);
    // Dialog comes after battle, whose rules find out which lines are banners.
    let files: [(&str, Rules); 7] = [
        (MANIFEST, manifest::check),
        (BATTLE, battle::check),
        (PROGRESSION, progression::check),
        (ARTS, arts::check_arts),
        (SPELLS, arts::check_spells),
        (ITEMS, items::check),
        (DIALOG, dialog::check),
    ];
    for (file, rules) in files {
        if let Some(root) = checker.root(file) {
            rules(&root);
        }
    }
    checker.finish()
}

/// What the rules share while one pack is checked.
struct Checker<'a> {
    pack: &'a LegaiaPack,
    /// The ids of the packs that the manifest requires.
    required_packs: BTreeSet<&'a str>,
    found: RefCell<Vec<Diagnostic>>,
    upstream_errors: RefCell<Vec<Diagnostic>>,
    links: RefCell<Vec<Link>>,
    unplayed_links: RefCell<Vec<UnplayedLink>>,
    /// By the name of the unplayed file that the pack lacks.
    missing_files: RefCell<BTreeMap<&'static str, MissingFileReferences>>,
    /// The keys of the lines that a script shows.
    banner_keys: RefCell<BTreeSet<String>>,
    undefined_keys_seen: Cell<usize>,
}

impl<'a> Checker<'a> {
    fn new(pack: &'a LegaiaPack) -> Self {
        Checker {
            pack,
            required_packs: pack.pack.manifest.dependencies().map(|(_, dependency)| dependency.id).collect(),
            found: RefCell::default(),
            upstream_errors: RefCell::default(),
            links: RefCell::default(),
            unplayed_links: RefCell::default(),
            missing_files: RefCell::default(),
            banner_keys: RefCell::default(),
            undefined_keys_seen: Cell::default(),
        }
    }

    /// The top of `file`, unless none of the file could be read.
    fn root(&self, file: &str) -> Option<Cursor<'_>> {
        Cursor::root(self.pack.pack.document(file)?, self, &self.found)
    }

    fn finish(self) -> Findings {
        let mut found = self.found.into_inner();
        for (file, references) in self.missing_files.into_inner() {
            found.push(references.into_warning(file));
        }
        Findings {
            found,
            upstream_errors: self.upstream_errors.into_inner(),
            links: self.links.into_inner(),
            unplayed_links: self.unplayed_links.into_inner(),
        }
    }
}

impl<'a> Cursor<'a> {
    /// The pack that is being checked.
    fn contents(&self) -> &'a LegaiaPack {
        self.context.pack
    }

    /// Checks how each key of `kind` is spelt. Gives each entry's position, key and value.
    fn entries<'v, T>(&self, kind: Kind, entries: &'v BTreeMap<String, T>) -> Vec<(Self, &'v str, &'v T)> {
        self.table_entries(kind.section(), kind.noun(), entries)
    }

    /// Reports a warning that `check --upstream` makes an error.
    fn warn_of_upstream_error(&self, complaint: &str, help: &str) {
        self.report(self.diagnose(Severity::Warning, complaint).help(help).error_when_strict());
    }

    /// Notes an error that only `check --upstream` reports.
    fn upstream_error(&self, complaint: &str, help: &str) {
        self.context.upstream_errors.borrow_mut().push(self.diagnose(Severity::Error, complaint).help(help));
    }
}

/// Takes the weight and the position of each entry of one draw. Warns of the entries that a draw cannot wholly reach.
fn check_weights(weights: Vec<(i64, Cursor<'_>)>) {
    for (violation, at) in boss_rules::unreached_weights(weights) {
        at.report_violation(Severity::Warning, violation);
    }
}
