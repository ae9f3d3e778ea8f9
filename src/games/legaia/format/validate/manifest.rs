//! The keys of `pack.toml` that only the game's own engine uses.

use semver::Version;

use super::Cursor;
use crate::pack::VERSION_RULE;

const DISC: &str = "SCUS-94254";
/// Each of the later keys, with the first `schema` that has the key.
const LATER_KEYS: [(&str, i64); 3] = [("cover", 2), ("min_engine", 2), ("short_name", 3)];

pub(super) fn check(root: &Cursor<'_>) {
    let manifest = &root.contents().pack.manifest;
    if manifest.disc.as_ref().is_some_and(|disc| disc != DISC) {
        root.key("disc").error("names an unsupported disc", format!("write \"{DISC}\", or leave the key out"));
    }
    if manifest.cover.as_ref().is_some_and(|path| !is_cover_path(path)) {
        let help = "write a path such as \"assets/front.png\"";
        root.key("cover").warn_of_upstream_error("is not a PNG file under `assets/`", help);
    }
    if manifest.min_engine.as_ref().is_some_and(|version| Version::parse(version).is_err()) {
        root.key("min_engine").warn_of_upstream_error("is not a full version", VERSION_RULE);
    }
    for (key, first_schema) in LATER_KEYS {
        if root.key(key).is_written() && manifest.schema.is_some_and(|schema| schema < first_schema) {
            root.key(key).warn("is newer than the pack's `schema`", format!("set `schema = {first_schema}`"));
        }
    }
}

pub(in crate::games::legaia::format) fn is_cover_path(path: &str) -> bool {
    path.starts_with("assets/") && path.ends_with(".png")
}
