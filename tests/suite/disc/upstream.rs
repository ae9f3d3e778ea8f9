//! The reference image, against what upstream's own parsers read from it.

use std::fs::{self, File};

use bosswright::{Loader, Setup};
use serde_json::{Map, Value, json};

use super::{folder, import, overlay};
use crate::support::{checkout, of_kind, play, shared};

const STATS: [&str; 8] = ["hp", "mp", "agility", "attack", "udf", "ldf", "speed", "intelligence"];
const ELEMENTS: [&str; 8] = ["earth", "water", "fire", "wind", "thunder", "light", "dark", "neutral"];

fn number(value: &Value) -> usize {
    value.as_u64().unwrap() as usize
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().unwrap().iter()
}

fn power(byte: &Value) -> Value {
    let names = ["U12", "U18", "U20", "U22", "U28", "L12", "L18", "L20", "L22", "L28"];
    number(byte).checked_sub(0x16).map_or(byte.clone(), |wide| json!(names[wide]))
}

fn status(code: &Value) -> Option<&'static str> {
    ["venom", "toxic", "rot", "curse"].get(number(code).checked_sub(3)?).copied()
}

fn by_stat(values: &Value) -> Value {
    Value::from_iter(STATS.into_iter().zip(list(values).cloned()))
}

fn monster(read: &Value) -> Value {
    let copied = STATS.into_iter().chain(["exp", "gold", "blocks", "cast_clips", "spells"]);
    let mut fields = Value::from_iter(copied.map(|key| (key, read[key].clone())));
    let loot =
        |pair: &Value, is_none| if is_none { json!("none") } else { json!({ "item": pair[0], "chance": pair[1] }) };
    fields["element"] = json!(ELEMENTS[number(&read["element"])]);
    fields["height"] = json!(["normal", "normal", "floating", "short"][number(&read["height"])]);
    fields["large"] = json!(read["large"] != 0);
    fields["blank_slots"] = json!(list(&read["spell_slots"]).filter(|slot| **slot == 1).count());
    fields["drop"] = loot(&read["drop"], read["drop"] == json!([0, 0]));
    if !read["steal"].is_null() {
        fields["steal"] = loot(&read["steal"], list(&read["steal"]).any(|byte| *byte == 0));
    }
    fields["seru"] = match number(&read["seru"][0]) {
        0 => json!("none"),
        seru => json!({ "spell": 0x80 + seru, "chance": read["seru"][1] }),
    };
    let swing = |read: &Value| {
        let hits = Value::from_iter(list(&read["hits"]).map(power));
        let mut swing =
            json!({ "power": if list(&hits).count() == 1 { &hits[0] } else { &hits }, "cost": read["cost"] });
        status(&read["status"]).into_iter().for_each(|status| swing["status"] = json!(status));
        swing
    };
    fields["swings"] = list(&read["swings"]).filter(|swing| swing["rolled"] == true).map(swing).collect();
    fields
}

fn spell(read: &Value, ours: &Value, heal_amounts: &Value) -> Value {
    let (class, mut fields) = (number(&read["class"]), json!({ "mp": read["mp"] }));
    if class != 0x63 || ours["stand_in"].as_array().is_some_and(|marks| marks.contains(&json!("target"))) {
        let shapes = [if class == 0x63 { "self" } else { "one_ally" }, "all_allies", "one_enemy", "all_enemies"];
        fields["target"] = json!(shapes[number(&read["target"]) >> 5 & 3]);
    }
    if class == 0x14 && !read["move"].is_null() {
        (fields["kind"], fields["power"]) = (json!("plain"), read["move"]["power"].clone());
        fields["status"] = json!(status(&read["move"]["status"]).filter(|it| *it != "curse").unwrap_or("none"));
        if !ours["chance"].is_null() {
            fields["chance"] = json!("none");
        }
    } else if class <= 1 && number(&read["sub"]) <= 2 {
        (fields["kind"], fields["power"]) = (json!("restore"), heal_amounts[number(&read["sub"])].clone());
    }
    fields
}

