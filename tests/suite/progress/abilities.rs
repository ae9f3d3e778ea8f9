//! A pack's arts, Seru, gear and consumables in a fight.

use serde_json::{Value, json};

use super::{act, arrival, column, farm};
use crate::support::{Pack, of_kind};

fn art(key: &str, keys: &str) -> String {
    format!(
        "[arts.{key}]\ncharacter = \"vahn\"\nname = \"{key}\"\nsegments = [{{ art = 0x27, power = [\"U28\"] }}]\n{keys}\n"
    )
}

#[track_caller]
fn dealt(events: &[Value]) -> i64 {
    of_kind(events, "damage").into_iter().find(|hit| hit["source"] == "vahn").unwrap()["amount"].as_i64().unwrap()
}

#[test]
fn every_retail_art_name_is_a_segment_with_its_constant() {
    let heroes = [
        (
            "vahn",
            "Vahn's Craze,Burning Flare,Fire Blow,Tornado Flame (Hyper),Cyclone,Hurricane,PK Combo,Spin Combo,Pyro Pummel,\
            Cross Kick,Power Punch,Slash Kick,Somersault,Charging Scorch,Hyper Elbow,Tornado Flame (Miracle),Tri-Somersault,\
            Maximum Blow,Fire Tackle,Power Slash,Rolling Combo 1,Rolling Combo 2",
        ),
        (
            "noa",
            "Noa's Ark,Hurricane Kick 1,Hurricane Kick 2,Hurricane Kick 3,Vulture Blade,Frost Breath,Tempest Break,\
            Rushing Gale,Tough Love,Swan Driver,Bird Step,Dolphin Attack,Mirage Lancer,Blizzard Bash,Sonic Javelin,\
            Acrobatic Blitz,Lizard Tail,Jurassic Blow 1,Jurassic Blow 2,Triple Lizard,Super Javelin,Super Tempest,Love You,\
            Dragon Fangs",
        ),
        (
            "gala",
            "Biron Rage,Explosive Fist,Lightning Storm,Thunder Punch (Hyper),Bull Horns,Electro Thrash,Neo Raising,\
            Black Rain,Side Kick,Head-Splitter,Guillotine,Back Punch,Ironhead,Battering Ram,Flying Knee Attack,\
            Thunder Punch (Miracle),Back Punch x3,Super Ironhead,Rushing Crush,Heaven's Drop,Neo Static Raising",
        ),
    ];
    let hits = |spell: fn(u8, &str) -> String| {
        let arts = heroes.iter().flat_map(|(hero, names)| {
            (0x1B..).zip(names.split(',')).map(move |(token, name)| {
                let clip = spell(token, name);
                format!("[arts.{hero}{token}]\ncharacter = \"{hero}\"\nname = \"Borrowed\"\nsegments = [{{ art = {clip} }}]\n")
            })
        });
        let cards = farm().file("arts.toml", String::from_iter(arts)).events("show Borrowed");
        Vec::from_iter(cards.iter().map(|card| (card["key"].clone(), card["facts"]["power"]["value"].clone())))
    };
    let by_name = hits(|_, name| format!("\" {} \"", name.to_uppercase()));
    assert_eq!((by_name.len(), by_name), (67, hits(|token, _| token.to_string())));
}

#[test]
fn check_warns_of_a_combo_that_retail_takes() {
    let warnings =
        |arrows| farm().file("arts.toml", art("a", &format!("commands = \"{arrows}\""))).cli("check").ok().stderr;
    assert!(warnings("UDU").contains("Somersault has the same combo, and shadows"));
    assert!(warnings("RRUDU").contains("Somersault (UDU) eats into"));
    assert!(!warnings("RRRR").contains("retail art"));
}

#[test]
fn an_arts_percent_element_rider_and_cost_apply() {
    let strike = |keys: &str| {
        let pack = farm().file("arts.toml", art("reap", &format!("commands = \"RR\"\nap = 30\n{keys}")));
        pack.write("scripts/a.lua", "hooks { before_damage = function(_, _, hit) print(hit.amount) end }");
        act(&mut pack.solo("dummy", "", 1), json!({ "arts": "RR" }))
    };
    let hit = |keys| column(&strike(keys), "print", "text")[1].as_str().unwrap().parse::<i64>().unwrap();
    assert_eq!(hit("damage_pct = 250"), hit("") * 250 / 100);
    assert!(hit("element = 1") > hit("element = 2"), "water beats fire");
    assert_eq!(column(&strike("rider = { status = \"venom\", chance = 100 }"), "status", "status"), ["venom"]);
    let pack = farm().file("arts.toml", art("reap", "commands = \"RR\"\nap = 30"));
    let used =
        |ap| column(&act(&mut pack.solo("dummy", ap, 1), json!({ "arts": "RR" })), "action", "arts_used").remove(0);
    assert_eq!([used("ap = 30"), used("ap = 29")], [json!(["reap"]), Value::Null]);
}

#[test]
fn a_chain_ends_in_its_finisher_and_auto_play_finds_it() {
    let chain = "[chains.harvest]\ncharacter = \"vahn\"\narts = [\"reap\", 0x29]\nfinisher = \"bind\"";
    let pack = farm().file("arts.toml", art("reap", "commands = \"DD\"") + &art("bind", "damage_pct = 400") + chain);
    let events = act(&mut pack.solo("dummy", "level = 50", 1), json!({ "arts": "DDLRL" }));
    assert_eq!(column(&events, "action", "arts_used")[0], json!(["reap", "Hyper Elbow", "bind"]));
    assert!(json!(column(&pack.events("fight dummy --level 50"), "action", "arts_used")).to_string().contains("bind"));
}

