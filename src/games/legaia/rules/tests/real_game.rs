//! Figures that people read from the running game, its memory or its disc.

use super::{RETAIL, Recorded, master, queue};
use crate::games::legaia::rules::formula::melee::{self, Blow};
use crate::games::legaia::rules::formula::{Fighter, gauges, spoils};
use crate::games::legaia::rules::party::loadout::Loadout;
use crate::games::legaia::rules::passive::Passive;
use crate::games::legaia::rules::*;

fn monster(id: i64) -> &'static Monster {
    RETAIL.monster(RETAIL.retail_monster(id).unwrap()).unwrap()
}

#[test]
fn monsters_are_boosted_as_they_are_seated() {
    let boosted = |id, scripted| {
        let stats = installed(monster(id).stats, scripted);
        [stats.attack, stats.udf, stats.ldf, stats.intelligence]
    };
    assert_eq!(boosted(166, true), [360, 444, 400, 247]);
    assert_eq!(boosted(4, false), [17, 25, 24, 12]);
}

#[test]
fn the_weapon_arm_costs_what_the_weapon_makes_it() {
    for (who, weapon, cost) in
        [(Who::Gala, "Ra-Seru Club", 30), (Who::Gala, "Nail Glove", 42), (Who::Vahn, "Astral Sword", 54)]
    {
        let mut hero = Hero::bare(&RETAIL, who, 1);
        hero.equip(&RETAIL, RETAIL.items.find(weapon, None).unwrap()).unwrap();
        assert_eq!(Loadout::of(&RETAIL, &hero).arrow_costs, [cost, 30, 30, 30]);
    }
}

#[test]
fn vahn_strikes_an_evil_fly_as_in_the_published_example() {
    let vahn = Fighter { attack: 188, hp: 2747, ..Fighter::default() };
    let fly = Fighter { udf: 42, ldf: 49, ..Fighter::default() };
    let damage = |blow, draws: [u32; 2]| melee::strike(&mut Recorded::new(draws), &blow, &vahn, &fly, false).margin();
    assert_eq!(damage(Blow::new(Power::U20, false, 98, 100, true), [7, 1]), 274);
    assert_eq!(damage(Blow { juggle: 2, ..Blow::new(Power::U20, false, 100, 100, false) }, [10, 2]), 283);
    assert_eq!(damage(Blow::new(Power::L20, true, 284, 100, false), [20, 2]), 536);
}

#[test]
fn queues_are_those_read_from_memory() {
    let tokens = |who, text| queue(&RETAIL, who, text, &master(&RETAIL, who, 100)).0;
    assert_eq!(tokens(Who::Vahn, "UDUUUDU"), "0F 0E 19 27 0F 19 1F 0E 1A 2B 2B 2B");
    assert_eq!(tokens(Who::Gala, "RRUL"), "1A 1D");
    assert_eq!(tokens(Who::Noa, "LURDULUDR"), "0D 0C 0F 0E 1A 2A 26 27 2B 24 2C 2D");
}

#[test]
fn a_miracle_from_full_ap_leaves_nine() {
    let (_, cost) = queue(&RETAIL, Who::Vahn, "RDLULURDL", &master(&RETAIL, Who::Vahn, 100));
    assert_eq!(gauges::ap_after_acting(100, cost, false, Passives::NONE), 9);
}

#[test]
fn zeto_and_gimard_pay_what_they_do_in_the_game() {
    let gold = |id, party| spoils::gold([monster(id).gold].into_iter(), party, 1000);
    assert_eq!(gold(10, Passives::NONE), 15);
    assert_eq!(gold(75, Passives::NONE), 2000);
    assert_eq!(gold(75, Passives::numbered([Passive::GoldBoost as u8])), 2500);
    assert_eq!(spoils::exp_share(monster(75).exp, 3, 1000), 2250);
}

#[test]
fn the_first_levels_cost_what_they_do_in_the_game() {
    let needs = |level| Who::ALL.map(|who| RETAIL.exp_to_leave(who, level).unwrap());
    assert_eq!([needs(1), needs(2)], [[121, 102, 140], [365, 336, 394]]);
    assert_eq!([needs(3)[0], needs(98)[0]], [730, 9_646_483]);
}

#[test]
fn noa_can_grow_from_level_2_to_3_as_she_was_seen_to() {
    let before = Hero { exp: 336, ..Hero::bare(&RETAIL, Who::Noa, 2) };
    let mut noa = before.clone();
    assert!(noa.level_up(&RETAIL, &mut Recorded::new([6, 0, 1, 2, 2, 1, 1, 1])));
    assert_eq!(Stat::ALL.map(|stat| noa.base[stat] - before.base[stat]), [39, 5, 2, 4, 4, 3, 4, 3]);
    assert_eq!((noa.hp, noa.mp), (before.hp, before.mp));
}

#[test]
fn growth_without_jitter_meets_the_published_stats() {
    let stats = |who, level| {
        let base = Hero::bare(&RETAIL, who, level).base;
        [base.hp, base.attack, base.udf, base.ldf]
    };
    assert_eq!(stats(Who::Vahn, 50), [3371, 294, 263, 263]);
    assert_eq!(stats(Who::Noa, 30), [1583, 145, 127, 144]);
    assert_eq!(stats(Who::Gala, 99), [5245, 460, 388, 350]);
}
