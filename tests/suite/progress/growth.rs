//! Curves, spoils and level rewards.

use serde_json::json;

use super::{arrival, column, farm};
use crate::support::{Pack, Ran, binary};

fn exp_at(pack: &Pack, hero: &str, level: u8) -> i64 {
    pack.events(&format!("show {hero} --level {level}"))[0]["facts"]["exp"]["value"].as_i64().unwrap()
}

#[test]
fn each_kind_of_curve_gives_its_totals() {
    let explicit = format!("\"explicit\", levels = {:?}", Vec::from_iter((1..=98).map(|step| step * 1000)));
    for (curve, totals) in [
        ("\"retail\"", [121, 365, 730, 9_646_483]),
        ("\"scaled\", mul = 0.5", [61, 183, 365, 4_823_242]),
        ("\"scaled\", mul = 2.0", [242, 730, 1460, 9_999_999]),
        ("\"scaled\", mul = 0.001", [1, 2, 3, 9646]),
        (
            "\"banded\", bands = [{ from_level = 3, mul = 0.5 }, { from_level = 5, mul = 1.0 }]",
            [121, 243, 426, 9_646_179],
        ),
        (&explicit, [1000, 2000, 3000, 98000]),
    ] {
        let pack = farm().file("progression.toml", format!("xp_curve = {{ kind = {curve} }}"));
        assert_eq!([2, 3, 4, 99].map(|level| exp_at(&pack, "vahn", level)), totals, "{curve}");
        let [vahn, noa, gala] = ["vahn", "noa", "gala"].map(|hero| exp_at(&pack, hero, 40));
        assert!(noa < vahn && vahn - noa == gala - vahn, "{curve}: {vahn} {noa} {gala}");
    }
}

#[test]
fn multipliers_scale_the_spoils_and_leave_a_bosss_gold_alone() {
    let pack = farm().file("progression.toml", "xp_mul = 1.5\ngold_mul = 1.25");
    let end = pack.events("fight scarecrow --level 50 --set monsters.straw.exp=1001").pop().unwrap();
    assert_eq!([&end["exp"], &end["gold"]], [376, 5125]);
}

#[test]
fn several_levels_at_once_each_pay_once() {
    let rewards = "level_rewards = [{ level = 2, items = [{ item = 34 }] }, { level = 3, items = [{ item = 36, count = 2 }] },\n\
                   { level = 4, items = [{ item = 192 }], character = 1 }, { level = 5, items = [{ item = 198 }], character = 3 },\n\
                   { level = 90, items = [{ item = 202 }] }]";
    let pack = farm().file("progression.toml", rewards);
    let events = pack.events("fight hay --level 2 --set monsters.straw.exp=20000 --save save.json");
    assert_eq!(column(&events, "level_up", "level")[..4], [3, 4, 5, 6]);
    assert_eq!(column(&events, "give", "item"), ["Short Sword", "Short Sword", "Life Ring", "Short Sword"]);
    assert!(
        column(&pack.events("fight hay --set monsters.straw.exp=20000 --save save.json"), "give", "item").is_empty()
    );
    assert_eq!(pack.saved()["party"]["bag"]["Short Sword"], 6);
    assert!(pack.cli("eject level_rewards").ok().stdout.contains("on_level_up"));
}

#[test]
fn what_scripts_change_in_the_spoils_and_the_heroes_lasts() {
    let script = "hooks {
        on_spoils = function(_, spoils) spoils.gold, spoils.exp = 7, 130 table.insert(spoils.items, 'Life Ring') end,
        on_level_up = function(hero, _, level) if hero.key == 'vahn' then hero:grow { attack = 250 * level } hero:learn('Nighto') end end,
      }";
    let pack = farm().file("scripts/a.lua", script);
    pack.events("fight hay --level 1 --save save.json");
    let party = &pack.saved()["party"];
    assert_eq!([&party["gold"], &party["bag"]["Life Ring"], &party["heroes"][0]["level"]], [7, 1, 2]);
    assert_eq!(party["heroes"][0]["spells"][0], json!({ "name": "Nighto", "level": 1, "xp": 0 }));
    assert!(arrival(&pack.events("fight hay --save save.json"), "vahn")["attack"].as_i64() > Some(500));
}

#[test]
fn dropping_a_pack_restores_the_retail_curve() {
    let pack = farm().file("progression.toml", "xp_curve = { kind = \"scaled\", mul = 0.01 }");
    pack.events("fight hay --level 10 --save save.json");
    let retail = Ran::of(binary("fight retail Worm --save save.json --json".split(' ')).current_dir(pack.path()), "");
    assert!(column(&retail.ok().json(), "level_up", "level").is_empty());
    assert!(!column(&pack.events("fight Worm --save save.json"), "level_up", "level").is_empty());
}
