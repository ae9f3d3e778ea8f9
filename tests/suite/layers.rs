//! Dependencies run one way, and games stay out of the floors below them.

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use crate::support::checkout;

/// Each floor uses only those before it.
const FLOORS: [&str; 9] = ["battle", "pack", "script", "engine", "games", "analysis", "session", "studio", "cli"];
/// The folders of `script/`. Each uses only those before it.
const SCRIPT_LAYERS: [&str; 6] = ["syntax", "sandbox", "declarations", "api", "hooks", "driver"];
const GAMES: [&str; 3] = ["legaia", "jrpg", "custom"];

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

/// The path under `src` and the text of each Rust file in a folder of `src`.
fn files_in(folder: &str) -> Vec<(String, String)> {
    let source = checkout().join("src");
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(source.join(folder)) {
        let path = entry.unwrap().into_path();
        if path.extension().is_some_and(|extension| extension == "rs") {
            let name = path.strip_prefix(&source).unwrap().to_string_lossy().replace('\\', "/");
            files.push((name, std::fs::read_to_string(&path).unwrap()));
        }
    }
    assert!(!files.is_empty(), "{folder}");
    files
}

/// A path that is written in `file`, as it reads from the crate's root, such as `script/sandbox/meter/Meter`.
/// `None` if it begins with neither `crate` nor `super`.
fn from_root(file: &str, path: &[String]) -> Option<String> {
    if path[0] == "crate" {
        return Some(path[1..].join("/"));
    }
    let climbed = path.iter().take_while(|name| *name == "super").count();
    if climbed == 0 {
        return None;
    }
    let module: Vec<&str> = file.trim_end_matches(".rs").trim_end_matches("/mod").split('/').collect();
    let mut whole = module[..module.len().checked_sub(climbed)?].to_vec();
    whole.extend(path[climbed..].iter().map(String::as_str));
    Some(whole.join("/"))
}

/// Each use of the crate's own code in a folder of `src`: the file, and the path from the crate's root.
fn uses_in(folder: &str) -> Vec<(String, String)> {
    let mut uses = Vec::new();
    for (file, text) in files_in(folder) {
        for path in paths_in(text.parse().unwrap(), &[]) {
            uses.extend(from_root(&file, &path).map(|used| (file.clone(), used)));
        }
    }
    uses
}

fn is_within(path: &str, folder: &str) -> bool {
    format!("{path}/").starts_with(&format!("{folder}/"))
}

#[track_caller]
fn assert_none(faults: &[(String, String)]) {
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn paths_are_read_from_grouped_imports_and_not_from_text() {
    let code = "use crate::{games::{Who as W}, cli}; // crate::sim\nfn f() { super::super::engine::f(\"crate::b\") }";
    let paths = paths_in(code.parse().unwrap(), &[]);
    let used: Vec<String> = paths.iter().filter_map(|path| from_root("pack/load.rs", path)).collect();
    for expected in ["games/Who", "cli", "engine/f"] {
        assert!(used.iter().any(|path| path == expected), "{used:?}");
    }
    assert!(!used.iter().any(|path| path == "sim" || path == "b"), "{used:?}");
}

#[test]
fn no_floor_uses_a_later_one() {
    for (index, floor) in FLOORS.iter().enumerate() {
        let mut uses = uses_in(floor);
        uses.retain(|(_, used)| FLOORS[index + 1..].iter().any(|later| is_within(used, later)));
        assert_none(&uses);
    }
}

/// A path through the exports of `script/mod.rs` could hide a circle, so a layer names the layer that it uses.
#[test]
fn no_layer_of_the_script_module_uses_a_later_one() {
    for (index, layer) in SCRIPT_LAYERS.iter().enumerate() {
        let is_allowed =
            |used: &str| SCRIPT_LAYERS[..=index].iter().any(|lower| is_within(used, &format!("script/{lower}")));
        let mut uses = uses_in(&format!("script/{layer}"));
        uses.retain(|(_, used)| used.starts_with("script/") && !is_allowed(used));
        assert_none(&uses);
    }
}

#[test]
fn no_floor_below_the_games_speaks_of_legaia() {
    let mut mentions = Vec::new();
    for (file, text) in ["battle", "pack", "script", "engine"].into_iter().flat_map(files_in) {
        for line in text.to_lowercase().lines() {
            if line.contains("legaia") || line.contains("retail") {
                mentions.push((file.clone(), line.trim().to_owned()));
            }
        }
    }
    assert_none(&mentions);
}

#[test]
fn only_the_list_of_games_reaches_into_a_games_folder() {
    for game in GAMES {
        let folder = format!("games/{game}");
        let is_of_the_list = |file: &str| file.starts_with("games/") && file.matches('/').count() == 1;
        let mut uses: Vec<_> = FLOORS.into_iter().flat_map(uses_in).collect();
        uses.retain(|(file, used)| is_within(used, &folder) && !is_within(file, &folder) && !is_of_the_list(file));
        assert_none(&uses);
    }
}

#[test]
fn only_the_script_floor_names_mlua() {
    for floor in FLOORS {
        let names_mlua =
            |(_, text): &(String, String)| paths_in(text.parse().unwrap(), &[]).iter().any(|path| path[0] == "mlua");
        assert_eq!(files_in(floor).iter().any(names_mlua), floor == "script", "{floor}");
    }
}
