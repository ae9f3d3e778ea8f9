//! A campaign outlives any patch of its pack.

use std::collections::{BTreeMap, BTreeSet};

use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};
use serde_json::{Value, json};

use super::Host;
use crate::support::Pack;

/// One release of a small game. Each fight is won at once, and pays one gold.
#[derive(Clone, Debug)]
struct Release {
    heroes: Vec<&'static str>,
    stats: Vec<&'static str>,
    fractional_stats: Vec<&'static str>,
    items: Vec<&'static str>,
    skills: Vec<&'static str>,
    /// Each piece, with its slot.
    gear: Vec<(&'static str, &'static str)>,
    /// Lua that follows the declarations.
    more: String,
}

impl Release {
    fn first() -> Release {
        Release {
            heroes: vec!["ann", "bo", "cy"],
            stats: vec!["atk", "luck"],
            fractional_stats: Vec::new(),
            items: vec!["herb", "hide"],
            skills: vec!["feint", "lunge", "roar"],
            gear: vec![("axe", "hand"), ("club", "hand"), ("cap", "head"), ("belt", "waist")],
            more: String::new(),
        }
    }

    fn lua(&self) -> String {
        let list = |names: &[&str]| names.iter().map(|name| format!("'{name}', ")).collect::<String>();
        let mut gear = String::new();
        for (piece, slot) in &self.gear {
            gear += &format!("{piece} = {{ slot = '{slot}', stats = {{ hp = 5 }} }}, ");
        }
        let mut lua = format!(
            "ruleset 'tale' {{
              stats = {{ {} }}, fractional = {{ {} }}, party = {{ {} }}, items = {{ {} }}, skills = {{ {} }},
              gear = {{ {gear} }},
              next_actor = function(battle) return battle.monsters[1], 0 end,
              orders = function() return {{ {{ wait = true }} }} end,
              auto = function() return {{ wait = true }} end,
              perform = function() end,
              on_round_start = function(battle) battle:finish('victory') end,
              on_spoils = function(battle, spoils) spoils.gold = 1 end,
            }}
            creature 'rat' {{ ruleset = 'tale', hp = 5 }}\n",
            list(&self.stats),
            list(&self.fractional_stats),
            list(&self.heroes),
            list(&self.items),
            list(&self.skills),
        );
        for hero in self.heroes.iter().collect::<BTreeSet<_>>() {
            lua += &format!("creature '{hero}' {{ ruleset = 'tale', hp = 30 }}\n");
        }
        lua + &self.more
    }

    fn pack(&self) -> Pack {
        Pack::named("tale").file("scripts/game.lua", self.lua())
    }

    /// Plays one fight that begins with `start`. Returns the campaign after the fight, and the host.
    #[track_caller]
    fn play_from(&self, mut start: Value) -> (Value, Host) {
        let pack = self.pack();
        let mut host = Host::of(pack.arg());
        start["op"] = "start".into();
        start["fight"] = "rat".into();
        assert_eq!(host.ask(start)["outcome"], "victory");
        (host.op("campaign")["campaign"].take(), host)
    }

    #[track_caller]
    fn play(&self, campaign: &Value) -> Value {
        self.play_from(json!({ "campaign": campaign })).0
    }
}

/// A campaign of the first release, in which every hero has something to lose.
fn veterans() -> Value {
    let party = json!({
        "bag": { "herb": 2, "hide": 7, "club": 1 },
        "heroes": [
            { "name": "ann", "level": 4, "stats": { "luck": 3 }, "gear": ["cap", "axe"], "skills": ["roar", "feint"] },
            { "name": "bo", "level": 5, "hp": 0, "gear": ["belt"], "data": { "home": "coast" } },
            { "name": "cy", "level": 6, "stats": { "atk": 900_000_000 }, "skills": ["lunge", "roar"] },
        ],
    });
    Release::first().play_from(json!({ "party": party })).0
}

fn heroes(campaign: &Value) -> &Vec<Value> {
    campaign["party"]["heroes"].as_array().unwrap()
}

fn names(campaign: &Value) -> Vec<&str> {
    heroes(campaign).iter().map(|hero| hero["name"].as_str().unwrap()).collect()
}

