//! Recording fights, and playing the recordings.

use serde_json::{Value, json};

use crate::mutation::Mutator;
use crate::repl::{BOSS, DUEL, DUMMY_FIGHT, piped};
use crate::support::{DUMMY, Pack, Ran, binary, checkout, run};

const FILE: &str = "fight.replay";

fn replay(pack: &Pack, arguments: &[&str]) -> Ran {
    Ran::of(binary(["replay", FILE].iter().chain(arguments)).current_dir(pack.path()), "")
}

fn read(pack: &Pack) -> String {
    std::fs::read_to_string(pack.path().join(FILE)).unwrap()
}

/// A pack with a short recording of orders and edits beside it.
fn recorded() -> (Pack, Value) {
    let pack = Pack::scripted(BOSS);
    let lines = ":item Healing Flower noa\ndummy:set { hp = 900, state = { turns = 2 } }\n:reseed 5\n:run\n:record fight.replay";
    piped(&pack, &DUMMY_FIGHT, lines).ok();
    let recording = serde_json::from_str(&read(&pack)).unwrap();
    (pack, recording)
}

/// The fixture was written by release 0.1.0. Never write it again: if this fails, users' replays fail too.
#[test]
fn a_replay_of_the_first_release_still_verifies() {
    let ran = run(&["replay", checkout().join("tests/fixtures/version-1.replay").to_str().unwrap()]).ok();
    assert!(ran.stderr.contains("verified") && ran.stdout.contains("Victory"), "{ran:?}");
}

#[test]
fn a_replay_needs_nothing_of_the_machine_that_made_it() {
    let pack = Pack::scripted(BOSS).file("tests/private.lua", "-- unshared").file("edit.lua", "noa:damage(9)");
    pack.write("figures.toml", "[monsters.10]\nspeed = 200\n");
    let elsewhere = Pack::named("other");
    let (file, figures, edit) =
        (elsewhere.path().join(FILE), pack.path().join("figures.toml"), pack.path().join("edit.lua"));
    let paths =
        ["--record", file.to_str().unwrap(), "--catalog", figures.to_str().unwrap(), "--setup", edit.to_str().unwrap()];
    let flags = ["--level", "30", "--policy", "fickle", "--set", "monsters.dummy.hp=9000", "--json"];
    let played = run(&[&["fight", pack.arg(), "dummy"], &paths[..], &flags].concat()).ok();
    assert!(!read(&elsewhere).contains(pack.arg()) && !read(&elsewhere).contains("unshared"));
    drop(pack);
    assert_eq!(replay(&elsewhere, &["--json"]).ok().stdout, played.stdout);
}

#[test]
fn a_replay_plays_under_the_modules_that_it_carries() {
    let pack = Pack::scripted(
        "local threat = require 'bosswright/threat'\nhooks { on_battle_start = function() print(type(threat)) end }",
    );
    pack.run("fight", &["Gimard", "--record", FILE]).ok();
    let mut recording: Value = serde_json::from_str(&read(&pack)).unwrap();
    assert_eq!(Vec::from_iter(recording["modules"].as_object().unwrap().keys()), ["bosswright/threat.lua"]);
    recording["modules"]["bosswright/threat.lua"] = json!("return 7");
    pack.write(FILE, recording.to_string());
    replay(&pack, &[]).fails(1, &["was: print: table", "now: print: number"]);
}

#[test]
fn a_lua_rulesets_fight_is_recorded_too() {
    let pack = Pack::scripted(DUEL);
    let played = pack.run("fight", &["bout", "--record", FILE]).ok();
    assert_eq!(replay(&pack, &[]).ok().stdout, played.stdout);
}

#[test]
fn against_shows_where_todays_pack_diverges() {
    let (pack, _) = recorded();
    replay(&pack, &["--against", "."]).ok();
    pack.write("battle.toml", DUMMY.replace("attack = 10", "attack = 80"));
    replay(&pack, &["--against", "."]).fails(1, &["diverges", "before round 1", "was: Dummy arrives", ", attack "]);
    replay(&pack, &[]).ok();
}

