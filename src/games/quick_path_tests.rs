//! Plays the caches and the other quick paths of `script` against the plain paths. Each test fails if the two differ.

use std::path::Path;

use serde_json::Value;

use crate::engine::{Game, Setup};
use crate::script::USES_QUICK_PATHS;

/// What one fight has recorded, and the steps that its scripts have taken.
#[derive(Debug, PartialEq)]
struct Played {
    events: Vec<Value>,
    steps: u64,
}

/// Plays seeds 1 to `seeds` on one VM, so that later fights find the caches full.
fn play(pack: &Path, setup: &Setup, seeds: u64, uses_quick_paths: bool) -> Vec<Played> {
    USES_QUICK_PATHS.set(uses_quick_paths);
    // A game of its own keeps the thread's spare VM, which was made under the other setting, from being used.
    let arena = Game::load(pack).unwrap().arena(setup).unwrap();
    let mut played = Vec::new();
    for seed in 1..=seeds {
        let mut fight = arena.start(seed);
        fight.play().unwrap();
        played.push(Played { events: fight.events(0).collect(), steps: fight.scripts.steps() });
    }
    played
}

fn pack_of(script: &str) -> tempfile::TempDir {
    let pack = tempfile::tempdir().unwrap();
    std::fs::create_dir(pack.path().join("scripts")).unwrap();
    std::fs::write(pack.path().join("pack.toml"), "id = 'p'\nname = 'P'\nversion = '1.0.0'").unwrap();
    std::fs::write(pack.path().join("scripts/a.lua"), script).unwrap();
    pack
}

fn assert_same_events(pack: &str, setup: &Setup) {
    let pack = Path::new(env!("CARGO_MANIFEST_DIR")).join(pack);
    let quick = play(&pack, setup, 3, true);
    let plain = play(&pack, setup, 3, false);
    for (quick, plain) in quick.iter().zip(&plain) {
        assert!(quick.steps > 0);
        assert_eq!(quick.events, plain.events);
    }
}

#[test]
fn a_scripted_boss_plays_alike() {
    assert_same_events("packs/ember", &Setup::new("twins"));
}

#[test]
fn the_d20_ruleset_plays_alike() {
    assert_same_events("packs/realm", &Setup::new("malakor"));
}

#[test]
fn the_jrpg_starter_plays_alike() {
    assert_same_events("templates/jrpg", &Setup::new("lair"));
}

/// The script has nothing that Luau could inline or leave out, so even the steps must agree.
#[test]
fn flat_tables_give_the_same_events_at_the_same_price() {
    let script = r#"hooks { on_round_start = function(battle)
      local hero = battle.party[1]
      local values = { true, 0, -1.5, 1e300, "", 'say "é"\n', ("long"):rep(300), hero, battle,
        {}, { 1, "a longer text", hero }, { [2] = 1 }, { { 1 } }, { a = 1 } }
      local keys = { "a", "a_longer_key", "a b", 'b"', "é", "__hidden" }
      for _ = 1, 100 do
        local fields = {}
        for _ = 1, math.random(0, 4) do fields[keys[math.random(#keys)]] = values[math.random(#values)] end
        battle:emit("cue", fields)
        battle:emit("cue", { inner = fields })
      end
      battle:finish("escape")
    end }"#;
    let pack = pack_of(script);
    let setup = Setup::new("Gimard");
    assert_eq!(play(pack.path(), &setup, 3, true), play(pack.path(), &setup, 3, false));
}
