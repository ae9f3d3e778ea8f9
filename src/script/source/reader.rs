//! Finds the names that a file uses without running it, so that `check` can test code that no fight has reached.

use std::collections::{HashMap, HashSet};

use full_moon::ast::{
    self, Ast, BinOp, Block, Call, Expression, Field, FunctionBody, Index, Parameter, Prefix, Suffix, Var,
};
use full_moon::tokenizer::TokenReference;
use full_moon::visitors::Visitor;

use super::scopes::{Scopes, Shape};
use super::syntax::{Argument, literal, name_of, named_fields};
use super::{Mention, Noun, Position};
use crate::script::signatures::{self, DECLARERS};

pub(super) fn collect(ast: &Ast) -> Vec<Mention> {
    let mut reader = Reader::default();
    reader.visit_ast(ast);
    // A function is written before the block that makes it a hook, so only a second reading knows its parameters.
    if !reader.named_hooks.is_empty() {
        reader = Reader { named_hooks: reader.named_hooks, ..Reader::default() };
        reader.visit_ast(ast);
    }
    let assigned = reader.mentions.iter().filter(|mention| mention.noun == Noun::AssignedGlobal);
    let assigned: HashSet<String> = assigned.map(|mention| mention.name.clone()).collect();
    reader.mentions.retain(|mention| mention.noun != Noun::Global || !assigned.contains(&mention.name));
    reader.mentions
}

#[derive(Default)]
struct Reader {
    mentions: Vec<Mention>,
    scopes: Scopes,
    /// Names to bind when these blocks open: loop variables and parameters.
    awaiting: Vec<(*const Block, Vec<(String, Shape)>)>,
    /// The bodies of `repeat` loops, whose locals last through their `until`.
    repeated: Vec<*const Block>,
    /// The key that the next function body is the value of, when it is part of a declaration.
    hook: Option<String>,
    /// The key that each named function is declared under; empty if it has several.
    named_hooks: HashMap<String, String>,
    takes_self: bool,
    /// The key that each open function is declared under, or an empty one.
    functions: Vec<String>,
    /// For each call that is open, how many functions were open around it if it is a declaration.
    calls: Vec<Option<usize>>,
}

/// The shape of a field or of a method's result.
fn member_shape(owner: Shape, member: &str) -> Shape {
    match (owner, member) {
        (Shape::Battle, "party" | "monsters" | "actors") => Shape::Actors,
        (Shape::Battle, "actor" | "pick" | "summon") | (Shape::Hit, "source" | "target") => Shape::Actor,
        _ => Shape::Unknown,
    }
}

/// The global that a call starts with, and its first argument.
fn global_call<'a>(reader: &mut Reader, call: &'a ast::FunctionCall) -> Option<(String, Option<Argument<'a>>)> {
    let (Prefix::Name(name), Some(Suffix::Call(Call::AnonymousCall(arguments)))) =
        (call.prefix(), call.suffixes().next())
    else {
        return None;
    };
    Some((name_of(name), Argument::first(arguments))).filter(|(name, _)| reader.scopes.local(name).is_none())
}

impl Reader {
    fn note(&mut self, noun: Noun, token: &TokenReference) {
        self.mentions.push(Mention { noun, name: name_of(token), position: Position::of(token) });
    }

    fn note_literal(&mut self, noun: Noun, token: &TokenReference) {
        let mention = |name: &str| Mention { noun, name: name.to_owned(), position: Position::of(token) };
        self.mentions.extend(literal(token).map(mention));
    }

    fn note_read(&mut self, name: &TokenReference) {
        if self.scopes.local(&name_of(name)).is_none() {
            self.note(Noun::Global, name);
        }
    }

    fn note_write(&mut self, name: &TokenReference) {
        match self.scopes.local(&name_of(name)) {
            Some(shape) => *shape = Shape::Unknown,
            None => self.note(Noun::AssignedGlobal, name),
        }
    }

    fn note_action(&mut self, table: &ast::TableConstructor) {
        for (key, value) in named_fields(table) {
            self.note(Noun::ActionKey, key);
            match (name_of(key).as_str(), value) {
                ("spell", Expression::String(name)) => self.note_literal(Noun::Spell, name),
                ("item", Expression::String(name)) => self.note_literal(Noun::Item, name),
                ("move", Expression::String(name)) => self.note_literal(Noun::Move, name),
                ("charge_line", Expression::String(name)) => self.note_literal(Noun::Line, name),
                _ => {}
            }
        }
    }

