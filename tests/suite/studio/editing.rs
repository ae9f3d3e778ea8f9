//! What an edit does to a file.

use serde_json::{Value, json};

use super::{Studio, assert_done, assert_refused, read, starter};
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
    assert!(edit(&[Value::Null], json!({ "attack": 0 })).ends_with(&format!("{second}    {{ attack = 0 }},\n]\n")));
    assert_eq!(edit(&[json!(0)], Value::Null), format!("    # first\n{second}    {{ attack = 0 }},\n]\n"));
}

#[test]
fn a_removed_table_leaves_the_comments_above_it() {
    let first = "# The spares.\n[monsters.spare]\nbase = { kind = \"monster\", id = 11 } # Its own.\n";
    let pack = Pack::named("test").file("battle.toml", format!("# My bosses.\n\n{first}{DUMMY}"));
    assert_done(&Studio::of(&pack).edit("battle.toml", json!(["monsters", "spare"]), Value::Null));
    assert_eq!(read(&pack, "battle.toml"), format!("# My bosses.\n\n# The spares.\n{DUMMY}"));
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
    assert_done(&studio.edit("battle.toml", hp(), json!(5)));
    let seen = studio.stamp("battle.toml");
    let saved = DUMMY.replace("60000", "77");
    pack.write("battle.toml", &saved);
    studio.state_once(|state| state["fight"]["status"]["actors"][3]["hp"] == 77);
    assert_refused(&studio.edit_as_seen("battle.toml", &seen, hp(), json!(6)), "has changed meanwhile");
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

fn move_path(index: usize, key: &str) -> Value {
    json!(["monsters", "dummy", "script", "phases", 0, "moves", index, key])
}

#[test]
fn an_edit_follows_its_move_when_another_is_saved_above_it() {
    let pack = Pack::scripted("").append("battle.toml", PHASE);
    let studio = Studio::of(&pack);
    let seen = studio.stamp("battle.toml");
    let saved = read(&pack, "battle.toml").replace("moves = [\n", "moves = [\n    { attack = 1 },\n");
    pack.write("battle.toml", &saved);
    assert_done(&studio.edit_as_seen("battle.toml", &seen, move_path(1, "weight"), json!(4)));
    assert_eq!(read(&pack, "battle.toml"), saved.replace("0x5A }", "0x5A, weight = 4 }"));
}

#[test]
fn an_edit_is_refused_once_its_move_has_been_replaced() {
    let pack = Pack::scripted("").append("battle.toml", PHASE);
    let studio = Studio::of(&pack);
    let seen = studio.stamp("battle.toml");
    let saved = read(&pack, "battle.toml").replace("spell = 0x5A", "attack = 1");
    pack.write("battle.toml", &saved);
    assert_refused(&studio.edit_as_seen("battle.toml", &seen, move_path(1, "weight"), json!(4)), "changed meanwhile");
    assert_eq!(read(&pack, "battle.toml"), saved);
}

#[test]
fn edits_of_one_picture_never_conflict_with_each_other() {
    let pack = Pack::scripted("").append("battle.toml", PHASE);
    let studio = Studio::of(&pack);
    let seen = studio.stamp("battle.toml");
    let first_move = json!(["monsters", "dummy", "script", "phases", 0, "moves", 0]);
    assert_done(&studio.edit_as_seen("battle.toml", &seen, move_path(1, "weight"), json!(2)));
    assert_done(&studio.edit_as_seen("battle.toml", &seen, first_move.clone(), Value::Null));
    assert_done(&studio.edit_as_seen("battle.toml", &seen, move_path(1, "weight"), json!(3)));
    assert_refused(&studio.edit_as_seen("battle.toml", &seen, first_move, Value::Null), "changed meanwhile");
    assert!(read(&pack, "battle.toml").ends_with("# first\n    { spell = 0x5A, weight = 3 }, # second\n]\n"));
}

#[test]
fn nothing_is_written_while_another_file_is_broken() {
    let pack = Pack::scripted("");
    let studio = Studio::of(&pack);
    pack.write("scripts/boss.lua", "monster {{");
    assert_refused(&studio.edit("battle.toml", hp(), json!(5)), "do not load, so nothing was written");
    assert_refused(&studio.apply("monsters.dummy.hp", 5.0), "do not load, so nothing was written");
    assert_eq!(read(&pack, "battle.toml"), DUMMY);
}

#[test]
fn each_line_keeps_its_own_ending_when_a_line_is_added() {
    let saved = format!("# Mine.\r\n# Yours.\r\n{DUMMY}");
    let pack = Pack::named("test").file("battle.toml", &saved);
    assert_done(&Studio::of(&pack).edit("battle.toml", json!(["monsters", "dummy", "speed"]), json!(5)));
    assert_eq!(read(&pack, "battle.toml"), saved.replace("[]\n", "[]\nspeed = 5\n"));
}

#[test]
fn a_dotted_key_keeps_its_comments_when_it_is_changed_or_removed() {
    let dotted = "# Why.\nspeed.mul = 1.5 # Fast.\n";
    let saved = DUMMY.replace("[]\n", &format!("[]\n{dotted}"));
    let pack = Pack::named("test").file("battle.toml", &saved);
    let studio = Studio::of(&pack);
    assert_done(&studio.edit("battle.toml", json!(["monsters", "dummy", "speed", "mul"]), json!(2.5)));
    assert_eq!(read(&pack, "battle.toml"), saved.replace("1.5", "2.5"));
    assert_done(&studio.edit("battle.toml", json!(["monsters", "dummy", "speed"]), Value::Null));
    assert_eq!(read(&pack, "battle.toml"), saved.replace(dotted, "# Why.\n# Fast.\n"));
}

#[test]
fn a_sheet_takes_new_cells_columns_and_rows_and_keeps_its_notes() {
    let saved = "Foes\r\nkey;hp;# notes;drops\r\nrat; 5 ;\"weak; small\";\r\nbat;7;;\r\n";
    let pack = Pack::scripted("require 'data/foes'").file("data/foes.csv", saved);
    let studio = Studio::of(&pack);
    for (path, value) in [
        (json!(["rat", "hp"]), json!(6)),
        (json!(["rat", "drops", "tail"]), json!(10)),
        (json!(["rat", "drops", "fang"]), json!(0.5)),
        (json!(["rat", "rates", "fire"]), json!(2)),
        (json!(["bat"]), Value::Null),
        (json!(["owl"]), json!({ "hp": 9, "skills": ["peck"], "call": "12" })),
    ] {
        assert_done(&studio.edit("data/foes.csv", path, value));
    }
    let expected = [
        "Foes",
        "key;hp;# notes;drops;rates.fire;skills;call",
        "rat; 6 ;\"weak; small\";\"tail:10;fang:0,5\";2",
        "owl;9;;;;\"peck;\";\"\"\"12\"\"\"\r\n",
    ];
    assert_eq!(read(&pack, "data/foes.csv"), expected.join("\r\n"));
}

#[test]
fn a_jrpg_has_its_own_tables_and_no_editor_of_the_expansion_format() {
    let home = starter("jrpg");
    let data = Studio::start(home.path(), ".").job(json!({ "op": "data" }));
    assert_eq!(data["expansion"], Value::Null);
    let skills = data["tables"].as_array().unwrap().iter().find(|table| table["section"] == "skills").unwrap();
    assert_eq!(skills["entries"]["fire"]["mp"], 5);
    assert_eq!(skills["schema"]["properties"]["mp"]["type"], "integer");
}

#[test]
fn a_pack_is_watched_after_its_folder_is_replaced() {
    let home = tempfile::TempDir::new().unwrap();
    let folder = home.path().join("pack");
    run(&["new", folder.to_str().unwrap()]).ok();
    let studio = Studio::start(home.path(), "pack");
    std::fs::rename(&folder, home.path().join("old")).unwrap();
    studio.state_once(|state| state["is_loaded"] == false);
    run(&["new", folder.to_str().unwrap()]).ok();
    studio.state_once(|state| state["is_loaded"] == true);
    std::fs::write(folder.join("scripts/bog_troll.lua"), "monster {{").unwrap();
    studio.state_once(|state| state["is_loaded"] == false);
}
