//! Columns of text that line up.

use anstyle::Style;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::terminal::{BOLD, DIM, Done, PLAIN, Terminal};
use crate::text::printable;

const PAGE_WIDTH: usize = 100;
/// No cell but a row's last is wider.
const WIDEST_CELL: usize = 44;
const WIDEST_UNCUT: usize = 32;
const GAP: &str = "  ";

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
    let mut used = 0;
    let kept = text.chars().take_while(|letter| {
        used += letter.width().unwrap_or(0);
        used < width
    });
    kept.chain(['…']).collect()
}

/// The width of a column whose entries are never cut. A very long one overflows, so that it cannot widen the others.
pub(super) fn column_width<'a>(entries: impl Iterator<Item = &'a String>) -> usize {
    entries.map(|entry| entry.width()).filter(|width| *width <= WIDEST_UNCUT).max().unwrap_or(0)
}

/// `text` and the spaces that bring it to `width` columns. `format!` counts characters, and some fill two.
pub(super) fn padded(text: &str, width: usize) -> String {
    text.to_owned() + &" ".repeat(width.saturating_sub(text.width()))
}

impl Table {
    /// The first heading is the table's title.
    pub(super) fn new(columns: &[(&str, Column)]) -> Table {
        let (headings, columns) = columns.iter().map(|(heading, column)| ((*heading).to_owned(), *column)).unzip();
        Table { columns, headings, rows: Vec::new() }
    }

    pub(super) fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        let mut cells: Vec<String> = cells.into_iter().collect();
        cells.resize(self.columns.len(), String::new());
        cells[0].insert_str(0, GAP);
        self.rows.push(Row::Cells(cells));
    }

    pub(super) fn across(&mut self, text: String) {
        self.rows.push(Row::Across(text));
    }

    /// Prints a blank line and the table, less its empty columns. A table with no rows prints nothing.
    pub(super) fn print(&self, terminal: &mut Terminal) -> Done {
        if self.rows.is_empty() {
            return Ok(());
        }
        let widths = self.headings.iter().enumerate().map(|(column, heading)| {
            let cells = self.rows.iter().filter_map(|row| match row {
                Row::Cells(cells) => Some(fitted(&cells[column], WIDEST_CELL).width()),
                Row::Across(_) => None,
            });
            cells.max().filter(|widest| *widest > 0).map(|widest| widest.max(heading.width()))
        });
        let widths: Vec<Option<usize>> = widths.collect();
        terminal.line("")?;
        self.print_row(terminal, &self.headings, &widths, Some(BOLD))?;
        self.rows.iter().try_for_each(|row| match row {
            Row::Cells(cells) => self.print_row(terminal, cells, &widths, None),
            Row::Across(text) => terminal.styled(DIM, format_args!("{GAP}{}", fitted(text, usize::MAX))),
        })
    }

    fn print_row(
        &self,
        terminal: &mut Terminal,
        cells: &[String],
        widths: &[Option<usize>],
        style: Option<Style>,
    ) -> Done {
        let (mut spans, mut used) = (Vec::new(), 0);
        for ((cell, column), width) in cells.iter().zip(&self.columns).zip(widths) {
            let Some(width) = *width else { continue };
            let (room, own_style) = match column {
                Column::Text | Column::Number => (width, PLAIN),
                Column::Excerpt => (PAGE_WIDTH.saturating_sub(used).max(12), DIM),
                Column::Reference => (usize::MAX, DIM),
            };
            let cell = fitted(cell, room);
            let padding = " ".repeat(width.saturating_sub(cell.width()));
            let cell = if *column == Column::Number { padding + &cell } else { cell + &padding };
            spans.push((style.unwrap_or(own_style), cell + GAP));
            used += width + GAP.len();
        }
        while spans.pop_if(|(_, text)| text.trim().is_empty()).is_some() {}
        let mut spans: Vec<(Style, &str)> = spans.iter().map(|(style, text)| (*style, text.as_str())).collect();
        spans.last_mut().into_iter().for_each(|(_, text)| *text = text.trim_end());
        terminal.spans(&spans)
    }
}
