//! Every replay, suspended fight and bundle that a release has written still opens, whole.

use std::io::Read;
use std::path::{Path, PathBuf};

use flate2::read::GzDecoder;
use serde_json::{Value, json};

use crate::support::{Pack, Ran, binary, checkout, run};

/// The fixtures whose names hold `kind`, such as `.replay`.
fn fixtures(kind: &str) -> Vec<PathBuf> {
    let files = walkdir::WalkDir::new(checkout().join("tests/fixtures")).sort_by_file_name();
    let paths = files.into_iter().map(|entry| entry.unwrap().into_path());
    paths.filter(|path| path.file_name().unwrap().to_string_lossy().contains(kind)).collect()
}

fn text_of(path: &Path) -> String {
    if path.extension().unwrap() != "gz" {
        return std::fs::read_to_string(path).unwrap();
    }
    let mut text = String::new();
    GzDecoder::new(std::fs::File::open(path).unwrap()).read_to_string(&mut text).unwrap();
    text
}

/// The number of the rules that this build plays.
fn todays_rules() -> Value {
    let folder = Pack::named("scratch");
    folder.run("fight", &["Gimard", "--record", "new.replay"]).ok();
    serde_json::from_str::<Value>(&text_of(&folder.path().join("new.replay"))).unwrap()["rules"].take()
}

/// Whether each of `stored` is among `shown`, in order and with all of its fields.
fn shows_all(shown: &[Value], stored: &[Value]) -> bool {
    let mut shown = shown.iter();
    stored.iter().all(|event| {
        let fields = event.as_object().unwrap();
        shown.any(|candidate| fields.iter().all(|(key, value)| candidate[key] == *value))
    })
}

#[test]
fn every_released_replay_shows_its_events_and_is_verified_only_under_its_own_rules() {
    let folder = Pack::named("scratch");
    let todays_rules = todays_rules();
    let files = fixtures(".replay");
    assert_eq!(files.len(), 48);
    for file in files {
        let text = text_of(&file);
        let stored: Value = serde_json::from_str(&text).unwrap();
        folder.write("replay", text);
        let ran = Ran::of(binary(["replay", "replay", "--json"]).current_dir(folder.path()), "").ok();
        assert!(shows_all(&ran.json(), stored["events"].as_array().unwrap()), "{}", file.display());
        let rules = stored.get("rules").unwrap_or(&stored["revision"]);
        let expected = if *rules == todays_rules { "verified:" } else { "so it is not verified" };
        assert!(ran.stderr.contains(expected), "{}: {}", file.display(), ran.stderr);
    }
}

#[test]
fn every_released_replay_opens_at_the_prompt_with_a_fight_to_play_on() {
    let folder = Pack::named("scratch");
    for file in fixtures(".replay") {
        folder.write("replay", text_of(&file));
        let ran = Ran::of(binary(["repl", "replay"]).current_dir(folder.path()), ":rewind 1").ok();
        assert!(ran.stdout.contains("[round 1"), "{}: {}", file.display(), ran.stdout);
    }
}

#[test]
fn a_released_replays_packs_and_catalog_come_out_and_load() {
    for name in ["replays/realm-malakor-1", "49f7268/ember-set", "49f7268/jrpg"] {
        let text = text_of(&checkout().join(format!("tests/fixtures/{name}.replay.gz")));
        let stored: Value = serde_json::from_str(&text).unwrap();
        let folder = Pack::named("scratch").file("replay", text);
        let in_folder = |arguments: &[&str]| Ran::of(binary(arguments).current_dir(folder.path()), "").ok();
        in_folder(&["replay", "replay", "--extract", "out"]);
        let pack = format!("out/{}", stored["main"]["label"].as_str().unwrap());
        for (path, text) in stored["main"]["files"].as_object().unwrap() {
            assert_eq!(text_of(&folder.path().join(&pack).join(path)), *text);
        }
        in_folder(&["check", &pack, "--catalog", "out/catalog.toml"]);
    }
}

#[test]
fn every_released_suspended_fight_resumes_and_hands_on_its_campaign() {
    let folder = Pack::named("scratch");
    let todays_rules = todays_rules();
    let files = fixtures(".suspended");
    assert_eq!(files.len(), 6);
    for file in files {
        let text = text_of(&file);
        let stored: Value = serde_json::from_str(&text).unwrap();
        folder.write("suspended", text);
        let requests =
            [json!({ "op": "resume", "file": "suspended" }), json!({ "op": "play" }), json!({ "op": "campaign" })];
        let input: String = requests.iter().map(|request| format!("{request}\n")).collect();
        let lines = Ran::of(binary(["serve", "retail"]).current_dir(folder.path()), &input).ok().json();
        let replies: Vec<&Value> = lines.iter().filter(|line| line["ok"].is_boolean()).collect();
        assert!(replies[0]["round"].is_number(), "{}: {}", file.display(), replies[0]);

        let replayed = &replies[0]["replayed"];
        if stored["replay"]["revision"] == todays_rules {
            assert_eq!(*replayed, json!({ "difference": null, "stopped": null }), "{}", file.display());
        } else {
            assert_eq!(replayed["recorded"]["events"], stored["replay"]["events"], "{}", file.display());
        }
        let campaign = &replies[2]["campaign"];
        let heroes = |campaign: &Value| campaign["party"]["heroes"].as_array().map(Vec::len);
        assert_eq!(heroes(campaign), heroes(&stored["campaign"]), "{}: {}", file.display(), replies[2]);
        assert!(campaign["party"]["gold"].as_i64() >= stored["campaign"]["party"]["gold"].as_i64());
    }
}

#[test]
fn a_released_bundle_plays() {
    let bundle = checkout().join("tests/fixtures/49f7268/jrpg.lxpack");
    assert!(run(&["fight", bundle.to_str().unwrap(), "slime"]).ok().stdout.contains("Victory"));
}
