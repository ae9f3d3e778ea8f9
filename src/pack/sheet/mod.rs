//! `data/*.csv`: a data file that is kept in a spreadsheet.
//!
//! ```text
//! key,hp,rates.fire,drops        [gnat]
//! gnat,45,2,tonic:10             hp = 45
//!                                rates = { fire = 2 }
//!                                drops = { tonic = 10 }
//! ```
//!
//! The sheet on the left gives the same [`Document`] as the TOML on the right. [`grid`] splits the text into cells,
//! [`columns`] reads the headings, [`cell_value`] and [`number`] read one cell, and [`entries`] builds the document.

mod cell_value;
mod columns;
mod entries;
mod grid;
mod number;
#[cfg(feature = "studio")]
mod rewrite;

use super::document::Document;
use super::{Diagnostic, Source};
use columns::Columns;
use grid::Grid;
use number::DecimalMark;
#[cfg(feature = "studio")]
pub(crate) use rewrite::sheet_with_entry;

/// A sheet whose headings have been read.
pub(super) struct Sheet {
    source: Source,
    grid: Grid,
    columns: Columns,
    /// `None` if the sheet's numbers do not show which mark it uses.
    decimal_mark: Option<DecimalMark>,
}

impl Sheet {
    pub(super) fn parse(file: &str, text: &str) -> Result<Sheet, Vec<Diagnostic>> {
        let source = Source::new(file, text);
        let grid = Grid::split(&source, text)?;
        let columns = Columns::read(&source, &grid.headings)?;
        let mut numbers = Vec::new();
        for row in grid.rows.iter().filter(|row| columns.is_entry(row)) {
            for field in row.fields.iter().filter(|field| columns.may_hold_numbers(field.column)) {
                numbers.extend(cell_value::possible_numbers(&field.text));
            }
        }
        let decimal_mark = DecimalMark::of_sheet(&numbers, grid.delimiter);
        Ok(Sheet { source, grid, columns, decimal_mark })
    }

    /// A table with an entry for each row.
    pub(super) fn to_document(&self) -> Result<Document, Vec<Diagnostic>> {
        entries::read(self)
    }

    /// The dotted path of each column of values, even of a column whose cells are all empty.
    pub(super) fn key_paths(&self) -> Vec<String> {
        self.columns.key_paths()
    }
}
