//! The JSON Schema of the protocol, made from the types and from the kernel's table of events.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use super::{ActorStatus, Answer, Request};
use crate::battle::{Battle, Fields, Outcome, PARTS_KEY};

/// The kinds that the kernel's table leaves out.
const OTHER_EVENTS: [(&str, &[&str]); 4] = [
    ("rename", &["actor", "name", "was"]),
    ("label", &["actor", "key", "text"]),
    ("interrupt", &["actor"]),
    ("enrage", &["actor"]),
];

/// The schema of `T` itself. Those that it refers to go into `definitions`.
fn schema_of<T: JsonSchema>(settings: SchemaSettings, definitions: &mut Fields) -> Value {
    let mut generator = settings.into_generator();
    let schema = T::json_schema(&mut generator).to_value();
    definitions.extend(generator.take_definitions(true));
    schema
}

fn request(definitions: &mut Fields) -> Value {
    // A variant that refers to its struct would be held to that struct's fields, which lack `op`.
    let settings = SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true);
    let mut schema = schema_of::<Request>(settings, definitions);
    for variant in schema["oneOf"].as_array_mut().into_iter().flatten() {
        variant["properties"]["id"] = json!({ "description": "Any value. The reply repeats it." });
    }
    schema["description"] = "What a host sends.".into();
    schema
}

fn reply(definitions: &mut Fields) -> Value {
    let lines = json!({ "type": "array", "items": { "type": "string" } });
    let outcomes = Value::from_iter(Outcome::ALL.map(|it| json!(it.name())).into_iter().chain([Value::Null]));
    let mut properties = json!({
        "ok": { "type": "boolean" }, "id": {}, "error": { "type": "string" }, "fault": { "type": "string" },
        "diagnostics": { "type": "array", "items": { "type": "object" } }, "notes": lines, "printed": lines,
        "round": { "type": "integer" }, "awaiting": { "type": ["string", "null"] }, "outcome": { "enum": outcomes },
        "events": { "type": "integer" },
    });
    let answers = schema_of::<Answer>(SchemaSettings::draft2020_12().for_serialize(), definitions);
    for answer in answers["oneOf"].as_array().into_iter().flatten() {
        for (name, schema) in answer["properties"].as_object().into_iter().flatten() {
            // `true` allows any value, as `{}` does.
            properties[name] = schema.as_object().cloned().unwrap_or_default().into();
            properties[name]["description"] = answer["description"].clone();
        }
    }
    json!({ "description": "The last line that answers a request.", "type": "object", "required": ["ok"], "properties": properties })
}

fn event_field(name: &str) -> Value {
    match name {
        "hp" | "max_hp" | "amount" | "value" | "phase" | "wave" | "of" | "level" | "count" | "exp" | "gold" | "rng" => {
            json!({ "type": "integer" })
        }
        "targets" | "items" | "seats" | PARTS_KEY => json!({ "type": "array", "items": { "type": "string" } }),
        "reaction" => json!({ "type": "boolean" }),
        "source" => json!({ "type": ["string", "null"] }),
        _ => json!({ "type": "string" }),
    }
}

fn event(definitions: &mut Fields) -> Value {
    let fields = |names: &[&str]| Fields::from_iter(names.iter().map(|name| ((*name).to_owned(), event_field(name))));
    let mut kinds =
        Vec::from_iter(Battle::event_shapes().iter().chain(&OTHER_EVENTS).map(|(kind, own)| (*kind, fields(own))));
    let mut hud = fields(&["actor", "seats", "gold"]);
    let actor = schema_of::<ActorStatus>(SchemaSettings::draft2020_12().for_serialize(), definitions);
    hud.extend(actor["properties"].as_object().cloned().unwrap_or_default());
    hud.retain(|key, _| key != "id" && key != "cooldowns");
    hud.insert("bag".to_owned(), json!({ "$ref": "#/$defs/Status/properties/bag" }));
    kinds.push(("hud", hud));
    let cases = kinds.into_iter().map(|(kind, fields)| {
        json!({ "if": { "properties": { "event": { "const": kind } } }, "then": { "properties": fields } })
    });
    json!({
        "description": "Something that happened. A ruleset or a script may add kinds and fields of its own.",
        "type": "object",
        "required": ["event", "round"],
        "properties": { "event": { "type": "string" }, "round": { "type": "integer" }, "clock_ms": { "type": "integer" } },
        "allOf": Value::from_iter(cases),
    })
}

/// `docs/protocol.schema.json`
pub(crate) fn protocol_schema() -> Value {
    let mut parts = Fields::new();
    let lines = [("Request", request(&mut parts)), ("Reply", reply(&mut parts)), ("Event", event(&mut parts))];
    let any = Value::from_iter(lines.iter().map(|(name, _)| json!({ "$ref": format!("#/$defs/{name}") })));
    let definitions: Fields = lines.into_iter().map(|(name, schema)| (name.to_owned(), schema)).chain(parts).collect();
    json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "One line of Bosswright's session protocol",
        "anyOf": any,
        "$defs": definitions,
    })
}
