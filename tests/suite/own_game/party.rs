//! A ruleset's party: where it comes from, how it grows, and how it is saved.

use serde_json::{Value, json};

use super::{assert_check_says, column, command, events, game};
use crate::support::Pack;

const PARTY: &str = r#"
  party = { "ann", "bo" }, bag = { herb = 2 }, items = { "herb", "hide" }, skills = { "feint", "lunge", "roar" },
  gear = { axe = { slot = "hand", stats = { atk = 4 } }, club = { slot = "hand" }, belt = { stats = { hp = 5 } } },
  exp_curve = { 10, 30, 1000 },
  on_spoils = function(battle, spoils) spoils.exp, spoils.gold, spoils.items = 15, 7, { "hide" } end,
  on_battle_start = function(battle)
    for _, hero in ipairs(battle.party) do hero.data.fights = (hero.data.fights or 0) + 1 end
  end,
  on_level_up = function(hero, battle, level)
    if hero.key == "bo" and level == 2 then hero:learn("roar") hero:grow { atk = 10 } end
  end,
"#;
const CAST: &str = r#"
creature "ann" {
  ruleset = "plain", name = "Ann", hp = 30, atk = 5, growth = { hp = 10, atk = 0.5 }, skills = { feint = 1, lunge = 3 },
}
creature "bo" { ruleset = "plain", hp = 40, atk = 2, growth = { atk = { 1, 2 } }, gear = { "axe" } }
creature "titan" { ruleset = "plain", hp = 9999, atk = 999 }
fight "siege" { ruleset = "plain", monsters = { "orc" }, waves = { { "orc", { creature = "orc", hp = 1 } } } }
fight "duel" { ruleset = "plain", party = { "bo", "titan" }, monsters = { "orc" } }
scene "moor" {
  ruleset = "plain", steps = { 10, 10 }, level = 3, encounters = { { fight = "orc", weight = 3 }, { fight = "siege" } },
}
"#;
const NO_PARTY: &str = r#"
creature "ann" { ruleset = "plain", hp = 30, atk = 5, growth = { hp = 1 } }
fight "raid" { ruleset = "plain", party = { { creature = "ann", atk = 8 } }, monsters = { "orc" } }
"#;

fn saved(pack: &Pack) -> Value {
    serde_json::from_slice(&std::fs::read(pack.path().join("save.json")).unwrap()).unwrap()
}

fn arrivals(pack: &Pack, line: &str, field: &str) -> Value {
    column(&events(pack, line), "arrive", field)
}

#[test]
fn a_level_gives_growth_and_gear_adds_to_it() {
    let pack = game(PARTY, CAST);
    assert_eq!(arrivals(&pack, "fight orc,orc", "actor"), json!(["ann", "bo", "orc", "orc#2"]));
    assert_eq!(arrivals(&pack, "fight orc --level 4", "atk"), json!([6, 11, 3]));
    let facts = &events(&pack, "show ann --level 3")[0]["facts"];
    assert_eq!((&facts["hp"]["value"], &facts["skills"]["value"]), (&json!(50), &json!(["feint", "lunge"])));
}

#[test]
fn a_party_file_gives_each_hero_its_figures() {
    let file = "\u{feff}[[heroes]]\r\nname = 'bo'\r\nlevel = 2\r\nhp = 9\r\nstats = { hp = 70 }\r\nequip = ['club', 'belt']\r\n\
        data = { fights = 6 }\r\n[[heroes]]\r\nname = 'ann'\r\nhp = 0\r\n";
    let pack = game(PARTY, CAST).file("party.toml", file);
    let played = events(&pack, "fight orc --party party.toml --save save.json");
    let opening = ["hp", "max_hp", "atk"].map(|field| column(&played, "arrive", field));
    assert_eq!(opening, [json!([9, 0, 20]), json!([75, 30, 20]), json!([3, 5, 3])]);
    assert_eq!(saved(&pack)["party"]["heroes"][0]["data"], json!({ "fights": 7 }));
}

#[test]
fn a_fault_in_a_party_file_has_its_line() {
    let faults = [
        ("name = 'anne'", "party.toml:2", "did you mean `ann`"),
        ("name = 'ann'\nskills = ['lung']", "party.toml:3", "did you mean `lunge`"),
        ("name = 'ann'\ngear = ['axe', 'club']", "party.toml:3", "`axe` already has the slot `hand`"),
        ("name = 'ann'\nstats = { atc = 1 }", "party.toml:3", "did you mean `atk`"),
        ("name = 'ann'\narts = []", "party.toml:1", "are Legaia's"),
        ("name = 'ann'\nhp = 0", "party.toml:1", "all have 0 HP"),
        ("name = 'ann'\n[bag]\nherbs = 1", "party.toml:4", "did you mean `herb`"),
    ];
    for (hero, place, cause) in faults {
        let pack = game(PARTY, CAST).file("party.toml", format!("[[heroes]]\n{hero}"));
        command(&pack, "fight orc --party party.toml").fails(1, &[place, cause]);
    }
    let pack = game(PARTY, CAST).file("party.toml", "[[heroes]]\nname = 'vahn'\ndata = {}");
    command(&pack, "fight Gimard --party party.toml").fails(1, &["are for the heroes of a Lua ruleset"]);
}

