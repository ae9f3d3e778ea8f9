//! Which numbers get a slider, and what Apply writes.

use serde_json::{Value, json};

use super::{Studio, assert_done, assert_refused, read, starter};
use crate::support::{DUMMY, Pack, sample_pack};

fn sliders(studio: &Studio) -> Vec<Value> {
    let offered = studio.job(json!({ "op": "sliders", "choice": studio.state()["choice"] }));
    offered.as_array().unwrap().clone()
}

fn slider(studio: &Studio, path: &str) -> Option<Value> {
    sliders(studio).into_iter().find(|slider| slider["path"] == path)
}

/// Applies each slider of the first fight one step further, and expects only that slider to follow.
fn apply_every_slider(studio: &Studio) {
    let values = || Vec::from_iter(sliders(studio).iter().map(|slider| slider["value"].as_f64().unwrap()));
    let mut expected = values();
    assert!(!expected.is_empty());
    for (index, slider) in sliders(studio).iter().enumerate() {
        let is_at_top = slider["value"] == slider["allowed"][1];
        let step = slider["step"].as_f64().unwrap() * if is_at_top { -1.0 } else { 1.0 };
        expected[index] = ((expected[index] + step) * 1000.0).round() / 1000.0;
        let reply = studio.apply(slider["path"].as_str().unwrap(), expected[index]);
        assert_eq!(reply["error"], Value::Null, "{slider}");
    }
    assert_eq!(values(), expected);
}

fn apply_every_slider_of_a_copy(pack: &str) {
    let home = tempfile::TempDir::new().unwrap();
    let studio = Studio::start(home.path(), pack);
    assert_done(&studio.act(json!({ "op": "copy_pack", "name": "mine" })));
    apply_every_slider(&studio);
}

#[test]
fn every_slider_of_each_starter_applies() {
    for game in ["legaia", "jrpg", "d20"] {
        apply_every_slider(&Studio::start(starter(game).path(), "."));
    }
}

#[test]
fn every_slider_of_each_built_in_pack_applies() {
    apply_every_slider_of_a_copy("ember");
    apply_every_slider_of_a_copy("realm");
}

#[test]
#[ignore = "needs the reference material in ../shared"]
fn every_slider_of_the_sample_pack_applies() {
    let home = tempfile::TempDir::new().unwrap();
    let bundle = home.path().join("sample.lxpack");
    crate::support::run(&["bundle", sample_pack().to_str().unwrap(), "--out", bundle.to_str().unwrap()]).ok();
    apply_every_slider_of_a_copy(bundle.to_str().unwrap());
}

#[test]
fn a_factor_stays_a_factor_and_a_missing_figure_is_added() {
    let pack = Pack::named("test").file("battle.toml", DUMMY.replace("60000", "{ mul = 2 } # twice"));
    let studio = Studio::of(&pack);
    assert_eq!(slider(&studio, "monsters.dummy.hp"), None);
    assert_eq!(slider(&studio, "monsters.dummy.hp.mul").unwrap()["value"], 2.0);
    assert_done(&studio.apply("monsters.dummy.hp.mul", 2.5));
    assert_done(&studio.apply("monsters.dummy.speed", 31.0));
    let expected = DUMMY.replace("60000", "{ mul = 2.5 } # twice").replace("[]\n", "[]\nspeed = 31\n");
    assert_eq!(read(&pack, "battle.toml"), expected);
}

#[test]
fn a_param_that_only_a_function_asks_for_has_a_slider() {
    let lua = "monster 'dummy' { on_round = function(self) self:heal(param('mend', 30)) end }";
    let pack = Pack::scripted(lua);
    let studio = Studio::of(&pack);
    assert_eq!(slider(&studio, "params.mend").unwrap()["value"], 30.0);
    assert_done(&studio.apply("params.mend", 45.0));
    assert_eq!(read(&pack, "scripts/boss.lua"), lua.replace("30", "45"));
}

#[test]
fn a_value_out_of_range_is_refused_with_the_range() {
    let pack = Pack::scripted("");
    assert_refused(&Studio::of(&pack).apply("monsters.dummy.hp", 0.0), "runs from 1 to");
}

