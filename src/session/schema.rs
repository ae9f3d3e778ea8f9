//! The JSON Schema of the protocol, made from the types that are sent.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use super::{ActorStatus, Answer, Request};
use crate::battle::{EventKind, Fields, Order, Outcome};

/// The schema of `T` itself. The schemas that it refers to go into `definitions`.
fn schema_of<T: JsonSchema>(settings: SchemaSettings, definitions: &mut Fields) -> Value {
    let mut generator = settings.into_generator();
    let schema = T::json_schema(&mut generator).to_value();
    definitions.extend(generator.take_definitions(true));
    schema
}

fn reference_to(definition: &str) -> Value {
    json!({ "$ref": format!("#/$defs/{definition}") })
}

fn request(definitions: &mut Fields) -> Value {
    // A variant that refers to its struct would be held to that struct's fields, which lack `op`.
    let settings = SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true);
    let mut schema = schema_of::<Request>(settings, definitions);
    for variant in schema["oneOf"].as_array_mut().into_iter().flatten() {
        variant["properties"]["id"] = json!({ "description": "Any value. The reply repeats it." });
        if variant["properties"]["op"]["const"] == "order" {
            variant["properties"]["action"] = reference_to("Order");
        }
    }
    schema["description"] = "What a host sends.".into();
    schema
}

fn reply(definitions: &mut Fields) -> Value {
    let lines = json!({ "type": "array", "items": { "type": "string" } });
    let mut outcomes: Vec<Value> = Outcome::ALL.iter().map(|outcome| outcome.name().into()).collect();
    outcomes.push(Value::Null);
    let mut properties = json!({
        "ok": { "type": "boolean" },
        "id": {},
        "error": { "type": "string" },
        "fault": { "type": "string" },
        "diagnostics": { "type": "array", "items": { "type": "object" } },
        "notes": lines,
        "printed": lines,
        "round": { "type": "integer" },
        "awaiting": { "type": ["string", "null"] },
        "outcome": { "enum": outcomes },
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
    properties["orders"]["items"] = reference_to("Order");
    json!({
        "description": "The last line that answers a request.",
        "type": "object",
        "required": ["ok"],
        "properties": properties,
    })
}

/// The fields of a `hud` event: those of an actor, and those that belong to no one actor.
fn hud_fields(definitions: &mut Fields) -> Fields {
    let actor = schema_of::<ActorStatus>(SchemaSettings::draft2020_12().for_serialize(), definitions);
    let mut fields = actor["properties"].as_object().cloned().unwrap_or_default();
    fields.shift_remove("cooldowns");
    let id = fields.shift_remove("id").unwrap_or_default();
    fields.insert("seats".to_owned(), json!({ "type": "array", "items": id }));
    fields.insert("actor".to_owned(), id);
    fields.insert("bag".to_owned(), reference_to("Status/properties/bag"));
    fields.insert("gold".to_owned(), reference_to("Status/properties/gold"));
    fields
}

/// Each documented kind is one `if` and `then`, so that an event of any other kind fits too.
fn event(definitions: &mut Fields) -> Value {
    let mut cases = Vec::new();
    for kind in EventKind::all() {
        let fields = if kind.name == "hud" { hud_fields(definitions) } else { kind.fields.clone() };
        cases.push(json!({
            "description": kind.description,
            "if": { "properties": { "event": { "const": kind.name } } },
            "then": { "properties": fields },
        }));
    }
    json!({
        "description": "Something that happened. A ruleset or a script may add kinds and fields of its own.",
        "type": "object",
        "required": ["event", "round"],
        "properties": {
            "event": { "type": "string" },
            "round": { "type": "integer" },
            "clock_ms": { "type": "integer" },
        },
        "allOf": cases,
    })
}

/// The contents of `docs/protocol.schema.json`.
pub(crate) fn protocol_schema() -> Value {
    let mut referenced = Fields::new();
    let mut definitions = Fields::new();
    definitions.insert("Request".to_owned(), request(&mut referenced));
    definitions.insert("Reply".to_owned(), reply(&mut referenced));
    definitions.insert("Event".to_owned(), event(&mut referenced));
    let kinds_of_line: Vec<Value> = definitions.keys().map(|name| reference_to(name)).collect();
    definitions.insert("Order".to_owned(), schema_of::<Order>(SchemaSettings::draft2020_12(), &mut referenced));
    definitions.extend(referenced);
    json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "One line of Bosswright's session protocol",
        "anyOf": kinds_of_line,
        "$defs": definitions,
    })
}
