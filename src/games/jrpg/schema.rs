//! The JSON Schemas of a game's data files, for editors.

use serde_json::{Map, Value, json};

use super::data::MAX_HITS;
use super::read::NATIVE_GAME;

/// The keys that hold names, each with the sections whose entries it names. An editor offers those, under `x-names`.
const NAMES_FROM: [(&str, &[&str]); 10] = [
    ("class", &["classes"]),
    ("skills", &["skills"]),
    ("gear", &["gear"]),
    ("drops", &["items", "gear"]),
    ("immune", &["statuses"]),
    ("inflict", &["statuses"]),
    ("cure", &["statuses"]),
    ("rates", &["statuses"]),
    ("element", &[]),
    ("slot", &[]),
];

/// The name and the schema of each kind of file, such as `jrpg-skills` for `data/skills.toml`.
pub(crate) fn json_schemas() -> Vec<(String, Value)> {
    let files = [
        ("heroes", creature()),
        ("monsters", creature()),
        ("classes", class()),
        ("skills", skill()),
        ("items", skill()),
        ("gear", gear()),
        ("statuses", status()),
    ];
    let mut schemas = Vec::new();
    for (section, mut entry) in files {
        for (key, property) in about() {
            entry["properties"][key] = property;
        }
        for (key, sections) in NAMES_FROM {
            if let Some(property) = entry["properties"].get_mut(key) {
                property["x-names"] = json!(sections);
            }
        }
        let schema = json!({
            // Draft 7 is the newest that the common TOML editor extensions read.
            "$schema": "http://json-schema.org/draft-07/schema#",
            "title": format!("The {section} of a JRPG"),
            "type": "object",
            "additionalProperties": entry,
        });
        schemas.push((format!("jrpg-{section}"), schema));
    }
    schemas
}

fn described(mut schema: Value, description: &str) -> Value {
    schema["description"] = description.into();
    schema
}

fn of_type(name: &str, description: &str) -> Value {
    json!({ "type": name, "description": description })
}

fn whole(least: i64, description: &str) -> Value {
    json!({ "type": "integer", "minimum": least, "description": description })
}

fn percent(description: &str) -> Value {
    json!({ "type": "number", "minimum": 0, "maximum": 100, "description": description })
}

fn one_of(names: &[&str], description: &str) -> Value {
    json!({ "enum": names, "description": description })
}

fn names(description: &str) -> Value {
    json!({ "type": ["array", "string"], "items": { "type": "string" }, "description": description })
}

fn table_of(value: Value, description: &str) -> Value {
    json!({ "type": "object", "additionalProperties": value, "description": description })
}

fn numbers(description: &str) -> Value {
    table_of(json!({ "type": "number" }), description)
}

fn names_by_level(description: &str) -> Value {
    let level = json!({ "title": "level", "type": "integer", "minimum": 1, "maximum": 99 });
    json!({ "anyOf": [names("At any level."), table_of(level, "The level of each.")], "description": description })
}

fn record(properties: Vec<(&str, Value)>) -> Value {
    let properties: Map<String, Value> = properties.into_iter().map(|(key, value)| (key.to_owned(), value)).collect();
    json!({ "type": "object", "properties": properties, "additionalProperties": false })
}

