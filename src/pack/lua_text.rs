//! Plain data as Lua source.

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
                for byte in character.to_string().bytes() {
                    literal += &format!("\\{byte:03}");
                }
            }
            _ => literal.push(character),
        }
    }
    literal + "\""
}

/// The Lua for an actor of a test's `fight`. An empty id stands for the fight's battle.
pub(crate) fn actor_handle(id: &str) -> String {
    if id.is_empty() { "fight.battle".to_owned() } else { format!("fight:actor({})", quoted(id)) }
}

pub(crate) fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && !KEYWORDS.contains(&name)
}

/// A table constructor on one line, from the Lua of its entries.
pub(crate) fn table_of(entries: impl Iterator<Item = String>) -> String {
    let entries: Vec<String> = entries.collect();
    if entries.is_empty() { "{}".to_owned() } else { format!("{{ {} }}", entries.join(", ")) }
}

/// `name` as it stands before the `=` in a table constructor.
pub(super) fn table_key(name: &str) -> String {
    if is_identifier(name) { name.to_owned() } else { format!("[{}]", quoted(name)) }
}

/// The Lua for `value`. `{"$actor": ID}` stands for an actor, and `{"$pairs": [[KEY, VALUE]]}` for a table with any keys.
pub(crate) fn literal(value: &Value) -> String {
    if let Some(id) = value["$actor"].as_str() {
        return actor_handle(id);
    }
    if let Some(pairs) = value["$pairs"].as_array() {
        return table_of(pairs.iter().map(|pair| format!("[{}] = {}", literal(&pair[0]), literal(&pair[1]))));
    }
    match value {
        Value::Null => "nil".to_owned(),
        Value::Bool(_) | Value::Number(_) => value.to_string(),
        Value::String(text) => quoted(text),
        Value::Array(items) => table_of(items.iter().map(literal)),
        Value::Object(fields) => {
            let fields = fields.iter().filter(|(_, value)| !value.is_null());
            table_of(fields.map(|(name, value)| format!("{} = {}", table_key(name), literal(value))))
        }
    }
}
