//! A real pack that others wrote, as it is.

use bosswright::{Game, Setup};

use crate::support::{of_kind, play, run, sample_pack};

#[test]
#[ignore = "needs the reference material in ../shared"]
fn it_checks_clean() {
    let sample = sample_pack();
    assert!(run(&["check", sample.to_str().unwrap()]).ok().stdout.contains("0 errors"));
}

#[test]
#[ignore = "needs the reference material in ../shared"]
fn every_boss_and_formation_plays_to_an_end() {
    let sample = sample_pack();
    let battle: toml::Table = std::fs::read_to_string(sample.join("battle.toml")).unwrap().parse().unwrap();
    let keys = |section: &str| battle[section].as_table().unwrap().keys().cloned().collect::<Vec<_>>();
    let (bosses, formations) = (keys("bosses"), keys("formations"));
    assert_eq!((bosses.len(), formations.len()), (8, 33));
    let game = Game::load(&sample).unwrap();
    for fight in bosses.into_iter().chain(formations.iter().map(|key| format!("formation:{key}"))) {
        let events = play(&game, &Setup::new(&fight), 1);
        let outcome = &events.last().unwrap()["outcome"];
        assert!(outcome == "victory" || outcome == "defeat", "{fight}: {outcome}");
    }
}

#[test]
#[ignore = "needs the reference material in ../shared"]
fn the_warden_arrives_boosted_and_reaches_its_second_phase() {
    let sample = sample_pack();
    let events = run(&["fight", sample.to_str().unwrap(), "cinder_warden", "--level", "50", "--json"]).ok().json();
    let warden = of_kind(&events, "arrive").into_iter().find(|event| event["actor"] == "cinder_warden").unwrap();
    assert_eq!(["hp", "attack", "udf", "ldf"].map(|stat| warden[stat].as_i64().unwrap()), [30000, 587, 480, 480]);
    let second_phase = events.iter().position(|event| event["event"] == "phase" && event["phase"] == 2).unwrap();
    assert_eq!(of_kind(&events[second_phase..], "banner").len(), 1);
}
