//! Changes to the text of a TOML file that leave the rest of it as it was written.

use serde::Deserialize;
use serde_json::Value as Json;
use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Item, RawString, Table, Value};

use super::Draft;
use crate::engine::{Error, Game};
use crate::games::{ARTS, BATTLE, PROGRESSION};

const MAX_STEPS: usize = 16;
/// New tables no deeper than this get a `[header]`, as `monsters.KEY.script` does.
const MAX_HEADER_DEPTH: usize = 3;

/// One step of a path into a TOML file: a key, or an index in a list.
#[derive(Clone, Deserialize)]
#[serde(untagged)]
pub(crate) enum Step {
    Index(usize),
    Key(String),
}

/// Sets the value at `path`. Null removes it, and the index just past a list's end adds to the list.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Change {
    pub(super) path: Vec<Step>,
    pub(super) value: Json,
}

/// One of the first pack's data files after `changes`.
pub(crate) fn change_toml(game: &Game, file: &str, changes: &[Change]) -> Result<Draft, Error> {
    if ![BATTLE, PROGRESSION, ARTS].contains(&file) {
        return Err(Error::usage(format!("`{file}` is not edited here; only {BATTLE}, {PROGRESSION} and {ARTS} are")));
    }
    change_any_toml(game, file, changes)
}

/// As [`change_toml`], for any TOML file of the first pack.
pub(super) fn change_any_toml(game: &Game, file: &str, changes: &[Change]) -> Result<Draft, Error> {
    let text = game.world().main_pack().and_then(|pack| pack.files.files.get(file));
    let text = text.map_or("", String::as_str);
    let mut document: DocumentMut = text.parse().map_err(|error| Error::usage(format!("{file}: {error}")))?;
    for Change { path, value } in changes {
        if path.len() > MAX_STEPS || apply(document.as_item_mut(), path, 1, value).is_none() {
            return Err(Error::usage(format!("{file} has no such place, or no such value can go there")));
        }
    }
    let mut new_text = document.to_string();
    // The parser gives the heading to the first table, so the heading is lost if that table was removed.
    let heading = heading(text);
    if !new_text.contains(heading.trim()) {
        new_text = format!("{heading}{}", new_text.trim_start());
    }
    Draft::new(game, file, new_text)
}

/// The comments that open a file, up to the last blank line among them.
fn heading(text: &str) -> &str {
    let opening_lines = text.split_inclusive('\n').take_while(|line| line.trim().is_empty() || line.starts_with('#'));
    let opening = &text[..opening_lines.map(str::len).sum()];
    match opening.rfind("\n\n") {
        Some(blank_line) => &opening[..blank_line + 2],
        None => "",
    }
}

/// Sets `value` at `path` under `parent`, and makes the tables and lists that are missing on the way. `depth` is the
/// depth of the path's first step, from 1.
///
/// Like the functions that it calls, it gives `None` if there is no such place, or TOML cannot hold the value there.
fn apply(parent: &mut Item, path: &[Step], depth: usize, value: &Json) -> Option<()> {
    match path.split_first()? {
        (Step::Key(key), []) => set_key(parent, key, depth, value),
        (Step::Index(index), []) => set_element(parent, *index, value),
        (Step::Index(index), rest) => apply(parent.get_mut(index)?, rest, depth + 1, value),
        (Step::Key(key), rest) => {
            if parent.get(key).is_none() {
                if value.is_null() {
                    // There is nothing to remove.
                    return Some(());
                }
                let container = empty_container(parent, key, depth, rest);
                parent.as_table_like_mut()?.insert(key, container);
                space_inline_table(parent);
            }
            apply(parent.get_mut(key)?, rest, depth + 1, value)
        }
    }
}

/// A new list or table for `key` of `parent`, of the kind that the rest of the path steps into.
fn empty_container(parent: &Item, key: &str, depth: usize, rest_of_path: &[Step]) -> Item {
    match rest_of_path {
        [Step::Index(_)] if parent.is_table() && key == "phases" => ArrayOfTables::new().into(),
        [Step::Index(_), ..] => Array::new().into(),
        _ if parent.is_table() && depth <= MAX_HEADER_DEPTH => {
            let mut table = Table::new();
            table.set_implicit(true);
            table.into()
        }
        _ => InlineTable::new().into(),
    }
}

fn set_key(parent: &mut Item, key: &str, depth: usize, value: &Json) -> Option<()> {
    let gets_header = parent.is_table() && value.is_object() && depth < MAX_HEADER_DEPTH;
    let table = parent.as_table_like_mut()?;
    if value.is_null() {
        table.remove(key);
    } else if let Some(Item::Value(old)) = table.get_mut(key) {
        return replace(old, value);
    } else if gets_header {
        table.insert(key, to_table(value)?.into());
    } else {
        table.insert(key, to_value(value)?.into());
    }
    space_inline_table(parent);
    Some(())
}

/// Spaces a one-line inline table evenly, after a key has come or gone. Any other item is left alone.
fn space_inline_table(item: &mut Item) {
    let Some(table) = item.as_inline_table_mut() else { return };
    let starts_a_line = |name| table.key(name).is_some_and(|key| raw_text(key.leaf_decor().prefix()).contains('\n'));
    if !table.iter().any(|(name, _)| starts_a_line(name)) {
        table.fmt();
    }
}

