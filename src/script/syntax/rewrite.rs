//! Edits that make a file deterministic, keeping every line where it was.
//!
//! Luau iterates a bare table in address order and leaves `^` to the machine's C library, and neither can be
//! overridden, so both are routed through the sandbox.

use std::ops::{Range, RangeInclusive};

use super::lexer::Token;
use super::{Position, SourceError, builtins};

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
    /// It takes the place of the `^`.
    Caret,
    EndStatement,
    /// A place in `Edits::deferring`.
    Defer(u32),
    /// `false` takes the place of the table that ends at this offset.
    Omit(u32),
}

#[derive(Default)]
pub(super) struct Edits {
    /// Each with its offset in bytes.
    list: Vec<(u32, Edit)>,
    deferring: Vec<String>,
}

/// Which edits to make beside those for determinism.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Plain,
    /// Long runs of declarations are put off, and their constant tables left out.
    Deferred,
    /// Tables are marked with this number and the following ones.
    Marked(u64),
}

/// A file in each [`Form`] that differs from the plain one.
pub(super) struct Texts {
    pub(super) plain: String,
    pub(super) deferred: Option<String>,
    pub(super) marked: Option<String>,
}

#[derive(Default)]
pub(super) struct Rewrite {
    pub(super) edits: Edits,
    pub(super) tables: Vec<TableSite>,
    /// The first thing that Luau allows and the sandbox does not.
    pub(super) refusal: Option<SourceError>,
    pub(super) function_lines: Vec<RangeInclusive<usize>>,
    pub(super) has_computed_key: bool,
    pub(super) assigns_builtin_name: bool,
    /// Where the list of each `for ... in ipairs(...)` begins and ends.
    list_loops: Vec<(usize, usize)>,
    ipairs_mentions: usize,
    /// How many statements and expressions there are.
    pub(super) nodes: usize,
}

impl Rewrite {
    /// Notes the list of a `for ... in`.
    pub(super) fn iteration(&mut self, start: usize, end: usize) {
        self.edits.add([(start, Edit::OpenLoop), (end, Edit::CloseLoop)]);
    }

    /// Notes a list that is one call of `ipairs`.
    pub(super) fn list_iteration(&mut self, start: usize, end: usize) {
        self.list_loops.push((start, end));
    }

    /// Leaves the `ipairs` loops to Luau if that name is used for nothing else, and so must be the standard function.
    pub(super) fn settle_list_loops(&mut self, may_inline: bool) {
        let loops = std::mem::take(&mut self.list_loops);
        if !may_inline || self.ipairs_mentions != loops.len() {
            loops.into_iter().for_each(|(start, end)| self.iteration(start, end));
        }
    }

    pub(super) fn note_assigned(&mut self, name: &str) {
        self.assigns_builtin_name |= builtins::is_unsafe_to_assign(name);
    }

    pub(super) fn power(&mut self, start: usize, caret: usize, end: usize) {
        self.edits.add([(start, Edit::OpenPower), (caret, Edit::Caret), (end, Edit::ClosePower)]);
    }

    /// Keeps the `(` after `a ^ 2`, which begins a statement, from calling the power.
    pub(super) fn end_statement(&mut self, end: usize) {
        self.edits.add([(end, Edit::EndStatement)]);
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
        self.edits.add([(brace + 1, Edit::Mark { has_key_order: keys.len() > 1 })]);
    }

    pub(super) fn check_name(&mut self, token: &Token) {
        self.has_computed_key |= token.text == "rawset";
        self.ipairs_mentions += usize::from(token.text == "ipairs");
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
    /// A file is far smaller than 4 GiB.
    fn add(&mut self, edits: impl IntoIterator<Item = (usize, Edit)>) {
        self.list.extend(edits.into_iter().map(|(at, edit)| (at as u32, edit)));
    }

    pub(super) fn defer(&mut self, insertions: Vec<(usize, String)>) {
        for (at, text) in insertions {
            self.add([(at, Edit::Defer(self.deferring.len() as u32))]);
            self.deferring.push(text);
        }
    }

    pub(super) fn omit(&mut self, tables: impl Iterator<Item = Range<usize>>) {
        self.add(tables.map(|bytes| (bytes.start, Edit::Omit(bytes.end as u32))));
    }

    pub(super) fn apply_all(mut self, text: &str, first_site: u64) -> Texts {
        self.list.sort_unstable();
        let plain = self.apply(text, Form::Plain);
        let unless_plain = |form| Some(self.apply(text, form)).filter(|edited| *edited != plain);
        Texts { deferred: unless_plain(Form::Deferred), marked: unless_plain(Form::Marked(first_site)), plain }
    }

    fn apply(&self, text: &str, form: Form) -> String {
        let first_site = if let Form::Marked(site) = form { Some(site) } else { None };
        let tables = self.list.iter().filter(|(_, edit)| matches!(edit, Edit::Mark { .. })).count();
        let middle = MAX_MARKS_PER_END..tables.saturating_sub(MAX_MARKS_PER_END);
        let mut sites = (0..).map_while(|table| Some((first_site? + table as u64, middle.contains(&table))));
        let mut result = String::with_capacity(text.len());
        let mut copied = 0;
        for &(at, edit) in &self.list {
            let at = at as usize;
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
                Edit::Caret => result.push(','),
                Edit::ClosePower => result.push(')'),
                Edit::EndStatement if !result.ends_with(';') => result.push(';'),
                Edit::Defer(place) if form == Form::Deferred => result.push_str(&self.deferring[place as usize]),
                Edit::Omit(end) if form == Form::Deferred => {
                    copied = end as usize;
                    result.push_str("false");
                    result.extend(text[at..copied].matches('\n'));
                }
                Edit::EndStatement | Edit::Defer(_) | Edit::Omit(_) => {}
            }
            copied = copied.max(at + usize::from(edit == Edit::Caret));
        }
        result + text.get(copied..).unwrap_or_default()
    }
}