    fn note_argument(&mut self, owner: Shape, method: &str, argument: &Argument) {
        match (owner, method, argument) {
            (Shape::Actor, "add_status" | "has_status" | "remove_status" | "status", Argument::Text(name)) => {
                self.note_literal(Noun::Status, name);
            }
            (Shape::Actor, "act" | "react" | "can", Argument::Table(action)) => self.note_action(action),
            (Shape::Actor, "set", Argument::Table(changes)) => {
                for (key, value) in named_fields(changes) {
                    self.note(Noun::SetKey, key);
                    if let ("element", Expression::String(name)) = (name_of(key).as_str(), value) {
                        self.note_literal(Noun::Element, name);
                    }
                }
            }
            (Shape::Actor, "enter_phase", Argument::Text(name)) => self.note_literal(Noun::Phase, name),
            (Shape::Battle, "summon", Argument::Text(name)) => self.note_literal(Noun::Monster, name),
            (Shape::Battle, "spell", Argument::Text(name)) => self.note_literal(Noun::Spell, name),
            (Shape::Battle, "give", Argument::Text(name)) => self.note_literal(Noun::Item, name),
            (Shape::Battle, "pick", Argument::Text(name)) => self.note_literal(Noun::TargetRule, name),
            (Shape::Battle, "say", Argument::Text(name)) => self.note_literal(Noun::Line, name),
            _ => {}
        }
    }

    /// Follows `a.b:c(d)` for as long as the shapes are known.
    fn follow<'a>(&mut self, prefix: &Prefix, suffixes: impl Iterator<Item = &'a Suffix>, noting: bool) -> Shape {
        let Prefix::Name(name) = prefix else { return Shape::Unknown };
        let mut shape = self.scopes.local(&name_of(name)).map_or(Shape::Unknown, |shape| *shape);
        for suffix in suffixes {
            let (member, argument) = match suffix {
                Suffix::Index(Index::Dot { name, .. }) => (name, None),
                Suffix::Call(Call::MethodCall(call)) => (call.name(), Argument::first(call.args())),
                Suffix::Index(_) if shape == Shape::Actors => {
                    shape = Shape::Actor;
                    continue;
                }
                _ => return Shape::Unknown,
            };
            let noun = match shape {
                Shape::Actor => Noun::ActorField,
                Shape::Battle => Noun::BattleField,
                Shape::Hit => Noun::HitField,
                Shape::Actors | Shape::Unknown => return Shape::Unknown,
            };
            if noting {
                self.note(noun, member);
                argument.inspect(|argument| self.note_argument(shape, &name_of(member), argument));
            }
            shape = member_shape(shape, &name_of(member));
        }
        shape
    }

    /// The shape of `a.b` and the name `c`, for `a.b.c`.
    fn last_field<'a>(&mut self, prefix: &Prefix, suffixes: &[&'a Suffix]) -> Option<(Shape, &'a TokenReference)> {
        let (Suffix::Index(Index::Dot { name, .. }), front) = suffixes.split_last()? else { return None };
        Some((self.follow(prefix, front.iter().copied(), false), name))
    }

    fn field_named<'a>(&mut self, variable: &'a Var) -> Option<(Shape, &'a TokenReference)> {
        let Var::Expression(chain) = variable else { return None };
        self.last_field(chain.prefix(), &Vec::from_iter(chain.suffixes()))
    }

    fn note_field_write(&mut self, variable: &Var) {
        if let Some((Shape::Actor | Shape::Battle, field)) = self.field_named(variable) {
            self.note(Noun::WrittenField, field);
        }
    }

    fn note_comparison(&mut self, field: &Expression, value: &Expression) {
        let (Expression::Var(variable), Expression::String(value)) = (field, value) else { return };
        let Some((owner, field)) = self.field_named(variable) else { return };
        match (owner, name_of(field).as_str()) {
            (Shape::Actor | Shape::Hit, "element") => self.note_literal(Noun::Element, value),
            (Shape::Actor, "side") => self.note_literal(Noun::Side, value),
            (Shape::Actor, "phase_name") => self.note_literal(Noun::Phase, value),
            (Shape::Hit, "kind") => self.note_literal(Noun::HitKind, value),
            _ => {}
        }
    }

    fn note_dot_call(&mut self, call: &ast::FunctionCall) {
        let suffixes = Vec::from_iter(call.suffixes());
        if let Some((Suffix::Call(Call::AnonymousCall(arguments)), front)) = suffixes.split_last()
            && Argument::first(arguments).is_none_or(|first| first.is_constant())
            && let Some((Shape::Actor | Shape::Battle, method)) = self.last_field(call.prefix(), front)
        {
            self.note(Noun::DotCall, method);
        }
    }

    /// Has the next function body read as the hook that `name` is declared as, if it is one.
    fn expect_hook(&mut self, name: &TokenReference) {
        self.hook = self.named_hooks.get(&name_of(name)).filter(|_| self.functions.is_empty()).cloned();
    }

    fn shape_of(&mut self, expression: &Expression) -> Shape {
        match expression {
            Expression::Var(Var::Name(name)) => {
                self.scopes.local(&name_of(name)).map_or(Shape::Unknown, |shape| *shape)
            }
            Expression::Var(Var::Expression(chain)) => self.follow(chain.prefix(), chain.suffixes(), false),
            Expression::FunctionCall(call) => self.follow(call.prefix(), call.suffixes(), false),
            _ => Shape::Unknown,
        }
    }

    fn loop_value_shape(&mut self, node: &ast::GenericFor) -> Option<Shape> {
        let Expression::FunctionCall(call) = node.expressions().iter().next()? else { return None };
        let (iterator, Some(Argument::Other(list))) = global_call(self, call)? else { return None };
        (iterator.ends_with("pairs") && self.shape_of(list) == Shape::Actors).then_some(Shape::Actor)
    }

    fn is_in_declaration(&self) -> bool {
        self.calls.last() == Some(&Some(self.functions.len()))
    }
}

