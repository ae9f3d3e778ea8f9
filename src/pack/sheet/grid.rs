//! From the text of a CSV file to its cells, numbered as a spreadsheet numbers them.

use std::ops::Range;
use std::sync::Arc;

use csv::{ReaderBuilder, StringRecord};

use crate::pack::{Cell, Diagnostic, Source};

/// The heading of the column that names each entry.
pub(super) const KEY_HEADING: &str = "key";
const DELIMITERS: [u8; 4] = *b",;\t|";
/// The headings must be among this many rows at the top, not counting empty lines.
const MAX_ROWS_TO_HEADINGS: usize = 30;
/// A title may fill this many cells, however few columns the sheet has.
const TITLE_CELLS: usize = 2;

/// A cell that is not empty.
pub(super) struct Field {
    /// From 1.
    pub(super) row: usize,
    /// From 0.
    pub(super) column: usize,
    /// Without the file's quoting, and without padding.
    pub(super) text: String,
    /// Where `text` stands in the file.
    pub(super) bytes: Range<usize>,
}

impl Field {
    /// `heading` is empty if the column has none.
    pub(super) fn cell(&self, heading: &str) -> Arc<Cell> {
        self.cell_at(heading, self.bytes.clone())
    }

    /// The cell of a value that takes up only these `bytes` of the field, as an item of a list does.
    pub(super) fn cell_at(&self, heading: &str, bytes: Range<usize>) -> Arc<Cell> {
        Arc::new(Cell { row: self.row, column: self.column, heading: heading.to_owned(), bytes })
    }
}

pub(super) struct Row {
    pub(super) fields: Vec<Field>,
    /// Where the row stands in the file, without its line end.
    #[cfg_attr(not(feature = "studio"), expect(dead_code))]
    pub(super) bytes: Range<usize>,
}

pub(super) struct Grid {
    pub(super) delimiter: u8,
    pub(super) headings: Row,
    /// The rows below the headings.
    pub(super) rows: Vec<Row>,
}

impl Grid {
    pub(super) fn split(source: &Source, text: &str) -> Result<Grid, Diagnostic> {
        let (declared_delimiter, body) = split_off_sep_line(text);
        // The `csv` crate skips a byte-order mark, which would put its fields out of step with the text.
        let body = body.trim_start_matches('\u{feff}');
        let delimiters = declared_delimiter.map_or(DELIMITERS.to_vec(), |declared| vec![declared]);
        let layouts = delimiters.into_iter().filter_map(|delimiter| Some((count_titles(body, delimiter)?, delimiter)));
        let no_headings = || {
            let fault = Diagnostic::error(format!("the sheet has no column headed `{KEY_HEADING}`"));
            fault.help("start with a row of headings, such as `key,name,hp`").at(source.line(1, None))
        };
        let (title_count, delimiter) = layouts.min_by_key(|&(title_count, _)| title_count).ok_or_else(no_headings)?;

        let mut locator = Locator { source, text, offset: text.len() - body.len(), row: 1 };
        let mut rows = Vec::new();
        for record in records(body, delimiter) {
            rows.push(locator.locate_row(&record)?);
        }
        let mut rows = rows.into_iter().skip(title_count);
        let headings = rows.next().ok_or_else(no_headings)?;
        Ok(Grid { delimiter, headings, rows: rows.collect() })
    }
}

/// Excel takes a first line such as `sep=;` as the delimiter, and does not show that line as a row.
fn split_off_sep_line(text: &str) -> (Option<u8>, &str) {
    let (first_line, rest) = text.split_once(['\n', '\r']).unwrap_or((text, ""));
    match first_line.trim_matches('"').to_ascii_lowercase().as_bytes() {
        [b's', b'e', b'p', b'=', delimiter, ..] if DELIMITERS.contains(delimiter) => (Some(*delimiter), rest),
        _ => (None, text),
    }
}

fn records(text: &str, delimiter: u8) -> impl Iterator<Item = StringRecord> {
    let reader =
        ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    // A flexible reader of text in memory has no way to fail.
    reader.into_records().map_while(Result::ok)
}

/// How many records come before the headings. `None` if this `delimiter` gives no row of headings.
fn count_titles(text: &str, delimiter: u8) -> Option<usize> {
    let mut widest_title = 0;
    for (index, record) in records(text, delimiter).take(MAX_ROWS_TO_HEADINGS).enumerate() {
        let width = record.iter().filter(|field| !field.trim().is_empty()).count();
        if record.iter().any(|field| field.trim().eq_ignore_ascii_case(KEY_HEADING)) {
            // Below a row as wide as its own, `key` is more likely an item that opens a door.
            let is_headings = widest_title <= TITLE_CELLS || widest_title < width;
            return if is_headings { Some(index) } else { None };
        }
        widest_title = widest_title.max(width);
    }
    None
}

/// Follows the records through the text, since the `csv` crate tells neither where a field stands nor how many empty
/// lines it has skipped.
struct Locator<'a> {
    source: &'a Source,
    text: &'a str,
    offset: usize,
    row: usize,
}

impl Locator<'_> {
    fn locate_row(&mut self, record: &StringRecord) -> Result<Row, Diagnostic> {
        while matches!(self.text.as_bytes().get(self.offset), Some(b'\n' | b'\r')) {
            self.offset += 1;
            self.row += 1;
        }
        let start = self.offset;
        let mut fields = Vec::new();
        for (column, text) in record.iter().enumerate() {
            if column > 0 {
                // The delimiter is one byte.
                self.offset += 1;
            }
            let field = self.locate_field(column, text).ok_or_else(|| self.quoting_fault(column))?;
            if !field.text.is_empty() {
                fields.push(field);
            }
        }
        Ok(Row { fields, bytes: start..self.offset })
    }

    /// `None` if the field's quotes are broken. The `csv` crate forgives that, and may read many rows as one cell.
    fn locate_field(&mut self, column: usize, text: &str) -> Option<Field> {
        let rest = self.text.get(self.offset..)?;
        let is_quoted = rest.starts_with('"');
        let length = if is_quoted { text.len() + text.matches('"').count() + 2 } else { text.len() };
        let mut written = rest.get(..length)?;
        let mut start = self.offset;
        let text = text.trim();
        if is_quoted {
            written = written.trim_end().strip_prefix('"')?.strip_suffix('"')?;
            start += 1;
            if written.trim().replace("\"\"", "\"") != text {
                return None;
            }
        } else if text.starts_with('"') && text.matches('"').count() == 1 {
            // A quote after a space opens nothing, so ` "a, b"` has been split in two.
            return None;
        }
        start += written.len() - written.trim_start().len();
        self.offset += length;
        let bytes = start..start + written.trim().len();
        Some(Field { row: self.row, column, text: text.to_owned(), bytes })
    }

    fn quoting_fault(&self, column: usize) -> Diagnostic {
        let cell = Cell { row: self.row, column, heading: String::new(), bytes: self.offset..self.offset };
        let fault = Diagnostic::error("the quotes in this cell do not enclose it");
        let help = "put one `\"` straight after the delimiter and one at the cell's end, and double each `\"` inside";
        fault.help(help).at(self.source.cell(&Arc::new(cell)))
    }
}
