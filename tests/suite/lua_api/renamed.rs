//! What the load says of `renamed` blocks.

use super::{assert_load_fails, on_turn, printed};
use crate::support::Pack;

const GAME: &str = r#"
ruleset "plain" {
  items = { "tonic" }, skills = { "blaze" }, gear = { band = {} }, party = { "paladin" },
  next_actor = function() end, orders = function() return {} end, auto = function() end, perform = function() end,
}
creature "paladin" { ruleset = "plain", hp = 10 }
"#;

/// A Lua ruleset's pack, with `script` as `scripts/renames.lua`.
fn own_game(script: &str) -> Pack {
    Pack::named("test").file("scripts/game.lua", GAME).file("scripts/renames.lua", script)
}

#[track_caller]
fn assert_loads_cleanly(pack: &Pack) {
    let output = pack.run("check", &[]).ok();
    assert!(!output.stderr.contains("warning"), "{}", output.stderr);
}

#[test]
fn each_section_takes_a_key_that_the_game_declares() {
    assert_loads_cleanly(&own_game(
        "renamed { heroes = { knight = 'paladin' }, items = { potion = 'tonic' }, gear = { ring = 'band' },
                   skills = { fire = 'blaze' }, bosses = {} }",
    ));
    assert_loads_cleanly(&Pack::scripted("renamed { bosses = { puppet = 'dummy', ['test:doll'] = 'test:dummy' } }"));
}

#[test]
fn a_chain_may_pass_through_keys_that_are_gone() {
    assert_loads_cleanly(&own_game("renamed { items = { a = 'b' } }\nrenamed { items = { b = 'tonic', a = 'b' } }"));
}

#[test]
fn each_fault_is_reported_at_its_line() {
    let cases = [
        ("renamed {\nitem = { a = 'tonic' } }", "unknown key `item`; did you mean `items`?"),
        ("renamed {\nitems = { 'tonic' } }", "every key of `items` must be text"),
        ("renamed {\nitems = { [7] = 'tonic' } }", "every key of `items` must be text"),
        ("renamed { items = {\na = 7 } }", "`a` must be text"),
        ("local tonic renamed { items = {\na = tonic } }", "`a` is bound to nil"),
        ("renamed { items = { a = 'tonic',\na = 'band' } }", "`a` is set twice"),
        ("renamed { items = {\na = 'b', b = 'a' } }", "circle: `a` to `b` to `a`"),
        ("renamed { items = { a = 'tonic' } }\nrenamed { items = { a = 'band' } }", "both `tonic` and `band`"),
        ("renamed { skills = { a = 'b',\nb = 'blase' } }", "unknown skill `blase`; did you mean `blaze`?"),
        ("renamed { gear = {\nring = 'tonic' } }", "unknown gear `tonic`"),
        ("renamed { heroes = {\npaladin = 'knight' } }", "the hero `paladin` is renamed, but the packs still declare"),
        ("\nrenamed()", "write `renamed { ... }`"),
    ];
    for (script, message) in cases {
        assert_load_fails(&own_game(script), &["renames.lua:2", message]);
    }
}

#[test]
fn a_legaia_pack_is_checked_against_its_own_keys() {
    assert_load_fails(&Pack::scripted("renamed { bosses = { puppet = 'dumy' } }"), &["did you mean `dummy`?"]);
    assert_load_fails(&Pack::scripted("renamed { bosses = { dummy = 'puppet' } }"), &["still declare"]);
    assert_load_fails(&Pack::scripted("renamed { items = { tea = 'away:tea' } }"), &["unknown item `away:tea`"]);
}

#[test]
fn a_script_keeps_its_own_global_of_that_name() {
    assert_eq!(printed(&Pack::scripted(&on_turn("print(renamed) renamed = 1 print(renamed)"))), ["nil", "1"]);
    let own_function = format!("function renamed(name) return name .. '!' end {}", on_turn("print(renamed 'a')"));
    assert_eq!(printed(&Pack::scripted(&own_function)), ["a!"]);
}
