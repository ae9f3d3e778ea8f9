//! Expressions.

use super::{Kind, Parsed, Parser};
use crate::script::syntax::syntax::{Expression, Expressions, Field, Function, Suffix, named_fields};

const UNARY_PRIORITY: u8 = 8;

/// How tightly a binary operator binds on its left and on its right.
fn priorities(operator: &str) -> Option<(u8, u8)> {
    Some(match operator {
        "or" => (1, 1),
        "and" => (2, 2),
        "==" | "~=" | "<" | "<=" | ">" | ">=" => (3, 3),
        ".." => (5, 4),
        "+" | "-" => (6, 6),
        "*" | "/" | "//" | "%" => (7, 7),
        "^" => (10, 9),
        _ => return None,
    })
}

fn holding(inner: Expression) -> Expression {
    Expression::Other(Box::new([inner]))
}

fn testing(inner: Expression) -> Expression {
    Expression::Logic(Box::new([inner]))
}

impl<'a> Parser<'a> {
    pub(super) fn expression(&mut self) -> Parsed<Expression<'a>> {
        self.tighter_than(0)
    }

    pub(super) fn enclosed(&mut self, opening: &str, closing: &str) -> Parsed<Expression<'a>> {
        self.expect(opening)?;
        let inner = self.nested(Self::expression)?;
        self.expect(closing).map(|()| inner)
    }

    /// An expression that ends at the first operator of this priority or less.
    fn tighter_than(&mut self, limit: u8) -> Parsed<Expression<'a>> {
        self.below(|parser| {
            let start = parser.lexer.start;
            let mut left = parser.operand()?;
            while let Some((_, priority)) = priorities(parser.text()).filter(|(priority, _)| *priority > limit) {
                left = parser.binary(left, start, priority)?;
            }
            Ok(left)
        })
    }

    fn binary(&mut self, left: Expression<'a>, start: usize, priority: u8) -> Parsed<Expression<'a>> {
        self.push_down()?;
        let (at, operator) = (self.lexer.start, self.take().text);
        let right = if operator == "^" {
            // The rewrite makes the exponent an argument.
            let exponent = self.nested(|parser| parser.tighter_than(priority))?;
            self.rewrite.power(start, at, self.lexer.last_end);
            if self.text() == "(" {
                self.rewrite.end_statement(self.lexer.last_end);
            }
            exponent
        } else {
            self.tighter_than(priority)?
        };
        let both = Box::new([left, right]);
        Ok(match operator {
            "==" | "~=" => Expression::Equality(both),
            "and" | "or" => Expression::Logic(both),
            _ => Expression::Other(both),
        })
    }

    fn operand(&mut self) -> Parsed<Expression<'a>> {
        if self.accept("not") {
            return self.tighter_than(UNARY_PRIORITY).map(testing);
        } else if self.accept("-") || self.accept("#") {
            return self.tighter_than(UNARY_PRIORITY).map(holding);
        }
        let value = match (self.lexer.kind, self.text()) {
            (Kind::OpenTemplate, _) => self.nested(Self::template),
            (_, "{") => self.table(),
            (_, "if") => self.nested(Self::conditional),
            (_, "function" | "@") => self.anonymous_function(),
            (Kind::Name, _) | (_, "(") => self.chain(),
            _ => self.constant(),
        }?;
        if self.accept("::") {
            self.push_down().and_then(|()| self.skip_type()).map(|()| holding(value))
        } else {
            Ok(value)
        }
    }

    fn constant(&mut self) -> Parsed<Expression<'a>> {
        let constant = match (self.lexer.kind, self.text()) {
            (Kind::Number, _) => Expression::Number,
            (Kind::Text, _) => Expression::Text(self.lexer.token),
            (_, "...") => Expression::Varargs,
            (Kind::ClosedTemplate, _) | (_, "nil" | "true" | "false") => Expression::Other(Box::default()),
            _ => return Err(self.unexpected()),
        };
        self.take();
        Ok(constant)
    }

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
        Ok(Expression::Other(parts.into()))
    }

    /// `if a then b else c`
    fn conditional(&mut self) -> Parsed<Expression<'a>> {
        let mut parts = Vec::new();
        while self.accept(if parts.is_empty() { "if" } else { "elseif" }) {
            parts.push(testing(self.expression()?));
            self.expect("then")?;
            parts.push(self.expression()?);
            self.level += usize::from(self.text() == "elseif");
        }
        self.expect("else")?;
        parts.push(self.expression()?);
        self.level -= parts.len() / 2 - 1;
        Ok(Expression::Other(parts.into()))
    }

    fn table(&mut self) -> Parsed<Expression<'a>> {
        let (brace, site) = (self.lexer.start, self.rewrite.open_table(self.lexer.token.position()));
        self.take();
        let mut fields = Vec::new();
        while !self.accept("}") {
            fields.push(self.nested(Self::field)?);
            if !self.accept(",") && !self.accept(";") && self.text() != "}" {
                return Err(self.unexpected());
            }
        }
        self.rewrite.close_table(site, brace, named_fields(&fields).map(|(name, _)| name));
        Ok(Expression::Table(fields.into()))
    }

    fn field(&mut self) -> Parsed<Field<'a>> {
        let name = (self.lexer.kind == Kind::Name && self.next_text() == "=").then(|| (self.take(), self.take()).0);
        let start = self.lexer.start as u32;
        let value = if name.is_none() && self.text() == "[" {
            let key = self.enclosed("[", "]")?;
            self.rewrite.has_computed_key |= key.may_be_object();
            self.expect("=")?;
            Expression::Other(Box::new([key, self.expression()?]))
        } else {
            self.expression()?
        };
        Ok(Field { name, value, bytes: start..self.lexer.last_end as u32 })
    }

    fn anonymous_function(&mut self) -> Parsed<Expression<'a>> {
        self.attributes()?;
        self.expect("function")?;
        self.function(false).map(Expression::Function)
    }

    /// A function, from just after its name.
    pub(super) fn function(&mut self, is_method: bool) -> Parsed<Box<Function<'a>>> {
        let first_line = self.lexer.token.position().line;
        let parameters = self.signature(is_method)?;
        let body = self.nested(Self::statements)?.into();
        self.rewrite.function_lines.push(first_line..=self.lexer.token.position().line);
        self.expect("end").map(|()| Box::new(Function { parameters, body }))
    }

    fn signature(&mut self, is_method: bool) -> Parsed<Box<[&'a str]>> {
        self.generics()?;
        self.expect("(")?;
        let written = if self.text() == ")" { Box::default() } else { self.list(Self::binding)? };
        self.expect(")")?;
        self.annotation()?;
        Ok(is_method.then_some("self").into_iter().chain(written).collect())
    }

    /// A name or a bracketed expression, and the fields, indices and calls that follow it.
    pub(super) fn chain(&mut self) -> Parsed<Expression<'a>> {
        let head =
            if self.text() == "(" { self.enclosed("(", ")").map(holding) } else { self.name().map(Expression::Name) }?;
        let mut suffixes = Vec::new();
        while self.is_at_suffix() {
            self.push_down()?;
            suffixes.push(self.suffix()?);
        }
        Ok(if suffixes.is_empty() { head } else { Expression::Chain(Box::new(head), suffixes.into()) })
    }

    fn is_at_suffix(&self) -> bool {
        let is_instantiation = self.text() == "<" && self.next_text() == "<";
        is_instantiation || self.lexer.kind == Kind::Text || matches!(self.text(), "." | "[" | ":" | "(" | "{")
    }

    fn suffix(&mut self) -> Parsed<Suffix<'a>> {
        match self.text() {
            "[" => self.enclosed("[", "]").map(Suffix::Index),
            "<" => self.instantiation().map(|()| Suffix::Instantiation),
            _ if self.accept(".") => self.name().map(Suffix::Dot),
            _ if self.accept(":") => {
                let name = self.name()?;
                self.generics()?;
                self.arguments().map(|arguments| Suffix::Method(name, arguments))
            }
            _ => self.arguments().map(Suffix::Call),
        }
    }

    fn arguments(&mut self) -> Parsed<Expressions<'a>> {
        if !self.accept("(") {
            let only = if self.text() == "{" { self.below(Self::table) } else { self.constant() };
            return only.map(|only| [only].into());
        }
        let arguments =
            if self.text() == ")" { Box::default() } else { self.nested(|parser| parser.list(Self::expression))? };
        self.expect(")").map(|()| arguments)
    }
}
