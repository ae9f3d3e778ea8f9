//! Gear that changes hands in a save, and keys that change under a recording.

use serde_json::{Value, json};

use crate::support::{Pack, Ran, binary};

fn game(gear: &str, more: &str) -> String {
    format!(
        "require('bosswright/jrpg').game 'tiny' {{
          heroes = {{ ann = {{ hp = 90, atk = 20 }}, bob = {{ hp = 80, atk = 20 }} }}, party = {{ 'ann', 'bob' }},
          monsters = {{ bat = {{ hp = 5 }} }},
          gear = {{ sword = {{ slot = 'hand' }}, {gear} = {{ slot = 'hand' }} }},
        }}\n{more}"
    )
}

/// A pack with a save in which each hero wears one piece and asks for another.
fn saved(bag: Value, [ann, bob]: [(&str, Value); 2]) -> Pack {
    let hero = |name, (worn, equip): (&str, Value)| json!({ "name": name, "level": 1, "exp": 0, "gear": [worn], "equip": equip });
    let party = json!({ "ruleset": "tiny", "gold": 0, "bag": bag, "heroes": [hero("ann", ann), hero("bob", bob)] });
    let save = json!({ "format": "bosswright save", "version": 1, "party": party, "progress": {}, "storage": {} });
    Pack::named("tiny").file("scripts/game.lua", game("axe", "")).file("save.json", save.to_string())
}

/// Ann's gear, Bob's gear and the bag.
fn belongings(pack: &Pack) -> Value {
    let save: Value = serde_json::from_slice(&std::fs::read(pack.path().join("save.json")).unwrap()).unwrap();
    json!([save["party"]["heroes"][0]["gear"], save["party"]["heroes"][1]["gear"], save["party"]["bag"]])
}

#[test]
fn two_heroes_swap_their_gear_and_nothing_is_doubled() {
    let pack = saved(json!({}), [("sword", json!(["axe"])), ("axe", json!(["sword"]))]);
    pack.run("fight", &["bat", "--save", "save.json"]).ok();
    assert_eq!(belongings(&pack), json!([["axe"], ["sword"], {}]));
}

#[test]
fn a_piece_that_the_party_lacks_is_added_with_a_note() {
    let pack = saved(json!({}), [("sword", json!(["axe"])), ("axe", json!([]))]);
    pack.run("fight", &["bat", "--save", "save.json"]).fails(0, &["adds a new axe"]);
    assert_eq!(belongings(&pack), json!([["axe"], ["axe"], { "sword": 1 }]));
}

#[test]
fn a_recorded_party_follows_renamed_keys() {
    let pack = saved(json!({ "axe": 2 }), [("sword", json!([])), ("axe", json!([]))]);
    pack.run("fight", &["bat", "--save", "save.json", "--record", "old.replay"]).ok();
    pack.write("scripts/game.lua", game("hatchet", "renamed { gear = { axe = 'hatchet' } }"));
    Ran::of(binary(["replay", "old.replay", "--against", "."]).current_dir(pack.path()), "").fails(0, &["verified"]);
}
