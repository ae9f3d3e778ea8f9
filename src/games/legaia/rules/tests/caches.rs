//! Each cache against the plain path.

use std::rc::Rc;
use std::sync::Arc;

use serde_json::Value;

use super::duel::*;
use super::rounds::dummy;
use super::{RETAIL, arrows};
use crate::battle::{Action, AimedAction, Ruleset};
use crate::games::legaia::rules::action_kinds;
use crate::games::legaia::rules::fight::seat;
use crate::games::legaia::rules::*;

/// Vahn's auto-play orders over a range of gauges and AP, before and after Rot takes an arm.
fn orders_with(plan: &Plan, rankings: Arc<Rankings>) -> Vec<Value> {
    let mut prepared = PreparedFight::new(plan.content.clone(), plan.party.clone(), plan.conditions.clone());
    prepared.rankings = rankings;
    let mut duel = plan.start_on(Rc::new(prepared), 1);
    let mut orders = Vec::new();
    for _ in 0..2 {
        for gauge in [100, 150, 200, 288] {
            for ap in [0, 30, 60, 100] {
                duel.battle[VAHN].stats[seat::GAUGE] = gauge;
                *duel.ap(VAHN) = ap;
                orders.push(duel.auto(VAHN));
            }
        }
        duel.inflict(VAHN, Status::Rot);
    }
    orders
}

#[test]
fn shared_rankings_give_the_orders_that_fresh_ones_give() {
    let changes: [fn(&mut Hero); 6] = [
        |_| {},
        |_| {},
        |vahn| vahn.base.attack = 900,
        |vahn| vahn.arts = ArtSet::default(),
        |vahn| vahn.gear = [None; 5],
        |vahn| *vahn = Hero::at_level(&RETAIL, Who::Vahn, 50),
    ];
    let shared = Arc::new(Rankings::default());
    let mut plan = dummy(20, "Gimard");
    let vahn = plan.party.heroes[0].clone();
    for (index, change) in changes.iter().enumerate() {
        plan.party.heroes[0] = vahn.clone();
        change(&mut plan.party.heroes[0]);
        plan.party.heroes[0].spells.clear();
        assert_eq!(orders_with(&plan, Arc::clone(&shared)), orders_with(&plan, Arc::default()), "change {index}");
    }
}

#[test]
fn a_cached_queue_is_the_one_that_the_arrows_make_now() {
    let mut plan = dummy(50, "Gimard");
    plan.party.heroes[0].arts = ArtSet::default();
    let mut duel = plan.start(1);
    let changes: [fn(&mut Duel); 3] = [
        |_| {},
        |duel| duel.rules.party.borrow_mut().heroes[0] = Hero::at_level(&RETAIL, Who::Vahn, 50),
        |duel| assert!(duel.inflict(VAHN, Status::Rot)),
    ];
    for change in changes {
        change(&mut duel);
        for text in ["L", "UDU", "UDUDUUU", "RRDL", "LRLLDUDU", "RDLULURDL"] {
            for ap in (0..=MAX_AP).rev() {
                *duel.ap(VAHN) = ap;
                let mut aimed = AimedAction::untargeted(VAHN, Action::new(action_kinds::ARTS, arrows(text).packed()));
                duel.rules.fill_steps(&duel.battle, &mut aimed);
                let plain = duel.rules.queue(&duel.battle[VAHN], Who::Vahn, arrows(text), ap);
                assert_eq!((&aimed.steps[..], aimed.cost), (&plain.tokens[..], plain.ap_cost), "{text} with {ap} AP");
            }
        }
    }
}
