//! The user's own fight, tests and party outlast whatever else they look at.

use serde_json::{Value, json};

use super::{Studio, assert_done, assert_refused, read, starter};
use crate::support::Pack;

fn play_rounds(studio: &Studio, count: usize) {
    for _ in 0..count {
        assert_done(&studio.act(json!({ "op": "hand_over", "player": "auto", "span": "round" })));
    }
}

fn restart(studio: &Studio) -> Value {
    studio.act(json!({ "op": "start", "choice": studio.state()["choice"] }))["state"].take()
}

fn show_example(studio: &Studio) -> Value {
    let choice = json!({ "fight": "bog_troll", "seed": "9" });
    let example =
        json!({ "op": "show", "words": "an example", "choice": choice, "player": "novice", "first_win": false });
    studio.act(example)["state"].take()
}

#[test]
fn the_users_fight_waits_while_they_look_at_another() {
    let home = starter("legaia");
    let studio = Studio::start(home.path(), ".");
    play_rounds(&studio, 2);
    let own_log = studio.state()["fight"]["log"].take();
    assert_eq!(show_example(&studio)["origin"]["player"], "novice");
    assert_eq!(restart(&studio)["fight"]["log"], own_log);
    show_example(&studio);
    assert_eq!(studio.act(json!({ "op": "leave_visit" }))["state"]["fight"]["log"], own_log);
    assert_eq!(studio.act(json!({ "op": "undo" }))["state"]["fight"]["round"], 2);
}

#[test]
fn the_users_fight_catches_up_with_an_edit_made_during_a_visit() {
    let home = starter("legaia");
    let studio = Studio::start(home.path(), ".");
    show_example(&studio);
    assert_done(&studio.apply("monsters.bog_troll.hp", 4321.0));
    let state = studio.act(json!({ "op": "leave_visit" }))["state"].take();
    assert_eq!(state["fight"]["status"]["actors"][3]["max_hp"], 4321);
}

#[test]
fn undo_takes_back_a_restart() {
    let pack = Pack::scripted("");
    let studio = Studio::of(&pack);
    play_rounds(&studio, 2);
    restart(&studio);
    assert_eq!(restart(&studio)["fight"]["round"], 1);
    assert_eq!(studio.act(json!({ "op": "undo" }))["state"]["fight"]["round"], 3);
}

#[test]
fn a_replay_holds_the_later_rounds_while_the_fight_is_rewound() {
    let pack = Pack::scripted("");
    let studio = Studio::of(&pack);
    play_rounds(&studio, 2);
    let whole = studio.act(json!({ "op": "replay" }))["answer"].take();
    let first_point = studio.state()["fight"]["course"]["points"][0]["key"].take();
    assert_eq!(studio.act(json!({ "op": "seek", "key": first_point }))["state"]["fight"]["round"], 1);
    assert_eq!(studio.act(json!({ "op": "replay" }))["answer"], whole);
}

#[test]
fn a_saved_test_is_never_replaced() {
    let pack = Pack::scripted("");
    let studio = Studio::of(&pack);
    assert_done(&studio.act(json!({ "op": "save_test", "name": "mine" })));
    let first = read(&pack, "tests/mine.lua");
    play_rounds(&studio, 1);
    assert_refused(&studio.act(json!({ "op": "save_test", "name": "mine" })), "already exists");
    assert_eq!(read(&pack, "tests/mine.lua"), first);
}

#[test]
fn an_open_test_shows_its_failure_and_follows_its_mending() {
    let test =
        |seed, round| format!("test('t', function() expect(start('dummy', {{ seed = {seed} }}).round, {round}) end)");
    let pack = Pack::scripted("").file("tests/t.lua", test(4, 7));
    let studio = Studio::of(&pack);
    let opened = studio.act(json!({ "op": "open_test", "name": "t" }))["state"].take();
    assert!(opened["origin"]["failure"].as_str().unwrap().contains("tests/t.lua:1"));
    pack.write("tests/t.lua", test(5, 1));
    let mended = studio.state_once(|state| state["fight"]["seed"] == "5");
    assert_eq!(mended["origin"]["failure"], Value::Null);
}

