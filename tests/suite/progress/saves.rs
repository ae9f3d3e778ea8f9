//! The save file and its guarantees.

use std::process::Stdio;

use proptest::prelude::*;
use proptest::test_runner::{RngAlgorithm, TestRng, TestRunner};
use serde_json::{Value, json};

use super::{arrival, column, farm, holds};
use crate::support::{Pack, Ran, binary, checkout, sample_pack};

/// Written by format version 1. Never regenerate it: it stands for the saves that people already have.
const FIXTURE: &str = include_str!("../../fixtures/save-v1.json");

/// The pack that the fixture was played on.
fn rich_farm() -> Pack {
    let items = "[items.sickle]\nname = \"Sickle\"\nkind = \"weapon\"\nattack = 200\n\
                 [items.charm]\nname = \"Charm\"\nkind = \"accessory\"\nspeed = 100\n\
                 [items.cider]\nname = \"Cider\"\neffect = { kind = \"heal_hp\", amount = 5 }\n";
    let art = "[arts.reap]\ncharacter = \"vahn\"\nname = \"Reap\"\ncommands = \"RRRR\"\n\
               segments = [{ art = \"Cyclone\" }]\nlearn = { level = 99 }\n";
    let spell = "[spells.chaff]\nname = \"Chaff\"\nbase = 0x81\nlearn = { level = 99 }\n";
    farm().file("items.toml", items).file("arts.toml", art).file("spells.toml", spell).file("save.json", FIXTURE)
}

fn without_the_pack(pack: &Pack, fight: &str) -> Ran {
    let words = format!("fight retail {fight} --save save.json");
    Ran::of(binary(words.split(' ')).current_dir(pack.path()), "")
}

/// Ends the fight before anyone acts, so that the save is read and written and nothing else happens.
const LEAVE: &str = "hooks { on_battle_start = function(battle) battle:finish('escape') end }";

#[test]
fn the_first_format_version_opens_whole() {
    let pack = rich_farm().file("scripts/leave.lua", LEAVE);
    let ran = pack.cli("fight hay --save save.json --json").ok();
    assert_eq!(pack.saved(), serde_json::from_str::<Value>(FIXTURE).unwrap());
    assert!(ran.stderr.contains("not in play: moor:peat\n"), "{}", ran.stderr);
    assert_eq!(arrival(&ran.json(), "vahn")["hp"], 321);
    pack.cli("fight scarecrow --save save.json").fails(1, &["only once"]);
}

#[test]
#[ignore = "needs the reference material in ../shared"]
fn one_party_goes_through_the_real_pack() {
    let sample = sample_pack();
    let folder = Pack::named("unused");
    let fight = |name: &str, flags: &str| {
        let words = ["fight", sample.to_str().unwrap(), name, "--save", "save.json", "--json"];
        Ran::of(binary(words.into_iter().chain(flags.split_whitespace())).current_dir(folder.path()), "")
    };
    let won = fight("cinder_warden", "--level 54").ok().json();
    let end = won.last().unwrap();
    assert!(end["outcome"] == "victory" && end["gold"].as_i64().unwrap() > 20000, "{end}");
    assert_eq!(folder.saved()["party"]["gold"], end["gold"]);
    let paid = folder.text("save.json");
    fight("cinder_warden", "").fails(1, &["cinder_warden", "only once"]);
    assert_eq!(folder.text("save.json"), paid);

    let mut events = won;
    for _ in 0..20 {
        if folder.saved()["party"]["heroes"].as_array().unwrap().iter().all(|hero| hero["level"].as_i64() >= Some(55)) {
            break;
        }
        events.extend(fight("ogre_pack", "--rest").ok().json());
    }
    let reward = &crate::support::run(&["show", "retail", "item:131", "--json"]).json()[0]["name"];
    assert_eq!(column(&events, "give", "item").iter().filter(|item| *item == reward).count(), 3);
    assert_eq!(column(&events, "learn", "name").iter().filter(|name| *name == "Ember Cascade").count(), 1);

    folder.edit_save(|save| save["party"]["heroes"][0]["ap"] = 100.into());
    folder.write("order.lua", "fight:order(fight:actor('vahn'), { arts = 'RURDU' })");
    let events = fight("formation:ember_throne", "--rest --setup order.lua").ok().json();
    let landed = events.iter().position(|event| event["arts_used"] == json!(["Ember Cascade"])).unwrap();
    assert_eq!(column(&events[landed..], "damage", "source")[0], "vahn");
}

