//! Turn order, aiming, orders, AP, items and escape.

use serde_json::json;

use super::arts::{PLAIN, pack_art};
use super::duel::*;
use crate::battle::{Action, ActorId, AimedAction, Outcome, Roll};
use crate::games::legaia::rules::action_kinds;
use crate::games::legaia::rules::fight::seat;
use crate::games::legaia::rules::formula::order;
use crate::games::legaia::rules::*;

/// A monster that lasts, casts nothing and cannot reach anyone.
pub(super) fn dummy(level: u8, monsters: &str) -> Plan {
    let mut plan = Plan::new(level, monsters);
    let monster = plan.monster();
    monster.stats.hp = 60_000;
    monster.stats.agility = 0;
    monster.spells = Vec::new();
    plan
}

/// How many draws `act` takes.
pub(super) fn draws(duel: &mut Duel, act: impl FnOnce(&mut Duel)) -> usize {
    let mut dice = duel.battle.streams.battle;
    act(duel);
    let mut taken = 0;
    while dice != duel.battle.streams.battle {
        dice.draw();
        taken += 1;
    }
    taken
}

/// Every line that explains a hit, landed or not.
fn hit_lines(battle: &crate::battle::Battle) -> impl Iterator<Item = &str> + Clone {
    battle
        .explanations
        .iter()
        .flat_map(|kept| kept.hits.values().chain(kept.misses.values()))
        .flatten()
        .map(crate::battle::Reason::text)
}

#[test]
fn everyone_acts_once_a_round_from_the_fastest_down() {
    let mut plan = dummy(1, "Gimard");
    for (hero, speed) in plan.party.heroes.iter_mut().zip([100, 1, 400]) {
        hero.base.speed = speed;
    }
    assert_eq!(plan.start(1).round().column("action", "actor"), ["gala", "vahn", "gimard", "noa"]);
}

#[test]
fn a_tie_lists_its_first_seat_twice_unless_that_is_seat_0() {
    let picks = |keys: &[i64]| [0, 1, 2].map(|draw| order::next_seat(&mut super::Recorded::new([draw]), keys).unwrap());
    assert_eq!(picks(&[1, 5, 0, 5]), [1, 1, 3]);
    assert_eq!(picks(&[5, 1, 0, 5]), [0, 3, 0]);
    let mut roll = super::Recorded::new([]);
    assert_eq!(order::next_seat(&mut roll, &[0, 0]), None);
    assert_eq!(roll.taken, 0);
}

#[test]
fn a_surprised_side_loses_the_first_round() {
    let plan = dummy(5, "Gimard").random();
    for (side, acting) in [("monsters", 1), ("party", 3)] {
        let surprises = plan.count(400, |duel| {
            let ahead = duel.column("advantage", "side") == [side];
            assert!(!ahead || duel.round().events("action").len() == acting);
            ahead
        });
        assert!((1..40).contains(&surprises), "{surprises}");
    }
}

#[test]
fn an_attack_on_the_fallen_goes_to_another_but_a_heal_does_not() {
    let mut duel = dummy(9, "Gimard,Gimard").start(1);
    duel.battle[FOE].hp = 0;
    duel.battle[NOA].hp = 0;
    duel.act(VAHN, json!({ "arts": "L", "target": "gimard" })).act(VAHN, json!({ "spell": "Vera", "target": "noa" }));
    assert_eq!(duel.column("action", "targets"), [json!(["gimard#2"]), json!(["noa"])]);
    assert_eq!(duel.battle[NOA].hp, 0);
}

#[test]
fn the_untargetable_are_passed_over_and_with_nobody_left_the_turn_is_lost() {
    let mut duel = dummy(9, "Gimard,Gimard").start(1);
    duel.battle[FOE].targetable = false;
    duel.act(VAHN, json!({ "spell": "Gizam" }));
    duel.battle[ActorId(4)].targetable = false;
    duel.act(VAHN, json!({ "arts": "L", "target": "gimard" }));
    assert_eq!(duel.column("action", "targets"), [json!(["gimard#2"])]);
}

