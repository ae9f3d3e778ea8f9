//! What the headings of a sheet say of each column.

use std::collections::BTreeMap;

use super::grid::{Field, KEY_HEADING, Row};
use crate::pack::document::excerpt;
use crate::pack::limits::{MAX_NESTING, MAX_UNREADABLE};
use crate::pack::{Diagnostic, Source};

/// A heading or a key that starts with this marks a column or a row that is not read.
const NOTE_MARK: char = '#';
/// A column whose heading ends in one of these holds only text.
const TEXT_KEYS: [&str; 2] = ["name", "description"];

pub(super) enum Column {
    Key,
    Note,
    Values {
        /// Dotted, in small letters, such as `rates.fire`.
        path: String,
        is_always_text: bool,
    },
}

/// Each column that has a heading, by its number.
pub(super) struct Columns(BTreeMap<usize, Column>);

impl Columns {
    pub(super) fn read(source: &Source, headings: &Row) -> Result<Columns, Vec<Diagnostic>> {
        let place_of = |heading: &Field| source.cell(&heading.cell(""));
        let mut columns = BTreeMap::new();
        let mut headings_by_path = BTreeMap::new();
        let mut faults = Vec::new();
        for heading in &headings.fields {
            if heading.text.starts_with(NOTE_MARK) {
                columns.insert(heading.column, Column::Note);
                continue;
            }
            match path_of(&heading.text) {
                Ok(path) => {
                    if let Some(first) = headings_by_path.insert(path.clone(), heading) {
                        let fault = Diagnostic::error(format!("two columns are headed `{}`", excerpt(&path)));
                        let fault = fault.help("rename one, or start its heading with `#` to make it a note");
                        faults.push(fault.at(place_of(heading)).also(place_of(first), "the other column"));
                    }
                    columns.insert(heading.column, Column::with_path(path));
                }
                Err(fault) => faults.push(fault.at(place_of(heading))),
            }
        }
        for (path, heading) in &headings_by_path {
            for (dot, _) in path.match_indices('.') {
                if let Some(outer_heading) = headings_by_path.get(&path[..dot]) {
                    let (outer, inner) = (excerpt(&path[..dot]), excerpt(path));
                    let fault = Diagnostic::error(format!("`{outer}` is both a column and the table of `{inner}`"));
                    let fault = fault.help("keep one of the two columns").at(place_of(heading));
                    faults.push(fault.also(place_of(outer_heading), "the other column"));
                }
            }
        }
        faults.truncate(MAX_UNREADABLE);
        if faults.is_empty() { Ok(Columns(columns)) } else { Err(faults) }
    }

    pub(super) fn get(&self, column: usize) -> Option<&Column> {
        self.0.get(&column)
    }

    pub(super) fn may_hold_numbers(&self, column: usize) -> bool {
        matches!(self.get(column), Some(Column::Values { is_always_text: false, .. }))
    }

    pub(super) fn key_field<'a>(&self, row: &'a Row) -> Option<&'a Field> {
        row.fields.iter().find(|field| matches!(self.get(field.column), Some(Column::Key)))
    }

    /// `false` for a row that is blank, or that holds only notes.
    pub(super) fn is_entry(&self, row: &Row) -> bool {
        match self.key_field(row) {
            Some(key) => !key.text.starts_with(NOTE_MARK),
            None => row.fields.iter().any(|field| !matches!(self.get(field.column), Some(Column::Note))),
        }
    }

    pub(super) fn key_paths(&self) -> Vec<String> {
        let mut paths = Vec::new();
        for column in self.0.values() {
            if let Column::Values { path, .. } = column {
                paths.push(path.clone());
            }
        }
        paths
    }
}

impl Column {
    pub(super) fn with_path(path: String) -> Column {
        if path == KEY_HEADING {
            return Column::Key;
        }
        let last_key = path.rsplit('.').next().unwrap_or_default();
        Column::Values { is_always_text: TEXT_KEYS.contains(&last_key), path }
    }
}

/// `rates.fire` for the heading `Rates. Fire`.
fn path_of(heading: &str) -> Result<String, Diagnostic> {
    let keys: Vec<&str> = heading.split('.').map(str::trim).collect();
    if keys.contains(&"") {
        let fault = Diagnostic::error(format!("the heading `{}` has a dot with no key beside it", excerpt(heading)));
        return Err(fault.help("a dot joins two keys, as in `rates.fire`; start a note's heading with `#`"));
    }
    if keys.len() > MAX_NESTING {
        return Err(Diagnostic::error(format!("the heading nests past the limit of {MAX_NESTING} levels")));
    }
    Ok(keys.join(".").to_lowercase())
}
