//! An edit, and the draft that it makes of a TOML file or a sheet.

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::{Draft, toml_text};
use crate::engine::{Error, Game};
use crate::games::{ARTS, BATTLE, PROGRESSION};
use crate::pack::{self, PackFiles};

const MAX_STEPS: usize = 16;
/// New tables no deeper than this get a `[header]`, as `monsters.KEY.script` does.
const HEADER_DEPTH: usize = 3;
/// In a data file only an entry does.
const DATA_HEADER_DEPTH: usize = 1;

/// One step of a path into a file.
#[derive(Clone, Deserialize)]
#[serde(untagged)]
pub(crate) enum Step {
    Index(usize),
    Key(String),
    /// The place past a list's last element, however long the list is by then. In JSON it is null.
    End,
}

/// Sets the value at `path`. Null removes it.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Change {
    pub(super) path: Vec<Step>,
    pub(super) value: Json,
}

fn is_sheet(file: &str) -> bool {
    file.ends_with(".csv")
}

/// The values of a TOML file or a sheet. A file that cannot be read has none.
pub(super) fn values_in(file: &str, text: &str) -> Json {
    PackFiles::data_as_json(file, text).unwrap_or_else(|| json!({}))
}

pub(super) fn text_of<'a>(game: &'a Game, file: &str) -> &'a str {
    game.world().main_pack().and_then(|pack| pack.files.files.get(file)).map_or("", String::as_str)
}

/// The values of one of the first pack's files. A file that is missing has none.
pub(super) fn values_of(game: &Game, file: &str) -> Json {
    values_in(file, text_of(game, file))
}

/// The files under `data/` that the first pack's scripts require.
pub(super) fn data_files(game: &Game) -> Vec<String> {
    let Some(pack) = game.world().main_pack() else { return Vec::new() };
    pack.data.iter().filter_map(|file| pack.files.data_path(&file.key)).collect()
}

/// One of the files that the editors show, after `changes`.
pub(crate) fn change_file(game: &Game, file: &str, changes: &[Change]) -> Result<Draft, Error> {
    if ![BATTLE, PROGRESSION, ARTS].contains(&file) && !data_files(game).iter().any(|known| known == file) {
        return Err(Error::usage(format!("`{file}` is not edited here")));
    }
    change_any_file(game, file, changes)
}

/// As [`change_file`], for any TOML file or sheet of the first pack.
pub(super) fn change_any_file(game: &Game, file: &str, changes: &[Change]) -> Result<Draft, Error> {
    let text = text_of(game, file);
    let new_text = if changes.iter().any(|change| change.path.len() > MAX_STEPS) {
        None
    } else if is_sheet(file) {
        changes.iter().try_fold(text.to_owned(), |text, change| changed_sheet(file, &text, change))
    } else {
        let header_depth = if file.starts_with("data/") { DATA_HEADER_DEPTH } else { HEADER_DEPTH };
        toml_text::changed(text, changes, header_depth)
    };
    let refusal = || Error::usage(format!("{file} has no such place, or no such value can go there"));
    Draft::new(game, file, new_text.ok_or_else(refusal)?)
}

fn changed_sheet(file: &str, text: &str, change: &Change) -> Option<String> {
    let Step::Key(key) = change.path.first()? else { return None };
    let old_entries = values_in(file, text);
    let mut new_entries = old_entries.clone();
    set_in_json(&mut new_entries, &change.path, &change.value)?;
    let new_text = pack::sheet_with_entry(text, key, old_entries.get(key), new_entries.get(key))?;
    // A cell cannot hold every value, so the sheet must read back as it was meant.
    let read_back = PackFiles::data_as_json(file, &new_text)?;
    let is_as_meant = leaves(&read_back[key], "") == leaves(&new_entries[key], "");
    if is_as_meant { Some(new_text) } else { None }
}

/// Each plain value in `value` with its path, as text and sorted. An empty table or list has none, as in a sheet.
fn leaves(value: &Json, path: &str) -> Vec<String> {
    let mut found: Vec<String> = match value {
        Json::Null => Vec::new(),
        Json::Object(table) => table.iter().flat_map(|(key, field)| leaves(field, &format!("{path}.{key}"))).collect(),
        Json::Array(list) => {
            (0..).zip(list).flat_map(|(index, item)| leaves(item, &format!("{path}[{index}]"))).collect()
        }
        Json::Number(number) => vec![format!("{path}={:?}", number.as_f64())],
        plain => vec![format!("{path}={plain}")],
    };
    found.sort();
    found
}

/// Makes the tables and lists that are missing on the way. `None` if there is no such place.
fn set_in_json(parent: &mut Json, path: &[Step], value: &Json) -> Option<()> {
    let (step, rest) = path.split_first()?;
    if parent.is_null() {
        *parent = if matches!(step, Step::Key(_)) { json!({}) } else { json!([]) };
    }
    let is_removal = rest.is_empty() && value.is_null();
    let child = match (step, parent) {
        (Step::Key(key), Json::Object(table)) if is_removal => {
            table.shift_remove(key);
            return Some(());
        }
        (Step::Index(index), Json::Array(list)) if is_removal && *index < list.len() => {
            list.remove(*index);
            return Some(());
        }
        (Step::Key(key), Json::Object(table)) => table.entry(key).or_insert(Json::Null),
        (Step::Index(index), Json::Array(list)) => list.get_mut(*index)?,
        (Step::End, Json::Array(list)) => {
            list.push(Json::Null);
            list.last_mut()?
        }
        _ => return None,
    };
    if rest.is_empty() {
        child.clone_from(value);
        return Some(());
    }
    set_in_json(child, rest, value)
}
