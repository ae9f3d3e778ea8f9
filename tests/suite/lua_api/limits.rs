//! Each limit stops a fight, and says which it is.

use super::{assert_fight_fails, assert_load_fails, assert_mentions, assert_turn_fails, on_turn, printed};
use crate::support::Pack;

const STEP_LIMIT: &str = "step limit of 5000000 for one callback";

#[test]
fn an_endless_loop_stops_wherever_it_hides() {
    for body in [
        "repeat until battle.round < 0",
        "while true do pcall(function() while true do end end) end",
        "xpcall(function() while true do end end, function() while true do end end)",
        "while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
        "coroutine.wrap(function() while true do end end)()",
        "table.sort({ 3, 2, 1 }, function() while true do end end)",
    ] {
        assert_turn_fails(body, STEP_LIMIT);
    }
}

#[test]
fn an_endless_loop_in_a_timeline_stops_at_its_line() {
    let pack = Pack::scripted(
        "monster 'dummy' { timeline = function(self)\nself:act { wait = true }\nwhile true do end end }",
    );
    assert_fight_fails(&pack, &[STEP_LIMIT, "boss.lua:3:", "timeline of dummy", "round 2"]);
}

#[test]
fn an_endless_loop_at_file_level_stops_the_load() {
    assert_load_fails(&Pack::scripted("\nwhile true do end"), &[STEP_LIMIT, "boss.lua:2:"]);
}

#[test]
fn a_flood_of_declarations_stops_the_load() {
    assert_load_fails(&Pack::scripted("for _ = 1, 9000 do hooks {} end"), &["step limit", "boss.lua"]);
}

#[test]
fn one_call_that_does_much_work_counts_as_many_steps() {
    for body in [
        "local a = ('a'):rep(40) a:find(('a?'):rep(40) .. a .. 'b')",
        "table.move({}, 1, 2e9, 2)",
        "local a = ('a'):rep(1e6) a:find(('a'):rep(5e5) .. 'b', 1, true)",
        "local t = table.create(1e5, 1) for _ = 1, 1e3 do table.sort(t) end",
        "for _ = 1, 1e5 do unpack({}, 1, 7000) end",
        "for _ = 1, 1e5 do pcall(error) end",
        "for _ = 1, 1e5 do battle.party[1]:orders() end",
        "local t = table.create(5e4, 1) for _ = 1, 1e2 do pcall(self.set, self, { hp = t }) end",
    ] {
        assert_turn_fails(body, STEP_LIMIT);
    }
}

#[test]
fn a_fight_has_a_step_limit_of_its_own() {
    let pack = Pack::scripted("hooks { on_round = function()\nstring.byte('', 1, 1.6e7) end }");
    assert_fight_fails(&pack, &["step limit of 25000000 for one fight", "boss.lua:2:"]);
}

#[test]
fn deep_recursion_stops() {
    assert_turn_fails("local function dive() return 1 + dive() end dive()", "limit on nested calls");
    assert_turn_fails("local function dive() ('a'):gsub('a', dive) end dive()", "limit on nested calls");
}

#[test]
fn the_memory_limit_cannot_be_caught() {
    for body in [
        "local _ = ('x'):rep(2 ^ 30)",
        "pcall(string.rep, 'x', 2 ^ 30)",
        "pcall(function() local s = 'x' while true do s = s .. s end end)",
        "coroutine.resume(coroutine.create(function() return table.create(2 ^ 24) end))",
        "pcall(coroutine.wrap(function() return table.create(2 ^ 24) end))",
    ] {
        assert_fight_fails(&Pack::scripted(&on_turn(body)), &["memory limit of 64 MiB", "on_turn of dummy"]);
    }
}

#[test]
fn churning_through_memory_stops() {
    let pack = Pack::scripted(&on_turn("local s = ('x'):rep(1e5) while true do local _ = s .. 'y' end"));
    assert_fight_fails(&pack, &["memory limit of 512 MiB allocated"]);
}

#[test]
fn output_is_limited() {
    for body in ["print(line)", "battle:say { text = line }", "battle:emit('note', { line = line })"] {
        assert_turn_fails(&format!("local line = ('x'):rep(999) while true do {body} end"), "output limit of 1 MiB");
    }
    let pack = Pack::scripted("hooks { on_round = function(self)\nfor _ = 1, 5e4 do self:heal(0) end end }");
    assert_fight_fails(&pack, &["output limit of 200000 events", "boss.lua:2:"]);
    assert_turn_fails("self:set { name = ('<name>'):rep(99) }", "limit of 256 bytes");
    assert_turn_fails("for key = 1, 17 do self:label(tostring(key), 'x') end", "limit of 16 labels");
}

#[test]
fn a_huge_error_message_is_cut_short() {
    let ran = Pack::scripted(&on_turn("error(('é'):rep(1e6))")).run("fight", &["dummy"]).fails(1, &["éé..."]);
    assert!(ran.stderr.len() < 10_000);
}

