//! Finds the names that a file uses without running it, so that `check` can test code that no fight has reached.

use std::collections::{HashMap, HashSet};

use super::lexer::Token;
use super::scopes::{Scopes, Shape};
use super::syntax::{Expression, Field, Function, Statement, Suffix, named_fields};
use super::{Access, Mention, Noun};
use crate::script::declarations::signatures::{self, DECLARERS};

pub(super) fn collect(block: &[Statement]) -> Vec<Mention> {
    let mut reader = Reader::default();
    reader.block([], block);
    // A function is written before the block that makes it a hook, so only a second reading knows its parameters.
    if !reader.named_hooks.is_empty() {
        reader = Reader { named_hooks: reader.named_hooks, ..Reader::default() };
        reader.block([], block);
    }
    let assigned = reader.mentions.iter().filter(|mention| mention.noun == Noun::AssignedGlobal);
    let assigned: HashSet<String> = assigned.map(|mention| mention.name.clone()).collect();
    reader.mentions.retain(|mention| !matches!(mention.noun, Noun::Global(_)) || !assigned.contains(&mention.name));
    reader.mentions
}

#[derive(Default)]
struct Reader<'a> {
    mentions: Vec<Mention>,
    scopes: Scopes<'a>,
    /// The key that each named function is declared under; empty if it has several.
    named_hooks: HashMap<&'a str, &'a str>,
    /// The key that the innermost open function is declared under, or an empty one. `None` outside any function.
    hook: Option<&'a str>,
    /// Whether the innermost open call is a declaration, with no function opened since.
    is_in_declaration: bool,
}

/// The shape of a field or of a method's result.
fn member_shape(owner: Shape, member: &str) -> Shape {
    match (owner, member) {
        (Shape::Battle, "party" | "monsters" | "actors") => Shape::Actors,
        (Shape::Battle, "actor" | "pick" | "summon") | (Shape::Hit, "source" | "target") => Shape::Actor,
        _ => Shape::Unknown,
    }
}

/// Pairs each name with its shape, which is unknown once `shapes` runs out.
fn shaped<'a>(names: &[&'a str], shapes: &[Shape]) -> impl Iterator<Item = (&'a str, Shape)> {
    names.iter().copied().zip(shapes.iter().copied().chain(std::iter::repeat(Shape::Unknown)))
}

/// What each construct mentions.
impl<'a> Reader<'a> {
    fn note(&mut self, noun: Noun, token: &Token) {
        self.mentions.push(Mention { noun, name: token.text.to_owned(), position: token.position() });
    }

    fn note_literal(&mut self, noun: Noun, token: &Token) {
        let mention = |name: &str| Mention { noun, name: name.to_owned(), position: token.position() };
        self.mentions.extend(token.literal().map(mention));
    }

    fn note_read(&mut self, name: &Token, access: Access) {
        if self.scopes.local(name.text).is_none() {
            self.note(Noun::Global(access), name);
        }
    }

    fn note_write(&mut self, name: &Token) {
        match self.scopes.local(name.text) {
            Some(shape) => *shape = Shape::Unknown,
            None => self.note(Noun::AssignedGlobal, name),
        }
    }

    fn note_action(&mut self, table: &[Field]) {
        for (key, value) in named_fields(table) {
            self.note(Noun::ActionKey, key);
            match (key.text, value) {
                ("spell", Expression::Text(name)) => self.note_literal(Noun::Spell, name),
                ("item", Expression::Text(name)) => self.note_literal(Noun::Item, name),
                ("move", Expression::Text(name)) => self.note_literal(Noun::Move, name),
                ("charge_line", Expression::Text(name)) => self.note_literal(Noun::Line, name),
                _ => {}
            }
        }
    }

