//! Changes to the text of a TOML file that leave the rest of it as it was written.

use serde_json::Value as Json;
use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Item, RawString, Table, Value};

use super::change::{Change, Step};
use super::layout::with_comments_of;

/// `text` after `changes`. `None` if there is no such place, or TOML cannot hold the value there.
///
/// A new table gets a `[header]` down to `header_depth`, and below that is written inline.
pub(super) fn changed(text: &str, changes: &[Change], header_depth: usize) -> Option<String> {
    let mut document: DocumentMut = text.parse().ok()?;
    for Change { path, value } in changes {
        apply(document.as_item_mut(), path, header_depth, value)?;
    }
    Some(with_comments_of(text, &document.to_string()))
}

/// Sets `value` at `path` under `parent`, and makes the tables and lists that are missing on the way.
fn apply(parent: &mut Item, path: &[Step], header_depth: usize, value: &Json) -> Option<()> {
    match path.split_first()? {
        (Step::Key(key), []) => set_key(parent, key, header_depth, value),
        (Step::Index(index), []) => set_element(parent, *index, value),
        (Step::End, []) => {
            let length = parent.as_array().map(Array::len).or(parent.as_array_of_tables().map(ArrayOfTables::len))?;
            set_element(parent, length, value)
        }
        (Step::End, _) => None,
        (Step::Index(index), rest) => apply(parent.get_mut(index)?, rest, header_depth.saturating_sub(1), value),
        (Step::Key(key), rest) => {
            if parent.get(key).is_none() {
                if value.is_null() {
                    // There is nothing to remove.
                    return Some(());
                }
                let container = empty_container(parent, key, header_depth, rest);
                parent.as_table_like_mut()?.insert(key, container);
                space_inline_table(parent);
            }
            apply(parent.get_mut(key)?, rest, header_depth.saturating_sub(1), value)
        }
    }
}

/// A new list or table for `key` of `parent`, of the kind that the rest of the path steps into.
fn empty_container(parent: &Item, key: &str, header_depth: usize, rest_of_path: &[Step]) -> Item {
    match rest_of_path {
        [Step::Index(_) | Step::End] if parent.is_table() && key == "phases" => ArrayOfTables::new().into(),
        [Step::Index(_) | Step::End, ..] => Array::new().into(),
        _ if parent.is_table() && header_depth > 0 => {
            let mut table = Table::new();
            table.set_implicit(true);
            table.into()
        }
        _ => InlineTable::new().into(),
    }
}

fn set_key(parent: &mut Item, key: &str, header_depth: usize, value: &Json) -> Option<()> {
    let gets_header = parent.is_table() && value.is_object() && header_depth > 0;
    let table = parent.as_table_like_mut()?;
    if value.is_null() {
        table.remove(key);
    } else if let Some(Item::Value(old)) = table.get_mut(key) {
        return replace(old, value);
    } else if let Some(old) = table.get_mut(key) {
        // Unlike `insert`, this keeps the key's place among the others.
        *old = if old.is_table() && value.is_object() { to_table(value)?.into() } else { to_value(value)?.into() };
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
