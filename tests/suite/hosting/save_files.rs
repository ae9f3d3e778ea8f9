//! `save` never drops progress that its file holds.

use std::path::PathBuf;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::Host;
use crate::support::run;

/// What one victory over Gimard pays.
const PRIZE: i64 = 15;

/// A save that has won one fight.
struct SaveFile {
    folder: TempDir,
}

impl SaveFile {
    fn new() -> SaveFile {
        let file = SaveFile { folder: TempDir::new().unwrap() };
        file.advance();
        file
    }

    fn path(&self) -> PathBuf {
        self.folder.path().join("save.json")
    }

    /// Wins a fight in another process.
    fn advance(&self) {
        run(&["fight", "retail", "Gimard", "--level", "20", "--save", self.path().to_str().unwrap()]).ok();
    }

    fn read(&self, name: &str) -> Value {
        serde_json::from_slice(&std::fs::read(self.folder.path().join(name)).unwrap()).unwrap()
    }

    fn victories(&self) -> i64 {
        self.read("save.json")["party"]["gold"].as_i64().unwrap() / PRIZE
    }

    fn save_request(&self) -> Value {
        json!({ "op": "save", "file": self.path() })
    }
}

fn start(host: &mut Host, key: &str, value: impl serde::Serialize) {
    host.ask(json!({ "op": "start", "fight": "Gimard", key: value }));
}

fn win(host: &mut Host, key: &str, value: impl serde::Serialize) {
    start(host, key, value);
    assert_eq!(host.op("play")["outcome"], "victory");
}

fn resumed_and_won(suspended: &Value) -> Host {
    let mut host = Host::of("retail");
    host.ask(json!({ "op": "resume", "suspended": suspended }));
    host.op("play");
    host
}

#[test]
fn a_resumed_fight_is_saved_to_its_unchanged_file_but_not_over_later_progress() {
    let file = SaveFile::new();
    let mut host = Host::of("retail");
    win(&mut host, "save", file.path());
    start(&mut host, "carry", true);
    let suspended = host.op("suspend")["suspended"].take();

    let mut later = resumed_and_won(&suspended);
    assert_eq!(later.ask(file.save_request())["notes"], Value::Null);
    win(&mut later, "carry", true);
    assert_eq!(later.ask(file.save_request())["notes"], Value::Null);
    assert_eq!(file.victories(), 4);

    resumed_and_won(&suspended).is_refused(file.save_request(), "something else changed it");
    assert_eq!(file.victories(), 4);
}

#[test]
fn a_resumed_fight_that_began_with_no_save_replaces_none() {
    let file = SaveFile::new();
    let mut host = Host::of("retail");
    start(&mut host, "level", 9);
    resumed_and_won(&host.op("suspend")["suspended"]).is_refused(file.save_request(), "was not written");
}

#[test]
fn a_campaign_given_as_data_is_not_saved_over_later_progress() {
    let file = SaveFile::new();
    let mut host = Host::of("retail");
    win(&mut host, "campaign", file.read("save.json"));
    let campaign = host.op("campaign")["campaign"].take();
    win(&mut host, "campaign", campaign);
    assert_eq!(host.ask(file.save_request())["notes"], Value::Null);
    assert_eq!(file.victories(), 3);

    win(&mut host, "carry", true);
    file.advance();
    file.advance();
    host.is_refused(file.save_request(), "something else changed it");
    assert_eq!(file.victories(), 5);
}

#[test]
fn a_campaign_that_a_host_has_edited_is_saved_to_the_file_that_it_came_from() {
    let file = SaveFile::new();
    let mut host = Host::of("retail");
    win(&mut host, "save", file.path());
    let mut campaign = host.op("campaign")["campaign"].take();
    campaign["party"]["gold"] = (10 * PRIZE).into();
    win(&mut host, "campaign", campaign);
    host.ask(file.save_request());
    assert_eq!(file.victories(), 11);
}

#[test]
fn another_campaigns_save_is_kept_beside_the_one_that_replaces_it() {
    let file = SaveFile::new();
    let other_campaign = file.read("save.json");
    let mut host = Host::of("retail");
    win(&mut host, "level", 9);
    let reply = host.ask(file.save_request());
    assert!(reply["notes"][0].as_str().unwrap().ends_with("save.json.1.bak"), "{reply}");
    assert_eq!(file.read("save.json.1.bak"), other_campaign);

    for _ in 0..2 {
        win(&mut host, "carry", true);
        win(&mut host, "carry", true);
        assert_eq!(host.ask(file.save_request())["notes"], Value::Null);
    }
    assert_eq!(file.victories(), 5);
}