    fn note_argument(&mut self, owner: Shape, method: &str, argument: &Expression) {
        match (owner, method, argument) {
            (Shape::Actor, "add_status" | "has_status" | "remove_status" | "status", Expression::Text(name)) => {
                self.note_literal(Noun::Status, name);
            }
            (Shape::Actor, "act" | "react" | "can", Expression::Table(action)) => self.note_action(action),
            (Shape::Actor, "set", Expression::Table(changes)) => {
                for (key, value) in named_fields(changes) {
                    self.note(Noun::SetKey, key);
                    if let ("element", Expression::Text(name)) = (key.text, value) {
                        self.note_literal(Noun::Element, name);
                    }
                }
            }
            (Shape::Actor, "enter_phase", Expression::Text(name)) => self.note_literal(Noun::Phase, name),
            (Shape::Battle, "summon", Expression::Text(name)) => self.note_literal(Noun::Monster, name),
            (Shape::Battle, "spell", Expression::Text(name)) => self.note_literal(Noun::Spell, name),
            (Shape::Battle, "give" | "take" | "count", Expression::Text(name)) => self.note_literal(Noun::Item, name),
            (Shape::Battle, "pick", Expression::Text(name)) => self.note_literal(Noun::TargetRule, name),
            (Shape::Battle, "say", Expression::Text(name)) => self.note_literal(Noun::Line, name),
            _ => {}
        }
    }

    /// Follows `a.b:c(d)` for as long as the shapes are known.
    fn follow(&mut self, head: &Expression, suffixes: &[Suffix], noting: bool) -> Shape {
        let mut shape = self.shape_of(head);
        for suffix in suffixes {
            let (member, argument) = match suffix {
                Suffix::Dot(name) => (name, None),
                Suffix::Method(name, arguments) => (name, arguments.first()),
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
                argument.inspect(|argument| self.note_argument(shape, member.text, argument));
            }
            shape = member_shape(shape, member.text);
        }
        shape
    }

    fn shape_of(&mut self, expression: &Expression) -> Shape {
        match expression {
            Expression::Name(name) => self.scopes.local(name.text).map_or(Shape::Unknown, |shape| *shape),
            Expression::Chain(head, suffixes) => self.follow(head, suffixes, false),
            _ => Shape::Unknown,
        }
    }

    /// The shape of `a.b` and the name `c`, for `a.b.c`.
    fn last_field(&mut self, head: &Expression, suffixes: &[Suffix<'a>]) -> Option<(Shape, Token<'a>)> {
        let [front @ .., Suffix::Dot(name)] = suffixes else { return None };
        Some((self.follow(head, front, false), *name))
    }

    /// The global that a chain starts by calling, and its first argument.
    fn global_call<'t>(
        &mut self,
        head: &Expression<'a>,
        suffixes: &'t [Suffix<'a>],
    ) -> (&'a str, Option<&'t Expression<'a>>) {
        match (head, suffixes) {
            (Expression::Name(name), [Suffix::Call(arguments), ..])
                if suffixes.last().is_some_and(Suffix::is_call) && self.scopes.local(name.text).is_none() =>
            {
                (name.text, arguments.first())
            }
            _ => ("", None),
        }
    }

    fn note_target(&mut self, target: &Expression<'a>, is_compound: bool) {
        match target {
            Expression::Name(name) if !is_compound => self.note_write(name),
            Expression::Chain(head, suffixes) => {
                if let Some((Shape::Actor | Shape::Battle, field)) = self.last_field(head, suffixes) {
                    self.note(Noun::WrittenField, &field);
                }
            }
            _ => {}
        }
    }

    fn note_comparison(&mut self, field: &Expression<'a>, value: &Expression) {
        let (Expression::Chain(head, suffixes), Expression::Text(value)) = (field, value) else { return };
        let Some((owner, field)) = self.last_field(head, suffixes) else { return };
        match (owner, field.text) {
            (Shape::Actor | Shape::Hit, "element") => self.note_literal(Noun::Element, value),
            (Shape::Actor, "side" | "fights_for") => self.note_literal(Noun::Side, value),
            (Shape::Actor, "phase_name") => self.note_literal(Noun::Phase, value),
            (Shape::Hit, "kind") => self.note_literal(Noun::HitKind, value),
            _ => {}
        }
    }

    fn note_dot_call(&mut self, head: &Expression, suffixes: &[Suffix<'a>]) {
        if let [front @ .., Suffix::Call(arguments)] = suffixes
            && matches!(arguments.first(), None | Some(Expression::Text(_) | Expression::Table(_) | Expression::Number))
            && let Some((Shape::Actor | Shape::Battle, method)) = self.last_field(head, front)
        {
            self.note(Noun::DotCall, &method);
        }
    }

    fn note_return(&mut self, values: &[Expression]) {
        let Some(Expression::Table(table)) = values.first() else { return };
        match self.hook.unwrap_or_default() {
            "on_turn" | "on_choice" | "before_action" => self.note_action(table),
            hook if hook.starts_with("on_") || hook == "timeline" => {
                named_fields(table).take(1).for_each(|(key, _)| self.note(Noun::DroppedKey, key));
            }
            _ => {}
        }
    }

    /// The key that a function of this name is declared under, or an empty one.
    fn hook_named(&self, name: &str) -> &'a str {
        self.named_hooks.get(name).filter(|_| self.hook.is_none()).copied().unwrap_or_default()
    }

    fn loop_value_shape(&mut self, values: &[Expression<'a>]) -> Shape {
        let Some(Expression::Chain(head, suffixes)) = values.first() else { return Shape::Unknown };
        match self.global_call(head, suffixes) {
            (iterator, Some(list)) if iterator.ends_with("pairs") && self.shape_of(list) == Shape::Actors => {
                Shape::Actor
            }
            _ => Shape::Unknown,
        }
    }
}

