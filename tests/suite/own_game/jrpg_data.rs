//! A JRPG's data from the outside: `list`, `show`, `--set`, `--give`, its schemas and its size.

use std::fs;

use serde_json::{Value, json};

use super::{assert_check_says, column, command, events};
use crate::support::{Pack, run};

const GAME: &str = r#"require("bosswright/jrpg").game "g" {
  variance = 0, defaults = { hit = 100, eva = 0, crit = 0 }, elements = { "physical", "fire" },
  classes = { fighter = { hp = 100, atk = 5, wears = { "blade" }, growth = { hp = 50, atk = 5 } } },
  heroes = { ann = { class = "fighter", skills = { "slash" } }, bo = { hp = 100, wears = { "rod" } } },
  monsters = { rat = { name = "Sewer Rat", hp = 500, exp = 3 }, titan = { hp = 3000, atk = 60, level = 28 } },
  skills = { slash = { name = "Wide Cut", damage = 50, price = 7, description = "Wide.", extra = { icon = 3 } } },
  items = { herb = { name = "Bitter Herb", heal = 50, price = 10 } },
  gear = { sword = { name = "Iron Sword", type = "blade", stats = { atk = 9 } }, wand = { type = "rod" } },
  statuses = { dazed = { name = "Dazed", rounds = 2 } },
}
"#;

fn pack() -> Pack {
    Pack::named("g").file("scripts/game.lua", GAME)
}

fn first_hit(pack: &Pack, sets: &[&str]) -> Value {
    let mut arguments = vec!["rat", "--json"];
    arguments.extend(sets.iter().flat_map(|set| ["--set", set]));
    column(&pack.run("fight", &arguments).ok().json(), "damage", "amount")[0].clone()
}

#[test]
fn list_has_each_section() {
    let sections = [
        ("heroes", json!(["ann", "bo"])),
        ("monsters", json!(["rat", "titan"])),
        ("classes", json!(["fighter"])),
        ("skills", json!(["slash"])),
        ("items", json!(["herb"])),
        ("gear", json!(["sword", "wand"])),
    ];
    for (kind, keys) in sections {
        let listed: Value = events(&pack(), &format!("list {kind}")).iter().map(|row| row["key"].clone()).collect();
        assert_eq!(listed, keys);
    }
}

#[test]
fn tune_puts_an_inherited_figure_in_the_heros_own_entry() {
    let flags =
        ["rat", "--vary", "heroes.ann.atk", "--rounds", "3", "--within", "2", "--runs", "10", "--range", "1..99"];
    let said = pack().run("tune", &flags).ok().stdout;
    assert!(said.contains("add this to the table") && said.contains("scripts/game.lua:4"), "{said}");
}

#[test]
fn show_finds_an_entry_by_name_and_gives_all_that_it_says() {
    let facts = &pack().run("show", &["wide cut", "--json"]).ok().json()[0]["facts"];
    let values = ["damage", "price", "description", "extra.icon"].map(|name| facts[name]["value"].clone());
    assert_eq!(values, [json!(50), json!(7), json!("Wide."), json!(3)]);
    assert_eq!(events(&pack(), "show rat")[0]["facts"]["exp"]["value"], 3);
    assert_eq!(events(&pack(), "show Dazed")[0]["facts"]["rounds"]["value"], 2);
}

#[test]
fn set_reaches_an_entry_by_key_or_name_and_may_add_a_key() {
    let pack = pack();
    assert_eq!(first_hit(&pack, &[]), 50);
    assert_eq!(first_hit(&pack, &["skills.Wide Cut.hits=2"]), 100);
    assert_eq!(first_hit(&pack, &["skills.slash.damage.mul=3"]), 150);
    assert_eq!(first_hit(&pack, &["monsters.sewer rat.rates.physical=2"]), 100);
    assert_eq!(first_hit(&pack, &["classes.fighter.atk=20"]), 80);
}