impl Visitor for Reader {
    fn visit_block(&mut self, block: &Block) {
        self.scopes.open();
        if let Some((_, names)) = self.awaiting.pop_if(|(awaited, _)| std::ptr::eq(*awaited, block)) {
            names.into_iter().for_each(|(name, shape)| self.scopes.bind(name, shape));
        }
    }

    fn visit_block_end(&mut self, block: &Block) {
        if self.repeated.pop_if(|repeated| std::ptr::eq(*repeated, block)).is_none() {
            self.scopes.close();
        }
    }

    fn visit_repeat(&mut self, node: &ast::Repeat) {
        self.repeated.push(node.block());
    }

    fn visit_repeat_end(&mut self, _: &ast::Repeat) {
        self.scopes.close();
    }

    fn visit_numeric_for(&mut self, node: &ast::NumericFor) {
        self.awaiting.push((node.block(), vec![(name_of(node.index_variable()), Shape::Unknown)]));
    }

    fn visit_generic_for(&mut self, node: &ast::GenericFor) {
        let shapes = [Shape::Unknown, self.loop_value_shape(node).unwrap_or(Shape::Unknown)];
        let shapes = shapes.into_iter().chain(std::iter::repeat(Shape::Unknown));
        self.awaiting.push((node.block(), node.names().iter().map(name_of).zip(shapes).collect()));
    }

    fn visit_field(&mut self, field: &Field) {
        let Field::NameKey { key, value, .. } = field else { return };
        match &**value {
            _ if !self.is_in_declaration() => {}
            Expression::Function(_) => self.hook = Some(name_of(key)),
            Expression::Var(Var::Name(name)) if !signatures::parameters(&name_of(key)).is_empty() => {
                let hook = self.named_hooks.entry(name_of(name)).or_insert_with(|| name_of(key));
                if *hook != name_of(key) {
                    hook.clear();
                }
            }
            _ => {}
        }
    }

    fn visit_expression(&mut self, node: &Expression) {
        if let Expression::BinaryOperator { lhs, binop: BinOp::TwoEqual(_) | BinOp::TildeEqual(_), rhs } = node {
            self.note_comparison(lhs, rhs);
            self.note_comparison(rhs, lhs);
        }
    }

