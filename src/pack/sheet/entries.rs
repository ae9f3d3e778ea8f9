//! From the rows of a sheet to the entries of a document.

use indexmap::IndexMap;

use super::Sheet;
use super::cell_value::{self, Item};
use super::columns::Column;
use super::grid::{Field, KEY_HEADING, Row};
use crate::pack::document::{Document, NodeId, ROOT, Value, excerpt};
use crate::pack::limits::MAX_UNREADABLE;
use crate::pack::{Diagnostic, Step};

pub(super) fn read(sheet: &Sheet) -> Result<Document, Vec<Diagnostic>> {
    let mut reader = Reader { sheet, document: Document::empty(sheet.source.clone()), faults: Vec::new() };
    for row in sheet.grid.rows.iter().filter(|row| sheet.columns.is_entry(row)) {
        if let Err(fault) = reader.add_row(row) {
            reader.faults.push(fault);
        }
        if reader.faults.len() >= MAX_UNREADABLE {
            reader.faults.truncate(MAX_UNREADABLE);
            break;
        }
    }
    if reader.faults.is_empty() { Ok(reader.document) } else { Err(reader.faults) }
}

struct Reader<'a> {
    sheet: &'a Sheet,
    document: Document,
    faults: Vec<Diagnostic>,
}

impl Reader<'_> {
    /// Fails if the row has no usable key, and collects the faults of its other cells.
    fn add_row(&mut self, row: &Row) -> Result<(), Diagnostic> {
        let entry = self.add_entry(row)?;
        for field in &row.fields {
            let (heading, added) = match self.sheet.columns.get(field.column) {
                Some(Column::Key | Column::Note) => continue,
                Some(Column::Values { path, is_always_text }) => {
                    (path.as_str(), self.add_field(entry, field, path, *is_always_text))
                }
                None => ("", Err(no_heading(field))),
            };
            if let Err(fault) = added {
                self.faults.push(fault.at(self.sheet.source.cell(&field.cell(heading))));
            }
        }
        Ok(())
    }

    fn add_entry(&mut self, row: &Row) -> Result<NodeId, Diagnostic> {
        let source = &self.sheet.source;
        let Some(key) = self.sheet.columns.key_field(row) else {
            let fault = Diagnostic::error(format!("this row has values, but no `{KEY_HEADING}`"));
            let place = row.fields.first().map(|field| Box::new(source.cell(&field.cell(""))));
            return Err(Diagnostic { place, ..fault.help("give the row a key, or `#` as its key to make it a note") });
        };
        let cell = key.cell(KEY_HEADING);
        if let Some(first) = self.document.get(ROOT, &key.text) {
            let fault = Diagnostic::error(format!("two rows have the key `{}`", excerpt(&key.text)));
            return Err(fault.at(source.cell(&cell)).also(self.document.place(first), "the other row"));
        }
        Ok(self.document.add_from_cell(ROOT, Step::Key(key.text.clone()), empty_table(), cell))
    }

    /// Adds the value of `field` at the dotted `path` in `entry`.
    fn add_field(&mut self, entry: NodeId, field: &Field, path: &str, is_always_text: bool) -> Result<(), Diagnostic> {
        let cell = field.cell(path);
        let mut keys = path.split('.');
        let step = Step::Key(keys.next_back().unwrap_or_default().to_owned());
        let mut table = entry;
        for key in keys {
            table = match self.document.get(table, key) {
                Some(inner) => inner,
                None => self.document.add_from_cell(table, Step::Key(key.to_owned()), empty_table(), cell.clone()),
            };
        }
        if is_always_text {
            self.document.add_from_cell(table, step, Value::Text(field.text.clone()), cell);
        } else if let Some(items) = cell_value::items(&field.text) {
            let holder = self.document.add_from_cell(table, step, empty_holder_of(&items, field)?, cell);
            self.add_items(holder, &items, field, path)?;
        } else {
            let value = cell_value::plain(&field.text, self.sheet.decimal_mark)?;
            self.document.add_from_cell(table, step, value, cell);
        }
        Ok(())
    }

    fn add_items(&mut self, holder: NodeId, items: &[Item<'_>], field: &Field, path: &str) -> Result<(), Diagnostic> {
        for (index, item) in items.iter().enumerate() {
            let step = match item.key {
                Some(key) if self.document.get(holder, key).is_some() => {
                    return Err(Diagnostic::error(format!("`{}` is in this cell twice", excerpt(key))));
                }
                Some(key) => Step::Key(key.to_owned()),
                None => Step::Index(index),
            };
            let value = cell_value::plain(item.value, self.sheet.decimal_mark)?;
            let start = field.bytes.start + item.offset;
            self.document.add_from_cell(holder, step, value, field.cell_at(path, start..start + item.value.len()));
        }
        Ok(())
    }
}

fn empty_table() -> Value {
    Value::Table(IndexMap::new())
}

/// The empty list or the empty table that `items` go into.
fn empty_holder_of(items: &[Item<'_>], field: &Field) -> Result<Value, Diagnostic> {
    if items.iter().all(|item| item.key.is_none()) {
        return Ok(Value::List(Vec::new()));
    }
    if items.iter().all(|item| item.key.is_some()) {
        return Ok(empty_table());
    }
    let fault = Diagnostic::error(format!("`{}` is part list and part table", excerpt(&field.text)));
    Err(fault.help("write a list as `a;b`, a table as `a:1;b:2`, or text in double quotes"))
}

fn no_heading(field: &Field) -> Diagnostic {
    let fault = Diagnostic::error(format!("`{}` is in a column that has no heading", excerpt(&field.text)));
    fault.help(
        "give the column a heading, such as `# notes`, or put quotes round an earlier cell that holds a delimiter",
    )
}
