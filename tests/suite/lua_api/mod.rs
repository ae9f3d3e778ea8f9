//! The Lua API and its sandbox. What one fight can show is tested in Lua, in `tests/packs/conformance`
//! and `tests/packs/api`.

mod checking;
mod deferral;
mod determinism;
mod faults;
mod libraries;
mod limits;
mod loading;
mod luau_files;
mod misspelt_names;
mod model;
mod mutation;
mod odd_keys;
mod plain_data;
mod renamed;
mod safety;
mod shortcuts;
mod slow_steps;
mod standard_lua;

use bosswright::{Game, Setup};
use serde_json::Value;

use crate::support::{Pack, checkout, of_kind, play, run};

const SEED: u64 = 7;

fn dummy() -> Setup {
    Setup::new("dummy").level(30)
}

/// A script whose `body`, on line 2, runs as the dummy's first turn and ends the fight.
fn on_turn(body: &str) -> String {
    format!("monster 'dummy' {{ on_turn = function(self, battle)\n{body}\nbattle:finish('escape') end }}")
}

/// A JRPG of one hero and one monster, with `lua` from line 1 of `scripts/boss.lua`.
fn jrpg(lua: &str) -> Pack {
    let game = "require('bosswright/jrpg').game 'g' {
      elements = { 'physical', 'fire' },
      heroes = { hero = { hp = 500, mp = 99, atk = 50, skills = { 'fire' } } },
      monsters = { boss = { hp = 100, atk = 1 } },
      skills = { fire = { name = 'Blaze', magic = true, element = 'fire', damage = 100 } },
      items = { potion = { heal = 5 } },
      statuses = { poison = { damage_pct = 5 } },
    }";
    Pack::named("test").file("scripts/a_game.lua", game).file("scripts/boss.lua", lua)
}

fn texts(events: &[Value]) -> Vec<String> {
    of_kind(events, "print").iter().map(|event| event["text"].as_str().unwrap().to_owned()).collect()
}

fn printed(pack: &Pack) -> Vec<String> {
    texts(&play(&pack.game(), &dummy(), SEED))
}

/// The steps of the costliest callback in one fight.
fn steps_in_fight(script: &str) -> u64 {
    let results = Pack::scripted(script).run("sim", &["dummy", "--runs", "1", "--profile", "--json"]).ok().json();
    results[0]["profile"][0]["steps"].as_u64().unwrap()
}

#[track_caller]
fn assert_mentions(message: &str, parts: &[&str]) {
    for part in parts {
        assert!(message.contains(part), "{part:?} is missing from:\n{message}");
    }
}

#[track_caller]
fn assert_load_fails(pack: &Pack, parts: &[&str]) {
    let Err(error) = Game::load(pack.path()) else { panic!("it loads, and should fail with {parts:?}") };
    assert_mentions(&error.to_string(), parts);
}

/// The fight must stop with `parts` and the seed in its message.
#[track_caller]
fn assert_fight_fails(pack: &Pack, parts: &[&str]) {
    let Err(error) = pack.game().arena(&dummy()).unwrap().start(SEED).play() else {
        panic!("it plays, and should fail with {parts:?}")
    };
    assert_mentions(&error.to_string(), &[parts, &["seed 7"]].concat());
}

/// `body` must stop the dummy's turn at its own line.
#[track_caller]
fn assert_turn_fails(body: &str, part: &str) {
    assert_fight_fails(&Pack::scripted(&on_turn(body)), &[part, "scripts/boss.lua:2:", "on_turn of dummy", "round 1"]);
}

#[test]
fn the_api_pack_passes_its_own_tests() {
    let pack = checkout().join("tests/packs/api");
    let results = run(&["test", pack.to_str().unwrap(), "--json"]).ok().json();
    assert!(results.len() > 30, "only {} tests ran", results.len());
}
