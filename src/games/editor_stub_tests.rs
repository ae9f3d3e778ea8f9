//! Keeps the editor stubs in `lua/types/`, and the reference page, in step with what scripts are really given.

use std::collections::BTreeSet;

use super::legaia::rules::VOCABULARY;
use crate::engine::{ArenaOptions, Game, LuaDriver};
use crate::script::{Console, lua_files, names_known_to_check};

type Names = BTreeSet<String>;

/// What editors already know, by library: as much of Lua 5.1 as the sandbox keeps.
const LUA_5_1: [(&str, &str); 7] = [
    (
        "",
        "_VERSION assert coroutine error getmetatable ipairs math next pairs pcall print rawequal rawget rawset select \
         setmetatable string table tonumber tostring type unpack xpcall",
    ),
    ("coroutine", "create resume running status wrap yield"),
    (
        "math",
        "abs acos asin atan atan2 ceil cos cosh deg exp floor fmod frexp huge ldexp log log10 max min modf pi pow rad \
         random randomseed sin sinh sqrt tan tanh",
    ),
    ("string", "byte char find format gmatch gsub len lower match rep reverse sub upper"),
    ("table", "concat getn insert maxn remove sort"),
    ("bit32", ""),
    ("utf8", ""),
];

/// The members that the stubs give a class or a library, without inherited ones. The owner `""` has the globals.
fn stubbed(owner: &str) -> Names {
    let mut names = Names::new();
    let mut current_class = "";
    for (_, text) in lua_files("types").into_iter().filter(|(path, _)| path != "types/host.lua") {
        for line in text.lines() {
            let words: Vec<&str> = line.split([' ', '(', ')']).filter(|word| !["", "exact"].contains(word)).collect();
            let (member_owner, member) = match words[..] {
                ["---@class", name, ..] => {
                    current_class = name.trim_end_matches(':');
                    continue;
                }
                ["---@field", name, ..] => (current_class, name.trim_end_matches('?')),
                ["function", name, ..] | [name, "=", ..] => name.split_once([':', '.']).unwrap_or(("", name)),
                _ => continue,
            };
            if member_owner == owner {
                names.insert(member.to_owned());
            }
        }
    }
    names
}

fn names<'a>(list: impl IntoIterator<Item = &'a str>) -> Names {
    list.into_iter().map(str::to_owned).collect()
}

fn console() -> Console {
    let game = Game::load("retail").unwrap();
    let (_driver, console) = LuaDriver::open(&game, ArenaOptions::default()).unwrap();
    console
}

#[track_caller]
fn assert_same(what: &str, stubs: &Names, real: &Names) {
    let missing: Vec<_> = real.difference(stubs).collect();
    let extra: Vec<_> = stubs.difference(real).collect();
    assert!(missing.is_empty() && extra.is_empty(), "the stubs of `{what}` lack {missing:?} and invent {extra:?}");
}

#[test]
fn each_noun_has_the_members_of_its_stub() {
    let console = console();
    let nouns =
        "Fight = start('Gimard') Battle = Fight.battle Actor = Fight:actor('vahn') Spell = Battle:spell('Vera')";
    console.evaluate(nouns, None).unwrap();
    for class in ["Actor", "Battle", "Fight", "Spell"] {
        assert_same(class, &stubbed(class), &console.completions(&[class], None).into_iter().collect());
    }
}

/// The stubs match the bindings, so this test also holds the lists of `check` to the bindings.
#[test]
fn check_knows_the_members_and_hooks_of_the_stubs() {
    for class in ["Actor", "Battle", "Hit", "ActorHooks", "Hooks", "StatusBlock"] {
        let mut known = names(names_known_to_check(class));
        match class {
            "Actor" => known.extend(VOCABULARY.stats.iter().map(|stat| stat.name.clone())),
            "StatusBlock" => {
                known.extend(names(["rounds", "stats", "stacks", "cannot_act", "taunts", "ends_on_damage"]))
            }
            _ => {}
        }
        assert_same(class, &stubbed(class), &known);
    }
}

#[test]
fn every_global_and_library_function_beyond_lua_5_1_is_stubbed() {
    let console = console();
    for (library, standard) in LUA_5_1 {
        let path = if library.is_empty() { vec![] } else { vec![library] };
        let mut real: Names = console.completions(&path, None).into_iter().collect();
        if library.is_empty() {
            // Only a prompt has `battle`, and only a pack's files have the other four.
            real.remove("battle");
            real.extend(names(["renamed", "require", "route", "storage"]));
        }
        assert_same(library, &stubbed(library), &(&real - &names(standard.split(' '))));
    }
}

#[test]
fn every_stubbed_key_of_a_block_is_accepted() {
    let blocks = [
        ("MonsterBlock", "monster 'Gimard' { KEYS }"),
        ("Phase", "monster 'Gimard' { phases = { { KEYS } } }"),
        ("StatChanges", "monster 'Gimard' { phases = { { KEYS } } }"),
        ("When", "monster 'Gimard' { phases = { {}, { when = { KEYS } } } }"),
        ("Move", "monster 'Gimard' { phases = { { moves = { { KEYS } } } } }"),
        ("Action", "monster 'Gimard' { phases = { { moves = { { KEYS } } } } }"),
        ("MoveBlock", "move 'm' { KEYS }"),
        ("PolicyBlock", "policy 'p' { KEYS }"),
        ("RenamedBlock", "renamed { KEYS }"),
        ("RulesetBlock", "ruleset 'r' { KEYS }"),
        ("CreatureBlock", "ruleset 'r' {} creature 'c' { KEYS }"),
        ("FightBlock", "ruleset 'r' {} fight 'f' { KEYS }"),
        ("SceneBlock", "ruleset 'r' {} scene 's' { KEYS }"),
    ];
    let pack = tempfile::tempdir().unwrap();
    std::fs::create_dir(pack.path().join("scripts")).unwrap();
    std::fs::write(pack.path().join("pack.toml"), "id = 'p'\nname = 'P'\nversion = '1.0.0'").unwrap();
    for (class, block) in blocks {
        // Gimard is a monster of Legaia, which has no such actions.
        let jrpg_keys = names(if class == "Action" { vec!["guard", "skill"] } else { Vec::new() });
        let keys: String = (&stubbed(class) - &jrpg_keys).iter().map(|key| format!("{key} = 'r', ")).collect();
        assert!(!keys.is_empty(), "no stub of {class}");
        // The planted key shows that this block's keys are checked at all.
        std::fs::write(pack.path().join("scripts/a.lua"), block.replace("KEYS", &(keys + "planted = 1"))).unwrap();
        let faults = Game::load(pack.path()).err().unwrap().diagnostics;
        let unknown: Vec<_> = faults.iter().filter(|fault| fault.message.contains("unknown key")).collect();
        assert!(matches!(unknown[..], [only] if only.message.contains("`planted`")), "{class}: {unknown:#?}");
    }
}

#[test]
fn the_reference_names_every_member_and_hook() {
    let page = include_str!("../../docs/lua.md");
    for class in [
        "Actor",
        "Battle",
        "Fight",
        "Hit",
        "AimedAction",
        "ActorHooks",
        "Hooks",
        "StatusBlock",
        "MonsterBlock",
        "MoveBlock",
        "RenamedBlock",
    ] {
        for name in stubbed(class) {
            let spellings = [format!("`{name}`"), format!("`{name}("), format!(":{name}("), format!(".{name}`")];
            assert!(spellings.iter().any(|spelling| page.contains(spelling)), "docs/lua.md lacks {class}.{name}");
        }
    }
}
