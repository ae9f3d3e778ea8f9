//! Rulesets written in Lua: the seam itself, and every command on `realm`.

use serde_json::{Value, json};

use crate::support::{Pack, Ran, binary, checkout, of_kind, run};

const FIGHTS: [&str; 6] = ["wolf_pack", "malakor", "malakor_classic", "hounds", "forest", "catacombs"];

fn scripted(lua: &str) -> Pack {
    Pack::named("test").file("scripts/game.lua", lua)
}

/// The first block of Lua on a docs page that holds `mark`.
fn example(page: &str, mark: &str) -> String {
    let page = std::fs::read_to_string(checkout().join("docs").join(page)).unwrap();
    let mut blocks = page.split("```lua").skip(1).map(|block| block.split("```").next().unwrap());
    blocks.find(|block| block.contains(mark)).unwrap().trim().to_owned()
}

/// A one-on-one fight called `bout`, under a ruleset with these keys added.
fn bout(keys: &str) -> Pack {
    scripted(&format!(
        r#"ruleset "r" {{
          orders = function() return {{}} end, perform = function() end,
          auto = function() return {{ dx = 3, step = true }} end, {keys}
        }}
        creature "a" {{ ruleset = "r", hp = 5 }}
        fight "bout" {{ ruleset = "r", party = {{ "a" }}, monsters = {{ "a" }} }}"#
    ))
}

fn repl(arguments: &[&str], input: &str) -> Ran {
    Ran::of(&mut binary(["repl", "realm"].iter().chain(arguments)), input).ok()
}

#[test]
fn the_packs_own_tests_pass() {
    assert!(run(&["test", "realm"]).ok().stdout.contains(" 0 failed"));
}

#[test]
fn the_tiny_ruleset_of_the_docs_plays() {
    let lua = example("rulesets.md", "ruleset \"duel\"");
    assert!(lua.lines().count() < 60);
    let pack = scripted(&lua).file("tests/duel.lua", example("rulesets.md", "test("));
    assert!(pack.run("test", &[]).ok().stdout.contains("1 passed"));
    let rate = pack.run("sim", &["bridge", "--runs", "200", "--json"]).ok().json()[0]["win_rate"].as_f64().unwrap();
    assert!(rate > 0.0 && rate < 1.0, "{rate}");
}

#[test]
fn a_spell_added_as_the_docs_show_is_cast_by_auto_play() {
    let events = scripted(&example("realm.md", "d20.spell")).run("fight", &["cellar", "--json"]).ok().json();
    assert_eq!(of_kind(&events, "action")[0]["name"], "frost-nova");
    assert_eq!(of_kind(&events, "damage")[0]["kind"], "spell");
}

#[test]
fn an_unknown_spell_or_a_misspelt_key_is_an_error_at_load() {
    let boss = r#"require "bosswright/d20"
        creature "imp" { ruleset = "d20", hp = 5 }
        monster "imp" { phases = { { moves = { { spell = "firebal" } } } } }"#;
    scripted(boss).run("check", &[]).fails(1, &["game.lua:3", "did you mean `fireball`?"]);
    let spell = r#"require("bosswright/d20").spell("zap", { level = 1, aim = "self", damge = "1d4" })"#;
    scripted(spell).run("check", &[]).fails(1, &["game.lua:1", "unknown key `damge`"]);
}

#[test]
fn the_starter_checks_and_passes_its_tests() {
    let read = |path: &str| std::fs::read_to_string(checkout().join("templates/d20").join(path)).unwrap();
    let files = ["scripts/party.lua", "scripts/ogre_mage.lua", "tests/ogre_mage.lua"];
    let pack = files.iter().fold(Pack::named("starter"), |pack, path| pack.file(path, read(path)));
    assert!(pack.run("check", &[]).ok().stdout.contains("0 warnings"));
    assert!(pack.run("test", &[]).ok().stdout.contains("3 passed"));
}

/// A hero against an imp in the fight `den`, with this script and these keys for the two.
fn den(lua: &str, hero: &str, imp: &str) -> Pack {
    scripted(&format!(
        r#"local d20 = require "bosswright/d20"
        creature "hero" {{ ruleset = "d20", hp = 50, {hero} }}
        creature "imp" {{ ruleset = "d20", hp = 20, x = 30, {imp} }}
        fight "den" {{ ruleset = "d20", party = {{ "hero" }}, monsters = {{ "imp" }} }}
        {lua}"#
    ))
}

