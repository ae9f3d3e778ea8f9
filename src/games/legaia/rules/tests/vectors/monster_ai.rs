//! Plays the vectors of a monster's choice, its script and the turn away from recent targets.

use serde_json::{Value, json};

use super::given::Given;
use crate::battle::Roll;
use crate::games::legaia::rules::Shape;
use crate::games::legaia::rules::formula::ai::{Aim, Chooser, Habit, RecentTargets, SpellSlot};
use crate::games::legaia::rules::monster_script::{Chosen, HeroView, Pick, ScriptState, Situation};

/// `None` for a formula that is not the monster AI's.
pub(super) fn play(formula: &str, given: Given, roll: &mut impl Roll) -> Option<Value> {
    Some(match formula {
        "monster_pick" => play_pick(given, 0, Habit::Ordinary, roll),
        "monster_choice" => play_choice(given, roll),
        "monster_script" => play_script(given, roll),
        "target_ring" => play_ring(given, roll),
        _ => return None,
    })
}

/// The inverse of [`target_code`].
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
    let latch = given.flag("latch");
    let charged = given.flag("charged");
    let mut state = ScriptState { latch, phase: given.int("phase"), charged, ap: given.int("ap"), one_swing: false };
    let (action, spell, aim) = match situation.decide(roll, &mut state).and_then(|(_, pick)| pick) {
        None => ("keep", None, None),
        Some(Pick::Spell(spell, aim)) => ("spell", Some(spell), aim),
        Some(Pick::Attack(aim)) => ("attack", None, aim),
        Some(Pick::Pass) => ("pass", None, None),
    };
    let ScriptState { latch, phase, charged, ap, one_swing } = state;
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

/// The code that the vectors give a target.
fn target_code(aim: Aim) -> usize {
    match aim {
        Aim::Hero(seat) => seat,
        Aim::Monster(seat) => 3 + seat,
        Aim::Party => 8,
        Aim::Monsters => 9,
    }
}

fn play_pick(given: Given, blanks: usize, habit: Habit, roll: &mut impl Roll) -> Value {
    let slot = |spell: Given| {
        let target = match spell.text("aim") {
            "foe" => Shape::OneEnemy,
            "all_foes" => Shape::AllEnemies,
            "self" => Shape::Caster,
            "heal_ally" | "buff_ally" => Shape::OneAlly,
            _ => Shape::AllAllies,
        };
        SpellSlot { target, heals: spell.text("aim").starts_with("heal"), mp: spell.int("mp") }
    };
    let chooser = Chooser {
        spells: &given.list("spells").map(slot).collect::<Vec<_>>(),
        blanks,
        habit,
        cast_clips: given.int("cast_clips") as usize,
        mp: given.int("mp"),
        party_size: given.int("party_size") as usize,
        monsters: &given.list("monsters").map(|monster| (monster.int("hp"), monster.int("max_hp"))).collect::<Vec<_>>(),
        own: given.int("monster") as usize,
    };
    let choice = chooser.choose(roll);
    let action = if choice.spell.is_some() { "spell" } else { "attack" };
    json!({ "action": action, "spell": choice.spell, "target": target_code(choice.aim) })
}
