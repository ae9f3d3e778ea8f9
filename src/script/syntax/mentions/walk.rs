//! The walk over a file's tree, which keeps track of scopes and of the hook that each function serves as.

use super::super::tree::{Expression, Field, Function, Statement, Suffix};
use super::helpers::{Helper, Usage};
use super::{Access, Context, Finder, Noun, Shape};

/// Pairs each name with its shape, which is unknown once `shapes` runs out.
fn with_shapes<'a>(names: &[&'a str], shapes: &[Shape]) -> impl Iterator<Item = (&'a str, Shape)> {
    let endless_shapes = shapes.iter().copied().chain(std::iter::repeat(Shape::Unknown));
    names.iter().copied().zip(endless_shapes)
}

/// Whether `value` is the name `key`, as in `local jit = jit` and `{ area = area }`. A library passes on a global that
/// may be missing in this way.
fn is_passed_on(key: &str, value: &Expression) -> bool {
    matches!(value, Expression::Name(name) if name.text == key)
}

fn takes_returned_action(hook: &str) -> bool {
    matches!(hook, "on_turn" | "on_choice" | "before_action")
}

/// The `c` of `a.b.c`.
fn last_key<'a>(expression: &Expression<'a>) -> Option<&'a str> {
    let Expression::Chain(_, suffixes) = expression else { return None };
    let Some(Suffix::Dot(key)) = suffixes.last() else { return None };
    Some(key.text)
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
                let number = self.next_local_number();
                self.scopes.bind(name, Shape::LocalFunction(number));
                let hook = if *is_const { None } else { self.hook_of_function(name) };
                self.walk_named_function(function, hook, Helper::Local(number));
            }
            Statement::Function { name, members, function } if !members.is_empty() => {
                self.note_read(name, Access::Indexed);
                match self.member_helper(name.text, members[0]) {
                    Some(helper) if members.len() == 1 => self.walk_named_function(function, None, helper),
                    _ => self.walk_function(function, None),
                }
            }
            Statement::Function { name, function, .. } => {
                self.note_write(name);
                let hook = self.hook_of_function(name.text);
                if self.scopes.is_local(name.text) {
                    self.walk_function(function, hook);
                } else {
                    self.walk_named_function(function, hook, Helper::Global(name.text));
                }
            }
            Statement::Assign { targets, values, is_compound } => self.walk_assignment(targets, values, *is_compound),
            Statement::For { names, values, body } => {
                let key_and_value = [Shape::Unknown, self.shape_of_loop_value(values)];
                self.walk_expressions(values);
                self.walk_block(with_shapes(names, &key_and_value), body);
            }
            Statement::Return(values) => self.walk_return(values),
        }
    }

    fn walk_return(&mut self, values: &[Expression<'a>]) {
        self.note_return(values);
        if let [Expression::Chain(head, suffixes)] = values {
            self.follow_call(head, suffixes, self.context.returns_action);
            self.walk_chain(head, suffixes);
        } else {
            self.walk_expressions(values);
        }
    }

    fn walk_assignment(&mut self, targets: &[Expression<'a>], values: &[Expression<'a>], is_compound: bool) {
        for target in targets {
            self.note_assignment_target(target, is_compound);
        }
        self.walk_expressions(targets);
        for (index, value) in values.iter().enumerate() {
            let target = targets.get(index);
            if let Some(target) = target {
                self.note_assigned_value(target, value);
            }
            self.walk_value_of(target.and_then(last_key), value);
        }
    }

    /// Walks the value that a local or a field called `key` is given.
    fn walk_value_of(&mut self, key: Option<&str>, value: &Expression<'a>) {
        if key.is_some_and(|key| is_passed_on(key, value)) {
            self.walk_tested(value);
        } else {
            self.walk_expression(value);
        }
    }

    fn walk_local(&mut self, names: &[&'a str], values: &[Expression<'a>]) {
        let mut shapes = Vec::new();
        for (index, value) in values.iter().enumerate() {
            let name = names.get(index).copied();
            if let (Some(name), Expression::Function(function)) = (name, value) {
                let number = self.next_local_number();
                self.walk_named_function(function, self.hook_of_function(name), Helper::Local(number));
                shapes.push(Shape::LocalFunction(number));
            } else if let Expression::Table(_) = value {
                self.walk_expression(value);
                shapes.push(Shape::LocalTable(self.next_local_number()));
            } else {
                self.walk_value_of(name, value);
                shapes.push(self.add_alias(value).unwrap_or_else(|| self.shape_of(value)));
            }
        }
        self.bind_all(with_shapes(names, &shapes));
    }

    /// Walks a function that is either declared as `hook`, or known only from the calls of `helper`.
    fn walk_named_function(&mut self, function: &Function<'a>, hook: Option<&'a str>, helper: Helper<'a>) {
        match (hook, self.known_helpers.get(&helper).cloned()) {
            (None, Some(Usage { parameters, returns_action })) => {
                let context = Context { is_in_function: true, returns_action, ..Context::default() };
                self.walk_body(function, &parameters, context);
            }
            _ => self.walk_function(function, hook),
        }
    }

    /// `hook` is the key that the function is declared under, which gives the shapes of its parameters.
    fn walk_function(&mut self, function: &Function<'a>, hook: Option<&'a str>) {
        let returns_action = hook.is_some_and(takes_returned_action);
        let context = Context { is_in_function: true, hook, returns_action, is_in_declaration: false };
        self.walk_body(function, hook.map_or(&[][..], self.signatures.parameters_of), context);
    }

    fn walk_body(&mut self, function: &Function<'a>, parameters: &[Shape], context: Context<'a>) {
        let outer_context = std::mem::replace(&mut self.context, context);
        self.walk_block(with_shapes(&function.parameters, parameters), &function.body);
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
            && let Some(table) = call.first_argument
        {
            return self.shape_of(table).of_item();
        }
        // Luau iterates a bare table too.
        list.first().map_or(Shape::Unknown, |table| self.shape_of(table).of_item())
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
            Expression::Chain(head, suffixes) => {
                self.follow_call(head, suffixes, false);
                self.walk_chain(head, suffixes);
            }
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
                Expression::Chain(head, suffixes) => {
                    if let (Expression::Name(table), [Suffix::Dot(member)]) = (&**head, &suffixes[..])
                        && let Some(helper) = self.member_helper(table.text, member.text)
                    {
                        let parameters = (self.signatures.parameters_of)(key.text).to_vec();
                        let returns_action = takes_returned_action(key.text);
                        return self.add_usage(helper, Usage { parameters, returns_action });
                    }
                }
                _ => {}
            }
        }
        let key = field.name.map(|key| key.text);
        if key == Some("state") {
            self.note_state(&field.value);
        }
        self.walk_value_of(key, &field.value);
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
        self.note_indexed_rate(suffixes);
        let call = self.global_call(head, suffixes);
        match call {
            Some(GlobalCall { function: "require", first_argument: Some(name) }) => self.note_text(Noun::Module, name),
            Some(GlobalCall { function: "param", first_argument: Some(name) }) => self.note_text(Noun::Param, name),
            _ => {}
        }

        let outer_context = self.context;
        if suffixes.last().is_some_and(Suffix::is_call) {
            let calls_declarer = call.is_some_and(|call| self.signatures.declarers.contains(&call.function));
            self.context.is_in_declaration = calls_declarer || self.declares_game(head, suffixes);
        }
        match head {
            Expression::Name(name) if suffixes.iter().any(Suffix::is_call) => self.note_read(name, Access::Called),
            Expression::Name(name) => self.note_read(name, Access::Indexed),
            _ => {
                self.walk_expression(head);
                if matches!(suffixes.first(), Some(Suffix::Call(_))) {
                    self.follow_called_value(head);
                }
            }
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
