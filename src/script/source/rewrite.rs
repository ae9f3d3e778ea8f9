//! Edits that make a file deterministic, keeping every line where it was.
//!
//! Luau iterates a bare table in address order and leaves `^` to the machine's C library, and neither can be
//! overridden, so both are routed through the sandbox.

use full_moon::ast::{BinOp, CompoundAssignment, CompoundOp, Expression, Field, GenericFor, TableConstructor};
use full_moon::node::Node;
use full_moon::tokenizer::{Token, TokenType};
use full_moon::visitors::Visitor;

use super::{Position, SourceError};

const RESERVED_NAMES: [&str; 4] = ["__loop", "__power", "__site", "__deed"];

/// Where a table constructor and its named keys are written.
#[derive(Debug)]
pub(in crate::script) struct TableSite {
    pub(in crate::script) position: Position,
    pub(in crate::script) keys: Vec<(String, Position)>,
}

struct Edit {
    at: usize,
    removed: usize,
    text: String,
    is_mark: bool,
}

pub(super) struct Rewriter {
    first_site: u64,
    edits: Vec<Edit>,
    pub(super) tables: Vec<TableSite>,
    pub(super) refusal: Option<SourceError>,
}

fn start(node: &impl Node) -> usize {
    node.start_position().map_or(0, |at| at.bytes())
}

fn end(node: &impl Node) -> usize {
    node.end_position().map_or(0, |at| at.bytes())
}

impl Rewriter {
    pub(super) fn new(first_site: u64) -> Self {
        Rewriter { first_site, edits: Vec::new(), tables: Vec::new(), refusal: None }
    }

    fn replace(&mut self, at: usize, removed: usize, text: &str) {
        self.edits.push(Edit { at, removed, text: text.to_owned(), is_mark: false });
    }

    fn refuse(&mut self, position: Position, message: String) {
        self.refusal.get_or_insert(SourceError { position, message });
    }

    pub(super) fn apply(&mut self, text: &str, with_marks: bool) -> String {
        self.edits.sort_by_key(|edit| (edit.at, edit.removed));
        let mut result = String::with_capacity(text.len());
        let mut copied = 0;
        for edit in self.edits.iter().filter(|edit| with_marks || !edit.is_mark) {
            result.push_str(text.get(copied..edit.at).unwrap_or_default());
            result.push_str(&edit.text);
            copied = edit.at + edit.removed;
        }
        result + text.get(copied..).unwrap_or_default()
    }
}

impl Visitor for Rewriter {
    fn visit_generic_for(&mut self, node: &GenericFor) {
        self.replace(end(node.in_token()), 0, " __loop(");
        self.replace(start(node.do_token()), 0, ") ");
    }

    fn visit_expression(&mut self, node: &Expression) {
        if let Expression::BinaryOperator { lhs, binop: BinOp::Caret(caret), rhs } = node {
            // A bracket keeps a call or `...` to one value, as the operator does.
            self.replace(start(&**lhs), 0, " __power(");
            self.replace(start(caret), 1, ",(");
            let last = rhs.tokens().filter_map(|token| token.end_position()).map(|at| at.bytes()).max();
            self.replace(last.unwrap_or(0), 0, "))");
        }
    }

    fn visit_compound_assignment(&mut self, node: &CompoundAssignment) {
        if matches!(node.compound_operator(), CompoundOp::CaretEqual(_)) {
            self.refuse(Position::of(node), "`^=` is not supported; write `a = a ^ b`".to_owned());
        }
    }

    fn visit_identifier(&mut self, token: &Token) {
        if let TokenType::Identifier { identifier } = token.token_type()
            && RESERVED_NAMES.contains(&identifier.as_str())
        {
            let at = token.start_position();
            let position = Position { line: at.line(), column: Some(at.character()) };
            self.refuse(position, format!("the name `{identifier}` is reserved; choose another"));
        }
    }

    fn visit_table_constructor(&mut self, node: &TableConstructor) {
        let opening = node.braces().tokens().0;
        let site = self.first_site + self.tables.len() as u64;
        self.edits.push(Edit { at: end(opening), removed: 0, text: format!("__site={site},"), is_mark: true });
        let keys = node.fields().iter().filter_map(|field| match field {
            Field::NameKey { key, .. } => Some((key.token().to_string(), Position::of(key))),
            _ => None,
        });
        self.tables.push(TableSite { position: Position::of(opening), keys: keys.collect() });
    }
}
