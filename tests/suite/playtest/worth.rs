//! `--worth`

use std::collections::BTreeMap;

use crate::support::Pack;

/// Auto-play cannot tell what Doom does, and so never casts it. Spark is a worse Bolt, and Cy hardly fights.
const GAME: &str = r#"
local jrpg = require "bosswright/jrpg"

jrpg.game "tiny" {
  party = { "ann", "bo" },
  heroes = {
    ann = { hp = 900, mp = 99, atk = 10, agi = 9, skills = { "bolt", "spark", "doom" } },
    bo = { hp = 900, atk = 12, agi = 9 },
    cy = { hp = 900, mp = 99, atk = 0, agi = 9, skills = { "lull" } },
  },
  monsters = {
    rat = { hp = 200, atk = 10, agi = 5 },
    ogre = { hp = 900, atk = 25, agi = 5, boss = true },
  },
  skills = {
    bolt = { magic = true, mp = 2, damage = 60 },
    spark = { magic = true, mp = 4, damage = 15 },
    doom = { magic = true, mp = 2, run = function(_, _, target) if target.key == "ogre" then target:damage(400) end end },
    lull = { magic = true, mp = 1, run = function(_, _, target) target:add_status("asleep") end },
  },
  statuses = { asleep = { rounds = 1, cannot_act = true } },
}

scene "moor" { ruleset = "tiny", steps = { 10, 10 }, encounters = { { fight = "rat" } } }
route "trip" { level = 1, stops = { { walk = "moor", steps = 30 }, { rest = true }, { fight = "ogre" } } }
"#;

#[test]
fn things_are_judged_by_what_they_could_do_and_not_by_how_often_they_are_used() {
    let pack = Pack::named("test").file("scripts/game.lua", GAME);
    let report = pack.run("playtest", &["trip", "--worth", "--runs", "40", "--json"]).ok().json().remove(0);
    let worth: BTreeMap<_, _> =
        report["worth"].as_array().unwrap().iter().map(|row| (row["name"].as_str().unwrap(), row)).collect();
    let verdicts = ["spark", "doom", "bolt", "bo"].map(|name| worth[name]["verdict"].as_str().unwrap());
    assert_eq!(verdicts, ["useless", "dominant", "fine", "fine"], "{worth:#?}");
    assert_eq!(worth["doom"]["best"], "doom favoured against ogre");
    assert_eq!((&worth["doom"]["kind"], &worth["cy"]["kind"]), (&"skill".into(), &"hero".into()));
    assert_ne!(worth["cy"]["verdict"], "useless");
    assert!(worth["cy"]["best"].as_str().unwrap().contains("lull favoured"), "{}", worth["cy"]);
}

#[test]
fn a_route_that_nobody_finishes_is_weighed_whole_and_its_potion_is_not_useless() {
    let game =
        GAME.replace("steps = 30", "steps = 400").replace("rat = { hp = 200, atk = 10", "rat = { hp = 200, atk = 30");
    let game = game.replace("  statuses =", "  bag = { herb = 3 }, items = { herb = { heal = 400 } },\n  statuses =");
    let pack = Pack::named("test").file("scripts/game.lua", game);
    let report = pack.run("playtest", &["trip", "--worth", "--runs", "30", "--json"]).ok().json().remove(0);
    assert_eq!(report["end"]["reached"], 0.0);
    let verdict = |name: &str| {
        report["worth"].as_array().unwrap().iter().find(|row| row["name"] == name).unwrap()["verdict"].clone()
    };
    assert_eq!([verdict("doom"), verdict("herb")], ["dominant", "fine"]);
}
