//! Edits to a file's text. Every line stays where it was.
//!
//! Luau iterates a bare table in address order and leaves `^` to the machine's C library. Neither can be overridden,
//! so edits route both through the sandbox. Other edits put a barrier before each write, mark tables for the load,
//! and put off tests.

use std::ops::Range;

/// A mark costs Luau's compiler about 2 KB, so only this many tables at each end of a file are sure to get one.
const MAX_MARKS_PER_END: usize = 5000;

/// Edits at one offset are made in the order of these variants.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Edit {
    /// Inserts `__site = N,` after a table's opening brace.
    Mark {
        has_key_order: bool,
    },
    /// Inserts the start of a call of `__assign`, which is at this index of `Edits::texts`.
    OpenAssign(u32),
    CloseAssign,
    /// Inserts `__loop(`.
    OpenLoop,
    CloseLoop,
    /// Inserts `__pairs_loop(`.
    OpenPairs,
    ClosePairs,
    /// Inserts `__power(`.
    OpenPower,
    ClosePower,
    /// Replaces `^` with a comma.
    Caret,
    /// Inserts `;`.
    EndStatement,
    /// Inserts the text at this index of `Edits::texts`, in the deferred form only.
    Defer(u32),
    /// Inserts the statement at this index of `Edits::texts`.
    Barrier(u32),
    /// Inserts `__write(`.
    OpenWrite,
    CloseWrite,
}

#[derive(Default)]
pub(super) struct Edits {
    /// Each edit with its offset in bytes. A file is far smaller than 4 GiB.
    list: Vec<(u32, Edit)>,
    texts: Vec<String>,
}

/// Which edits to make beside those for determinism.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Plain,
    /// Long runs of declarations are put off.
    Deferred,
    /// Tables are marked with `first_site` and the numbers after it.
    Marked {
        first_site: u64,
    },
}

/// A file in each [`Form`]. A form that does not differ from the plain one is `None`.
pub(super) struct Texts {
    pub(super) plain: String,
    pub(super) deferred: Option<String>,
    pub(super) marked: Option<String>,
}

impl Edits {
    fn add(&mut self, offset: usize, edit: Edit) {
        self.list.push((offset as u32, edit));
    }

    /// Turns `for k, v in LIST do` into `for k, v in __loop(LIST) do`.
    pub(super) fn wrap_loop_list(&mut self, list: Range<usize>) {
        self.add(list.start, Edit::OpenLoop);
        self.add(list.end, Edit::CloseLoop);
    }

    /// Turns the `pairs` of `for k, v in pairs(t) do` into `__pairs_loop(pairs)`.
    pub(super) fn wrap_looped_pairs(&mut self, name: Range<usize>) {
        self.add(name.start, Edit::OpenPairs);
        self.add(name.end, Edit::ClosePairs);
    }

    /// Turns `a ^ b` into `__power(a, b)`.
    pub(super) fn wrap_power(&mut self, power: Range<usize>, caret: usize) {
        self.add(power.start, Edit::OpenPower);
        self.add(caret, Edit::Caret);
        self.add(power.end, Edit::ClosePower);
    }

    /// Inserts `;`, so that a `(` that begins the statement after `a ^ 2` does not call `__power(a, 2)`.
    pub(super) fn end_statement(&mut self, end: usize) {
        self.add(end, Edit::EndStatement);
    }

    /// `has_key_order` says that the table has several named keys, whose written order the mark preserves.
    pub(super) fn mark_table(&mut self, brace: usize, has_key_order: bool) {
        self.add(brace + 1, Edit::Mark { has_key_order });
    }

    /// Inserts each text at its offset, in the deferred form only.
    pub(super) fn defer(&mut self, insertions: Vec<(usize, String)>) {
        for (offset, text) in insertions {
            self.add(offset, Edit::Defer(self.texts.len() as u32));
            self.texts.push(text);
        }
    }

    /// Turns `TABLE.key = value` into `__write(TABLE).key = value`.
    pub(super) fn wrap_written_table(&mut self, table: Range<usize>) {
        self.add(table.start, Edit::OpenWrite);
        self.add(table.end, Edit::CloseWrite);
    }

