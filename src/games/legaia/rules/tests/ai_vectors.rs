//! The monsters' choice, scripts and recent targets against the legend-of-legaia-re project's, results and draws alike.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::Recorded;
use super::vectors::{Given, play_pick, target_code};
use crate::battle::{Dice, Roll};
use crate::games::legaia::rules::formula::ai::{Aim, Habit, RecentTargets};
use crate::games::legaia::rules::monster_script::{Chosen, HeroView, Notes, Pick, Situation};

fn aim(code: &Value) -> Option<Aim> {
    code.as_u64().map(|code| match code as usize {
        seat @ ..3 => Aim::Hero(seat),
        8 => Aim::Party,
        9 => Aim::Monsters,
        seat => Aim::Monster(seat - 3),
    })
}

fn play_choice(given: Given, roll: &mut impl Roll) -> Value {
    let blanks = given.ints("slots").iter().filter(|slot| **slot == 1).count();
    let mut got = play_pick(given, blanks, Habit::of(given.int("id") as u8, given.int("turn") as u32 + 1), roll);
    got["spell"] = json!(got["spell"].as_u64().map(|slot| &given.0["spells"][slot as usize]["id"]));
    got
}

fn play_script(given: Given, roll: &mut impl Roll) -> Value {
    let hero = |hero: Given| HeroView {
        hp: hero.int("hp"),
        mp: hero.int("mp"),
        statuses: hero.statuses("statuses"),
        waiting: hero.flag("waiting"),
    };
    let situation = Situation {
        monster: given.int("id") as u8,
        seat: given.int("monster") as usize,
        monster_seats: given.int("monster_seats") as usize,
        hp: given.int("hp"),
        max_hp: given.int("max_hp"),
        mp: given.int("mp"),
        confused: given.flag("confused"),
        round: given.int("turn") as u32 + 1,
        chosen: match given.text("chosen") {
            "attack" => Chosen::Attack,
            "spell" => Chosen::Spell,
            _ => Chosen::Flee,
        },
        loot: given.flag("loot"),
        shield: given.flag("shield"),
        party: &given.list("party").map(hero).collect::<Vec<_>>(),
    };
    let (latch, charged) = (given.flag("latch"), given.flag("charged"));
    let mut notes = Notes { latch, phase: given.int("phase"), charged, ap: given.int("ap"), one_swing: false };
    let (action, spell, aim) = match situation.decide(roll, &mut notes).and_then(|(_, pick)| pick) {
        None => ("keep", None, None),
        Some(Pick::Spell(spell, aim)) => ("spell", Some(spell), aim),
        Some(Pick::Attack(aim)) => ("attack", None, aim),
        Some(Pick::Pass) => ("pass", None, None),
    };
    let Notes { latch, phase, charged, ap, one_swing } = notes;
    json!({
        "action": action, "spell": spell, "target": aim.map(target_code),
        "latch": latch, "phase": phase, "charged": charged, "ap": ap, "one_swing": one_swing,
    })
}

fn play_ring(given: Given, roll: &mut impl Roll) -> Value {
    let mut recent = RecentTargets([0, 1, 2, 3].map(|age| aim(&given.0["ring"][age])));
    let spell = given.0["spell"].as_u64().map(|spell| spell as u16);
    let target = recent.steer(roll, aim(&given.0["target"]).unwrap(), spell, given.int("party_size") as usize);
    json!({ "target": target_code(target), "ring": recent.0.map(|aim| aim.map(target_code)) })
}

fn play(vector: Given, roll: &mut impl Roll) -> Value {
    let given = Given(&vector.0["in"]);
    match vector.text("formula") {
        "monster_choice" => play_choice(given, roll),
        "monster_script" => play_script(given, roll),
        "target_ring" => play_ring(given, roll),
        other => panic!("no formula `{other}`"),
    }
}

#[test]
fn every_line_matches_in_results_and_draws() {
    let chosen = std::env::var_os("BOSSWRIGHT_AI_VECTORS").map(PathBuf::from);
    let shared = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared");
    let Some(file) = chosen.or_else(|| shared.is_dir().then(|| shared.join("retail/ai-vectors/monster_ai.jsonl")))
    else {
        return eprintln!("skipped: no vectors; set BOSSWRIGHT_AI_VECTORS to their file");
    };
    let text = std::fs::read_to_string(&file).unwrap();
    for (number, line) in (1..).zip(text.lines()) {
        let vector: Value = serde_json::from_str(line).unwrap();
        let mut recorded = Recorded::new(serde_json::from_value::<Vec<u32>>(vector["rolls"].clone()).unwrap());
        let mut dice = Dice { state: Given(&vector).int("seed") as u32 };
        for got in [play(Given(&vector), &mut recorded), play(Given(&vector), &mut dice)] {
            assert_eq!(got, vector["out"], "line {number}\n{line}");
        }
        assert_eq!(
            json!([recorded.taken, dice.state]),
            json!([vector["draws"], vector["state"]]),
            "line {number}\n{line}"
        );
    }
    assert!(!text.is_empty(), "{} holds no vectors", file.display());
    eprintln!("{} vectors match", text.lines().count());
}