fn about() -> [(&'static str, Value); 4] {
    [
        ("name", of_type("string", "For people; the key by default.")),
        ("description", of_type("string", "Shown by `list` and `show`.")),
        ("price", whole(0, "What it costs in a route's `buy`.")),
        ("extra", of_type("object", "The game's own fields, which no rule reads.")),
    ]
}

fn rates() -> Value {
    numbers("What an element's damage, a status's chance or `death` is multiplied by. A negative rate heals.")
}

fn formula(description: &str) -> Value {
    let sum = record(vec![
        ("base", of_type("number", "Added as it is.")),
        ("user", numbers("The factor of each of the user's stats.")),
        ("target", numbers("The factor of each of the target's stats.")),
    ]);
    json!({ "anyOf": [{ "type": "number", "minimum": 0 }, sum], "description": description })
}

fn class() -> Value {
    let gains = json!({ "type": ["number", "array"], "items": { "type": "number" } });
    let mut properties = vec![
        ("hp", of_type("number", "The maximum HP at level 1.")),
        ("mp", of_type("number", "The maximum MP at level 1.")),
        ("level", whole(1, "1 by default.")),
        ("element", of_type("string", "The element of its physical blows.")),
        ("targetable", of_type("boolean", "Whether its enemies may aim at it.")),
        ("growth", table_of(gains, "What each level from 2 on adds to `hp`, `mp` or a stat.")),
        ("skills", names_by_level("What it knows.")),
        ("gear", names_by_level("What it wears.")),
        ("wears", names("The types and keys of the gear that it may wear; any by default.")),
        ("rates", rates()),
        ("immune", names("The statuses that never take hold, and `death`.")),
        ("boss", of_type("boolean", "There is no escape while it stands.")),
        ("exp", whole(0, "What each hero who stands gains if it falls.")),
        ("gold", whole(0, "What it pays if it falls.")),
        ("drops", table_of(percent("In percent."), "The chance of each item.")),
        ("state", of_type("object", "What its `state` starts as in each fight.")),
        ("data", of_type("object", "What a hero's `data` starts as.")),
    ];
    for (stat, default) in NATIVE_GAME.stats {
        properties
            .push((stat, of_type("number", &format!("A stat, at level 1 and before gear: {default} by default."))));
    }
    let mut class = record(properties);
    class["additionalProperties"] = of_type("number", "A stat that the game lists in `stats`.");
    class
}

fn creature() -> Value {
    let mut creature = class();
    creature["properties"]["class"] = of_type("string", "The entry of `classes` that it builds on.");
    creature
}

fn skill() -> Value {
    let hits = json!({ "type": "integer", "minimum": 1, "maximum": MAX_HITS });
    record(vec![
        ("mp", whole(0, "Its cost in MP.")),
        ("tp", whole(0, "Its cost in TP.")),
        ("reach", one_of(&["one_enemy", "all_enemies", "one_ally", "all_allies", "self"], "Whom it is for.")),
        ("either_side", of_type("boolean", "It may be aimed at the other side too.")),
        ("magic", of_type("boolean", "It cannot be evaded or be critical, and silence stops it.")),
        ("battle", of_type("boolean", "`false`: it cannot be used in a fight, as a tent cannot.")),
        ("field", of_type("boolean", "`false`: it cannot be used between fights.")),
        ("damage", formula("The HP that it takes.")),
        ("heal", formula("The HP that it restores.")),
        ("mp_damage", formula("The MP that it takes.")),
        ("restore_mp", formula("The MP that it restores.")),
        ("element", of_type("string", "One of the game's `elements`.")),
        ("variance", percent("How far the amount varies either way.")),
        ("accuracy", percent("100 by default.")),
        ("hits", described(hits, "How often it strikes each target.")),
        ("drain", of_type("number", "The percentage of the HP and MP lost that its user gains.")),
        ("death", percent("The chance to kill outright.")),
        ("revive", percent("The share of its HP that a fallen ally gets up with.")),
        ("inflict", table_of(percent("In percent."), "The chance of each status.")),
        ("cure", names("The statuses that it ends.")),
        ("dispel", one_of(&["good", "bad", "all"], "It ends the statuses of this kind.")),
        ("scan", of_type("boolean", "It shows the target's rates.")),
        ("priority", whole(-99, "In a round, a higher one goes first. Guarding has 100.")),
    ])
}

fn gear() -> Value {
    record(vec![
        ("slot", of_type("string", "A hero wears one piece in each slot.")),
        ("type", of_type("string", "What `wears` calls it.")),
        ("stats", numbers("What it adds.")),
        ("rates", rates()),
        ("element", of_type("string", "Replaces its wearer's element.")),
    ])
}

fn status() -> Value {
    let change = record(vec![("mul", of_type("number", "A factor.")), ("add", of_type("number", "An amount."))]);
    record(vec![
        ("rounds", whole(1, "How many ends of a round it lasts; for ever by default.")),
        ("stats", table_of(json!({ "anyOf": [{ "type": "number" }, change] }), "What it does to each stat.")),
        ("stacks", whole(1, "How many times it can be held at once.")),
        ("cannot_act", of_type("boolean", "Its holder loses its turns.")),
        ("taunts", of_type("boolean", "Enemies' actions at one target go to its holder.")),
        ("ends_on_damage", of_type("boolean", "Damage ends it, unless a status dealt that.")),
        ("damage_pct", percent("The share of the maximum HP that it takes as each round closes.")),
        ("heal_pct", percent("The share of the maximum HP that it heals as each round closes.")),
        ("silences", of_type("boolean", "Its holder can use no magic.")),
        ("kind", one_of(&["good", "bad", "neutral"], "What a `dispel` takes it for.")),
    ])
}
