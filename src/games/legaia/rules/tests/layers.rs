//! Inside `retail`, too, dependencies run one way.

use std::path::Path;

/// Each may use only those before it.
const MODULES: [&str; 12] = [
    "action_kinds",
    "terms",
    "passive",
    "arrows",
    "catalog",
    "disc",
    "registry",
    "arts",
    "formula",
    "content",
    "party",
    "fight",
];

#[test]
fn no_module_uses_a_later_one() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/retail");
    for (place, module) in MODULES.iter().enumerate() {
        let walks = [root.join(module), root.join(module).with_extension("rs")].map(walkdir::WalkDir::new);
        let files = Vec::from_iter(walks.into_iter().flatten().flatten().filter(|entry| entry.file_type().is_file()));
        assert!(!files.is_empty(), "there is no module {module}");
        for file in files {
            let code = std::fs::read_to_string(file.path()).unwrap();
            let uses =
                |later: &&&str| ["super", "retail"].iter().any(|from| code.contains(&format!("{from}::{later}")));
            assert_eq!(MODULES[place + 1..].iter().find(uses), None, "{}", file.path().display());
        }
    }
}
