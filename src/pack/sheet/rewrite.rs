//! Changing one entry in the text of a sheet. Every cell whose value stays is left as it is written.

use serde_json::Value as Json;

use super::Sheet;
use super::cell_value;
use super::columns::Column;
use super::grid::Row;
use super::number::{self, DecimalMark};
use crate::pack::document::Value;

/// `text` with the entry `key` changed from `old` to `new`. `None` for either stands for no entry, so a row may come or
/// go. A value that no column holds gets a new column.
pub(crate) fn sheet_with_entry(text: &str, key: &str, old: Option<&Json>, new: Option<&Json>) -> Option<String> {
    let sheet = Sheet::parse("", text).ok()?;
    let has_key = |row: &&Row| sheet.columns.key_field(row).is_some_and(|field| field.text == key);
    let row = sheet.grid.rows.iter().find(has_key);
    let mut new_text = text.to_owned();
    let Some(new) = new else {
        let bytes = &row?.bytes;
        new_text.replace_range(bytes.start..text.len().min(bytes.end + 1), "");
        return Some(new_text);
    };

    let delimiter = char::from(sheet.grid.delimiter);
    let mut headings = split_cells(text.get(sheet.grid.headings.bytes.clone())?, delimiter);
    let mut cells = split_cells(row.and_then(|row| text.get(row.bytes.clone())).unwrap_or_default(), delimiter);
    cells.resize(cells.len().max(headings.len()), String::new());
    for (index, cell) in cells.iter_mut().enumerate() {
        match sheet.columns.get(index) {
            Some(Column::Key) if row.is_none() => *cell = quoted(key, delimiter),
            Some(column @ Column::Values { path, .. })
                if value_at(new, path) != old.and_then(|old| value_at(old, path)) =>
            {
                *cell = styled_like(cell, &sheet.cell_for(column, value_at(new, path)));
            }
            _ => {}
        }
    }
    for (path, value) in values_without_column(new, "", &sheet.key_paths()) {
        headings.resize(cells.len(), String::new());
        headings.push(quoted(&path, delimiter));
        cells.push(sheet.cell_for(&Column::with_path(path), Some(value)));
    }

    // The row lies below the headings, so it is written first, while its bytes still hold.
    let line = cells.join(&delimiter.to_string());
    match row {
        Some(row) => new_text.replace_range(row.bytes.clone(), &line),
        None if text.ends_with('\n') => new_text += &format!("{line}\n"),
        None => new_text += &format!("\n{line}"),
    }
    new_text.replace_range(sheet.grid.headings.bytes.clone(), &headings.join(&delimiter.to_string()));
    Some(new_text)
}

/// The cells of a row, each as it is written, with its quotes and padding.
fn split_cells(row: &str, delimiter: char) -> Vec<String> {
    let mut cells: Vec<String> = Vec::new();
    for piece in row.split(delimiter) {
        match cells.last_mut() {
            Some(open) if open.starts_with('"') && open.matches('"').count() % 2 == 1 => {
                open.push(delimiter);
                open.push_str(piece);
            }
            _ => cells.push(piece.to_owned()),
        }
    }
    cells
}

fn value_at<'a>(entry: &'a Json, dotted_path: &str) -> Option<&'a Json> {
    dotted_path.split('.').try_fold(entry, |table, key| table.get(key))
}

/// The dotted path and the value of everything in `table` that none of `columns` holds.
fn values_without_column<'a>(table: &'a Json, prefix: &str, columns: &[String]) -> Vec<(String, &'a Json)> {
    let mut found = Vec::new();
    for (key, value) in table.as_object().into_iter().flatten() {
        let path = format!("{prefix}{key}");
        if columns.contains(&path) {
            continue;
        }
        if value.is_object() {
            found.extend(values_without_column(value, &format!("{path}."), columns));
        } else {
            found.push((path, value));
        }
    }
    found
}

fn quoted(text: &str, delimiter: char) -> String {
    if text.contains([delimiter, '"', '\n']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text.to_owned() }
}

/// `new` with the quotes of the cell `old`, or with the spaces that line it up. A quoted cell takes no such spaces.
fn styled_like(old: &str, new: &str) -> String {
    if new.starts_with('"') || old.trim().is_empty() {
        new.to_owned()
    } else if old.starts_with('"') {
        format!("\"{new}\"")
    } else {
        old.replacen(old.trim(), new, 1)
    }
}

impl Sheet {
    fn cell_for(&self, column: &Column, value: Option<&Json>) -> String {
        let text = match (column, value) {
            (_, None) => String::new(),
            (Column::Values { is_always_text: true, .. }, Some(Json::String(text))) => text.clone(),
            (_, Some(Json::Array(items))) => {
                let items: Vec<String> = items.iter().map(|item| self.plain_text(item)).collect();
                // Without a separator, one item would be read as no list.
                if let [only] = &items[..] { format!("{only};") } else { items.join(";") }
            }
            (_, Some(Json::Object(table))) => {
                let items: Vec<String> =
                    table.iter().map(|(key, item)| format!("{key}:{}", self.plain_text(item))).collect();
                items.join(";")
            }
            (_, Some(plain)) => self.plain_text(plain),
        };
        quoted(&text, char::from(self.grid.delimiter))
    }

    fn plain_text(&self, value: &Json) -> String {
        match value {
            Json::Number(_) => self.number_text(value.to_string()),
            Json::String(text) => {
                let reads_as_text = matches!(cell_value::plain(text, self.decimal_mark), Ok(Value::Text(_)));
                if reads_as_text && cell_value::items(text).is_none() { text.clone() } else { format!("\"{text}\"") }
            }
            other => other.to_string(),
        }
    }

    /// A number with the sheet's own decimal mark.
    fn number_text(&self, mut written: String) -> String {
        let likely_mark = if self.grid.delimiter == b';' { DecimalMark::Comma } else { DecimalMark::Point };
        if self.decimal_mark.unwrap_or(likely_mark) == DecimalMark::Comma {
            written = written.replace('.', ",");
        }
        // A fourth decimal keeps `1.125` from reading as a thousand and more.
        if number::read(&written, None).is_err() {
            written.push('0');
        }
        written
    }
}