/// The walk over the tree.
impl<'a> Reader<'a> {
    fn block(&mut self, bound: impl IntoIterator<Item = (&'a str, Shape)>, block: &[Statement<'a>]) {
        self.scopes.open();
        bound.into_iter().for_each(|(name, shape)| self.scopes.bind(name, shape));
        block.iter().for_each(|statement| self.statement(statement));
        self.scopes.close();
    }

    fn statement(&mut self, statement: &Statement<'a>) {
        match statement {
            Statement::Evaluate(value) => self.tested(value),
            Statement::Scope(block) => self.block([], block),
            Statement::Local { names, values, is_const: true } => {
                self.expressions(values);
                names.iter().for_each(|name| self.scopes.bind(name, Shape::Unknown));
            }
            Statement::Local { names, values, .. } => self.local(names, values),
            Statement::LocalFunction { name, function, is_const } => {
                self.scopes.bind(name, Shape::Unknown);
                self.function(function, if *is_const { "" } else { self.hook_named(name) });
            }
            Statement::Function { name, is_member: true, function } => {
                self.note_read(name, Access::Indexed);
                self.function(function, "");
            }
            Statement::Function { name, function, .. } => {
                self.note_write(name);
                self.function(function, self.hook_named(name.text));
            }
            Statement::Assign { targets, values, is_compound } => {
                targets.iter().for_each(|target| self.note_target(target, *is_compound));
                self.expressions(targets);
                self.expressions(values);
            }
            Statement::For { names, values, body } => {
                let shapes = [Shape::Unknown, self.loop_value_shape(values)];
                self.expressions(values);
                self.block(shaped(names, &shapes), body);
            }
            Statement::Return(values) => {
                self.note_return(values);
                self.expressions(values);
            }
        }
    }

    fn local(&mut self, names: &[&'a str], values: &[Expression<'a>]) {
        if let ([name, ..], [Expression::Function(function), rest @ ..]) = (names, values) {
            self.function(function, self.hook_named(name));
            self.expressions(rest);
        } else {
            for (place, value) in values.iter().enumerate() {
                match value {
                    Expression::Name(name) if names.get(place) == Some(&name.text) => self.tested(value),
                    _ => self.expression(value),
                }
            }
        }
        let shapes: Vec<Shape> = values.iter().map(|value| self.shape_of(value)).collect();
        shaped(names, &shapes).for_each(|(name, shape)| self.scopes.bind(name, shape));
    }

