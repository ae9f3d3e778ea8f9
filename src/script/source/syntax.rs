//! Small questions about a syntax tree.

use full_moon::ast::{Expression, Field, FunctionArgs, TableConstructor};
use full_moon::tokenizer::{TokenReference, TokenType};

pub(super) fn name_of(token: &TokenReference) -> String {
    token.token().to_string()
}

/// The text of a string that has no escapes.
pub(super) fn literal(token: &TokenReference) -> Option<&str> {
    match token.token_type() {
        TokenType::StringLiteral { literal, .. } if !literal.contains('\\') => Some(literal),
        _ => None,
    }
}

pub(super) enum Argument<'a> {
    Text(&'a TokenReference),
    Table(&'a TableConstructor),
    Other(&'a Expression),
}

impl<'a> Argument<'a> {
    fn of(expression: &'a Expression) -> Self {
        match expression {
            Expression::String(token) => Argument::Text(token),
            Expression::TableConstructor(table) => Argument::Table(table),
            other => Argument::Other(other),
        }
    }

    pub(super) fn first(arguments: &'a FunctionArgs) -> Option<Self> {
        match arguments {
            FunctionArgs::Parentheses { arguments, .. } => arguments.iter().next().map(Argument::of),
            FunctionArgs::String(token) => Some(Argument::Text(token)),
            FunctionArgs::TableConstructor(table) => Some(Argument::Table(table)),
            _ => None,
        }
    }

    pub(super) fn is_constant(&self) -> bool {
        matches!(self, Argument::Text(_) | Argument::Table(_) | Argument::Other(Expression::Number(_)))
    }
}

pub(super) fn named_fields(table: &TableConstructor) -> impl Iterator<Item = (&TokenReference, &Expression)> {
    table.fields().iter().filter_map(|field| match field {
        Field::NameKey { key, value, .. } => Some((key, &**value)),
        _ => None,
    })
}