#[test]
fn choosing_heroes_gear_and_counts_keeps_the_rest_of_a_party_file() {
    let home = starter("jrpg");
    let party = "bag = { potion = 7 }\n[[heroes]]\nname = 'knight'\nstats = { hp = 1234 }\n[[heroes]]\nname = 'mage'\n";
    std::fs::write(home.path().join("party.toml"), party).unwrap();
    let studio = Studio::start_with(home.path(), &[".", "--party", "party.toml"]);
    let changes =
        json!({ "heroes": ["knight", "cleric"], "bag": { "feather": 2 }, "put_on": { "cleric": ["scale_mail"] } });
    let choice = json!({ "fight": "lair", "seed": "1", "party": changes });
    let status = studio.act(json!({ "op": "start", "choice": choice }))["state"]["fight"]["status"].take();
    assert_eq!(status["actors"][0]["max_hp"], 1234);
    assert_eq!(status["actors"][1]["name"], "Cleric");
    assert_eq!(status["bag"], json!([["feather", 2], ["potion", 7]]));
    let menu = studio.job(json!({ "op": "party", "choice": choice }));
    let cleric = menu["heroes"].as_array().unwrap().iter().find(|hero| hero["key"] == "cleric").unwrap();
    assert_eq!(cleric["worn"][0]["key"], "scale_mail");
    assert_eq!(menu["file"], "party.toml");
}

#[test]
fn a_fight_with_its_own_party_offers_its_heroes_and_no_level() {
    let home = starter("d20");
    let studio = Studio::start(home.path(), ".");
    let menu = studio.job(json!({ "op": "party", "choice": studio.state()["choice"] }));
    assert_eq!(menu["has_levels"], false);
    assert_eq!(menu["heroes"][1]["name"], "Cleric");
    let choice = json!({ "fight": "ogre_mage", "seed": "1", "party": { "heroes": ["cleric"] } });
    let actors = studio.act(json!({ "op": "start", "choice": choice }))["state"]["fight"]["status"]["actors"].take();
    assert_eq!(actors.as_array().unwrap().len(), 2);
}

#[test]
fn undo_takes_back_each_change_of_the_party_and_then_reaches_the_played_fight() {
    let home = starter("jrpg");
    let studio = Studio::start(home.path(), ".");
    play_rounds(&studio, 2);
    for potions in [5, 6] {
        let choice = json!({ "fight": "lair", "seed": "1", "party": { "bag": { "potion": potions } } });
        assert_done(&studio.act(json!({ "op": "start", "choice": choice })));
    }
    assert_eq!(studio.act(json!({ "op": "undo" }))["state"]["choice"]["party"]["bag"]["potion"], 5);
    assert_eq!(studio.act(json!({ "op": "undo" }))["state"]["fight"]["round"], 3);
}

#[test]
fn saving_a_level_changes_the_monsters_block_or_gives_it_one() {
    let home = starter("jrpg");
    let studio = Studio::start(home.path(), ".");
    let script = |name: &str| std::fs::read_to_string(home.path().join("scripts").join(name)).unwrap();
    let save = |fight: &str, level: u8| {
        assert_done(&studio.act(json!({ "op": "start", "choice": { "fight": fight, "seed": "1", "level": level } })));
        studio.act(json!({ "op": "save_level" }))["answer"].take()
    };
    let written = script("dragon.lua");
    assert_eq!(save("lair", 10), Value::Null);
    assert_eq!(save("lair", 12), "scripts/dragon.lua");
    assert_eq!(script("dragon.lua"), written.replace("intended_level = 10", "intended_level = 12"));
    assert_eq!(save("slime", 4), "scripts/slime.lua");
    assert_eq!(script("slime.lua"), "monster \"slime\" {\n  intended_level = 4,\n}\n");
}

