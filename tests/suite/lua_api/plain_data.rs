//! What is said when a value does not survive being made plain data.

use super::{assert_mentions, on_turn};
use crate::support::{Pack, Ran, binary};

fn warnings(ran: &Ran) -> Vec<&str> {
    ran.stderr.lines().filter(|line| line.starts_with("warning:")).collect()
}

fn saving(body: &str) -> Ran {
    Pack::scripted(&on_turn(body)).run("fight", &["dummy", "--save", "run.json"]).ok()
}

#[test]
fn a_metatable_in_storage_gets_a_warning_with_its_key() {
    let ran = saving("storage.pets = { {}, setmetatable({ age = 1 }, {}) }");
    let [warning] = warnings(&ran)[..] else { panic!("{ran:?}") };
    assert_mentions(warning, &["`storage.pets[2]` has a metatable", "pack `test`"]);
}

#[test]
fn one_table_under_two_keys_gets_one_warning_with_both() {
    let ran = saving("storage.best = { gear = {} } storage.pets = { storage.best }");
    let [warning] = warnings(&ran)[..] else { panic!("{ran:?}") };
    assert_mentions(warning, &["`storage.best` and `storage.pets[1]` are one table"]);
}

#[test]
fn plain_storage_gets_no_warning() {
    assert_eq!(warnings(&saving("storage.a, storage.b = { {} }, { {} }")), [""; 0]);
}

#[test]
fn a_walk_gives_each_warning_once() {
    let script = "hooks {
      on_encounter = function() storage.seen = setmetatable({}, {}) end,
      on_battle_end = function() storage.fought = setmetatable({}, {}) end,
    }";
    let overlay = Pack::named("tally").file("scripts/tally.lua", script);
    let ran = crate::support::run(&["walk", "ember", "foundry", "--steps", "300", "--with", overlay.arg()]).ok();
    let [seen, fought] = warnings(&ran)[..] else { panic!("{ran:?}") };
    assert_mentions(seen, &["storage.seen"]);
    assert_mentions(fought, &["storage.fought"]);
}

#[test]
fn the_prompt_names_an_argument_as_the_api_does() {
    let pack = Pack::scripted("");
    for (line, refusal) in [
        ("dummy:damage(0 / 0)", "`amount` is not a number"),
        ("dummy:heal(1, { source = print })", "`options.source` is a function"),
        ("dummy:set { hp = 1 / 0 }", "`changes.hp` is infinite"),
        ("battle:give('Healing Leaf', 1 / 0)", "`count` is infinite"),
        ("fight:order(vahn, { attack = 0 / 0 })", "`action.attack` is not a number"),
        ("start('dummy', { level = 0 / 0 })", "`options.level` is not a number"),
        ("dummy:flee(0 / 0)", "`argument` is not a number"),
    ] {
        let ran = Ran::of(&mut binary(["repl", pack.arg(), "dummy"]), line);
        assert_mentions(&(ran.stdout + &ran.stderr), &[refusal]);
    }
}
