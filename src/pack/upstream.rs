//! What the game's own engine refuses in a pack that Bosswright plays.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::bundle::Tally;
use super::document::Document;
use super::files::decode_text;
use super::limits::{MAX_ASSET_BYTES, MAX_ASSETS_BYTES, MAX_COVER_BYTES, MAX_FILE_BYTES, MEBIBYTE};
use super::schema::{MANIFEST, TOML_FILES};
use super::tree::Tree;
use super::{Diagnostic, Pack, Severity, validate};

const PROGRAMS: [&str; 8] = ["lua", "js", "py", "sh", "html", "svg", "wasm", "exe"];
const DISC_FILES: [&str; 4] = ["bin", "iso", "dat", "tim"];
/// Each type of asset, and how such a file begins. Text may begin anyhow.
const ASSETS: [(&str, Option<&[u8]>); 8] = [
    ("png", Some(b"\x89PNG\r\n\x1a\n")),
    ("glb", Some(b"glTF")),
    ("ogg", Some(b"OggS")),
    ("wav", Some(b"RIFF")),
    ("gltf", None),
    ("txt", None),
    ("md", None),
    ("toml", None),
];

fn extension(path: &str) -> String {
    Path::new(path).extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

impl Diagnostic {
    /// With the severity that upstream gives it.
    pub(crate) fn as_upstream(&self) -> Diagnostic {
        let severity = if self.is_refused_upstream { Severity::Error } else { self.severity };
        Diagnostic { severity, ..self.clone() }
    }
}

impl Tree {
    /// Upstream's errors that loading says nothing of. `pack` is these files as loaded, if they load.
    pub(crate) fn upstream_refusals(&self, pack: Option<&Pack>) -> Vec<Diagnostic> {
        let mut found = Vec::from_iter(self.files.keys().chain(&self.others).filter_map(|path| self.check_name(path)));
        let mut asset_bytes = 0;
        for (path, bytes) in &self.files {
            if path.starts_with("assets/") {
                asset_bytes += bytes.len();
                found.extend(self.check_asset(path, bytes));
            } else if path.ends_with(".toml") {
                found.extend(self.check_toml(path, bytes));
            }
        }
        if asset_bytes > MAX_ASSETS_BYTES {
            let complaint = format!("is over the game's limit of {} MiB in all", MAX_ASSETS_BYTES / MEBIBYTE);
            found.push(self.refuse("assets", &complaint, "shrink or remove some assets"));
        }
        if let Some(pack) = pack {
            let (shop_faults, shop_references) = validate::shops(pack);
            found.extend(pack.tolerated.iter().cloned().chain(shop_faults).chain(self.check_cover(pack)));
            found.extend(self.check_references(pack.unplayed_links.iter().chain(&shop_references)));
        }
        Diagnostic::sort(&mut found);
        found
    }

    fn refuse(&self, path: &str, complaint: &str, help: &str) -> Diagnostic {
        Diagnostic::error(format!("`{}` {complaint}", self.path_of(path))).help(help)
    }

    fn check_name(&self, path: &str) -> Option<Diagnostic> {
        let (complaint, help) = match extension(path).as_str() {
            "lua" => ("is Lua, which the game refuses", "move it to a second pack that `requires` this one"),
            kind if PROGRAMS.contains(&kind) => ("is a program or script, which the game refuses", "remove it"),
            kind if DISC_FILES.contains(&kind) => ("is named like a disc's file, which the game refuses", "remove it"),
            _ => return Tally::default().add(path, 0).err().map(|refusal| refusal.of(&self.label)),
        };
        Some(self.refuse(path, complaint, help))
    }

    fn check_asset(&self, path: &str, bytes: &[u8]) -> Option<Diagnostic> {
        let kind = extension(path);
        let Some((_, start)) = ASSETS.iter().find(|(known, _)| *known == kind) else {
            let help = format!("use one of: {}", ASSETS.map(|(known, _)| known).join(", "));
            let is_reported = self.check_name(path).is_some();
            return (!is_reported).then(|| self.refuse(path, "is not a type of asset that the game takes", &help));
        };
        if bytes.len() > MAX_ASSET_BYTES {
            let complaint = format!("is over the game's limit of {} MiB for an asset", MAX_ASSET_BYTES / MEBIBYTE);
            return Some(self.refuse(path, &complaint, "shrink it"));
        }
        let is_of_kind = start.map_or_else(|| str::from_utf8(bytes).is_ok(), |start| bytes.starts_with(start));
        (!is_of_kind).then(|| self.refuse(path, &format!("is not a {kind} file inside"), "export it again as one"))
    }

    /// Loading has already reported a played file that cannot be read at all.
    fn check_toml(&self, path: &str, bytes: &[u8]) -> Vec<Diagnostic> {
        let shown = self.path_of(path);
        if encoding_rs::Encoding::for_bom(bytes).is_some_and(|(encoding, _)| encoding != encoding_rs::UTF_8) {
            return self.refuse(path, "is UTF-16, which the game cannot read", "save it as UTF-8").into();
        } else if TOML_FILES.contains(&path) {
            return Vec::new();
        }
        let text = decode_text(bytes, &shown, MAX_FILE_BYTES).map_err(Vec::from);
        text.and_then(|text| Document::parse(&shown, &text)).err().unwrap_or_default()
    }

    fn check_cover(&self, pack: &Pack) -> Option<Diagnostic> {
        let complaint = match self.files.get(pack.manifest.cover.as_ref().filter(|path| validate::is_cover(path))?) {
            None => "names a file that the pack does not have".to_owned(),
            Some(png) if png.len() > MAX_COVER_BYTES => format!("is over {} MiB", MAX_COVER_BYTES / MEBIBYTE),
            Some(_) => return None,
        };
        let fault = Diagnostic::error(format!("`cover` {complaint}")).at(pack.place(MANIFEST, "cover"));
        Some(fault.help("supply a small PNG file, or remove the key"))
    }

    /// The unplayed files' formats are not ours, so a key counts as defined wherever its file mentions it.
    fn check_references<'a>(&self, links: impl Iterator<Item = &'a validate::UnplayedLink>) -> Vec<Diagnostic> {
        let words_of = |file: &str| -> BTreeSet<&[u8]> {
            let bytes = self.files.get(file).map_or(&[][..], Vec::as_slice);
            bytes.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_').collect()
        };
        let mut words = BTreeMap::new();
        let undefined = links.filter(|link| {
            !words.entry(link.file).or_insert_with(|| words_of(link.file)).contains(link.key.as_bytes())
        });
        undefined.map(|link| link.fault.clone()).collect()
    }
}
