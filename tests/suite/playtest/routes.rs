//! What each kind of stop does, and what is refused.

use serde_json::json;

use super::{GAME, finding, report, run_printed, with_route, with_stops};
use crate::support::{Pack, run};

#[test]
fn a_party_arrives_with_what_the_walk_has_left_it() {
    let stops = &report(&with_stops("{ walk = 'moor', steps = 20 }, { rest = true }, { fight = 'rat' }"), &[])["stops"];
    assert_eq!((&stops[1]["hp"], &stops[1]["gold"], &stops[1]["level"]), (&json!(0.8), &json!(10.0), &json!(1.0)));
    assert_eq!(stops[2]["hp"], 1.0);
}

#[test]
fn a_shop_sells_in_the_written_order_while_the_gold_lasts() {
    let pack = with_route(
        "party = { gold = 45 },\nstops = {\n{ buy = { sword = 1, herb = 3,\nether = 1 } }, { fight = 'rat' } }",
    );
    let report = report(&pack, &[]);
    assert_eq!((&report["stops"][1]["items"], &report["stops"][1]["gold"]), (&json!({ "herb": 2.0 }), &json!(5.0)));
    let unaffordable = finding(&report, "unaffordable").unwrap();
    assert!(unaffordable["text"].as_str().unwrap().contains("Herb x3 (100% of them) or Ether x1"), "{unaffordable}");
    assert_eq!(unaffordable["source"]["line"], 4);
    assert!(run_printed(&pack, &unaffordable["command"], "").ok().stdout.contains("Ann wears Sword."));
}

#[test]
fn bought_gear_counts_in_the_next_fight() {
    let rounds = |buy: &str| {
        let pack =
            with_route(&format!("party = {{ gold = 20 }}, stops = {{ {{ buy = {buy} }}, {{ fight = 'den' }} }}"));
        report(&pack, &[])["stops"][1]["rounds"].clone()
    };
    assert_eq!((rounds("{ sword = 0 }"), rounds("{ sword = 1 }")), (json!(3.0), json!(1.0)));
}

#[test]
fn heroes_join_and_leave_and_a_script_changes_the_party() {
    let pack = with_stops(
        "{ join = 'bo', level = 3 }, { run = function(party) party.gold = 7 party.bag.herb = 2 end },
         { leave = 'ann' }, { fight = 'rat' }",
    );
    let stops = &report(&pack, &[])["stops"];
    assert_eq!([0, 1, 3].map(|stop| stops[stop]["level"].as_f64().unwrap()), [1.0, 2.0, 3.0]);
    assert_eq!((&stops[2]["gold"], &stops[2]["items"]["herb"]), (&json!(7.0), &json!(2.0)));
}

#[test]
fn a_wiped_party_is_counted_and_tries_again_from_its_last_rest() {
    let pack =
        with_stops("{ walk = 'moor', steps = 20 }, { rest = true }, { walk = 'wood', steps = 60 }, { rest = true }");
    let report = report(&pack, &["--seed", "3"]);
    let wiped = report["stops"][2]["wiped"].as_f64().unwrap();
    assert!(wiped > 0.2 && wiped < 1.0, "{wiped}");
    assert!((report["finished"].as_f64().unwrap() + wiped - 1.0).abs() < 1e-9);
    assert_eq!((&report["stops"][3]["reached"], &report["end"]["reached"]), (&json!(1.0), &json!(1.0)));

    let story = run_printed(&pack, &json!(story_command(&report)), "").ok().stdout;
    assert!(story.contains("At stop 3 (wood), again: level 1.0, HP 100%, MP 100%, 10 gold"), "{story}");
    assert!(!story.contains("(moor), again"), "{story}");
}

fn story_command(report: &serde_json::Value) -> String {
    let wipe = finding(report, "spike").unwrap()["command"].as_str().unwrap();
    format!("{} --story", wipe.split(" --open").next().unwrap())
}

#[test]
fn a_party_that_can_never_pass_gives_up() {
    let report = report(&with_stops("{ fight = 'ogre,ogre' }, { rest = true }"), &[]);
    assert_eq!((&report["finished"], &report["wipes"]), (&json!(0.0), &json!(20.0)));
    assert_eq!((&report["stops"][1]["reached"], &report["stops"][1]["level"]), (&json!(0.0), &json!(null)));
    assert!(finding(&report, "wall").is_some());
}

