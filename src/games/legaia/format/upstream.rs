//! `check --upstream`: what the game's own engine refuses in a pack that Bosswright plays.

use std::collections::{BTreeMap, BTreeSet};

use super::limits::{MAX_ASSETS_BYTES, MAX_COVER_BYTES};
use super::schema::PACK_FORMAT;
use super::upstream_files::{check_asset, check_name, file_error};
use super::validate::{self, UnplayedLink};
use super::{LegaiaPack, empty_values};
use crate::engine::{Game, Loader};
use crate::pack::document::Document;
use crate::pack::limits::{MAX_FILE_BYTES, MEBIBYTE};
use crate::pack::schema::MANIFEST;
use crate::pack::{Diagnostic, Pack, Tree, decode_text};

/// Judges the packs of `loader` as the game's own engine would. `found_by_loading` is what loading the packs reported,
/// and there is a `game` if they loaded.
pub(crate) fn upstream_findings(
    loader: &Loader,
    found_by_loading: &[Diagnostic],
    game: Option<&Game>,
) -> Vec<Diagnostic> {
    let mut found: Vec<Diagnostic> = found_by_loading.iter().map(Diagnostic::to_strict).collect();
    for tree in loader.trees() {
        match tree {
            Ok(tree) => found.extend(refusals_of(&tree, game)),
            // Loading has already reported why the pack cannot be read.
            Err(_) if game.is_none() => {}
            Err(fault) => found.push(fault),
        }
    }
    found
}

/// What the game refuses in one pack, beyond what loading reports. There is a `game` if the pack has loaded.
pub(crate) fn refusals_of(tree: &Tree, game: Option<&Game>) -> Vec<Diagnostic> {
    let mut refusals = check_files(tree);
    if let Some(pack) = game.and_then(|game| game.world().packs.iter().find(|pack| pack.files.label == tree.label)) {
        refusals.extend(check_contents(tree, pack));
    }
    Diagnostic::sort(&mut refusals);
    refusals
}

/// The rules for the files' names, sizes and types, which hold whether or not the pack loads.
fn check_files(tree: &Tree) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for path in tree.files.keys().chain(&tree.others) {
        found.extend(check_name(tree, path));
    }
    let mut asset_bytes = 0;
    for (path, bytes) in &tree.files {
        if path.starts_with("assets/") {
            asset_bytes += bytes.len();
            if check_name(tree, path).is_none() {
                found.extend(check_asset(tree, path, bytes));
            }
        } else if path.ends_with(".toml") {
            found.extend(check_toml(tree, path, bytes));
        }
    }
    if asset_bytes > MAX_ASSETS_BYTES {
        let complaint = format!("is over the game's limit of {} MiB in all", MAX_ASSETS_BYTES / MEBIBYTE);
        found.push(file_error(tree, "assets", &complaint, "shrink or remove some assets"));
    }
    found
}

/// The rules for what a loaded pack's TOML says.
fn check_contents(tree: &Tree, pack: &Pack) -> Vec<Diagnostic> {
    // A loaded game keeps only the compiled figures, so the section files are parsed again.
    let (Some(parsed), _) = LegaiaPack::parse(pack.files.clone(), &pack.overrides) else { return Vec::new() };
    let findings = validate::validate(&parsed);
    let (shop_errors, shop_links) = validate::check_shops(&parsed);

    let mut found = Vec::new();
    for (document, id) in pack.absent_keys() {
        found.extend(empty_values::upstream_refusal(document, id));
    }
    found.extend(findings.upstream_errors);
    found.extend(shop_errors);
    found.extend(check_cover(tree, pack));
    found.extend(check_unplayed_links(tree, findings.unplayed_links.iter().chain(&shop_links)));
    found
}

fn check_toml(tree: &Tree, path: &str, bytes: &[u8]) -> Vec<Diagnostic> {
    if encoding_rs::Encoding::for_bom(bytes).is_some_and(|(encoding, _)| encoding != encoding_rs::UTF_8) {
        return vec![file_error(tree, path, "is UTF-16, which the game cannot read", "save it as UTF-8")];
    }
    // Loading has already reported any fault in the text or the syntax of a played file.
    if PACK_FORMAT.plays(path) {
        return Vec::new();
    }
    let shown = tree.path_of(path);
    match decode_text(bytes, &shown, MAX_FILE_BYTES) {
        Ok(text) => Document::parse(&shown, &text).err().unwrap_or_default(),
        Err(fault) => vec![fault],
    }
}

fn check_cover(tree: &Tree, pack: &Pack) -> Option<Diagnostic> {
    let path = pack.manifest.cover.as_ref()?;
    // Loading has already reported a path that is not that of a PNG asset.
    if !validate::is_cover_path(path) {
        return None;
    }
    let complaint = match tree.files.get(path) {
        None => "names a file that the pack does not have".to_owned(),
        Some(png) if png.len() > MAX_COVER_BYTES => format!("is over {} MiB", MAX_COVER_BYTES / MEBIBYTE),
        Some(_) => return None,
    };
    let fault = Diagnostic::error(format!("`cover` {complaint}")).at(pack.place(MANIFEST, "cover"));
    Some(fault.help("supply a small PNG file, or remove the key"))
}

/// Bosswright has no schema for the unplayed files, so a key counts as defined wherever its file mentions the key.
fn check_unplayed_links<'a>(tree: &Tree, links: impl Iterator<Item = &'a UnplayedLink>) -> Vec<Diagnostic> {
    let mut words_by_file = BTreeMap::new();
    let mut found = Vec::new();
    for link in links {
        let words = words_by_file.entry(link.file).or_insert_with(|| words_in(tree, link.file));
        if !words.contains(link.key.as_bytes()) {
            found.push(link.fault.clone());
        }
    }
    found
}

fn words_in<'a>(tree: &'a Tree, file: &str) -> BTreeSet<&'a [u8]> {
    let bytes = tree.files.get(file).map(Vec::as_slice).unwrap_or_default();
    bytes.split(|byte| !byte.is_ascii_alphanumeric() && !b"_-".contains(byte)).collect()
}