#[test]
fn a_status_given_as_another_ends_runs_out_on_time() {
    let lua = "status 'fuse' { on_remove = function(self, battle) d20.inflict(self, battle, 'blessed', 99.5) end }
        hooks { on_battle_start = function(battle) d20.inflict(battle.party[1], battle, 'fuse', 1000) end }";
    let events = den(lua, "damage_min = 1, damage_max = 1", "").run("fight", &["den", "--json"]).ok().json();
    assert_eq!(Vec::from_iter(of_kind(&events, "status_end").into_iter().map(|end| &end["clock_ms"])), [1000, 1100]);
}

#[test]
fn flags_and_statistics_carry_over_in_a_save() {
    let folder = Pack::named("saves");
    let save = folder.path().join("save.json");
    let arguments = ["fight", "realm", "malakor_classic", "--seed", "2", "--save", save.to_str().unwrap(), "--json"];
    let (first, second) = (run(&arguments).ok().json(), run(&arguments).ok().json());
    assert_eq!([of_kind(&first, "dialogue").len(), of_kind(&second, "dialogue").len()], [2, 0]);
    assert_eq!([&of_kind(&first, "statistics")[0]["kills"], &of_kind(&second, "statistics")[0]["kills"]], [1, 2]);
    let saved: Value = serde_json::from_str(&std::fs::read_to_string(&save).unwrap()).unwrap();
    assert_eq!(saved["storage"]["realm"]["d20"]["flags"]["malakor_slain"], true);
}

#[test]
fn a_pack_that_builds_on_realm_shares_its_record() {
    let lua = r#"local d20 = require "bosswright/d20"
        fight "sequel" { ruleset = "d20", party = { "vance" }, monsters = { "hound" }, state = { victory_flags = { won = 2 } } }
        hooks { on_battle_end = function(battle) print(d20.record(battle).flags.won, d20.record(battle).kills) end }"#;
    let pack = scripted(lua).append("pack.toml", "requires = ['realm']\n");
    let events = pack.run("fight", &["sequel", "--with", "realm", "--json"]).ok().json();
    assert_eq!(of_kind(&events, "print")[0]["text"], "2\t1");
}

#[test]
fn a_malformed_weapon_loot_or_fight_state_is_an_error() {
    for (state, words) in [
        ("ranged_weapon = { bonus = 1, damage_min = 1, damage_max = 2 }", "needs a number as `range`"),
        ("carries = { gld = 3 }", "unknown key `gld`"),
    ] {
        den("", "", &format!("state = {{ {state} }}")).run("fight", &["den"]).fails(1, &["imp", words]);
    }
    for (state, words) in [
        ("leader = 'imp'", "`imp` is no hero"),
        ("chests = { x = 1, y = 1 }", "`chests` must be a list"),
        ("chests = { { gold = 1 } }", "chest 1 needs a number as `x`"),
        ("victory_flags = { 'won' }", "must give each flag a value"),
    ] {
        let sides = "party = { 'hero' }, monsters = { 'imp' }";
        let lua = format!("fight 'odd' {{ ruleset = 'd20', {sides}, state = {{ {state} }} }}");
        den(&lua, "", "").run("fight", &["odd"]).fails(1, &[words]);
    }
}

#[test]
fn a_dialogue_that_loops_still_ends() {
    let lua = "monster 'imp' { on_arrive = function(_, battle) d20.dialogue(battle, {
        start = { speaker = 'Imp', text = '?', choices = { { say = 'again', text = '!', next = 'start' } } } }) end }";
    let events = den(lua, "", "").run("fight", &["den", "--json"]).ok().json();
    let said = Vec::from_iter(of_kind(&events, "action").into_iter().take(3).map(|action| &action["name"]));
    assert_eq!(said, ["again", "continue", "attack"]);
}

#[test]
fn figures_that_no_rule_reads_are_warned_of_and_the_fight_still_plays() {
    let spell = r#"d20.spell("zap", { level = 1, aim = "foe", range = 90, radius = 50, damage = "1d4" })"#;
    let imp = r#"damage_min = 11, state = {
        resists = { "fier" }, vulnerable_to = { cold = true }, immune_to = { "acid", "prone", "posion" } }"#;
    let events = den(spell, "", imp).run("fight", &["den", "--json"]).ok().json();
    let warnings = of_kind(&events, "warning");
    let words = ["`posion`", "`fier`", "`vulnerable_to` must be a list", "`damage_max`", "`radius`"];
    assert_eq!(warnings.len(), words.len(), "{warnings:?}");
    for (warning, word) in warnings.iter().zip(words) {
        assert!(warning["text"].as_str().unwrap().contains(word), "{warning}");
    }
}

