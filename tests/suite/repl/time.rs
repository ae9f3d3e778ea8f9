//! Undo, rewind and reload.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

use super::{BOSS, DUEL, DUMMY_FIGHT, Prompt};
use crate::support::{DUMMY, Pack};

const PLAYS: [&str; 8] = [":step", ":step 3", ":round", ":next", ":auto", ":order 1", ":order 2", "battle:roll(9)"];
const LOOKS: [&str; 6] = [":status", ":why", ":odds 2", ":orders", "math.random()", "battle:pick('lowest_hp')"];

/// Types a random mix of lines, and then checks that those which were not taken back give the same fight alone.
fn only_the_surviving_lines_count(pack: &Pack, arguments: &[&str], own_lines: &[&str]) {
    let (mut undone, mut kept) = (0, 0);
    for seed in 0..8 {
        let mut dice = Pcg32::seed_from_u64(seed);
        let mut pick = |count: usize| dice.next_u32() as usize % count;
        let seed = seed.to_string();
        let arguments = [arguments, &["--seed", &seed]].concat();
        let (mut prompt, mut surviving) = (Prompt::open(pack, &arguments), Vec::new());
        for _ in 0..50 {
            match pick(10) {
                0 => drop(prompt.expect(":reload", &["Every event so far is the same"])),
                1 => drop(prompt.say(LOOKS[pick(LOOKS.len())])),
                2 if !surviving.is_empty() => {
                    let lines = 1 + pick(surviving.len().min(3));
                    prompt.expect(&format!(":undo {lines}"), &["[round"]);
                    surviving.truncate(surviving.len() - lines);
                    undone += lines;
                }
                kind => {
                    let line = if kind < 6 { own_lines[pick(own_lines.len())] } else { PLAYS[pick(PLAYS.len())] };
                    // Only a line that changed the fight says where it now stands.
                    surviving.extend(prompt.say(line).contains("[round").then_some(line));
                }
            }
        }
        let mut straight = Prompt::open(pack, &arguments);
        straight.say(&surviving.join("\n"));
        assert_eq!(prompt.snapshot(), straight.snapshot(), "seed {seed}: {surviving:?}");
        assert_eq!(prompt.say(":round 3"), straight.say(":round 3"), "seed {seed}: {surviving:?}");
        kept += surviving.len();
    }
    assert!(undone > 20 && kept > 80, "the mix was too thin: {undone} lines undone, {kept} kept");
}

#[test]
fn any_mix_of_orders_edits_undos_and_reloads_equals_its_surviving_history() {
    let lines = [
        ":spirit",
        ":arts noa UDU",
        ":item gala Healing Flower on vahn",
        ":spell Vera",
        "dummy:damage(9000)",
        "vahn:add_status('venom') noa:damage(30)",
        "dummy:set { state = { turns = 40 }, attack = { mul = 1.5 } }",
        "battle:summon('Gimard')",
        "dummy:add_turn()",
        "noa:damage(7) fight:play { steps = 2 } error('taken back')",
    ];
    only_the_surviving_lines_count(&Pack::scripted(BOSS), &["dummy", "--level", "20", "--policy", "fickle"], &lines);
}

#[test]
fn the_same_holds_under_a_lua_ruleset() {
    let lines = [":order { poke = 1 } on rat", ":order { poke = 2, target = rat }", "rat:damage(5)", "rat:add_turn()"];
    only_the_surviving_lines_count(&Pack::scripted(DUEL), &["bout"], &lines);
}

#[test]
fn one_undo_takes_back_one_line_and_leaves_the_variables() {
    let pack = Pack::scripted(BOSS);
    let mut prompt = Prompt::open(&pack, &DUMMY_FIGHT);
    prompt.say("boss = dummy\nboss:damage(1)\nfor _ = 1, 3 do boss:damage(10) end\nnote = boss.hp");
    assert_eq!(prompt.say(":undo\nboss.hp, note").lines().last(), Some("59999\t59969"));
    prompt.expect(":undo 2", &["only 1 line can be undone"]);
    prompt.expect(":undo\n:undo", &["nothing to undo"]);
}

