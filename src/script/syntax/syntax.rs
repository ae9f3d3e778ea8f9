//! A syntax tree with only what finding mentions needs: names, strings, scopes and calls.

use std::ops::Range;

use super::lexer::Token;

pub(super) type Block<'a> = Box<[Statement<'a>]>;
pub(super) type Expressions<'a> = Box<[Expression<'a>]>;
pub(super) type Names<'a> = Box<[&'a str]>;

pub(super) enum Statement<'a> {
    /// A call, or the condition of an `if` or a `while`.
    Evaluate(Expression<'a>),
    /// A block with a scope of its own. The condition of a `repeat` is its last statement.
    Scope(Block<'a>),
    Local {
        names: Names<'a>,
        values: Expressions<'a>,
        is_const: bool,
    },
    LocalFunction {
        name: &'a str,
        function: Box<Function<'a>>,
        is_const: bool,
    },
    /// `function name()`, or `function name.member()`.
    Function {
        name: Token<'a>,
        is_member: bool,
        function: Box<Function<'a>>,
    },
    Assign {
        targets: Expressions<'a>,
        values: Expressions<'a>,
        is_compound: bool,
    },
    For {
        names: Names<'a>,
        values: Expressions<'a>,
        body: Block<'a>,
    },
    Return(Expressions<'a>),
}

pub(super) enum Expression<'a> {
    Number,
    /// `...`
    Varargs,
    Text(Token<'a>),
    Name(Token<'a>),
    Table(Box<[Field<'a>]>),
    Function(Box<Function<'a>>),
    /// As in `a.b:c(d)`. It has at least one suffix.
    Chain(Box<Expression<'a>>, Box<[Suffix<'a>]>),
    /// `==` or `~=`.
    Equality(Box<[Expression<'a>; 2]>),
    /// Values that are asked whether they are true: those of `and`, `or` and `not`, and the condition of an `if` value.
    Logic(Expressions<'a>),
    /// Any other kind, with the expressions in it.
    Other(Expressions<'a>),
}

/// A `[key] = value` is a field with no name, whose value holds both.
pub(super) struct Field<'a> {
    pub(super) name: Option<Token<'a>>,
    pub(super) value: Expression<'a>,
    /// Where the value is written. A file is far smaller than 4 GiB.
    pub(super) bytes: Range<u32>,
}

pub(super) struct Function<'a> {
    /// A method's start with `self`.
    pub(super) parameters: Names<'a>,
    pub(super) body: Block<'a>,
}

pub(super) enum Suffix<'a> {
    Dot(Token<'a>),
    Index(Expression<'a>),
    Call(Expressions<'a>),
    Method(Token<'a>, Expressions<'a>),
    /// `<<T>>`
    Instantiation,
}

impl Expression<'_> {
    /// `false` where it is plainly a number, text, a boolean or arithmetic.
    pub(super) fn may_be_object(&self) -> bool {
        match self {
            Expression::Number | Expression::Text(_) | Expression::Equality(_) => false,
            Expression::Other(parts) => !matches!(parts.len(), 0 | 2),
            _ => true,
        }
    }
}

impl Suffix<'_> {
    pub(super) fn is_call(&self) -> bool {
        matches!(self, Suffix::Call(_) | Suffix::Method(..))
    }
}

pub(super) fn named_fields<'t, 'a>(
    table: &'t [Field<'a>],
) -> impl Iterator<Item = (&'t Token<'a>, &'t Expression<'a>)> {
    table.iter().filter_map(|field| Some((field.name.as_ref()?, &field.value)))
}