fn fighters(host: &Host) -> Vec<&str> {
    let arrivals = host.events.iter().filter(|event| event["event"] == "arrive" && event["actor"] != "rat");
    arrivals.map(|event| event["actor"].as_str().unwrap()).collect()
}

/// How many there are of each item and piece of gear, in the bag or worn.
fn possessions(campaign: &Value) -> BTreeMap<String, i64> {
    let mut counts: BTreeMap<String, i64> = serde_json::from_value(campaign["party"]["bag"].clone()).unwrap();
    for piece in heroes(campaign).iter().flat_map(|hero| hero["gear"].as_array().unwrap()) {
        *counts.entry(piece.as_str().unwrap().to_owned()).or_default() += 1;
    }
    counts
}

fn one_in(dice: &mut Pcg32, chances: u32) -> bool {
    dice.next_u32().is_multiple_of(chances)
}

fn random_patch(dice: &mut Pcg32) -> Release {
    let mut patch = Release::first();
    for list in [&mut patch.heroes, &mut patch.stats, &mut patch.items, &mut patch.skills] {
        list.retain(|_| !one_in(dice, 2));
    }
    if patch.heroes.is_empty() || one_in(dice, 3) {
        patch.heroes.insert(0, "di");
    }
    // An empty list would let any name through.
    patch.items.push("stone");
    patch.skills.push("dodge");
    if one_in(dice, 2) {
        patch.fractional_stats = patch.stats.clone();
    }
    patch.gear.retain(|_| !one_in(dice, 3));
    for (_, slot) in &mut patch.gear {
        if one_in(dice, 4) {
            *slot = "hand";
        }
    }
    patch
}

#[test]
fn nothing_is_lost_or_doubled_by_random_patches_that_are_undone() {
    let before = veterans();
    for seed in 0..40 {
        let mut dice = Pcg32::seed_from_u64(seed);
        let patches = [random_patch(&mut dice), random_patch(&mut dice)];
        let mut campaign = before.clone();
        for patch in &patches {
            if one_in(&mut dice, 3) && campaign["party"]["bag"]["club"] == 1 {
                campaign["party"]["heroes"][0]["equip"] = json!(["club"]);
            }
            campaign = patch.play(&campaign);
        }
        let after = Release::first().play(&campaign);
        let context = format!("seed {seed}: {patches:?}\n{after}");
        assert_eq!(possessions(&after), possessions(&before), "{context}");
        assert_eq!(after["party"]["gold"], 4, "{context}");
        assert_eq!(names(&after)[..3], ["ann", "bo", "cy"], "{context}");
        for (hero, veteran) in heroes(&after).iter().zip(heroes(&before)) {
            for key in ["level", "exp", "stats", "skills", "data"] {
                assert_eq!(hero[key], veteran[key], "{key}, {context}");
            }
        }
    }
}

#[test]
fn what_has_gone_is_kept_in_its_place_and_comes_back_whole() {
    let before = veterans();
    let patch = Release {
        heroes: vec!["ann", "cy"],
        stats: vec!["atk"],
        fractional_stats: vec!["atk"],
        items: vec!["herb"],
        skills: vec!["feint"],
        gear: vec![("cap", "head")],
        ..Release::first()
    };
    let (mut after, host) = patch.play_from(json!({ "campaign": before }));
    assert_eq!(fighters(&host), ["ann", "cy"]);
    let said = format!("{:?}", host.lines);
    assert!(said.contains("not in play: axe, bo, club, hide, luck, lunge, roar"), "{said}");
    after["party"]["gold"] = before["party"]["gold"].clone();
    assert_eq!(after, before);
}

#[test]
fn a_fallen_hero_who_is_left_alone_stands_up() {
    let (after, host) = Release { heroes: vec!["bo"], ..Release::first() }.play_from(json!({ "campaign": veterans() }));
    assert_eq!(fighters(&host), ["bo"]);
    assert_eq!(heroes(&after)[1]["hp"], 1);
}

