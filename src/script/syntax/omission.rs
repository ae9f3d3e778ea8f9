//! Finds the tables of a declaration that hold only constants. They are read at load, and a fight runs the file again
//! only for its functions, so it need not build them.

use std::ops::Range;

use super::syntax::{Expression, Field, Suffix};

/// Where the constant tables within the tables that these calls are given are written.
pub(super) fn constant_tables(calls: &[Suffix]) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    for argument in calls.iter().flat_map(|call| if let Suffix::Call(arguments) = call { &**arguments } else { &[] }) {
        if let Expression::Table(fields) = argument {
            find_constant_tables(fields, &mut found);
        }
    }
    found
}

/// Adds where each outermost constant table among `fields` is written. `true` if every field is constant.
fn find_constant_tables(fields: &[Field], found: &mut Vec<Range<usize>>) -> bool {
    let mut are_constant = true;
    for field in fields {
        let before = found.len();
        are_constant &= match &field.value {
            Expression::Table(inner) if find_constant_tables(inner, found) => {
                found.truncate(before);
                found.push(field.bytes.start as usize..field.bytes.end as usize);
                true
            }
            // `nil`, `true`, `false` or a negative number.
            Expression::Other(parts) => matches!(**parts, [] | [Expression::Number]),
            value => matches!(value, Expression::Number | Expression::Text(_)),
        };
    }
    are_constant
}
