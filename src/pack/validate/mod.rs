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

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};

pub(super) use references::{Link, another_heros};

use super::schema::{ARTS, BATTLE, DIALOG, ITEMS, MANIFEST, PROGRESSION, SPELLS};
use super::{Diagnostic, Pack};
use cursor::At;
use references::Dangling;

/// The rules of one file, given its top.
type Rules = fn(&At<'_>);

/// Checks whatever could be read of `pack`. Also returns its references into other packs.
pub(super) fn validate(pack: &Pack) -> (Vec<Diagnostic>, Vec<Link>) {
    let check = Checker {
        pack,
        required: pack.manifest.dependencies().map(|(_, dependency)| dependency.id).collect(),
        found: RefCell::default(),
        links: RefCell::default(),
        dangling: RefCell::default(),
        banners: RefCell::default(),
        suggestions: Cell::default(),
    };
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
    let mut found = check.found.into_inner();
    found.extend(check.dangling.into_inner().into_iter().map(|(file, dangling)| dangling.warning(file)));
    (found, check.links.into_inner())
}

/// What the rules share while one pack is checked.
struct Checker<'a> {
    pack: &'a Pack,
    required: BTreeSet<&'a str>,
    found: RefCell<Vec<Diagnostic>>,
    links: RefCell<Vec<Link>>,
    /// By the unplayed file that they point into.
    dangling: RefCell<BTreeMap<&'static str, Dangling>>,
    /// The keys of the lines that a script shows.
    banners: RefCell<BTreeSet<String>>,
    /// How many undefined keys have been given a suggestion.
    suggestions: Cell<usize>,
}
