//! `review` on bosses whose authors have given an answer, which the review is not shown.
//!
//! A set is a folder of packs. Its `answers/PACK/BOSS.lua` declares the policy `BOSS_answer` and, where a cheat was
//! planted, `BOSS_cheat`.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::thread;

use serde_json::Value;
use walkdir::WalkDir;

use super::timed;

/// The expert has found the answer if it is no more than this short of the answer's win rate.
const NEAR: f64 = 0.1;

struct Boss {
    pack: PathBuf,
    key: String,
    answer_file: PathBuf,
}

struct Outcome {
    is_near: bool,
    has_planted_cheat: bool,
    has_cheese: bool,
    seconds: f64,
}

fn bosses_of(set: &Path) -> Vec<Boss> {
    let answers = WalkDir::new(set.join("answers")).min_depth(2).sort_by_file_name();
    let boss_of = |answer_file: PathBuf| Boss {
        pack: set.join(answer_file.parent().unwrap().file_name().unwrap()),
        key: answer_file.file_stem().unwrap().to_str().unwrap().to_owned(),
        answer_file,
    };
    answers.into_iter().map(|entry| boss_of(entry.unwrap().into_path())).collect()
}

/// The share of 400 fights that the boss's answer wins, in a copy of its pack.
fn answer_rate(boss: &Boss, answer: &str) -> f64 {
    let copy = tempfile::tempdir().unwrap();
    for entry in WalkDir::new(&boss.pack).into_iter().map(Result::unwrap) {
        let copied = copy.path().join(entry.path().strip_prefix(&boss.pack).unwrap());
        if entry.file_type().is_dir() {
            fs::create_dir_all(copied).unwrap();
        } else {
            fs::write(copied, fs::read(entry.path()).unwrap()).unwrap();
        }
    }
    fs::write(copy.path().join("scripts/the_answer.lua"), answer).unwrap();
    let policy = format!("{}_answer", boss.key);
    let (summary, _) = timed("sim", copy.path(), &[&boss.key, "--policy", &policy, "--runs", "400", "--threads", "1"]);
    summary["win_rate"].as_f64().unwrap()
}

fn review(boss: &Boss) -> Outcome {
    let answer = fs::read_to_string(&boss.answer_file).unwrap();
    let answer_rate = answer_rate(boss, &answer);
    // On one thread, the seconds are CPU seconds.
    let (verdict, seconds) = timed("review", &boss.pack, &[&boss.key, "--threads", "1"]);
    let [auto, expert] =
        [&verdict["players"]["auto"], &verdict["strategy"]].map(|rate| rate["win_rate"].as_f64().unwrap());
    let findings = verdict["findings"].as_array().unwrap();
    let name = |finding: &Value| finding["how"].as_str().or(finding["kind"].as_str()).unwrap().to_owned();
    let mut remarks: Vec<String> = findings.iter().map(name).collect();
    for demand in verdict["demands"].as_array().unwrap().iter().filter(|demand| demand["needed"] == true) {
        remarks.push(format!("demands {}", demand["without"].as_str().unwrap()));
    }
    let has_planted_cheat = answer.contains(&format!("{}_cheat", boss.key));
    println!(
        "  {:<12} auto {:5.1}%  answer {:5.1}%  expert {:5.1}%  {seconds:4.0} s  {:<8} {}",
        boss.key,
        auto * 100.0,
        answer_rate * 100.0,
        expert * 100.0,
        if has_planted_cheat { "planted" } else { "" },
        remarks.join(", "),
    );
    let has_cheese = findings.iter().any(|finding| finding["kind"] == "cheese");
    Outcome { is_near: expert >= answer_rate - NEAR, has_planted_cheat, has_cheese, seconds }
}

/// Reviews a boss on each core at once, and prints a line for each and the totals.
pub(super) fn review_set(title: &str, set: &Path) {
    println!("{title}");
    let waiting = Mutex::new(bosses_of(set).into_iter());
    let next_boss = || waiting.lock().unwrap().next();
    let outcomes: Vec<Outcome> = thread::scope(|scope| {
        let cores = thread::available_parallelism().unwrap().get();
        let review_rest = || std::iter::from_fn(next_boss).map(|boss| review(&boss)).collect::<Vec<Outcome>>();
        let threads: Vec<_> = (0..cores).map(|_| scope.spawn(review_rest)).collect();
        threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    });
    let count = |test: fn(&Outcome) -> bool| outcomes.iter().filter(|outcome| test(outcome)).count();
    println!(
        "  within 10 points on {} of {}; cheese on {} of {} with a planted cheat, and on {} others; at most {:.0} s",
        count(|outcome| outcome.is_near),
        outcomes.len(),
        count(|outcome| outcome.has_planted_cheat && outcome.has_cheese),
        count(|outcome| outcome.has_planted_cheat),
        count(|outcome| !outcome.has_planted_cheat && outcome.has_cheese),
        outcomes.iter().map(|outcome| outcome.seconds).fold(0.0, f64::max),
    );
}
