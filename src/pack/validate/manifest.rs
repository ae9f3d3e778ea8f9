use std::collections::BTreeSet;

use semver::Version;

use super::At;
use crate::pack::Diagnostic;
use crate::pack::document::excerpt;
use crate::pack::limits::SCHEMAS;
use crate::pack::schema::{Dependency, Manifest};

const DISC: &str = "SCUS-94254";
const VERSION_RULE: &str = "write three numbers with no leading zeros, such as \"1.0.0\"";

pub(super) fn check(at: &At<'_>) {
    let manifest = &at.pack().manifest;
    at.key("id").pack_id(&manifest.id);
    at.key("name").not_blank(&manifest.name);
    if Version::parse(&manifest.version).is_err() {
        at.key("version").error("is not a full version", VERSION_RULE);
    }
    at.key("schema").within(manifest.schema, SCHEMAS);
    if manifest.disc.as_ref().is_some_and(|disc| disc != DISC) {
        at.key("disc").error("names an unsupported disc", format!("write \"{DISC}\", or leave the key out"));
    }
    at.each("tags", &manifest.tags).for_each(|(at, tag)| at.pack_id(tag));
    dependencies(at, manifest);
    presentation(at, manifest);
}

fn dependencies(root: &At<'_>, manifest: &Manifest) {
    for (key, list) in [("requires", &manifest.requires), ("conflicts", &manifest.conflicts)] {
        for (at, text) in root.each(key, list) {
            let Some(dependency) = Dependency::parse(text) else {
                at.error("has a malformed version range", "write \"id\", \"id@1.2\" or \"id@>=1.0, <2.0\"");
                continue;
            };
            at.pack_id(dependency.id);
            if dependency.id == manifest.id {
                at.error("names this pack itself", "remove it");
            } else if key == "conflicts" && root.check.required.contains(dependency.id) {
                at.error("names a pack that is also in `requires`", "remove it from one of the lists");
            }
        }
    }
}

pub(in crate::pack) fn is_cover(path: &str) -> bool {
    path.starts_with("assets/") && path.ends_with(".png")
}

/// None of this stops a pack from playing.
fn presentation(root: &At<'_>, manifest: &Manifest) {
    let Manifest { authors, tags, requires, conflicts, .. } = manifest;
    for (key, list) in [("authors", authors), ("tags", tags), ("requires", requires), ("conflicts", conflicts)] {
        let mut seen = BTreeSet::new();
        for (at, entry) in root.each(key, list).filter(|(_, entry)| !seen.insert(*entry)) {
            at.warn(format_args!("repeats \"{}\"", excerpt(entry)), "remove it");
        }
    }
    let absent: Vec<&str> =
        ["description", "authors", "license"].into_iter().filter(|key| !root.key(key).is_written()).collect();
    if !absent.is_empty() {
        let warning = Diagnostic::warning(format!("the pack has no `{}`", absent.join("`, `")));
        root.push(warning.at(root.key("id").place()).help("fill that in before you share the pack"));
    }
    if manifest.homepage.as_ref().is_some_and(|url| !url.starts_with("https://") && !url.starts_with("http://")) {
        root.key("homepage").warn("is not a web address", "start it with `https://`");
    }
    if manifest.cover.as_ref().is_some_and(|path| !is_cover(path)) {
        root.key("cover")
            .warn_of_refusal("is not a PNG file under `assets/`", "write a path such as \"assets/front.png\"");
    }
    if manifest.min_engine.as_ref().is_some_and(|version| Version::parse(version).is_err()) {
        root.key("min_engine").warn_of_refusal("is not a full version", VERSION_RULE);
    }
    for (key, since) in [("cover", 2), ("min_engine", 2), ("short_name", 3)] {
        if root.key(key).is_written() && manifest.schema.is_some_and(|schema| schema < since) {
            root.key(key).warn("is newer than the pack's `schema`", format!("set `schema = {since}`"));
        }
    }
}
