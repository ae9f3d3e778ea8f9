//! Changing one number in the text of a sheet.

use super::Sheet;
use super::number::{self, DecimalMark};
use crate::pack::Cell;

/// `text` with `value` in place of the number at `cell`, written with the sheet's own decimal mark.
pub(crate) fn sheet_with_number(text: &str, cell: &Cell, value: &serde_json::Value) -> Option<String> {
    let sheet = Sheet::parse("", text).ok()?;
    let mut fields = sheet.grid.rows.iter().flat_map(|row| &row.fields);
    let field = fields.find(|field| field.row == cell.row && field.column == cell.column)?;
    let delimiter = sheet.grid.delimiter;

    let likely_mark = if delimiter == b';' { DecimalMark::Comma } else { DecimalMark::Point };
    let mut written = value.to_string();
    if sheet.decimal_mark.unwrap_or(likely_mark) == DecimalMark::Comma {
        written = written.replace('.', ",");
    }
    // A fourth decimal keeps `1.125` from reading as a thousand and more.
    if number::read(&written, None).is_err() {
        written.push('0');
    }

    let before = text.get(field.bytes.start..cell.bytes.start)?;
    let after = text.get(cell.bytes.end..field.bytes.end)?;
    let mut replaced = field.bytes.clone();
    let mut new_field = format!("{before}{written}{after}");
    if !field.is_quoted && written.as_bytes().contains(&delimiter) {
        // A quote must come straight after the delimiter, so any padding goes inside the quotes.
        let padding_start = text.get(..replaced.start)?.trim_end_matches([' ', '\t']).len();
        new_field = format!("\"{}{new_field}\"", text.get(padding_start..replaced.start)?);
        replaced.start = padding_start;
    }
    Some(format!("{}{new_field}{}", text.get(..replaced.start)?, text.get(replaced.end..)?))
}
