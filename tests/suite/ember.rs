//! The showcase pack.

use bosswright::{Game, Setup};
use serde_json::{Value, json};

use crate::support::{of_kind, play, run};

#[test]
fn the_pack_checks_and_passes_its_own_tests() {
    assert_eq!(run(&["check", "ember"]).ok().stdout, "ember: 0 errors, 0 warnings\n");
    assert!(!run(&["test", "ember", "--json"]).ok().json().is_empty());
}

fn is_won_in_6_to_25_rounds(events: &[Value]) -> bool {
    let end = events.last().unwrap();
    let rounds = end["round"].as_u64().unwrap();
    end["outcome"] == "victory" && (6..=25).contains(&rounds)
}

#[test]
fn each_lua_boss_is_a_fair_fight_that_shows_its_idea_at_once() {
    let game = Game::load("ember").unwrap();
    // Each boss, and an event that shows its idea: the kind, and one field with its value.
    for (boss, kind, key, value) in [
        ("anvil_knight", "action", "reaction", json!(true)),
        ("old_boiler", "action", "name", json!("Burst")),
        ("twins", "revive", "actor", json!("tinder")),
        ("glass_mimic", "banner", "text", json!("It mirrors Viguro!")),
        ("forge_bull", "aggro", "cause", json!("damage")),
        ("colossus", "phase", "name", json!("disarmed")),
        ("soot_witch", "action", "name", json!("Soot Rain")),
        ("ash_phoenix", "phase", "name", json!("firebird")),
    ] {
        let fights: Vec<_> = (1..=20).map(|seed| play(&game, &Setup::new(boss), seed)).collect();
        assert!(of_kind(&fights[0], kind).iter().any(|event| event[key] == value), "{boss} hides its idea in seed 1");
        let fair_fights = fights.iter().filter(|events| is_won_in_6_to_25_rounds(events)).count();
        assert!(fair_fights >= 14, "{boss} is too seldom won in 6 to 25 rounds");
    }
}

#[test]
fn a_renamed_actor_is_told_by_the_name_it_had_at_the_time() {
    let told = run(&["fight", "ember", "ash_phoenix"]).ok().stdout;
    for part in ["Ash Phoenix arrives", "Ash Phoenix becomes Ash Egg", "Ash Egg: Wait", "Firebird falls"] {
        assert!(told.contains(part), "{told}");
    }
}