#[test]
fn auto_play_gives_an_added_heal_to_the_party() {
    for keys in ["aim = 'anyone', range = 90", "aim = 'area', radius = 90", "aim = 'self'"] {
        let lua = format!(
            "d20.spell('mend', {{ level = 1, heal = '1d4', {keys} }})
            hooks {{ on_battle_start = function(battle) for _, it in ipairs(battle:actors()) do it:damage(it.hp - 9) end end }}"
        );
        let events = den(&lua, "state = { spells = { 'mend' } }", "").run("fight", &["den", "--json"]).ok().json();
        let heals = of_kind(&events, "heal");
        assert!(!heals.is_empty() && heals.iter().all(|heal| heal["actor"] == "hero"), "{keys}");
    }
}

#[test]
fn the_dialogue_of_the_docs_plays_and_a_broken_one_is_an_error() {
    let lua = example("realm.md", "d20.dialogue");
    let events = den(&lua, "", "").run("fight", &["den", "--json"]).ok().json();
    assert_eq!(of_kind(&events, "dialogue").len(), 2);
    assert_eq!(of_kind(&events, "flag")[0]["name"], "refused_toll");
    let broken = den(&lua.replace("next = \"angry\"", "next = \"angy\""), "", "");
    broken.run("fight", &["den"]).fails(1, &["`angy`, which is no node"]);
}

#[test]
fn a_wait_moves_the_clock_across_rounds_and_a_kill_between_turns_ends_the_fight() {
    let pack = bout(
        "next_actor = function(battle)
           if battle.time == 0 then return nil, 13000 end
           battle.monsters[1]:damage(5)
           return nil, battle.time + 1
         end",
    );
    let events = pack.run("fight", &["bout", "--json"]).ok().json();
    let end = events.last().unwrap();
    assert_eq!([&end["outcome"], &end["round"], &end["clock_ms"]], [&json!("victory"), &json!(3), &json!(13000)]);
}

#[test]
fn a_wait_that_moves_no_clock_is_a_fault() {
    bout("next_actor = function() return nil, 0 end").run("fight", &["bout"]).fails(1, &["at least 1"]);
}

#[test]
fn defaults_fill_stats_and_a_number_never_names_an_action() {
    let keys = r#"stats = { "luck" }, defaults = { luck = 7 },
        next_actor = function(battle) return battle.party[1], battle.time + 6000 end"#;
    let events = bout(keys).run("fight", &["bout", "--json"]).ok().json();
    assert_eq!(events[0]["luck"], 7);
    assert_eq!(of_kind(&events, "action")[0]["kind"], "step");
    bout(&keys.replace("luck = 7", "lukc = 7")).run("check", &[]).fails(1, &["lukc", "luck"]);
}

#[test]
fn every_fight_ends_and_replays_to_the_same_events() {
    let folder = Pack::named("recordings");
    let file = folder.path().join("fight.json");
    let file = file.to_str().unwrap();
    for fight in FIGHTS {
        let events = run(&["fight", "realm", fight, "--seed", "3", "--json", "--record", file]).ok().json();
        assert_eq!(of_kind(&events, "end").len(), 1);
        assert_ne!(events.last().unwrap()["outcome"], "stalemate", "{fight}");
        assert_eq!(run(&["replay", file, "--json"]).ok().json(), events, "{fight}");
    }
}

#[test]
fn sim_gives_the_same_result_on_any_number_of_threads() {
    let sim = |threads| run(&["sim", "realm", "malakor", "--runs", "60", "--threads", threads, "--json"]).ok().json();
    let result: Vec<Value> = sim("1");
    assert_eq!(result, sim("2"));
    assert!((1..60).contains(&result[0]["wins"].as_u64().unwrap()));
}

#[test]
fn tune_finds_a_tougher_malakor() {
    let arguments = ["tune", "realm", "malakor_classic", "--vary", "creatures.malakor_classic.hp", "--win", "50"];
    let found = run(&[&arguments[..], &["--within", "10", "--runs", "300", "--json"]].concat()).ok().json();
    assert!(found[0]["value"].as_f64().unwrap() > 48.0, "{found:?}");
}

#[test]
fn the_repl_walks_draws_the_map_and_undoes() {
    let session =
        "fight:order(vance, { walk = true, x = 480, y = 300 })\nfight:play { steps = 4 }\n:status\n:undo\n:status\n";
    let said = repl(&["wolf_pack"], session).stdout;
    let (before, after) = said.rsplit_once("px to a column").unwrap();
    assert!(before.contains("walks to 480,300") && before.contains("..A"), "{said}");
    assert!(after.contains("A vance at 480,540"), "{said}");
}

#[test]
fn why_shows_the_roll_behind_a_hit() {
    let session = "vance:set { state = { loaded_dice = { 11, 3 } } }\nfight:play { steps = 6 }\n:why\n";
    let said = repl(&["malakor_classic"], session).stdout;
    assert!(said.contains("d20 11 + bonus 8 = 19 against AC 14: hit"), "{said}");
}