#[test]
fn a_save_carries_wounds_levels_skills_growth_data_and_the_bag() {
    let pack = game(PARTY, CAST);
    let first = events(&pack, "fight orc --save save.json");
    assert_eq!(
        (column(&first, "level_up", "level"), column(&first, "learn", "name")),
        (json!([2, 2]), json!(["roar"]))
    );
    let second = events(&pack, "fight orc --save save.json --record fight.json");
    assert_eq!(
        (column(&second, "arrive", "hp"), column(&second, "arrive", "atk")),
        (json!([27, 40, 20]), json!([5, 17, 3]))
    );
    assert_eq!(column(&second, "learn", "name"), json!(["lunge"]));
    crate::support::run(&["replay", pack.path().join("fight.json").to_str().unwrap()]).ok();

    let party = &saved(&pack)["party"];
    assert_eq!((&party["gold"], &party["bag"]), (&json!(14), &json!({ "herb": 2, "hide": 2 })));
    let bo = json!({
        "name": "bo", "level": 3, "exp": 30, "hp": 40, "mp": 0, "stats": { "atk": 15 }, "gear": ["axe"],
        "skills": ["roar"], "data": { "fights": 2 },
    });
    assert_eq!(party["heroes"][1], bo);
    assert_eq!(arrivals(&pack, "fight orc --save save.json --rest", "hp")[0], 50);
    command(&pack, "fight titan --save save.json --new-game-plus").ok();
    let bo = &saved(&pack)["party"]["heroes"][1];
    assert_eq!((&bo["level"], &bo["hp"], &bo["skills"]), (&json!(1), &json!(1), &json!(["roar"])));
}

#[test]
fn a_save_keeps_a_party_for_each_game_and_what_a_pack_has_dropped() {
    let pack = game(PARTY, CAST);
    command(&pack, "fight Gimard --level 9 --save save.json").ok();
    let legaia = saved(&pack)["party"].clone();
    command(&pack, "fight orc --save save.json").ok();
    assert_eq!(saved(&pack)["other_parties"], json!([legaia]));
    assert_eq!(arrivals(&pack, "fight Gimard --save save.json", "hp")[0], legaia["heroes"][0]["hp"]);

    let patched = game(&PARTY.replace("\"roar\"", "\"feint\"").replace("\"hide\"", "\"herb\""), CAST);
    patched.write("save.json", saved(&pack).to_string());
    assert!(command(&patched, "fight orc --save save.json").ok().stderr.contains("not in play: hide, roar"));
    let party = &saved(&patched)["party"];
    assert_eq!((&party["bag"]["hide"], &party["heroes"][1]["skills"]), (&json!(1), &json!(["roar"])));
}

#[test]
fn a_fight_may_name_who_takes_part_and_a_guest_is_not_kept() {
    let pack = game(PARTY, CAST);
    command(&pack, "fight orc --save save.json").ok();
    assert_eq!(arrivals(&pack, "fight duel --save save.json", "atk"), json!([17, 999, 3]));
    let levels =
        Vec::from_iter(saved(&pack)["party"]["heroes"].as_array().unwrap().iter().map(|it| it["level"].clone()));
    assert_eq!(levels, [2, 3]);
}

#[test]
fn a_ruleset_with_no_party_takes_one_that_is_given_and_keeps_none_otherwise() {
    let pack = game("", NO_PARTY).file("level.toml", "level = 6");
    pack.write("party.toml", "heroes = [{ name = 'orc' }, { name = 'ann', hp = 11 }]");
    assert_eq!(arrivals(&pack, "fight raid --party party.toml", "hp"), json!([20, 11, 20]));
    assert_eq!(arrivals(&pack, "fight raid --party level.toml", "hp"), json!([35, 20]));
    assert_eq!(arrivals(&pack, "fight orc,orc --level 2 --save save.json", "atk"), json!([8, 3, 3]));
    assert_eq!(saved(&pack)["party"], Value::Null);
    command(&game("", ""), "fight orc").fails(1, &["nobody fights", "a party of your own"]);
}

#[test]
fn a_line_up_is_of_one_game_and_a_creature_hides_a_retail_name() {
    let pack = game(PARTY, &format!("{CAST}\ncreature 'gimard' {{ ruleset = 'plain', hp = 2 }}"));
    assert_eq!(arrivals(&pack, "fight gimard", "actor"), json!(["ann", "bo", "gimard"]));
    command(&pack, "fight orc,Caruban").fails(2, &["different games"]);
    command(&pack, "fight orc,titen").fails(2, &["did you mean `titan`"]);
    command(&pack, &format!("fight {}", ["orc"; 9].join(","))).fails(2, &["seats 8"]);
}

