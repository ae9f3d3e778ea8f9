//! What each seed plays. A row may change only with the `RULES` number, the replay format, or the pack that it names.
//!
//! After such a change, `UPDATE_HASHES=1 cargo test hashes -- --include-ignored` writes the rows again.

use std::sync::Mutex;

use bosswright::{Game, Setup};
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::support::{Ran, binary, checkout, play, sample_pack};

/// Held while a test rewrites its rows of the table.
static UPDATING: Mutex<()> = Mutex::new(());

/// The events of seeds 1 to `seeds`, one fight or walk after another. Level 0 is the one that suits.
fn events_of(game: &Game, pack: &str, fight: &str, level: u8, seeds: u64) -> Vec<Value> {
    let mut events = Vec::new();
    for seed in 1..=seeds {
        if let Some(scene) = fight.strip_prefix("walk:") {
            let mut command = binary(["walk", pack, scene, "--json", &format!("--seed={seed}")]);
            if level > 0 {
                command.arg(format!("--level={level}"));
            }
            events.extend(Ran::of(&mut command, "").ok().json());
        } else {
            let setup = if level == 0 { Setup::new(fight) } else { Setup::new(fight).level(level) };
            events.extend(play(game, &setup, seed));
        }
    }
    events
}

fn hash_of(events: &[Value]) -> String {
    let mut hasher = Sha256::new();
    for event in events {
        hasher.update(format!("{event}\n"));
    }
    hasher.finalize()[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Plays every row of the pack `name`, which is loaded from `pack`.
fn assert_hashes_hold(name: &str, pack: &str) {
    let table = checkout().join("tests/fixtures/event-hashes.tsv");
    let game = Game::load(pack).unwrap();
    let text = std::fs::read_to_string(&table).unwrap();
    let rows: Vec<&str> = text.lines().filter(|row| row.starts_with(&format!("{name}\t"))).collect();
    assert!(!rows.is_empty());

    let mut changed = Vec::new();
    for row in rows {
        let (fight, stored_hash) = row.rsplit_once('\t').unwrap();
        let cells: Vec<&str> = fight.split('\t').collect();
        let hash = hash_of(&events_of(&game, pack, cells[1], cells[2].parse().unwrap(), cells[3].parse().unwrap()));
        if hash != stored_hash {
            changed.push((row, format!("{fight}\t{hash}")));
        }
    }
    if std::env::var_os("UPDATE_HASHES").is_some() {
        let _lock = UPDATING.lock();
        let mut text = std::fs::read_to_string(&table).unwrap();
        for (old, new) in &changed {
            text = text.replace(old, new);
        }
        std::fs::write(&table, text).unwrap();
    }
    assert!(changed.is_empty(), "these fights have changed: {changed:#?}");
}

#[test]
fn every_retail_monster_plays_the_same_events() {
    assert_hashes_hold("retail", "retail");
}

#[test]
fn ember_plays_the_same_events() {
    assert_hashes_hold("ember", "ember");
}

#[test]
fn realm_plays_the_same_events() {
    assert_hashes_hold("realm", "realm");
}

#[test]
fn each_starter_plays_the_same_events() {
    for starter in ["templates/pack", "templates/jrpg", "templates/d20"] {
        assert_hashes_hold(starter, checkout().join(starter).to_str().unwrap());
    }
}

#[test]
#[ignore = "needs the sample pack in ../shared"]
fn the_sample_pack_plays_the_same_events() {
    assert_hashes_hold("sample", sample_pack().to_str().unwrap());
}