#[test]
fn apply_never_changes_another_creature() {
    let home = starter("d20");
    let lua = r#"
        local orc = { ruleset = "d20", hp = 20, ac = 10 }
        creature "grunt" (orc)
        creature "brute" (orc)
        local twins = { twin = { ruleset = "d20", hp = 30 } }
        creature "twin" (twins.twin)
        creature "other_twin" (twins.twin)
        fight "band" { ruleset = "d20", party = { "fighter" }, monsters = { "grunt", "twin" } }
    "#;
    let file = home.path().join("scripts/zband.lua");
    std::fs::write(&file, lua).unwrap();
    let studio = Studio::start(home.path(), ".");
    assert_done(&studio.act(json!({ "op": "start", "choice": { "fight": "band", "seed": "1" } })));
    assert_refused(&studio.apply("monsters.grunt.hp", 25.0), "sets only `monsters.grunt.hp`");
    assert_refused(&studio.apply("monsters.twin.hp", 25.0), "sets only `monsters.twin.hp`");
    assert_eq!(std::fs::read_to_string(file).unwrap(), lua);
}

#[test]
fn a_summoned_monster_has_sliders_and_another_bosss_param_has_none() {
    let home = starter("jrpg");
    let other = "monster 'slime' { intended_level = 2 }\nlocal ooze = param('ooze', 3)";
    std::fs::write(home.path().join("scripts/slime.lua"), other).unwrap();
    let studio = Studio::start(home.path(), ".");
    assert_eq!(slider(&studio, "monsters.whelp.hp").unwrap()["owner"], "Whelp");
    assert_eq!(slider(&studio, "params.ooze"), None);
    assert_done(&studio.act(json!({ "op": "start", "choice": { "fight": "slime", "seed": "1" } })));
    assert_eq!(slider(&studio, "params.ooze").unwrap()["owner"], "Slime");
}

#[test]
fn apply_changes_only_the_number_that_sets_a_param() {
    let lua =
        "-- param(\"rage\", 1)\nlocal rage = param(\"rage\", 1.5) -- 1.5 is hard\nlocal sum = param(\"sum\", 2 + 3)\n";
    let pack = Pack::scripted(lua);
    let studio = Studio::of(&pack);
    assert_done(&studio.apply("params.rage", 2.25));
    assert_refused(&studio.apply("params.sum", 9.0), "no plain number");
    assert_eq!(read(&pack, "scripts/boss.lua"), lua.replace("1.5)", "2.25)"));
}

#[test]
fn apply_finds_a_figure_in_a_data_file() {
    let home = starter("jrpg");
    let monsters = || std::fs::read_to_string(home.path().join("data/monsters.toml")).unwrap();
    let (before, studio) = (monsters(), Studio::start(home.path(), "."));
    assert_done(&studio.apply("monsters.dragon.hp", 7001.0));
    assert_eq!(monsters(), before.replace("hp = 6000", "hp = 7001"));
}

#[test]
fn apply_writes_one_cell_of_a_sheet_and_keeps_every_other_byte() {
    for (saved, path, old, new) in [
        ("\u{feff}key;name;x;y\r\na;\"two\nlines\"; 0,5 ;0,25\r\n", "data.rates.a.x", "0,5", "1,1250"),
        ("key,x\na,\"fire:2.5;ice:0.5\"", "data.rates.a.x.ice", "0.5", "1.1250"),
        ("key,x,y\na,\"0,5\", 7\n", "data.rates.a.y", " 7", "\"1,1250\""),
    ] {
        let pack = Pack::scripted("require 'data/rates'").file("data/rates.csv", saved);
        assert_done(&Studio::of(&pack).apply(path, 1.125));
        assert_eq!(read(&pack, "data/rates.csv"), saved.replace(old, new));
    }
}

#[test]
fn a_bosss_skills_have_sliders_and_a_route_has_those_of_all_its_monsters() {
    let home = starter("jrpg");
    let studio = Studio::start(home.path(), ".");
    let base = slider(&studio, "skills.inferno.damage.base").unwrap();
    assert_eq!(json!([base["owner"], base["name"], base["value"]]), json!(["The skill Inferno", "base damage", 150.0]));
    assert_eq!(slider(&studio, "skills.fire.damage.base"), None);

    assert_eq!(slider(&studio, "monsters.slime.hp"), None);
    let of_route = studio.job(json!({ "op": "route_sliders", "route": "chapter" }));
    for path in ["monsters.slime.hp", "monsters.dragon.hp"] {
        assert_eq!(of_route.as_array().unwrap().iter().filter(|slider| slider["path"] == path).count(), 1);
    }
}
