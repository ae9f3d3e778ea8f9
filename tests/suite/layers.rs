//! Dependencies run one way.

use std::path::Path;

use crate::support::checkout;

const LAYERS: [&str; 8] = ["battle", "retail", "pack", "compile", "script", "game", "sim", "cli"];

fn code_of(layer: &str) -> impl Iterator<Item = (String, String)> {
    let files = walkdir::WalkDir::new(checkout().join("src").join(layer)).into_iter().map(Result::unwrap);
    let read = |path: &Path| (path.display().to_string(), std::fs::read_to_string(path).unwrap());
    // The stubs are checked by tests, which may drive a whole game.
    files.filter(|file| file.file_type().is_file() && file.file_name() != "stubs.rs").map(move |file| read(file.path()))
}

#[test]
fn no_layer_uses_a_later_one() {
    for (place, layer) in LAYERS.iter().enumerate() {
        assert!(code_of(layer).count() > 0);
        for (path, code) in code_of(layer) {
            let used = LAYERS[place + 1..].iter().find(|later| code.contains(&format!("crate::{later}")));
            assert_eq!(used, None, "{path}");
        }
    }
}

#[test]
fn only_the_script_layer_names_mlua() {
    for layer in LAYERS {
        assert_eq!(code_of(layer).any(|(_, code)| code.contains("mlua")), layer == "script", "{layer}");
    }
}
