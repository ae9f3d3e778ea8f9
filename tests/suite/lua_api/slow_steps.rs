//! Runaway scripts whose steps are slow. Each would take many minutes to reach the step limit.

use super::{assert_fight_fails, assert_load_fails, assert_turn_fails, on_turn, printed};
use crate::support::Pack;

const TIME_LIMIT: &str = "past the time limit";
const DIGITS: &str = "local digits = ('0'):rep(1e6)";

#[test]
fn comparing_long_text_for_ever_cannot_be_caught() {
    let body = "local a, b = digits .. 'a', digits .. 'b' \
        while true do pcall(function() while a < b and a <= b and b > a do end end) end";
    assert_turn_fails(&format!("{DIGITS} {body}"), TIME_LIMIT);
}

#[test]
fn converting_long_text_for_ever_stops_the_load() {
    assert_load_fails(&Pack::scripted(&format!("{DIGITS}\nwhile digits + 1 do end")), &[TIME_LIMIT, "boss.lua:2:"]);
}

#[test]
fn time_adds_up_over_the_hooks_of_a_fight() {
    let script = format!("{DIGITS} hooks {{ on_round = function()\nfor _ = 1, 500 do local _ = -digits end end }}");
    assert_fight_fails(&Pack::scripted(&script), &[TIME_LIMIT, "on_round"]);
}

#[test]
fn a_slow_test_fails_alone() {
    let tests = format!("{DIGITS} test('slow', function() while -digits do end end) test('next', function() end)");
    let ran = Pack::scripted("").file("tests/a.lua", tests).run("test", &[]).fails(1, &[TIME_LIMIT]);
    assert!(ran.stdout.contains("1 passed, 1 failed"), "{ran:?}");
}

#[test]
fn sorting_long_text_counts_its_length() {
    let body = "local list = table.create(1e4, digits .. 'a') \
        table.move(table.create(5e3, digits .. 'b'), 1, 5e3, 1, list) table.sort(list)";
    assert_turn_fails(&format!("{DIGITS} {body}"), "step limit");
}

#[test]
fn a_script_that_uses_long_text_and_most_of_its_steps_is_left_alone() {
    let body = "local sum = digits + 0 for step = 1, 4.5e6 do sum += step % 2 end print(sum)";
    assert_eq!(printed(&Pack::scripted(&on_turn(&format!("{DIGITS} {body}")))), ["2250000"]);
}