#[test]
fn a_hero_added_to_the_party_joins_but_one_who_was_left_out_does_not() {
    let (solo, _) = Release::first().play_from(json!({ "party": { "heroes": [{ "name": "bo", "level": 7 }] } }));
    let patch = Release { heroes: vec!["ann", "di", "bo", "cy"], ..Release::first() };
    let joined = patch.play(&solo);
    assert_eq!(names(&joined), ["bo", "di"]);
    assert_eq!(heroes(&joined)[1]["level"], 7);

    let mut dismissed = joined;
    dismissed["party"]["heroes"].as_array_mut().unwrap().pop();
    assert_eq!(names(&patch.play(&dismissed)), ["bo"]);
}

#[test]
fn a_save_that_records_no_known_heroes_keeps_its_party_and_learns_of_later_ones() {
    let mut old = veterans();
    old["party"].as_object_mut().unwrap().remove("known_heroes");
    old["party"]["heroes"].as_array_mut().unwrap().pop();
    let opened = Release::first().play(&old);
    assert_eq!(names(&opened), ["ann", "bo"]);
    let patch = Release { heroes: vec!["ann", "bo", "cy", "di"], ..Release::first() };
    assert_eq!(names(&patch.play(&opened)), ["ann", "bo", "di"]);
}

#[test]
fn heroes_beyond_the_last_seat_sit_out() {
    let crowd = Release { heroes: vec!["di"; 64], ..Release::first() };
    let mut campaign = crowd.play(&veterans());
    assert_eq!(heroes(&campaign).len(), 67);
    let reunion = Release { more: "creature 'di' { ruleset = 'tale', hp = 30 }".to_owned(), ..Release::first() };
    let (mut after, host) = reunion.play_from(json!({ "campaign": campaign }));
    assert_eq!(fighters(&host).len(), 64);
    assert_eq!(after["party"]["heroes"].take(), campaign["party"]["heroes"].take());
}

#[test]
fn equip_takes_from_the_bag_and_puts_the_old_piece_in_it() {
    let mut campaign = veterans();
    campaign["party"]["heroes"][0]["equip"] = json!(["club", "cap"]);
    let after = Release::first().play(&campaign);
    assert_eq!(heroes(&after)[0]["gear"], json!(["cap", "club"]));
    assert_eq!(after["party"]["bag"], json!({ "axe": 1, "herb": 2, "hide": 7 }));
}

#[test]
fn gear_that_returns_to_a_full_slot_goes_to_the_bag() {
    let mut campaign = veterans();
    campaign["party"]["heroes"][0]["equip"] = json!(["club"]);
    let without_axe = Release { gear: Release::first().gear[1..].to_vec(), ..Release::first() };
    let after = Release::first().play(&without_axe.play(&campaign));
    assert_eq!(heroes(&after)[0]["gear"], json!(["cap", "club"]));
    assert_eq!(after["party"]["bag"]["axe"], 1);
}

fn renaming_release() -> Release {
    Release {
        heroes: vec!["anna", "bo", "cy"],
        items: vec!["hide"],
        skills: vec!["feint", "lunge"],
        gear: vec![("hatchet", "hand"), ("mace", "hand"), ("cap", "head"), ("belt", "waist")],
        more: "renamed { heroes = { ann = 'anna' }, items = { herb = 'hide' }, skills = { roar = 'feint' },
                         gear = { axe = 'hatchet', club = 'mace' } }"
            .to_owned(),
        ..Release::first()
    }
}

#[test]
fn renamed_carries_keys_over_and_merges_them() {
    let after = renaming_release().play(&veterans());
    assert_eq!(names(&after), ["anna", "bo", "cy"]);
    assert_eq!(after["party"]["bag"], json!({ "hide": 9, "mace": 1 }));
    assert_eq!(heroes(&after)[0]["gear"], json!(["cap", "hatchet"]));
    assert_eq!(heroes(&after)[0]["skills"], json!(["feint"]));
    assert_eq!(heroes(&after)[2]["skills"], json!(["lunge", "feint"]));
}

