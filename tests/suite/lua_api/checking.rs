//! What `check` finds in code that has not run, and what it leaves alone.

use super::{assert_load_fails, assert_mentions, on_turn, printed};
use crate::support::{Pack, Ran, binary};

#[test]
fn a_misspelt_hook_gets_its_position_and_the_nearest_name() {
    for hook in ["on_trun", "On_Turn"] {
        let pack = Pack::scripted(&format!("monster 'dummy' {{\n  {hook} = function() end,\n}}"));
        assert_load_fails(&pack, &[hook, "did you mean `on_turn`", "scripts/boss.lua:2:3"]);
    }
}

#[test]
fn a_hook_bound_to_nil_is_an_error() {
    let pack = Pack::scripted("local brain = {}\nmonster 'dummy' {\n  on_turn = brain.think,\n}");
    assert_load_fails(&pack, &["`on_turn` is bound to nil", "boss.lua:3:3"]);
    let pack = Pack::scripted("function think() end\nmonster 'dummy' { on_turn = thinc }");
    assert_load_fails(&pack, &["did you mean `think`", "boss.lua:2:29"]);
}

#[test]
fn names_are_checked_in_code_that_never_runs() {
    for (code, nearest) in [
        ("for _, hero in ipairs(battle.party) do print(hero.hpp) end", "hp"),
        ("local hero = battle:pick('random') hero:heall(1)", "heal"),
        ("print(battle.rond)", "round"),
        ("self:add_status('slep')", "sleep"),
        ("self:react { spell = 'Gimar' }", "Gimard"),
        ("return { atack = 0 }", "attack"),
        ("self:set { atack = 1 }", "attack"),
        ("battle:summon('dumy')", "Dummy"),
        ("battle:give('Healing Lef')", "Healing Leaf"),
        ("battle:pick('heeler')", "healer"),
        ("pritn(1)", "print"),
        ("print(self.element == 'Fire')", "fire"),
        ("self:set { element = 'fier' }", "fire"),
        ("print('monster' ~= self.side)", "monsters"),
    ] {
        let pack = Pack::scripted(&on_turn(&format!("if false then {code} end")));
        assert_load_fails(&pack, &[&format!("did you mean `{nearest}`"), "scripts/boss.lua:2:"]);
    }
}

#[test]
fn slips_in_a_hook_are_found_however_it_is_bound() {
    for (code, advice) in [
        ("self.hp = 5", "actor:set { hp"),
        ("hit.source.mp -= 5", "actor:set { mp"),
        ("self.heal(5)", "with a colon"),
        ("print(battle.amount)", "(self, battle, hit)"),
        ("print(hit.kind == 'spel')", "did you mean `spell`"),
        ("self:enter_phase('angy')", "did you mean `angry`"),
        ("return { attack = 0 }", "self:react"),
    ] {
        let body = format!("(self, battle, hit)\n{code} end");
        for (before, hook) in [
            (String::new(), format!("function{body}")),
            (format!("local function hurt{body}"), "hurt".to_owned()),
            (format!("local hurt = function{body}"), "hurt".to_owned()),
            (format!("function hurt{body}"), "hurt".to_owned()),
        ] {
            let block =
                format!("{before} monster 'dummy' {{ phases = {{ {{ name = 'angry' }} }}, on_damage = {hook} }}");
            assert_load_fails(&Pack::scripted(&block), &[advice, "boss.lua:2:"]);
        }
    }
}

#[test]
fn names_in_a_block_are_checked() {
    for (block, part) in [
        ("immune = { 'slep' }", "did you mean `sleep`"),
        ("phases = { { moves = { { spell = 'Gimar' } } } }", "did you mean `Gimard`"),
        ("phases = { {}, { when = { hp_below = 5 } } }", "hp_below_pct"),
        ("phases = { { summon = { 'Cort' } } }", "Cort"),
        ("phases = { moves = {} }", "must be a list"),
    ] {
        assert_load_fails(&Pack::scripted(&format!("monster 'dummy' {{\n{block} }}")), &[part, "boss.lua:2:"]);
    }
}

#[test]
fn a_data_key_set_by_two_blocks_gives_both_positions() {
    let pack =
        Pack::scripted("monster 'dummy' { immune = {} }").file("scripts/more.lua", "monster 'dummy' {\nimmune = {} }");
    assert_load_fails(&pack, &["`immune` of `dummy` is set twice", "boss.lua:1:19", "more.lua:2:1"]);
}

#[test]
fn a_local_is_unknown_outside_its_scope() {
    for code in ["do local inner = 1 end print(inner)", "local function f() return inner end local inner = f"] {
        assert_load_fails(&Pack::scripted(&on_turn(code)), &["`inner` is read but never set", "boss.lua:2:"]);
    }
}

#[test]
fn every_fault_is_reported_at_once() {
    let pack = Pack::scripted(&on_turn("print(self.hpp, nothing)")).file("scripts/z.lua", "hooks { on_wav = print }");
    assert_eq!(pack.run("check", &["--json"]).json()[0]["errors"], 3);
}