#[test]
#[ignore = "needs the reference material in ../shared"]
fn the_real_packs_last_39_levels_cost_what_its_curve_says() {
    let sample = sample_pack();
    let exp = |level| {
        let shown = crate::support::run(&["show", sample.to_str().unwrap(), "vahn", "--level", level, "--json"]);
        shown.ok().json()[0]["facts"]["exp"]["value"].as_i64().unwrap()
    };
    assert_eq!(exp("99") - exp("60"), 2_492_187);
}

#[test]
fn a_save_keeps_its_party_and_says_that_level_is_not_used() {
    let pack = farm();
    assert!(pack.cli("fight hay --level 7 --save save.json").ok().stderr.contains("new campaign begins at level 7"));
    assert!(pack.cli("fight hay --level 40 --save save.json").ok().stderr.contains("--level and --party are not used"));
    assert_eq!(
        (&pack.saved()["party"]["heroes"][2]["level"], &pack.saved()["party"]["gold"]),
        (&json!(7), &json!(200))
    );
}

#[test]
fn a_fault_leaves_the_save_untouched() {
    let pack =
        rich_farm().file("scripts/a.lua", "hooks { on_battle_end = function() storage.bad = { f = print } end }");
    pack.cli("fight hay --save save.json").fails(1, &["storage.bad.f", "function"]);
    pack.write("scripts/a.lua", "hooks { on_battle_end = function() storage.me = storage end }");
    pack.cli("fight hay --save save.json --new-game-plus").fails(1, &["storage.me", "cycle"]);
    pack.cli("walk cave01 --save save.json").fails(1, &["storage.me"]);
    assert_eq!(pack.text("save.json"), FIXTURE);
    pack.cli("fight hay --save new.json").fails(1, &[]);
    assert!(!pack.path().join("new.json").exists());
}

#[test]
fn a_damaged_or_newer_save_is_refused_by_name_and_kept() {
    let pack = rich_farm();
    for (text, cause) in [
        (String::new(), "it is empty"),
        (FIXTURE[..FIXTURE.len() / 2].to_owned(), "cut short"),
        (FIXTURE.trim_end().trim_end_matches('}').to_owned(), "cut short"),
        ("{}".to_owned(), "`format`"),
        (r#"{"format": "bosswright save", "version": 1, "progress": {}, "storage": {}}"#.to_owned(), "`party`"),
        (FIXTURE.replace("\"version\": 1", "\"version\": 2, \"more\": 0"), "too new"),
        (FIXTURE.replace("0.25", "null"), "storage.farm"),
        (FIXTURE.replace("\"gold\"", "\"glod\""), "glod"),
        (FIXTURE.replace("\"gold\"", "\"gold\": 1, \"gold\""), "duplicate field `gold`"),
        (FIXTURE.replace("\"arts\"", "\"skills\""), "party.heroes[0]"),
        (FIXTURE.replace("Healing Leaf", "Healing Loaf"), "did you mean `Healing Leaf`"),
        (FIXTURE.replace("\"level\": 12,", ""), "has no `level`"),
        (FIXTURE.replace("\"level\": 12", "\"level\": 120"), "party.heroes[0].level"),
    ] {
        pack.write("save.json", &text);
        pack.cli("fight hay --save save.json").fails(1, &["the save `save.json`", cause]);
        assert_eq!(pack.text("save.json"), text);
    }
}

#[test]
fn a_closed_pipe_does_not_lose_the_save() {
    for command in ["fight . hay", "walk . cave01 --steps 2000"] {
        let (pack, (reader, writer)) = (farm(), std::io::pipe().unwrap());
        let words = format!("{command} --level 30 --json --save save.json");
        drop(reader);
        let ran = binary(words.split(' ')).current_dir(pack.path()).stdout(writer).stderr(Stdio::null()).status();
        assert!(ran.unwrap().success());
        pack.cli(&words.replace(" .", "").replace("save.json", "heard.json")).ok();
        assert_eq!(pack.text("save.json"), pack.text("heard.json"));
    }
}

#[cfg(unix)]
#[test]
fn the_file_behind_a_link_is_replaced_whole_with_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let (pack, mode) = (farm(), std::fs::Permissions::from_mode);
    let (link, file) = (pack.path().join("link.json"), pack.path().join("save.json"));
    symlink("save.json", &link).unwrap();
    pack.cli("fight hay --save link.json").ok();
    std::fs::set_permissions(&file, mode(0o640)).unwrap();
    std::fs::hard_link(&file, pack.path().join("old.json")).unwrap();
    let old = pack.text("save.json");
    pack.cli("fight hay --save link.json").ok();
    assert!(link.is_symlink());
    assert_eq!(pack.saved()["party"]["gold"], 200);
    assert_eq!(pack.text("old.json"), old, "the old file was written in place");
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    std::fs::set_permissions(&file, mode(0o440)).unwrap();
    pack.cli("fight hay --save link.json").fails(1, &["link.json", "read-only"]);
    pack.cli("fight hay --save nowhere/save.json").fails(1, &["nowhere/save.json", "folder"]);
}

