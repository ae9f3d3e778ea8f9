//! How well and how quickly `solve` and `review` work, as whole commands on every core.
//!
//! `cargo bench --bench solve` measures this build, and `cargo bench --bench solve -- PROGRAM` another.
//! `PARTS=puzzles,reference,fresh,others` chooses among its parts.

#![allow(
    clippy::disallowed_methods,
    clippy::disallowed_names,
    clippy::from_iter_instead_of_collect,
    reason = "these house rules of style are for the product's code"
)]

mod answered;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use flate2::read::GzDecoder;
use serde_json::Value;

const ONE_TRICK: [&str; 7] = ["herald", "totem", "hunter", "doubles", "moss", "bellows", "metronome"];
const SEVERAL_RULES: [&str; 4] = ["prism", "trinity", "dancer", "court"];
const REFERENCE_PUZZLES: [&str; 5] = ["mist", "warband", "bomb", "sponge", "lich"];

fn checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Ember as the first release had it, from a replay that carries it.
fn write_released_ember(folder: &Path) {
    let replay = File::open(checkout("tests/fixtures/replays/ember-kiln_tyrant.replay.gz")).unwrap();
    let mut replay: Value = serde_json::from_reader(GzDecoder::new(replay)).unwrap();
    fs::create_dir(folder.join("scripts")).unwrap();
    for (path, text) in serde_json::from_value::<BTreeMap<String, String>>(replay["main"]["files"].take()).unwrap() {
        fs::write(folder.join(path), text).unwrap();
    }
}

/// The command's JSON, and the seconds that it took.
fn timed(command: &str, pack: &Path, arguments: &[&str]) -> (Value, f64) {
    let program = std::env::args().skip(1).find(|argument| !argument.starts_with("--"));
    let mut run = Command::new(program.as_deref().unwrap_or(env!("CARGO_BIN_EXE_bosswright")));
    let began = Instant::now();
    let output = run.arg(command).arg(pack).args(arguments).arg("--json").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    (serde_json::from_slice(&output.stdout).unwrap(), began.elapsed().as_secs_f64())
}

fn solve(title: &str, pack: &Path, fights: &[&str], flags: &[&str]) {
    println!("{title}");
    for fight in fights {
        let (solved, seconds) = timed("solve", pack, &[&[*fight], flags].concat());
        let [auto, expert] = [&solved["auto"], &solved].map(|it| it["win_rate"].as_f64().unwrap() * 100.0);
        let (rules, fights) = (solved["rules"].as_array().unwrap().len(), solved["fights"].to_string());
        println!(
            "  {fight:<12} auto {auto:5.1}%  solved {expert:5.1}%  {rules} rules  {fights:>7} fights  {seconds:5.1} s"
        );
    }
}

fn puzzles() {
    let (own, reference, level) = (checkout("benches/solve/puzzles"), checkout("../shared/puzzles"), ["--level", "22"]);
    let ember = tempfile::tempdir().unwrap();
    write_released_ember(ember.path());
    solve("One trick", &own, &ONE_TRICK, &level);
    solve("Several rules, or an order for each hero", &own, &SEVERAL_RULES, &level);
    solve("No trick, at too low a level", ember.path(), &["kiln_tyrant"], &["--level", "16"]);
    if reference.exists() {
        solve("The reference puzzles", &reference.join("legaia"), &REFERENCE_PUZZLES, &level);
        solve("Under a Lua ruleset", &reference.join("duel"), &["giant"], &[]);
    } else {
        println!("skipped: the reference puzzles need ../shared");
    }
}

fn reference_bosses() {
    let set = checkout("../shared/bosses");
    if set.exists() {
        answered::review_set("The twenty reference bosses", &set);
    } else {
        println!("skipped: the reference bosses need ../shared");
    }
}

fn others() {
    let (_, seconds) = timed("review", Path::new("realm"), &["hounds", "--threads", "1"]);
    println!("`review realm hounds` takes {seconds:.1} CPU s");
    let saltmarch = checkout("../shared/trials/saltmarch");
    if saltmarch.exists() {
        let party = saltmarch.join("finale-party.toml");
        let (summary, _) = timed("sim", &saltmarch, &["finale", "--party", party.to_str().unwrap(), "--runs", "1000"]);
        println!("Auto-play wins {:.1}% of Saltmarch's finale", summary["win_rate"].as_f64().unwrap() * 100.0);
    }
}

fn main() {
    let fresh_bosses = || answered::review_set("The ten fresh bosses", &checkout("benches/solve/fresh"));
    let parts: [(&str, fn()); 4] =
        [("puzzles", puzzles), ("reference", reference_bosses), ("fresh", fresh_bosses), ("others", others)];
    let chosen = std::env::var("PARTS").ok();
    for (name, run) in parts {
        if chosen.as_ref().is_none_or(|chosen| chosen.split(',').any(|part| part == name)) {
            run();
        }
    }
}
