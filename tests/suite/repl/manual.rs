//! docs/repl.md is a transcript. Set `UPDATE_TRANSCRIPT=1` to rewrite its output after a change that is meant.

use std::fs::read_to_string;

use super::Prompt;
use crate::support::{Pack, checkout};

const SCRIPT: &str = "scripts/ringer.lua";

#[test]
fn the_manual_is_a_true_transcript() {
    let original = |file: &str| read_to_string(checkout().join("examples/belfry").join(file)).unwrap();
    let files = ["pack.toml", "battle.toml", SCRIPT];
    let pack = files.iter().fold(Pack::named("belfry"), |pack, file| pack.file(file, original(file)));
    let mut prompt = Prompt::open(&pack, &["ringer", "--level", "12"]);
    let page = read_to_string(checkout().join("docs/repl.md")).unwrap();
    let (mut replayed, mut fence, mut removed) = (Vec::new(), "", "");
    for line in page.lines() {
        if line.starts_with("```") {
            fence = line;
        }
        let answer = match (fence, line.split_at_checked(1)) {
            ("```console", _) if line == fence => std::mem::take(&mut prompt.greeting),
            ("```console", Some((">", typed))) => prompt.say(typed.trim()),
            ("```console", _) => continue,
            ("```diff", Some(("-", old))) => {
                removed = old;
                String::new()
            }
            ("```diff", Some(("+", new))) => {
                assert!(original(SCRIPT).contains(removed));
                pack.write(SCRIPT, original(SCRIPT).replace(removed, new));
                String::new()
            }
            _ => String::new(),
        };
        replayed.push(line.to_owned());
        replayed.extend(answer.lines().map(|line| line.replace(".\\", "./").replace('\\', "/")));
    }
    let replayed = replayed.join("\n") + "\n";
    if std::env::var_os("UPDATE_TRANSCRIPT").is_some() {
        std::fs::write(checkout().join("docs/repl.md"), &replayed).unwrap();
    }
    for (number, (written, said)) in (1..).zip(page.lines().zip(replayed.lines())) {
        assert_eq!(written, said, "docs/repl.md:{number}; if this is meant, run again with UPDATE_TRANSCRIPT=1");
    }

    let odds = replayed.lines().filter_map(|line| line.strip_prefix("Auto-play wins ")?.split_once('%'));
    let odds: Vec<f64> = odds.map(|(percent, _)| percent.parse().unwrap()).collect();
    assert!(odds[0] < 25.0 && odds[1] > 75.0, "the page's fix no longer makes the fight fair: {odds:?}");
    pack.run("test", &[]).ok();
    pack.write(SCRIPT, original(SCRIPT));
    pack.run("test", &[]).fails(1, &["mend_has_a_cooldown.lua"]);
}