    fn visit_function_body(&mut self, body: &FunctionBody) {
        let hook = self.hook.take().unwrap_or_default();
        let shapes = signatures::parameters(&hook).iter().copied().chain(std::iter::repeat(Shape::Unknown));
        let names = body.parameters().iter().filter_map(|parameter| match parameter {
            Parameter::Name(name) => Some(name_of(name)),
            _ => None,
        });
        let implied = std::mem::take(&mut self.takes_self).then(|| ("self".to_owned(), Shape::Unknown));
        self.awaiting.push((body.block(), implied.into_iter().chain(names.zip(shapes)).collect()));
        self.functions.push(hook);
    }

    fn visit_function_body_end(&mut self, _: &FunctionBody) {
        self.functions.pop();
    }

    fn visit_return(&mut self, node: &ast::Return) {
        let Some(Expression::TableConstructor(table)) = node.returns().iter().next() else { return };
        match self.functions.last().map_or("", String::as_str) {
            "on_turn" | "before_action" => self.note_action(table),
            hook if hook.starts_with("on_") || hook == "timeline" => {
                named_fields(table).take(1).for_each(|(key, _)| self.note(Noun::DroppedKey, key));
            }
            _ => {}
        }
    }

    fn visit_local_assignment(&mut self, node: &ast::LocalAssignment) {
        if let (Some(name), Some(Expression::Function(_))) =
            (node.names().iter().next(), node.expressions().iter().next())
        {
            self.expect_hook(name);
        }
    }

    fn visit_local_assignment_end(&mut self, node: &ast::LocalAssignment) {
        let shapes: Vec<Shape> = node.expressions().iter().map(|value| self.shape_of(value)).collect();
        for (place, name) in node.names().iter().enumerate() {
            self.scopes.bind(name_of(name), shapes.get(place).copied().unwrap_or(Shape::Unknown));
        }
    }

    fn visit_const_assignment_end(&mut self, node: &ast::luau::ConstAssignment) {
        node.names().iter().for_each(|name| self.scopes.bind(name_of(name), Shape::Unknown));
    }

    fn visit_local_function(&mut self, node: &ast::LocalFunction) {
        self.expect_hook(node.name());
        self.scopes.bind(name_of(node.name()), Shape::Unknown);
    }

    fn visit_const_function(&mut self, node: &ast::luau::ConstFunction) {
        self.scopes.bind(name_of(node.name()), Shape::Unknown);
    }

    fn visit_function_name(&mut self, node: &ast::FunctionName) {
        self.takes_self = node.method_name().is_some();
        match node.names().iter().next() {
            Some(name) if node.names().len() == 1 && !self.takes_self => {
                self.expect_hook(name);
                self.note_write(name);
            }
            Some(owner) => self.note_read(owner),
            None => {}
        }
    }

    fn visit_assignment(&mut self, node: &ast::Assignment) {
        for variable in node.variables() {
            match variable {
                Var::Name(name) => self.note_write(name),
                _ => self.note_field_write(variable),
            }
        }
    }

    fn visit_compound_assignment(&mut self, node: &ast::CompoundAssignment) {
        self.note_field_write(node.lhs());
    }

    fn visit_var(&mut self, node: &Var) {
        match node {
            Var::Name(name) => self.note_read(name),
            Var::Expression(chain) => drop(self.follow(chain.prefix(), chain.suffixes(), true)),
            _ => {}
        }
    }

    fn visit_prefix(&mut self, node: &Prefix) {
        if let Prefix::Name(name) = node {
            self.note_read(name);
        }
    }

    fn visit_function_call(&mut self, call: &ast::FunctionCall) {
        self.follow(call.prefix(), call.suffixes(), true);
        self.note_dot_call(call);
        let (global, argument) = global_call(self, call).unwrap_or_default();
        match (global.as_str(), argument) {
            ("require", Some(Argument::Text(name))) => self.note_literal(Noun::Module, name),
            ("param", Some(Argument::Text(name))) => self.note_literal(Noun::Param, name),
            _ => {}
        }
        self.calls.push(DECLARERS.contains(&global.as_str()).then_some(self.functions.len()));
    }

    fn visit_function_call_end(&mut self, _: &ast::FunctionCall) {
        self.calls.pop();
    }
}