#[test]
fn a_fleer_earns_less_and_a_grinder_more() {
    let pack =
        with_stops("{ walk = 'moor', steps = 40 }").file("scripts/game.lua", GAME.replace("agi = 1,", "agi = 500,"));
    let reports = pack.run("playtest", &["trip", "--runs", "50", "--json"]).ok().json();
    let styles: Vec<&str> = reports.iter().map(|report| report["style"].as_str().unwrap()).collect();
    assert_eq!(styles, ["straight", "fleeing", "grinding"]);
    let gold: Vec<f64> = reports.iter().map(|report| report["end"]["gold"].as_f64().unwrap()).collect();
    assert!(gold[0] == 20.0 && (8.0..12.0).contains(&gold[1]) && gold[2] == 40.0, "{gold:?}");
}

#[test]
fn a_scene_alone_is_a_route_in_any_game() {
    let ran = run(&["playtest", "retail", "cave01", "--level", "6", "--steps", "200", "--runs", "3", "--json"]).ok();
    assert_eq!(
        (&ran.json()[0]["stops"][0]["name"], &ran.json()[0]["stops"][0]["level"]),
        (&json!("cave01"), &json!(6.0))
    );
    assert!(ran.stderr.contains("stand-in"), "{}", ran.stderr);
}

#[test]
fn what_a_route_cannot_name_is_refused_with_its_line() {
    for (stop, message) in [
        ("{ walk = 'mor', steps = 5 }", "did you mean `moor`"),
        ("{ walk = 'moor' }", "steps"),
        ("{ fight = 'denn' }", "did you mean `den`"),
        ("{ fight = 'den', policy = 'wise' }", "unknown policy `wise`"),
        ("{ buy = { herbs = 1 } }", "did you mean `herb`"),
        ("{ buy = { salts = 1 } }", "has no price"),
        ("{ join = 'cy' }", "cy"),
        ("{ rest = true, fight = 'den' }", "a stop does one thing"),
        ("{ figth = 'den' }", "did you mean `fight`"),
    ] {
        with_route(&format!("stops = {{ {{ fight = 'rat' }},\n{stop} }}"))
            .run("check", &[])
            .fails(1, &[message, "trip.lua:3"]);
    }
    with_stops("{ fight = 'rat' }").run("playtest", &["trap"]).fails(2, &["did you mean `trip`"]);
}

#[test]
fn a_fault_names_the_run_the_stop_and_a_command_that_opens_it() {
    let pack = with_stops("{ rest = true }, { walk = 'wood', steps = 30 }")
        .file("scripts/wolf.lua", "monster 'wolf' { on_turn = function() error('howl') end }");
    let ran = pack.run("playtest", &["trip"]).fails(1, &["howl", "wolf.lua:1", "that was in run ", "at stop 2 (wood)"]);
    let command = ran.stderr.split("open the fight with: ").nth(1).unwrap().lines().next().unwrap();
    run_printed(&pack, &json!(command), ":run\n").fails(1, &["howl"]);
}

#[test]
fn a_script_may_still_have_a_variable_called_route() {
    Pack::scripted("route = function(x) return x end\nassert(route 'north' == 'north')").run("check", &[]).ok();
}

#[test]
fn a_key_in_brackets_keeps_its_place_in_a_shopping_list() {
    let pack =
        with_route("party = { gold = 20 }, stops = { { buy = { sword = 1, ['Herb'] = 1 } }, { fight = 'rat' } }");
    assert_eq!(report(&pack, &[])["stops"][1]["items"], json!({}));
}

#[test]
fn a_chests_gear_is_worn_and_its_fractions_are_rounded_down() {
    let pack = with_stops(
        "{ run = function(party) party.bag.sword = 1 party.gold = 15 / 2 party.level = 2 end }, { fight = 'den' }",
    );
    let stop = &report(&pack, &["--level", "1"])["stops"][1];
    assert_eq!([&stop["rounds"], &stop["gold"], &stop["level"]], [1.0, 7.0, 2.0]);
}

#[test]
fn a_run_knows_a_legaia_packs_item_by_its_key() {
    let pack = Pack::scripted(
        "route 'trip' { level = 5, party = { bag = { tea = 3 } }, stops = {
           { run = function(party) party.bag.tea = party.bag.tea - 2 end }, { fight = 'Gimard' } } }",
    );
    let pack = pack.file("items.toml", "[items.tea]\nname = 'Tea'\neffect = { kind = 'heal_hp', amount = 5 }");
    assert_eq!(report(&pack, &[])["stops"][1]["items"], json!({ "test:tea": 1.0 }));
}

#[test]
fn every_unknown_name_of_a_route_is_reported_at_once() {
    let pack = with_stops("{ walk = 'mor', steps = 5 }, { fight = 'den' }, { buy = { herbs = 1 } }");
    pack.run("check", &[]).fails(1, &["`mor`", "`herbs`"]);
}
