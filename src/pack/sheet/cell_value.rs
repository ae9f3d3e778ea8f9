//! What the text of one cell means: a plain value, a short list or a short table.

use super::number::{self, DecimalMark};
use crate::pack::Diagnostic;
use crate::pack::document::{Value, excerpt};

const ITEM_SEPARATOR: char = ';';
const KEY_SEPARATOR: char = ':';
/// Spreadsheets turn typed quotes into curly ones.
const QUOTES: [char; 4] = ['"', '“', '”', '„'];
/// How spreadsheets in other languages save TRUE and FALSE. As text, a false one would count as true in Lua.
const TRANSLATED_TRUE: [&str; 6] = ["WAHR", "VRAI", "VERDADERO", "VERDADEIRO", "VERO", "WAAR"];
const TRANSLATED_FALSE: [&str; 4] = ["FALSCH", "FAUX", "FALSO", "ONWAAR"];
const FORMULA_ERRORS: [&str; 8] = ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!", "#ERROR!"];

/// One item of a list or of a table, such as `poison` or `ember:1`.
pub(super) struct Item<'a> {
    pub(super) key: Option<&'a str>,
    pub(super) value: &'a str,
    /// How many bytes of the cell's text come before `value`.
    pub(super) offset: usize,
}

/// The items of a list or of a table. `None` for a plain value, which prose is.
pub(super) fn items(text: &str) -> Option<Vec<Item<'_>>> {
    if !text.contains([ITEM_SEPARATOR, KEY_SEPARATOR]) {
        return None;
    }
    let has_spaces = text.contains(char::is_whitespace);
    let mut items = Vec::new();
    let mut part_end = 0;
    for part in text.split_inclusive(ITEM_SEPARATOR) {
        let part_start = part_end;
        part_end += part.len();
        let part = part.trim_end_matches(ITEM_SEPARATOR).trim_end();
        if part.is_empty() {
            continue;
        }
        let (key, value) = match part.split_once(KEY_SEPARATOR) {
            Some((key, value)) => (Some(key.trim()), value.trim()),
            None => (None, part.trim()),
        };
        let item = Item { key, value, offset: part_start + part.len() - value.len() };
        if item.is_prose(has_spaces) {
            return None;
        }
        items.push(item);
    }
    Some(items)
}

impl Item<'_> {
    /// A cell with spaces is held to more, so that `Hot; cold` and `note: bitter` stay text.
    fn is_prose(&self, cell_has_spaces: bool) -> bool {
        let is_name = |word: &str| is_word(word) && !(cell_has_spaces && word.contains(char::is_uppercase));
        let is_figure = number::is_numeric(self.value) || boolean(self.value).is_some();
        match self.key {
            Some(key) if !is_name(key) => true,
            Some(_) if cell_has_spaces => !is_figure,
            _ => !is_figure && !is_name(self.value),
        }
    }
}

/// Whether `text` could be the key of an entry. It cannot start with a digit, so `12:30` is no table.
fn is_word(text: &str) -> bool {
    let starts_well = text.starts_with(|first: char| first.is_alphabetic() || first == '_');
    starts_well && text.chars().all(|character| character.is_alphanumeric() || matches!(character, '_' | '-'))
}

/// The parts of a cell that would be read as numbers if they were numbers.
pub(super) fn possible_numbers(text: &str) -> Vec<&str> {
    match items(text) {
        Some(items) => items.iter().map(|item| item.value).collect(),
        None => vec![text],
    }
}

/// Text, a number or a boolean.
pub(super) fn plain(text: &str, decimal_mark: Option<DecimalMark>) -> Result<Value, Diagnostic> {
    if let Some(quoted) = text.strip_prefix(QUOTES).and_then(|rest| rest.strip_suffix(QUOTES))
        && !quoted.contains(QUOTES)
    {
        return Ok(Value::Text(quoted.to_owned()));
    }
    if FORMULA_ERRORS.contains(&text) {
        let fault = Diagnostic::error(format!("`{}` is what a failed formula leaves", excerpt(text)));
        return Err(fault.help("mend the formula, and save the sheet again"));
    }
    if let Some(flag) = boolean(text) {
        return Ok(Value::Boolean(flag));
    }
    let number = number::read(text, decimal_mark)?;
    Ok(number.unwrap_or_else(|| Value::Text(text.to_owned())))
}

fn boolean(text: &str) -> Option<bool> {
    if text.eq_ignore_ascii_case("true") || TRANSLATED_TRUE.contains(&text) {
        Some(true)
    } else if text.eq_ignore_ascii_case("false") || TRANSLATED_FALSE.contains(&text) {
        Some(false)
    } else {
        None
    }
}