#[test]
fn a_pack_seru_is_its_base_with_its_own_numbers() {
    let spell = "[spells.chaff]\nname = \"Chaff\"\nbase = 0x81\nmp = 33\npower = 200\ngrowth = 50\n\
                 status = { status = \"venom\", chance = 100 }";
    let pack = farm().file("spells.toml", spell);
    let cast = |name: &str, keys| {
        let mut fight = pack.solo("dummy", &format!("{keys}\nspells = [{{ name = \"{name}\", level = 2 }}]"), 1);
        fight
            .order("vahn", &json!({ "spell": name }))
            .is_ok()
            .then(|| fight.advance().map(|()| Vec::from_iter(fight.events(0))).unwrap())
    };
    let (own, base) = (cast("chaff", "mp = 33").unwrap(), cast("Gimard", "").unwrap());
    assert_eq!(dealt(&own), dealt(&base) * 250 / 100);
    assert_eq!(column(&own, "status", "status"), ["venom"]);
    assert!(cast("chaff", "mp = 32").is_none());

    pack.write("party.toml", "[[heroes]]\nname = \"vahn\"\nlevel = 20\nspells = [{ name = \"chaff\", xp = 17 }]");
    pack.write("cast.lua", "fight:order(fight:actor('vahn'), { spell = 'chaff' })");
    let events =
        pack.events("fight hay --set monsters.straw.hp=50 --party party.toml --setup cast.lua --save save.json");
    assert_eq!(column(&events, "spell_level", "name"), ["Chaff"]);
    assert_eq!(pack.saved()["party"]["heroes"][0]["spells"][0]["level"], 2);
}

fn shed() -> Pack {
    let items = r#"
        sets.straw.bonuses = [{ pieces = 2, attack = 7 }, { pieces = 3, speed = 9, passives = [1] }]
        [items]
        hat = { name = "Hat", kind = "helmet", defence = 10, udf = 5, set = "straw" }
        clogs = { name = "Clogs", kind = "boots", speed = -3, set = "straw" }
        knot = { name = "Knot", kind = "accessory", attack = 20, passives = [0x10], set = "straw" }
        sickle = { name = "Sickle", kind = "weapon", attack = 250 }
        cider = { name = "Cider", effect = { kind = "heal_hp", amount = 123 } }
        pitch = { name = "Pitch", effect = { kind = "damage", amount = 777 } }
        sprig = { name = "Sprig", effect = { kind = "as_item", item = 119 } }
        salt = { name = "Salt", effect = { kind = "cure", status = "rot" } }
        map = { name = "Map", battle = false, effect = { kind = "cure_all" } }"#;
    farm().file("items.toml", items)
}

#[test]
fn gear_and_every_tier_of_its_set_add_up() {
    let worn = |gear: &str| {
        let events = Vec::from_iter(shed().solo("dummy", &format!("level = 30\ngear = [{gear}]"), 1).events(0));
        ["max_hp", "attack", "udf", "ldf", "speed"].map(|stat| arrival(&events, "vahn")[stat].as_i64().unwrap())
    };
    let speed = worn("")[4];
    assert_eq!(worn("'hat', 'sickle'"), [1774, 157, 151, 144, speed]);
    assert_eq!(worn("'hat', 'clogs'"), [1774, 164, 151, 144, speed - 3]);
    assert_eq!(worn("'hat', 'clogs', 'knot'"), [1774 + 443, 184, 151, 144, speed + 6]);
    let swing = |gear| dealt(&act(&mut shed().solo("dummy", gear, 1), json!({ "arts": "L" })));
    assert!(swing("gear = ['sickle']") > swing("gear = []") + 100);
}

#[test]
fn consumables_do_what_they_say_and_are_spent() {
    let script = "hooks { on_battle_start = function(b) b.party[1]:add_status('rot') end }
        monster 'dummy' { on_turn = function() return { wait = true } end }";
    let pack = shed().file("scripts/a.lua", script);
    let mut fight = pack.solo("dummy", "hp = 100\n[bag]\ncider = 1\npitch = 1\nsprig = 1\nsalt = 1\nmap = 1", 1);
    assert_eq!(column(&act(&mut fight, json!({ "item": "salt" })), "status_end", "status"), ["rot"]);
    assert_eq!(column(&act(&mut fight, json!({ "item": "cider" })), "heal", "amount"), [123]);
    assert_eq!(column(&act(&mut fight, json!({ "item": "sprig" })), "heal", "amount"), [200]);
    assert_eq!(dealt(&act(&mut fight, json!({ "item": "pitch" }))), 777);
    assert!(["cider", "map"].iter().all(|item| fight.order("vahn", &json!({ "item": item })).is_err()));
}

#[test]
fn pack_items_are_dropped_and_stolen() {
    let pack = shed().file("party.toml", "[[heroes]]\nname = \"vahn\"\nlevel = 30\nequip = [\"knot\"]");
    let loot = r#"--set monsters.straw.drop={item="cider",chance_pct=100} --set monsters.straw.steal={item="salt",chance_pct=100}"#;
    let events = pack.events(&format!("fight hay --party party.toml --save save.json {loot}"));
    assert_eq!(
        (column(&events, "give", "item"), column(&events, "end", "items")),
        (vec![json!("Salt")], vec![json!(["Cider"])])
    );
    assert_eq!(["farm:cider", "farm:salt"].map(|item| pack.saved()["party"]["bag"][item].clone()), [1, 1]);
}