#[test]
fn the_things_of_a_pack_that_is_away_are_kept_and_work_again() {
    let pack = rich_farm();
    let before = pack.saved();
    let speed = arrival(&rich_farm().events("fight hay --save save.json"), "vahn")["speed"].as_i64().unwrap();
    let away = without_the_pack(&pack, "Worm --json").ok();
    assert_eq!(arrival(&away.json(), "vahn")["speed"], speed - 100);
    let after = pack.saved();
    for part in ["/progress", "/storage", "/party/bag/farm:cider", "/party/heroes/0/arts", "/party/heroes/0/spells/1"] {
        assert_eq!(after.pointer(part).unwrap(), before.pointer(part).unwrap(), "{part}");
    }
    assert_eq!(arrival(&pack.events("fight hay --save save.json"), "vahn")["speed"], speed);
    assert_eq!(pack.saved()["party"]["heroes"][0]["gear"], before["party"]["heroes"][0]["gear"]);
}

#[test]
fn gear_whose_slot_was_taken_meanwhile_returns_to_the_bag() {
    let pack = rich_farm();
    let equip = json!(["Survival Knife", "Life Ring", "Power Ring", "Speed Ring"]);
    pack.edit_save(|save| save["party"]["heroes"][0]["equip"] = equip);
    without_the_pack(&pack, "Worm").ok();
    pack.cli("fight hay --save save.json").ok();
    let party = &pack.saved()["party"];
    assert_eq!(party["heroes"][0]["gear"], json!(["Survival Knife", "Life Ring", "Power Ring", "Speed Ring"]));
    assert_eq!(["farm:sickle", "farm:charm", "Survival Knife"].map(|item| party["bag"][item].clone()), [1, 1, 1]);
}

#[test]
fn storage_comes_back_exactly() {
    let script = r#"
        local function sample()
          local deep = {}
          for _ = 1, 28 do deep = { [0] = deep } end
          return {
            [1] = "one", ["1"] = "text", [-3] = 0.1, [2.5] = 1e300, [true] = false, big = 2 ^ 53 + 2, tiny = 5e-324,
            list = { 1, { 2, {} } }, holes = { [1] = 1, [3] = 3 }, odd = "\0\r\n\27\"\\ \239\191\189", [""] = 1 / 3,
            marks = { ["$pairs"] = { 1 }, ["$actor"] = "vahn" }, deep = deep,
          }
        end
        local function same(a, b)
          if type(a) ~= "table" or type(b) ~= "table" then return a == b end
          for key, value in pairs(a) do if not same(value, b[key]) then return false end end
          for key in pairs(b) do if a[key] == nil then return false end end
          return true
        end
        hooks { on_battle_start = function() print(same(storage.kept, sample())) storage.kept = sample() end }"#;
    let pack = farm().file("scripts/keep.lua", script);
    let printed = || column(&pack.events("fight hay --save save.json"), "print", "text");
    assert_eq!([printed(), printed()], [["false"], ["true"]]);
}

