//! Puts off long runs of declarations, so that a run of one test of thousands builds only that one.
//!
//! A run becomes `__defer(count, function(__nth) ... end)`, whose function makes declaration number `__nth`, from 0.
//! A statement may join a run only if its one effect is to declare, and if running it later changes nothing.

use std::collections::HashSet;
use std::ops::Range;

use super::tree::{Expression, Statement, Suffix};

/// A shorter run costs too little to be worth deferring.
const MIN_RUN: usize = 32;
/// Scripts are free to use these names, and a file that does is not deferred.
const INSERTED_NAMES: [&str; 2] = ["__defer", "__nth"];

/// A top-level call of a declaring function, with no call in its arguments.
struct Candidate<'a> {
    /// The statement's number among the top-level statements.
    number: usize,
    bytes: Range<usize>,
    /// The declaring function and the locals that the call reads. Nothing may assign to any of these names.
    names: Vec<&'a str>,
}

#[derive(Default)]
pub(super) struct Deferral<'a> {
    /// The declaring functions.
    functions: &'a [&'a str],
    statement_count: usize,
    top_level_locals: HashSet<&'a str>,
    /// The names that are assigned to, in any scope.
    assigned: HashSet<&'a str>,
    candidates: Vec<Candidate<'a>>,
}

impl<'a> Deferral<'a> {
    pub(super) fn new(text: &str, functions: &'a [&'a str]) -> Self {
        let functions = if INSERTED_NAMES.iter().any(|name| text.contains(name)) { &[] } else { functions };
        Deferral { functions, ..Deferral::default() }
    }

    pub(super) fn add_assigned(&mut self, name: &'a str) {
        self.assigned.insert(name);
    }

    pub(super) fn add_top_level(&mut self, statement: Option<&Statement<'a>>, bytes: Range<usize>) {
        self.statement_count += 1;
        match statement {
            Some(Statement::Local { names, .. }) => self.top_level_locals.extend(names),
            Some(Statement::LocalFunction { name, .. }) => {
                self.top_level_locals.insert(name);
            }
            Some(Statement::Evaluate(Expression::Chain(head, suffixes))) => {
                let Some(names) = self.names_in_declaration(head, suffixes) else { return };
                self.candidates.push(Candidate { number: self.statement_count, bytes, names });
            }
            _ => {}
        }
    }

    /// The names that a call reads. `None` unless the call is a declaration that may be deferred.
    fn names_in_declaration(&self, head: &Expression<'a>, suffixes: &[Suffix<'a>]) -> Option<Vec<&'a str>> {
        let Expression::Name(function) = head else { return None };
        if !self.functions.contains(&function.text) || self.top_level_locals.contains(function.text) {
            return None;
        }
        let mut names = vec![function.text];
        for suffix in suffixes {
            let Suffix::Call(arguments) = suffix else { return None };
            if !arguments.iter().all(|argument| self.is_inert(argument, &mut names)) {
                return None;
            }
        }
        Some(names)
    }

    /// Whether evaluating `expression` runs no script code and reads only top-level locals, which are added to `names`.
    fn is_inert(&self, expression: &Expression<'a>, names: &mut Vec<&'a str>) -> bool {
        match expression {
            Expression::Number | Expression::Constant | Expression::Text(_) | Expression::Function(_) => true,
            Expression::Name(name) => {
                names.push(name.text);
                self.top_level_locals.contains(name.text)
            }
            Expression::Table(fields) => fields.iter().all(|field| self.is_inert(&field.value, names)),
            Expression::Unary(operand) => self.is_inert_operand(operand, names),
            Expression::Binary(operands) => operands.iter().all(|operand| self.is_inert_operand(operand, names)),
            Expression::Template(parts) | Expression::Other(parts) => {
                parts.iter().all(|part| self.is_inert_operand(part, names))
            }
            Expression::Varargs | Expression::Chain(..) | Expression::Equality(_) | Expression::Logic(_) => false,
        }
    }

    /// A local is no inert operand, because an operator on a local may run a metamethod.
    fn is_inert_operand(&self, operand: &Expression<'a>, names: &mut Vec<&'a str>) -> bool {
        !matches!(operand, Expression::Name(_)) && self.is_inert(operand, names)
    }

    /// Drops each candidate that reads a name which is assigned to. Call this once the whole file has been read.
    pub(super) fn drop_unsafe_candidates(&mut self) {
        self.candidates.retain(|candidate| !candidate.names.iter().any(|name| self.assigned.contains(name)));
    }

    /// Each text to insert, with its offset, in order.
    pub(super) fn insertions(&self) -> Vec<(usize, String)> {
        let mut insertions = Vec::new();
        for run in self.candidates.chunk_by(|earlier, later| earlier.number + 1 == later.number) {
            if run.len() < MIN_RUN {
                continue;
            }
            let start = run[0].bytes.start;
            let end = run[run.len() - 1].bytes.end;
            insertions.push((start, format!(" __defer({},function(__nth) ", run.len())));
            insert_binary_search(run, 0, end, &mut insertions);
            insertions.push((end, " end) ".to_owned()));
        }
        insertions
    }
}

/// Wraps `run` in nested `if`s that pick declaration `__nth`. The run begins with declaration number `first`, and ends
/// at the offset `end`.
fn insert_binary_search(run: &[Candidate], first: usize, end: usize, insertions: &mut Vec<(usize, String)>) {
    if run.len() < 2 {
        return;
    }
    let (low_half, high_half) = run.split_at(run.len() / 2);
    let first_of_high_half = first + low_half.len();
    let middle = high_half[0].bytes.start;
    insertions.push((low_half[0].bytes.start, format!(" if __nth<{first_of_high_half} then ")));
    insert_binary_search(low_half, first, middle, insertions);
    insertions.push((middle, " else ".to_owned()));
    insert_binary_search(high_half, first_of_high_half, end, insertions);
    insertions.push((end, " end ".to_owned()));
}