#[test]
fn a_narrow_hit_misses_without_a_draw() {
    let taken = |monster| {
        let mut duel = dummy(20, monster).start(1);
        duel.battle.explanations = Some(Box::default());
        duel.act(GALA, json!({ "arts": "Side Kick", "target": "lowest_hp" }));
        hit_lines(&duel.battle).filter(|line| *line == "Side Kick L18 is out of reach").count()
    };
    assert_eq!([taken("Evil Fly"), taken("Frog"), taken("Gimard")], [1, 0, 0]);
    let mut plan = dummy(20, "Evil Fly");
    let art =
        PackArt { segments: vec![(0x23, vec![Power::from_byte(0x12).unwrap()])], ..pack_art("low", "", 0, 1, PLAIN) };
    let token = plan.content().arts.gala.add(art).unwrap();
    let mut duel = plan.start(1);
    let mut aimed = AimedAction::on(GALA, Action::new(action_kinds::ARTS, 0), FOE);
    aimed.steps.push(token);
    assert_eq!(draws(&mut duel, |duel| duel.battle.rules.clone().perform(&mut duel.battle, &aimed).unwrap()), 0);
    assert_eq!(duel.column("miss", "reason"), ["out of reach"]);
}

#[test]
fn a_combo_takes_hp_once_and_explains_each_hit() {
    let mut duel = dummy(20, "Gimard").start(1);
    duel.battle.explanations = Some(Box::default());
    duel.act(VAHN, json!({ "arts": "UDU" }));
    let hits = hit_lines(&duel.battle).map(|line| line.rsplit_once("= ").unwrap().1.parse::<i64>().unwrap());
    assert_eq!((hits.clone().count(), duel.column("damage", "amount")), (3, vec![json!(hits.sum::<i64>())]));
    assert_eq!(duel.column("action", "arts_used"), [json!(["Somersault"])]);
}

#[test]
fn arts_cost_ap_acting_earns_8_and_spirit_32_with_a_longer_gauge() {
    let mut duel = dummy(1, "Gimard").start(1);
    duel.order(VAHN, json!({ "arts": "Somersault" })).unwrap();
    duel.order(NOA, json!({ "spirit": true })).unwrap();
    duel.round();
    assert_eq!([VAHN, NOA].map(|hero| *duel.ap(hero)), [50 - 18 + 8, 50 + 32]);
    assert_eq!([VAHN, NOA].map(|hero| duel.battle[hero].stats[seat::GAUGE]), [100, 176]);
}

#[test]
fn the_spirit_stance_guards_from_the_order_on() {
    let lost = |guard: bool| {
        let mut duel = Plan::new(9, "Gimard").start(1);
        duel.order(VAHN, json!({ "spirit": true })).unwrap();
        if !guard {
            duel.order(VAHN, json!({ "arts": "L" })).unwrap();
        }
        duel.act(FOE, json!({ "spell": "Big Wave", "ignore_mp": true })).lost(VAHN)
    };
    assert!(lost(true) < lost(false) * 6 / 10);
}

#[test]
fn an_unknown_normal_art_is_learned_by_doing_it() {
    let mut plan = dummy(5, "Gimard");
    plan.party.heroes[0].arts = ArtSet::default();
    let mut duel = plan.start(1);
    duel.act(VAHN, json!({ "arts": "UDU" })).act(VAHN, json!({ "arts": "UDU" }));
    assert_eq!(duel.column("learn", "name"), ["Somersault"]);
    assert_eq!(duel.party().heroes[0].arts.iter().collect::<Vec<_>>(), [0x27]);
}

