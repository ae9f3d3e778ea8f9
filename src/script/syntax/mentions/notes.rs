//! What each construct mentions.

use super::super::lexer::Token;
use super::super::tree::{Expression, Field, Suffix, named_fields};
use super::{Access, Finder, Mention, Noun, Shape};

/// What the text is that a method takes first, as `"venom"` is a status in `actor:add_status("venom")`.
fn noun_of_first_argument(owner: Shape, method: &str) -> Option<Noun> {
    match (owner, method) {
        (Shape::Actor, "add_status" | "has_status" | "remove_status" | "status") => Some(Noun::Status),
        (Shape::Actor, "enter_phase") => Some(Noun::Phase),
        (Shape::Battle, "summon") => Some(Noun::Monster),
        (Shape::Battle, "spell") => Some(Noun::Spell),
        (Shape::Battle, "give" | "take" | "count") => Some(Noun::Item),
        (Shape::Battle, "pick") => Some(Noun::TargetRule),
        (Shape::Battle, "say") => Some(Noun::Line),
        _ => None,
    }
}

/// The shape of what `suffix` gives, when it follows a value of the shape `owner`.
fn shape_after(owner: Shape, suffix: &Suffix) -> Shape {
    match suffix {
        Suffix::Dot(member) | Suffix::Method(member, _) => owner.of_member(member.text),
        Suffix::Index(_) if owner == Shape::Actors => Shape::Actor,
        _ => Shape::Unknown,
    }
}

impl<'a> Finder<'a> {
    pub(super) fn shape_of(&self, expression: &Expression) -> Shape {
        match expression {
            Expression::Name(name) => self.scopes.shape_of_local(name.text).unwrap_or(Shape::Unknown),
            Expression::Chain(head, suffixes) => self.shape_of_chain(head, suffixes),
            _ => Shape::Unknown,
        }
    }

    fn shape_of_chain(&self, head: &Expression, suffixes: &[Suffix]) -> Shape {
        suffixes.iter().fold(self.shape_of(head), shape_after)
    }

