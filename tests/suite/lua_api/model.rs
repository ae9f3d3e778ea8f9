//! A fight sees what loading left, and a look leaves no trace: the five rules under "Loading" in `docs/lua.md`.

use bosswright::{Arena, Setup};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};
use serde_json::Value;

use super::{SEED, assert_fight_fails, dummy, on_turn, printed, texts};
use crate::support::{Pack, of_kind, play};

/// A game whose mage has 20 MP and a spell that costs 4 and deals 10. `extra` joins the game's block.
fn mage_game(before: &str, extra: &str) -> Pack {
    let game = format!(
        "local jrpg = require 'bosswright/jrpg' local skills = require 'data/skills' {before}
        jrpg.game 'tiny' {{ variance = 0, defaults = {{ hit = 100, eva = 0, crit = 0 }}, skills = skills, {extra}
          heroes = {{ mage = {{ hp = 500, mp = 20, atk = 1, agi = 50, skills = {{ 'fire' }} }} }},
          monsters = {{ bat = {{ hp = 300, atk = 3 }} }} }}"
    );
    let skills = "[fire]\nmagic = true\nmp = 4\ndamage = 10";
    Pack::named("case").file("scripts/game.lua", game).file("data/skills.toml", skills)
}

fn damage_to(target: &str, pack: &Pack, fight: &str) -> Vec<Value> {
    let events = play(&pack.game(), &Setup::new(fight), SEED);
    let hits = of_kind(&events, "damage").into_iter().filter(|hit| hit["actor"] == target);
    hits.map(|hit| hit["amount"].clone()).collect()
}

#[test]
fn an_edit_at_load_holds_from_the_first_round() {
    let edit = "require('data/skills').fire.damage = 100";
    let with_hook = format!("{edit} hooks {{ on_round_end = function() end }}");
    for pack in [
        mage_game("", "").file("scripts/balance.lua", edit),
        mage_game("", "").file("scripts/balance.lua", with_hook),
        mage_game("", "").file("scripts/later.lua", edit),
        mage_game(&format!("at_load(function() {edit} end)"), ""),
    ] {
        assert_eq!(damage_to("bat", &pack, "bat"), [100, 100, 100]);
    }
}

#[test]
fn a_hooks_write_to_a_games_data_is_an_error_at_its_line() {
    let pack = mage_game("", "on_battle_start = function() skills.fire.mp = 50 end,");
    let ran = pack.run("fight", &["bat"]);
    assert!(ran.stderr.contains("the data of a `jrpg.game`") && ran.stderr.contains("game.lua:2:"), "{}", ran.stderr);
}

#[test]
fn orders_see_a_files_local() {
    let game = "local rested = true
      ruleset 'duel' {
        next_actor = function(battle) return battle:upcoming()[1] end,
        orders = function() return { rested and { smash = true } or { rest = true } } end,
        perform = function(actor, battle, action)
          if actor.side ~= 'party' then return end
          rested = not action.smash
          print(action.smash and 'smash' or 'rest')
          if action.smash then battle.monsters[1]:damage(10) end
        end,
        auto = function(actor) return actor:orders()[1] end,
      }
      creature 'knight' { ruleset = 'duel', hp = 40 }
      creature 'troll' { ruleset = 'duel', hp = 20 }
      fight 'f' { ruleset = 'duel', party = { 'knight' }, monsters = { 'troll' } }";
    let pack = Pack::named("case").file("scripts/game.lua", game);
    assert_eq!(texts(&play(&pack.game(), &Setup::new("f"), SEED)), ["smash", "rest", "smash"]);
}

#[test]
fn a_write_by_can_use_is_an_error_at_its_line() {
    for write in [
        "used += 1",
        "global = 1",
        "function global() end",
        "list.key = 1",
        "function list.method() end",
        "table.insert(list, 1)",
        "table.remove(list)",
        "table.sort(list)",
        "table.clear(list)",
        "table.freeze(list)",
        "table.move({ 1 }, 1, 1, 1, list)",
        "rawset(list, 1, 1)",
        "setmetatable(list, {})",
        "setmetatable({}, { __newindex = list }).key = 1",
        "self.state.key = 1",
        "storage.key = 1",
        "counter()",
        "walker()",
        "words()",
    ] {
        let script = format!(
            "local used, list = 0, {{ 1 }} local walker, words = pairs(list), ('a b'):gmatch('%a')
            local counter = coroutine.wrap(function() coroutine.yield() end)
            hooks {{ can_use = function(self) {write} end }}"
        );
        assert_fight_fails(&Pack::scripted(&script), &["only look", "boss.lua:3:"]);
    }
}

