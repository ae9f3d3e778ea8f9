//! Seru in a fight.

use serde_json::json;

use super::duel::*;
use super::rounds::{draws, dummy};
use crate::games::legaia::rules::*;

fn knowing(mut plan: Plan, name: &str, level: u8) -> Plan {
    plan.party.heroes[0].learn_spell_at(&plan.content, spell(name), level);
    plan
}

#[test]
fn a_cast_pays_mp_and_gains_one_level_at_most() {
    let mut plan = dummy(9, "Gimard").wearing("Spirit Talisman");
    plan.party.heroes[0].spells = vec![KnownSpell { spell: spell("Gimard"), level: 1, xp: 500 }];
    let mut duel = plan.start(1);
    let hero = duel.act(VAHN, json!({ "spell": "Gimard" })).party().heroes[0].clone();
    assert_eq!((plan.party.heroes[0].mp - hero.mp, hero.spells[0].level), (5, 2));
    assert_eq!(duel.column("spell_level", "level"), [2]);
}

#[test]
fn a_summon_saps_a_stat_from_level_3() {
    let attack = |level| {
        let mut duel = knowing(dummy(9, "Ogre").random(), "Gimard", level).start(1);
        duel.act(VAHN, json!({ "spell": "Gimard" })).stat(FOE, Stat::Attack)
    };
    assert_eq!([attack(2), attack(3), attack(9)], [125, 119, 100]);
}

#[test]
fn a_boss_is_sapped_only_in_an_unboosted_stat_and_by_luck_or_affinity() {
    let sapped = |monster, seru| {
        let plan = knowing(dummy(40, monster), seru, 5);
        plan.count(100, |duel| !duel.act(VAHN, json!({ "spell": seru })).events("set").is_empty())
    };
    assert_eq!([sapped("Gimard", "Gimard"), sapped("Worm", "Swordie")], [0, 100]);
    assert!((10..30).contains(&sapped("Gimard", "Swordie")));
}

#[test]
fn nighto_confuses_or_kills_but_never_a_large_boss() {
    let plan = knowing(dummy(9, "Gimard"), "Nighto", 1);
    let nighto = json!({ "spell": "Nighto", "target": "lowest_hp" });
    let confused = plan.count(800, |duel| duel.act(VAHN, nighto.clone()).has(FOE, Status::Confuse));
    let killed = plan.count(800, |duel| duel.act(VAHN, nighto.clone()).lost(FOE) > 0);
    assert!((310..390).contains(&confused) && (30..70).contains(&killed), "{confused} {killed}");

    let resisted = knowing(dummy(9, "Zeto"), "Nighto", 9).count(50, |duel| {
        assert_eq!(draws(duel, |duel| _ = duel.act(VAHN, nighto.clone())), 2);
        duel.column("miss", "reason") == ["resisted"]
    });
    assert_eq!(resisted, 50);
}

#[test]
fn a_heal_cures_more_as_it_levels() {
    let cured = |level| {
        let mut duel = knowing(dummy(9, "Gimard"), "Vera", level).start(1);
        for status in [Status::Venom, Status::Numb, Status::Rot, Status::Curse] {
            duel.inflict(NOA, status);
        }
        duel.act(VAHN, json!({ "spell": "Vera", "target": "noa" })).events("status_end").len()
    };
    assert_eq!([2, 3, 5, 7, 9].map(cured), [0, 1, 2, 3, 3]);
}

#[test]
fn a_level_9_heal_doubles_ap_as_seen_in_the_game() {
    let ends_on = |ap, heal_first: bool| {
        let mut duel = knowing(dummy(9, "Gimard"), "Vera", 9).start(1);
        *duel.ap(NOA) = ap;
        let mut turns = [(NOA, json!({ "arts": "L" })), (VAHN, json!({ "spell": "Vera", "target": "noa" }))];
        turns.rotate_left(heal_first.into());
        for (hero, action) in turns {
            duel.act(hero, action);
        }
        *duel.ap(NOA)
    };
    assert_eq!([ends_on(17, false), ends_on(17, true), ends_on(42, false), ends_on(42, true)], [50, 42, 100, 92]);
}

#[test]
fn a_pack_spell_is_its_base_times_its_percent() {
    let mut plan = dummy(20, "Gimard");
    let base = plan.content.spells.get(spell("Gimard")).unwrap().clone();
    let blaze = Spell { label: Label::in_pack("test", "blaze", "Blaze"), mp: 33, percent: 200, growth: 50, ..base };
    let id = plan.content().spells.push(blaze).unwrap();
    for spell in [id, spell("Gimard")] {
        plan.party.heroes[0].learn_spell_at(&plan.content, spell, 2);
    }
    let [mut retail, mut pack] = [plan.start(1), plan.start(1)];
    retail.act(VAHN, json!({ "spell": "Gimard" }));
    pack.act(VAHN, json!({ "spell": "blaze" }));
    assert_eq!(pack.lost(FOE), retail.lost(FOE) * 250 / 100);
    assert_eq!(pack.battle[VAHN].max_mp - pack.battle[VAHN].mp, 33);
}

#[test]
fn an_element_guard_halves_a_monsters_spell_or_seru_but_not_a_piercing_move() {
    for (name, divisor) in [("Big Wave", 2), ("Gimard", 2), ("Bloody Horns", 1)] {
        let action = json!({ "spell": name, "target": "vahn", "ignore_mp": true });
        let lost = |plan: Plan| plan.start(1).act(FOE, action.clone()).lost(VAHN);
        assert_eq!(lost(dummy(30, "Gimard").wearing("Burning Jewel")), lost(dummy(30, "Gimard")) / divisor, "{name}");
    }
}

#[test]
fn a_talisman_lends_its_summon() {
    assert_eq!(dummy(40, "Gimard").wearing("Earth Talisman").start(1).order(VAHN, json!({ "spell": "Palma" })), Ok(()));
}
