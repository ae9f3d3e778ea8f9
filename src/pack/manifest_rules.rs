//! The rules of `pack.toml` that hold in every game.

use std::cell::RefCell;
use std::collections::BTreeSet;

use semver::Version;

use super::cursor::{Cursor, id_rule, is_id};
use super::document::excerpt;
use super::limits::SCHEMAS;
use super::schema::{Dependency, MANIFEST, Manifest};
use super::{Diagnostic, Pack};

pub(crate) const VERSION_RULE: &str = "write three numbers with no leading zeros, such as \"1.0.0\"";

pub(super) fn check(pack: &Pack) -> Vec<Diagnostic> {
    let found = RefCell::default();
    if let Some(document) = pack.document(MANIFEST)
        && let Some(root) = Cursor::root(document, &(), &found)
    {
        check_identity(&root, &pack.manifest);
        check_dependencies(&root, &pack.manifest);
        warn_of_repeats(&root, &pack.manifest);
        warn_of_poor_credits(&root, &pack.manifest);
    }
    found.into_inner()
}

fn check_identity(root: &Cursor<'_>, manifest: &Manifest) {
    check_pack_id(&root.key("id"), &manifest.id);
    root.key("name").check_not_blank(&manifest.name);
    if Version::parse(&manifest.version).is_err() {
        root.key("version").error("is not a full version", VERSION_RULE);
    }
    root.key("schema").check_range(manifest.schema, SCHEMAS);
    for (at, tag) in root.list_items("tags", &manifest.tags) {
        check_pack_id(&at, tag);
    }
}

fn check_pack_id(at: &Cursor<'_>, id: &str) {
    if !is_id(id, "_-") {
        at.error(format_args!("holds the malformed id \"{}\"", excerpt(id)), id_rule("`_` and `-`"));
    }
}

fn check_dependencies(root: &Cursor<'_>, manifest: &Manifest) {
    let required: BTreeSet<&str> = manifest.dependencies().map(|(_, dependency)| dependency.id).collect();
    for (key, list) in [("requires", &manifest.requires), ("conflicts", &manifest.conflicts)] {
        for (at, text) in root.list_items(key, list) {
            let Some(dependency) = Dependency::parse(text) else {
                at.error("has a malformed version range", "write \"id\", \"id@1.2\" or \"id@>=1.0, <2.0\"");
                continue;
            };
            check_pack_id(&at, dependency.id);
            if dependency.id == manifest.id {
                at.error("names this pack itself", "remove it");
            } else if key == "conflicts" && required.contains(dependency.id) && !text.contains('@') {
                let help = "give the conflict a range, as in \"base@<2\", or remove it from one of the lists";
                at.error("names a pack that is also in `requires`", help);
            }
        }
    }
}

fn warn_of_repeats(root: &Cursor<'_>, manifest: &Manifest) {
    let Manifest { authors, tags, requires, conflicts, .. } = manifest;
    for (key, list) in [("authors", authors), ("tags", tags), ("requires", requires), ("conflicts", conflicts)] {
        let mut seen = BTreeSet::new();
        for (at, entry) in root.list_items(key, list) {
            if !seen.insert(entry) {
                at.warn(format_args!("repeats \"{}\"", excerpt(entry)), "remove it");
            }
        }
    }
}

/// The credits matter only once a pack is shared, so they never stop the pack from playing.
fn warn_of_poor_credits(root: &Cursor<'_>, manifest: &Manifest) {
    let missing: Vec<&str> =
        ["description", "authors", "license"].into_iter().filter(|key| !root.key(key).is_written()).collect();
    if !missing.is_empty() {
        let warning = Diagnostic::warning(format!("the pack has no `{}`", missing.join("`, `")));
        root.report(warning.at(root.key("id").place()).help("fill that in before you share the pack"));
    }
    if manifest.homepage.as_ref().is_some_and(|url| !url.starts_with("https://") && !url.starts_with("http://")) {
        root.key("homepage").warn("is not a web address", "start it with `https://`");
    }
}
