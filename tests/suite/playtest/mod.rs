//! Routes, `playtest`, and the party between fights.

mod arriving;
mod between_fights;
mod reports;
mod routes;
mod worth;

use serde_json::Value;

use crate::support::{Pack, Ran, binary};

/// A game with no luck in its blows. A rat bites for 10 and falls to one blow; the ogre hits for 30.
const GAME: &str = r#"
local jrpg = require "bosswright/jrpg"

jrpg.game "tiny" {
  variance = 0,
  exp_for = function(level) return 100 * (level - 1) end,
  party = { "ann" },
  defaults = { hit = 100, eva = 0, crit = 0 },
  heroes = {
    ann = { name = "Ann", hp = 100, mp = 8, atk = 10, agi = 1, growth = { hp = 20 }, skills = { mend = 3, meteor = 50 } },
    bo = { name = "Bo", hp = 100, atk = 10, agi = 1 },
  },
  monsters = {
    rat = { name = "Rat", hp = 10, atk = 10, agi = 50, exp = 10, gold = 5 },
    wolf = { name = "Wolf", hp = 10, atk = 45, agi = 50 },
    ogre = { name = "Ogre", hp = 30, atk = 30, agi = 50, boss = true },
  },
  skills = {
    attack = { damage = { user = { atk = 1 } } },
    mend = { name = "Mend", mp = 4, heal = 40 },
    meteor = { name = "Meteor", mp = 8, damage = 999 },
  },
  items = {
    herb = { name = "Herb", heal = 50, price = 10 },
    ether = { name = "Ether", restore_mp = 8, price = 100 },
    salts = { name = "Salts", revive = 50 },
  },
  gear = { sword = { name = "Sword", slot = "hand", stats = { atk = 20 }, price = 20 } },
}

monster "ogre" { intended_level = 5 }
fight "den" { ruleset = "tiny", monsters = { "ogre" } }
scene "moor" { ruleset = "tiny", level = 1, steps = { 10, 10 }, encounters = { { fight = "rat" } } }
scene "wood" { ruleset = "tiny", level = 1, steps = { 5, 15 }, encounters = { { fight = "rat", weight = 5 }, { fight = "wolf" } } }
"#;

/// [`GAME`] and the route `trip`, whose block has these keys. They begin on line 2 of `scripts/trip.lua`.
fn with_route(keys: &str) -> Pack {
    Pack::named("test").file("scripts/game.lua", GAME).file("scripts/trip.lua", format!("route 'trip' {{\n{keys}\n}}"))
}

fn with_stops(stops: &str) -> Pack {
    with_route(&format!("stops = {{ {stops} }}"))
}

/// The report on 20 straight runs of `trip`.
fn report(pack: &Pack, flags: &[&str]) -> Value {
    let usual = ["trip", "--style", "straight", "--runs", "20", "--json"];
    pack.run("playtest", &[&usual, flags].concat()).ok().json().remove(0)
}

fn finding<'a>(report: &'a Value, kind: &str) -> Option<&'a Value> {
    report["findings"].as_array().unwrap().iter().find(|finding| finding["kind"] == kind)
}

/// Runs a command that a report has printed, in the pack's folder.
fn run_printed(pack: &Pack, command: &Value, input: &str) -> Ran {
    let words = shlex::split(command.as_str().unwrap()).unwrap();
    Ran::of(binary(&words[1..]).current_dir(pack.path()), input)
}
