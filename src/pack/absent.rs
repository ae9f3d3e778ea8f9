//! Some tools write `spells = []` or `label = ""` for a key that has no value. Such a key is read as absent.

use super::document::{Document, NodeId, ROOT, Value};

/// A key whose value is an empty text, list or table.
pub(crate) struct EmptyKey<'a> {
    pub(crate) document: &'a Document,
    /// The table that holds the key.
    pub(crate) table: NodeId,
    /// The keys that lead from the top of the file to the value, without the indices of lists.
    pub(crate) path: &'a [&'a str],
}

/// Says whether an empty value is read as written, either because it means something or because its key is required.
pub(crate) type KeepsEmptyValue = fn(&EmptyKey<'_>) -> bool;

/// Marks each key whose empty value means that the key was left out. A table of nothing but such keys is empty too.
pub(super) fn mark(document: &mut Document, keeps_empty_value: KeepsEmptyValue) {
    let mut search = Search { document, keeps_empty_value, path: Vec::new(), absent: Vec::new() };
    search.visit(ROOT);
    for id in search.absent {
        document.mark_absent(id);
    }
}

struct Search<'a> {
    document: &'a Document,
    keeps_empty_value: KeepsEmptyValue,
    /// The keys that lead to the value being visited.
    path: Vec<&'a str>,
    absent: Vec<NodeId>,
}

impl Search<'_> {
    /// Collects the absent keys inside the value `id`, and returns whether the value is empty.
    fn visit(&mut self, id: NodeId) -> bool {
        match self.document.value(id) {
            Value::Text(text) => text.is_empty(),
            Value::List(items) => {
                for &item in items {
                    self.visit(item);
                }
                items.is_empty()
            }
            Value::Table(_) => self.visit_table(id),
            _ => false,
        }
    }

    fn visit_table(&mut self, table: NodeId) -> bool {
        let document = self.document;
        let mut is_every_key_absent = true;
        for (key, child) in document.entries(table) {
            self.path.push(key);
            let is_empty = self.visit(child);
            if is_empty && !(self.keeps_empty_value)(&EmptyKey { document, table, path: &self.path }) {
                self.absent.push(child);
            } else {
                is_every_key_absent = false;
            }
            self.path.pop();
        }
        is_every_key_absent
    }
}
