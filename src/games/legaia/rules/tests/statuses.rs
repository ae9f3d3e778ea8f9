//! What each status does, and what ends it.

use serde_json::json;

use super::duel::*;
use super::rounds::dummy;
use crate::battle::Outcome;
use crate::games::legaia::rules::fight::seat;
use crate::games::legaia::rules::*;

#[test]
fn poison_ticks_each_round_without_waking_or_killing() {
    let mut duel = dummy(20, "Gimard").start(1);
    for (hero, status) in [(VAHN, Status::Venom), (VAHN, Status::Sleep), (NOA, Status::Toxic), (GALA, Status::Toxic)] {
        duel.inflict(hero, status);
    }
    duel.battle[GALA].hp = 2;
    duel.round();
    assert_eq!([duel.lost(VAHN), duel.lost(NOA)], [duel.battle[VAHN].max_hp / 32, duel.battle[NOA].max_hp / 16]);
    assert!(duel.has(VAHN, Status::Sleep) && duel.battle[GALA].hp == 1);
}

#[test]
fn a_boss_sheds_poison_after_one_tick() {
    let lost = |plan: Plan| {
        let mut duel = plan.start(1);
        duel.inflict(FOE, Status::Venom);
        duel.round().round().lost(FOE)
    };
    assert_eq!([lost(dummy(1, "Gimard")), lost(dummy(1, "Gimard").random())], [128, 256]);
}

#[test]
fn sleep_and_numb_cost_turns_until_damage_ends_them() {
    for status in [Status::Sleep, Status::Numb] {
        let mut duel = dummy(9, "Gimard").start(1);
        duel.inflict(FOE, status);
        assert!(!duel.round().column("action", "actor").contains(&json!("gimard")));
        assert!(!duel.act(VAHN, json!({ "arts": "L" })).has(FOE, status));
    }
}

#[test]
fn only_numb_wears_off_by_itself() {
    let recoveries =
        |status| dummy(9, "Gimard").count(400, |duel| duel.inflict(VAHN, status) && !duel.round().has(VAHN, status));
    assert!((30..70).contains(&recoveries(Status::Numb)));
    assert_eq!(recoveries(Status::Sleep), 0);
}

#[test]
fn the_confused_strike_their_own_side_or_lose_the_turn() {
    for (actor, id, friends) in [(VAHN, "vahn", &["noa", "gala"][..]), (FOE, "gimard", &["gimard#2"][..])] {
        let struck = dummy(9, "Gimard,Gimard").count(60, |duel| {
            duel.inflict(actor, Status::Confuse);
            let aimed = duel.round().events("action").into_iter().find(|aimed| aimed["actor"] == id);
            aimed.inspect(|aimed| assert!(friends.contains(&aimed["targets"][0].as_str().unwrap()))).is_some()
        });
        assert!((15..55).contains(&struck), "{struck}");
    }
}

#[test]
fn rot_takes_limb_after_limb_and_drops_arrows_already_entered() {
    let mut duel = dummy(9, "Gimard").start(1);
    duel.order(VAHN, json!({ "arts": "LRL" })).unwrap();
    duel.inflict(VAHN, Status::Rot);
    assert!(duel.round().column("action", "arts_used").iter().all(|arts| arts.is_null()));
    assert_eq!(duel.order(VAHN, json!({ "arts": "UL" })), Err("Rot keeps Vahn from using L".into()));
    duel.inflict(VAHN, Status::Rot);
    assert!(duel.order(VAHN, json!({ "arts": "R" })).is_err() && duel.order(VAHN, json!({ "arts": "U" })).is_ok());
    duel.inflict(VAHN, Status::Rot);
    assert!(duel.order(VAHN, json!({ "attack": true })).is_err());
    duel.act(NOA, json!({ "item": "Medicine", "target": "vahn" })).inflict(VAHN, Status::Rot);
    assert_eq!(duel.order(VAHN, json!({ "arts": "RU" })), Ok(()));
}

#[test]
fn curse_stops_a_hero_and_a_scripted_spell_but_not_the_retail_choice() {
    let casts = Plan::new(9, "Gimard").count(40, |duel| {
        duel.order(VAHN, json!({ "spell": "Gimard" })).unwrap();
        duel.inflict(VAHN, Status::Curse);
        duel.inflict(FOE, Status::Curse);
        duel.act(FOE, json!({ "spell": "Tail Fire" }));
        assert_eq!(duel.column("action", "kind"), ["attack"]);
        let names = duel.round().column("action", "name");
        assert!(!names.contains(&json!("Gimard")));
        names.contains(&json!("Tail Fire"))
    });
    assert!(casts > 0);
}

#[test]
fn glare_turns_to_stone_leaves_hp_alone_and_drops_the_order() {
    let mut duel = dummy(9, "Gimard").start(1);
    duel.battle[FOE].stats[seat::slot(Stat::Intelligence)] = 30_000;
    duel.order(VAHN, json!({ "arts": "L" })).unwrap();
    duel.act(FOE, json!({ "spell": "Glare", "target": "vahn", "ignore_mp": true }));
    duel.act(FOE, json!({ "attack": 0, "hits": 8, "target": "vahn" }));
    assert!(duel.has(VAHN, Status::Stone) && duel.lost(VAHN) == 0 && duel.battle[VAHN].order.is_none());
    duel.inflict(NOA, Status::Stone);
    duel.inflict(GALA, Status::Stone);
    assert_eq!(duel.finish(), Outcome::Defeat);
}

#[test]
fn guards_keep_their_statuses_off() {
    let landing = |amulet| {
        let plan = dummy(9, "Gimard").wearing(amulet);
        Status::ALL.into_iter().filter(|status| plan.start(1).inflict(VAHN, *status)).collect::<Vec<_>>()
    };
    assert_eq!(landing("Wonder Amulet"), [Status::Confuse]);
    assert_eq!(landing("Pure Amulet"), Status::ALL[2..]);
    assert_eq!(landing("Cure Amulet"), Status::ALL[1..]);
}

#[test]
fn an_antidote_ends_both_poisons_and_nothing_else() {
    let mut duel = dummy(9, "Gimard").start(1);
    for status in [Status::Venom, Status::Toxic, Status::Curse] {
        duel.inflict(VAHN, status);
    }
    assert_eq!(duel.act(VAHN, json!({ "item": "Antidote" })).column("status_end", "status"), ["venom", "toxic"]);
}
