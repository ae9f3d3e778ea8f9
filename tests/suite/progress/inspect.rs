//! `list` and `show`.

use serde_json::{Value, json};

use super::{arrival, farm};
use crate::support::{run, sample_pack};

fn history(card: &Value, fact: &str) -> Vec<String> {
    let steps = card["facts"][fact]["steps"].as_array().unwrap().iter();
    steps.map(|step| format!("{} {}", step["value"], step["source"].as_str().unwrap().replace("./", ""))).collect()
}

#[test]
fn list_gives_a_packs_own_things_or_retails() {
    let script =
        "local pace = param('pace', 3)\npolicy 'idle' { on_turn = function() end }\nstatus 'hex' { rounds = pace }";
    let rows = farm().file("scripts/a.lua", script).events("list");
    let listed = Vec::from_iter(rows.iter().map(|row| format!("{} {}", row["kind"], row["key"]).replace('"', "")));
    let expected = "boss dummy,boss scarecrow,formation dummy,formation hay,formation rick,monster dummy,monster straw,\
                    param pace,policy idle,status hex";
    assert_eq!(listed.join(","), expected);
    assert_eq!(run(&["list", "retail", "monsters", "--json"]).ok().json().len(), 186);
    assert!(run(&["list", "retail"]).ok().stdout.contains("Snowdrift Cave"));
    run(&["list", "retail", "monstres"]).fails(2, &["monsters"]);
}

#[test]
fn show_traces_a_number_through_every_layer_to_the_one_that_fights() {
    let pack = farm()
        .file("progression.toml", "\nenemy_scaling = { per_level = 0.1 }")
        .file("mine.toml", "monsters.10.attack = 30");
    let flags = "--level 11 --catalog mine.toml --set monsters.dummy.speed.mul=2";
    let cards = pack.events(&format!("show dummy {flags}"));
    assert_eq!(Vec::from_iter(cards.iter().map(|card| &card["kind"])), ["boss", "formation", "monster"]);
    let scaled = "20 enemy scaling at level 11 (progression.toml:2)";
    assert_eq!(history(&cards[2], "attack"), ["30 --catalog", "10 battle.toml:29", scaled, "25 scripted-fight boost"]);
    assert_eq!(history(&cards[2], "speed")[..2], ["22 retail record", "44 --set monsters.dummy.speed.mul=2"]);
    assert_eq!([&cards[2]["facts"]["swings"]["stand_in"], &cards[2]["facts"]["hp"]["stand_in"]], [true, false]);
    let events = pack.events(&format!("fight dummy {flags}"));
    for stat in ["hp", "attack", "udf", "ldf", "speed", "intelligence"] {
        assert_eq!(cards[2]["facts"][stat]["value"], arrival(&events, "dummy")[stat], "{stat}");
    }
}

#[test]
fn a_lua_boss_is_listed_shown_and_not_ejected() {
    let pack = farm().file("scripts/a.lua", "move 'Nap' { run = print }\nmonster 'dummy' { on_turn = print }");
    assert_eq!(pack.events("list moves")[0]["key"], "Nap");
    let shown = pack.cli("show monster:dummy").ok().stdout;
    assert!(shown.lines().any(|line| line.contains("on_turn") && line.contains("a.lua:2")), "{shown}");
    pack.cli("eject dummy").fails(2, &["Lua already", "a.lua:2"]);
}

#[test]
fn show_takes_retail_names_ids_and_heroes() {
    let cards = run(&["show", "retail", "Gimard", "--json", "--set", "monsters.gimard.hp=5"]).ok().json();
    assert_eq!(Vec::from_iter(cards.iter().map(|card| &card["kind"])), ["monster", "spell"]);
    assert_eq!(history(&cards[0], "hp"), ["99 retail record", "5 --set monsters.gimard.hp=5"]);
    assert!(run(&["show", "retail", "monster:10"]).ok().stdout.contains("(stand-in)"));
    assert_eq!(
        run(&["show", "retail", "Noa", "--level", "50", "--json"]).ok().json()[0]["facts"]["hp"]["value"],
        json!(3024)
    );
    run(&["show", "retail", "Gimrad"]).fails(2, &["did you mean"]);
}

#[test]
#[ignore = "needs the reference material in ../shared"]
fn one_of_every_kind_in_the_real_pack_can_be_shown() {
    let sample = sample_pack();
    let sample = sample.to_str().unwrap();
    let mut rows = run(&["list", sample, "--json"]).ok().json();
    rows.dedup_by_key(|row| row["kind"].clone());
    for row in rows {
        let key = format!("{}:{}", row["kind"], row["key"]).replace('"', "");
        assert!(run(&["show", sample, &key]).ok().stdout.contains(".toml:"), "{key}");
    }
}
