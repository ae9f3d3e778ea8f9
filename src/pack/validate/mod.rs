//! The rules of the format that types alone do not hold. Rules that need the retail catalog are the compiler's.

mod arts;
mod battle;
mod cursor;
mod dialog;
mod items;
mod manifest;
mod progression;
mod references;
mod script;
mod shops;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};

pub(super) use manifest::is_cover;
pub(super) use references::{Link, UnplayedLink, another_heros};
pub(super) use shops::shops;

use super::schema::{ARTS, BATTLE, DIALOG, ITEMS, MANIFEST, PROGRESSION, SPELLS};
use super::{Diagnostic, Pack};
use cursor::At;
use references::Dangling;

/// The rules of one file, given its top.
type Rules = fn(&At<'_>);

#[derive(Default)]
pub(super) struct Findings {
    pub(super) found: Vec<Diagnostic>,
    /// Upstream's errors for what draws not even a warning here.
    pub(super) tolerated: Vec<Diagnostic>,
    /// The references into other packs.
    pub(super) links: Vec<Link>,
    pub(super) unplayed_links: Vec<UnplayedLink>,
}

/// Checks whatever could be read of `pack`.
pub(super) fn validate(pack: &Pack) -> Findings {
    let check = Checker::new(pack);
    // Dialog comes after battle, which finds out which lines are banners.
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
        if let Some(root) = At::root(&check, file) {
            rules(&root);
        }
    }
    check.finish()
}

/// What the rules share while one pack is checked.
struct Checker<'a> {
    pack: &'a Pack,
    required: BTreeSet<&'a str>,
    findings: RefCell<Findings>,
    /// By the unplayed file that they point into.
    dangling: RefCell<BTreeMap<&'static str, Dangling>>,
    /// The keys of the lines that a script shows.
    banners: RefCell<BTreeSet<String>>,
    /// How many undefined keys have been given a suggestion.
    suggestions: Cell<usize>,
}

impl<'a> Checker<'a> {
    fn new(pack: &'a Pack) -> Self {
        Checker {
            pack,
            required: pack.manifest.dependencies().map(|(_, dependency)| dependency.id).collect(),
            findings: RefCell::default(),
            dangling: RefCell::default(),
            banners: RefCell::default(),
            suggestions: Cell::default(),
        }
    }

    fn finish(self) -> Findings {
        let mut findings = self.findings.into_inner();
        findings.found.extend(self.dangling.into_inner().into_iter().map(|(file, dangling)| dangling.warning(file)));
        findings
    }
}
