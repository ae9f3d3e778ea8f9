//! Puts off long runs of declarations, so that a fight with one boss of thousands, or one test, builds only that one.
//!
//! A run becomes `__defer(count, function(__nth) ... end)`, whose function makes declaration number `__nth`, from 0.
//! A statement may join a run only if it does the same whenever it is made, and does nothing else.

use std::collections::HashSet;
use std::ops::Range;

use super::omission;
use super::syntax::{Expression, Statement, Suffix};

/// A shorter run costs little.
const MIN_RUN: usize = 32;
/// These are not reserved, so a file that has either is left as it is.
const NAMES: [&str; 2] = ["__defer", "__nth"];

/// A top-level call of a declaring function, with no call in its arguments.
struct Candidate<'a> {
    /// Its place among the top-level statements.
    place: usize,
    bytes: Range<usize>,
    /// The declaring function and the locals that it reads. Nothing may assign to them.
    names: Vec<&'a str>,
    constant_tables: Vec<Range<usize>>,
}

#[derive(Default)]
pub(super) struct Deferral<'a> {
    functions: &'a [&'a str],
    statements: usize,
    top_level_locals: HashSet<&'a str>,
    /// In any scope.
    assigned: HashSet<&'a str>,
    candidates: Vec<Candidate<'a>>,
}

impl<'a> Deferral<'a> {
    pub(super) fn new(text: &str, functions: &'a [&'a str]) -> Self {
        let functions = if NAMES.iter().any(|name| text.contains(name)) { &[] } else { functions };
        Deferral { functions, ..Deferral::default() }
    }

    pub(super) fn add_assigned(&mut self, name: &'a str) {
        self.assigned.insert(name);
    }

    pub(super) fn add_top_level(&mut self, statement: Option<&Statement<'a>>, bytes: Range<usize>) {
        self.statements += 1;
        match statement {
            Some(Statement::Local { names, .. }) => self.top_level_locals.extend(names),
            Some(Statement::LocalFunction { name, .. }) => _ = self.top_level_locals.insert(name),
            Some(Statement::Evaluate(Expression::Chain(head, suffixes))) => {
                let Some(names) = self.names_in_declaration(head, suffixes) else { return };
                let constant_tables = omission::constant_tables(suffixes);
                self.candidates.push(Candidate { place: self.statements, bytes, names, constant_tables });
            }
            _ => {}
        }
    }

    fn names_in_declaration(&self, head: &Expression<'a>, suffixes: &[Suffix<'a>]) -> Option<Vec<&'a str>> {
        let Expression::Name(function) = head else { return None };
        if !self.functions.contains(&function.text) || self.top_level_locals.contains(function.text) {
            return None;
        }
        let mut names = vec![function.text];
        let is_inert = suffixes.iter().all(|suffix| match suffix {
            Suffix::Call(arguments) => arguments.iter().all(|argument| self.is_inert(argument, &mut names)),
            _ => false,
        });
        is_inert.then_some(names)
    }

    /// Whether evaluating it runs no code of the script's, and reads nothing but the locals that it adds to `names`.
    fn is_inert(&self, expression: &Expression<'a>, names: &mut Vec<&'a str>) -> bool {
        match expression {
            Expression::Number | Expression::Text(_) | Expression::Function(_) => true,
            Expression::Name(name) => {
                names.push(name.text);
                self.top_level_locals.contains(name.text)
            }
            Expression::Table(fields) => fields.iter().all(|field| self.is_inert(&field.value, names)),
            // An operator on a local may run a metamethod.
            Expression::Other(parts) => {
                parts.iter().all(|part| !matches!(part, Expression::Name(_)) && self.is_inert(part, names))
            }
            Expression::Varargs | Expression::Chain(..) | Expression::Equality(_) | Expression::Logic(_) => false,
        }
    }

    /// Call it once the whole file has been read.
    pub(super) fn drop_unsafe_candidates(&mut self) {
        self.candidates.retain(|candidate| !candidate.names.iter().any(|name| self.assigned.contains(name)));
    }

    pub(super) fn constant_tables(self) -> impl Iterator<Item = Range<usize>> {
        self.candidates.into_iter().flat_map(|candidate| candidate.constant_tables)
    }

    /// The text to insert, with its offsets, in order.
    pub(super) fn insertions(&self) -> Vec<(usize, String)> {
        let mut insertions = Vec::new();
        for run in self.candidates.chunk_by(|a, b| a.place + 1 == b.place).filter(|run| run.len() >= MIN_RUN) {
            insertions.push((run[0].bytes.start, format!(" __defer({},function(__nth) ", run.len())));
            let end = run[run.len() - 1].bytes.end;
            branch(run, 0, end, &mut insertions);
            insertions.push((end, " end) ".to_owned()));
        }
        insertions
    }
}

/// Makes a binary search of `run`, which begins with declaration number `first` and ends at the offset `end`.
fn branch(run: &[Candidate], first: usize, end: usize, insertions: &mut Vec<(usize, String)>) {
    let (low, high) = run.split_at(run.len() / 2);
    let ([start, ..], [middle, ..]) = (low, high) else { return };
    insertions.push((start.bytes.start, format!(" if __nth<{} then ", first + low.len())));
    branch(low, first, middle.bytes.start, insertions);
    insertions.push((middle.bytes.start, " else ".to_owned()));
    branch(high, first + low.len(), end, insertions);
    insertions.push((end, " end ".to_owned()));
}