#[test]
fn a_rename_that_is_declared_late_makes_one_hero_of_two() {
    let mut campaign = Release { more: String::new(), ..renaming_release() }.play(&veterans());
    assert_eq!(names(&campaign), ["ann", "bo", "cy", "anna"]);
    campaign["party"]["heroes"][3]["skills"] = json!(["lunge"]);
    campaign["party"]["heroes"][3]["gear"] = json!(["mace"]);
    let after = renaming_release().play(&campaign);
    assert_eq!(names(&after), ["anna", "bo", "cy"]);
    assert_eq!(heroes(&after)[0]["skills"], json!(["feint", "lunge"]));
    assert_eq!(heroes(&after)[0]["stats"], json!({ "luck": 3 }));
    assert_eq!(possessions(&after)["mace"], 2);
}

#[test]
fn a_new_game_plus_keeps_the_skills_that_sit_out_and_those_of_heroes_who_sit_out() {
    let patch = Release { heroes: vec!["ann", "bo"], skills: vec!["feint"], ..Release::first() };
    let pack = patch.pack().file("save.json", veterans().to_string());
    pack.run("fight", &["rat", "--save", "save.json", "--new-game-plus", "--level", "2"]).ok();
    let saved = serde_json::from_slice(&std::fs::read(pack.path().join("save.json")).unwrap()).unwrap();
    let after = Release::first().play(&saved);
    let summary: Vec<Value> = heroes(&after).iter().map(|hero| json!([hero["level"], hero["skills"]])).collect();
    assert_eq!(summary, [json!([2, ["roar", "feint"]]), json!([2, null]), json!([2, ["lunge", "roar"]])]);
}

#[test]
fn a_new_game_plus_leaves_a_damaged_save_as_it_is() {
    let mut damaged = veterans();
    damaged["party"]["heroes"][2]["level"] = 120.into();
    let without_ann = Release { heroes: vec!["bo", "cy"], ..Release::first() };
    let pack = without_ann.pack().file("save.json", damaged.to_string());
    pack.run("fight", &["rat", "--save", "save.json", "--new-game-plus"]).fails(1, &["party.heroes[2].level"]);
    assert_eq!(std::fs::read_to_string(pack.path().join("save.json")).unwrap(), damaged.to_string());
}

/// `value` after a JSON library that has one kind of number and of empty table, no null, and its own order of keys.
fn through_a_library(value: &Value, empty_table: &Value) -> Value {
    match value {
        Value::Array(items) if items.is_empty() => empty_table.clone(),
        Value::Object(fields) if fields.is_empty() => empty_table.clone(),
        Value::Array(items) => items.iter().map(|item| through_a_library(item, empty_table)).collect(),
        Value::Object(fields) => {
            let kept = fields.iter().rev().filter(|(_, field)| !field.is_null());
            kept.map(|(key, field)| (key.clone(), through_a_library(field, empty_table))).collect()
        }
        Value::Number(number) => number.as_f64().into(),
        _ => value.clone(),
    }
}

#[test]
fn a_campaign_loads_after_any_json_library_in_a_request_and_in_a_file() {
    let release = Release::first();
    let mut without_party = veterans();
    without_party["party"] = Value::Null;
    for campaign in [veterans(), without_party] {
        let expected = release.play(&campaign);
        for empty_table in [json!([]), json!({})] {
            let mangled = through_a_library(&campaign, &empty_table);
            assert_eq!(release.play(&mangled), expected);
            let folder = Pack::named("scratch").file("save.json", mangled.to_string());
            assert_eq!(release.play_from(json!({ "save": folder.path().join("save.json") })).0, expected);
        }
    }
    let party = through_a_library(&veterans()["party"], &json!([]));
    assert_eq!(names(&release.play_from(json!({ "party": party })).0), ["ann", "bo", "cy"]);
}

#[test]
fn a_fault_in_a_hosts_campaign_names_the_key_and_no_flag() {
    let pack = Release::first().pack();
    let mut host = Host::of(pack.arg());
    let mut campaign = veterans();
    campaign["party"]["heroes"][1]["exp"] = 0.5.into();
    let reply = host.send(&json!({ "op": "start", "fight": "rat", "campaign": campaign }));
    let error = reply["error"].as_str().unwrap();
    assert!(error.contains("party.heroes[1].exp") && !error.contains("--"), "{error}");
    host.is_refused(json!({ "op": "start", "fight": "rat", "party": campaign["party"] }), "heroes[1].exp");
}