    fn function(&mut self, function: &Function<'a>, hook: &'a str) {
        let outer = (self.hook.replace(hook), std::mem::take(&mut self.is_in_declaration));
        self.block(shaped(&function.parameters, signatures::parameters(hook)), &function.body);
        (self.hook, self.is_in_declaration) = outer;
    }

    fn expressions(&mut self, expressions: &[Expression<'a>]) {
        expressions.iter().for_each(|expression| self.expression(expression));
    }

    /// An expression that may well be nil.
    fn tested(&mut self, expression: &Expression<'a>) {
        match expression {
            Expression::Name(name) => self.note_read(name, Access::Tested),
            Expression::Other(parts) if parts.len() == 1 => self.tested(&parts[0]),
            _ => self.expression(expression),
        }
    }

    fn expression(&mut self, expression: &Expression<'a>) {
        match expression {
            Expression::Number | Expression::Varargs | Expression::Text(_) => {}
            Expression::Name(name) => self.note_read(name, Access::Read),
            Expression::Table(fields) => fields.iter().for_each(|field| self.field(field)),
            Expression::Function(function) => self.function(function, ""),
            Expression::Chain(head, suffixes) => self.chain(head, suffixes),
            Expression::Equality(sides) => {
                self.note_comparison(&sides[0], &sides[1]);
                self.note_comparison(&sides[1], &sides[0]);
                let has_keyword = sides.iter().any(|side| matches!(side, Expression::Other(parts) if parts.is_empty()));
                sides.iter().for_each(|side| if has_keyword { self.tested(side) } else { self.expression(side) });
            }
            Expression::Logic(parts) => parts.iter().for_each(|part| self.tested(part)),
            Expression::Other(parts) => self.expressions(parts),
        }
    }

    fn field(&mut self, field: &Field<'a>) {
        match (field.name.filter(|_| self.is_in_declaration), &field.value) {
            (Some(key), Expression::Function(function)) => return self.function(function, key.text),
            (Some(key), Expression::Name(name)) if !signatures::parameters(key.text).is_empty() => {
                let hook = self.named_hooks.entry(name.text).or_insert(key.text);
                if *hook != key.text {
                    *hook = "";
                }
            }
            _ => {}
        }
        self.expression(&field.value);
    }

    fn chain(&mut self, head: &Expression<'a>, suffixes: &[Suffix<'a>]) {
        self.follow(head, suffixes, true);
        self.note_dot_call(head, suffixes);
        let (global, argument) = self.global_call(head, suffixes);
        match (global, argument) {
            ("require", Some(Expression::Text(name))) => self.note_literal(Noun::Module, name),
            ("param", Some(Expression::Text(name))) => self.note_literal(Noun::Param, name),
            _ => {}
        }
        let outer = self.is_in_declaration;
        if suffixes.last().is_some_and(Suffix::is_call) {
            self.is_in_declaration = DECLARERS.contains(&global);
        }
        match head {
            Expression::Name(name) if suffixes.iter().any(Suffix::is_call) => self.note_read(name, Access::Called),
            Expression::Name(name) => self.note_read(name, Access::Indexed),
            _ => self.expression(head),
        }
        for suffix in suffixes {
            match suffix {
                Suffix::Call(arguments) if global == "type" => arguments.iter().for_each(|value| self.tested(value)),
                Suffix::Index(index) => self.expression(index),
                Suffix::Call(arguments) | Suffix::Method(_, arguments) => self.expressions(arguments),
                Suffix::Dot(_) | Suffix::Instantiation => {}
            }
        }
        self.is_in_declaration = outer;
    }
}