#[test]
fn verifying_compares_the_lasting_fields_and_no_others() {
    let (pack, mut recording) = recorded();
    let events = recording["events"].as_array_mut().unwrap();
    events[0]["mood"] = json!("new in some release");
    events.insert(1, json!({ "event": "sparkle", "round": 0 }));
    pack.write(FILE, recording.to_string());
    replay(&pack, &[]).ok();
    recording["events"].as_array_mut().unwrap().last_mut().unwrap()["rng"] = json!(1);
    pack.write(FILE, recording.to_string());
    replay(&pack, &[]).fails(1, &["no longer plays as recorded", "rng 1"]);
}

#[test]
fn a_catalog_field_that_an_older_release_lacked_takes_todays_figure() {
    let (pack, mut recording) = recorded();
    recording["catalog"]["tables"].as_object_mut().unwrap().remove("affinity").unwrap();
    for monster in recording["catalog"]["monsters"].as_object_mut().unwrap().values_mut() {
        monster.as_object_mut().unwrap().remove("speed").unwrap();
    }
    pack.write(FILE, recording.to_string());
    replay(&pack, &[]).ok();
}

#[test]
fn a_bad_replay_is_refused_by_name() {
    let (pack, recording) = recorded();
    let altered = |pointer: &str, value: Value| {
        let mut altered = recording.clone();
        *altered.pointer_mut(pointer).unwrap() = value;
        altered.to_string()
    };
    for (text, cause) in [
        (altered("/version", json!(3)), "version 3"),
        (recording.to_string()[..5000].to_owned(), "damaged"),
        (altered("/catalog/tables/exp_divisors", json!([])), "exp_divisors"),
        (altered("/seed", json!("one")), "damaged"),
        ("[1, 2]".to_owned(), "not a replay"),
    ] {
        pack.write(FILE, text);
        replay(&pack, &[]).fails(1, &[FILE, cause]);
    }
}

#[test]
fn a_fight_that_faults_is_recorded_up_to_the_fault() {
    for hook in ["on_round_end", "on_battle_start", "on_damage"] {
        let pack = Pack::scripted(&format!("hooks {{ {hook} = function() error('boom') end }}"));
        pack.run("fight", &["dummy", "--record", FILE]).fails(1, &["boom", "up to the fault"]);
        replay(&pack, &[]).fails(1, &["verified", "boom", "test/scripts/boss.lua:1"]);
    }
}

#[test]
fn recording_replaces_only_a_replay() {
    let (pack, _) = recorded();
    assert!(pack.run("fight", &["Gimard", "--record", FILE]).ok().stderr.contains("in place of an older replay"));
    pack.run("fight", &["Gimard", "--record", "battle.toml"]).fails(1, &["not a replay"]);
    assert_eq!(std::fs::read_to_string(pack.path().join("battle.toml")).unwrap(), DUMMY);
    pack.run("fight", &["Gimard", "--record", "nowhere/fight.replay"]).fails(1, &["folder does not exist"]);
}

#[test]
fn a_mutated_replay_gives_an_error_or_a_fight() {
    let (pack, recording) = recorded();
    let parts = ["", "/history/entries", "/history", "/opening", "/catalog", "/catalog/monsters/10", "/catalog/heroes"];
    let mut played = 0;
    for seed in 0..140 {
        let mut mutated = recording.clone();
        Mutator::new(seed).damage(mutated.pointer_mut(parts[seed as usize % parts.len()]).unwrap());
        pack.write(FILE, mutated.to_string());
        let ran = replay(&pack, &[]);
        assert!(ran.status == 0 || ran.status == 1 && ran.stderr.contains("error"), "seed {seed}: {}", ran.stderr);
        played += usize::from(!ran.stdout.is_empty());
    }
    assert!((20..130).contains(&played), "{played} of the mutants played");
}