    /// Puts a barrier before `function PATH.name()`, where no call may stand in place of the path.
    pub(super) fn guard_table(&mut self, statement_start: usize, path: &str) {
        self.add_barrier(statement_start, format!(" __write({path});"));
    }

    /// Turns `name = VALUES` into `name = __assign(function() return name end, VALUES)`, for a global or a local of an
    /// outer function. The runtime finds the variable through that function, which never runs.
    pub(super) fn wrap_assigned_values(&mut self, values: Range<usize>, name: &str) {
        self.add(values.start, Edit::OpenAssign(self.texts.len() as u32));
        self.texts.push(format!(" __assign(function() return {name} end,"));
        self.add(values.end, Edit::CloseAssign);
    }

    /// Puts a barrier before `function name()`, which has no values to wrap.
    pub(super) fn guard_variable(&mut self, statement_start: usize, name: &str) {
        self.add_barrier(statement_start, format!(" __assign(function() return {name} end);"));
    }

    fn add_barrier(&mut self, statement_start: usize, barrier: String) {
        self.add(statement_start, Edit::Barrier(self.texts.len() as u32));
        self.texts.push(barrier);
    }

    pub(super) fn apply_all(mut self, text: &str, first_site: u64) -> Texts {
        self.list.sort_unstable();
        let plain = self.apply(text, Form::Plain);
        let apply_unless_plain = |form| {
            let edited = self.apply(text, form);
            if edited == plain { None } else { Some(edited) }
        };
        let deferred = apply_unless_plain(Form::Deferred);
        let marked = apply_unless_plain(Form::Marked { first_site });
        Texts { plain, deferred, marked }
    }

    fn apply(&self, text: &str, form: Form) -> String {
        let table_count = self.list.iter().filter(|(_, edit)| matches!(edit, Edit::Mark { .. })).count();
        let middle_tables = MAX_MARKS_PER_END..table_count.saturating_sub(MAX_MARKS_PER_END);
        let mut table = 0;
        let mut edited = String::with_capacity(text.len());
        // The offset in `text` up to which everything has been copied or replaced.
        let mut done = 0;
        for &(offset, edit) in &self.list {
            let offset = offset as usize;
            if offset > done {
                edited.push_str(&text[done..offset]);
                done = offset;
            }
            match edit {
                Edit::Mark { has_key_order } => {
                    if let Form::Marked { first_site } = form {
                        let site = first_site + table as u64;
                        edited.push_str(&mark(site, middle_tables.contains(&table), has_key_order));
                    }
                    table += 1;
                }
                Edit::OpenLoop => edited.push_str(" __loop("),
                Edit::CloseLoop => edited.push_str(") "),
                Edit::OpenPower => edited.push_str(" __power("),
                Edit::Caret => {
                    edited.push(',');
                    done = done.max(offset + 1);
                }
                Edit::ClosePower => edited.push(')'),
                Edit::EndStatement if !edited.ends_with(';') => edited.push(';'),
                Edit::Defer(index) if form == Form::Deferred => edited.push_str(&self.texts[index as usize]),
                Edit::Barrier(index) | Edit::OpenAssign(index) => edited.push_str(&self.texts[index as usize]),
                Edit::OpenWrite => edited.push_str(" __write("),
                Edit::OpenPairs => edited.push_str(" __pairs_loop("),
                Edit::CloseWrite | Edit::ClosePairs | Edit::CloseAssign => edited.push(')'),
                Edit::EndStatement | Edit::Defer(_) => {}
            }
        }
        edited.push_str(&text[done..]);
        edited
    }
}

/// The field that marks a table. In the middle of a huge file, a table is marked only if the order of its keys
/// depends on the mark, and in a spelling for which Luau builds no costly template.
fn mark(site: u64, is_in_middle: bool, has_key_order: bool) -> String {
    if !is_in_middle {
        format!("__site={site},")
    } else if has_key_order {
        format!("[\"__site\"]={site},")
    } else {
        String::new()
    }
}
