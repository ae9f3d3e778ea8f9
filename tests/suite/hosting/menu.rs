//! What `menu` and `status` tell a display beside the orders and the actors.

use serde_json::{Value, json};

use super::Host;
use crate::support::{Pack, checkout};

fn started(pack: &str, start: Value) -> Host {
    let mut host = Host::of(pack);
    host.ask(start);
    host
}

/// The first entry of the awaited hero's menu whose order has `value` under `key`.
#[track_caller]
fn entry(host: &mut Host, key: &str, value: &str) -> Value {
    let menu = host.op("menu")["menu"].take();
    menu.as_array().unwrap().iter().find(|entry| entry["order"][key] == value).unwrap().clone()
}

#[test]
fn a_retail_menu_has_units_and_counts_and_says_which_art_lacks_ap() {
    let mut host = started("ember", json!({ "op": "start", "fight": "kiln_tyrant", "level": 60 }));
    assert_eq!(entry(&mut host, "arts", "UDU")["details"]["cost"], "18 AP");
    assert_eq!(entry(&mut host, "spell", "Vera")["details"]["cost"], "6 MP");
    assert_eq!(entry(&mut host, "item", "Antidote")["details"]["count"], 3);
    assert_eq!(entry(&mut host, "arts", "UDUUUDU")["order"]["reason"], "it needs 60 AP, and Vahn has 50");
    assert!(!host.status()["gear"]["vahn"].as_array().unwrap().is_empty());
}

#[test]
fn a_jrpg_names_its_items_and_gear_for_people() {
    let jrpg = checkout().join("templates/jrpg");
    let mut host = started(jrpg.to_str().unwrap(), json!({ "op": "start", "fight": "lair" }));
    assert_eq!(entry(&mut host, "item", "potion")["details"]["count"], 3);
    let status = host.status();
    assert_eq!(status["item_names"]["potion"], "Potion");
    assert_eq!(status["gear"]["knight"], json!(["sword"]), "gear that declares no name goes by its key");
}

#[test]
fn d20_tells_of_areas_places_and_chests() {
    let mut host = started("realm", json!({ "op": "start", "fight": "catacombs" }));
    let area = entry(&mut host, "spell", "fireball")["details"]["area"].take();
    assert_eq!((&area["takes_point"], &area["radius"]), (&json!(true), &json!(180.0)));
    assert_eq!(entry(&mut host, "spell", "thunderwave")["details"]["area"]["takes_point"], false);
    assert_eq!(host.status()["actors"][0]["place"], json!([400.0, 540.0]));
    host.ask(json!({ "op": "start", "fight": "forest" }));
    assert_eq!(host.status()["map"]["marks"], json!([{ "name": "chest", "x": 700.0, "y": 800.0, "radius": null }]));
}

/// A ruleset with one pool and one order, and with `keys` added.
fn brawl(keys: &str) -> Pack {
    let lua = format!(
        "ruleset 'brawl' {{ stats = {{ 'rage' }}, pools = {{ 'rage' }}, {keys}
           next_actor = function(battle) return battle.party[1], battle.time + 1000 end,
           orders = function() return {{ {{ roar = true, cost = 2 }} }} end,
           perform = function() end,
           auto = function() return {{ roar = true }} end }}
         creature 'ann' {{ ruleset = 'brawl', hp = 9 }}
         creature 'orc' {{ ruleset = 'brawl', hp = 9 }}
         fight 'pit' {{ ruleset = 'brawl', party = {{ 'ann' }}, monsters = {{ 'orc' }} }}"
    );
    Pack::named("brawl").file("scripts/rules.lua", lua)
}

#[test]
fn a_lua_rulesets_cost_is_in_its_only_pool_unless_it_says_otherwise() {
    for (keys, cost) in [
        ("", "2 RAGE"),
        ("describe_order = function() return {} end,", "2 RAGE"),
        ("describe_order = function() return { cost = 'a breath' } end,", "a breath"),
    ] {
        let pack = brawl(keys);
        let mut host = started(pack.arg(), json!({ "op": "start", "fight": "pit" }));
        assert_eq!(entry(&mut host, "name", "roar")["details"]["cost"], cost);
    }
}

#[test]
fn a_misspelt_key_of_a_description_is_a_fault() {
    let pack = brawl("describe_order = function() return { cots = '2' } end,");
    let mut host = started(pack.arg(), json!({ "op": "start", "fight": "pit" }));
    host.is_refused(json!({ "op": "menu" }), "in what `describe_order` returns: unknown field `cots`");
}
