//! TOML boss scripts, generated at random, against an independent model and against their own ejected Lua.

mod generate;
mod model;

use std::collections::BTreeSet;
use std::rc::Rc;

use bosswright::{Game, Loader, Setup};
use serde_json::Value;

use self::generate::Bestiary;
use self::model::Model;
use crate::support::{Pack, play, run, sample_pack};

const SEEDS: std::ops::Range<u64> = 1..6;

fn pack_of(battle: &str) -> Pack {
    Pack::named("generated").file("battle.toml", battle).file("dialog.toml", generate::DIALOG)
}

fn setup() -> Setup {
    Setup::new("lair").level(30)
}

/// Heroes whose only attack spell inflicts Venom, which some scripts are immune to.
fn party_of_poisoners() -> String {
    let spells = "spells = [{ name = \"Vera\" }, { name = \"Gizam\", level = 9 }]";
    ["vahn", "noa", "gala"].map(|hero| format!("[[heroes]]\nname = \"{hero}\"\n{spells}\n")).concat()
}

/// The model sets stats in an order of its own, and has no `enrage` event.
fn comparable(events: impl IntoIterator<Item = Value>) -> Vec<Value> {
    events.into_iter().filter(|event| event["event"] != "set" && event["event"] != "enrage").collect()
}

#[test]
fn the_lua_library_agrees_with_the_model_draw_for_draw() {
    let mut exercised = BTreeSet::new();
    for case in 0..60 {
        let bestiary = Rc::new(Bestiary::generate(case));
        let pack = pack_of(&bestiary.toml(true)).file("party.txt", party_of_poisoners());
        let game = pack.game();
        let setup = if case % 2 == 0 { setup() } else { setup().party_file(pack.path().join("party.txt")) };
        let arena = game.arena(&setup).unwrap();
        for seed in SEEDS {
            let (mut scripted, model) = (arena.start(seed), Rc::new(Model::new(&game, Rc::clone(&bestiary))));
            let mut modelled = arena.start_with(seed, model.clone());
            scripted.play().unwrap();
            modelled.play().unwrap();
            let (scripted, modelled) = (comparable(scripted.events(0)), comparable(modelled.events(0)));
            let difference = scripted.iter().zip(&modelled).find(|(scripted, modelled)| scripted != modelled);
            assert_eq!(difference, None, "case {case}, seed {seed}:\n{}", bestiary.toml(true));
            exercised.extend(model.exercised.take());
        }
    }
    assert_eq!(Vec::from_iter(exercised), model::RULES);
}

#[test]
fn a_generated_script_and_its_ejected_lua_play_the_same_fights() {
    for case in 100..115 {
        let bestiary = Bestiary::generate(case);
        let (original, ejected) = (pack_of(&bestiary.toml(true)), pack_of(&bestiary.toml(false)));
        for key in generate::KEYS {
            ejected.write(&format!("scripts/{key}.lua"), original.run("eject", &[key]).ok().stdout);
        }
        let (original, ejected) = (original.game(), ejected.game());
        for seed in SEEDS {
            assert_eq!(play(&ejected, &setup(), seed), play(&original, &setup(), seed), "case {case}, seed {seed}");
        }
    }
}

#[test]
#[ignore = "needs the reference material in ../shared"]
fn each_real_script_and_its_ejected_lua_play_the_same_fights() {
    let sample = sample_pack();
    let battle: toml::Table = std::fs::read_to_string(sample.join("battle.toml")).unwrap().parse().unwrap();
    let scripted = battle["monsters"].as_table().unwrap().iter().filter(|(_, monster)| monster.get("script").is_some());
    let scripted: Vec<&String> = scripted.map(|(key, _)| key).collect();
    assert!(scripted.len() >= 8);

    let ejected = Pack::named("ejected").append("pack.toml", "requires = [\"sample\"]\n");
    let mut loader = Loader::new(ejected.path()).with(&sample);
    for key in &scripted {
        ejected.write(&format!("scripts/{key}.lua"), run(&["eject", sample.to_str().unwrap(), key]).ok().stdout);
        // With the TOML script blanked, only the ejected file can be playing.
        loader = loader.set(format!("monsters.{key}.script={{}}"));
    }
    let (original, ejected) = (Game::load(&sample).unwrap(), loader.load().unwrap());
    for fight in battle["bosses"].as_table().unwrap().keys().chain(scripted) {
        for (seed, level) in [(1, 55), (2, 75), (3, 99)] {
            let setup = Setup::new(fight).level(level);
            assert_eq!(play(&ejected, &setup, seed), play(&original, &setup, seed), "{fight}, seed {seed}");
        }
    }
}
