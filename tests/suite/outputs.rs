//! Nothing is lost to a wrong path, a second command, a kill or a closed pipe. Every test runs real processes.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Instant;

use serde_json::Value;

use crate::support::{Pack, Ran, binary, of_kind};

/// Counts each fight in the save, and ends it at once.
const COUNTER: &str = "hooks { on_battle_start = function(battle)
  storage.fights = (storage.fights or 0) + 1
  battle:finish('escape')
end }";
const FAULTY: &str = "hooks { on_round_start = function(battle)
  for _ = 1, 500 do battle:emit('noise', { text = ('x'):rep(50) }) end
  error('a fight was played')
end }";
const FIGHT: &str = "fight . dummy --level 30 --json --save save.json";
const WALK: &str = "walk . cave01 --steps 300 --level 30 --json --save save.json";
const SIM: &str = "sim . dummy --level 5..6 --runs 2";

pub fn names_in(folder: &Path) -> Vec<String> {
    let mut names =
        Vec::from_iter(fs::read_dir(folder).unwrap().map(|it| it.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

fn command(pack: &Pack, words: &str) -> Command {
    let mut command = binary(words.split(' '));
    command.current_dir(pack.path());
    command
}

fn run(pack: &Pack, words: &str) -> Ran {
    Ran::of(&mut command(pack, words), "")
}

fn start(pack: &Pack, words: &str) -> Child {
    command(pack, words).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
}

fn await_note(child: &mut Child, part: &str) {
    let mut notes = BufReader::new(child.stderr.as_mut().unwrap()).lines();
    assert!(notes.any(|note| note.unwrap().contains(part)), "no note has {part:?}");
}

fn text(pack: &Pack, path: &str) -> String {
    fs::read_to_string(pack.path().join(path)).unwrap()
}

fn fights_saved(pack: &Pack) -> usize {
    let save: Value = serde_json::from_str(&text(pack, "save.json")).unwrap();
    save["storage"]["test"]["fights"].as_u64().unwrap() as usize
}

#[track_caller]
fn assert_tidy(pack: &Pack) {
    assert_eq!(names_in(pack.path()).iter().find(|name| name.starts_with('.')), None);
}

#[test]
fn a_file_of_another_kind_is_refused_before_any_fight() {
    let pack = Pack::scripted(COUNTER).file("mine.html", "<!DOCTYPE html><p>Mine");
    run(&pack, &format!("{FIGHT} --record a.replay")).ok();
    run(&pack, &format!("{SIM} --html report.html")).ok();
    pack.write("scripts/boss.lua", FAULTY);
    for (words, own) in [(format!("{SIM} --html"), "report.html"), ("fight . dummy --record".to_owned(), "a.replay")] {
        let files = ["battle.toml", "scripts/boss.lua", "save.json", "mine.html", "report.html", "a.replay"];
        for file in files.into_iter().filter(|file| *file != own) {
            let before = text(&pack, file);
            let ran = run(&pack, &format!("{words} {file}")).fails(1, &[file, "left alone"]);
            assert!(!ran.stderr.contains("a fight was played") && ran.stdout.is_empty(), "{ran:?}");
            assert_eq!(text(&pack, file), before);
        }
        run(&pack, &format!("{words} {own}")).fails(1, &["a fight was played"]);
    }
    assert_tidy(&pack);
}

#[test]
fn an_older_report_or_an_empty_file_is_replaced() {
    let pack = Pack::scripted(COUNTER);
    run(&pack, &format!("{SIM} --html new.html")).ok();
    let report = text(&pack, "new.html");
    run(&pack, &format!("{SIM} --seed 9 --html older.html")).ok();
    for older in [String::new(), text(&pack, "older.html")] {
        pack.write("report.html", older);
        run(&pack, &format!("{SIM} --html report.html")).ok();
        assert_eq!(text(&pack, "report.html"), report);
    }
}

#[cfg(unix)]
#[test]
fn a_report_can_go_to_stdout_be_it_a_pipe_or_a_file() {
    let (pack, words) = (Pack::scripted(COUNTER), format!("{SIM} --json --html /dev/stdout"));
    let file = fs::File::create(pack.path().join("out.txt")).unwrap();
    assert!(command(&pack, &words).stdout(file).stderr(Stdio::null()).status().unwrap().success());
    for printed in [run(&pack, &words).ok().stdout, text(&pack, "out.txt")] {
        assert!(["<!DOCTYPE html>", "</html>", "\"win_rate\""].iter().all(|part| printed.contains(part)), "{printed}");
    }
}

#[test]
fn stale_temporary_files_are_cleared_and_one_in_use_is_kept() {
    let pack = Pack::scripted(COUNTER);
    for name in [".bosswright-save.json.tmp", ".bosswright-gone.tmp", ".bosswright-busy.tmp", ".mine.tmp"] {
        pack.write(name, "x".repeat(100_000));
    }
    let busy = fs::File::open(pack.path().join(".bosswright-busy.tmp")).unwrap();
    busy.lock().unwrap();
    run(&pack, FIGHT).ok();
    assert_eq!(fights_saved(&pack), 1);
    assert_eq!(names_in(pack.path())[..3], [".bosswright-busy.tmp", ".mine.tmp", "battle.toml"]);
}

#[test]
fn commands_that_share_a_save_lose_no_fight() {
    let pack = Pack::scripted(COUNTER);
    let play = |words| (0..12).map(|_| of_kind(&run(&pack, words).ok().json(), "end").len()).sum::<usize>();
    let played = std::thread::scope(|scope| {
        [FIGHT, WALK, FIGHT, WALK].map(|words| scope.spawn(move || play(words))).map(|player| player.join().unwrap())
    });
    assert!(played.iter().all(|fights| *fights >= 12), "{played:?}");
    assert_eq!(fights_saved(&pack), played.iter().sum::<usize>());
    assert_tidy(&pack);
}

#[test]
fn a_command_waits_for_the_holder_of_its_save_until_that_is_killed() {
    let pack = Pack::scripted(COUNTER);
    run(&pack, FIGHT).ok();
    // Nothing reads this walk's results, so it stalls with the save in hand.
    let mut endless = command(&pack, &WALK.replace("300", "4000000000"));
    let mut holder = endless.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    await_note(&mut holder, "save.json has a party");
    let mut waiter = start(&pack, FIGHT);
    await_note(&mut waiter, "waiting for another command");
    holder.kill().unwrap();
    assert!(!holder.wait().unwrap().success());
    assert!(waiter.wait().unwrap().success());
    assert_eq!(fights_saved(&pack), 2);
    assert_tidy(&pack);
}

#[test]
fn a_kill_at_any_moment_leaves_a_whole_save() {
    const MOMENTS: u32 = 20;
    let pack = Pack::scripted(COUNTER);
    let began = Instant::now();
    run(&pack, FIGHT).ok();
    let whole_run = began.elapsed();
    for moment in 0..MOMENTS {
        let (before, mut victim) = (fights_saved(&pack), start(&pack, FIGHT));
        if moment % 2 == 0 {
            // The save is in hand once this is said, and about to be written.
            await_note(&mut victim, "save.json has a party");
            std::thread::sleep(whole_run * moment / MOMENTS / 4);
        } else {
            std::thread::sleep(whole_run * moment / MOMENTS);
        }
        victim.kill().unwrap();
        let finished = victim.wait().unwrap().success();
        let after = fights_saved(&pack);
        assert!(after == before + 1 || (after == before && !finished));
        run(&pack, FIGHT).ok();
        assert_eq!(fights_saved(&pack), after + 1);
        assert_tidy(&pack);
    }
}

#[test]
fn a_replay_that_cannot_be_written_leaves_the_save_as_it_was() {
    let pack = Pack::scripted(COUNTER);
    run(&pack, &format!("{FIGHT} --record scripts/../save.json")).fails(2, &["same file"]);
    assert!(!pack.path().join("save.json").exists());
    run(&pack, FIGHT).ok();
    let before = text(&pack, "save.json");
    for record in ["nodir/x", "nodir/", "nodir/.", "scripts", "battle.toml/x", "battle.toml", "./save.json"] {
        let status = if record == "./save.json" { 2 } else { 1 };
        assert_eq!(run(&pack, &format!("{FIGHT} --record {record}")).fails(status, &["error"]).stdout, "", "{record}");
        assert_eq!(text(&pack, "save.json"), before);
        assert_tidy(&pack);
    }
}

#[cfg(unix)]
#[test]
fn a_link_leads_to_the_same_refusals() {
    let pack = Pack::scripted(COUNTER);
    for (target, status, message) in
        [("save.json", 2, "same file"), ("battle.toml", 1, "left alone"), ("link", 1, "cannot")]
    {
        let link = pack.path().join("link");
        std::os::unix::fs::symlink(target, &link).unwrap();
        run(&pack, &format!("{FIGHT} --record link")).fails(status, &[message]);
        assert!(link.is_symlink());
        fs::remove_file(link).unwrap();
    }
}

/// The exit status of a command whose reader has left, with `lines` on stdin for as long as it reads them.
fn status_unread<'a>(pack: &Pack, words: &str, mut lines: impl Iterator<Item = &'a str>) -> Option<i32> {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut child = command(pack, words).stdin(Stdio::piped()).stdout(writer).stderr(Stdio::null()).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    _ = lines.try_for_each(|line| writeln!(input, "{line}"));
    drop(input);
    child.wait().unwrap().code()
}

#[test]
fn a_closed_pipe_changes_no_status() {
    let tests = "for i = 1, 300 do test(('x'):rep(50) .. i, function() expect(i < 300, true) end) end";
    let pack = Pack::scripted(COUNTER).file("tests/many.lua", tests);
    let faulty = Pack::scripted(FAULTY);
    let broken = Pack::scripted(&"print(unknown)\n".repeat(100));
    let plain = Pack::scripted("");
    run(&plain, "fight . dummy --level 5 --record a.replay").ok();
    let cases = [
        (&broken, "check . --json", "", 1),
        (&pack, "test .", "", 1),
        (&pack, "test . x1", "", 0),
        (&plain, "replay a.replay --json", "", 0),
        (&plain, "replay a.replay --json --against . --set monsters.dummy.hp=50000", "", 1),
        (&pack, "sim . dummy --level 1..30 --runs 2 --json --expect-win 90..100", "", 1),
        (&pack, "tune . dummy --vary level --range 1..2 --win 90 --runs 50", "", 1),
        (&faulty, "fight . dummy --json", "", 1),
        (&pack, "repl .", "1 + 1\n2 + 2\nerror('late')", 1),
        (&pack, "repl .", "1 + 1\n2 + 2", 0),
    ];
    for (pack, words, input, status) in cases {
        Ran::of(&mut command(pack, words), input).fails(status, &[]);
        assert_eq!(status_unread(pack, words, input.lines()), Some(status), "{words}");
    }
}

#[test]
fn endless_work_stops_when_its_reader_leaves() {
    let pack = Pack::scripted(COUNTER);
    for (words, line, status) in
        [("serve .", r#"{"op": "state"}"#, 0), ("walk . cave01 --steps 4000000000", "", 0), ("repl .", "1", 1)]
    {
        assert_eq!(status_unread(&pack, words, std::iter::repeat(line)), Some(status), "{words}");
    }
}
