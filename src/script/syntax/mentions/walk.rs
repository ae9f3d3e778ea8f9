//! The walk over a file's tree, which keeps track of scopes and of the hook that each function serves as.

use super::super::tree::{Expression, Field, Function, Statement, Suffix};
use super::{Access, Context, Finder, Noun, Shape};

/// Pairs each name with its shape, which is unknown once `shapes` runs out.
fn with_shapes<'a>(names: &[&'a str], shapes: &[Shape]) -> impl Iterator<Item = (&'a str, Shape)> {
    let endless_shapes = shapes.iter().copied().chain(std::iter::repeat(Shape::Unknown));
    names.iter().copied().zip(endless_shapes)
}

/// A chain that starts by calling a global and ends in a call, such as `require "lib/util"` or `monster "x" { ... }`.
#[derive(Clone, Copy)]
struct GlobalCall<'t, 'a> {
    function: &'a str,
    first_argument: Option<&'t Expression<'a>>,
}

impl<'a> Finder<'a> {
    /// Walks a block in a scope of its own, which begins with `locals`.
    pub(super) fn walk_block(&mut self, locals: impl IntoIterator<Item = (&'a str, Shape)>, block: &[Statement<'a>]) {
        self.scopes.open();
        self.bind_all(locals);
        for statement in block {
            self.walk_statement(statement);
        }
        self.scopes.close();
    }

    fn bind_all(&mut self, locals: impl IntoIterator<Item = (&'a str, Shape)>) {
        for (name, shape) in locals {
            self.scopes.bind(name, shape);
        }
    }

    fn walk_statement(&mut self, statement: &Statement<'a>) {
        match statement {
            Statement::Evaluate(value) => self.walk_tested(value),
            Statement::Scope(block) => self.walk_block([], block),
            Statement::Local { names, values, is_const: true } => {
                self.walk_expressions(values);
                self.bind_all(with_shapes(names, &[]));
            }
            Statement::Local { names, values, is_const: false } => self.walk_local(names, values),
            Statement::LocalFunction { name, function, is_const } => {
                self.scopes.bind(name, Shape::Unknown);
                let hook = if *is_const { None } else { self.hook_of_function(name) };
                self.walk_function(function, hook);
            }
            Statement::Function { name, is_member: true, function } => {
                self.note_read(name, Access::Indexed);
                self.walk_function(function, None);
            }
            Statement::Function { name, is_member: false, function } => {
                self.note_write(name);
                self.walk_function(function, self.hook_of_function(name.text));
            }
            Statement::Assign { targets, values, is_compound } => {
                for target in targets {
                    self.note_assignment_target(target, *is_compound);
                }
                self.walk_expressions(targets);
                self.walk_expressions(values);
            }
            Statement::For { names, values, body } => {
                let key_and_value = [Shape::Unknown, self.shape_of_loop_value(values)];
                self.walk_expressions(values);
                self.walk_block(with_shapes(names, &key_and_value), body);
            }
            Statement::Return(values) => {
                self.note_return(values);
                self.walk_expressions(values);
            }
        }
    }

    fn walk_local(&mut self, names: &[&'a str], values: &[Expression<'a>]) {
        if let ([name, ..], [Expression::Function(function), other_values @ ..]) = (names, values) {
            self.walk_function(function, self.hook_of_function(name));
            self.walk_expressions(other_values);
        } else {
            for (index, value) in values.iter().enumerate() {
                match value {
                    // `local jit = jit` is how a library looks for a global that may be missing.
                    Expression::Name(name) if names.get(index) == Some(&name.text) => self.walk_tested(value),
                    _ => self.walk_expression(value),
                }
            }
        }
        let shapes: Vec<Shape> = values.iter().map(|value| self.shape_of(value)).collect();
        self.bind_all(with_shapes(names, &shapes));
    }

    /// `hook` is the key that the function is declared under, which gives the shapes of its parameters.
    fn walk_function(&mut self, function: &Function<'a>, hook: Option<&'a str>) {
        let outer_context = self.context;
        self.context = Context { is_in_function: true, hook, is_in_declaration: false };
        let shapes = hook.map_or(&[][..], self.signatures.parameters_of);
        self.walk_block(with_shapes(&function.parameters, shapes), &function.body);
        self.context = outer_context;
    }

    /// The hook that a function of this name is declared as. Only a function at file level can be known by its name.
    fn hook_of_function(&self, name: &str) -> Option<&'a str> {
        if self.context.is_in_function {
            return None;
        }
        *self.hooks_by_function.get(name)?
    }

