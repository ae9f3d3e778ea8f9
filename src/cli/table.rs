//! Columns of text that line up.

use anstyle::Style;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::terminal::{BOLD, DIM, Done, PLAIN, Terminal};
use crate::text::printable;

const PAGE_WIDTH: usize = 100;
/// No cell but a row's last is wider.
const WIDEST_CELL: usize = 44;
/// A longer entry does not widen a column that `column_width` measures.
const WIDEST_UNCUT: usize = 32;
const NARROWEST_EXCERPT: usize = 12;
const GAP: &str = "  ";

/// How a column is aligned, styled and cut.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Column {
    Text,
    Number,
    /// A dimmed last column that is cut at the edge of the page.
    Excerpt,
    /// A dimmed last column that is never cut, such as a file and line.
    Reference,
}

enum Row {
    Cells(Vec<String>),
    /// A line that is no part of the columns.
    Across(String),
}

pub(super) struct Table {
    columns: Vec<Column>,
    headings: Vec<String>,
    rows: Vec<Row>,
}

/// `text` on one line of at most `width` columns.
fn fitted(text: &str, width: usize) -> String {
    let text = printable(text).replace(['\n', '\t'], " ");
    if text.width() <= width {
        return text;
    }
    let mut kept = String::new();
    let mut used_width = 0;
    for letter in text.chars() {
        used_width += letter.width().unwrap_or(0);
        // The last column is left for the ellipsis.
        if used_width >= width {
            break;
        }
        kept.push(letter);
    }
    kept + "…"
}

/// The width of a column whose entries are never cut. A very long entry overflows, and widens no other row.
pub(super) fn column_width<'a>(entries: impl Iterator<Item = &'a String>) -> usize {
    entries.map(|entry| entry.width()).filter(|width| *width <= WIDEST_UNCUT).max().unwrap_or(0)
}

/// `text` and the spaces that fill `width` columns. `format!` would miscount a double-width character.
pub(super) fn padded(text: &str, width: usize) -> String {
    text.to_owned() + &" ".repeat(width.saturating_sub(text.width()))
}

impl Table {
    /// The first heading is the table's title.
    pub(super) fn new(columns: &[(&str, Column)]) -> Table {
        Table {
            columns: columns.iter().map(|(_, column)| *column).collect(),
            headings: columns.iter().map(|(heading, _)| (*heading).to_owned()).collect(),
            rows: Vec::new(),
        }
    }

    /// Adds a row, indented under the title. Cells that are left out are empty.
    pub(super) fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        let mut cells: Vec<String> = cells.into_iter().collect();
        cells.resize(self.columns.len(), String::new());
        cells[0].insert_str(0, GAP);
        self.rows.push(Row::Cells(cells));
    }

    /// Adds a dimmed line that runs across the columns.
    pub(super) fn across(&mut self, text: String) {
        self.rows.push(Row::Across(text));
    }

    /// Prints a blank line and the table, less its empty columns. A table with no rows prints nothing.
    pub(super) fn print(&self, terminal: &mut Terminal) -> Done {
        if self.rows.is_empty() {
            return Ok(());
        }
        let widths: Vec<Option<usize>> = (0..self.columns.len()).map(|column| self.width_of(column)).collect();
        terminal.line("")?;
        self.print_row(terminal, &self.headings, &widths, Some(BOLD))?;
        for row in &self.rows {
            match row {
                Row::Cells(cells) => self.print_row(terminal, cells, &widths, None)?,
                Row::Across(text) => terminal.styled(DIM, format_args!("{GAP}{}", fitted(text, usize::MAX)))?,
            }
        }
        Ok(())
    }

    /// The width that a column needs, or `None` if all its cells are empty.
    fn width_of(&self, column: usize) -> Option<usize> {
        let mut widest = 0;
        for row in &self.rows {
            if let Row::Cells(cells) = row {
                widest = widest.max(fitted(&cells[column], WIDEST_CELL).width());
            }
        }
        if widest == 0 {
            return None;
        }
        Some(widest.max(self.headings[column].width()))
    }

    /// `row_style` overrides the style of each column.
    fn print_row(
        &self,
        terminal: &mut Terminal,
        cells: &[String],
        widths: &[Option<usize>],
        row_style: Option<Style>,
    ) -> Done {
        let mut spans = Vec::new();
        let mut used_width = 0;
        for ((cell, column), width) in cells.iter().zip(&self.columns).zip(widths) {
            let Some(width) = *width else { continue };
            let (room, column_style) = match column {
                Column::Text | Column::Number => (width, PLAIN),
                Column::Excerpt => (PAGE_WIDTH.saturating_sub(used_width).max(NARROWEST_EXCERPT), DIM),
                Column::Reference => (usize::MAX, DIM),
            };
            let text = fitted(cell, room);
            let padding = " ".repeat(width.saturating_sub(text.width()));
            let aligned = if *column == Column::Number { padding + &text } else { text + &padding };
            spans.push((row_style.unwrap_or(column_style), aligned + GAP));
            used_width += width + GAP.len();
        }
        trim_trailing_spaces(&mut spans);
        let spans: Vec<(Style, &str)> = spans.iter().map(|(style, text)| (*style, text.as_str())).collect();
        terminal.spans(&spans)
    }
}

fn trim_trailing_spaces(spans: &mut Vec<(Style, String)>) {
    while let Some((_, text)) = spans.last_mut() {
        text.truncate(text.trim_end().len());
        if !text.is_empty() {
            return;
        }
        spans.pop();
    }
}