#[test]
fn a_wrong_set_is_blamed_on_the_flag() {
    let slips = [
        ("skills.slash.hit=2", "did you mean `hits`"),
        ("skills.slsh.hits=2", "did you mean `slash`"),
        ("monsters.rat.rates.fier=2", "did you mean `fire`"),
        ("items.herb.heal=much", "must be a number"),
    ];
    for (set, cause) in slips {
        pack().run("fight", &["rat", "--set", set]).fails(1, &[&format!("--set {set}"), cause]);
    }
}

#[test]
fn give_takes_a_name_and_puts_gear_only_on_those_who_may_wear_it() {
    let played = pack().run("fight", &["rat", "--json", "--give", "iron sword"]).ok().json();
    assert_eq!(column(&played, "arrive", "atk"), json!([14, 0, 0]));
}

#[test]
fn a_monsters_level_or_scene_gives_the_partys_and_the_note_claims_no_more() {
    assert!(command(&pack(), "fight titan").stderr.contains("level 28 is that of titan"));
    let scene = "scene 'peak' { ruleset = 'g', level = 30, steps = { 1, 1 }, encounters = { { fight = 'titan' } } }";
    let with_scene = pack().file("scripts/scene.lua", scene);
    assert!(command(&with_scene, "fight titan").stderr.contains("level 30 is that of the scene peak"));
    assert!(command(&pack(), "fight rat").stderr.contains("level 1 is the heroes' own, since no level is known"));
}

#[test]
fn a_game_that_lists_only_the_elements_of_its_spells_has_plain_blows() {
    let game =
        "require('bosswright/jrpg').game 'g' { elements = { 'fire' }, variance = 0, defaults = { hit = 100, crit = 0 },
      heroes = { ann = { hp = 9, atk = 5 } }, monsters = { rat = { hp = 99, eva = 0, rates = { fire = 2 } } },
      skills = { fire = { magic = true, element = 'fire', damage = 1 } } }";
    assert_eq!(first_hit(&Pack::named("g").file("scripts/game.lua", game), &[]), 20);
}

#[test]
fn four_thousand_monsters_load() {
    let game = "local monsters = {}
      for n = 1, 4000 do monsters['m' .. n] = { name = 'M', hp = 20, atk = 3, def = 1, agi = 2, exp = 3, gold = 1 } end
      require('bosswright/jrpg').game 'g' { heroes = { ann = { hp = 99, atk = 9 } }, monsters = monsters }";
    let played = events(&Pack::named("g").file("scripts/game.lua", game), "fight m4000");
    assert_eq!(column(&played, "end", "outcome"), json!(["victory"]));
}

#[test]
fn the_game_takes_every_key_of_its_schemas() {
    let folder = tempfile::TempDir::new().unwrap();
    run(&["new", folder.path().to_str().unwrap(), "--game", "jrpg"]).ok();
    let mut sections = Vec::new();
    for section in ["heroes", "monsters", "classes", "skills", "items", "gear", "statuses"] {
        let text = fs::read_to_string(folder.path().join(format!(".bosswright/schemas/jrpg-{section}.json"))).unwrap();
        let schema: Value = serde_json::from_str(&text).unwrap();
        let keys = schema["additionalProperties"]["properties"].as_object().unwrap().keys();
        let fields: Vec<String> = keys.map(|key| format!("{key} = print")).collect();
        sections.push(format!("{section} = {{ a_{section} = {{ {}, zzz = 1 }} }}", fields.join(", ")));
    }
    let game = format!("require('bosswright/jrpg').game 'g' {{ {} }}", sections.join(",\n"));
    let pack = Pack::named("g").file("scripts/game.lua", game);
    assert_check_says(&pack, &["unknown key `zzz`"]);
    let ran = pack.run("check", &[]);
    assert!(!(ran.stdout + &ran.stderr).contains("unknown hook"));
}
