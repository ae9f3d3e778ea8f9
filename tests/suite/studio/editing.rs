//! What an edit does to a file.

use serde_json::{Value, json};

use super::{Studio, assert_done, assert_refused, read};
use crate::support::{DUMMY, Pack, run};

const PHASE: &str = "
[[monsters.dummy.script.phases]]
moves = [
    { attack = 0 },   # first
    { spell = 0x5A }, # second
]
";

fn hp() -> Value {
    json!(["monsters", "dummy", "hp"])
}

fn apply(studio: &Studio, path: &str, value: f64) -> Value {
    let state = studio.state();
    let (choice, stamps) = (&state["choice"], &state["pack"]["stamps"]);
    studio.act(json!({ "op": "apply", "choice": choice, "path": path, "value": value, "stamps": stamps }))
}

#[test]
fn a_byte_order_mark_and_line_ends_are_kept() {
    let saved = format!("\u{feff}# Mine.{DUMMY}").replace('\n', "\r\n");
    let pack = Pack::named("test").file("battle.toml", &saved);
    let studio = Studio::of(&pack);
    assert_done(&studio.edit("battle.toml", hp(), json!(5)));
    assert_eq!(read(&pack, "battle.toml"), saved.replace("60000", "5"));
    assert_done(&studio.act(json!({ "op": "undo_edit" })));
    assert_eq!(read(&pack, "battle.toml"), saved);
}

#[test]
fn a_file_in_utf16_is_left_as_it_is() {
    let saved = Vec::from_iter(format!("\u{feff}{DUMMY}").encode_utf16().flat_map(u16::to_le_bytes));
    let pack = Pack::named("test").file("battle.toml", &saved);
    assert_refused(&Studio::of(&pack).edit("battle.toml", hp(), json!(5)), "not UTF-8");
    assert_eq!(std::fs::read(pack.path().join("battle.toml")).unwrap(), saved);
}

#[test]
fn a_list_keeps_its_layout_and_a_number_its_base() {
    let pack = Pack::scripted("").append("battle.toml", PHASE);
    let studio = Studio::of(&pack);
    let edit = |steps: &[Value], value| {
        let moves = [json!("monsters"), json!("dummy"), json!("script"), json!("phases"), json!(0), json!("moves")];
        assert_done(&studio.edit("battle.toml", [&moves, steps].concat().into(), value));
        read(&pack, "battle.toml").split_once("moves = [\n").unwrap().1.to_owned()
    };
    let second = "    { spell = 0x4A }, # second\n";
    assert_eq!(edit(&[json!(1), json!("spell")], json!(74)), format!("    {{ attack = 0 }},   # first\n{second}]\n"));
    assert!(edit(&[json!(2)], json!({ "attack": 0 })).ends_with(&format!("{second}    {{ attack = 0 }},\n]\n")));
    assert_eq!(edit(&[json!(0)], Value::Null), format!("    # first\n{second}    {{ attack = 0 }},\n]\n"));
}

#[test]
fn a_removed_table_takes_its_own_comment_and_leaves_the_files() {
    let first = "# A spare.\n[monsters.spare]\nbase = { kind = \"monster\", id = 11 }\n";
    let pack = Pack::named("test").file("battle.toml", format!("# My bosses.\n\n{first}{DUMMY}"));
    assert_done(&Studio::of(&pack).edit("battle.toml", json!(["monsters", "spare"]), Value::Null));
    assert_eq!(read(&pack, "battle.toml"), format!("# My bosses.\n{DUMMY}"));
}

#[test]
fn an_edit_that_would_not_load_is_not_written() {
    let pack = Pack::scripted("");
    let studio = Studio::of(&pack);
    assert_refused(&studio.edit("battle.toml", hp(), json!("many")), "battle.toml:");
    for path in [json!([]), json!([3]), json!(["monsters", "dummy", "hp", "a", 7])] {
        assert_refused(&studio.edit("battle.toml", path, json!(1)), "no such place");
    }
    assert_eq!(read(&pack, "battle.toml"), DUMMY);
}

