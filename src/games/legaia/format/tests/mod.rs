mod faults;
mod joining;
mod loading;

use std::path::Path;

use super::LegaiaPack;
use crate::pack::schema::MANIFEST;
use crate::pack::tests::{line, rendered, sole};
use crate::pack::{Override, PackFiles};

/// A manifest that draws no warning.
fn manifest(id: &str, more: &str) -> String {
    format!(
        "id = '{id}'\nname = 'Bog'\nversion = '1.2.0'\ndescription = 'Damp'\nauthors = ['me']\nlicense = 'MIT'\n{more}"
    )
}

/// The pack `bog` with these files, and a manifest unless they have one.
fn bog(files: &[(&str, &str)]) -> PackFiles {
    let mut pack = PackFiles::new("bog", files.iter().copied());
    pack.files.entry(MANIFEST.into()).or_insert_with(|| manifest("bog", ""));
    pack
}

fn loaded(files: PackFiles, overrides: &[Override]) -> LegaiaPack {
    let (pack, found) = LegaiaPack::parse(files, overrides);
    pack.unwrap_or_else(|| panic!("{}", rendered(&found)))
}

/// The pack that the TOML examples of the manual add up to.
fn documented() -> PackFiles {
    let page = std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/packs.md")).unwrap();
    let mut pack = PackFiles::new("manual", [(MANIFEST, "")]);
    for block in page.replace("\r\n", "\n").split("```toml\n").skip(1) {
        let block = block.split("```").next().unwrap();
        let file = block.lines().next().unwrap().strip_prefix("# ").expect("a block starts by naming its file");
        pack.files.entry(file.to_owned()).or_default().push_str(block);
    }
    pack
}
