//! What the first release played must play the same for good. Its fixtures are never written again.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};

use bosswright::{Game, Loader, Setup};
use flate2::read::GzDecoder;
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::support::{Pack, Ran, binary, checkout, run, sample_pack};

fn fixture(path: &str) -> PathBuf {
    checkout().join("tests/fixtures").join(path)
}

fn unzipped(path: &Path) -> String {
    let mut text = String::new();
    GzDecoder::new(std::fs::File::open(path).unwrap()).read_to_string(&mut text).unwrap();
    text
}

/// A built-in pack as it was released, taken from a replay that carries it.
pub fn released_pack(replay: &str) -> Pack {
    let replay: Value = serde_json::from_str(&unzipped(&fixture(&format!("replays/{replay}.replay.gz")))).unwrap();
    let files: BTreeMap<String, String> = serde_json::from_value(replay["main"]["files"].clone()).unwrap();
    files.iter().fold(Pack::named("released"), |pack, (path, text)| pack.file(path, text))
}

/// The events of seeds 1 to `seeds`, one fight or walk after another.
fn events_of(game: &Game, pack: &str, fight: &str, level: u8, seeds: u64) -> Vec<Value> {
    if let Some(scene) = fight.strip_prefix("walk:") {
        let level = Vec::from_iter((level > 0).then(|| format!("--level={level}")));
        let walk = |seed| {
            let mut command = binary(["walk", pack, scene, "--json", "--revision=1", &format!("--seed={seed}")]);
            Ran::of(command.args(&level), "").ok().json()
        };
        return (1..=seeds).flat_map(walk).collect();
    }
    let arena = game.arena(&if level == 0 { Setup::new(fight) } else { Setup::new(fight).level(level) }).unwrap();
    let play = |seed| {
        let mut fight = arena.start(seed);
        fight.play().unwrap();
        Vec::from_iter(fight.events(0))
    };
    (1..=seeds).flat_map(play).collect()
}

/// Plays every row of the pack `name`, which is found at `pack`.
fn assert_hashes_hold(name: &str, pack: &str) {
    let (game, table) =
        (Loader::new(pack).revision(1).load().unwrap(), std::fs::read_to_string(fixture("event-hashes.tsv")).unwrap());
    let rows: Vec<Vec<&str>> = table.lines().map(|row| row.split('\t').collect()).collect();
    let rows: Vec<_> = rows.iter().filter(|row| row[0] == name).collect();
    assert!(!rows.is_empty());
    let has_changed = |row: &&&Vec<&str>| {
        let events = events_of(&game, pack, row[1], row[2].parse().unwrap(), row[3].parse().unwrap()).into_iter();
        let digest = events.fold(Sha256::new(), |hash, event| hash.chain_update(format!("{event}\n"))).finalize();
        digest[..8].iter().map(|byte| format!("{byte:02x}")).collect::<String>() != row[4]
    };
    let changed: Vec<_> = rows.iter().filter(has_changed).collect();
    assert!(changed.is_empty(), "{changed:?}");
}

#[test]
fn every_retail_monster_plays_the_same_events() {
    assert_hashes_hold("retail", "retail");
}

#[test]
fn ember_plays_the_same_events() {
    assert_hashes_hold("ember", released_pack("ember-kiln_tyrant").arg());
}

#[test]
fn realm_plays_the_same_events() {
    assert_hashes_hold("realm", released_pack("realm-malakor-1").arg());
}

#[test]
fn the_sample_pack_plays_the_same_events() {
    sample_pack().inspect(|sample| assert_hashes_hold("sample", sample.to_str().unwrap()));
}

#[test]
fn every_released_replay_verifies() {
    let (folder, mut verified) = (Pack::named("scratch"), 0);
    for file in std::fs::read_dir(fixture("replays")).unwrap().map(|entry| entry.unwrap().path()) {
        folder.write("replay", unzipped(&file));
        let ran = run(&["replay", folder.path().join("replay").to_str().unwrap()]);
        assert!(ran.status == 0 && ran.stderr.contains("verified"), "{}: {}", file.display(), ran.stderr);
        verified += 1;
    }
    assert!(verified >= 30);
}