fn hero(read: &Value) -> Value {
    let art =
        |art: &Value| (art["token"].to_string(), json!({ "power": Value::from_iter(list(&art["hits"]).map(power)) }));
    let mut arrows = json!({});
    for row in list(&read["arrows"]) {
        arrows[row["item"].to_string()][row["arrow"].as_str().unwrap()] =
            json!({ "power": power(&row["power"]), "cost": row["cost"] });
    }
    json!({
        "element": ELEMENTS[number(&read["element"])],
        "summon_power": read["summon_power"],
        "first_level": by_stat(&read["first_level"]),
        "growth": by_stat(&read["growth"]),
        "arts": Value::from_iter(list(&read["arts"]).map(art)),
        "arrows": arrows,
    })
}

fn scene(read: &Value) -> Option<Value> {
    let (mut regions, mut live) = (list(&read["regions"]), Vec::new());
    for group in list(&read["groups"]) {
        let own = regions.by_ref().take(number(&group["regions"]));
        let own = Vec::from_iter(own.filter(|region| region["rate"] != 0 && region["count"] != 0));
        live = if own.is_empty() { live } else { own };
    }
    let rate = live.iter().map(|region| number(&region["rate"])).sum::<usize>().checked_div(live.len())?;
    let reaches =
        |it: &Value, row: usize| row >= number(&it["first"]) && row < number(&it["first"]) + number(&it["count"]);
    let rows = list(&read["formations"]).enumerate().filter(|(row, _)| live.iter().any(|region| reaches(region, *row)));
    let formations = Vec::from_iter(rows.map(|(_, row)| &row["monsters"]).filter(|ids| **ids != json!([])));
    Some(json!({ "steps": [488_usize.div_ceil(rate), 1460_usize.div_ceil(rate)], "formations": formations }))
}

#[test]
#[ignore = "needs the reference material in ../shared"]
fn the_reference_image_imports_to_upstreams_reading_and_plays() {
    let reference = shared("retail/disc-image");
    let home = folder(&[]);
    let mut packed = flate2::read::GzDecoder::new(File::open(reference.join("synthetic-a.bin.gz")).unwrap());
    std::io::copy(&mut packed, &mut File::create(home.path().join("game.bin")).unwrap()).unwrap();
    let ran = import(&home, "game.bin").ok();
    assert!(!ran.stderr.contains("keep the built-in figures"), "{}", ran.stderr);

    let read: Value = serde_json::from_slice(&fs::read(reference.join("synthetic-a.expected.json")).unwrap()).unwrap();
    let data = |part: &str| {
        let text = fs::read_to_string(checkout().join(format!("data/{part}.toml"))).unwrap();
        toml::from_str::<Value>(&text).unwrap()[part].as_object().unwrap().clone()
    };
    let (spells, scenes, mut tables) = (data("spells"), data("scenes"), read["tables"].as_object().unwrap().clone());
    let heal_amounts = tables.remove("heal_amounts").unwrap();
    let spells = list(&read["spells"]).skip(1).filter_map(|read| {
        let id = read["id"].to_string();
        spells.get(&id).map(|ours| (id, spell(read, ours, &heal_amounts)))
    });
    let named = |part: &str| read[part].as_object().unwrap().clone().into_iter();
    let scenes = named("scenes").filter(|(name, _)| scenes.contains_key(name));
    let wanted: [(&str, Map<String, Value>); 5] = [
        ("monsters", list(&read["monsters"]).map(|read| (read["id"].to_string(), monster(read))).collect()),
        ("spells", spells.collect()),
        ("heroes", named("heroes").map(|(name, read)| (name, hero(&read))).collect()),
        ("scenes", scenes.filter_map(|(name, read)| Some((name, scene(&read)?))).collect()),
        ("tables", tables),
    ];
    let written = overlay(&home);
    assert_eq!(written.as_object().unwrap().len(), wanted.len());
    for (part, records) in wanted {
        assert_eq!(written[part].as_object().unwrap().len(), records.len(), "{part}");
        records.iter().for_each(|(key, record)| assert_eq!(&written[part][key], record, "{part}.{key}"));
    }

    let game = Loader::new("retail").catalog(home.path().join("out.toml")).load().unwrap();
    for fight in ["1,2,3,4", "10", "75", "183"] {
        let events = play(&game, &Setup::new(fight).level(40), 1);
        assert!(of_kind(&events, "end").len() == 1 && !of_kind(&events, "damage").is_empty(), "{fight}");
    }
}