    /// For `a.b.c`, the shape of `a.b` and the name `c`.
    fn owner_and_field(&self, head: &Expression, suffixes: &[Suffix<'a>]) -> Option<(Shape, Token<'a>)> {
        let [owner_suffixes @ .., Suffix::Dot(field)] = suffixes else { return None };
        Some((self.shape_of_chain(head, owner_suffixes), *field))
    }

    fn note(&mut self, noun: Noun, name: &Token) {
        self.mentions.push(Mention { noun, name: name.text.to_owned(), position: name.position() });
    }

    /// Notes `value` if it is a string literal.
    pub(super) fn note_text(&mut self, noun: Noun, value: &Expression) {
        if let Expression::Text(token) = value
            && let Some(name) = token.literal()
        {
            self.mentions.push(Mention { noun, name: name.to_owned(), position: token.position() });
        }
    }

    pub(super) fn note_read(&mut self, name: &Token, access: Access) {
        if !self.scopes.is_local(name.text) {
            self.note(Noun::Global(access), name);
        }
    }

    pub(super) fn note_write(&mut self, name: &Token) {
        if self.scopes.is_local(name.text) {
            self.scopes.forget_shape(name.text);
        } else {
            self.note(Noun::AssignedGlobal, name);
        }
    }

    /// Notes each member in `a.b:c(d)` whose owner has a known shape, and the first argument of each such method.
    pub(super) fn note_members(&mut self, head: &Expression, suffixes: &[Suffix]) {
        let mut owner = self.shape_of(head);
        for suffix in suffixes {
            if let Suffix::Dot(member) | Suffix::Method(member, _) = suffix {
                match owner {
                    Shape::Actor => self.note(Noun::ActorField, member),
                    Shape::Battle => self.note(Noun::BattleField, member),
                    Shape::Hit => self.note(Noun::HitField, member),
                    Shape::Actors | Shape::Unknown => return,
                }
            }
            if let Suffix::Method(method, arguments) = suffix
                && let Some(argument) = arguments.first()
            {
                self.note_first_argument(owner, method.text, argument);
            }
            owner = shape_after(owner, suffix);
        }
    }

    fn note_first_argument(&mut self, owner: Shape, method: &str, argument: &Expression) {
        if let Some(noun) = noun_of_first_argument(owner, method) {
            self.note_text(noun, argument);
        }
        match (owner, method, argument) {
            (Shape::Actor, "act" | "react" | "can", Expression::Table(action)) => self.note_action(action),
            (Shape::Actor, "set", Expression::Table(changes)) => self.note_changes(changes),
            _ => {}
        }
    }

    /// Notes an action table, such as `{ spell = "Fire Breath" }`.
    fn note_action(&mut self, action: &[Field]) {
        for (key, value) in named_fields(action) {
            self.note(Noun::ActionKey, key);
            match key.text {
                "spell" => self.note_text(Noun::Spell, value),
                "item" => self.note_text(Noun::Item, value),
                "move" => self.note_text(Noun::Move, value),
                "charge_line" => self.note_text(Noun::Line, value),
                _ => {}
            }
        }
    }

    /// Notes the table that `actor:set` is given.
    fn note_changes(&mut self, changes: &[Field]) {
        for (key, value) in named_fields(changes) {
            self.note(Noun::SetKey, key);
            if key.text == "element" {
                self.note_text(Noun::Element, value);
            }
        }
    }

    pub(super) fn note_assignment_target(&mut self, target: &Expression<'a>, is_compound: bool) {
        match target {
            // `count += 1` reads `count` first, so it cannot be what gives the global a value.
            Expression::Name(name) if !is_compound => self.note_write(name),
            Expression::Chain(head, suffixes) => {
                if let Some((Shape::Actor | Shape::Battle, field)) = self.owner_and_field(head, suffixes) {
                    self.note(Noun::WrittenField, &field);
                }
            }
            _ => {}
        }
    }

    /// Notes the text that a field is compared with, as in `self.element == "fire"`.
    pub(super) fn note_comparison(&mut self, field: &Expression<'a>, value: &Expression) {
        let Expression::Chain(head, suffixes) = field else { return };
        let Some((owner, field)) = self.owner_and_field(head, suffixes) else { return };
        match (owner, field.text) {
            (Shape::Actor | Shape::Hit, "element") => self.note_text(Noun::Element, value),
            (Shape::Actor, "side" | "fights_for") => self.note_text(Noun::Side, value),
            (Shape::Actor, "phase_name") => self.note_text(Noun::Phase, value),
            (Shape::Hit, "kind") => self.note_text(Noun::HitKind, value),
            _ => {}
        }
    }

    /// Notes `self.heal(10)`, which should have been `self:heal(10)`.
    pub(super) fn note_dot_call(&mut self, head: &Expression, suffixes: &[Suffix<'a>]) {
        let [callee_suffixes @ .., Suffix::Call(arguments)] = suffixes else { return };
        let lacks_owner =
            matches!(arguments.first(), None | Some(Expression::Text(_) | Expression::Table(_) | Expression::Number));
        if lacks_owner && let Some((Shape::Actor | Shape::Battle, method)) = self.owner_and_field(head, callee_suffixes)
        {
            self.note(Noun::DotCall, &method);
        }
    }

    /// Notes a table that a hook returns.
    pub(super) fn note_return(&mut self, values: &[Expression]) {
        let Some(Expression::Table(table)) = values.first() else { return };
        let Some(hook) = self.context.hook else { return };
        let returns_action = matches!(hook, "on_turn" | "on_choice" | "before_action");
        let drops_result = hook.starts_with("on_") || hook == "timeline";
        if returns_action {
            self.note_action(table);
        } else if drops_result && let Some((first_key, _)) = named_fields(table).next() {
            self.note(Noun::DroppedKey, first_key);
        }
    }
}
