//! Finds the tables of a declaration that hold only constants.
//!
//! Such tables are read at load. A fight runs the file again only for its functions, so a fight need not build them.

use std::ops::Range;

use super::tree::{Expression, Field, Suffix};

/// The bytes of each constant table that is nested in a table argument of these calls.
pub(super) fn constant_tables(calls: &[Suffix]) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    for call in calls {
        let Suffix::Call(arguments) = call else { continue };
        for argument in arguments {
            if let Expression::Table(fields) = argument {
                find_constant_tables(fields, &mut found);
            }
        }
    }
    found
}

/// Adds the bytes of each outermost constant table among `fields`. Returns whether every field is constant.
fn find_constant_tables(fields: &[Field], found: &mut Vec<Range<usize>>) -> bool {
    let mut are_all_constant = true;
    for field in fields {
        let Expression::Table(inner_fields) = &field.value else {
            are_all_constant &= is_literal(&field.value);
            continue;
        };
        let found_before = found.len();
        if find_constant_tables(inner_fields, found) {
            // This table covers the tables that were found inside it.
            found.truncate(found_before);
            found.push(field.bytes.start as usize..field.bytes.end as usize);
        } else {
            are_all_constant = false;
        }
    }
    are_all_constant
}

fn is_literal(value: &Expression) -> bool {
    match value {
        Expression::Number | Expression::Text(_) | Expression::Constant => true,
        // A negative number.
        Expression::Unary(operand) => matches!(**operand, Expression::Number),
        _ => false,
    }
}
