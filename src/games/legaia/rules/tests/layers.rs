//! Within the rules, as between the crate's floors, dependencies run one way.

use std::path::Path;

use walkdir::WalkDir;

/// Each module may use only the modules before it.
const MODULES: [&str; 14] = [
    "action_kinds",
    "terms",
    "one_off",
    "passive",
    "arrows",
    "catalog",
    "disc",
    "registry",
    "arts",
    "formula",
    "content",
    "monster_script",
    "party",
    "fight",
];

/// The source of a module, whether it is one file or a folder.
fn source_of(module: &str) -> String {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/games/legaia/rules").join(module);
    let root = if folder.is_dir() { folder } else { folder.with_extension("rs") };
    let mut source = String::new();
    for entry in WalkDir::new(root) {
        let entry = entry.unwrap();
        if entry.file_type().is_file() {
            source += &std::fs::read_to_string(entry.path()).unwrap();
        }
    }
    source
}

#[test]
fn no_module_uses_a_later_one() {
    for (index, module) in MODULES.iter().enumerate() {
        let source = source_of(module);
        for later in &MODULES[index + 1..] {
            let uses_later = source.contains(&format!("super::{later}")) || source.contains(&format!("rules::{later}"));
            assert!(!uses_later, "`{module}` uses `{later}`");
        }
    }
}
