//! The queue where no vector reaches: short AP, and the arts and chains of packs.

use proptest::prelude::*;

use super::{RETAIL, arrows, master, queue};
use crate::games::legaia::rules::*;

pub(super) const PLAIN: HitModifier = HitModifier { damage_pct: 100, element: None, rider: None };

pub(super) fn pack_art(key: &str, combo: &str, ap: i64, segments: usize, twist: HitModifier) -> PackArt {
    let segments = vec![(0x23, Vec::new()); segments];
    PackArt { label: Label::in_pack("test", key, key), arrows: arrows(combo), ap, segments, twist }
}

/// Gives Vahn an art of two segments, and a finisher that follows it and Hyper Elbow.
fn with_chain() -> Content {
    let mut content = RETAIL.clone();
    let bank = &mut content.arts.vahn;
    let opener = bank.add(pack_art("opener", "RURDU", 30, 2, PLAIN)).unwrap();
    let finisher = bank.add(pack_art("closer", "", 25, 1, PLAIN)).unwrap();
    bank.add_chain(Chain { links: vec![opener, 0x29], finisher });
    content
}

#[test]
fn the_rightmost_art_is_paid_first_and_an_unpaid_one_stays_arrows() {
    let vahn = master(&RETAIL, Who::Vahn, 20);
    assert_eq!(queue(&RETAIL, Who::Vahn, "UDULRL", &vahn), ("0F 0E 0F 0C 0D 19 29".into(), 18));
}

#[test]
fn a_pack_art_matches_once_known() {
    let content = with_chain();
    let tokens = |performer| queue(&content, Who::Vahn, "RURDU", &performer);
    assert_eq!(tokens(master(&RETAIL, Who::Vahn, 100)), ("0D 0F 0D 0E 0F".into(), 0));
    assert_eq!(tokens(master(&content, Who::Vahn, 100)), ("0D 0F 0D 0E 19 33 34".into(), 30));
    assert_eq!(tokens(Performer { ap_used_down: true, ..master(&content, Who::Vahn, 100) }).1, 15);
}

#[test]
fn a_chain_adds_its_finisher_when_the_ap_is_there() {
    let content = with_chain();
    let tokens = |ap| queue(&content, Who::Vahn, "RURDULRL", &master(&content, Who::Vahn, ap));
    assert_eq!(tokens(73), ("0D 0F 0D 0E 19 33 34 0C 0D 19 29 1A 35".into(), 73));
    assert_eq!(tokens(72), ("0D 0F 0D 0E 19 33 34 0C 0D 19 29".into(), 48));
}

#[test]
fn a_retail_art_takes_its_arrows_before_a_pack_art() {
    let mut content = RETAIL.clone();
    content.arts.vahn.add(pack_art("shadowed", "RUDU", 10, 1, PLAIN)).unwrap();
    assert_eq!(queue(&content, Who::Vahn, "RUDU", &master(&content, Who::Vahn, 100)).0, "0D 0F 0E 19 27");
}

#[test]
fn a_hero_has_room_for_77_pack_segments() {
    let mut bank = RETAIL.arts.noa.clone();
    assert_eq!((0..80).filter(|_| bank.add(pack_art("a", "", 0, 1, PLAIN)).is_ok()).count(), 77);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn no_queue_costs_more_than_the_hero_has(
        combos in prop::collection::vec("[LRDU]{2,3}", 0..9), entered in "[LRDU]{0,9}", ap in 0..=100i64, who in 0..3usize,
    ) {
        let mut content = RETAIL.clone();
        let who = Who::ALL[who];
        for combo in &combos {
            let token = content.arts[who].add(pack_art("a", combo, 3, 8, PLAIN)).unwrap();
            content.arts[who].add_chain(Chain { links: vec![token], finisher: token });
        }
        prop_assert!(queue(&content, who, &entered, &master(&content, who, ap)).1 <= ap);
    }
}
