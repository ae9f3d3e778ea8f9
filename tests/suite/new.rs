//! `bosswright new`

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::outputs::names_in;
use crate::support::{Ran, binary};

fn run_in(folder: &Path, arguments: &[&str]) -> Ran {
    Ran::of(binary(arguments).current_dir(folder), "")
}

fn manifest(pack: &Path) -> toml::Table {
    fs::read_to_string(pack.join("pack.toml")).unwrap().parse().unwrap()
}

#[test]
fn the_commands_that_it_suggests_work() {
    let home = TempDir::new().unwrap();
    let made = run_in(home.path(), &["new", "mods/fen"]).ok();
    let commands = made.stdout.lines().filter_map(|line| line.strip_prefix("  bosswright "));
    let ran = commands.map(|line| run_in(&home.path().join("mods/fen"), &line.split(' ').collect::<Vec<_>>()).ok());
    let printed: String = ran.map(|ran| ran.stdout).collect();
    for part in ["Victory", "2 passed, 0 failed", "0 errors, 0 warnings"] {
        assert!(printed.contains(part), "{printed}");
    }
}

#[test]
fn any_folder_name_gives_a_valid_id() {
    let long = "x".repeat(60);
    let names = [("Dark Fen 2!", "dark-fen-2"), ("_-_old_fen", "old_fen"), ("沼", "my-pack"), ("Tom's", "tom-s")];
    for (name, id) in names.into_iter().chain([("ember", "ember"), (&long, &long[..48])]) {
        let home = TempDir::new().unwrap();
        run_in(home.path(), &["new", name]).ok();
        let pack = home.path().join(name);
        assert_eq!((manifest(&pack)["id"].as_str(), manifest(&pack)["name"].as_str()), (Some(id), Some(name)));
        assert_eq!(run_in(&pack, &["check", "."]).ok().stdout, ".: 0 errors, 0 warnings\n");
    }
}

#[test]
fn it_fills_the_current_folder_and_leaves_other_files_alone() {
    let home = TempDir::new().unwrap();
    let pack = home.path().join("fen");
    fs::create_dir(&pack).unwrap();
    fs::write(pack.join("notes.txt"), "mine").unwrap();
    run_in(&pack, &["new", "."]).ok();
    assert_eq!(manifest(&pack)["id"].as_str(), Some("fen"));
    assert_eq!(fs::read_to_string(pack.join("notes.txt")).unwrap(), "mine");
}

#[test]
fn a_file_in_the_way_stops_it_before_it_writes_any() {
    for (taken, message) in [("battle.toml", "already exists"), (".luarc.json", "already exists"), ("tests", "cannot")]
    {
        let pack = TempDir::new().unwrap();
        fs::write(pack.path().join(taken), "mine").unwrap();
        run_in(pack.path(), &["new", "."]).fails(1, &[taken, message]);
        assert_eq!(fs::read_to_string(pack.path().join(taken)).unwrap(), "mine");
        assert_eq!(names_in(pack.path()), [taken]);
    }
}

