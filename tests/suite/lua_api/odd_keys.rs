//! Keys and values that an author may well write, and that mean something else to the engine.

use bosswright::Setup;

use super::{assert_load_fails, assert_mentions, jrpg, on_turn, printed, steps_in_fight};
use crate::support::{Pack, of_kind, play};

#[test]
fn a_fight_with_a_colon_in_its_key_plays() {
    let pack = jrpg("fight 'Act 1: Bats' { ruleset = 'g', monsters = { 'boss' } }");
    for name in ["Act 1: Bats", "test:Act 1: Bats", "boss:Act 1: Bats"] {
        assert_mentions(&pack.run("fight", &[name]).ok().stdout, &["Victory"]);
    }
    assert_mentions(&pack.run("show", &["Act 1: Bats"]).ok().stdout, &["Act 1: Bats"]);
}

#[test]
fn a_key_may_begin_with_a_dollar() {
    let game = "require('bosswright/jrpg').game 'g' {
        items = { ['$5 bill'] = { heal = 5 } }, bag = { ['$5 bill'] = 2 },
        heroes = { hero = { hp = 50, atk = 50 } }, monsters = { bat = { hp = 5, state = { ['$'] = 7 } } },
        on_battle_start = function(battle) print(battle:count('$5 bill'), battle.monsters[1].state['$']) end,
    }";
    let events = play(&Pack::named("test").file("scripts/game.lua", game).game(), &Setup::new("bat"), 1);
    assert_eq!(of_kind(&events, "print")[0]["text"], "2\t7");
}

#[test]
fn a_reserved_key_is_named_in_its_error() {
    let pack = jrpg("creature 'imp' { ruleset = 'g', hp = 1, state = { ['$actor'] = 'hero' } }");
    assert_load_fails(&pack, &["the key `$actor` is reserved", "boss.lua:1:"]);
}

#[test]
fn a_date_in_a_data_file_arrives_as_its_text() {
    let script = format!("local fair = require 'data/fair' {}", on_turn("print(fair.day, fair.hour, fair.ends[1])"));
    let data = "day = 2027-09-21\nhour = 07:30:00\nends = [2027-09-22T18:00:00Z]";
    let pack = Pack::scripted(&script).file("data/fair.toml", data);
    assert_eq!(printed(&pack), ["2027-09-21\t07:30:00\t2027-09-22T18:00:00Z"]);
}

#[test]
fn each_value_of_math_can_be_a_key() {
    let body = "local names = {} for key, value in pairs(math) do names[value] = key end
        print(names[math.floor], math.nan)";
    assert_eq!(printed(&Pack::scripted(&on_turn(body))), ["floor\tnan"]);
}

#[test]
fn next_empties_a_large_table_in_few_steps() {
    let script = on_turn(
        "local set = {} for index = 1, 1500 do set['k' .. index] = true end
         while next(set) do set[next(set)] = nil end",
    );
    assert!(steps_in_fight(&script) < 150_000);
}

#[test]
fn next_gives_the_first_key_in_order_while_keys_come_and_go() {
    let body = "local set = { [true] = 1 }
        for index = 1, 100 do set['k' .. index] = index set[index * 1.5] = index end
        local taken = 0
        while next(set) do
          local key, value = next(set)
          assert(key == pairs(set)() and value == set[key])
          set[key] = nil
          taken += 1
          if taken % 50 == 0 then set[-taken] = 0 end
        end
        for index = 1, 100 do set['k' .. index] = index end
        local walked, key = 0, next(set)
        while key do walked += 1 key = next(set, key) end
        print(taken, walked)";
    assert_eq!(printed(&Pack::scripted(&on_turn(body))), ["205\t100"]);
}