    /// The shape of `value` in `for key, value in LIST`.
    fn shape_of_loop_value(&self, list: &[Expression<'a>]) -> Shape {
        if let Some(Expression::Chain(head, suffixes)) = list.first()
            && let Some(call) = self.global_call(head, suffixes)
            && call.function.ends_with("pairs")
            && call.first_argument.is_some_and(|table| self.shape_of(table) == Shape::Actors)
        {
            return Shape::Actor;
        }
        Shape::Unknown
    }

    fn walk_expressions(&mut self, expressions: &[Expression<'a>]) {
        for expression in expressions {
            self.walk_expression(expression);
        }
    }

    /// Walks an expression whose value the code allows to be nil.
    fn walk_tested(&mut self, expression: &Expression<'a>) {
        match expression {
            Expression::Name(name) => self.note_read(name, Access::Tested),
            Expression::Unary(operand) => self.walk_tested(operand),
            _ => self.walk_expression(expression),
        }
    }

    fn walk_all_tested(&mut self, expressions: &[Expression<'a>]) {
        for expression in expressions {
            self.walk_tested(expression);
        }
    }

    fn walk_expression(&mut self, expression: &Expression<'a>) {
        match expression {
            Expression::Number | Expression::Constant | Expression::Varargs | Expression::Text(_) => {}
            Expression::Name(name) => self.note_read(name, Access::Read),
            Expression::Table(fields) => {
                for field in fields {
                    self.walk_field(field);
                }
            }
            Expression::Function(function) => self.walk_function(function, None),
            Expression::Chain(head, suffixes) => self.walk_chain(head, suffixes),
            Expression::Equality(sides) => self.walk_equality(sides),
            Expression::Logic(parts) => self.walk_all_tested(parts),
            Expression::Unary(operand) => self.walk_expression(operand),
            Expression::Binary(operands) => self.walk_expressions(&operands[..]),
            Expression::Template(parts) | Expression::Other(parts) => self.walk_expressions(parts),
        }
    }

    fn walk_equality(&mut self, sides: &[Expression<'a>; 2]) {
        let [left, right] = sides;
        self.note_comparison(left, right);
        self.note_comparison(right, left);
        // `jit == nil` tests for the global.
        if sides.iter().any(|side| matches!(side, Expression::Constant)) {
            self.walk_all_tested(sides);
        } else {
            self.walk_expressions(sides);
        }
    }

    fn walk_field(&mut self, field: &Field<'a>) {
        if self.context.is_in_declaration
            && let Some(key) = field.name
        {
            match &field.value {
                Expression::Function(function) => return self.walk_function(function, Some(key.text)),
                Expression::Name(function) => self.remember_hook(function.text, key.text),
                _ => {}
            }
        }
        self.walk_expression(&field.value);
    }

    /// Remembers a field such as `on_turn = choose_move`, for the second walk.
    fn remember_hook(&mut self, function: &'a str, key: &'a str) {
        let parameters = (self.signatures.parameters_of)(key);
        if parameters.is_empty() {
            return;
        }
        let hook = self.hooks_by_function.entry(function).or_insert(Some(key));
        if *hook != Some(key) {
            *hook = None;
        }
    }

    fn global_call<'t>(&self, head: &Expression<'a>, suffixes: &'t [Suffix<'a>]) -> Option<GlobalCall<'t, 'a>> {
        let Expression::Name(function) = head else { return None };
        let Some(Suffix::Call(arguments)) = suffixes.first() else { return None };
        if self.scopes.is_local(function.text) || !suffixes.last().is_some_and(Suffix::is_call) {
            return None;
        }
        Some(GlobalCall { function: function.text, first_argument: arguments.first() })
    }

    fn walk_chain(&mut self, head: &Expression<'a>, suffixes: &[Suffix<'a>]) {
        self.note_members(head, suffixes);
        self.note_dot_call(head, suffixes);
        let call = self.global_call(head, suffixes);
        match call {
            Some(GlobalCall { function: "require", first_argument: Some(name) }) => self.note_text(Noun::Module, name),
            Some(GlobalCall { function: "param", first_argument: Some(name) }) => self.note_text(Noun::Param, name),
            _ => {}
        }

        let outer_context = self.context;
        if suffixes.last().is_some_and(Suffix::is_call) {
            self.context.is_in_declaration =
                call.is_some_and(|call| self.signatures.declarers.contains(&call.function));
        }
        match head {
            Expression::Name(name) if suffixes.iter().any(Suffix::is_call) => self.note_read(name, Access::Called),
            Expression::Name(name) => self.note_read(name, Access::Indexed),
            _ => self.walk_expression(head),
        }
        let is_type_test = call.is_some_and(|call| call.function == "type");
        for suffix in suffixes {
            match suffix {
                Suffix::Call(arguments) if is_type_test => self.walk_all_tested(arguments),
                Suffix::Call(arguments) | Suffix::Method(_, arguments) => self.walk_expressions(arguments),
                Suffix::Index(key) => self.walk_expression(key),
                Suffix::Dot(_) | Suffix::Instantiation => {}
            }
        }
        self.context = outer_context;
    }
}
