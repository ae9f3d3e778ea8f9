//! A syntax tree with only what the checks need: names, strings, tables, scopes and calls.

use super::Position;
use super::lexer::Token;

pub(super) type Block<'a> = Box<[Statement<'a>]>;
pub(super) type Expressions<'a> = Box<[Expression<'a>]>;
pub(super) type Names<'a> = Box<[&'a str]>;

pub(super) enum Statement<'a> {
    /// A call, or the condition of an `if` or a `while`.
    Evaluate(Expression<'a>),
    /// A block with a scope of its own. The condition of a `repeat` is its last statement.
    Scope(Block<'a>),
    /// `local a, b = 1, 2`, or `const a = 1`.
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
        members: Names<'a>,
        function: Box<Function<'a>>,
    },
    /// `a, b = 1, 2`, or the compound `a += 1`.
    Assign {
        targets: Expressions<'a>,
        values: Expressions<'a>,
        is_compound: bool,
    },
    /// A numeric or a generic `for`.
    For {
        names: Names<'a>,
        values: Expressions<'a>,
        body: Block<'a>,
    },
    Return(Expressions<'a>),
}

pub(super) enum Expression<'a> {
    Number,
    /// `nil`, `true`, `false`, or an interpolated string with no expression.
    Constant,
    /// `...`
    Varargs,
    Text(Token<'a>),
    Name(Token<'a>),
    Table(Box<[Field<'a>]>),
    Function(Box<Function<'a>>),
    /// A head and at least one suffix, as in `a.b:c(d)`.
    Chain(Box<Expression<'a>>, Box<[Suffix<'a>]>),
    /// `==` or `~=`.
    Equality(Box<[Expression<'a>; 2]>),
    /// Values that are asked whether they are true: those of `and`, `or` and `not`, and the condition of an `if` value.
    Logic(Expressions<'a>),
    /// `-a`, `#a`, `(a)` or `a :: T`.
    Unary(Box<Expression<'a>>),
    /// Arithmetic, concatenation, or a comparison of order.
    Binary(Box<[Expression<'a>; 2]>),
    /// The expressions within an interpolated string.
    Template(Expressions<'a>),
    /// The parts of `if a then b else c`, or the key and the value of the field `[a] = b`.
    Other(Expressions<'a>),
}

/// One field of a table. `[key] = value` has no name, and its value is an [`Expression::Other`] of both parts.
pub(super) struct Field<'a> {
    pub(super) name: Option<Token<'a>>,
    pub(super) value: Expression<'a>,
}

impl Field<'_> {
    /// The key of `["text"] = value`, and where it is written.
    pub(super) fn bracketed_key(&self) -> Option<(String, Position)> {
        let (None, Expression::Other(parts)) = (&self.name, &self.value) else { return None };
        let [Expression::Text(key), _] = &parts[..] else { return None };
        Some((key.literal()?.to_owned(), key.position()))
    }
}

pub(super) struct Function<'a> {
    /// A method's parameters start with `self`.
    pub(super) parameters: Names<'a>,
    pub(super) body: Block<'a>,
}

pub(super) enum Suffix<'a> {
    /// `.name`
    Dot(Token<'a>),
    /// `[key]`
    Index(Expression<'a>),
    /// `(arguments)`
    Call(Expressions<'a>),
    /// `:name(arguments)`
    Method(Token<'a>, Expressions<'a>),
    /// `<<T>>`
    Instantiation,
}

impl Expression<'_> {
    /// Whether the value may be a table, a function or a coroutine.
    pub(super) fn may_be_object(&self) -> bool {
        let is_plain_value = matches!(
            self,
            Expression::Number
                | Expression::Constant
                | Expression::Text(_)
                | Expression::Template(_)
                | Expression::Equality(_)
                | Expression::Binary(_)
        );
        !is_plain_value
    }
}

impl Suffix<'_> {
    pub(super) fn is_call(&self) -> bool {
        matches!(self, Suffix::Call(_) | Suffix::Method(..))
    }
}

/// The name and value of each `name = value` in a table.
pub(super) fn named_fields<'t, 'a>(
    table: &'t [Field<'a>],
) -> impl Iterator<Item = (&'t Token<'a>, &'t Expression<'a>)> {
    table.iter().filter_map(|field| Some((field.name.as_ref()?, &field.value)))
}
