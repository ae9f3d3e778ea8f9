//! Statements and blocks.

use super::super::tree::{Block, Expression, Statement, Suffix};
use super::{Kind, Parsed, Parser};

impl<'a> Parser<'a> {
    /// The statements up to the end of the block.
    pub(super) fn statements(&mut self) -> Parsed<Vec<Statement<'a>>> {
        let mut statements = Vec::new();
        let outer_scope = self.locals.open_block();
        while !self.is_at_block_end() {
            let start = self.lexer.start;
            let is_separator = self.text() == ";";
            let statement = self.child_node(Self::statement)?;
            if self.nesting == 0 && !is_separator {
                self.deferral.add_top_level(statement.as_ref(), start..self.lexer.previous_end);
            }
            statements.extend(statement);
        }
        self.locals.close(outer_scope);
        Ok(statements)
    }

    /// A block and its `end`.
    fn block_to_end(&mut self) -> Parsed<Block<'a>> {
        let block = self.nested(Self::statements)?;
        self.expect("end")?;
        Ok(block.into())
    }

    fn is_at_block_end(&self) -> bool {
        self.lexer.kind == Kind::End || matches!(self.text(), "end" | "else" | "elseif" | "until")
    }

    /// `None` for a statement that can hold no mention.
    fn statement(&mut self) -> Parsed<Option<Statement<'a>>> {
        let start = self.lexer.start;
        self.skip_attributes()?;
        let read_after_keyword = match self.text() {
            "if" => Self::if_statement,
            "while" => Self::while_loop,
            "repeat" => Self::repeat_loop,
            "for" => Self::for_loop,
            "do" => |parser: &mut Self| parser.block_to_end().map(Statement::Scope),
            "function" => {
                self.take();
                return self.named_function(start).map(Some);
            }
            "local" => |parser: &mut Self| parser.local(false),
            "return" => Self::return_statement,
            ";" | "break" => {
                self.take();
                return Ok(None);
            }
            _ => return self.statement_without_keyword(),
        };
        self.take();
        read_after_keyword(self).map(Some)
    }

    fn if_statement(&mut self) -> Parsed<Statement<'a>> {
        let mut parts = Vec::new();
        loop {
            parts.push(Statement::Evaluate(self.expression()?));
            self.expect("then")?;
            parts.push(Statement::Scope(self.nested(Self::statements)?.into()));
            if !self.accept("elseif") {
                break;
            }
            // In Luau's tree, each `elseif` is a child of the branch before.
            self.level += 1;
        }
        self.accept("else");
        parts.push(Statement::Scope(self.block_to_end()?));
        Ok(Statement::Scope(parts.into()))
    }

    fn while_loop(&mut self) -> Parsed<Statement<'a>> {
        let condition = Statement::Evaluate(self.expression()?);
        self.expect("do")?;
        let body = Statement::Scope(self.block_to_end()?);
        Ok(Statement::Scope(Box::new([condition, body])))
    }

    fn repeat_loop(&mut self) -> Parsed<Statement<'a>> {
        let mut body = self.nested(Self::statements)?;
        self.expect("until")?;
        body.push(Statement::Evaluate(self.expression()?));
        Ok(Statement::Scope(body.into()))
    }

    fn for_loop(&mut self) -> Parsed<Statement<'a>> {
        let names = self.comma_list(Self::declared_name)?;
        let is_generic = self.accept("in");
        if !is_generic {
            self.expect("=")?;
        }
        let list_start = self.lexer.previous_end;
        let first_value_start = self.lexer.start;
        let values = self.comma_list(Self::expression)?;
        if is_generic && is_one_call_of("pairs", &values) {
            self.survey.edits.wrap_looped_pairs(first_value_start..first_value_start + "pairs".len());
        }
        let list_bytes = list_start..self.lexer.start;
        if is_generic && is_one_call_of("ipairs", &values) {
            self.survey.note_ipairs_loop(list_bytes);
        } else if is_generic {
            self.survey.edits.wrap_loop_list(list_bytes);
        }
        self.expect("do")?;
        let outer_scope = self.locals.open_block();
        self.locals.declare(&names);
        let body = self.block_to_end()?;
        self.locals.close(outer_scope);
        Ok(Statement::For { names, values, body })
    }

    /// `function name()`, `function name.member()` or `function name:method()`.
    fn named_function(&mut self, statement_start: usize) -> Parsed<Statement<'a>> {
        let name = self.name()?;
        let mut members = Vec::new();
        let mut is_method = false;
        while matches!(self.text(), "." | ":") {
            is_method = self.take().text == ":";
            self.count_parent_node()?;
            members.push(self.name()?.text);
        }
        if let Some((_, outer_members)) = members.split_last() {
            let path = [&[name.text], outer_members].concat();
            self.survey.edits.guard_table(statement_start, &path.join("."));
        } else {
            self.note_assigned(name.text);
            if !self.locals.is_own(name.text) {
                self.survey.edits.guard_variable(statement_start, name.text);
            }
        }
        let function = self.function(is_method)?;
        Ok(Statement::Function { name, members: members.into(), function })
    }

    fn local(&mut self, is_const: bool) -> Parsed<Statement<'a>> {
        if self.accept("function") {
            let name = self.name()?.text;
            let function = self.function(false)?;
            self.locals.declare(&[name]);
            return Ok(Statement::LocalFunction { name, function, is_const });
        }
        let names = self.comma_list(Self::declared_name)?;
        let values = if self.accept("=") { self.comma_list(Self::expression)? } else { Box::default() };
        self.locals.declare(&names);
        Ok(Statement::Local { names, values, is_const })
    }

    fn return_statement(&mut self) -> Parsed<Statement<'a>> {
        let is_bare = self.is_at_block_end() || self.text() == ";";
        let values = if is_bare { Box::default() } else { self.comma_list(Self::expression)? };
        Ok(Statement::Return(values))
    }

    /// A call, an assignment, or a statement whose first word is an ordinary name elsewhere.
    fn statement_without_keyword(&mut self) -> Parsed<Option<Statement<'a>>> {
        let position = self.lexer.token.position();
        let start = self.lexer.start;
        let first = self.chain()?;
        match (&first, self.text()) {
            (Expression::Chain(_, suffixes), _) if suffixes.last().is_some_and(Suffix::is_call) => {
                Ok(Some(Statement::Evaluate(first)))
            }
            (_, "," | "=" | "+=" | "-=" | "*=" | "/=" | "//=" | "%=" | "..=" | "^=") => {
                if self.text() == "^=" {
                    self.survey.refuse(position, "`^=` is not supported; write `a = a ^ b`".to_owned());
                }
                self.assignment(first, start).map(Some)
            }
            (Expression::Name(word), _) => match word.text {
                "continue" => Ok(None),
                "goto" => Err(self.refuse_goto(position)),
                "const" => self.local(true).map(Some),
                "type" => self.type_declaration(),
                "export" if self.accept("type") => self.type_declaration(),
                _ => Err(self.unexpected()),
            },
            _ => Err(self.unexpected()),
        }
    }

    /// `first` is the target that has just been read, and begins the statement at the offset `start`.
    fn assignment(&mut self, first: Expression<'a>, start: usize) -> Parsed<Statement<'a>> {
        self.note_target(&first, start);
        let mut targets = vec![first];
        while self.accept(",") {
            let target_start = self.lexer.start;
            let target = self.child_node(Self::chain)?;
            self.note_target(&target, target_start);
            targets.push(target);
        }
        let is_compound = self.take().text != "=";
        let values_start = self.lexer.previous_end;
        let values = self.comma_list(Self::expression)?;
        for target in &targets {
            if let Expression::Name(name) = target
                && !self.locals.is_own(name.text)
            {
                self.survey.edits.wrap_assigned_values(values_start..self.lexer.previous_end, name.text);
                if self.text() == "(" {
                    self.survey.edits.end_statement(self.lexer.previous_end);
                }
            }
        }
        Ok(Statement::Assign { targets: targets.into(), values, is_compound })
    }

    /// Notes the target of an assignment, which has just been read.
    fn note_target(&mut self, target: &Expression<'a>, target_start: usize) {
        match target {
            Expression::Name(name) => self.note_assigned(name.text),
            Expression::Chain(_, suffixes) => {
                self.survey.edits.wrap_written_table(target_start..self.last_suffix_start);
                if let Some(Suffix::Index(key)) = suffixes.last() {
                    self.survey.note_written_key(key);
                }
            }
            _ => {}
        }
    }

    fn note_assigned(&mut self, name: &'a str) {
        self.deferral.add_assigned(name);
        self.survey.note_assigned(name);
    }

    /// The rest of `type Name = ...` or `type function name() ... end`, for which the tree has no statement.
    fn type_declaration(&mut self) -> Parsed<Option<Statement<'a>>> {
        let is_function = self.accept("function");
        self.name()?;
        if is_function {
            self.function(false)?;
        } else {
            self.skip_generics()?;
            self.expect("=")?;
            self.skip_type()?;
        }
        Ok(None)
    }
}

/// Whether the list of a `for ... in` is exactly one call of the function `name`.
fn is_one_call_of(name: &str, list: &[Expression]) -> bool {
    let [Expression::Chain(head, suffixes)] = list else { return false };
    let Expression::Name(function) = &**head else { return false };
    function.text == name && matches!(suffixes[..], [Suffix::Call(_)])
}
