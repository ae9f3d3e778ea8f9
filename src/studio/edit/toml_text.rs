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

/// A key, or a place in a list.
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

pub(super) fn change_any_toml(game: &Game, file: &str, changes: &[Change]) -> Result<Draft, Error> {
    let text = game.world().main_pack().and_then(|pack| pack.files.files.get(file)).map_or("", String::as_str);
    let mut document: DocumentMut = text.parse().map_err(|error| Error::usage(format!("{file}: {error}")))?;
    for Change { path, value } in changes {
        let applied = (path.len() <= MAX_STEPS).then(|| apply(document.as_item_mut(), path, 1, value)).flatten();
        applied.ok_or_else(|| Error::usage(format!("{file} has no such place, or no such value can go there")))?;
    }
    let (heading, changed) = (heading(text), document.to_string());
    let changed = if changed.contains(heading.trim()) { changed } else { format!("{heading}{}", changed.trim_start()) };
    Draft::new(game, file, changed)
}

/// The comments that open a file, up to a blank line. The parser gives them to the first table, which may be removed.
fn heading(text: &str) -> &str {
    let comments = text.split_inclusive('\n').take_while(|line| line.trim().is_empty() || line.starts_with('#'));
    let comments = &text[..comments.map(str::len).sum()];
    comments.rfind("\n\n").map_or("", |end| &comments[..end + 2])
}

/// `depth` is that of the first step, from 1.
fn apply(parent: &mut Item, path: &[Step], depth: usize, value: &Json) -> Option<()> {
    match path.split_first()? {
        (Step::Key(key), []) => set_key(parent, key, depth, value),
        (Step::Index(index), []) => set_element(parent, *index, value),
        (Step::Index(index), rest) => apply(parent.get_mut(index)?, rest, depth + 1, value),
        (Step::Key(key), rest) => {
            if parent.get(key).is_none() {
                if value.is_null() {
                    return Some(());
                }
                let item = match rest {
                    [Step::Index(_)] if parent.is_table() && key == "phases" => ArrayOfTables::new().into(),
                    [Step::Index(_), ..] => Array::new().into(),
                    _ if parent.is_table() && depth <= MAX_HEADER_DEPTH => {
                        let mut table = Table::new();
                        table.set_implicit(true);
                        table.into()
                    }
                    _ => InlineTable::new().into(),
                };
                parent.as_table_like_mut()?.insert(key, item);
                tidy(parent);
            }
            apply(parent.get_mut(key)?, rest, depth + 1, value)
        }
    }
}

fn set_key(parent: &mut Item, key: &str, depth: usize, value: &Json) -> Option<()> {
    let has_header = parent.is_table() && value.is_object() && depth < MAX_HEADER_DEPTH;
    let table = parent.as_table_like_mut()?;
    match table.get_mut(key) {
        _ if value.is_null() => _ = table.remove(key),
        Some(Item::Value(old)) => return replace(old, value),
        _ if has_header => _ = table.insert(key, to_table(value)?.into()),
        _ => _ = table.insert(key, to_value(value)?.into()),
    }
    tidy(parent);
    Some(())
}

/// Spaces a one-line inline table evenly, after a key has come or gone.
fn tidy(item: &mut Item) {
    if let Some(table) = item.as_inline_table_mut() {
        let is_one_line = |raw: Option<&RawString>| !raw_text(raw).contains('\n');
        let keys = table.iter().filter_map(|(key, _)| table.get_key_value(key));
        if keys.map(|(key, _)| key.leaf_decor()).all(|decor| is_one_line(decor.prefix())) {
            table.fmt();
        }
    }
}

fn replace(old: &mut Value, value: &Json) -> Option<()> {
    let is_hex = matches!(old, Value::Integer(number) if number.display_repr().starts_with("0x"));
    let mut new = match value.as_u64() {
        Some(number) if is_hex => format!("{number:#04X}").parse().ok()?,
        _ if old.is_float() && value.is_number() => value.as_f64()?.into(),
        _ => to_value(value)?,
    };
    *new.decor_mut() = old.decor().clone();
    *old = new;
    Some(())
}

fn set_element(list: &mut Item, index: usize, value: &Json) -> Option<()> {
    match list {
        Item::ArrayOfTables(tables) if index < tables.len() && value.is_null() => _ = tables.remove(index),
        Item::ArrayOfTables(tables) if index == tables.len() => tables.push(to_table(value)?),
        Item::Value(Value::Array(array)) if index < array.len() && value.is_null() => remove_element(array, index),
        Item::Value(Value::Array(array)) if index == array.len() => push_element(array, to_value(value)?),
        Item::Value(Value::Array(array)) => replace(array.get_mut(index)?, value)?,
        _ => return None,
    }
    Some(())
}

fn raw_text(raw: Option<&RawString>) -> String {
    raw.and_then(RawString::as_str).unwrap_or_default().to_owned()
}

/// Makes all that follows the last element the array's own, so that elements can come and go before it.
fn take_ending(array: &mut Array) -> String {
    let last = array.iter_mut().last().map(|last| {
        let suffix = raw_text(last.decor().suffix());
        last.decor_mut().set_suffix("");
        suffix
    });
    last.unwrap_or_default() + &raw_text(Some(array.trailing()))
}

/// In a list of one element a line, the new one gets a line too, and a comment stays on the line that it was on.
fn push_element(array: &mut Array, value: Value) {
    let (ending, before) = (take_ending(array), array.iter().last().map(|last| raw_text(last.decor().prefix())));
    let indent = before.as_ref().and_then(|prefix| prefix.rfind('\n').map(|start| &prefix[start..]));
    let (prefix, ending) = match (indent, ending.rfind('\n')) {
        (Some(indent), Some(start)) => (format!("{}{indent}", &ending[..start]), &ending[start..]),
        _ => (indent.unwrap_or(if array.is_empty() { "" } else { " " }).to_owned(), ending.as_str()),
    };
    array.set_trailing(ending);
    array.push_formatted(value.decorated(prefix, ""));
}

/// The comments around the element stay, each on the line that it was on.
fn remove_element(array: &mut Array, index: usize) {
    let (ending, prefix) = (take_ending(array), raw_text(array.remove(index).decor().prefix()));
    let comments = prefix.rfind('\n').map_or("", |end| &prefix[..end]);
    let joined = |next: String| match next.contains('\n') {
        true if next.lines().next().is_some_and(|rest| rest.contains('#')) && prefix.contains('\n') => {
            format!("{prefix}{}", next.trim_start())
        }
        true => format!("{comments}{next}"),
        false if index == 0 || prefix.contains('\n') => prefix.clone(),
        false => next,
    };
    match array.get_mut(index) {
        Some(next) => {
            let prefix = joined(raw_text(next.decor().prefix()));
            next.decor_mut().set_prefix(prefix);
            array.set_trailing(ending);
        }
        None => array.set_trailing(joined(ending)),
    }
}

fn to_table(value: &Json) -> Option<Table> {
    value.as_object()?.iter().map(|(key, value)| Some((key, to_value(value)?))).collect()
}

fn to_value(value: &Json) -> Option<Value> {
    Some(match value {
        Json::Null => return None,
        Json::Bool(flag) => (*flag).into(),
        Json::Number(number) => number.as_i64().map(Value::from).or(number.as_f64().map(Value::from))?,
        Json::String(text) => text.into(),
        Json::Array(items) => items.iter().map(to_value).collect::<Option<Array>>()?.into(),
        Json::Object(_) => to_table(value)?.into_inline_table().into(),
    })
}
