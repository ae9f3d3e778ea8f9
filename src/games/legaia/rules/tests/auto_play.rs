//! The choices of auto-play. `Duel::auto` checks that each is legal and draws nothing.

use proptest::prelude::*;
use serde_json::json;

use super::RETAIL;
use super::arts::{PLAIN, pack_art};
use super::duel::*;
use super::rounds::dummy;
use crate::battle::{Action, ActorId, Outcome};
use crate::games::legaia::rules::fight::seat;
use crate::games::legaia::rules::*;

fn without_magic(mut plan: Plan) -> Plan {
    for hero in &mut plan.party.heroes {
        hero.spells.clear();
    }
    plan
}

#[test]
fn every_monster_can_be_fought_to_an_end() {
    let mut won = 0;
    // In order of level, so that each party's attacks are ranked once.
    let mut monsters: Vec<_> = RETAIL.monsters().collect();
    monsters.sort_by_key(|(template, _)| suited_level(&RETAIL, [*template]));
    for (template, monster) in monsters {
        let mut plan = Plan::new(suited_level(&RETAIL, [template]), &monster.base.to_string());
        plan.conditions.scripted = monster.boss;
        let outcome = plan.start(1).finish();
        assert_ne!(outcome, Outcome::Stalemate, "{}", monster.label.name);
        won += usize::from(outcome == Outcome::Victory);
    }
    assert!(won >= 180, "{won}");
}

#[test]
fn the_suited_level_follows_the_strongest_monster() {
    let mut plan = Plan::new(1, "Ogre");
    plan.monster().stats.attack = 470;
    plan.monster().stats.hp = 30_000;
    let [gimard, ogre] = [10, 107].map(|id| RETAIL.retail_monster(id).unwrap());
    assert_eq!([suited_level(&plan.content, [gimard]), suited_level(&plan.content, [gimard, ogre])], [2, 50]);
}

#[test]
fn it_spends_a_full_gauge_and_full_ap_on_arts() {
    let mut duel = without_magic(dummy(50, "Gimard")).start(1);
    *duel.ap(VAHN) = 100;
    duel.battle[VAHN].stats[seat::GAUGE] = 288;
    assert_eq!(duel.auto(VAHN)["arts"], "RDLULURDL");
}

#[test]
fn it_uses_a_pack_chain_that_is_better() {
    let mut plan = without_magic(dummy(50, "Gimard"));
    let bank = &mut plan.content().arts.vahn;
    let opener = bank.add(pack_art("opener", "RURU", 10, 1, PLAIN)).unwrap();
    let finisher = bank.add(pack_art("closer", "", 10, 2, HitModifier { damage_pct: 400, ..PLAIN })).unwrap();
    bank.add_chain(Chain { links: vec![opener, 0x29], finisher });
    plan.party.heroes[0].learn_art(opener);
    plan.party.heroes[0].learn_art(finisher);
    let mut duel = plan.start(1);
    duel.auto(VAHN);
    assert!(duel.round().column("action", "arts_used").contains(&json!(["opener", "Hyper Elbow", "closer"])));
}

#[test]
fn it_takes_spirit_when_ap_is_low_unless_swings_will_do() {
    let mut duel = without_magic(dummy(20, "Gimard")).start(1);
    *duel.ap(VAHN) = 5;
    assert_eq!(duel.auto(VAHN), json!({ "spirit": true }));
    duel.battle[FOE].hp = 50;
    assert!(duel.auto(VAHN)["arts"].is_string());
}

#[test]
fn it_braces_for_a_charge() {
    let mut duel = dummy(20, "Gimard").start(1);
    duel.battle[FOE].charging = Some(Action::attack(0, 1));
    assert_eq!(duel.auto(VAHN), json!({ "spirit": true }));
}

#[test]
fn it_casts_while_it_can_keep_mp_for_healing() {
    let mut duel = dummy(30, "175").start(1);
    assert!(duel.auto(VAHN)["spell"].is_string());
    duel.battle[VAHN].mp = 90;
    assert!(duel.auto(VAHN)["spell"].is_null());
}

#[test]
fn no_two_heroes_heal_or_revive_the_same_one() {
    let mut duel = without_magic(dummy(21, "Gimard")).start(1);
    duel.battle[GALA].hp = 100;
    let orders = [VAHN, NOA, GALA].map(|hero| duel.auto(hero));
    assert_eq!(orders[0], json!({ "item": "Healing Berry", "target": { "$actor": "gala" } }));
    assert!(orders[1]["arts"].is_string() && orders[2]["arts"].is_string());

    let mut duel = dummy(21, "Gimard").start(1);
    duel.battle[GALA].hp = 0;
    assert_eq!([VAHN, NOA].map(|hero| duel.auto(hero)["item"].clone()), [json!("Phoenix"), json!(null)]);
}

#[test]
fn it_cures_with_the_least_that_works() {
    for (status, remedy) in [(Status::Stone, "Medicine"), (Status::Toxic, "Antidote")] {
        let mut duel = without_magic(dummy(21, "Gimard")).start(1);
        duel.inflict(GALA, status);
        assert_eq!(duel.auto(VAHN), json!({ "item": remedy, "target": { "$actor": "gala" } }));
    }
}

#[test]
fn it_aims_at_the_weakest_that_can_be_hit() {
    let mut duel = without_magic(dummy(20, "Gimard,Gimard,Gimard")).start(1);
    duel.battle[ActorId(4)].hp = 900;
    duel.battle[ActorId(5)].hp = 800;
    duel.battle[ActorId(5)].targetable = false;
    assert_eq!(duel.auto(VAHN)["target"]["$actor"], "gimard#2");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_fight_ends_on_legal_orders_whatever_scripts_did_to_it(
        level in 1..=99u8,
        monsters in prop::collection::vec(1..=186u8, 1..=4),
        heroes in 1..=3usize,
        accessories in prop::collection::vec(192..=252u16, 0..=3),
        statuses in prop::collection::vec((0..7u16, 0..8usize), 0..8),
        extremes in prop::collection::vec((0..7u16, 1..7usize, prop::sample::select(vec![0, 1, 32766])), 0..8),
        giant in 0..14u16,
        scripted: bool,
        seed: u64,
    ) {
        let mut plan = Plan::new(level, &monsters.iter().map(u8::to_string).collect::<Vec<_>>().join(","));
        plan.conditions.scripted = scripted;
        plan.party.heroes.drain(..3 - heroes);
        for accessory in accessories {
            plan.party.heroes[0].equip(&RETAIL, accessory).unwrap();
        }
        let mut duel = plan.start(seed);
        let seated = duel.battle.actors.len() as u16;
        for (actor, status) in statuses {
            duel.inflict(ActorId(actor % seated), Status::ALL[status]);
        }
        for (actor, slot, value) in extremes {
            duel.battle[ActorId(actor % seated)].stats[slot] = value;
        }
        if let Some(giant) = duel.battle.actors.get_mut(usize::from(giant)) {
            giant.hp = 400_000_000;
            giant.max_hp = 1_000_000_000;
        }
        duel.finish();
        prop_assert!(duel.battle.actors.iter().all(|actor| (0..=actor.max_hp).contains(&actor.hp) && actor.mp >= 0));
    }
}
