//! Tests and replays, to and from the prompt.

use super::{BOSS, DUEL, DUMMY_FIGHT, Prompt, piped};
use crate::support::{DUMMY, Pack, Ran, binary};

#[test]
fn an_exported_test_passes_and_fails_once_the_boss_changes() {
    let party = "[[heroes]]\nname = \"noa\"\nlevel = 22\n[[heroes]]\nname = \"vahn\"\nhp = 50\n";
    let pack = Pack::scripted(BOSS).file("duo.toml", party).file("edit.lua", "dummy:damage(100)");
    let flags = ["dummy", "--level", "20", "--party", "duo.toml", "--setup", "edit.lua", "--policy", "fickle"];
    let lines = ":spirit\n:round 2\n:step 2\ndummy:set { state = { ['end'] = noa, [7] = 'a\"\\n]]' } }\n:step 3\n:export-test kept\n";
    piped(&pack, &flags, lines).ok();
    assert!(pack.run("test", &[]).ok().stdout.contains("1 passed"));
    pack.write("battle.toml", DUMMY.replace("60000", "59000"));
    pack.run("test", &[]).fails(1, &["kept.lua", "expected"]);
}

#[test]
fn a_lua_rulesets_fight_is_exported_too() {
    let pack = Pack::scripted(&DUEL.replace("math.random(2)", "1"));
    piped(&pack, &["bout"], ":next\n:order 2\n:run\n:export-test bout\n").ok();
    assert!(pack.run("test", &[]).ok().stdout.contains("1 passed"));
}

#[test]
fn export_replaces_only_its_own_files_and_writes_no_failing_test() {
    let pack = Pack::scripted(BOSS).file("tests/mine.lua", "-- mine");
    piped(&pack, &DUMMY_FIGHT, ":export-test mine\n").fails(1, &["left alone"]);
    assert_eq!(std::fs::read_to_string(pack.path().join("tests/mine.lua")).unwrap(), "-- mine");
    assert!(piped(&pack, &DUMMY_FIGHT, ":export-test a\n:export-test a\n").ok().stderr.contains("in place of"));
    piped(&pack, &["dummy", "--set", "monsters.dummy.hp=9"], ":export-test b\n").fails(1, &["would fail", "--set"]);
    assert!(!pack.path().join("tests/b.lua").exists());
}

#[test]
fn a_failing_test_opens_where_it_failed() {
    let test = "test('it lasts', function()\n  local fight = start('dummy', { level = 9, seed = 4 })\n  \
        fight:play { rounds = 2 }\n  expect(fight.round, 99)\n  fight:play()\nend)";
    let pack = Pack::scripted(BOSS).file("tests/boss.lua", test);
    let mut prompt = Prompt::open(&pack, &["--test", "lasts"]);
    assert!(prompt.greeting.contains("expected 99, got 3"), "{}", prompt.greeting);
    assert_eq!(prompt.say("fight.round, fight.seed, vahn.level"), "3\t4\t9");
    prompt.expect(":why\n:reload\n:rewind 2", &["drew", "Every event so far is the same", "[round 2;"]);
    piped(&pack, &["--test", "it lsats"], "").fails(2, &["did you mean `it lasts`"]);
}

#[test]
fn a_replay_opens_at_any_round_and_reloads_under_todays_pack() {
    let pack = Pack::scripted(BOSS);
    let mut recorder = Prompt::open(&pack, &DUMMY_FIGHT);
    recorder.say("dummy:damage(40)\n:round 2");
    let third = recorder.snapshot();
    recorder.say(":round 3\n:record kept fight.replay");
    let events = |snapshot: &str| snapshot.split("seed 1").next().unwrap().to_owned();

    pack.write("battle.toml", DUMMY.replace("60000", "50000"));
    let mut viewer = Prompt::open(&pack, &["--replay", "kept fight.replay", "--round", "3"]);
    assert_eq!(events(&viewer.snapshot()), events(&third));
    viewer
        .expect(":rewind 6\n:reload", &["was: Dummy arrives with 60000", "now: Dummy arrives with 50000", "[round 6;"]);
    viewer.expect(":open kept fight.replay 2", &["/60000", "[round 2;"]);

    let mut alone = binary(["repl", "kept fight.replay"]);
    let ran = Ran::of(alone.current_dir(pack.path()), "fight.round\n:reload\n").fails(1, &["brought its own packs"]);
    assert!(ran.stdout.ends_with("\n6\n"), "{}", ran.stdout);
}
