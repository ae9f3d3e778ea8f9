//! The examples of the tutorials and the Lua reference, run as a reader would run them.

use std::fs;
use std::io::Read;
use std::path::Path;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Pack, binary, blocks, heading};

const LEFT_OUT: &str = "...";

fn matches(shown: &[&str], printed: &[&str]) -> bool {
    match shown {
        [] => printed.is_empty(),
        [LEFT_OUT, rest @ ..] => (0..=printed.len()).any(|skipped| matches(rest, &printed[skipped..])),
        [line, rest @ ..] => printed.first() == Some(line) && matches(rest, &printed[1..]),
    }
}

/// Whether the command succeeded, and both of its streams as a terminal shows them.
fn run_in(folder: &Path, arguments: &str) -> (bool, String) {
    let (mut reader, writer) = std::io::pipe().unwrap();
    let mut command = binary(arguments.split(' '));
    let mut child = command.current_dir(folder).stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
    drop(command);
    let mut printed = String::new();
    reader.read_to_string(&mut printed).unwrap();
    (child.wait().unwrap().success(), printed)
}

/// Writes each file of a tutorial and runs each of its commands. The reader's pack must then hold `written_file`.
fn follow_tutorial(page: &str, written_file: &str) {
    let home = TempDir::new().unwrap();
    let mut folder = home.path().to_owned();
    for (language, block) in blocks(page) {
        if language != "console" {
            let (path, before) = match heading(&block).strip_suffix(", at the end") {
                Some(path) => (path, fs::read_to_string(folder.join(path)).unwrap()),
                None => (heading(&block), String::new()),
            };
            fs::write(folder.join(path), before + &block).unwrap();
            continue;
        }
        for exchange in block.split("$ ").skip(1) {
            let (command, shown) = exchange.split_once('\n').unwrap();
            if let Some(inner) = command.strip_prefix("cd ") {
                folder.push(inner);
                continue;
            }
            let (succeeded, printed) = run_in(&folder, command.strip_prefix("bosswright ").unwrap());
            let [shown_lines, printed_lines] = [shown, &printed].map(|text| text.lines().collect::<Vec<_>>());
            assert!(matches(&shown_lines, &printed_lines), "`{command}` printed:\n{printed}");
            assert_eq!(succeeded, !shown.contains("error:"), "`{command}` printed:\n{printed}");
        }
    }
    assert!(folder.join(written_file).exists());
}

#[test]
#[ignore = "slow: it solves and reviews a boss"]
fn the_tutorial_prints_what_it_shows() {
    follow_tutorial("tutorial.md", "tests/storm_ram.lua");
}

#[test]
#[ignore = "slow: it tunes and reviews a boss"]
fn the_jrpg_tutorial_prints_what_it_shows() {
    follow_tutorial("tutorial-jrpg.md", "tests/witch.lua");
}

/// The command that plays a block of the reference, and a line of JSON that only that block can bring about.
fn proof(path: &str) -> (&'static str, Value) {
    match path {
        "scripts/lib/util.lua" | "scripts/caruban.lua" => ("fight Caruban", json!({ "name": "hunting" })),
        "scripts/golem.lua" => ("fight Golem --level 1", json!({ "name": "Earthquake", "round": 3 })),
        "scripts/bounty.lua" => ("fight Gimard --level 3", json!({ "event": "end", "gold": 115 })),
        "scripts/skeleton.lua" => ("fight Skeleton --policy turtle", json!({ "status": "doom" })),
        "tests/skeleton.lua" => ("test", json!({ "passed": true })),
        "wounded.lua" => ("fight Caruban --setup wounded.lua", json!({ "name": "hunting", "round": 1 })),
        _ => panic!("nothing plays the example {path}"),
    }
}

#[test]
fn each_example_of_the_lua_reference_loads_and_plays() {
    let mut examples = blocks("lua.md");
    examples.retain(|(language, _)| language == "lua");
    let (inside, beside): (Vec<_>, Vec<_>) = examples.iter().partition(|(_, block)| heading(block).contains('/'));
    let pack = inside.iter().fold(Pack::named("manual"), |pack, (_, block)| pack.file(heading(block), block));
    assert_eq!(pack.run("check", &[]).ok().stdout, ".: 0 errors, 0 warnings\n");
    beside.iter().for_each(|(_, block)| pack.write(heading(block), block));
    assert!(!examples.is_empty());
    for (_, block) in &examples {
        let (command, wanted) = proof(heading(block));
        let words: Vec<&str> = command.split(' ').chain(["--json"]).collect();
        let ran = pack.run(words[0], &words[1..]).ok();
        let has_all = |line: &Value| wanted.as_object().unwrap().iter().all(|(key, value)| line[key] == *value);
        assert!(ran.json().iter().any(has_all), "`{command}` never printed {wanted}:\n{}", ran.stdout);
    }
}
