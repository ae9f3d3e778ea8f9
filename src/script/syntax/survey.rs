//! What the parser notices about a file on its way through: the edits to make, and facts for the compiler and `check`.

use std::ops::{Range, RangeInclusive};

use super::lexer::Token;
use super::rewrite::Edits;
use super::tree::{Expression, Field, named_fields};
use super::{Position, SourceError, builtins};

/// The names that the edits and the runtime use for their own ends.
const RESERVED_NAMES: [&str; 7] = ["__loop", "__pairs_loop", "__power", "__write", "__assign", "__site", "__action_id"];

/// Where a table constructor and its named keys are written.
#[derive(Debug)]
pub(in crate::script) struct TableSite {
    pub(in crate::script) position: Position,
    /// Sorted by name, and then by position.
    pub(in crate::script) keys: Vec<(String, Position)>,
    /// The keys that are written as `["text"]`, sorted in the same way.
    bracketed_keys: Vec<(String, Position)>,
}

impl TableSite {
    /// Where `key` is written. The last repeat of a key counts.
    pub(in crate::script) fn position_of(&self, key: &str) -> Option<Position> {
        [&self.keys, &self.bracketed_keys].into_iter().find_map(|keys| {
            let end = keys.partition_point(|(name, _)| name.as_str() <= key);
            keys[..end].last().filter(|(name, _)| name == key).map(|(_, position)| *position)
        })
    }
}

#[derive(Default)]
pub(super) struct Survey {
    pub(super) edits: Edits,
    /// In the order of their opening braces.
    pub(super) tables: Vec<TableSite>,
    /// The first thing that Luau allows and the sandbox does not.
    pub(super) refusal: Option<SourceError>,
    /// The first and last line of each function.
    pub(super) function_lines: Vec<RangeInclusive<usize>>,
    /// Whether the file may use a table, a function or a coroutine as a key.
    pub(super) has_computed_key: bool,
    /// Whether the file assigns to a name that would make Luau inline a function that the sandbox replaces.
    pub(super) assigns_builtin_name: bool,
    /// How many statements and expressions there are.
    pub(super) nodes: usize,
    /// The bytes of the `ipairs(...)` in each `for ... in ipairs(...)`.
    ipairs_loops: Vec<Range<usize>>,
    /// How often the word `ipairs` appears, in a loop or elsewhere.
    ipairs_count: usize,
}

impl Survey {
    /// Call this for every token.
    pub(super) fn note_token(&mut self, token: &Token) {
        match token.text {
            "rawset" => self.has_computed_key = true,
            "ipairs" => self.ipairs_count += 1,
            name if RESERVED_NAMES.contains(&name) => {
                self.refuse(token.position(), format!("the name `{name}` is reserved; choose another"));
            }
            _ => {}
        }
    }

    /// Notes a name that is assigned to.
    pub(super) fn note_assigned(&mut self, name: &str) {
        self.assigns_builtin_name |= builtins::is_unsafe_to_assign(name);
    }

    /// Notes the `key` of `t[key] = value` or of `{ [key] = value }`.
    pub(super) fn note_written_key(&mut self, key: &Expression) {
        self.has_computed_key |= key.may_be_object();
    }

    /// Notes a `for ... in` whose list, at `bytes`, is one call of `ipairs`.
    pub(super) fn note_ipairs_loop(&mut self, bytes: Range<usize>) {
        self.ipairs_loops.push(bytes);
    }

    /// Decides, once the whole file is read, whether the `ipairs` loops go through the sandbox like other loops.
    ///
    /// They are left to Luau if the word `ipairs` appears nowhere else, because it must then be the standard function.
    pub(super) fn settle_ipairs_loops(&mut self, may_inline: bool) {
        let is_standard_ipairs = self.ipairs_count == self.ipairs_loops.len();
        if may_inline && is_standard_ipairs {
            return;
        }
        for bytes in self.ipairs_loops.drain(..) {
            self.edits.wrap_loop_list(bytes);
        }
    }

    /// Notes a table's opening brace, and returns the table's index in `tables`.
    pub(super) fn open_table(&mut self, position: Position) -> usize {
        self.tables.push(TableSite { position, keys: Vec::new(), bracketed_keys: Vec::new() });
        self.tables.len() - 1
    }

    /// Notes the fields of the table whose opening brace is at the offset `brace`.
    pub(super) fn close_table(&mut self, table: usize, brace: usize, fields: &[Field]) {
        let TableSite { keys, bracketed_keys, .. } = &mut self.tables[table];
        bracketed_keys.extend(fields.iter().filter_map(Field::bracketed_key));
        bracketed_keys.sort_by(|(left, _), (right, _)| left.cmp(right));
        for (name, _) in named_fields(fields) {
            keys.push((name.text.to_owned(), name.position()));
        }
        keys.sort_by(|(left, _), (right, _)| left.cmp(right));
        keys.shrink_to_fit();
        self.edits.mark_table(brace, keys.len() > 1);
    }

    /// Only the first refusal is kept.
    pub(super) fn refuse(&mut self, position: Position, message: String) {
        self.refusal.get_or_insert(SourceError { position, message });
    }
}