#[test]
fn legitimate_lua_draws_no_complaint() {
    let pack = Pack::scripted(
        "type Counter = { count: number }
         local Class = {}
         Class.__index = Class
         function Class:describe(...) return self.anything or select('#', ...) end
         local later
         local function sooner() return later() + defined_below() end
         function later() return 1 end
         function defined_below() return 1 end
         local options = { run = function(job) return job.speedy end, on_turn = function() return { own = 1 } end }
         local function either(first) return first.hpp end
         status 'mark' { on_apply = either }
         policy 'idle' { on_turn = either }
         monster 'dummy' { on_turn = function(self, battle)
           self.state.mine = self.heal(self, 0) > 0
           repeat local done = true until done
           do local self = { hpp = 1 } self.hpp += 1 end
           local function inner(battle) return battle.whatever end
           local target = battle:pick('random')
           target = { label_text = target.name }
           for index, self in ipairs { { x = 1 } } do if self.x == index then continue end end
           local counter: Counter = { count = if self.state.mine then 1 else 7 // 2 }
           print(`{counter.count}{inner({ whatever = '!' })}`, setmetatable({}, Class):describe(1, 2), sooner())
           print(typeof(options), target.label_text ~= nil, (counter :: any).other)
           battle:finish('escape')
         end }",
    );
    assert_eq!(printed(&pack), ["3!\t2\t2", "table\ttrue\tnil"]);
}

#[test]
fn advice_that_rests_on_the_wording_of_toml_and_serde_is_still_given() {
    for (toml, advice) in [
        ("hp = 1\nhp = 2", "may be defined only once"),
        ("spells = ['a' 'b']", "add the comma"),
        ("hp = '5'", "the number is quoted"),
        ("element = -1", "cannot be negative"),
        ("name = 5", "must be text in quotes"),
        ("spells = 5", "put square brackets"),
        ("script = 5", "must be a table"),
        ("script = { phases = [{ moves = [{ attack = 0, charge = 'true' }] }] }", "without the quotes"),
    ] {
        let monster = format!("[monsters.toad]\nbase = {{ kind = 'monster', id = 4 }}\n{toml}\n");
        assert_load_fails(&Pack::named("test").file("battle.toml", monster), &[advice]);
    }
}

#[test]
fn the_prompt_waits_for_the_rest_of_a_statement_but_not_after_a_mistake() {
    let lines =
        "print(1 +\n1000)\nfor i = 1, 1 do\n  if i then\nprint(2000 + i)\nend\nend\n--[[ a\nb ]] print(3000 + 1)\n";
    let prompt = |lines| Ran::of(&mut binary(["repl", "retail"]), lines);
    assert_mentions(&prompt(lines).ok().stdout, &["1001", "2001", "3001"]);
    assert_mentions(&prompt("print(1))\n").stderr, &["got ')'"]);
}

/// A ruleset whose fight `duel` runs `body` as its only turn.
fn duel(body: &str) -> String {
    format!(
        "ruleset 'r' {{ next_actor = function(battle) return battle.party[1] end,
           orders = function() return {{ {{ go = true }} }} end, auto = function() return {{ go = true }} end,
           perform = function(self, battle) {body} battle:finish('escape') end }}
         creature 'a' {{ ruleset = 'r', hp = 1 }}
         fight 'duel' {{ ruleset = 'r', party = {{ 'a' }}, monsters = {{ 'a' }} }}\n"
    )
}

const OWN_SLEEP: &str = "status 'sleep' { rounds = 7, on_apply = function() print('mine') end }\n";

#[test]
fn a_lua_game_owns_a_status_with_a_legaia_name_and_legaia_keeps_its_own() {
    let body = "self:add_status('sleep') print(self:status('sleep').rounds)";
    let pack = Pack::scripted(&(duel(body) + OWN_SLEEP + &on_turn(body)));
    assert_eq!(super::texts(&crate::support::play(&pack.game(), &bosswright::Setup::new("duel"), 1)), ["mine", "7"]);
    assert_eq!(printed(&pack), ["nil"]);
    let listed = pack.run("list", &["status"]).ok().stdout;
    assert!(listed.contains("sleep") && !listed.contains("venom"), "{listed}");
}

#[test]
fn a_legaia_name_may_be_declared_only_beside_a_ruleset() {
    assert_load_fails(&Pack::scripted(OWN_SLEEP), &["`sleep` is a built-in status"]);
    let add_on = Pack::scripted(OWN_SLEEP).append("pack.toml", "requires = ['realm']\n");
    add_on.run("check", &["--with", "realm"]).ok();
}

#[test]
fn a_lua_game_neither_accepts_nor_suggests_legaia_statuses() {
    let game = |body| Pack::scripted(&(duel(body) + "status 'burn' {}"));
    game("self:add_status('venom')").run("fight", &["duel"]).fails(1, &["unknown status `venom`"]);
    let hook = "status 'burn' {} hooks { on_turn = function(self) self:add_status('venum') end }";
    assert_load_fails(&Pack::scripted(&(duel("") + hook)), &["`venum`; use one of: burn"]);
    game("self:add_status(('venum'):lower())").run("fight", &["duel"]).fails(1, &["`venum`; use one of: burn"]);
}

#[test]
fn a_lua_boss_is_held_to_the_toml_rules_and_still_loads_if_it_did() {
    let boss = |phases: &str| Pack::scripted(&format!("monster 'dummy' {{ phases = {{\n{phases} }} }}"));
    let check = |phases| {
        let ran = boss(phases).run("check", &[]).ok();
        ran.stdout + &ran.stderr
    };
    for (phases, warning) in [
        ("{}, { when = { hp_below_pct = 30 } }, { when = { hp_below_pct = 60 } }", "60, which is not below the 30"),
        ("{ flash = { color = { 0, 0, 0 } } }", "`color` is black"),
        ("{ moves = { { attack = 0, charge_sound = { kind = 'sfx', id = 1 } } } }", "never played without `charge`"),
    ] {
        assert_mentions(&check(phases), &["warning", warning, "boss.lua:2:"]);
    }
    assert!(!check("{}, { when = { hp_below_pct = 60 } }, { when = { hp_below_pct = 30 } }").contains("boss.lua"));
    assert_load_fails(&boss("{ when = { round = 2 } }"), &["`when` cannot be set on the first phase"]);
    assert_load_fails(&boss("{ moves = { { attack = 0, charge_line = { text = 'x' } } } }"), &["needs `charge`"]);
}