#[test]
fn a_lua_rulesets_fight_changes_only_storage() {
    let script = r#"
        ruleset "duel" {
          stats = {},
          next_actor = function(battle) return battle.party[1], 0 end,
          orders = function() return { { wait = true } } end,
          auto = function() return { wait = true } end,
          perform = function() end,
        }
        creature "knight" { ruleset = "duel", hp = 5 }
        creature "rat" { ruleset = "duel", hp = 5 }
        fight "cellar" { ruleset = "duel", party = { "knight" }, monsters = { "rat" } }
        hooks { on_battle_start = function(battle) storage.duels = 1 battle:finish("victory") end }"#;
    let pack = rich_farm().file("scripts/duel.lua", script);
    let mut expected = pack.saved();
    expected["storage"]["farm"]["duels"] = 1.into();
    pack.cli("fight cellar --save save.json").ok();
    assert_eq!(pack.saved(), expected);
    pack.cli("fight cellar --save new.json").ok();
    assert!(pack.cli("fight hay --level 9 --save new.json").ok().stderr.contains("begins at level 9"));
    assert_eq!(pack.events("show rat --set creatures.rat.hp=9")[0]["facts"]["hp"]["value"], 9);
    assert_eq!(pack.events("list fights")[0]["key"], "cellar");
}

#[test]
fn a_defeat_is_saved_and_a_rest_mends_it() {
    let pack = farm();
    let lost = pack.cli("fight dummy --level 1 --set monsters.dummy.attack=9000 --save save.json").ok();
    assert!(lost.stdout.contains("Defeat") && lost.stderr.contains("--rest"));
    assert_eq!(pack.saved()["party"]["heroes"][1]["hp"], 1);
    let rested = pack.events("fight hay --save save.json --rest");
    assert_eq!(arrival(&rested, "noa")["hp"], arrival(&rested, "noa")["max_hp"]);
}

#[test]
fn a_new_game_plus_keeps_only_what_was_learned() {
    let pack = rich_farm();
    without_the_pack(&pack, "Worm --new-game-plus --level 3").ok();
    let save = pack.saved();
    let (heroes, chaff) = (&save["party"]["heroes"], json!({ "name": "farm:chaff", "level": 3, "xp": 77 }));
    assert_eq!((heroes.as_array().unwrap().len(), &heroes[0]["level"]), (1, &json!(3)));
    assert!(holds(&heroes[0]["arts"], "farm:reap") && !holds(&heroes[0]["gear"], "farm:sickle"));
    assert!(heroes[0]["spells"].as_array().unwrap().contains(&chaff));
    assert_eq!(save["storage"], json!({}));
    pack.cli("fight scarecrow --save save.json").ok();
    pack.cli("fight hay --save none.json --new-game-plus").fails(1, &["no party"]);
}

