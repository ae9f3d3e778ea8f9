//! Recording fights, and playing the recordings.

use serde_json::{Value, json};

use crate::mutation::Mutator;
use crate::repl::{BOSS, DUEL, DUMMY_FIGHT, piped};
use crate::support::{DUMMY, Pack, Ran, binary, run};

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
fn a_bad_replay_is_refused_by_name() {
    let (pack, recording) = recorded();
    let altered = |pointer: &str, value: Value| {
        let mut altered = recording.clone();
        *altered.pointer_mut(pointer).unwrap() = value;
        altered.to_string()
    };
    for (text, cause) in [
        (altered("/version", json!(5)), "version is 5"),
        (recording.to_string()[..2000].to_owned(), "damaged"),
        (altered("/seed", json!("one")), "damaged: seed"),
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
    let parts = ["", "/history/entries", "/history", "/opening", "/events", "/main", "/opening/party"];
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

fn events_in(recording: &Value) -> Vec<Value> {
    recording["events"].as_array().unwrap().clone()
}

#[test]
fn a_replay_holds_every_event_and_no_catalog_that_its_fight_does_not_read() {
    let pack = Pack::scripted(DUEL).file("figures.toml", "[monsters.10]\nspeed = 200\n");
    for (fight, has_catalog) in [("bout", false), ("Gimard", true)] {
        let played = pack.run("fight", &[fight, "--record", FILE, "--catalog", "figures.toml", "--json"]).ok();
        let recording: Value = serde_json::from_str(&read(&pack)).unwrap();
        assert_eq!(events_in(&recording), played.json());
        assert_eq!(recording["catalog"].is_string(), has_catalog);
    }
}

#[test]
fn verifying_compares_every_field_and_still_shows_the_stored_events() {
    let (pack, mut recording) = recorded();
    recording["events"][0]["max_hp"] = json!(1);
    pack.write(FILE, recording.to_string());
    let ran = replay(&pack, &["--json"]).fails(1, &["no longer plays as recorded", "max_hp 1"]);
    assert_eq!(ran.json(), events_in(&recording));
}

#[test]
fn a_replay_of_other_rules_is_watched_though_its_packs_no_longer_load() {
    let (pack, mut recording) = recorded();
    recording["rules"] = json!(99);
    recording["main"]["files"]["scripts/boss.lua"] = json!("no_longer_allowed()");
    pack.write(FILE, recording.to_string());
    let watched = replay(&pack, &["--json"]).fails(0, &["recorded under rules 99", "not verified"]);
    assert_eq!(watched.json(), events_in(&recording));
    replay(&pack, &["--try"]).fails(1, &["no_longer_allowed"]);

    let prompt = Ran::of(binary(["repl", FILE]).current_dir(pack.path()), "").ok();
    assert!(prompt.stdout.contains("Victory") && prompt.stdout.contains("cannot begin"), "{}", prompt.stdout);
}

#[test]
fn orders_that_play_the_same_under_other_rules_are_not_called_verified() {
    let (pack, mut recording) = recorded();
    recording["rules"] = json!(1);
    pack.write(FILE, recording.to_string());
    let tried = replay(&pack, &["--try"]).fails(0, &["not verified", "give the same"]);
    assert!(!tried.stderr.contains("verified:"), "{}", tried.stderr);
}

#[test]
fn extracted_packs_play_the_recorded_fight_and_replace_nothing() {
    let pack = Pack::scripted(BOSS).file("figures.toml", "[monsters.10]\nspeed = 200\n");
    pack.run("fight", &["dummy", "--record", FILE, "--catalog", "figures.toml", "--set", "monsters.dummy.hp=900"]).ok();
    let command = replay(&pack, &["--extract", "out"]).ok().stdout;
    assert_eq!(std::fs::read_to_string(pack.path().join("out/test/scripts/boss.lua")).unwrap(), BOSS);
    Ran::of(binary(command.split_whitespace().skip(1)).current_dir(pack.path()), "").fails(0, &["verified"]);
    replay(&pack, &["--extract", "out"]).fails(1, &["already exists"]);
}

#[test]
fn extracting_writes_nothing_outside_its_folder() {
    let (pack, recording) = recorded();
    for (label, path) in [("test", "../../escaped.lua"), ("..", "escaped.lua"), ("", "escaped.lua")] {
        let mut forged = recording.clone();
        forged["main"]["label"] = json!(label);
        forged["main"]["files"][path] = json!("");
        pack.write(FILE, forged.to_string());
        replay(&pack, &["--extract", "out"]).fails(1, &["not a path in a pack"]);
        assert!(!pack.path().join("out").exists() && !pack.path().join("escaped.lua").exists());
    }
}

#[test]
fn a_recordings_sets_hold_through_a_reload_and_beside_other_sets() {
    let pack = Pack::scripted(BOSS);
    pack.run("fight", &["dummy", "--record", FILE, "--set", "monsters.dummy.hp=900"]).ok();
    let reloaded = piped(&pack, &["--replay", FILE], ":reload\n:start\n:reload\nprint(dummy.max_hp)").ok();
    assert_eq!(reloaded.stdout.matches("Every event so far is the same").count(), 2, "{}", reloaded.stdout);
    assert!(reloaded.stdout.ends_with("900\n") && reloaded.stderr.contains("keeps the recording's --set"));

    replay(&pack, &["--against", ".", "--set", "monsters.dummy.name=Dummy"]).ok();
    replay(&pack, &["--against", ".", "--set", "monsters.dummy.hp=901"]).fails(1, &["now: Dummy arrives with 901 HP"]);
}