#[test]
fn the_log_names_the_status_or_the_monster_behind_a_hit_that_no_action_dealt() {
    let home = starter("jrpg");
    let counter = r#"monster "slime" {
      on_arrive = function(_, battle) battle.party[1]:add_status("poison") end,
      on_damage = function(self, _, hit) hit.source:damage(1, { source = self }) end,
    }"#;
    std::fs::write(home.path().join("scripts/slime.lua"), counter).unwrap();
    let studio = Studio::start_with(home.path(), &[".", "slime", "--set", "monsters.slime.hp=9000"]);
    assert_done(&studio.edit("data/statuses.toml", json!(["poison", "name"]), json!("Blight")));
    play_rounds(&studio, 1);
    let log = studio.state()["fight"]["log"].take();
    let told: Vec<&str> = log.as_array().unwrap().iter().filter_map(|line| line["text"].as_str()).collect();
    for ending in ["Knight is under Blight", " left), from Blight", " left), from Slime"] {
        assert!(told.iter().any(|text| text.ends_with(ending)), "{ending}: {told:?}");
    }
}

#[test]
fn a_fight_that_was_left_for_another_comes_back_as_it_was() {
    let home = starter("jrpg");
    let studio = Studio::start(home.path(), ".");
    play_rounds(&studio, 2);
    let choose =
        |fight| studio.act(json!({ "op": "start", "choice": { "fight": fight, "seed": "1" } }))["state"].take();
    assert_eq!(choose("slime")["fight"]["round"], 1);
    assert_eq!(choose("lair")["fight"]["round"], 3);
}

#[test]
fn a_saved_test_of_a_changed_party_does_not_fix_its_heroes_hp() {
    let home = starter("jrpg");
    let studio = Studio::start(home.path(), ".");
    let choice = json!({ "fight": "lair", "seed": "1", "party": { "bag": { "potion": 9 } } });
    assert_done(&studio.act(json!({ "op": "start", "choice": choice })));
    assert_done(&studio.act(json!({ "op": "save_test", "name": "mine" })));
    let test = std::fs::read_to_string(home.path().join("tests/mine.lua")).unwrap();
    assert!(test.contains("potion = 9") && !test.contains("hp = "), "{test}");
}

#[test]
fn the_party_loses_what_the_pack_has_lost_and_keeps_the_rest() {
    let home = starter("jrpg");
    let studio = Studio::start(home.path(), ".");
    assert_done(&studio.edit("data/items.toml", json!(["towel"]), json!({ "heal": 1 })));
    let choice = json!({ "fight": "lair", "seed": "1", "party": { "bag": { "potion": 9, "towel": 1 } } });
    assert_done(&studio.act(json!({ "op": "start", "choice": choice })));
    let state = studio.edit("data/items.toml", json!(["towel"]), Value::Null)["state"].take();
    assert_eq!((&state["problem"], &state["choice"]["party"]["bag"]), (&Value::Null, &json!({ "potion": 9 })));
    assert!(state["notice"].as_str().unwrap().contains("can no longer have towel"), "{}", state["notice"]);
}

#[test]
fn no_command_is_offered_for_a_party_that_it_would_not_play() {
    let home = starter("jrpg");
    let fault = r#"monster "slime" { on_arrive = function(self) if math.random(3) == 1 then error("boom") end end }"#;
    std::fs::write(home.path().join("scripts/slime.lua"), fault).unwrap();
    let studio = Studio::start(home.path(), ".");
    let error_with = |party: Value| {
        let choice = json!({ "fight": "slime", "seed": "1", "party": party });
        studio.post("job", json!({ "op": "review", "choice": choice }))["error"]["text"].to_string()
    };
    assert!(error_with(json!({})).contains("see it with `bosswright fight . slime"));
    assert!(error_with(json!({ "bag": { "potion": 9 } })).contains("auto-play meets that fault with the seed "));
}
