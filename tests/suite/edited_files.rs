//! No command replaces a file that the user has edited, and `solve --out` leaves a pack that loads.

use std::fs;

use crate::repl::piped;
use crate::support::{Pack, Ran};

/// Two fights that auto-play wins with its first blow, so that a search ends at once.
const GAME: &str = r#"
ruleset "swat" {
  next_actor = function(battle) return battle.party[1] end,
  orders = function() return { { swat = true } } end,
  auto = function() return { swat = true } end,
  perform = function(_, battle) battle.monsters[1]:damage(1) end,
}
creature "cook" { ruleset = "swat", hp = 1 }
creature "fly" { ruleset = "swat", hp = 1 }
fight "fly" { ruleset = "swat", party = { "cook" }, monsters = { "fly" } }
fight "gnat" { ruleset = "swat", party = { "cook" }, monsters = { "fly" } }
"#;

/// A file of the pack, and a command that writes it.
type Writer = (&'static str, fn(&Pack) -> Ran);

const WRITERS: [Writer; 4] = [
    ("scripts/solved.lua", |pack| solve(pack, "fly", "scripts/solved.lua")),
    ("tests/kept.lua", |pack| piped(pack, &["fly"], ":export-test kept\n")),
    ("sim.html", |pack| pack.run("sim", &["fly", "--runs", "1", "--html", "sim.html"])),
    ("review.html", |pack| pack.run("review", &["fly", "--html", "review.html"])),
];

fn kitchen() -> Pack {
    Pack::named("test").file("scripts/game.lua", GAME)
}

fn solve(pack: &Pack, fight: &str, file: &str) -> Ran {
    pack.run("solve", &[fight, "--runs", "1", "--out", file])
}

fn text(pack: &Pack, file: &str) -> String {
    fs::read_to_string(pack.path().join(file)).unwrap()
}

#[test]
fn a_written_file_is_replaced_only_while_it_is_unedited() {
    for (file, write) in WRITERS {
        let pack = kitchen();
        write(&pack).ok();
        let written = text(&pack, file);

        let saved_on_windows = format!("\u{feff}{}\r\n", written.replace('\n', "\r\n"));
        pack.write(file, saved_on_windows);
        write(&pack).ok();
        assert_eq!(text(&pack, file), written, "{file}");

        let edited = format!("{written}\n-- mine\n");
        pack.write(file, &edited);
        write(&pack).fails(1, &["has been edited", "left alone"]);
        assert_eq!(text(&pack, file), edited, "{file}");
    }
}

#[test]
fn a_file_with_no_checksum_is_left_alone_with_advice() {
    let from_release_0_1 = [
        "-- Written by `bosswright solve`, which may replace this file for as long as this line is here.\n",
        "-- Written by :export-test, which may replace this file for as long as this line is here.\n",
        "<!DOCTYPE html><html><body><footer>Made by Bosswright from fights.</footer></body></html>",
    ];
    for ((file, write), old_text) in WRITERS.into_iter().zip(from_release_0_1) {
        let pack = kitchen().file(file, old_text);
        write(&pack).fails(1, &["no checksum", "left alone", "delete the file"]);
        assert_eq!(text(&pack, file), old_text);
    }
}

#[cfg(unix)]
#[test]
fn an_edit_made_while_solve_runs_is_kept() {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;

    // Holding the file's lock keeps `solve` waiting between its first check and its write.
    let pack = kitchen();
    let lock = fs::File::create(pack.path().join("scripts/.bosswright-plan.lua.tmp")).unwrap();
    lock.lock().unwrap();
    let mut command = crate::support::binary(["solve", ".", "fly", "--runs", "1", "--out", "scripts/plan.lua"]);
    let mut child = command.current_dir(pack.path()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut notes = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(notes.any(|note| note.contains("waiting for another command")));

    pack.write("scripts/plan.lua", "-- mine");
    drop(lock);
    assert!(notes.any(|note| note.contains("left alone")));
    assert_eq!(child.wait().unwrap().code(), Some(1));
    assert_eq!(text(&pack, "scripts/plan.lua"), "-- mine");
}

#[test]
fn each_solved_policy_takes_the_name_of_its_file() {
    let pack = kitchen();
    for (fight, name) in [("fly", "solved"), ("gnat", "gnat_plan")] {
        let notes = solve(&pack, fight, &format!("scripts/{name}.lua")).ok().stderr;
        assert!(notes.contains(&format!("`--policy {name}`")), "{notes}");
    }
    let rows = pack.run("sim", &["fly", "--runs", "1", "--policy", "solved,gnat_plan", "--json"]).ok().json();
    assert_eq!([&rows[0]["player"], &rows[1]["player"]], ["solved", "gnat_plan"]);
}

#[test]
fn a_policy_that_would_stop_its_pack_from_loading_is_refused_before_the_search() {
    let pack = kitchen().file("scripts/mine.lua", "policy 'plan' { on_turn = function() end }");
    for file in ["scripts/plan.lua", "scripts/mine.luau", "battle.toml"] {
        let refused = solve(&pack, "fly", file).fails(1, &["would not load"]);
        assert_eq!(refused.stdout, "", "{file}");
        assert!(!pack.path().join(file).exists(), "{file}");
    }
    solve(&pack, "fly", "scripts/auto.lua").fails(2, &["means auto-play"]);

    let file_in_another_pack = format!("{}/scripts/plan.lua", pack.arg());
    solve(&kitchen(), "fly", &file_in_another_pack).fails(1, &["would not load"]);
}
