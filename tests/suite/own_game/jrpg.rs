//! `bosswright/jrpg`, and the starters of the games that are written in Lua.

use std::fs;

use serde_json::json;
use tempfile::TempDir;

use super::{assert_check_says, column, events};
use crate::support::{Pack, Ran, binary, checkout, run};

/// A new pack of `game`.
fn starter(game: &str) -> (TempDir, Ran) {
    let folder = TempDir::new().unwrap();
    let made = Ran::of(binary(["new", ".", "--game", game]).current_dir(folder.path()), "").ok();
    (folder, made)
}

#[test]
fn the_modules_own_tests_pass() {
    let ran = run(&["test", checkout().join("tests/packs/jrpg").to_str().unwrap()]).ok();
    assert!(ran.stdout.contains(" passed, 0 failed"), "{}", ran.stdout);
}

#[test]
fn each_starter_checks_fights_and_tests() {
    for game in ["jrpg", "d20"] {
        let (folder, made) = starter(game);
        let inside = |line: &str| Ran::of(binary(line.split(' ')).current_dir(folder.path()), "").ok();
        let suggested = made.stdout.lines().filter_map(|line| line.strip_prefix("  bosswright "));
        let printed: String = suggested.map(|line| inside(line).stdout).collect();
        for part in [" in round ", " passed, 0 failed", "0 errors, 0 warnings"] {
            assert!(printed.contains(part), "{printed}");
        }
    }
}

#[test]
#[ignore = "slow: two full searches"]
fn each_starter_is_solved() {
    for (game, fight) in [("jrpg", "lair"), ("d20", "ogre_mage")] {
        let (folder, _) = starter(game);
        let mut command = binary(["solve", ".", fight, "--json"]);
        let solved = Ran::of(command.current_dir(folder.path()), "").ok().json().remove(0);
        assert!(solved["win_rate"].as_f64().unwrap() >= 0.9, "{solved}");
    }
}

#[test]
fn the_starter_is_under_60_lines_besides_its_data_and_its_route() {
    let scripts = fs::read_dir(checkout().join("templates/jrpg/scripts")).unwrap().map(|file| file.unwrap().path());
    let scripts = scripts.filter(|file| !file.ends_with("chapter.lua"));
    let lines: usize = scripts.map(|file| fs::read_to_string(file).unwrap().lines().count()).sum();
    assert!(lines < 60, "{lines}");
}

#[test]
fn the_manuals_game_plays() {
    let page = fs::read_to_string(checkout().join("docs/jrpg.md")).unwrap();
    let lua = page.split("```lua").nth(1).unwrap().split("```").next().unwrap();
    let played = events(&Pack::named("tiny").file("scripts/game.lua", lua), "fight bat,bat");
    assert_eq!(column(&played, "level_up", "actor"), json!(["squire"]));
}

#[test]
fn a_slip_in_a_games_data_is_reported_where_it_was_written() {
    let slips = [
        ("data/skills.toml", "element = \"ice\"", "element = \"ise\"", "did you mean `ice`"),
        ("data/skills.toml", "tp = 20", "tq = 20", "unknown key `tq`"),
        ("data/skills.toml", "{ asleep = 60 }", "{ aslep = 60 }", "did you mean `asleep`"),
        ("data/skills.toml", "user = { mat = 1 }", "user = { matt = 1 }", "did you mean `mat`"),
        ("data/skills.toml", "revive = 25", "revive = \"all\"", "`revive` must be a number from 0 to 100"),
        ("data/monsters.toml", "{ fire = 2 }", "{ fyre = 2 }", "did you mean `fire`"),
        ("data/monsters.toml", "{ potion = 20 }", "{ portion = 20 }", "did you mean `potion`"),
        ("data/monsters.toml", "atk = 70", "atck = 70", "did you mean `atk`"),
        ("data/heroes.toml", "raise = 7", "rise = 7", "did you mean `raise`"),
        ("data/gear.toml", "{ atk = 6 }", "{ atck = 6 }", "did you mean `atk`"),
        ("data/statuses.toml", "rounds = 4", "round = 4", "did you mean `rounds`"),
        ("scripts/game.lua", "\"round\",", "\"rounds\",", "did you mean `round`"),
        ("data/monsters.toml", "[whelp]", "[mage]\nhp = 1\n[whelp]", "the creature `mage` is set twice"),
        ("scripts/game.lua", "tp_gain = 10", "perform = print", "unknown hook `perform`"),
        ("scripts/dragon.lua", "skill = \"fang\"", "skill = \"fangs\"", "did you mean `fang`"),
    ];
    let template = checkout().join("templates/jrpg");
    for (path, right, wrong, cause) in slips {
        let pack = Pack::named("quest");
        for file in walkdir::WalkDir::new(&template).into_iter().map(Result::unwrap).filter(|it| it.path().is_file()) {
            pack.write(file.path().strip_prefix(&template).unwrap().to_str().unwrap(), fs::read(file.path()).unwrap());
        }
        let text = fs::read_to_string(template.join(path)).unwrap();
        let line = text.lines().position(|line| line.contains(right)).unwrap() + 1;
        pack.write(path, text.replacen(right, wrong, 1));
        assert_check_says(&pack, &[&format!("{path}:{line}:"), cause, ": 1 error,"]);
    }
}

#[test]
fn an_exp_formula_that_gives_nothing_is_an_error() {
    let lua = "require('bosswright/jrpg').game 'g' { heroes = { a = { hp = 1 } }, exp_for = function() end }";
    assert_check_says(&Pack::named("g").file("scripts/game.lua", lua), &["the total EXP for level 2 must be a number"]);
}

#[test]
fn the_prompt_orders_skills_and_shows_the_bag() {
    let template = checkout().join("templates/jrpg");
    let typed = ":skill mage ice on dragon\n:item knight potion\n:round\n:status";
    let told = Ran::of(&mut binary(["repl", template.to_str().unwrap(), "lair"]), typed).ok().stdout;
    assert!(told.contains("Mage: Ice -> Ash Dragon") && told.contains("Bag: feather x1, potion x2"), "{told}");
}
