//! Orders, and the commands that play on.

use super::{BOSS, DUEL, DUMMY_FIGHT, Prompt, piped};
use crate::support::{Pack, run};

#[test]
fn each_kind_of_order_is_carried_out() {
    let pack = Pack::scripted("");
    let mut prompt = Prompt::open(&pack, &DUMMY_FIGHT);
    let orders = ":arts Somersault\n:item Gala \"Healing Flower\" vahn\n:spell Vera on gala\n:round";
    prompt.expect(orders, &["Vahn: Somersault -> Dummy", "Noa: Vera -> Gala", "Gala: Healing Flower -> Vahn"]);
    let orders = ":spirit\n:arts L dummy\n:order { wait = true }\n:next";
    prompt.expect(orders, &["Vahn: Spirit", "Noa: Attack -> Dummy", "Gala: Wait", "[round 3; Vahn awaits"]);
    prompt.expect(":start Gimard --level 30\n:escape\n:round", &[": Run"]);
}

#[test]
fn a_target_goes_by_its_name_too() {
    let pack = Pack::scripted("hooks { on_battle_start = function(b) b.monsters[1]:set { name = 'Old Post' } end }");
    let mut prompt = Prompt::open(&pack, &DUMMY_FIGHT);
    let orders = ":arts Somersault on old post\n:arts L Old Post\n:round";
    prompt.expect(orders, &["Vahn: Somersault -> Old Post", "Noa: Attack -> Old Post"]);
}

#[test]
fn a_listed_order_is_given_by_its_number() {
    let pack = Pack::scripted("");
    let mut prompt = Prompt::open(&pack, &DUMMY_FIGHT);
    let listed = prompt.say(":orders noa");
    let flower =
        listed.lines().find(|line| line.contains("Healing Flower")).unwrap().split_whitespace().next().unwrap();
    prompt.expect(&format!(":order noa {flower} on gala\n:round"), &["Noa: Healing Flower -> Gala"]);
}

#[test]
fn a_bad_line_says_why_and_costs_nothing() {
    let pack = Pack::scripted(BOSS);
    let mut prompt = Prompt::open(&pack, &DUMMY_FIGHT);
    let before = prompt.snapshot();
    for (line, why) in [
        (":arts LLLLLLLLL", "gauge"),
        (":spell Verra", "did you mean `Vera`"),
        (":spell Vera on dummy", "wrong side"),
        (":item Healing Flower on nao", "did you mean `noa`"),
        (":item", "say which"),
        (":order 999", "see `:orders`"),
        (":order { spirit = ", "unfinished"),
        (":next", "vahn awaits an order"),
        (":step many", "whole number"),
        (":round 0", "from 1"),
        (":run away", "takes nothing"),
        (":statsu", "did you mean `:status`"),
        (":re", "could be"),
        (":start dumy", "did you mean `dummy`"),
        (":until dummy.hpp > 0", "did you mean `hp`"),
        ("dummy:set { state = { f = print } }", "put the function in scripts/ and reload"),
        ("dummy.state.turns = 3", "`state` is a copy"),
    ] {
        prompt.expect(line, &[why]);
        assert_eq!(prompt.snapshot(), before, "{line}");
    }
    prompt.expect(":undo", &["nothing to undo"]);
}

#[test]
fn a_lua_ruleset_is_played_at_each_heros_own_turn() {
    let pack = Pack::scripted(DUEL);
    let mut prompt = Prompt::open(&pack, &["bout"]);
    prompt.expect(":next\n:orders", &["awaits an order", "1  poke", "targets rat"]);
    prompt.expect(":order { poke = 2, target = rat }", &["one poke at a time"]);
    prompt.expect(":order 1\n:next", &["rat takes", "awaits an order"]);
    prompt.expect(":status", &["the floor is sand"]);
    prompt.expect(":why", &["was told by", "boss.lua", " deals "]);
}

#[test]
fn until_stops_at_the_first_turn_that_makes_it_true() {
    let pack = Pack::scripted(BOSS);
    let mut prompt = Prompt::open(&pack, &DUMMY_FIGHT);
    prompt.say(":until dummy.state.turns == 3 -- its third");
    assert_eq!(prompt.say("dummy.state.turns, battle.round, fight:events()[#fight:events()].event"), "3\t3\t\"print\"");
}

#[test]
fn run_plays_the_fight_that_the_fight_command_plays() {
    let pack = Pack::scripted(BOSS).file("edit.lua", "dummy:damage(25000)");
    let flags = ["dummy", "--level", "30", "--seed", "9", "--policy", "fickle", "--setup", "edit.lua"];
    let flags = [&flags[..], &["--set", "monsters.dummy.hp=40000"]].concat();
    let told = piped(&pack, &flags, ":run\n:undo\n:run\n:log\n").ok().stdout;
    assert!(told.ends_with(&pack.run("fight", &flags).ok().stdout), "{told}");
}

#[test]
fn piped_input_has_no_prompts_and_exits_1_if_a_line_failed() {
    let pack = Pack::scripted("");
    let input = "\u{feff}t = {\r\n  1, 'é',\r\n}\r\n\r\nt\r\nprint('\\27[31m')\r\n:quit\r\nerror('unread')";
    assert_eq!(piped(&pack, &[], input).ok().stdout, "{ 1, \"é\" }\n\\u{1b}[31m\n");
    assert_eq!(piped(&pack, &[], ":status\n1 + 1\n").fails(1, &["no fight is open"]).stdout, "2\n");
    piped(&pack, &[], "if true then\n").fails(1, &["ends in the middle"]);
    run(&["repl", "retail", "Gimmard"]).fails(2, &["did you mean"]);
}
