//! What a walk's player, and a host, do between two fights.

use serde_json::{Value, json};

use super::with_stops;
use crate::support::{Pack, Ran, binary, of_kind};

/// What a party of these heroes uses before the one fight of a short walk.
fn used_on_walk(party: &str) -> Vec<String> {
    let pack = with_stops("{ fight = 'rat' }").file("party.toml", party);
    let events = pack.run("walk", &["moor", "--steps", "10", "--party", "party.toml", "--json"]).ok().json();
    of_kind(&events, "use")
        .iter()
        .map(|used| format!("{} {}", used["name"].as_str().unwrap(), used["target"].as_str().unwrap()))
        .collect()
}

#[test]
fn a_walker_revives_heals_and_restores_mp_with_the_games_own_things() {
    let fallen = "bag = { salts = 1 }\nheroes = [{ name = 'ann' }, { name = 'bo', hp = 0 }]";
    assert_eq!(used_on_walk(fallen), ["Salts bo"]);
    let hurt = "bag = { ether = 1 }\nheroes = [{ name = 'ann', level = 3, hp = 5, mp = 0 }]";
    assert_eq!(used_on_walk(hurt), ["Ether ann", "Mend ann", "Mend ann"]);
    assert_eq!(used_on_walk("bag = { herb = 9 }\nheroes = [{ name = 'ann', hp = 80 }]"), [""; 0]);
}

#[test]
fn a_lua_ruleset_heals_between_fights_by_its_own_rules() {
    let pack = Pack::named("test").file(
        "scripts/game.lua",
        r#"ruleset "own" {
             party = { "ann" }, bag = { bread = 9 }, items = { "bread" }, prices = { bread = 2 },
             actions = { { attack = true, reach = "one_enemy" }, { item = "bread", reach = "one_ally" } },
             next_actor = function(battle)
               if battle.state.acted == battle.round then return nil end
               battle.state.acted = battle.round
               return battle.party[1]
             end,
             orders = function() return { { attack = true }, { item = "bread" } } end,
             auto = function() return { attack = true } end,
             perform = function(actor, battle, action)
               if action.attack then action.targets[1]:damage(1) actor:damage(50) end
               if action.item and battle:take("bread") then action.targets[1]:heal(25) end
             end,
           }
           creature "ann" { ruleset = "own", hp = 100 }
           creature "rat" { ruleset = "own", hp = 1 }
           scene "moor" { ruleset = "own", steps = { 10, 10 }, encounters = { { fight = "rat" } } }"#,
    );
    let totals = pack.run("walk", &["moor", "--steps", "40", "--json"]).ok().json().pop().unwrap();
    assert_eq!((&totals["wins"], &totals["used"]), (&json!(4), &json!({ "bread": 5 })));
}

fn replies(pack: &str, requests: &[Value]) -> Vec<Value> {
    let input: String = requests.iter().map(|request| request.to_string() + "\n").collect();
    let lines = Ran::of(&mut binary(["serve", pack]), &input).ok().json();
    lines.into_iter().filter(|line| line["event"].is_null()).collect()
}

#[test]
fn a_host_walks_fights_heals_equips_and_saves() {
    let pack = with_stops("{ fight = 'rat' }");
    let file = pack.path().join("run.json");
    let replies = replies(
        pack.arg(),
        &[
            json!({ "op": "party", "party": { "bag": { "herb": 1, "sword": 1 }, "heroes": [{ "name": "ann", "hp": 55 }] } }),
            json!({ "op": "encounter", "scene": "moor" }),
            json!({ "op": "start", "fight": "rat", "carry": true }),
            json!({ "op": "use", "actor": "ann", "action": { "item": "herb", "target": "ann" } }),
            json!({ "op": "play" }),
            json!({ "op": "use", "actor": "ann", "action": { "item": "herb", "target": "ann" } }),
            json!({ "op": "use", "actor": "ann", "action": { "item": "herb", "target": "ann" } }),
            json!({ "op": "equip", "actor": "ann", "gear": "sword" }),
            json!({ "op": "undo", "count": 2 }),
            json!({ "op": "equip", "actor": "ann", "gear": "Sword" }),
            json!({ "op": "save", "file": file }),
            json!({ "op": "start", "fight": "rat", "save": file }),
            json!({ "op": "state" }),
        ],
    );
    assert_eq!((&replies[1]["encounter"]["steps"], &replies[1]["encounter"]["fight"]), (&json!(10), &json!("rat")));
    assert_eq!([3, 6].map(|index| replies[index]["ok"].clone()), [false, false]);
    let hp_after_fight = replies[9]["party"]["heroes"][0]["hp"].as_i64().unwrap();
    assert_eq!(replies[5]["party"]["heroes"][0]["hp"], hp_after_fight + 50);
    assert_eq!(of_kind(replies[5]["party"]["events"].as_array().unwrap(), "heal").len(), 1);
    assert_eq!(
        (&replies[9]["party"]["bag"], &replies[9]["party"]["heroes"][0]["gear"]),
        (&json!({ "herb": 1 }), &json!(["sword"]))
    );
    assert_eq!(replies[12]["actors"][0]["stats"]["atk"], 30);
}

#[test]
fn a_menu_can_list_the_orders_that_cannot_be_given_with_their_reasons() {
    let pack = with_stops("{ fight = 'rat' }");
    let cases = [
        (pack.arg(), "rat", json!({ "heroes": [{ "name": "ann", "level": 3, "mp": 0 }] })),
        ("retail", "Gimard", json!({ "heroes": [{ "name": "vahn", "level": 20, "mp": 0 }] })),
    ];
    for (pack, fight, party) in cases {
        let start = json!({ "op": "start", "fight": fight, "party": party });
        let replies = replies(pack, &[start, json!({ "op": "orders" }), json!({ "op": "orders", "all": true })]);
        let [legal, all] = [1, 2].map(|index| replies[index]["orders"].as_array().unwrap());
        let (listed, greyed) = all.split_at(legal.len());
        assert_eq!(listed, legal);
        assert!(greyed.iter().all(|order| order["reason"].is_string()), "{greyed:?}");
        assert!(greyed.iter().any(|order| order["reason"].as_str().unwrap().contains("MP")), "{greyed:?}");
    }
}

#[test]
fn a_retail_hero_uses_an_item_between_fights() {
    let party = json!({ "bag": { "Healing Leaf": 1 }, "heroes": [{ "name": "vahn", "level": 20, "hp": 1 }] });
    let leaf = json!({ "op": "use", "actor": "vahn", "action": { "item": "Healing Leaf", "target": "vahn" } });
    let replies = replies("retail", &[json!({ "op": "party", "party": party }), leaf, json!({ "op": "campaign" })]);
    assert_eq!(replies[2]["campaign"]["party"]["heroes"][0]["hp"], 201);
}

#[test]
fn opening_another_party_ends_the_fight_so_that_nothing_can_drop_that_party() {
    let pack = with_stops("{ fight = 'rat' }");
    let requests = [
        json!({ "op": "start", "fight": "rat" }),
        json!({ "op": "party" }),
        json!({ "op": "party", "level": 9 }),
        json!({ "op": "undo" }),
        json!({ "op": "play" }),
        json!({ "op": "campaign" }),
    ];
    let replies = replies(pack.arg(), &requests);
    assert_eq!([1, 3, 4].map(|index| replies[index]["ok"].clone()), [false; 3]);
    assert_eq!(replies[5]["campaign"]["party"]["heroes"][0]["level"], 9);
}
