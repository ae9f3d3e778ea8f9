//! Expressions, read by precedence climbing.

use super::super::tree::{Expression, Expressions, Field, Function, Suffix};
use super::{Kind, Parsed, Parser};

const UNARY_PRIORITY: u8 = 8;

/// How tightly a binary operator binds on its left and on its right.
fn priorities(operator: &str) -> Option<(u8, u8)> {
    let left_and_right = match operator {
        "or" => (1, 1),
        "and" => (2, 2),
        "==" | "~=" | "<" | "<=" | ">" | ">=" => (3, 3),
        ".." => (5, 4),
        "+" | "-" => (6, 6),
        "*" | "/" | "//" | "%" => (7, 7),
        "^" => (10, 9),
        _ => return None,
    };
    Some(left_and_right)
}

fn unary(operand: Expression) -> Expression {
    Expression::Unary(Box::new(operand))
}

/// A value that is only asked whether it is true.
fn condition(value: Expression) -> Expression {
    Expression::Logic(Box::new([value]))
}

impl<'a> Parser<'a> {
    pub(super) fn expression(&mut self) -> Parsed<Expression<'a>> {
        self.tighter_than(0)
    }

    /// An expression between two brackets.
    pub(super) fn enclosed(&mut self, opening: &str, closing: &str) -> Parsed<Expression<'a>> {
        self.expect(opening)?;
        let inner = self.nested(Self::expression)?;
        self.expect(closing)?;
        Ok(inner)
    }

    /// An expression that ends at the first operator of this priority or less.
    fn tighter_than(&mut self, limit: u8) -> Parsed<Expression<'a>> {
        self.child_node(|parser| {
            let start = parser.lexer.start;
            let mut left = parser.operand()?;
            while let Some((left_priority, right_priority)) = priorities(parser.text())
                && left_priority > limit
            {
                left = parser.binary(left, start, right_priority)?;
            }
            Ok(left)
        })
    }

    /// Reads the operator and the right operand that follow `left`, which begins at the offset `start`.
    fn binary(&mut self, left: Expression<'a>, start: usize, right_priority: u8) -> Parsed<Expression<'a>> {
        self.count_parent_node()?;
        let operator_offset = self.lexer.start;
        let operator = self.take().text;
        let right = if operator == "^" {
            // The edit makes the exponent an argument, so the exponent counts as nested.
            let exponent = self.nested(|parser| parser.tighter_than(right_priority))?;
            self.survey.edits.wrap_power(start..self.lexer.previous_end, operator_offset);
            if self.text() == "(" {
                self.survey.edits.end_statement(self.lexer.previous_end);
            }
            exponent
        } else {
            self.tighter_than(right_priority)?
        };
        let operands = Box::new([left, right]);
        match operator {
            "==" | "~=" => Ok(Expression::Equality(operands)),
            "and" | "or" => Ok(Expression::Logic(operands)),
            _ => Ok(Expression::Binary(operands)),
        }
    }

    /// An expression with no binary operator outside brackets.
    fn operand(&mut self) -> Parsed<Expression<'a>> {
        if self.accept("not") {
            return self.tighter_than(UNARY_PRIORITY).map(condition);
        }
        if self.accept("-") || self.accept("#") {
            return self.tighter_than(UNARY_PRIORITY).map(unary);
        }
        let value = match (self.lexer.kind, self.text()) {
            (Kind::OpenTemplate, _) => self.nested(Self::template),
            (_, "{") => self.table(),
            (_, "if") => self.nested(Self::conditional),
            (_, "function" | "@") => self.anonymous_function(),
            (Kind::Name, _) | (_, "(") => self.chain(),
            _ => self.constant(),
        }?;
        if !self.accept("::") {
            return Ok(value);
        }
        self.count_parent_node()?;
        self.skip_type()?;
        Ok(unary(value))
    }

    fn constant(&mut self) -> Parsed<Expression<'a>> {
        let constant = match (self.lexer.kind, self.text()) {
            (Kind::Number, _) => Expression::Number,
            (Kind::Text, _) => Expression::Text(self.lexer.token),
            (_, "...") => Expression::Varargs,
            (Kind::ClosedTemplate, _) | (_, "nil" | "true" | "false") => Expression::Constant,
            _ => return Err(self.unexpected()),
        };
        self.take();
        Ok(constant)
    }

    /// An interpolated string with at least one expression.
    fn template(&mut self) -> Parsed<Expression<'a>> {
        let mut parts = Vec::new();
        while self.lexer.kind == Kind::OpenTemplate {
            self.take();
            parts.push(self.expression()?);
            if self.text() != "}" {
                return Err(self.unexpected());
            }
            self.lexer = self.lexer.resume_template();
        }
        self.take();
        Ok(Expression::Template(parts.into()))
    }

    /// `if a then b else c`
    fn conditional(&mut self) -> Parsed<Expression<'a>> {
        let outer_level = self.level;
        let mut parts = Vec::new();
        self.expect("if")?;
        loop {
            parts.push(condition(self.expression()?));
            self.expect("then")?;
            parts.push(self.expression()?);
            if !self.accept("elseif") {
                break;
            }
            // In Luau's tree, each `elseif` is a child of the branch before.
            self.level += 1;
        }
        self.expect("else")?;
        parts.push(self.expression()?);
        self.level = outer_level;
        Ok(Expression::Other(parts.into()))
    }

    fn table(&mut self) -> Parsed<Expression<'a>> {
        let brace = self.lexer.start;
        let table = self.survey.open_table(self.lexer.token.position());
        self.take();
        let mut fields = Vec::new();
        while !self.accept("}") {
            fields.push(self.nested(Self::field)?);
            let has_separator = self.accept(",") || self.accept(";");
            if !has_separator && self.text() != "}" {
                return Err(self.unexpected());
            }
        }
        self.survey.close_table(table, brace, &fields);
        Ok(Expression::Table(fields.into()))
    }

    fn field(&mut self) -> Parsed<Field<'a>> {
        let mut name = None;
        if self.lexer.kind == Kind::Name && self.next_text() == "=" {
            name = Some(self.take());
            self.take();
        }
        let value = if name.is_none() && self.text() == "[" {
            let key = self.enclosed("[", "]")?;
            self.survey.note_written_key(&key);
            self.expect("=")?;
            Expression::Other(Box::new([key, self.expression()?]))
        } else {
            self.expression()?
        };
        Ok(Field { name, value })
    }

    fn anonymous_function(&mut self) -> Parsed<Expression<'a>> {
        self.skip_attributes()?;
        self.expect("function")?;
        self.function(false).map(Expression::Function)
    }

    /// A function, from just after its name.
    pub(super) fn function(&mut self, is_method: bool) -> Parsed<Box<Function<'a>>> {
        let first_line = self.lexer.token.position().line;
        let parameters = self.signature(is_method)?;
        let outer_scope = self.locals.open_function();
        self.locals.declare(&parameters);
        let body = self.nested(Self::statements)?.into();
        self.locals.close(outer_scope);
        let last_line = self.lexer.token.position().line;
        self.survey.function_lines.push(first_line..=last_line);
        self.expect("end")?;
        Ok(Box::new(Function { parameters, body }))
    }

    /// Reads up to a function's body, and returns the names of its parameters.
    fn signature(&mut self, is_method: bool) -> Parsed<Box<[&'a str]>> {
        self.skip_generics()?;
        self.expect("(")?;
        let mut parameters = if is_method { vec!["self"] } else { Vec::new() };
        if self.text() != ")" {
            parameters.extend(self.comma_list(Self::declared_name)?);
        }
        self.expect(")")?;
        self.skip_annotation()?;
        Ok(parameters.into())
    }

    /// A name or a bracketed expression, and the fields, indices and calls that follow it.
    pub(super) fn chain(&mut self) -> Parsed<Expression<'a>> {
        let head = match self.text() {
            "(" => unary(self.enclosed("(", ")")?),
            _ => Expression::Name(self.name()?),
        };
        let mut suffixes = Vec::new();
        while self.is_at_suffix() {
            self.count_parent_node()?;
            let suffix_start = self.lexer.start;
            suffixes.push(self.suffix()?);
            self.last_suffix_start = suffix_start;
        }
        if suffixes.is_empty() {
            return Ok(head);
        }
        Ok(Expression::Chain(Box::new(head), suffixes.into()))
    }

    fn is_at_suffix(&self) -> bool {
        let is_instantiation = self.text() == "<" && self.next_text() == "<";
        is_instantiation || self.lexer.kind == Kind::Text || matches!(self.text(), "." | "[" | ":" | "(" | "{")
    }

    fn suffix(&mut self) -> Parsed<Suffix<'a>> {
        match self.text() {
            "[" => self.enclosed("[", "]").map(Suffix::Index),
            "<" => {
                self.skip_instantiation()?;
                Ok(Suffix::Instantiation)
            }
            "." => {
                self.take();
                self.name().map(Suffix::Dot)
            }
            ":" => {
                self.take();
                let method = self.name()?;
                self.skip_generics()?;
                Ok(Suffix::Method(method, self.arguments()?))
            }
            _ => self.arguments().map(Suffix::Call),
        }
    }

    /// `(a, b)`, or a lone table or string.
    fn arguments(&mut self) -> Parsed<Expressions<'a>> {
        if !self.accept("(") {
            let lone_argument = if self.text() == "{" { self.child_node(Self::table) } else { self.constant() }?;
            return Ok(Box::new([lone_argument]));
        }
        if self.accept(")") {
            return Ok(Box::default());
        }
        let arguments = self.nested(|parser| parser.comma_list(Self::expression))?;
        self.expect(")")?;
        Ok(arguments)
    }
}
