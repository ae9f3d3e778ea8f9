//! A value in a few words. No Lua runs, so not even a metamethod can change anything.

use mlua::{LightUserData, Table, Value as LuaValue};

use crate::script::api::state::VmState;
use crate::script::sandbox::handles::handle_actor;

/// A table within this many tables is written as `{...}`.
const MAX_DEPTH: usize = 2;
const MAX_ENTRIES: usize = 12;
const MAX_BYTES: usize = 240;

pub(super) fn describe(state: &VmState, value: &LuaValue) -> String {
    let text = describe_at_depth(state, value, 0);
    if text.len() > MAX_BYTES {
        return format!("{}...", &text[..text.floor_char_boundary(MAX_BYTES)]);
    }
    text
}

fn describe_at_depth(state: &VmState, value: &LuaValue, depth: usize) -> String {
    match value {
        LuaValue::Boolean(flag) => flag.to_string(),
        LuaValue::Integer(number) => number.to_string(),
        LuaValue::Number(number) if number.is_nan() => "nan".to_owned(),
        LuaValue::Number(number) => number.to_string(),
        LuaValue::String(text) => {
            let bytes = text.as_bytes();
            format!("{:?}", String::from_utf8_lossy(&bytes[..bytes.len().min(MAX_BYTES)]))
        }
        LuaValue::LightUserData(handle) => describe_handle(state, *handle),
        LuaValue::Table(_) if depth >= MAX_DEPTH => "{...}".to_owned(),
        LuaValue::Table(table) => describe_table(state, table, depth + 1),
        other => other.type_name().to_owned(),
    }
}

fn describe_handle(state: &VmState, handle: LightUserData) -> String {
    let Some(actor) = handle_actor(handle) else { return "battle".to_owned() };
    let id = state.with_battle(|battle| battle.actors.get(actor.index()).map(|_| battle.id(actor)));
    id.ok().flatten().unwrap_or_else(|| "actor".to_owned())
}

/// The items of the table's list, and then its other keys in sorted order.
fn describe_table(state: &VmState, table: &Table, depth: usize) -> String {
    let mut parts = Vec::new();
    // One entry more than is shown tells whether any is left out.
    for item in table.sequence_values::<LuaValue>().flatten().take(MAX_ENTRIES + 1) {
        parts.push(describe_at_depth(state, &item, depth));
    }
    if parts.len() <= MAX_ENTRIES {
        for (key, value) in keyed_entries(state, table, parts.len()).iter().take(MAX_ENTRIES + 1) {
            parts.push(format!("{key} = {}", describe_at_depth(state, value, depth)));
        }
    }
    if parts.len() > MAX_ENTRIES {
        parts.truncate(MAX_ENTRIES);
        parts.push("...".to_owned());
    }
    if parts.is_empty() { "{}".to_owned() } else { format!("{{ {} }}", parts.join(", ")) }
}

/// The entries beyond the first `list_length` items, each with its key as it is written before `=`.
fn keyed_entries(state: &VmState, table: &Table, list_length: usize) -> Vec<(String, LuaValue)> {
    let mut entries = Vec::new();
    for (key, value) in table.pairs::<LuaValue, LuaValue>().flatten() {
        if key.as_usize().is_some_and(|index| (1..=list_length).contains(&index)) {
            continue;
        }
        let key_text = describe_at_depth(state, &key, MAX_DEPTH);
        let name = key_text.trim_matches('"');
        let is_name = key.is_string()
            && name.starts_with(|first: char| !first.is_ascii_digit())
            && name.chars().all(|character| character.is_ascii_alphanumeric() || character == '_');
        if !is_name {
            entries.push((format!("[{key_text}]"), value));
        } else if !name.starts_with("__") {
            entries.push((name.to_owned(), value));
        }
    }
    entries.sort_by(|(first_key, _), (second_key, _)| first_key.cmp(second_key));
    entries
}
