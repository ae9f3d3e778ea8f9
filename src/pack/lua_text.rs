//! Plain data as Lua source.

use std::fmt::Write;

use serde_json::Value;

const KEYWORDS: [&str; 21] = [
    "and", "break", "do", "else", "elseif", "end", "false", "for", "function", "if", "in", "local", "nil", "not", "or",
    "repeat", "return", "then", "true", "until", "while",
];

/// A Lua string literal, whatever the text holds.
pub(crate) fn quoted(text: &str) -> String {
    let mut literal = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => literal.extend(['\\', character]),
            '\n' => literal += "\\n",
            _ if character.is_control() => {
                character.encode_utf8(&mut [0; 4]).bytes().for_each(|byte| _ = write!(literal, "\\{byte:03}"));
            }
            _ => literal.push(character),
        }
    }
    literal + "\""
}

/// An actor of a test's `fight`, or with an empty id its battle.
pub(crate) fn actor_handle(id: &str) -> String {
    if id.is_empty() { "fight.battle".to_owned() } else { format!("fight:actor({})", quoted(id)) }
}

pub(crate) fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && !KEYWORDS.contains(&name)
}

pub(crate) fn literal(value: &Value) -> String {
    let table =
        |parts: Vec<String>| if parts.is_empty() { "{}".to_owned() } else { format!("{{ {} }}", parts.join(", ")) };
    match (value, value["$actor"].as_str(), value["$pairs"].as_array()) {
        (_, Some(id), _) => actor_handle(id),
        (.., Some(pairs)) => {
            table(pairs.iter().map(|pair| format!("[{}] = {}", literal(&pair[0]), literal(&pair[1]))).collect())
        }
        (Value::Null, ..) => "nil".to_owned(),
        (Value::String(text), ..) => quoted(text),
        (Value::Array(items), ..) => table(items.iter().map(literal).collect()),
        (Value::Object(fields), ..) => {
            let key = |key: &str| if is_identifier(key) { key.to_owned() } else { format!("[{}]", quoted(key)) };
            let fields = fields.iter().filter(|(_, value)| !value.is_null());
            table(fields.map(|(name, value)| format!("{} = {}", key(name), literal(value))).collect())
        }
        (other, ..) => other.to_string(),
    }
}
