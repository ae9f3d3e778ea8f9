//! `data/*.toml`

use serde_json::json;

use super::{assert_check_says, column, command, events, game};
use crate::support::{Pack, run};

const CAST: &str = "[ann]\nruleset = 'plain'\nhp = 30\natk = 5\n\n[ogre]\nruleset = 'plain'\nhp = 42\natk = 4\n\
    state = { 'odd key' = [1.5, true, \"a\\n\\\"b\"], end = 1 }\n";
const DECLARE: &str = "for key, block in pairs(require 'data/cast') do creature(key)(block) end
hooks { on_arrive = function(self) if self.state['end'] then print(unpack(self.state['odd key'])) end end }";

fn pack_with(cast: impl AsRef<[u8]>) -> Pack {
    game("party = { 'ann' }", DECLARE).file("data/cast.toml", cast)
}

#[test]
fn a_script_reads_a_file_however_it_was_saved() {
    let windows = format!("\u{feff}{}", CAST.replace('\n', "\r\n"));
    let wide: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [CAST.as_bytes(), windows.as_bytes(), &wide] {
        let played = events(&pack_with(saved), "fight ogre");
        assert_eq!(column(&played, "arrive", "hp"), json!([30, 42]));
        assert_eq!(column(&played, "print", "text"), json!(["1.5\ttrue\ta\n\"b"]));
    }
}

#[test]
fn set_show_and_tune_reach_a_value() {
    let pack = pack_with(CAST);
    assert_eq!(column(&events(&pack, "fight ogre --set data.cast.ogre.hp=7"), "arrive", "hp"), json!([30, 7]));
    let facts = &events(&pack, "show data.cast.ogre --set data.cast.ogre.hp=7")[0]["facts"];
    assert_eq!(facts["hp"]["steps"], json!([{ "value": 7, "source": "--set data.cast.ogre.hp=7" }]));
    assert_eq!(facts["atk"]["steps"], json!([{ "value": 4, "source": "./data/cast.toml:9" }]));
    assert_eq!(events(&pack, "show creature:ogre")[0]["facts"]["hp"]["steps"][0]["source"], "./data/cast.toml:8");
    for path in ["data.cast.ogre.hp", "monsters.ogre.hp"] {
        let tuned = command(&pack, &format!("tune ogre --vary {path} --win 100 --runs 10"));
        assert!(tuned.stdout.contains("data/cast.toml:8"), "{tuned:?}");
    }
}

#[test]
fn a_set_that_would_change_nothing_is_refused() {
    for (set, cause) in [
        ("data.cast.ogre.atc=1", "did you mean `atk`"),
        ("data.casts.ogre.atk=1", "did you mean `cast`"),
        ("data.cast.ogre.atk=many", "`ogre.atk` is a number"),
        ("data.cast.ogre.atk.mul=2", "has no such part"),
        ("data.cast=1", "name a value"),
    ] {
        command(&pack_with(CAST), &format!("fight ogre --set {set}")).fails(1, &[cause]);
    }
}

#[test]
fn a_fault_points_at_the_toml() {
    for (right, wrong, place, cause) in [
        ("atk = 4", "atc = 4", "cast.toml:9", "did you mean `atk`"),
        ("atk = 4", "atk = ", "cast.toml:9", "invalid TOML"),
        ("hp = 42", "hp = nan", "cast.toml:8", "`inf` or `nan`"),
        ("hp = 42", "hp = inf", "cast.toml:8", "`inf` or `nan`"),
    ] {
        assert_check_says(&pack_with(CAST.replace(right, wrong)), &[place, cause]);
    }
}

#[test]
fn a_file_that_nothing_requires_is_not_read() {
    let pack = pack_with(CAST).file("data/notes.toml", "not = = TOML").file("data/art/deep.toml", [0xff]);
    assert_check_says(&pack, &["notes.toml` is not loaded", "0 errors, 1 warning"]);
}

#[test]
fn a_bundle_and_a_replay_carry_the_files() {
    let pack = pack_with(CAST);
    let [bundle, replay] = ["own.lxpack", "fight.json"].map(|name| pack.path().join(name).to_str().unwrap().to_owned());
    pack.run("bundle", &["--out", &bundle]).ok();
    std::fs::remove_dir_all(pack.path().join("data")).unwrap();
    run(&["fight", &bundle, "ogre", "--set", "data.cast.ogre.hp=7", "--record", &replay]).ok();
    assert!(run(&["replay", &replay]).ok().stdout.contains("arrives with 7 HP"));
}
