//! The real binary in a pseudo-terminal.

use rexpect::session::{PtySession, spawn_command};

use super::{BOSS, DUMMY_FIGHT, piped};
use crate::support::{Pack, binary};

const PATIENCE_MS: u64 = 60_000;
/// The line editor turns bracketed paste on as it takes the terminal, and off once it has given it back.
const EDITING: &str = "\x1b[?2004h";
const RUNNING: &str = "\x1b[?2004l";

fn open(pack: &Pack) -> PtySession {
    let mut command = binary(["repl", pack.arg()].iter().chain(&DUMMY_FIGHT));
    command.env("TERM", "xterm").env("NO_COLOR", "1").env("XDG_STATE_HOME", pack.path().join(".state"));
    spawn_command(command, Some(PATIENCE_MS)).unwrap()
}

/// Types `keys` at the next prompt, and waits until the line editor has handed the line on.
fn press(terminal: &mut PtySession, keys: &str) {
    terminal.exp_string(EDITING).unwrap();
    terminal.send(keys).unwrap();
    terminal.flush().unwrap();
    terminal.exp_string(RUNNING).unwrap();
}

fn enter(terminal: &mut PtySession, keys: &str, answer: &str) {
    press(terminal, &format!("{keys}\r"));
    terminal.exp_string(answer).unwrap();
}

#[test]
fn tab_completes_commands_actors_fields_and_orders() {
    let pack = Pack::scripted(BOSS);
    let terminal = &mut open(&pack);
    enter(terminal, ":stat\t", "60000/60000");
    enter(terminal, "dum\t.max_h\t + 1", "60001");
    enter(terminal, "battle.monsters[1].max_h\t + 2", "60002");
    enter(terminal, ":item ga\t healing fl\t on no\t", "Vahn awaits");
    enter(terminal, ":arts Somer\t", "Noa awaits");
    enter(terminal, ":spell Ver\t", "no order is awaited");
    enter(terminal, ":history", r#"fight:order("gala", { item = "Healing Flower", target = "noa" })"#);
    terminal.exp_string(r#"fight:order("noa", { spell = "Vera" })"#).unwrap();
}

#[test]
fn unfinished_input_continues_and_ctrl_c_abandons_it() {
    let pack = Pack::scripted(BOSS);
    let terminal = &mut open(&pack);
    press(terminal, "function twice(n)\r");
    press(terminal, "return n * 2 end\r");
    press(terminal, "if true then\r");
    press(terminal, "\x03");
    enter(terminal, "twice(617)", "1234");
}

#[test]
fn ctrl_c_ends_an_endless_loop_and_puts_the_fight_back() {
    let slow = "hooks { on_round_start = function(battle) for _ = 1, battle.round > 1 and 100000 or 0 do end end }";
    let pack = Pack::scripted(slow);
    let terminal = &mut open(&pack);
    // Each turn of the loop plays a whole fight, so that the step limit is minutes away.
    for line in ["dummy:damage(5) while true do start('dummy', { level = 1 }):play() end\r", ":odds 100000000\r"] {
        press(terminal, line);
        terminal.send_control('c').unwrap();
        terminal.exp_string("interrupted; the fight is as it was").unwrap();
        enter(terminal, "dummy.hp + 1", "60001");
    }
}

#[test]
fn past_lines_are_kept_only_from_a_terminal() {
    let pack = Pack::scripted(BOSS);
    let mut command = binary(["repl", pack.arg()]);
    crate::support::Ran::of(command.env("XDG_STATE_HOME", pack.path().join(".state")), "1 + 1\n").ok();
    assert!(!pack.path().join(".state").exists());
    assert_eq!(piped(&pack, &[], "1 + 1\n").ok().stdout, "2\n");

    let first = &mut open(&pack);
    enter(first, "111 * 111", "12321");
    press(first, "\x04");
    first.exp_eof().unwrap();
    enter(&mut open(&pack), "\x1b[A", "12321");
}
