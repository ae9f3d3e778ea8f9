//! `tune`: what it finds holds in `sim`, and it refuses what it cannot find.

use serde_json::{Value, json};

use crate::sim::{DUEL, GAMBLE, ONE_BLOW, duel_with_policies, ogre, words};
use crate::support::{Pack, run};

fn tuned(pack: &Pack, arguments: &str) -> Value {
    pack.run("tune", &words(&format!("{arguments} --runs 150 --json"))).ok().json().remove(0)
}

#[test]
#[ignore = "slow: a tuning of a long fight"]
fn a_figure_is_found_confirmed_on_fresh_seeds_and_given_as_an_edit() {
    let pack = ogre();
    let answer = tuned(&pack, "ogre --level 10 --vary monsters.ogre.hp --win 50 --within 15");
    let (value, nearest) = (answer["value"].as_i64().unwrap(), &answer["nearest"]);
    assert_eq!(
        (&answer["edit"]["text"], &answer["edit"]["source"]["line"]),
        (&json!(format!("hp = {value}")), &json!(4))
    );
    assert!(answer["tried"].as_array().unwrap().iter().all(|probe| probe["seed"] == 1) && nearest["seed"] == 151);
    let again =
        format!("ogre --level 10 --seed 151 --runs 150 --expect-win 35..65 --json --set monsters.ogre.hp={value}");
    assert_eq!(pack.run("sim", &words(&again)).ok().json()[0]["wins"], nearest["wins"]);
}

#[test]
fn a_fractional_param_is_found_where_the_win_rate_rises() {
    let answer = tuned(&Pack::scripted(GAMBLE), "dummy --level 5 --vary params.luck --win 80 --within 10");
    assert!((0.7..0.9).contains(&answer["value"].as_f64().unwrap()), "{answer}");
    assert_eq!(answer["edit"]["source"]["line"], 2);
    let edit = answer["edit"]["text"].as_str().unwrap();
    assert!(edit.starts_with("local luck = param(") && edit.ends_with(&format!(" {})", answer["value"])), "{edit}");
}

#[test]
fn a_creatures_figure_is_found() {
    let answer = tuned(&Pack::scripted(DUEL), "bout --vary creatures.blue.hp --win 20 --within 10");
    assert!((33..50).contains(&answer["value"].as_i64().unwrap()), "{answer}");
}

#[test]
fn a_level_is_found() {
    let pack = Pack::scripted(&GAMBLE.replace("< luck", "< battle.party[1].level / 40"));
    let answer = tuned(&pack, "dummy --vary level --range 1..40 --win 50 --within 12");
    assert!((15..=25).contains(&answer["value"].as_i64().unwrap()), "{answer}");
}

#[test]
#[ignore = "slow: it plays a monster with the most HP that there can be"]
fn a_rate_that_is_jumped_over_or_out_of_reach_is_refused() {
    let cliff = Pack::scripted(&GAMBLE.replace("math.random()", "0.7"));
    let ran = cliff.run("tune", &words("dummy --level 5 --vary params.luck --win 50 --runs 30 --json"));
    assert_eq!(ran.fails(1, &["holds no value", "jumps past"]).json()[0]["value"], Value::Null);
    let arguments = "tune retail Gimard --level 99 --vary monsters.gimard.hp --range 1..900000 --win 1 --runs 5";
    run(&words(arguments)).fails(1, &["the range 1..65535 holds no value"]);
}

#[test]
fn a_number_that_the_fight_never_uses_is_pointed_out() {
    let arguments = "dummy --level 5 --vary monsters.zeto.hp --win 99 --within 1 --runs 30";
    Pack::scripted(GAMBLE).run("tune", &words(arguments)).fails(1, &["check that this fight uses the number"]);
}

#[test]
fn the_default_range_keeps_within_the_formats_limits() {
    let arguments = "ogre --level 60 --vary monsters.ogre.script.phases[1].when.hp_below_pct --win 100";
    assert_eq!(tuned(&ogre(), arguments)["range"], json!([6, 99]));
}

#[test]
fn wrong_usage_exits_with_2() {
    let pack = ogre().file("scripts/a.lua", "param('luck', 1)");
    for (arguments, said) in [
        ("monsters.ogre.hp --win 101", "from 0 to 100"),
        ("monsters.ogre.hp --win 0.6", "write 60"),
        ("monsters.ogre.hp --win 50 --range 9..1", "lower end first"),
        ("monsters.ogre.hp --win 50 --range 70000..80000", "65535"),
        ("monsters.ogre.atack --win 50", "`attack`"),
        ("monsters.ogr.hp --win 50", "did you mean"),
        ("monsters.ogre.base --win 50", "not a number"),
        ("params.luk --win 50", "did you mean `luck`"),
        ("level", "--hp-left"),
        ("level --win 50 --rounds 5", "cannot be used with"),
        ("level --rounds inf", "0 or more"),
        ("level --falls 1 --within 5%", "0 or more"),
        ("level --hp-left 50 --within 101", "from 0 to 100"),
        ("hp --win 50", "monsters.KEY.hp"),
        ("level --win 50 --level 5", "--range"),
    ] {
        pack.run("tune", &words(&format!("ogre --vary {arguments}"))).fails(2, &[said]);
    }
}

#[test]
#[ignore = "slow: three tunings of a long fight, and a search"]
fn rounds_falls_and_hp_left_are_goals_for_any_player() {
    let pack = duel_with_policies();
    for (goal, measure, wanted, within) in [
        ("--rounds 4", "rounds", 4.0, 0.5),
        ("--falls 0.5", "falls_per_fight", 0.5, 0.1),
        ("--hp-left 50 --policy hooks", "hp_left", 0.5, 0.05),
    ] {
        let answer = tuned(&pack, &format!("bout --vary creatures.blue.hp {goal}"));
        assert_eq!((&answer["measure"], &answer["goal"]), (&json!(measure), &json!(wanted)));
        assert_eq!(answer["player"], if measure == "hp_left" { "hooks" } else { "auto" });
        assert!((answer["nearest"][measure]["mean"].as_f64().unwrap() - wanted).abs() <= within, "{answer}");
    }
    let arguments =
        format!("bout {ONE_BLOW} --vary creatures.blue.hp --range 5..5 --rounds 90 --runs 9 --player expert");
    let ran = pack.run("tune", &words(&arguments));
    assert!(ran.fails(1, &["that lasts 90.00 rounds"]).stdout.contains("played by expert"));
}
