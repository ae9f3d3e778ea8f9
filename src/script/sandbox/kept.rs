//! Kept data: a pack's `storage` or a hero's `data`, which outlasts a fight.
//!
//! It is [plain data](super::data) in which one table under two keys stays one table. After
//!
//! ```lua
//! storage.pets = { { name = "Rex" } }
//! storage.walking = storage.pets[1]
//! ```
//!
//! the table is written once. Its other place holds the Lua keys that lead from `storage` to the first:
//!
//! ```json
//! { "pets": [{ "name": "Rex" }], "walking": { "$same": ["pets", 1] } }
//! ```

use std::collections::BTreeMap;

use mlua::{Lua, Table, Value as LuaValue};
use serde_json::{Value, json};

use super::data::{self, FindHandle, NO_ACTORS, PAIRS_KEY, SAME_KEY};
use super::error::{BindError, BindResult};
use crate::pack::lua_text::{is_identifier, literal};

/// Each pack's `storage`, by pack id.
pub(crate) type Storage = BTreeMap<String, Value>;

/// One `$same` marker. Both paths are Lua keys, from the root of the kept data.
struct Link {
    /// Where the marker stands.
    place: Vec<Value>,
    /// Where the table is written. Empty if the marker holds no list of keys.
    original: Vec<Value>,
}

/// Replaces each `$same` marker in `kept` with `false`, and gives the markers.
fn take_links(kept: &mut Value) -> Vec<Link> {
    let mut links = Vec::new();
    take_links_under(kept, &mut Vec::new(), &mut links);
    links
}

fn take_links_under(value: &mut Value, path: &mut Vec<Value>, links: &mut Vec<Link>) {
    if let Some(original) = value.get(SAME_KEY) {
        links.push(Link { place: path.clone(), original: original.as_array().cloned().unwrap_or_default() });
        *value = Value::Bool(false);
        return;
    }
    for (key, table) in inner_tables(value) {
        path.push(key);
        take_links_under(table, path, links);
        path.pop();
    }
}

/// The tables that `table` holds, each with its Lua key.
fn inner_tables(table: &mut Value) -> Vec<(Value, &mut Value)> {
    let mut entries = Vec::new();
    match table {
        Value::Array(items) => entries.extend((1..).map(|position: u64| Value::from(position)).zip(items)),
        Value::Object(fields) => {
            for (name, field) in fields {
                if name != PAIRS_KEY {
                    entries.push((name.as_str().into(), field));
                    continue;
                }
                let Value::Array(pairs) = field else { continue };
                for pair in pairs.iter_mut().filter_map(Value::as_array_mut) {
                    if let [key, value] = pair.as_mut_slice() {
                        entries.push((key.clone(), value));
                    }
                }
            }
        }
        _ => {}
    }
    entries.retain(|(_, value)| value.is_object() || value.is_array());
    entries
}

/// Kept data as a Lua value. `name` is what a message calls the root, such as `storage`.
pub(in crate::script) fn import(
    lua: &Lua,
    mut kept: Value,
    name: &str,
    find_handle: FindHandle,
) -> BindResult<LuaValue> {
    // Tables that become keys sort in the order that they were made, and a host may have reordered the JSON's keys.
    kept.sort_all_objects();
    let links = take_links(&mut kept);
    let root = data::import(lua, &kept, find_handle)?;
    // Every original is found before any link is set, so a marker can never lead through another marker.
    let mut assignments = Vec::new();
    for link in &links {
        let Some((key, holder_path)) = link.place.split_last() else { return Err(dangling(link, name)) };
        let (Some(holder), Some(original)) =
            (table_at(lua, &root, holder_path)?, table_at(lua, &root, &link.original)?)
        else {
            return Err(dangling(link, name));
        };
        if link.place.starts_with(&link.original) {
            return Err(dangling(link, name));
        }
        assignments.push((holder, data::import(lua, key, NO_ACTORS)?, original));
    }
    for (holder, key, original) in assignments {
        holder.raw_set(key, original)?;
    }
    Ok(root)
}

/// The table that `path` leads to from `root`, if there is one.
pub(in crate::script) fn table_at(lua: &Lua, root: &LuaValue, path: &[Value]) -> mlua::Result<Option<Table>> {
    let mut found = root.clone();
    for key in path {
        let LuaValue::Table(table) = found else { return Ok(None) };
        found = table.raw_get(data::import(lua, key, NO_ACTORS)?)?;
    }
    Ok(found.as_table().cloned())
}

/// It stops the fight, since a script that caught the error would play on without its data.
fn dangling(link: &Link, name: &str) -> BindError {
    let place = data::written_path(name, &link.place);
    let original = data::written_path(name, &link.original);
    let message = format!(
        "`{place}` is saved as the same table as `{original}`, but no other table is written there; \
         correct its `{SAME_KEY}`, or put a table in its place"
    );
    BindError::Fatal(message.into())
}

/// Where the options of a test's `start` hold kept data, as Lua keys: its `storage`, and each hero's `data`.
pub(in crate::script) fn paths_in_start_options(options: &Value) -> Vec<Vec<Value>> {
    let mut paths = vec![vec![json!("storage")]];
    let hero_count = options["party"]["heroes"].as_array().map_or(0, Vec::len);
    for position in 1..=hero_count {
        paths.push(vec![json!("party"), json!("heroes"), json!(position), json!("data")]);
    }
    paths
}

/// The part of `value` that a path of names and list positions leads to.
pub(in crate::script) fn part_at<'a>(mut value: &'a mut Value, path: &[Value]) -> Option<&'a mut Value> {
    for key in path {
        value = match key {
            Value::String(name) => value.get_mut(name)?,
            position => value.get_mut((position.as_u64()? as usize).checked_sub(1)?)?,
        };
    }
    Some(value)
}

/// The options of a test's `start`, as a Lua expression. A table that is under two keys is written once, and assigned.
pub(crate) fn start_options_as_lua(mut options: Value) -> String {
    let mut assignments = String::new();
    for path in paths_in_start_options(&options) {
        let Some(kept) = part_at(&mut options, &path) else { continue };
        let root = indexed("options", &path);
        for link in take_links(kept) {
            assignments += &format!("  {} = {}\n", indexed(&root, &link.place), indexed(&root, &link.original));
        }
    }
    if assignments.is_empty() {
        return literal(&options);
    }
    format!("(function()\n  local options = {}\n{assignments}  return options\nend)()", literal(&options))
}

/// The Lua expression that indexes `table` with each of `keys` in turn.
fn indexed(table: &str, keys: &[Value]) -> String {
    let mut expression = table.to_owned();
    for key in keys {
        match key.as_str() {
            Some(name) if is_identifier(name) => expression += &format!(".{name}"),
            _ => expression += &format!("[{}]", literal(key)),
        }
    }
    expression
}