/// Replaces a value, and keeps the comments around it. A hexadecimal number stays hexadecimal, and a float a float.
fn replace(old: &mut Value, value: &Json) -> Option<()> {
    let is_hex = matches!(old, Value::Integer(number) if number.display_repr().starts_with("0x"));
    let mut new: Value = if is_hex && let Some(number) = value.as_u64() {
        format!("{number:#04X}").parse().ok()?
    } else if old.is_float()
        && let Some(number) = value.as_f64()
    {
        number.into()
    } else {
        to_value(value)?
    };
    *new.decor_mut() = old.decor().clone();
    *old = new;
    Some(())
}

fn set_element(list: &mut Item, index: usize, value: &Json) -> Option<()> {
    match list {
        Item::ArrayOfTables(tables) if index < tables.len() && value.is_null() => {
            tables.remove(index);
        }
        Item::ArrayOfTables(tables) if index == tables.len() => tables.push(to_table(value)?),
        Item::Value(Value::Array(array)) if index < array.len() && value.is_null() => remove_element(array, index),
        Item::Value(Value::Array(array)) if index == array.len() => push_element(array, to_value(value)?),
        Item::Value(Value::Array(array)) => replace(array.get_mut(index)?, value)?,
        _ => return None,
    }
    Some(())
}

/// The spaces and comments on one side of a key or a value.
fn raw_text(raw: Option<&RawString>) -> String {
    raw.and_then(RawString::as_str).unwrap_or_default().to_owned()
}

/// The spaces and comments between the last element and the `]`. They are taken off the last element, so that it can
/// be removed or followed. The caller puts them back with `set_trailing`.
fn take_ending(array: &mut Array) -> String {
    let mut ending = String::new();
    if let Some(last) = array.iter_mut().last() {
        ending = raw_text(last.decor().suffix());
        last.decor_mut().set_suffix("");
    }
    ending + &raw_text(Some(array.trailing()))
}

/// The newline and the indent before the last element, if that element begins a line.
fn line_break_before_last(array: &Array) -> Option<String> {
    let prefix = raw_text(array.iter().last()?.decor().prefix());
    let newline = prefix.rfind('\n')?;
    Some(prefix[newline..].to_owned())
}

/// Adds an element. In a list of one element a line, the new element gets a line too, and no comment changes lines.
fn push_element(array: &mut Array, value: Value) {
    let mut ending = take_ending(array);
    let mut prefix = String::new();
    if let Some(line_break) = line_break_before_last(array) {
        // Comments after the old last element go before the new one. Only the line of the `]` stays at the end.
        if let Some(newline) = ending.rfind('\n') {
            prefix.extend(ending.drain(..newline));
        }
        prefix += &line_break;
    } else if !array.is_empty() {
        prefix.push(' ');
    }
    array.set_trailing(ending);
    array.push_formatted(value.decorated(prefix, ""));
}

/// Removes an element, and keeps the comments around it.
fn remove_element(array: &mut Array, index: usize) {
    let mut ending = take_ending(array);
    let removed = array.remove(index);
    let before = raw_text(removed.decor().prefix());
    let was_first = index == 0;
    if let Some(next) = array.get_mut(index) {
        let after = raw_text(next.decor().prefix());
        next.decor_mut().set_prefix(close_gap(before, after, was_first));
    } else {
        ending = close_gap(before, ending, was_first);
    }
    array.set_trailing(ending);
}

/// Joins the spaces and comments that stood `before` and `after` a removed element.
fn close_gap(before: String, after: String, was_first: bool) -> String {
    let began_its_line = before.contains('\n');
    let Some((rest_of_line, _)) = after.split_once('\n') else {
        // What follows on the line moves into the element's place.
        return if was_first || began_its_line { before } else { after };
    };
    if began_its_line && rest_of_line.contains('#') {
        // The element's comment keeps the line.
        return before + after.trim_start();
    }
    // The element's line goes, or else the element was the end of a line that stays.
    let earlier_lines = match before.rsplit_once('\n') {
        Some((earlier_lines, _indent)) => earlier_lines,
        None => "",
    };
    format!("{earlier_lines}{after}")
}

fn to_table(value: &Json) -> Option<Table> {
    let mut table = Table::new();
    for (key, field) in value.as_object()? {
        table.insert(key, to_value(field)?.into());
    }
    Some(table)
}

/// `None` if `value` is or holds a null, which TOML lacks.
fn to_value(value: &Json) -> Option<Value> {
    Some(match value {
        Json::Null => return None,
        Json::Bool(flag) => (*flag).into(),
        Json::Number(number) => match number.as_i64() {
            Some(whole) => whole.into(),
            None => number.as_f64()?.into(),
        },
        Json::String(text) => text.into(),
        Json::Array(items) => items.iter().map(to_value).collect::<Option<Array>>()?.into(),
        Json::Object(_) => to_table(value)?.into_inline_table().into(),
    })
}
