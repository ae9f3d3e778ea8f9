//! Encounters.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};
use serde_json::{Value, json};

use super::{column, farm};
use crate::support::{Pack, of_kind, run, sample_pack};

fn field(keys: &str) -> Pack {
    let formations = r#"formations = [{ formation = "hay", weight = 3 }, { formation = "dummy", weight = 0 }, { formation = "rick" }]"#;
    farm().append("battle.toml", &format!("[[encounters]]\n{formations}\n{keys}\n"))
}

/// The battle generator of a seed, as `rand % n`.
fn dice(seed: u64) -> impl FnMut(u32) -> u32 {
    let mut state = Pcg32::seed_from_u64(seed).next_u32();
    move |n| {
        state = state.wrapping_mul(1_103_515_245).wrapping_add(12_345);
        ((state >> 16) & 0x7fff) % n
    }
}

fn met(events: &[Value]) -> Vec<(u32, String)> {
    let encounters = of_kind(events, "encounter").into_iter();
    encounters.map(|it| (it["step"].as_u64().unwrap() as u32, it["fight"].as_str().unwrap().to_owned())).collect()
}

#[test]
fn with_steps_the_next_counter_is_drawn_before_the_formation() {
    let pack = field("scene = \"field\"\nsteps = [5, 20]\nretail_weight = 50");
    let (mut roll, mut expected) = (dice(9), Vec::new());
    let mut step = 5 + roll(16);
    while step <= 300 {
        let gap = 5 + roll(16);
        expected.push((step, if roll(4) < 3 { "hay" } else { "rick" }.to_owned()));
        step += gap;
    }
    let events = pack.events("walk field --steps 300 --seed 9");
    assert_eq!(met(&events), expected);
    let totals = events.last().unwrap();
    assert_eq!([&totals["steps"], &totals["fights"], &totals["gold"]], [300, expected.len(), 100 * expected.len()]);
}

#[test]
fn without_steps_retail_keeps_its_rate_and_its_weight() {
    let pack = field("scene = \"bylon\"\nretail_weight = 4");
    pack.write("scene.toml", "[scenes.bylon]\nsteps = [10, 12]\nformations = [[34], [34, 34]]");
    let (mut roll, mut expected) = (dice(1), Vec::new());
    let mut step = 10 + roll(3);
    while step <= 200 {
        let (gap, retail) = (10 + roll(3), ["Worm", "Worm,Worm"][roll(2) as usize]);
        expected.push((step, ["hay", "hay", "hay", "rick"].get(roll(8) as usize).unwrap_or(&retail).to_string()));
        step += gap;
    }
    assert_eq!(met(&pack.events("walk bylon --steps 200 --level 30 --catalog scene.toml")), expected);
}

#[test]
fn a_retail_scene_names_its_stand_ins_and_ends_with_the_totals() {
    let ran = run(&["walk", "retail", "cave01", "--steps", "1500", "--level", "2"]).ok();
    assert!(ran.stderr.contains("the encounter rate of cave01; the formations of cave01"), "{}", ran.stderr);
    for part in ["Walked 1500 steps in cave01", "Met: ", "Levels: Vahn 2 -> ", "Loot: "] {
        assert!(ran.stdout.contains(part), "{}", ran.stdout);
    }
    run(&["walk", "retail", "cave1"]).fails(2, &["did you mean `cave01`"]);
    field("scene = \"field\"").cli("walk field").fails(1, &["no retail rate", "steps"]);
}

#[test]
fn a_walk_stops_at_a_defeat() {
    let events = run(&["walk", "retail", "chitei2", "--steps", "4000000000", "--level", "1", "--json"]).ok().json();
    let totals = events.last().unwrap();
    assert_eq!((&totals["defeated"], &totals["fights"]), (&json!(true), &json!(1)));
    assert_eq!(totals["steps"], met(&events)[0].0);
}

#[test]
fn on_encounter_cancels_replaces_and_remembers() {
    let script = "hooks { on_encounter = function(scene, formation)
        storage.rolls = (storage.rolls or 0) + 1
        print(scene, formation)
        if storage.rolls == 1 then return false elseif storage.rolls < 4 then return 'scarecrow' end
      end }";
    let pack = field("scene = \"field\"\nsteps = [10, 10]").file("scripts/a.lua", script);
    let ran = pack.cli("walk field --steps 40 --save save.json --json").ok();
    assert!(ran.stderr.contains("field\thay"), "{}", ran.stderr);
    assert_eq!(column(&ran.json(), "encounter", "step"), [20, 40], "a beaten `once` boss is no fight");
    assert_eq!(ran.json().last().unwrap()["items"], json!({ "Survival Knife": 2 }));
    assert_eq!(pack.saved()["storage"]["farm"]["rolls"], 4);
    pack.write("scripts/a.lua", "hooks { on_encounter = function(scene) return scene .. 'x' end }");
    pack.cli("walk field").fails(1, &["a.lua:1", "fieldx", "on_encounter, step 10"]);
}

#[test]
#[ignore = "needs the reference material in ../shared"]
fn every_scene_of_the_real_pack_can_be_walked() {
    let sample = sample_pack();
    let sample = sample.to_str().unwrap();
    for scene in run(&["list", sample, "scenes", "--json"]).ok().json() {
        let events = run(&["walk", sample, scene["key"].as_str().unwrap(), "--steps", "500", "--json"]).ok().json();
        assert!(!met(&events).is_empty(), "{scene}");
    }
}
