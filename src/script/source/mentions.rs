//! The names that a file uses, found without running it, so that `check` can test code that no fight has reached.

use std::collections::HashSet;

use full_moon::ast::{
    self, Ast, Block, Call, Expression, Field, FunctionArgs, FunctionBody, Index, Parameter, Prefix, Suffix, Var,
};
use full_moon::tokenizer::{TokenReference, TokenType};
use full_moon::visitors::Visitor;

use super::Position;
use super::scopes::{Scopes, Shape};
use crate::script::signatures::{self, DECLARERS};

/// What a name is meant to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::script) enum Noun {
    /// A global that the file reads and never sets.
    Global,
    AssignedGlobal,
    ActorField,
    BattleField,
    HitField,
    ActionKey,
    SetKey,
    Status,
    Monster,
    Spell,
    Item,
    Move,
    TargetRule,
    Line,
    Module,
    Param,
}

#[derive(Debug)]
pub(in crate::script) struct Mention {
    pub(in crate::script) noun: Noun,
    pub(in crate::script) name: String,
    pub(in crate::script) position: Position,
}

pub(super) fn collect(ast: &Ast) -> Vec<Mention> {
    let mut reader = Reader::default();
    reader.visit_ast(ast);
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
    takes_self: bool,
    /// For each function that is open, whether it returns an action.
    functions: Vec<bool>,
    /// For each call that is open, how many functions were open around it if it is a declaration.
    calls: Vec<Option<usize>>,
}

fn name_of(token: &TokenReference) -> String {
    token.token().to_string()
}

fn literal(token: &TokenReference) -> Option<&str> {
    match token.token_type() {
        TokenType::StringLiteral { literal, .. } if !literal.contains('\\') => Some(literal),
        _ => None,
    }
}

enum Argument<'a> {
    Text(&'a TokenReference),
    Table(&'a ast::TableConstructor),
    Other(&'a Expression),
}

impl<'a> Argument<'a> {
    fn of(expression: &'a Expression) -> Self {
        match expression {
            Expression::String(token) => Argument::Text(token),
            Expression::TableConstructor(table) => Argument::Table(table),
            other => Argument::Other(other),
        }
    }

    fn first(arguments: &'a FunctionArgs) -> Option<Self> {
        match arguments {
            FunctionArgs::Parentheses { arguments, .. } => arguments.iter().next().map(Argument::of),
            FunctionArgs::String(token) => Some(Argument::Text(token)),
            FunctionArgs::TableConstructor(table) => Some(Argument::Table(table)),
            _ => None,
        }
    }
}

fn named_fields(table: &ast::TableConstructor) -> impl Iterator<Item = (&TokenReference, &Expression)> {
    table.fields().iter().filter_map(|field| match field {
        Field::NameKey { key, value, .. } => Some((key, &**value)),
        _ => None,
    })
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
                named_fields(changes).for_each(|(key, _)| self.note(Noun::SetKey, key));
            }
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
        if let Field::NameKey { key, value, .. } = field
            && matches!(**value, Expression::Function(_))
            && self.is_in_declaration()
        {
            self.hook = Some(name_of(key));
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
        self.functions.push(hook == "on_turn" || hook == "before_action");
    }

    fn visit_function_body_end(&mut self, _: &FunctionBody) {
        self.functions.pop();
    }

    fn visit_return(&mut self, node: &ast::Return) {
        if let (Some(true), Some(Expression::TableConstructor(action))) =
            (self.functions.last(), node.returns().iter().next())
        {
            self.note_action(action);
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
        self.scopes.bind(name_of(node.name()), Shape::Unknown);
    }

    fn visit_const_function(&mut self, node: &ast::luau::ConstFunction) {
        self.scopes.bind(name_of(node.name()), Shape::Unknown);
    }

    fn visit_function_name(&mut self, node: &ast::FunctionName) {
        self.takes_self = node.method_name().is_some();
        match node.names().iter().next() {
            Some(name) if node.names().len() == 1 && !self.takes_self => self.note_write(name),
            Some(owner) => self.note_read(owner),
            None => {}
        }
    }

    fn visit_assignment(&mut self, node: &ast::Assignment) {
        for variable in node.variables() {
            if let Var::Name(name) = variable {
                self.note_write(name);
            }
        }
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
