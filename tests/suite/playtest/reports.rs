//! The findings, the comparison and the page.

use serde_json::json;

use super::{GAME, finding, report, run_printed, with_route, with_stops};
use crate::support::{Pack, run, sample_pack};

const CHAPTER: &str = "{ walk = 'wood', steps = 60 }, { rest = true }, { fight = 'den' }";

#[test]
fn the_report_is_the_same_on_any_number_of_threads() {
    let pack = with_stops(CHAPTER);
    let on = |threads| {
        pack.run(
            "playtest",
            &["trip", "--runs", "40", "--json", "--vs-set", "monsters.rat.atk=5", "--threads", threads],
        )
        .ok()
        .stdout
    };
    assert_eq!(on("1"), on("5"));
}

#[test]
fn a_spike_is_named_and_its_command_opens_that_fight() {
    let pack = with_stops(CHAPTER);
    let report = report(&pack, &[]);
    let spike = finding(&report, "spike").unwrap();
    assert!(spike["text"].as_str().unwrap().starts_with("in wood, Wolf costs"), "{spike}");
    let opened = run_printed(&pack, &spike["command"], ":run\n").ok().stdout;
    assert!(opened.contains("Wolf") && opened.contains("over: defeat"), "{opened}");
}

#[test]
fn a_party_runs_dry_only_without_supplies() {
    let with_herbs = |herbs| {
        with_route(&format!("party = {{ bag = {{ herb = {herbs} }} }}, stops = {{ {{ walk = 'moor', steps = 80 }} }}"))
    };
    let dry = report(&with_herbs(0), &[]);
    assert!(finding(&dry, "dry").unwrap()["text"].as_str().unwrap().contains("at step 70 of 80"), "{dry}");
    assert_eq!(finding(&report(&with_herbs(9), &[]), "dry"), None);
}

#[test]
fn a_boss_is_judged_by_the_level_at_which_it_is_met() {
    let pack = with_stops("{ fight = 'den' }");
    let kinds =
        |level| ["under_level", "over_level"].map(|kind| finding(&report(&pack, &["--level", level]), kind).is_some());
    assert_eq!([kinds("4"), kinds("5"), kinds("6")], [[true, false], [false, false], [false, true]]);
    let stop = &report(&pack, &[])["stops"][0];
    assert_eq!((&stop["intended_level"], &stop["win_rate"]), (&json!(5), &json!(1.0)));
}

#[test]
fn rewards_are_listed_where_they_are_earned_and_found_if_they_never_are() {
    let pack = with_route("level = 2, stops = { { rest = true }, { walk = 'moor', steps = 100 } }");
    let report = report(&pack, &[]);
    let earned: Vec<_> = report["rewards"]
        .as_array()
        .unwrap()
        .iter()
        .map(|reward| json!([reward["name"], reward["earned"], reward["stop"]]))
        .collect();
    assert_eq!(earned, [json!(["Mend", 1.0, "moor"]), json!(["Meteor", 0.0, null])]);
    assert!(
        finding(&report, "unreached_reward").unwrap()["text"].as_str().unwrap().ends_with("Ann's Meteor (level 50)")
    );
}

#[test]
fn an_encounter_that_never_comes_is_found() {
    let pack = with_stops("{ walk = 'wood', steps = 60 }").file(
        "scripts/tame.lua",
        "hooks { on_encounter = function(_, fight) if fight == 'wolf' then return false end end }",
    );
    let report = report(&pack, &[]);
    let unmet = finding(&report, "unreached_encounter").unwrap();
    assert_eq!(unmet["text"], "no party meets Wolf in wood");
    assert!(run_printed(&pack, &unmet["command"], "").ok().stdout.contains("Wolf"));
}

#[test]
fn a_comparison_lists_what_moved_and_nothing_else() {
    let pack = with_stops("{ walk = 'moor', steps = 20 }, { rest = true }, { fight = 'den' }");
    let moved = report(&pack, &["--vs-set", "monsters.rat.gold=6"])["moved"].clone();
    let listed: Vec<_> = moved
        .as_array()
        .unwrap()
        .iter()
        .map(|row| json!([row["stop"], row["figure"], row["own"], row["other"]]))
        .collect();
    assert_eq!(listed, ["rest", "den", "end"].map(|stop| json!([stop, "gold", 10.0, 12.0])));
    assert_eq!(report(&with_stops(CHAPTER), &["--vs", "."])["moved"], json!([]));
}

#[test]
fn a_band_decides_the_exit_status() {
    let pack = with_stops("{ fight = 'rat' }");
    pack.run("playtest", &["trip", "--runs", "5", "--expect-finish", "90..100"]).ok();
    pack.run("playtest", &["trip", "--runs", "5", "--expect-finish", "40..60"])
        .fails(1, &["100% of the straight runs finish `trip`"]);
}

#[test]
fn the_page_has_charts_and_keeps_names_as_text() {
    let pack = with_stops("{ walk = 'moor', steps = 20, name = '<b>moor' }, { fight = 'den' }")
        .file("scripts/game.lua", GAME.replace("\"Rat\"", "\"<script>Rat\""));
    pack.run("playtest", &["trip", "--runs", "5", "--html", "trip.html"]).ok();
    let page = std::fs::read_to_string(pack.path().join("trip.html")).unwrap();
    assert_eq!(crate::support::charts_in(&page).len(), 6);
    assert!(page.contains("&lt;script&gt;Rat") && !page.contains("<script>Rat") && !page.contains("<b>moor"));
}

#[test]
fn the_other_versions_lines_lie_under_all_of_the_packs_own() {
    let pack = with_stops("{ fight = 'rat' }");
    pack.run("playtest", &["trip", "--runs", "2", "--vs", ".", "--html", "trip.html"]).ok();
    let page = std::fs::read_to_string(pack.path().join("trip.html")).unwrap();
    let chart = crate::support::charts_in(&page).pop().unwrap();
    let series = chart["series"].as_array().unwrap();
    let are_grey: Vec<bool> = series.iter().map(|line| line["look"].as_str().unwrap().contains("grey")).collect();
    // An earlier series is drawn over a later one.
    assert_eq!(are_grey, [false, false, false, true, true, true]);
}

#[test]
#[ignore = "needs the reference material in ../shared"]
fn a_climb_of_the_sample_pack_shows_its_curve_scaling_and_rewards() {
    let climb = Pack::named("climb").file(
        "scripts/climb.lua",
        "route 'climb' { level = 52, stops = {
           { walk = 'tower_1f', steps = 300 }, { rest = true }, { fight = 'sample:cinder_warden' }, { rest = true },
           { walk = 'tower_2f', steps = 300 } } }",
    );
    let sample = sample_pack();
    let flags = ["climb", "--with", sample.to_str().unwrap(), "--style", "straight", "--runs", "20", "--json"];
    let report = run(&[&["playtest", climb.arg()], &flags[..]].concat()).ok().json().remove(0);
    let figure = |stop: usize, key: &str| report["stops"][stop][key].as_f64().unwrap();
    assert!(figure(4, "level") > 54.0 && figure(4, "scaling") > figure(0, "scaling") && figure(0, "scaling") > 1.0);
    let rewards = report["rewards"].as_array().unwrap();
    let art = rewards.iter().find(|reward| reward["name"] == "Ember Cascade").unwrap();
    assert_eq!(art["earned"], 1.0);
    assert!(rewards.iter().any(|reward| reward["level"] == 99 && reward["earned"] == 0.0));
}