#[test]
fn reflected_damage_ends_at_the_depth_limit_and_lists_the_cycle() {
    let pack = Pack::scripted(
        "status 'thorns' { on_damage = function(self, battle, hit) hit.source:damage(1, { source = self }) end }
         monster 'dummy' {
           on_arrive = function(self, battle) for _, hero in battle.party do hero:add_status('thorns') end end,
           on_damage = function(self, battle, hit) pcall(hit.source.damage, hit.source, 1, { source = self }) end,
         }",
    );
    let cycle =
        ["depth limit of 16", "on_damage of status thorns (", "boss.lua:1)", "on_damage of dummy (", "boss.lua:4)"];
    assert_fight_fails(&pack, &cycle);
}

#[test]
fn hooks_nest_to_depth_16() {
    let pack = Pack::scripted(
        "local depth = 0
         monster 'dummy' { on_damage = function(self, battle)
           depth = depth + 1
           if depth < 16 then self:damage(1) else print(depth) battle:finish('escape') end
         end }",
    );
    assert_eq!(printed(&pack), ["16"]);
}

#[test]
fn endless_reactions_turns_and_summons_stop() {
    for body in ["for _ = 1, 65 do self:react { wait = true } end", "self:add_turn()"] {
        let pack = Pack::scripted(&format!(
            "monster 'dummy' {{ on_turn = function(self)\n{body} return {{ wait = true }} end }}"
        ));
        assert_fight_fails(&pack, &["limit of 64 reactions and extra turns", "boss.lua:2:"]);
    }
    let pack = Pack::scripted(
        "hooks { on_round = function(self, battle)\nfor _ = 1, 99 do battle:summon('Gimard'):set { hp = 0 } end end }",
    );
    assert_fight_fails(&pack, &["limit of 2000 actors", "boss.lua:2:"]);
}

/// Loads `lua` as the body of a function that never runs, on as small a stack as a thread has by default.
fn load_on_a_small_stack(lua: &str) -> Result<(), String> {
    let pack = Pack::scripted(&format!("local function _(a)\n{lua}\nend"));
    let load = move || bosswright::Game::load(pack.path()).map(drop).map_err(|error| error.to_string());
    std::thread::Builder::new().stack_size(2 << 20).spawn(load).unwrap().join().unwrap()
}

#[test]
fn source_nests_256_deep() {
    for (start, opening, middle, closing) in [
        ("return ", "(", "1", ")"),
        ("", "do ", "", " end"),
        ("", "if a then ", "", " end"),
        ("", "local b = function() ", "", " end"),
        ("type T = ", "{ ", "a", " }"),
    ] {
        let load = |depth| {
            load_on_a_small_stack(&format!("{start}{}{middle}{}", opening.repeat(depth), closing.repeat(depth)))
        };
        assert_eq!(load(255), Ok(()));
        for depth in [256, 100_000] {
            assert_mentions(&load(depth).unwrap_err(), &["boss.lua:2:", "limit of 256 nested"]);
        }
    }
}

#[test]
fn a_chain_in_source_may_be_long_but_not_endless() {
    for (start, link, end) in [
        ("if a", " and a", " then end"),
        ("a", ":b()", ""),
        ("if a then ", "elseif a then ", "end"),
        ("a = ''", " .. 'b'", ""),
    ] {
        let load = |length| load_on_a_small_stack(&format!("{start}{}{end}", link.repeat(length)));
        assert_eq!(load(990), Ok(()));
        assert_mentions(&load(100_000).unwrap_err(), &["boss.lua:2:", "limit of 1000 chained"]);
    }
    let stacked = format!("return {}a{}", "(".repeat(100), (" + a".repeat(800) + ")").repeat(100));
    assert_mentions(&load_on_a_small_stack(&stacked).unwrap_err(), &["boss.lua:2:", "limit of 1000 chained"]);
}

#[test]
fn deep_source_after_a_syntax_error_is_not_read() {
    let refusal = load_on_a_small_stack(&format!("a = )\n{}", "a:b { ".repeat(100_000))).unwrap_err();
    assert_mentions(&refusal, &["boss.lua:2", "got ')'"]);
}

#[test]
fn a_file_of_very_many_tables_loads_and_its_faults_are_found() {
    let data = format!("local _ = {{ {} }}\n", "{},".repeat(6000));
    let boss =
        |key: &str| format!("monster 'dummy' {{\n{key} = function() print(#{{}}) end,\non_round = function() end }}\n");
    let in_the_middle = |key| Pack::scripted(&format!("{data}{}{data}", boss(key)));
    assert_eq!(printed(&in_the_middle("on_arrive")), ["0"]);
    assert_load_fails(&in_the_middle("on_arive"), &["on_arive", "boss.lua:3"]);
    assert_load_fails(&Pack::scripted(&format!("{data}{data}{}", boss("on_arive"))), &["on_arive", "boss.lua:4"]);
}

#[test]
fn a_file_dense_with_constants_plays_and_its_faults_are_found() {
    let data = format!("local data = {{ {}7 }} ", "1,".repeat(110_000));
    assert_eq!(printed(&Pack::scripted(&(data.clone() + &on_turn("print(#data, data[#data] ^ 2)")))), ["110001\t49"]);
    assert_load_fails(&Pack::scripted(&(data + &on_turn("break"))), &["break statement", "boss.lua:2:"]);
}