#[test]
fn a_pack_art_scales_its_hits_and_carries_its_rider() {
    let play = |twist| {
        let mut plan = dummy(20, "Gimard");
        let token = plan.content().arts.vahn.add(pack_art("jab", "RU", 5, 1, twist)).unwrap();
        plan.party.heroes[0].learn_art(token);
        let mut duel = plan.start(1);
        duel.act(VAHN, json!({ "arts": "jab" }));
        (duel.lost(FOE), duel.has(FOE, Status::Sleep))
    };
    let [plain, doubled, tripled] = [100, 200, 300].map(|damage_pct| play(HitModifier { damage_pct, ..PLAIN }).0);
    assert!(doubled > plain && tripled - doubled == doubled - plain);
    assert!(play(HitModifier { element: Some(Element::Water), ..PLAIN }).0 > plain);
    assert!(
        play(HitModifier {
            rider: Some(Rider { status: Status::Sleep, chance: Some(100), spares_heroes: true }),
            ..PLAIN
        })
        .1
    );
}

#[test]
fn illegal_orders_say_why() {
    let mut duel = dummy(3, "Gimard").start(1);
    duel.battle[VAHN].mp = 5;
    for (order, why) in [
        (json!({ "arts": "LLLL" }), "LLLL takes a gauge of 120, and Vahn's is 103"),
        (json!({ "arts": "LX" }), "`X` is not an arrow; use L, R, D and U"),
        (json!({ "arts": "Somersalt" }), "unknown art `Somersalt`; did you mean `Somersault`?"),
        (json!({ "spell": "Gimard" }), "Gimard costs 10 MP, and Vahn has 5"),
        (json!({ "spell": "Orb" }), "Vahn does not know Orb"),
        (json!({ "item": "Medicine" }), "the bag has no Medicine to spare"),
        (json!({ "item": "Honey" }), "Honey has no use in a fight"),
        (json!({ "item": "Phoenix", "target": "noa" }), "Noa has not fallen"),
        (json!({ "arts": "L", "target": "noa" }), "Noa is on the wrong side for that"),
        (json!({ "spirt": true }), "unknown key `spirt`; did you mean `spirit`?"),
        (json!({ "arts": "L", "hits": 2 }), "`hits` goes only with `attack`"),
    ] {
        assert_eq!(duel.order(VAHN, order), Err(why.to_owned()));
    }
}

#[test]
fn every_listed_order_is_legal_and_reads_back() {
    let mut duel = Plan::new(40, "Gimard").random().start(2);
    let listed = duel.battle.rules.clone().orders(&mut duel.battle, VAHN).unwrap();
    for kind in ["attack", "spell", "item", "spirit", "escape"] {
        assert!(listed.iter().any(|order| order["kind"] == kind), "{kind}");
    }
    for mut order in listed {
        order["target"] = order["targets"][0].clone();
        assert_eq!(duel.order(VAHN, order), Ok(()));
    }
}

#[test]
fn a_scripted_attack_ignores_the_gauge_and_a_bad_one_falls_to_the_ai() {
    let hits = |action| {
        let mut duel = dummy(1, "Gimard").start(1);
        duel.battle.explanations = Some(Box::default());
        hit_lines(&duel.act(FOE, action).battle).count()
    };
    assert_eq!(hits(json!({ "attack": 1, "hits": 5 })), 5);
    assert_eq!([hits(json!({ "attack": 2, "hits": 5 })), hits(json!({ "spell": 1 }))], [0, 0]);
}

#[test]
fn a_spell_that_a_monster_cannot_pay_for_is_a_swing_unless_it_is_free() {
    let mut duel = Plan::new(30, "Gimard").start(1);
    duel.act(FOE, json!({ "spell": "Fire Breath", "target": "gala" }));
    duel.act(FOE, json!({ "spell": "Fire Breath", "target": "noa", "ignore_mp": true }));
    assert_eq!(duel.column("action", "name"), ["Attack", "Fire Breath"]);
    assert_eq!((duel.column("action", "targets"), duel.battle[FOE].mp), (vec![json!(["gala"]), json!(["noa"])], 20));
}

