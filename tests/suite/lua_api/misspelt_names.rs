//! The names in actions, rates and helpers that `check` finds in code that has not run.

use super::{assert_load_fails, assert_mentions, jrpg};
use crate::support::Pack;

/// A script with `body` on line 2.
fn on_damage(monster: &str, body: &str) -> String {
    format!("monster '{monster}' {{ on_damage = function(self, battle, hit)\n{body}\nend }}")
}

#[track_caller]
fn assert_clean(pack: &Pack) {
    let ran = pack.run("check", &[]).ok();
    assert_mentions(&(ran.stdout + &ran.stderr), &["0 errors, 0 warnings"]);
}

#[test]
fn a_misspelt_name_in_a_jrpg_is_an_error_at_its_line() {
    for (body, advice) in [
        ("print(hit.action.skill == 'frie')", "did you mean `fire`"),
        ("print('Blaez' ~= hit.action.name)", "did you mean `Blaze`"),
        ("local action = hit.action print(action.item == 'poton')", "did you mean `potion`"),
        ("local skill = hit.action and hit.action.skill print(skill == 'frie')", "did you mean `fire`"),
        ("print(hit.action.kind == 'spel')", "did you mean `spell`"),
        ("print(self.last_action == 'blaze')", "did you mean `Blaze`"),
        ("for _, order in self:orders() do print(order.skill == 'frie') end", "did you mean `fire`"),
        ("self:react { skill = 'frie' }", "did you mean `fire`"),
        ("self:react { skil = 'fire' }", "did you mean `skill`"),
        ("self:react { attack = 0, target = hit.source }", "write `attack = true`"),
        ("self:set { state = { rates = { fier = 3 } } }", "did you mean `fire`"),
        ("self.state.rates = { ['poisn'] = 0 }", "did you mean `poison`"),
        ("self.state.rates.fier = 3", "did you mean `fire`"),
    ] {
        assert_load_fails(&jrpg(&on_damage("boss", body)), &[advice, "boss.lua:2:"]);
    }
}

#[test]
fn phases_action_hooks_and_a_game_block_are_checked_too() {
    for script in [
        "monster 'boss' { phases = { { state = { rates = { fier = 2 } } } } }",
        "hooks { can_use = function(self, battle, action) return action.skill ~= 'frie' end }",
        "local jrpg = require 'bosswright/jrpg'
         local function unused() jrpg.game 'h' { on_action = function(_, _, used) print(used.skill == 'frie') end } end",
    ] {
        assert_load_fails(&jrpg(script), &["did you mean `fire`"]);
    }
}

#[test]
fn a_misspelt_name_in_legaia_is_an_error() {
    for (body, nearest) in [
        ("print(hit.action.name == 'Gimar')", "Gimard"),
        ("print(hit.action.item == 'healing leaf')", "Healing Leaf"),
        ("print(hit.action.name == 'Somersault + Somersalt')", "Somersault"),
    ] {
        assert_load_fails(&Pack::scripted(&on_damage("dummy", body)), &[&format!("did you mean `{nearest}`")]);
    }
}

#[test]
fn a_comparison_that_never_holds_is_a_warning() {
    for (body, warning) in [
        ("print(self.labels.count == 1)", "a label is text"),
        ("print(2 ~= self.labels['count'])", "a label is text"),
        ("print(hit.action.skill == 'thunder')", "unknown skill `thunder`"),
    ] {
        let ran = jrpg(&on_damage("boss", body)).run("check", &[]).ok();
        assert_mentions(&(ran.stdout + &ran.stderr), &[warning, "boss.lua:2:", "0 errors, 1 warning"]);
    }
}

#[test]
fn right_names_draw_no_complaint() {
    let body = "local action = hit.action
        print(action.skill == 'fire', action.name == 'Blaze', action.name == 'Guard', action.name == 'Wait')
        print(action.kind == 'charge', action.actor.name == 'anyone', self.labels.count == '1')
        self:react { attack = true, hits = 2, target = 'random' }
        self:set { state = { rates = { fire = 2, poison = 0 } } }
        local shop = { rates = { gold = 2 }, name = 'x' } print(shop.name == 'Blaez')";
    assert_clean(&jrpg(&on_damage("boss", body)));
    let own_rates = "self.state.rates = { anything = 1 } print(hit.action.name == 'Attack')";
    assert_clean(&Pack::scripted(&on_damage("dummy", own_rates)));
}

#[test]
fn a_hook_is_followed_into_its_helpers() {
    let test = "print(blow.action.skill == 'frie')";
    for (helpers, call) in [
        (format!("local function look(blow) {test} end"), "look(hit)"),
        (format!("local look = function(_, blow) {test} end"), "look(1, hit)"),
        (format!("function outer(any) inner(any) end function inner(blow) {test} end"), "outer(hit)"),
        (format!("local brain = {{}} function brain.look(blow) {test} end"), "brain.look(hit)"),
    ] {
        assert_load_fails(&jrpg(&(helpers + " " + &on_damage("boss", call))), &["did you mean `fire`", "boss.lua:1:"]);
    }
    for script in [
        "local function choose() return { skill = 'frie' } end hooks { on_turn = function() return choose() end }",
        "local brain = {} function brain.think() return { skill = 'frie' } end hooks { on_turn = brain.think }",
    ] {
        assert_load_fails(&jrpg(script), &["did you mean `fire`"]);
    }
}

#[test]
fn a_helper_that_may_be_given_anything_is_left_alone() {
    let helpers = "local function size(thing) return thing.width end
        local brain = {} function brain.size(thing) return thing.width end ";
    for body in [
        "size(self) size { width = 1 }",
        "size(self) pcall(size, {})",
        "local function size(thing) return thing.hp end size(self)",
        "brain.size(self) print(brain)",
        "brain.size(self) brain['size'] {}",
    ] {
        assert_clean(&jrpg(&(helpers.to_owned() + &on_damage("boss", body))));
    }
}
