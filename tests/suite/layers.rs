//! Dependencies run one way, and only Legaia's own code names it.

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use crate::support::checkout;

const LAYERS: [&str; 13] = [
    "battle", "retail", "pack", "compile", "script", "game", "sim", "player", "review", "edit", "session", "studio",
    "cli",
];

/// Every path of two or more names in `tokens`, with grouped imports spelt out. `prefix` is that of the group.
fn paths_in(tokens: TokenStream, prefix: &[String]) -> Vec<Vec<String>> {
    let (mut found, mut path, mut colons) = (Vec::new(), Vec::new(), 0);
    for token in tokens {
        match &token {
            TokenTree::Punct(mark) if mark.as_char() == ':' => {
                colons += 1;
                continue;
            }
            TokenTree::Ident(name) if colons == 2 => path.push(name.to_string()),
            TokenTree::Ident(name) => found.push(std::mem::replace(&mut path, [prefix, &[name.to_string()]].concat())),
            TokenTree::Group(group) => {
                let is_import = colons == 2 && group.delimiter() == Delimiter::Brace;
                found.extend(paths_in(group.stream(), if is_import { &path } else { &[] }));
                found.push(std::mem::take(&mut path));
            }
            _ => found.push(std::mem::take(&mut path)),
        }
        colons = 0;
    }
    found.into_iter().chain([path]).filter(|path| path.len() > 1).collect()
}

/// Each path in a layer's code, with its file's place under `src`.
fn paths_of(layer: &str) -> Vec<(String, Vec<String>)> {
    let (source, mut found) = (checkout().join("src"), Vec::new());
    for file in walkdir::WalkDir::new(source.join(layer)).into_iter().map(Result::unwrap) {
        // The stubs are checked by tests, which may drive a whole game.
        if file.path().extension().is_some_and(|it| it == "rs") && file.file_name() != "stubs.rs" {
            let place = file.path().strip_prefix(&source).unwrap().to_string_lossy().replace('\\', "/");
            let tokens = std::fs::read_to_string(file.path()).unwrap().parse().unwrap();
            found.extend(paths_in(tokens, &[]).into_iter().map(|path| (place.clone(), path)));
        }
    }
    assert!(!found.is_empty(), "{layer}");
    found
}

/// The top-level module that a path in `file` leads into, if it goes by way of the crate's root.
fn layer_of<'a>(file: &str, path: &'a [String]) -> Option<&'a str> {
    let depth = file.trim_end_matches("/mod.rs").split('/').count();
    let climbed = path.iter().take_while(|name| *name == "super").count();
    let place = if path[0] == "crate" { Some(1) } else { (climbed == depth).then_some(depth) };
    Some(path.get(place?)?)
}

#[test]
fn paths_are_read_from_grouped_imports_and_not_from_text() {
    let code =
        "use crate::{retail::{Who as W}, cli}; // crate::sim\nfn f(retail: u8) { super::super::game::f(\"a::b\") }";
    let paths = paths_in(code.parse().unwrap(), &[]);
    let mut layers = Vec::from_iter(paths.iter().filter_map(|path| layer_of("pack/load.rs", path)));
    layers.dedup();
    assert_eq!(layers, ["retail", "cli", "game"]);
}

#[test]
fn no_layer_uses_a_later_one() {
    for (place, layer) in LAYERS.iter().enumerate() {
        for (file, path) in paths_of(layer) {
            let is_later = layer_of(&file, &path).is_some_and(|used| LAYERS[place + 1..].contains(&used));
            assert!(!is_later, "{file} uses {}", path.join("::"));
        }
    }
}

#[test]
fn above_the_scripts_only_legaias_system_and_its_builder_name_it() {
    for (file, path) in
        ["game", "sim", "player", "review", "edit", "session", "studio", "cli"].into_iter().flat_map(paths_of)
    {
        let names_it = path.iter().any(|name| name == "retail" || name == "legaia");
        let may = file.starts_with("game/legaia/") || file == "game/build.rs";
        assert!(may || !names_it, "{file} uses {}", path.join("::"));
    }
}

#[test]
fn only_the_script_layer_names_mlua() {
    for layer in LAYERS {
        assert_eq!(paths_of(layer).iter().any(|(_, path)| path[0] == "mlua"), layer == "script", "{layer}");
    }
}
