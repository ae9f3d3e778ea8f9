mod faults;
mod folders;
mod joining;
mod loading;
mod rendering;

use std::path::Path;

use super::schema::MANIFEST;
use super::{Diagnostic, Override, Pack, PackFiles};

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

fn loaded(files: PackFiles, overrides: &[Override]) -> Pack {
    let (pack, found) = Pack::parse(files, overrides);
    pack.unwrap_or_else(|| panic!("{}", rendered(&found)))
}

fn rendered(found: &[Diagnostic]) -> String {
    found.iter().map(|diagnostic| format!("{diagnostic}\n")).collect()
}

/// The one diagnostic of `found`, which must say `words` in its message or its help.
#[track_caller]
fn sole<'a>(found: &'a [Diagnostic], words: &str) -> &'a Diagnostic {
    let [only] = found else { panic!("wanted one diagnostic saying {words:?}, found:\n{}", rendered(found)) };
    let said = format!("{} / {}", only.message, only.help.as_deref().unwrap_or_default());
    assert!(said.contains(words), "wanted {words:?} in:\n{only}");
    only
}

fn line(diagnostic: &Diagnostic) -> usize {
    diagnostic.place.as_ref().unwrap().line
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
