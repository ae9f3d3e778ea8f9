//! Victory, levels, captures and steals.

use std::cell::RefCell;
use std::rc::Rc;

use serde_json::json;

use super::RETAIL;
use super::duel::*;
use crate::battle::{Battle, Dice, FaultResult, Hooks, Outcome, Roll, Spoils};
use crate::games::legaia::rules::formula::spoils;
use crate::games::legaia::rules::*;

/// Vahn ends the fight with one Attack.
fn slay(duel: &mut Duel) -> &mut Duel {
    duel.battle[FOE].hp = 1;
    duel.act(VAHN, json!({ "arts": "L" }))
}

#[test]
fn a_lone_gimard_pays_15_gold() {
    let mut duel = Plan::new(3, "Gimard").random().start(1);
    assert_eq!((duel.finish(), duel.party().gold), (Outcome::Victory, 15));
    assert_eq!(duel.column("end", "exp"), [14]);
}

#[test]
fn the_fallen_earn_nothing_and_leave_with_1_hp() {
    let plan = Plan::new(9, "Gimard").wearing("Crimson Book");
    let mut duel = plan.start(1);
    duel.battle[NOA].hp = 0;
    let after = slay(&mut duel).party();
    assert_eq!([0, 1, 2].map(|seat| after.heroes[seat].exp - plan.party.heroes[seat].exp), [42, 0, 21]);
    assert_eq!(after.heroes[1].hp, 1);
}

#[test]
fn scaling_multipliers_and_boss_rewards_are_paid_in_order() {
    let mut plan = Plan::new(9, "Gimard");
    plan.content().xp_mul = 2000;
    plan.content().gold_mul = 3000;
    plan.monster().drop = None;
    let reward_items = vec![Stack { item: item("Medicine"), count: 2 }];
    plan.conditions =
        Conditions { scaling: Some(2000), scaled_rewards: true, reward_gold: 7, reward_items, ..plan.conditions };
    let mut duel = plan.start(1);
    assert_eq!([Stat::Hp, Stat::Attack, Stat::Agility].map(|stat| duel.stat(FOE, stat)), [198, 57, 60]);
    let end = slay(&mut duel).events("end").remove(0);
    assert_eq!([&end["exp"], &end["gold"], &end["items"]], [&json!(55), &json!(97), &json!(["Medicine", "Medicine"])]);
    assert_eq!(duel.party().bag.count(item("Medicine")), 5);
}

/// ScriptState the spoils and the dice that `on_spoils` sees.
#[derive(Default)]
struct Watcher(RefCell<Option<(Spoils, Dice, i64)>>);

impl Hooks for Watcher {
    fn on_spoils(&self, battle: &mut Battle, spoils: &mut Spoils) -> FaultResult {
        self.0.replace(Some((spoils.clone(), *battle.dice(), battle[VAHN].level)));
        Ok(())
    }
}

#[test]
fn on_spoils_comes_before_level_ups_yet_sees_the_drop_drawn_after_them() {
    let mut plan = Plan::new(1, "Gimard");
    let watcher = Rc::new(Watcher::default());
    let drop = Loot { item: item("Medicine"), chance: 99 };
    plan.monster().exp = 5000;
    plan.monster().drop = Some(drop);
    plan.hooks = watcher.clone();
    let drops = plan.count(40, |duel| {
        let levels = slay(duel).events("level_up").len();
        let (seen, mut dice, level) = watcher.0.take().unwrap();
        for _ in 0..8 * levels {
            dice.draw();
        }
        let dropped = spoils::dropped(&mut dice, [drop].into_iter(), Passives::NONE).is_some();
        assert!(levels > 3 && level == 1 && dice == duel.battle.streams.battle);
        assert_eq!([seen.items.len(), duel.party().bag.count(drop.item).into()], [usize::from(dropped); 2]);
        dropped
    });
    assert!(drops > 0);
}

#[test]
fn an_attack_captures_with_a_ra_seru_and_magic_never_does() {
    let captures = |plan: Plan, action: serde_json::Value| {
        plan.count(200, |duel| {
            duel.battle[FOE].hp = 1;
            duel.act(VAHN, action.clone()).party().heroes[0].spells[0].spell == spell("Nighto")
        })
    };
    let attack = json!({ "arts": "L" });
    let mut bare = Plan::new(3, "Nighto");
    bare.party.heroes[0].gear = [None; 5];
    assert!((45..75).contains(&captures(Plan::new(3, "Nighto"), attack.clone())));
    assert!((105..135).contains(&captures(Plan::new(3, "Nighto").wearing("Ivory Book"), attack.clone())));
    assert_eq!([captures(bare, attack), captures(Plan::new(3, "Nighto"), json!({ "spell": "Gimard" }))], [0, 0]);
}

#[test]
fn a_pack_capture_teaches_all_who_may_learn_it_in_place_of_the_seru() {
    let mut plan = Plan::new(1, "Gimard");
    plan.monster().seru = Some(Seru { spell: spell("Gimard"), chance: 100 });
    let monster = RETAIL.retail_monster(10).unwrap();
    plan.conditions.captures.push(Capture { monster, spell: spell("Nova"), heroes: vec![Who::Noa, Who::Gala] });
    assert_eq!(slay(&mut plan.start(1)).column("learn", "actor"), ["noa", "gala"]);
}

#[test]
fn only_the_icon_steals() {
    let steals = |plan: Plan| plan.count(200, |duel| slay(duel).column("give", "item") == ["Healing Leaf"]);
    assert_eq!(steals(Plan::new(3, "Gimard")), 0);
    assert!((45..75).contains(&steals(Plan::new(3, "Gimard").wearing("Evil God Icon"))));
}

#[test]
fn learning_and_growing_outlast_the_fight() {
    let plan = Plan::new(1, "Gimard");
    let mut duel = plan.start(1);
    let rules = duel.battle.rules.clone();
    let learned = ["Fire Blow", "Orb", "Orb"].map(|name| rules.learn(&mut duel.battle, VAHN, &json!(name), None));
    assert_eq!(learned, [Ok(true), Ok(true), Ok(false)]);
    rules.grow(&mut duel.battle, VAHN, "max_hp", 20).unwrap();
    let vahn = &duel.party().heroes[0];
    assert!(vahn.arts.has(0x1D) && vahn.spell(spell("Orb")).is_some());
    assert_eq!([vahn.base.hp, duel.battle[VAHN].max_hp], [200, 200]);
}

#[test]
fn a_fight_names_the_stand_ins_that_it_leans_on() {
    let duel = Plan::new(3, "Gimard").start(1);
    let labels = duel.rules.prepared.stand_ins(duel.battle.actors.iter().map(|actor| actor.template), []);
    assert_eq!(labels, ["monster swings", "monster blocking", "Tail Fire (power, target)", "hero growth"]);
}