#[test]
fn rewind_goes_back_and_forward_and_can_be_undone() {
    let pack = Pack::scripted(BOSS);
    let mut prompt = Prompt::open(&pack, &DUMMY_FIGHT);
    prompt.say(":round 2");
    let third = prompt.snapshot();
    prompt.say(":round 2");
    let fifth = prompt.snapshot();
    prompt.say(":rewind 1\n:rewind 3");
    assert_eq!(prompt.snapshot(), third);
    prompt.say(":undo 2");
    assert_eq!(prompt.snapshot(), fifth);
    prompt.expect(":rewind 2\n:spirit\n:rewind 4", &["the rounds played are 1 to 2"]);
}

#[test]
fn reload_shows_the_first_event_that_differs() {
    let script =
        |word: &str| format!("hooks {{ on_round_start = function(b) if b.round == 3 then print('{word}') end end }}");
    let pack = Pack::scripted(&script("old"));
    let mut prompt = Prompt::open(&pack, &DUMMY_FIGHT);
    prompt.say(":round 4");
    pack.write("scripts/boss.lua", script("new"));
    prompt.expect(":reload", &["in round 3", "was: print: old", "now: print: new", "[round 5;"]);
    prompt.expect(":undo\n:round 2", &["print: new"]);
}

#[test]
fn reload_after_a_rewind_shows_a_difference_in_the_later_rounds() {
    let script =
        |word: &str| format!("hooks {{ on_round_start = function(b) if b.round == 3 then print('{word}') end end }}");
    let pack = Pack::scripted(&script("old"));
    let mut prompt = Prompt::open(&pack, &DUMMY_FIGHT);
    prompt.say(":round 4\n:rewind 2");
    pack.write("scripts/boss.lua", script("new"));
    prompt.expect(":reload", &["in round 3", "was: print: old", "now: print: new", "[round 2;"]);
}

#[test]
fn a_broken_edit_keeps_the_old_code_and_the_fight() {
    let pack = Pack::scripted(BOSS);
    let mut prompt = Prompt::open(&pack, &DUMMY_FIGHT);
    prompt.say(":round 2");
    let before = prompt.snapshot();
    for broken in ["monster 'dummy' {", "hooks { on_round_end = function() error('late') end }"] {
        pack.write("scripts/boss.lua", broken);
        prompt.expect(":reload", &["stay as they were", "boss.lua:1"]);
        assert_eq!(prompt.snapshot(), before);
    }
    prompt.expect(":round", &["print: roll"]);
}

#[test]
fn reload_stops_at_an_order_that_is_now_illegal_and_can_try_again() {
    let pack = Pack::scripted("");
    let mut prompt = Prompt::open(&pack, &DUMMY_FIGHT);
    prompt.say(":round\n:spell Vera\n:round 2");
    let before = prompt.snapshot();
    pack.write("scripts/boss.lua", "hooks { on_round_end = function(battle) battle.party[1]:set { mp = 0 } end }");
    prompt.expect(":reload", &["Stopped in round 2 of 4: the order for vahn is now illegal: Vera costs", "[round 2;"]);
    pack.write("scripts/boss.lua", "");
    prompt.say(":reload");
    assert_eq!(prompt.snapshot(), before);
}

#[test]
fn the_level_chosen_for_the_user_outlasts_a_reload() {
    let pack = Pack::scripted("");
    let mut prompt = Prompt::open(&pack, &["dummy"]);
    let level = prompt.say("vahn.level");
    pack.write("battle.toml", DUMMY.replace("hp = 60000", "hp = 50").replace("attack = 10", "attack = 11"));
    assert_ne!(Prompt::open(&pack, &["dummy"]).say("vahn.level"), level);
    prompt.expect(":reload\ndummy.max_hp", &["50"]);
    assert_eq!(prompt.say("vahn.level"), level);
}

#[test]
fn a_fault_leaves_the_fight_as_it_was_before_the_line() {
    let pack = Pack::scripted("hooks { on_round_start = function(battle)\n  assert(battle.round < 4, 'boom')\nend }");
    let mut prompt = Prompt::open(&pack, &DUMMY_FIGHT);
    prompt.say(":round");
    let before = prompt.snapshot();
    for line in [":run", "dummy:damage(1) fight:play()", "pcall(fight.play, fight)", ":until false", ":odds 5"] {
        prompt.expect(line, &["boom", "boss.lua:2", "round 4"]);
        assert_eq!(prompt.snapshot(), before, "{line}");
    }
    prompt.expect("dummy:damage(1) while true do end", &["step limit"]);
    assert_eq!(prompt.snapshot(), before);
}