#[test]
fn a_mutated_save_or_party_file_gives_an_error_or_a_fight() {
    let party = "level = 9\ngold = 5\n[bag]\ncider = 3\n[[heroes]]\nname = \"noa\"\nhp = 7\nexp = 1\n\
                 stats = { hp = 90, agility = 80, speed = 4 }\nequip = [\"charm\"]\nspells = [{ name = \"chaff\", xp = 2 }]\n";
    let values = ["0", "-1", "1", "99", "32766", "9223372036854775807", "1e99", "\"\"", "\"a:b\"", "[]", "{}", "null"];
    let config = ProptestConfig { cases: 80, failure_persistence: None, ..ProptestConfig::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let (pack, fought) = (rich_farm(), std::cell::Cell::new(0));
    let cases = (any::<bool>(), any::<prop::sample::Index>(), prop::sample::select(values.to_vec()));
    let result = runner.run(&cases, |(is_save, place, value)| {
        let (text, flag) = if is_save { (FIXTURE, "--save") } else { (party, "--party") };
        let is_in_word = |c: char| c.is_alphanumeric() || c == '"';
        let words: Vec<&str> = text.split(|c| !is_in_word(c)).filter(|word| !word.is_empty()).collect();
        let numbers: Vec<&str> = words.iter().copied().filter(|word| word.parse::<u32>().is_ok()).collect();
        let word = *place.get(if value.parse::<i64>().is_ok() { &numbers } else { &words });
        let (start, mut mutated) = (word.as_ptr().addr() - text.as_ptr().addr(), text.to_owned());
        mutated.replace_range(start..start + word.len(), value);
        pack.write("input.txt", &mutated);
        let ran = pack.cli(&format!("fight Worm {flag} input.txt"));
        let is_refused = ran.status == 1 && ran.stderr.contains("input.txt") && pack.text("input.txt") == mutated;
        prop_assert!(ran.status == 0 || is_refused, "{mutated}\n{ran:?}");
        fought.set(fought.get() + u32::from(ran.status == 0));
        Ok(())
    });
    result.unwrap();
    assert!(fought.get() >= 10, "only {} mutants fought", fought.get());
}

#[test]
fn every_released_save_opens_and_plays() {
    let fixtures = checkout().join("tests/fixtures");
    let saves = [
        ("save-v1.json", "retail", "Gimard"),
        ("49f7268/retail.save.json", "retail", "Gimard"),
        ("49f7268/ember.save.json", "ember", "imps"),
        ("49f7268/realm.save.json", "realm", "wolf_pack"),
        ("49f7268/d20.save.json", "templates/d20", "ogre_mage"),
        ("49f7268/jrpg.save.json", "templates/jrpg", "slime"),
        ("49f7268/two-games.save.json", "templates/jrpg", "slime"),
        ("49f7268/two-games.save.json", "retail", "Gimard"),
    ];
    for entry in std::fs::read_dir(fixtures.join("49f7268")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        assert!(!name.ends_with(".save.json") || saves.iter().any(|(file, ..)| file.ends_with(&name)), "{name}");
    }
    // Each party's ruleset and heroes.
    let rosters = |save: &Value| {
        let mut parties = save["other_parties"].as_array().cloned().unwrap_or_default();
        parties.push(save["party"].clone());
        let mut rosters = Vec::new();
        for party in parties {
            for hero in party["heroes"].as_array().unwrap_or(&Vec::new()) {
                rosters.push(format!("{} {}", party["ruleset"], hero["name"]));
            }
        }
        rosters.sort();
        rosters
    };
    for (file, pack, fight) in saves {
        let folder = Pack::named("scratch").file("save.json", std::fs::read(fixtures.join(file)).unwrap());
        let before = folder.saved();
        let save = folder.path().join("save.json");
        let words = ["fight", pack, fight, "--save", save.to_str().unwrap()];
        Ran::of(binary(words).current_dir(checkout()), "").ok();
        let after = folder.saved();
        assert_ne!(after, before, "{file}");
        assert_eq!(rosters(&after), rosters(&before), "{file}");
    }
}

#[test]
fn equip_of_a_piece_whose_pack_is_away_waits_and_doubles_nothing() {
    let pack = rich_farm();
    pack.edit_save(|save| {
        save["party"]["bag"]["farm:charm"] = 1.into();
        save["party"]["heroes"][0]["equip"] = json!(["farm:charm"]);
    });
    without_the_pack(&pack, "Worm").ok();
    pack.cli("fight hay --save save.json").ok();
    let party = &pack.saved()["party"];
    assert_eq!(party["heroes"][0]["gear"], json!(["farm:sickle", "farm:charm", "farm:charm"]));
    assert_eq!(party["bag"]["farm:charm"], Value::Null);
}

#[test]
fn renamed_carries_over_a_packs_items_arts_spells_and_bosses() {
    let renamed = "renamed {
      items = { juice = 'cider' }, gear = { hook = 'sickle' }, skills = { mow = 'reap', husk = 'chaff' },
      bosses = { effigy = 'scarecrow' },
    }";
    let pack = rich_farm().file("scripts/leave.lua", LEAVE).file("scripts/renamed.lua", renamed);
    let mut old_save = FIXTURE.to_owned();
    for (new, old) in
        [("cider", "juice"), ("sickle", "hook"), ("reap", "mow"), ("chaff", "husk"), ("scarecrow", "effigy")]
    {
        old_save = old_save.replace(new, old);
    }
    pack.write("save.json", old_save);
    pack.cli("fight hay --save save.json").ok();
    assert_eq!(pack.saved(), serde_json::from_str::<Value>(FIXTURE).unwrap());

    // What a full stack has no room for waits under the old key.
    pack.edit_save(|save| save["party"]["bag"]["farm:juice"] = 99.into());
    pack.cli("fight hay --save save.json").ok();
    let bag = &pack.saved()["party"]["bag"];
    assert_eq!([&bag["farm:cider"], &bag["farm:juice"]], [99, 3]);
}
