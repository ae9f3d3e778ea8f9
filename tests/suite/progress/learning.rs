//! How heroes come to know a pack's arts and spells.

use serde_json::json;

use super::{column, farm, holds};
use crate::support::Pack;

fn school(learn: &str) -> Pack {
    let art =
        "[arts.reap]\ncharacter = \"vahn\"\nname = \"Reap\"\ncommands = \"RRRR\"\nsegments = [{ art = \"Cyclone\" }]";
    farm().file("arts.toml", format!("{art}\nlearn = {learn}"))
}

fn learned(pack: &Pack, words: &str) -> bool {
    let names = column(&pack.events(&format!("fight {words} --save save.json")), "learn", "name");
    names.contains(&json!("Reap"))
}

#[test]
fn a_level_a_gate_and_an_item_each_teach_once_after_the_fight() {
    for learn in [
        "{ level = 6 }",
        "{ requires = { bosses = [\"scarecrow\"] } }",
        "{ requires = { min_level = 6 } }",
        "{ item = 34 }",
    ] {
        let pack = school(learn).file("party.toml", "level = 5\nbag = {}\n[[heroes]]\nname = \"vahn\"\ngear = []");
        assert!(!learned(&pack, "hay --party party.toml"), "{learn}");
        assert!(!holds(&pack.saved()["party"]["heroes"][0]["arts"], "farm:reap"), "{learn}");
        assert!(learned(&pack, "scarecrow --set monsters.straw.exp=9000"), "{learn}");
        assert!(!learned(&pack, "hay"), "{learn}");
        assert!(holds(&pack.saved()["party"]["heroes"][0]["arts"], "farm:reap"), "{learn}");
    }
}

#[test]
fn a_save_is_checked_as_it_loads() {
    let pack = school("{ requires = { flags = [\"dawn\"] } }");
    assert!(!learned(&pack, "hay"));
    pack.edit_save(|save| save["progress"]["flags"] = json!(["farm:dawn"]));
    assert_eq!(column(&pack.events("fight hay --save save.json"), "learn", "round"), [0]);
}

#[test]
fn a_level_party_takes_gates_as_open_and_a_list_decides_exactly() {
    let pack = school("{ level = 20, requires = { bosses = [\"scarecrow\"] } }");
    let knows = |hero| json!(pack.solo("dummy", hero, 1).orders("vahn").unwrap()).to_string().contains("Reap");
    assert_eq!(["", "level = 19", "arts = []", "level = 19\narts = [\"reap\"]"].map(knows), [true, false, false, true]);
}

#[test]
fn a_capture_teaches_everyone_who_may_learn_once_its_gate_is_open() {
    let spell = "[spells.chaff]\nname = \"Chaff\"\nbase = 0x81\ncharacters = [\"noa\", \"gala\"]\n\
                 learn = { capture = \"straw\", requires = { bosses = [\"scarecrow\"] } }";
    let pack = farm().file("spells.toml", spell).file("sure.toml", "monsters.10.seru.chance = 100");
    let pupils = |fight| {
        let events = pack.events(&format!("fight {fight} --level 30 --catalog sure.toml --save save.json"));
        Vec::from_iter(
            events.into_iter().filter(|it| it["event"] == "learn").map(|it| (it["actor"].clone(), it["name"].clone())),
        )
    };
    assert_eq!([pupils("hay"), pupils("scarecrow")], [[], []]);
    assert_eq!(pupils("hay"), ["noa", "gala"].map(|hero| (json!(hero), json!("Chaff"))));
}
