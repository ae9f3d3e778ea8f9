//! What the Lua reference and the cookbook promise holds in every game.
//!
//! Each promise is tested once, in Lua, in `tests/packs/conformance/promises`. Beside that folder each game has its own.
//! There `scripts/lib/game.lua` gives the game's words for an attack, a spell and so on, and `skipped.toml` lists the
//! tests that do not apply to the game, each with the reason. The runner lays both folders over one pack.

use std::collections::BTreeMap;
use std::fs;

use serde::Deserialize;
use walkdir::WalkDir;

use crate::support::{Pack, blocks, checkout, heading, run};

/// The contents of a game's `skipped.toml`.
#[derive(Deserialize)]
struct SkipList {
    #[serde(default)]
    skip: Vec<Skip>,
}

#[derive(Deserialize)]
struct Skip {
    reason: String,
    tests: Vec<String>,
}

/// Copies the files of a folder of `tests/packs` into `pack`.
fn copy_into(pack: &Pack, folder: &str) {
    let folder = checkout().join("tests/packs").join(folder);
    for entry in WalkDir::new(&folder) {
        let entry = entry.unwrap();
        if entry.file_type().is_file() {
            let path = entry.path().strip_prefix(&folder).unwrap();
            pack.write(path.to_str().unwrap(), fs::read(entry.path()).unwrap());
        }
    }
}

fn conformance_pack(game: &str) -> Pack {
    let pack = Pack::named("conformance");
    copy_into(&pack, "conformance/promises");
    copy_into(&pack, &format!("conformance/{game}"));
    pack
}

/// Why each test is skipped, by the test's name.
fn skip_reasons(pack: &Pack) -> BTreeMap<String, String> {
    let text = fs::read_to_string(pack.path().join("skipped.toml")).unwrap();
    let list: SkipList = toml::from_str(&text).unwrap();
    let mut reasons = BTreeMap::new();
    for skip in list.skip {
        for test in skip.tests {
            reasons.insert(test, skip.reason.clone());
        }
    }
    reasons
}

/// Every test must pass unless it is skipped. A skipped test must fail, so that the list cannot go stale.
fn assert_conforms(pack: &Pack) {
    let mut skip_reasons = skip_reasons(pack);
    let ran = pack.run("test", &["--json"]);
    let results = ran.json();
    assert!(results.len() > 200, "only {} tests ran:\n{}", results.len(), ran.stderr);

    let mut faults = Vec::new();
    for result in &results {
        let name = result["test"].as_str().unwrap();
        let has_passed = result["passed"] == true;
        match skip_reasons.remove(name) {
            None if !has_passed => faults.push(format!("{}: {name}: {}", result["file"], result["error"]["message"])),
            Some(reason) if has_passed => faults.push(format!("\"{name}\" passes, but is skipped: {reason}")),
            _ => {}
        }
    }
    for name in skip_reasons.keys() {
        faults.push(format!("\"{name}\" is skipped, but no test has that name"));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn legaia_conforms() {
    assert_conforms(&conformance_pack("legaia"));
}

#[test]
fn the_jrpg_by_round_conforms() {
    assert_conforms(&conformance_pack("jrpg"));
}

#[test]
fn the_jrpg_by_gauge_conforms() {
    let pack = conformance_pack("jrpg");
    copy_into(&pack, "conformance/gauge");
    assert_conforms(&pack);
}

#[test]
fn d20_conforms() {
    assert_conforms(&conformance_pack("d20"));
}

/// `recipe` with the key of its monster, if it has one, changed to `whelp`.
fn given_to_the_whelp(recipe: &str) -> String {
    let Some((before, rest)) = recipe.split_once("monster \"") else { return recipe.to_owned() };
    let (_key, after) = rest.split_once('"').unwrap();
    format!("{before}monster \"whelp\"{after}")
}

/// Pastes each recipe of the cookbook into `pack`, alone, and runs the test that is named after the recipe's file.
fn assert_recipes_work(pack: &Pack) {
    copy_into(pack, "cookbook/recipes");
    let recipes = blocks("cookbook.md");
    assert!(!recipes.is_empty());
    for (_, recipe) in recipes {
        let path = heading(&recipe);
        let name = path.trim_start_matches("scripts/").trim_end_matches(".lua");
        pack.write(path, given_to_the_whelp(&recipe));
        assert_eq!(pack.run("check", &[]).ok().stdout, ".: 0 errors, 0 warnings\n", "{path}");
        let results = pack.run("test", &[name, "--json"]).ok().json();
        assert!(results.iter().any(|result| result["test"] == name), "no test is named after {path}");
        fs::remove_file(pack.path().join(path)).unwrap();
    }
}

#[test]
fn each_recipe_works_in_legaia() {
    let pack = Pack::named("cookbook");
    copy_into(&pack, "cookbook/legaia");
    assert_recipes_work(&pack);
}

#[test]
fn each_recipe_works_in_the_jrpg_starter() {
    let pack = Pack::named("cookbook");
    // `new` wants an empty folder.
    fs::remove_file(pack.path().join("pack.toml")).unwrap();
    run(&["new", pack.arg(), "--game", "jrpg"]).ok();
    copy_into(&pack, "cookbook/jrpg");
    assert_recipes_work(&pack);
}