#[test]
fn items_restore_revive_and_buff() {
    let mut plan = dummy(13, "Gimard");
    for name in ["Healing Leaf", "Power Elixir", "Fury Boost"] {
        plan.party.bag.add(item(name), 1);
    }
    let mut duel = plan.start(1);
    let attack = duel.stat(VAHN, Stat::Attack);
    duel.battle[VAHN].hp = 1;
    duel.battle[VAHN].mp = 0;
    duel.battle[NOA].hp = 0;
    for name in ["Healing Leaf", "Healing Leaf", "Magic Leaf", "Phoenix", "Power Elixir", "Fury Boost"] {
        duel.act(VAHN, json!({ "item": name }));
    }
    let vahn = &duel.battle[VAHN];
    let noa = &duel.battle[NOA];
    assert_eq!([vahn.hp, vahn.mp, duel.stat(VAHN, Stat::Attack)], [201, 50, attack + attack / 5]);
    assert!((0..noa.max_hp / 8).contains(&(noa.hp - noa.max_hp * 2 / 5)));
    duel.round();
    assert_eq!(duel.battle[VAHN].stats[seat::GAUGE], duel.stat(VAHN, Stat::Agility) * 7 / 5 + 8);
}

#[test]
fn a_packs_consumables_work() {
    let mut plan = dummy(13, "Gimard");
    for (key, effect) in [("bomb", Effect::Damage(777)), ("feather", Effect::Revive { percent: 100, draws: false })] {
        let id = plan.content().items.push(Item {
            label: Label::in_pack("test", key, key),
            effect: Some(effect),
            ..Item::default()
        });
        plan.party.bag.add(id.unwrap(), 1);
    }
    let mut duel = plan.start(1);
    duel.battle[NOA].hp = 0;
    duel.act(VAHN, json!({ "item": "bomb" })).act(VAHN, json!({ "item": "test:feather" }));
    assert_eq!([duel.lost(FOE), duel.lost(NOA)], [777, 0]);
}

#[test]
fn the_last_item_goes_to_one_hero_and_is_kept_if_that_hero_falls() {
    let mut plan = dummy(13, "Gimard");
    plan.party.bag.add(item("Healing Leaf"), 1);
    let mut duel = plan.start(1);
    duel.order(VAHN, json!({ "item": "Healing Leaf" })).unwrap();
    assert!(duel.order(NOA, json!({ "item": "Healing Leaf" })).is_err());
    duel.battle[VAHN].hp = 0;
    assert_eq!(duel.round().party().bag.count(item("Healing Leaf")), 1);
}

#[test]
fn run_is_the_whole_partys_order_and_never_works_on_a_boss() {
    let mut duel = dummy(5, "Gimard").wearing("Chicken King").start(1);
    duel.order(NOA, json!({ "escape": true })).unwrap();
    assert_eq!(duel.round().column("miss", "reason").iter().filter(|why| *why == "cannot escape").count(), 3);

    let mut duel = dummy(5, "Gimard").wearing("Chicken King").random().start(1);
    duel.order(NOA, json!({ "escape": true })).unwrap();
    assert_eq!((duel.round().battle.outcome(), duel.party().gold), (Some(Outcome::Escape), 0));
}

#[test]
fn an_outmatched_monster_may_flee_and_then_pays_nothing() {
    let flights = |plan: Plan| {
        plan.random().count(300, |duel| {
            let fled = !duel.round().events("flee").is_empty();
            assert!(!fled || duel.column("end", "gold") == [0]);
            fled
        })
    };
    assert!(flights(Plan::new(40, "Gimard")) > 0);
    assert_eq!(flights(Plan::new(40, "Gimard").wearing("Chicken Guard")), 0);
}

#[test]
fn grails_restore_from_the_second_round_on() {
    let mut plan = dummy(20, "Gimard").wearing("Life Grail").wearing("Magic Grail").wearing("Mettle Goblet");
    plan.party.heroes[0].hp = 1;
    plan.party.heroes[0].mp = 0;
    let mut duel = plan.start(1);
    assert_eq!(*duel.act(VAHN, json!({ "arts": "UDU" })).ap(VAHN), 100);
    let vahn = &duel.round().battle[VAHN];
    assert_eq!([vahn.hp, vahn.mp], [201, 20]);
}
