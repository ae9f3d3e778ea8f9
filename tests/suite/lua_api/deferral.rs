//! Long runs of declarations and of tests. Tests are made one at a time, as each is needed, and no script can tell.

use super::{assert_fight_fails, assert_load_fails, on_turn, printed, steps_in_fight};
use crate::support::Pack;

/// `count` lines, with the line's number from 1 in place of each `#`.
fn lines(count: usize, line: &str) -> String {
    (1..=count).map(|number| line.replace('#', &number.to_string()) + "\n").collect()
}

fn heard(before: &str, hook: &str, after: &str) -> Vec<String> {
    let run = lines(40, &format!("hooks {{ on_battle_start = {hook} }}"));
    printed(&Pack::scripted(&format!("{before}\n{run}{after}\n{}", on_turn(""))))
}

#[test]
fn every_declaration_of_every_run_keeps_its_place() {
    let run = |count, name| lines(count, &format!("hooks {{ on_battle_start = function() print('{name}#') end }};"));
    let script = [run(33, "a"), "type T = number\n".into(), run(3, "b"), "local _\n".into(), run(70, "c")];
    let wanted = [lines(33, "a#"), lines(3, "b#"), lines(70, "c#")].concat();
    assert_eq!(printed(&Pack::scripted(&(script.concat() + &on_turn("")))), Vec::from_iter(wanted.lines()));
}

#[test]
fn hooks_share_the_files_locals() {
    assert_eq!(heard("local count = 0", "function() count += 2 ^ 0 print(count) end", "count = 60")[39], "100");
}

#[test]
fn a_block_holds_what_its_names_held_when_it_was_written() {
    let (old, new) = ("function() print('old') end", "function() print('new') end");
    for (before, hook, after) in [
        (format!("local say = {old}"), "say", format!("say = {new}")),
        (format!("local say = {old}"), "say", format!("local say = {new}")),
        (format!("local say = {old}"), "say", "function say() print('new') end".to_owned()),
        (format!("say = {old}"), "say", format!("say = {new}")),
        (format!("local box = {{ say = {old} }}"), "box.say", format!("box.say = {new}")),
        (
            format!("local meta = {{ __unm = function() return {old} end }} local box = setmetatable({{}}, meta)"),
            "-box",
            format!("meta.__unm = function() return {new} end"),
        ),
    ] {
        assert_eq!(heard(&before, hook, &after), ["old"; 40], "{hook} then {after}");
    }
}

#[test]
fn a_declaring_function_of_the_files_own_is_called_at_once() {
    for own in ["local function move(name) count += 1 end", "function move(name) count += 1 end"] {
        let script = format!("local count = 0 {own}\n{}{}", lines(40, "move 'm#'"), on_turn("print(count)"));
        assert_eq!(printed(&Pack::scripted(&script)), ["40"]);
    }
}

#[test]
fn a_file_may_use_the_loaders_names() {
    assert_eq!(heard("local __nth, __defer = 'mine'", "function() print(__nth) end", ""), ["mine"; 40]);
}

#[test]
fn faults_keep_their_lines() {
    let run = lines(40, "hooks { on_battle_start = function() assert(# ~= 29, 'planted') end }");
    assert_fight_fails(&Pack::scripted(&run), &["planted", "boss.lua:29:"]);
    assert_load_fails(&Pack::scripted(&(run + "hooks { on_wav = function() end }")), &["on_wav", "boss.lua:41:9"]);
}

#[test]
fn a_fight_takes_few_steps_for_the_declarations_that_it_does_not_use() {
    let steps = |count| steps_in_fight(&(lines(count, "policy 'p#' { on_turn = function() end }") + &on_turn("")));
    assert!(steps(1000) < steps(0) + 30);
}

#[test]
fn each_test_of_a_long_run_starts_afresh_and_fails_at_its_line() {
    let run = lines(50, "test('t#', function() count += 1 expect({ count, # ~= 37 }, { 1, true }) end)");
    let file = format!("local count = 0 test('first', function() end) local _ {run}local _ test('last', error)");
    let results = Pack::scripted("").file("tests/a.lua", file).run("test", &["--json"]).json();
    let failed = results.iter().filter(|result| result["passed"] == false);
    assert_eq!(Vec::from_iter(failed.map(|result| &result["test"])), ["t37", "last"]);
    assert_eq!([&results[37]["test"], &results[51]["test"]], ["t37", "last"]);
    assert_eq!(results[37]["error"]["line"], 37, "{}", results[37]);
}
