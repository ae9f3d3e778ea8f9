//! The reports of the Balance tab.

use serde_json::{Value, json};

use super::Studio;
use crate::review::{STOMP, skirmish};

impl Studio {
    /// The drafts of a job on the chosen fight, and its answer.
    fn drafts_and_answer(&self, mut job: Value) -> (Vec<Value>, Value) {
        job["choice"] = self.state()["choice"].take();
        let (_, response) = self.send(&self.request("job", &job.to_string()));
        let lines = response.split_once("\r\n\r\n").unwrap().1.lines();
        let mut lines: Vec<Value> = lines.map(|line| serde_json::from_str(line).unwrap()).collect();
        let answer = lines.pop().unwrap()["answer"].take();
        (lines.iter().map(|line| line["draft"].clone()).collect(), answer)
    }
}

#[test]
fn a_finding_is_sent_with_its_fight_before_the_search_begins() {
    let pack = skirmish(STOMP);
    let (drafts, verdict) = Studio::of(&pack).drafts_and_answer(json!({ "op": "review" }));
    assert!(drafts.iter().all(|draft| draft["stage"].is_string()) && verdict["stage"].is_null(), "{verdict}");
    assert_eq!((&drafts[0]["players"][1][0], &drafts[0]["findings"]), (&json!("auto"), &json!([])));
    let searching = drafts.iter().find(|draft| draft["stage"] == "searching for cheats and for a strategy").unwrap();
    assert_eq!(searching["findings"], verdict["findings"]);

    let finding = &verdict["findings"][0];
    assert_eq!(finding["heading"], "Death with no warning");
    assert_eq!(finding["command"], "bosswright fight . troll --seed 1");
    let example = &finding["example"];
    assert_eq!(
        json!([example["choice"]["seed"], example["player"], example["first_win"]]),
        json!(["1", "auto", false])
    );
}

#[test]
fn a_moves_damage_stands_under_its_own_heading() {
    let pack = skirmish("");
    let (_, report) = Studio::of(&pack).drafts_and_answer(json!({ "op": "sim", "player": "auto", "brief": true }));
    // The page's headings are the move, its uses, its damage and its healing.
    assert_eq!([&report["moves"][0][2], &report["moves"][0][3]], ["10 ±0", ""]);
}

#[test]
fn an_effect_says_that_its_figures_are_of_hits() {
    let pack = skirmish(
        r#"monster "troll" { on_round = function(self, battle) battle.party[1]:damage(1, { source = self }) end }"#,
    );
    let (_, report) = Studio::of(&pack).drafts_and_answer(json!({ "op": "sim", "player": "auto", "brief": true }));
    let effect = report["moves"].as_array().unwrap().iter().find(|row| row[0] == "script effect (troll)").unwrap();
    assert_eq!([&effect[1], &effect[2], &effect[4]], ["3.00 hits", "1 ±0 a hit", "3"]);
}
