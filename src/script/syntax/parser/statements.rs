//! Statements and blocks.

use super::{Kind, Parsed, Parser};
use crate::script::syntax::syntax::{Block, Expression, Statement, Suffix};

impl<'a> Parser<'a> {
    pub(super) fn statements(&mut self) -> Parsed<Vec<Statement<'a>>> {
        let mut statements = Vec::new();
        while !self.is_at_block_end() {
            let (start, is_separator) = (self.lexer.start, self.text() == ";");
            let statement = self.below(Self::statement)?;
            if self.nesting == 0 && !is_separator {
                self.deferral.add_top_level(statement.as_ref(), start..self.lexer.last_end);
            }
            statements.extend(statement);
        }
        Ok(statements)
    }

    pub(super) fn block_to_end(&mut self) -> Parsed<Block<'a>> {
        let block = self.nested(Self::statements)?;
        self.expect("end").map(|()| block.into())
    }

    fn is_at_block_end(&self) -> bool {
        self.lexer.kind == Kind::End || matches!(self.text(), "end" | "else" | "elseif" | "until")
    }

    /// `None` for a statement that can hold no mention.
    fn statement(&mut self) -> Parsed<Option<Statement<'a>>> {
        self.attributes()?;
        let read = match self.text() {
            "if" => Self::branches,
            "while" => Self::while_loop,
            "repeat" => Self::repeat_loop,
            "for" => Self::for_loop,
            "do" => |parser: &mut Self| parser.block_to_end().map(Statement::Scope),
            "function" => Self::named_function,
            "local" => |parser: &mut Self| parser.local(false),
            "return" => Self::returned,
            _ if self.accept(";") || self.accept("break") => return Ok(None),
            _ => return self.without_keyword(),
        };
        self.take();
        read(self).map(Some)
    }

    fn branches(&mut self) -> Parsed<Statement<'a>> {
        let mut parts = Vec::new();
        while parts.is_empty() || self.accept("elseif") {
            parts.push(Statement::Evaluate(self.expression()?));
            self.expect("then")?;
            parts.push(Statement::Scope(self.nested(Self::statements)?.into()));
            self.level += usize::from(self.text() == "elseif");
        }
        self.accept("else");
        parts.push(Statement::Scope(self.block_to_end()?));
        Ok(Statement::Scope(parts.into()))
    }

    fn while_loop(&mut self) -> Parsed<Statement<'a>> {
        let condition = Statement::Evaluate(self.expression()?);
        self.expect("do")?;
        self.block_to_end().map(|body| Statement::Scope([condition, Statement::Scope(body)].into()))
    }

    fn repeat_loop(&mut self) -> Parsed<Statement<'a>> {
        let mut body = self.nested(Self::statements)?;
        self.expect("until")?;
        body.push(Statement::Evaluate(self.expression()?));
        Ok(Statement::Scope(body.into()))
    }

    fn for_loop(&mut self) -> Parsed<Statement<'a>> {
        let names = self.list(Self::binding)?;
        let is_generic = self.accept("in");
        if !is_generic {
            self.expect("=")?;
        }
        let (start, begins_with_ipairs) = (self.lexer.last_end, self.text() == "ipairs");
        let values = self.list(Self::expression)?;
        match &values[..] {
            _ if !is_generic => {}
            [Expression::Chain(head, suffixes)]
                if begins_with_ipairs
                    && matches!((&**head, &suffixes[..]), (Expression::Name(_), [Suffix::Call(_)])) =>
            {
                self.rewrite.list_iteration(start, self.lexer.start);
            }
            _ => self.rewrite.iteration(start, self.lexer.start),
        }
        self.expect("do")?;
        self.block_to_end().map(|body| Statement::For { names, values, body })
    }

    fn named_function(&mut self) -> Parsed<Statement<'a>> {
        let name = self.name()?;
        let (mut is_member, mut is_method) = (false, false);
        while matches!(self.text(), "." | ":") {
            (is_member, is_method) = (true, self.take().text == ":");
            self.push_down()?;
            self.name()?;
        }
        if !is_member {
            self.note_assigned(name.text);
        }
        self.function(is_method).map(|function| Statement::Function { name, is_member, function })
    }

    fn local(&mut self, is_const: bool) -> Parsed<Statement<'a>> {
        if self.accept("function") {
            let name = self.name()?.text;
            return self.function(false).map(|function| Statement::LocalFunction { name, function, is_const });
        }
        let names = self.list(Self::binding)?;
        let values = if self.accept("=") { self.list(Self::expression)? } else { Box::default() };
        Ok(Statement::Local { names, values, is_const })
    }

    fn returned(&mut self) -> Parsed<Statement<'a>> {
        let is_bare = self.is_at_block_end() || self.text() == ";";
        if is_bare { Ok(Box::default()) } else { self.list(Self::expression) }.map(Statement::Return)
    }

    /// A call, an assignment, or a statement whose first word is an ordinary name elsewhere.
    fn without_keyword(&mut self) -> Parsed<Option<Statement<'a>>> {
        let position = self.lexer.token.position();
        let first = self.chain()?;
        match (&first, self.text()) {
            (Expression::Chain(_, suffixes), _) if suffixes.last().is_some_and(Suffix::is_call) => {
                Ok(Some(Statement::Evaluate(first)))
            }
            (_, "," | "=" | "+=" | "-=" | "*=" | "/=" | "//=" | "%=" | "..=" | "^=") => {
                self.rewrite.check_assignment(self.text(), position);
                self.assignment(first).map(Some)
            }
            (Expression::Name(word), _) => match word.text {
                "continue" => Ok(None),
                "goto" => Err(self.refuse_goto(position)),
                "const" => self.local(true).map(Some),
                "type" => self.type_declaration().map(|()| None),
                "export" if self.accept("type") => self.type_declaration().map(|()| None),
                _ => Err(self.unexpected()),
            },
            _ => Err(self.unexpected()),
        }
    }

    fn assignment(&mut self, first: Expression<'a>) -> Parsed<Statement<'a>> {
        let mut targets = vec![first];
        while self.accept(",") {
            targets.push(self.below(Self::chain)?);
        }
        for target in &targets {
            match target {
                Expression::Name(name) => self.note_assigned(name.text),
                Expression::Chain(_, suffixes) => {
                    if let Some(Suffix::Index(key)) = suffixes.last() {
                        self.rewrite.has_computed_key |= key.may_be_object();
                    }
                }
                _ => {}
            }
        }
        let is_compound = self.take().text != "=";
        self.list(Self::expression).map(|values| Statement::Assign { targets: targets.into(), values, is_compound })
    }

    fn note_assigned(&mut self, name: &'a str) {
        self.deferral.add_assigned(name);
        self.rewrite.note_assigned(name);
    }

    fn type_declaration(&mut self) -> Parsed {
        let is_function = self.accept("function");
        self.name()?;
        if is_function {
            return self.function(false).map(drop);
        }
        self.generics()?;
        self.expect("=")?;
        self.skip_type()
    }
}