/// Runs `new` with room for only its first few files. `on_full` is the shell's action: `''` fails a write, `-` kills.
#[cfg(unix)]
fn new_on_a_full_disk(home: &Path, folder: &str, on_full: &str) -> Ran {
    let script = format!("ulimit -c 0; ulimit -f 8; trap {on_full} XFSZ; exec \"$0\" new {folder}");
    let mut shell = std::process::Command::new("sh");
    Ran::of(shell.args(["-c", &script, env!("CARGO_BIN_EXE_bosswright")]).current_dir(home), "")
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_leaves_nothing() {
    for folder in [".", "fen", "mods/fen/"] {
        let home = TempDir::new().unwrap();
        new_on_a_full_disk(home.path(), folder, "''").fails(1, &["cannot write"]);
        assert_eq!(names_in(home.path()), [""; 0], "{folder}");
    }
}

#[cfg(unix)]
#[test]
fn a_run_that_is_killed_leaves_no_pack_and_the_next_clears_up() {
    for next in ["fen", "moor"] {
        let home = TempDir::new().unwrap();
        new_on_a_full_disk(home.path(), "fen", "-").fails(-1, &[]);
        assert_eq!(names_in(home.path()), [".bosswright-fen.tmp", ".bosswright-fen.tmp.d"]);
        run_in(home.path(), &["new", next]).ok();
        assert_eq!(names_in(home.path()), [next]);
    }
}

#[test]
fn the_editor_set_up_points_at_files_that_exist() {
    let pack = TempDir::new().unwrap();
    run_in(pack.path(), &["new", "."]).ok();
    let read = |path: &str| fs::read_to_string(pack.path().join(path)).unwrap();
    let json = |path: &str| serde_json::from_str::<serde_json::Value>(&read(path)).unwrap();
    for (file, key) in [("pack.toml", "id"), ("battle.toml", "monsters")] {
        let schema = json(read(file).lines().next().unwrap().strip_prefix("#:schema ").unwrap());
        assert!(schema["properties"][key].is_object(), "{file}");
    }
    let library = json(".luarc.json")["workspace.library"][0].as_str().unwrap().to_owned();
    assert!(read(&format!("{library}/types/bosswright.lua")).contains("function monster("));
    assert!(!pack.path().join(library).join("types/host.lua").exists());
}

#[test]
fn a_pack_gets_the_stubs_and_schemas_of_its_own_game() {
    let files = ["schemas/battle.json", "lua/bosswright/jrpg.lua", "lua/bosswright/d20.lua"];
    for (game, own_file) in ["legaia", "jrpg", "d20"].into_iter().zip(files) {
        let pack = TempDir::new().unwrap();
        run_in(pack.path(), &["new", ".", "--game", game]).ok();
        for file in files {
            assert_eq!(pack.path().join(".bosswright").join(file).exists(), file == own_file, "{game}: {file}");
        }
        assert!(run_in(pack.path(), &["new", "--update", "."]).ok().stdout.contains(" 0 files changed"), "{game}");
    }
}

#[test]
fn an_update_refreshes_the_stubs_and_keeps_the_users_files() {
    let pack = TempDir::new().unwrap();
    let path = |name: &str| pack.path().join(name);
    run_in(pack.path(), &["new", ".", "--game", "jrpg"]).ok();
    let stub = path(".bosswright/lua/types/actor.lua");
    let current_stub = fs::read_to_string(&stub).unwrap();
    let other_games_stub = path(".bosswright/lua/bosswright/d20.lua");
    let older_stub = path(".bosswright/lua/bosswright/retired.lua");
    let users_files = [".luarc.json", "scripts/dragon.lua", ".bosswright/lua/types/mine.lua"].map(path);
    for file in users_files.iter().chain([&stub, &other_games_stub, &older_stub]) {
        fs::write(file, "edited").unwrap();
    }
    run_in(pack.path(), &["new", "--update", "."]).ok();
    assert_eq!(fs::read_to_string(&stub).unwrap(), current_stub);
    assert!(!other_games_stub.exists() && !older_stub.exists());
    for file in users_files {
        assert_eq!(fs::read_to_string(file).unwrap(), "edited");
    }
}

#[test]
fn an_update_sets_up_a_bare_pack_and_refuses_any_other_folder() {
    let pack = TempDir::new().unwrap();
    run_in(pack.path(), &["new", "--update", "."]).fails(1, &["pack.toml` is missing"]);
    assert_eq!(names_in(pack.path()), [""; 0]);
    fs::write(pack.path().join("pack.toml"), "id = 'bare'").unwrap();
    run_in(pack.path(), &["new", "--update", "."]).ok();
    assert_eq!(names_in(pack.path()), [".bosswright", ".luarc.json", "pack.toml"]);
}