#[test]
fn give_adds_an_item_a_skill_or_gear() {
    let tell = "on_round_start = function(battle) print(battle:count('hide'), battle.party[1].skills[2], battle.party[2].gear[1]) end";
    let pack = game(&format!("{PARTY}{tell}"), CAST);
    assert_eq!(
        column(&events(&pack, "fight orc --give hide --give roar --give club"), "print", "text")[0],
        "99\troar\tclub"
    );
    command(&pack, "fight orc --give hid").fails(2, &["did you mean `hide`"]);
}

#[test]
fn waves_come_in_turn() {
    let played = events(&game(PARTY, CAST), "fight siege --level 4");
    assert_eq!(
        (column(&played, "wave", "of"), column(&played, "down", "actor")),
        (json!([2]), json!(["orc", "orc#3", "orc#2"]))
    );
}

#[test]
fn a_walk_rolls_a_scene_by_weight_and_carries_the_party() {
    let heal = "on_battle_end = function(battle) for _, hero in ipairs(battle.party) do hero:heal(99) end end,";
    let pack =
        game(&format!("{PARTY}{heal} on_encounter = function() storage.rolls = (storage.rolls or 0) + 1 end"), CAST);
    let total = events(&pack, "walk moor --steps 1000 --save save.json").pop().unwrap();
    assert_eq!((&total["wins"], &total["levels"]["ann"]), (&json!(100), &json!({ "from": 3, "to": 4 })));
    assert!((60..90).contains(&total["met"]["Orc"].as_i64().unwrap()), "{total}");
    assert_eq!((&saved(&pack)["party"]["gold"], &saved(&pack)["storage"]["own"]["rolls"]), (&json!(700), &json!(100)));
}

#[test]
fn the_gaps_of_a_walk_cover_a_wide_range_of_steps() {
    let heal = "on_battle_end = function(battle) for _, hero in ipairs(battle.party) do hero:heal(99) end end,";
    let pack = game(&format!("{PARTY}{heal}"), &CAST.replace("steps = { 10, 10 }", "steps = { 1, 60000 }"));
    let steps = column(&events(&pack, "walk moor --steps 600000"), "encounter", "step");
    let steps: Vec<u64> = serde_json::from_value(steps).unwrap();
    let widest_gap = steps.windows(2).map(|pair| pair[1] - pair[0]).max().unwrap();
    assert!((32_769..=60_000).contains(&widest_gap), "{steps:?}");
}

#[test]
fn check_finds_what_a_declaration_misspells() {
    let faults = [
        ("fight = \"orc\",", "fight = \"orc,ork\",", "did you mean `orc`"),
        ("weight = 3", "weight = 0.5", "`weight` must be a whole number"),
        ("steps = { 10, 10 }", "steps = { 10, 5 }", "the fewest and the most"),
        ("feint = 1", "faint = 1", "did you mean `feint`"),
        ("growth = { hp", "growth = { hpp", "did you mean `hp`"),
        ("gear = { \"axe\" }", "gear = { \"ax\" }", "did you mean `axe`"),
        ("{ 10, 30, 1000 }", "{ 10, 5 }", "the total EXP for level 3 must be a number from 10"),
        ("herb = 2", "herbs = 2", "did you mean `herb`"),
    ];
    for (right, wrong, cause) in faults {
        assert_check_says(&game(&PARTY.replace(right, wrong), &CAST.replace(right, wrong)), &[cause, "rules.lua:"]);
    }
}

#[test]
fn a_heros_data_keeps_one_table_as_one_and_refuses_a_metatable() {
    let hook = "on_arrive = function(self)
      if self.key ~= 'ann' then return end
      print(self.data.held ~= nil and self.data.held == self.data.pouch[1])
      self.data.pouch = { {} }
      self.data.held = self.data.pouch[1]
    end";
    let pack = game(&format!("{PARTY} {hook}"), CAST);
    for wanted in ["false", "true"] {
        assert!(column(&events(&pack, "fight orc --save save.json"), "print", "text")[0] == wanted);
    }
    let pack = game(&format!("{PARTY} on_round = function(self) self.data.pet = setmetatable({{}}, {{}}) end"), CAST);
    command(&pack, "fight orc").fails(1, &["`ann.data.pet` has a metatable"]);
}

#[test]
fn a_function_in_a_heros_data_is_a_fault() {
    let pack = game(&format!("{PARTY} on_round = function(self) self.data.trick = print end"), CAST);
    command(&pack, "fight orc --save save.json").fails(1, &["`ann.data.trick` is a function"]);
}
