//! Edits that make a file deterministic, keeping every line where it was.
//!
//! Luau iterates a bare table in address order and leaves `^` to the machine's C library, and neither can be
//! overridden, so both are routed through the sandbox.

use super::lexer::Token;
use super::{Position, SourceError};

const RESERVED_NAMES: [&str; 4] = ["__loop", "__power", "__site", "__deed"];
/// A mark costs Luau's compiler about 2 KB. Between this many tables at each end of a file, a table is marked only if
/// it has keys to keep in their written order, and in a spelling for which Luau builds no template.
const MAX_MARKS_PER_END: usize = 5000;

/// Where a table constructor and its named keys are written.
#[derive(Debug)]
pub(in crate::script) struct TableSite {
    pub(in crate::script) position: Position,
    pub(in crate::script) keys: Vec<(String, Position)>,
}

/// Edits at one offset are made in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Edit {
    Mark {
        has_key_order: bool,
    },
    OpenLoop,
    CloseLoop,
    OpenPower,
    ClosePower,
    /// The only edit that removes anything: the `^`.
    Caret,
}

/// Each edit with its offset in bytes.
#[derive(Default)]
pub(super) struct Edits(Vec<(usize, Edit)>);

#[derive(Default)]
pub(super) struct Rewrite {
    pub(super) edits: Edits,
    pub(super) tables: Vec<TableSite>,
    /// The first thing that Luau allows and the sandbox does not.
    pub(super) refusal: Option<SourceError>,
}

impl Rewrite {
    /// Notes the list of a `for ... in`.
    pub(super) fn iteration(&mut self, start: usize, end: usize) {
        self.edits.0.extend([(start, Edit::OpenLoop), (end, Edit::CloseLoop)]);
    }

    pub(super) fn power(&mut self, start: usize, caret: usize, end: usize) {
        self.edits.0.extend([(start, Edit::OpenPower), (caret, Edit::Caret), (end, Edit::ClosePower)]);
    }

    /// Gives the table's place in `tables`.
    pub(super) fn open_table(&mut self, position: Position) -> usize {
        self.tables.push(TableSite { position, keys: Vec::new() });
        self.tables.len() - 1
    }

    pub(super) fn close_table<'a>(&mut self, table: usize, brace: usize, names: impl Iterator<Item = &'a Token<'a>>) {
        let keys = &mut self.tables[table].keys;
        keys.extend(names.map(|name| (name.text.to_owned(), name.position())));
        keys.shrink_to_fit();
        self.edits.0.push((brace + 1, Edit::Mark { has_key_order: keys.len() > 1 }));
    }

    pub(super) fn check_name(&mut self, token: &Token) {
        if RESERVED_NAMES.contains(&token.text) {
            self.refuse(token.position(), format!("the name `{}` is reserved; choose another", token.text));
        }
    }

    pub(super) fn check_assignment(&mut self, operator: &str, position: Position) {
        if operator == "^=" {
            self.refuse(position, "`^=` is not supported; write `a = a ^ b`".to_owned());
        }
    }

    fn refuse(&mut self, position: Position, message: String) {
        self.refusal.get_or_insert(SourceError { position, message });
    }
}

impl Edits {
    /// The edited text. With a `first_site`, its tables are marked with that number and the following ones.
    pub(super) fn apply(&mut self, text: &str, first_site: Option<u64>) -> String {
        self.0.sort_unstable();
        let tables = self.0.iter().filter(|(_, edit)| matches!(edit, Edit::Mark { .. })).count();
        let middle = MAX_MARKS_PER_END..tables.saturating_sub(MAX_MARKS_PER_END);
        let mut sites = (0..).map_while(|table| Some((first_site? + table as u64, middle.contains(&table))));
        let mut result = String::with_capacity(text.len());
        let mut copied = 0;
        for &(at, edit) in &self.0 {
            result.push_str(text.get(copied..at).unwrap_or_default());
            match edit {
                Edit::Mark { has_key_order } => match sites.next() {
                    Some((site, false)) => result.push_str(&format!("__site={site},")),
                    Some((site, true)) if has_key_order => result.push_str(&format!("[\"__site\"]={site},")),
                    _ => {}
                },
                Edit::OpenLoop => result.push_str(" __loop("),
                Edit::CloseLoop => result.push_str(") "),
                Edit::OpenPower => result.push_str(" __power("),
                // A bracket keeps a call or `...` to one value, as the operator does.
                Edit::Caret => result.push_str(",("),
                Edit::ClosePower => result.push_str("))"),
            }
            copied = at + usize::from(edit == Edit::Caret);
        }
        result + text.get(copied..).unwrap_or_default()
    }
}
