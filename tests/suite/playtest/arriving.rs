//! `--arriving` and `--save` in the commands that judge one fight.

use serde_json::json;

use super::{run_printed, with_route, with_stops};
use crate::support::Pack;

/// A fresh party beats the ogre with 10 HP to spare, and one that has walked there cannot.
fn worn_down() -> Pack {
    with_route("level = 1, stops = { { walk = 'moor', steps = 20 }, { fight = 'den' } }")
}

#[test]
fn sim_fights_with_the_parties_that_arrive() {
    let pack = worn_down();
    let sim =
        |flags: &[&str]| pack.run("sim", &[&["den", "--runs", "10", "--json"], flags].concat()).ok().json().remove(0);
    assert_eq!(sim(&["--level", "1"])["win_rate"], 1.0);
    let arriving = sim(&["--arriving", "trip"]);
    assert_eq!((&arriving["win_rate"], &arriving["level"]), (&json!(0.0), &json!(1)));
    let (_, notable) = arriving["seeds"].as_object().unwrap().iter().next().unwrap();
    assert!(run_printed(&pack, &notable["command"], ":run\n").ok().stdout.contains("over: defeat"));
}

#[test]
fn tune_solve_and_review_take_a_route_or_a_save() {
    let pack = worn_down();
    pack.run("walk", &["moor", "--steps", "20", "--save", "run.json"]).ok();
    let saved = std::fs::read(pack.path().join("run.json")).unwrap();
    for (origin, level_source) in [(["--arriving", "trip"], "arriving"), (["--save", "run.json"], "saved")] {
        let json_of = |verb, flags: &[&str]| {
            pack.run(verb, &[&["den", "--json"], &origin[..], flags].concat()).ok().json().remove(0)
        };
        let tuned =
            json_of("tune", &["--vary", "monsters.ogre.atk", "--hp-left", "20", "--within", "1", "--runs", "5"]);
        assert_eq!(tuned["value"], 20);
        assert_eq!(json_of("solve", &["--runs", "5"])["auto"]["wins"], 0);
        let review = json_of("review", &[]);
        assert_eq!((&review["level_source"], &review["players"]["auto"]["wins"]), (&json!(level_source), &json!(0)));
    }
    assert_eq!(std::fs::read(pack.path().join("run.json")).unwrap(), saved);
    pack.run("tune", &["den", "--arriving", "trip", "--vary", "level", "--win", "50"]).fails(2, &["has its own level"]);
}

#[test]
fn a_bare_sim_covers_encounters_and_holds_only_bosses_to_its_band() {
    let pack = with_stops("{ fight = 'den' }");
    let rows = pack
        .run("sim", &["--runs", "5", "--json", "--set", "monsters.ogre.atk=999", "--expect-win", "0..10"])
        .ok()
        .json();
    assert_eq!(rows.iter().map(|row| &row["fight"]).collect::<Vec<_>>(), ["den", "rat", "wolf"]);
}