#[test]
fn can_use_only_looks_when_a_hook_asks_it() {
    for write in ["used += 1", "self:heal(1)"] {
        let script = format!(
            "local used = 0 hooks {{ can_use = function(self) {write} end,
            on_battle_start = function(battle) battle.party[1]:can {{ spirit = true }} end }}"
        );
        assert_fight_fails(&Pack::scripted(&script), &["only look", "boss.lua:1:"]);
    }
}

#[test]
fn can_use_sees_metatables_and_may_change_what_it_made() {
    let script = "local Class = {} Class.__index = Class function Class:is_ready() return true end
      hooks {
        on_battle_start = function(battle) battle.state.object = setmetatable({}, Class) end,
        can_use = function(self, battle, action)
          assert(battle.state.object:is_ready())
          local list, count = {}, 0
          local function add() count += 1 table.insert(list, count) end
          add()
          action.list = list
          assert(pairs({})() == nil)
        end,
      }";
    assert_eq!(printed(&Pack::scripted(&format!("{script} {}", on_turn("print('played')")))), ["played"]);
}

#[test]
fn a_policy_keeps_notes_that_the_fight_never_sees() {
    let script = "local turns, seen, round = 0, {}, 0
      local next_number = coroutine.wrap(function() for number = 1, 100 do coroutine.yield(number) end end)
      policy 'counting' { on_turn = function(hero, battle)
        turns += 1
        table.insert(seen, hero)
        assert(#seen == turns and next_number() == turns and round == battle.round)
        if hero == battle.party[#battle.party] then round = -1 end
      end }
      hooks { on_round_start = function(battle)
        round = battle.round
        print(turns, #seen)
        if round == 3 then battle:finish('escape') end
      end }";
    let arena = Pack::scripted(script).game().arena(&dummy().policy("counting")).unwrap();
    for seed in 1..=2 {
        assert_eq!(texts(&events_of(&arena, seed)), ["0\t0"; 3]);
    }
}

#[test]
fn a_policy_cannot_write_deep_in_state() {
    let script = "local inner
      hooks { on_battle_start = function(battle) inner = {} battle.state.outer = { inner } end }
      policy 'meddling' { on_turn = function() inner.key = 1 end }";
    let arena = Pack::scripted(script).game().arena(&dummy().policy("meddling")).unwrap();
    let error = arena.start(SEED).play().unwrap_err().to_string();
    assert!(error.contains("only look") && error.contains("boss.lua:3:"), "{error}");
}

#[test]
fn a_look_at_the_length_of_a_list_does_not_change_that_length_later() {
    let lengths = |look: &str| {
        let script = format!(
            "local list = {{ 1, 2, 3, 4, 5, 6, 7, nil }} hooks {{ can_use = function() {look} end }} {}",
            on_turn("list[5] = nil print(#list)")
        );
        printed(&Pack::scripted(&script))
    };
    assert_eq!(lengths("local _ = #list"), lengths(""));
}

#[test]
fn assignments_to_outer_variables_mean_what_they_say() {
    let body = "first,second=(function() return 1, 2 end)() print(first, second)
      first=2^2 (print)(first)
      first, second = second, first print(first, second)
      first = (function() end)() print(first)";
    let script = format!("local first {}", on_turn(body));
    assert_eq!(printed(&Pack::scripted(&script)), ["1\t2", "4", "2\t4", "nil"]);
}

fn events_of(arena: &Arena, seed: u64) -> Vec<Value> {
    let mut fight = arena.start(seed);
    fight.play().unwrap_or_else(|error| panic!("{error}"));
    fight.events(0).collect()
}

/// Statements that change something. `T` stands for a table, and `N` for a small number.
const EDITS: [&str; 21] = [
    "local _ = #T",
    "count += N",
    "count, total = N, count",
    "total = (total or 0) + N",
    "function changed() return N end",
    "shared.bump(N)",
    "require('lib/late').bump(N)",
    "T[N] = count",
    "T[N] = nil",
    "T[math.min(#T + N, 20)] = 1",
    "T.key = N",
    "T['key' .. N] = { N }",
    "table.insert(T, N)",
    "table.remove(T)",
    "table.clear(T)",
    "table.move({ 7, 8, 9 }, 1, 3, N, T)",
    "rawset(T, N, N)",
    "setmetatable(T, { __index = { absent = N } })",
    "setmetatable({}, { __newindex = T })[N] = 5",
    "own = { N, nil, N }",
    "for key in pairs(T) do T[key] = N end",
];
const TABLES: [&str; 4] = ["own", "shared.list", "shared.holes", "require('lib/late').list"];
const MODULE: &str = "local hidden = 0
  local module = { list = {}, holes = { 1, nil, 3, nil } }
  function module.bump(by) hidden += by return hidden end
  return module";
const FILE_START: &str = "local shared = require 'lib/shared' local count, own = 0, {} total, changed = nil, nil
  local ticket = coroutine.wrap(function() for number = 1, 1000 do coroutine.yield(number) end end)
  local function show(value)
    if type(value) ~= 'table' then return tostring(value) end
    local text = `{#value} {value.absent}:`
    for key, inner in pairs(value) do text ..= ` {key}={show(inner)}` end
    return text
  end
  local function report()
    local late = require 'lib/late'
    print(count, total, changed and changed(), show(own), show(shared), shared.bump(0), show(late), late.bump(0))
  end";

fn random_edits(random: &mut Pcg32) -> String {
    let mut below = |count: usize| random.next_u32() as usize % count;
    let mut edits = String::new();
    for _ in 0..below(5) {
        let edit = EDITS[below(EDITS.len())].replace('T', TABLES[below(TABLES.len())]);
        edits += &edit.replace('N', &(1 + below(6)).to_string());
        edits += ";\n";
    }
    edits
}

/// A pack whose policies do nothing, and the same pack with busy policies and a `can_use`.
fn random_packs(random: &mut Pcg32) -> [Pack; 2] {
    let ending = "hooks { on_round_end = function(battle) if battle.round == 3 then battle:finish('escape') end end }";
    let packs = [ending; 2].map(Pack::scripted);
    for (number, name) in ["a", "m", "z"].into_iter().enumerate() {
        let [top, at_load, heads, tails, notes] = [(); 5].map(|()| random_edits(random));
        let ticket = if random.next_u32().is_multiple_of(8) { "print(ticket())" } else { "" };
        let fight = format!(
            "{FILE_START}\n{top} at_load(function() {at_load} end)
            hooks {{ on_round_start = function()
              if math.random(2) == 1 then {heads} else {tails} end
              {ticket} report()
            end }}"
        );
        let idle = format!("{fight} policy 'p{number}' {{ on_turn = function() end }}");
        let busy = format!(
            "{fight} policy 'p{number}' {{ on_turn = function(hero) show(shared) {notes} hero:can {{ spirit = true }} end }}
            hooks {{ can_use = function() show(own) end }}"
        );
        for (pack, script) in packs.iter().zip([idle, busy]) {
            pack.write(&format!("scripts/{name}.lua"), script);
            pack.write("scripts/lib/shared.lua", MODULE);
            pack.write("scripts/lib/late.lua", MODULE);
        }
    }
    packs
}

/// The plain run has a new VM for each fight, in which every file runs in order and nothing is ever undone.
#[test]
fn fights_in_a_row_with_busy_looks_play_as_each_does_alone() {
    for case in 0..30 {
        let [idle, busy] = random_packs(&mut Pcg32::seed_from_u64(case));
        let setup = dummy().policy(format!("p{}", case % 3));
        let arena = busy.game().arena(&setup).unwrap();
        for seed in 1..=4 {
            let plain = texts(&play(&idle.game(), &setup, seed));
            assert!(plain.len() >= 9);
            assert_eq!(texts(&events_of(&arena, seed)), plain, "case {case}, seed {seed}");
        }
    }
}