#[test]
fn neither_an_edit_nor_an_undo_loses_a_save() {
    let pack = Pack::scripted("");
    let studio = Studio::of(&pack);
    let before = studio.edit("battle.toml", hp(), json!(5))["state"].take();
    let saved = DUMMY.replace("60000", "77");
    pack.write("battle.toml", &saved);
    studio.state_once(|state| state["fight"]["status"]["actors"][3]["hp"] == 77);
    let (changes, stamps) = (json!([{ "path": hp(), "value": 6 }]), &before["pack"]["stamps"]);
    let late = json!({ "op": "edit", "file": "battle.toml", "changes": changes, "stamps": stamps });
    assert_refused(&studio.act(late), "has changed meanwhile");
    assert_refused(&studio.act(json!({ "op": "undo_edit" })), "has changed meanwhile");
    assert_eq!(read(&pack, "battle.toml"), saved);
}

#[test]
fn undo_removes_a_file_that_an_edit_made() {
    let pack = Pack::scripted("");
    let studio = Studio::of(&pack);
    assert_done(&studio.edit("progression.toml", json!(["xp_mul"]), json!(2)));
    assert_eq!(read(&pack, "progression.toml"), "xp_mul = 2\n");
    assert_done(&studio.act(json!({ "op": "undo_edit" })));
    assert!(!pack.path().join("progression.toml").exists());
}

#[test]
fn apply_changes_only_the_number_that_sets_a_param() {
    let lua =
        "-- param(\"rage\", 1)\nlocal rage = param(\"rage\", 1.5) -- 1.5 is hard\nlocal sum = param(\"sum\", 2 + 3)\n";
    let pack = Pack::scripted(lua);
    let studio = Studio::of(&pack);
    assert_done(&apply(&studio, "params.rage", 2.25));
    assert_refused(&apply(&studio, "params.sum", 9.0), "no plain number");
    assert_eq!(read(&pack, "scripts/boss.lua"), lua.replace("1.5)", "2.25)"));
}

#[test]
fn apply_writes_a_figure_that_was_scaled_or_left_out() {
    let pack = Pack::named("test").file("battle.toml", DUMMY.replace("60000", "{ mul = 2 } # twice"));
    let studio = Studio::of(&pack);
    assert_done(&apply(&studio, "monsters.dummy.hp", 250.0));
    assert_done(&apply(&studio, "monsters.dummy.speed", 31.0));
    assert_eq!(read(&pack, "battle.toml"), DUMMY.replace("60000", "250 # twice").replace("[]\n", "[]\nspeed = 31\n"));
}

#[test]
fn apply_writes_a_figure_of_a_game_in_lua() {
    let home = tempfile::TempDir::new().unwrap();
    let studio = Studio::start(home.path(), "realm");
    assert_done(&studio.act(json!({ "op": "copy_pack", "name": "mine" })));
    let sliders =
        || studio.post("job", json!({ "op": "sliders", "choice": studio.state()["choice"] }))["answer"].take();
    assert_done(&apply(&studio, sliders()[0]["path"].as_str().unwrap(), 123.0));
    assert_eq!(sliders()[0]["value"], 123.0);
}

#[test]
fn apply_finds_a_figure_in_a_data_file() {
    let home = tempfile::TempDir::new().unwrap();
    run(&["new", home.path().to_str().unwrap(), "--game", "jrpg"]).ok();
    let monsters = || std::fs::read_to_string(home.path().join("data/monsters.toml")).unwrap();
    let (before, studio) = (monsters(), Studio::start(home.path(), "."));
    assert_eq!(studio.state()["pack"]["heroes"][0][0], "knight");
    assert_done(&apply(&studio, "monsters.dragon.hp", 7001.0));
    assert_eq!(monsters(), before.replace("hp = 6000", "hp = 7001"));
}

#[test]
fn apply_writes_one_cell_of_a_sheet_and_keeps_every_other_byte() {
    for (saved, path, old, new) in [
        ("\u{feff}key;name;x;y\r\na;\"two\nlines\"; 0,5 ;0,25\r\n", "data.rates.a.x", "0,5", "1,1250"),
        ("key,x\na,\"fire:2.5;ice:0.5\"", "data.rates.a.x.ice", "0.5", "1.1250"),
        ("key,x,y\na,\"0,5\", 7\n", "data.rates.a.y", " 7", "\" 1,1250\""),
    ] {
        let pack = Pack::scripted("require 'data/rates'").file("data/rates.csv", saved);
        assert_done(&apply(&Studio::of(&pack), path, 1.125));
        assert_eq!(read(&pack, "data/rates.csv"), saved.replace(old, new));
    }
}
