//! Files that end in `.luau`.

use tempfile::TempDir;

use super::{assert_load_fails, assert_mentions, on_turn, printed};
use crate::support::{Pack, run};

fn luau_pack() -> Pack {
    Pack::scripted("")
        .file("scripts/turn.luau", on_turn("print(require 'lib/a', require 'lib.b', require 'lib/a.luau')"))
        .file("scripts/lib/a.luau", "return 'file'")
        .file("scripts/lib/b/init.luau", "return 'folder'")
        .file("tests/sums.luau", "test('adds', function() assert(1 + 1 == 2) end)")
}

#[test]
fn scripts_modules_and_tests_are_taken() {
    let pack = luau_pack();
    assert_eq!(printed(&pack), ["file\tfolder\tfile"]);
    assert_mentions(&pack.run("test", &[]).ok().stdout, &["1 passed"]);
    pack.run("check", &["--upstream"]).fails(1, &["turn.luau` is Lua"]);
}

#[test]
fn bundles_and_replays_carry_them() {
    let folder = TempDir::new().unwrap();
    let bundle = folder.path().join("test.lxpack").display().to_string();
    let replay = folder.path().join("fight.json").display().to_string();
    luau_pack().run("bundle", &["--out", &bundle]).ok();
    run(&["fight", &bundle, "dummy", "--level", "30", "--record", &replay]).ok();
    assert_mentions(&run(&["replay", &replay]).ok().stdout, &["folder"]);
}

#[test]
fn a_fault_names_the_file_and_its_line() {
    assert_load_fails(&Pack::scripted("").file("scripts/turn.luau", "\nerror('no')"), &["turn.luau:2"]);
}

#[test]
fn one_name_with_both_endings_is_an_error_that_names_both() {
    for stem in ["scripts/turn", "scripts/lib/a", "tests/sums"] {
        let pack = luau_pack().file(&format!("{stem}.lua"), "");
        assert_load_fails(&pack, &[&format!("{stem}.lua`"), &format!("{stem}.luau`")]);
    }
}
