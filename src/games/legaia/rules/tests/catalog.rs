//! The catalog, a user's figures over it, and finding things by name.

use super::RETAIL;
use crate::games::legaia::rules::*;

#[test]
fn the_embedded_catalog_is_valid_and_survives_json() {
    let catalog = &*RETAIL.catalog;
    // Laying a file over the catalog checks every figure of the result.
    assert_eq!(&Catalog::overlaid("").unwrap(), catalog);
    assert_eq!((catalog.monsters.len(), catalog.items.len(), catalog.scenes.len()), (186, 252, 57));
    assert_eq!(&serde_json::from_str::<Catalog>(&serde_json::to_string(catalog).unwrap()).unwrap(), catalog);
}

#[test]
fn an_overlay_changes_only_what_it_names_and_clears_that_stand_in() {
    let text = "[monsters.10]\nhp = 5\ndrop.chance = 100\nblocks = true\n[spells.0x27]\npower = 7\n";
    let mut wanted = Catalog::embedded();
    let gimard = wanted.monsters.get_mut(&10).unwrap();
    gimard.hp = 5;
    gimard.drop = Some(Loot { item: 119, chance: 100 });
    gimard.blocks = true;
    gimard.stand_in = vec!["swings".into(), "large".into()];
    let tail_fire = wanted.spells.get_mut(&0x27).unwrap();
    tail_fire.power = 7;
    tail_fire.stand_in = vec!["target".into()];
    assert!(Catalog::overlaid(text).unwrap() == wanted);
}

#[test]
fn a_fault_in_an_overlay_points_into_it() {
    for (text, culprit, message) in [
        ("[monsters.10]\nhpp = 5", "hpp", "unknown field"),
        ("[monsters.10]\nhp = -5", "-5", "expected u16"),
        ("[monsters.10]\nhp = 0", "0", "`monsters.10.hp` must be from 1 to 65535, not 0"),
        ("[monsters.0x0A]\nspells = [1]", "[1]", "names spell 1"),
        ("[monsters.10]\nswings = [{ power = \"U21\", cost = 1 }]", "\"U21\"", "a power is"),
        ("[monsters.187]\nhp = 1", "[monsters.187]", "missing field"),
        ("[monsters.gimard]\nhp = 1", "gimard", "invalid"),
        ("[tables]\nexp_divisors = [0]", "[0]", "must have 98 entries"),
        ("[heroes.noa.arts.33]\narrows = \"X\"", "\"X\"", "letters L, R, D and U"),
        ("[heroes.noa.growth]\nhp.curve = 3", "3", "must be from 0 to 0"),
        ("monsters = 3", "3", "expected a map"),
    ] {
        let (got, span) = Catalog::overlaid(text).map(drop).unwrap_err();
        assert!(got.contains(message), "{text}: {got}");
        assert_eq!(&text[span.unwrap()], culprit, "{got}");
    }
}

#[test]
fn things_are_found_by_id_name_or_key() {
    for written in ["11", "0x0B", "gimard LV2", "gimard_lv2"] {
        assert_eq!(RETAIL.find_monster(written, None), Ok(RETAIL.retail_monster(11).unwrap()));
    }
    assert_eq!(RETAIL.find_art(Who::Vahn, "vahns_craze", None), Ok(0x1B));
    assert_eq!(
        RETAIL.find_monster("Gimrad", None).unwrap_err().message,
        "unknown monster `Gimrad`; did you mean `Gimard`?"
    );
    assert_eq!(
        RETAIL.find_monster("Gaza", None).unwrap_err().message,
        "several monsters are called `Gaza`; use one of: 165, 166"
    );
    assert!(RETAIL.spells.find("Heal", None).unwrap_err().ends_with("13, 46"));
}

#[test]
fn a_packs_own_key_wins_but_its_borrowed_name_does_not() {
    let mut content = RETAIL.clone();
    let gimard = content.retail_monster(10).unwrap();
    let [wolf, cub] = ["wolf", "cub"].map(|key| {
        let label = Label::in_pack("den", key, "Gimard");
        content.add_monster(Monster { label, ..RETAIL.monster(gimard).unwrap().clone() }).unwrap()
    });
    assert_eq!(content.find_monster("wolf", Some("den")), Ok(wolf));
    assert_eq!(content.find_monster("wolf", None), Ok(content.retail_monster(40).unwrap()));
    assert_eq!(content.find_monster("den:cub", None), Ok(cub));
    assert_eq!(content.find_monster("Gimard", Some("den")), Ok(gimard));
}

#[test]
fn every_outfit_can_be_worn() {
    for (level, outfit) in &RETAIL.catalog.outfits {
        for hero in Party::at_level(&RETAIL, *level).heroes {
            assert_eq!(hero.gear.iter().flatten().count(), outfit.gear[hero.who].len());
        }
    }
}

#[test]
fn gear_accessories_and_sets_add_up() {
    let mut content = RETAIL.clone();
    let bonus = |attack, udf| Bonus { stats: Stats { attack, udf, ..Stats::default() }, ..Bonus::default() };
    content.sets.push(Set { tiers: vec![(2, bonus(100, 1000)), (3, bonus(5000, 0))], ..Set::default() });
    let mut vahn = Hero::bare(&content, Who::Vahn, 1);
    for kind in [ItemKind::Weapon, ItemKind::Accessory] {
        let item = content.items.push(Item { kind, bonus: bonus(10, 3), set: Some(0), ..Item::default() }).unwrap();
        vahn.equip(&content, item).unwrap();
    }
    vahn.equip(&content, content.items.find("Life Armband", None).unwrap()).unwrap();
    let stats = vahn.stats(&content);
    assert_eq!([stats.hp, stats.attack, stats.udf], [225, 24 + 10 + 100, 16 + 6 + 1000]);
    assert_eq!(vahn.equip(&content, 28), Err("Vahn cannot wear Noa Feral".into()));
}
