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
        Suffix::Index(_) => owner.of_item(),
        _ => Shape::Unknown,
    }
}

/// The name in `.name` or `["name"]`, with its token.
fn key_of_suffix<'a>(suffix: &Suffix<'a>) -> Option<(&'a str, Token<'a>)> {
    match suffix {
        Suffix::Dot(name) => Some((name.text, *name)),
        Suffix::Index(Expression::Text(text)) => Some((text.literal()?, *text)),
        _ => None,
    }
}

/// Whether the suffixes end in `.state.rates`.
fn ends_in_rates(suffixes: &[Suffix]) -> bool {
    matches!(suffixes, [.., Suffix::Dot(state), Suffix::Dot(rates)] if state.text == "state" && rates.text == "rates")
}

/// The token that best names the value of `count` or `self.labels.count`.
fn naming_token<'a>(expression: &Expression<'a>) -> Option<Token<'a>> {
    match expression {
        Expression::Name(name) => Some(*name),
        Expression::Chain(_, suffixes) => suffixes.iter().rev().find_map(key_of_suffix).map(|(_, token)| token),
        _ => None,
    }
}

/// Whether a chain begins with the `require` of a `bosswright/` module.
fn requires_standard_module(head: &Expression, suffixes: &[Suffix]) -> bool {
    if let Expression::Name(function) = head
        && let Some(Suffix::Call(arguments)) = suffixes.first()
        && let Some(Expression::Text(module)) = arguments.first()
    {
        let folder = module.literal().and_then(|name| name.split(['/', '.']).next());
        return function.text == "require" && folder == Some("bosswright");
    }
    false
}

impl<'a> Finder<'a> {
    pub(super) fn shape_of(&self, expression: &Expression) -> Shape {
        match expression {
            Expression::Name(name) => match self.scopes.shape_of_local(name.text) {
                // These describe the local, and not the value.
                Some(Shape::LocalFunction(_) | Shape::LocalTable(_) | Shape::Alias(_)) | None => Shape::Unknown,
                Some(shape) => shape,
            },
            Expression::Chain(head, suffixes) => self.shape_of_chain(head, suffixes),
            Expression::Logic(parts) => self.shape_of_guarded(parts),
            Expression::Unary(operand) if matches!(**operand, Expression::Logic(_)) => self.shape_of(operand),
            _ => Shape::Unknown,
        }
    }

    /// The shape of `hit.action and hit.action.skill`.
    fn shape_of_guarded(&self, parts: &[Expression]) -> Shape {
        let [guard, value] = parts else { return Shape::Unknown };
        let shape = self.shape_of(value);
        let is_guarded_field = matches!(shape, Shape::ActionField(_)) && self.shape_of(guard) == Shape::Action;
        if is_guarded_field { shape } else { Shape::Unknown }
    }

    fn shape_of_chain(&self, head: &Expression, suffixes: &[Suffix]) -> Shape {
        if suffixes.len() == 1 && requires_standard_module(head, suffixes) {
            return Shape::StandardModule;
        }
        suffixes.iter().fold(self.shape_of(head), shape_after)
    }

    /// Whether a chain is `jrpg.game "name" { ... }`, whose block holds hooks as a declaration's does.
    pub(super) fn declares_game(&self, head: &Expression, suffixes: &[Suffix]) -> bool {
        let [module @ .., Suffix::Dot(function), Suffix::Call(_), Suffix::Call(_)] = suffixes else { return false };
        function.text == "game" && self.shape_of_chain(head, module) == Shape::StandardModule
    }

    /// For `a.b.c`, the shape of `a.b` and the name `c`.
    fn owner_and_field(&self, head: &Expression, suffixes: &[Suffix<'a>]) -> Option<(Shape, Token<'a>)> {
        let [owner_suffixes @ .., Suffix::Dot(field)] = suffixes else { return None };
        Some((self.shape_of_chain(head, owner_suffixes), *field))
    }

    fn add_mention(&mut self, noun: Noun, name: &str, token: &Token, key: Option<String>) {
        let position = token.position();
        self.mentions.push(Mention { noun, name: name.to_owned(), position, key, is_called_later: false });
    }

    fn note(&mut self, noun: Noun, name: &Token) {
        self.add_mention(noun, name.text, name, None);
    }

    /// Notes `value` if it is a string literal.
    pub(super) fn note_text(&mut self, noun: Noun, value: &Expression) {
        if let Expression::Text(token) = value
            && let Some(name) = token.literal()
        {
            self.add_mention(noun, name, token, None);
        }
    }

    pub(super) fn note_read(&mut self, name: &Token<'a>, access: Access) {
        self.follow_use(name.text, access);
        if !self.scopes.is_local(name.text) {
            self.note(Noun::Global(access), name);
        }
    }

    pub(super) fn note_write(&mut self, name: &Token<'a>) {
        if self.scopes.is_local(name.text) {
            // The local's later uses are out of sight.
            self.follow_use(name.text, Access::Read);
            self.scopes.forget_shape(name.text);
        } else {
            self.note(Noun::AssignedGlobal, name);
        }
    }

    /// Notes the rates in the value of a field `state = { rates = { ... } }`.
    pub(super) fn note_state(&mut self, state: &Expression) {
        let Expression::Table(fields) = state else { return };
        for (key, value) in named_fields(fields) {
            if key.text == "rates" {
                self.note_rates(value);
            }
        }
    }

    /// Notes the rates in `self.state.rates = { ... }`.
    pub(super) fn note_assigned_value(&mut self, target: &Expression, value: &Expression) {
        if let Expression::Chain(_, suffixes) = target
            && ends_in_rates(suffixes)
        {
            self.note_rates(value);
        }
    }

    /// Notes the key in `self.state.rates.fire`.
    pub(super) fn note_indexed_rate(&mut self, suffixes: &[Suffix]) {
        if let [owner @ .., last] = suffixes
            && ends_in_rates(owner)
            && let Some((name, token)) = key_of_suffix(last)
        {
            self.add_mention(Noun::RateKey, name, &token, None);
        }
    }

    fn note_rates(&mut self, rates: &Expression) {
        let Expression::Table(fields) = rates else { return };
        for field in fields {
            match (&field.name, &field.value) {
                (Some(key), _) => self.note(Noun::RateKey, key),
                (None, Expression::Other(parts)) if parts.len() == 2 => self.note_text(Noun::RateKey, &parts[0]),
                _ => {}
            }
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
                    Shape::Action => {}
                    _ => return,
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
            (Shape::Actor, "act" | "react" | "can" | "is_offered" | "is_claimed", Expression::Table(action)) => {
                self.note_action(action)
            }
            (Shape::Actor, "set", Expression::Table(changes)) => self.note_changes(changes),
            _ => {}
        }
    }

    /// Notes an action table, such as `{ spell = "Fire Breath" }`.
    fn note_action(&mut self, action: &[Field]) {
        for (key, value) in named_fields(action) {
            self.note(Noun::ActionKey, key);
            match (key.text, value) {
                ("move", _) => self.note_text(Noun::Move, value),
                ("charge_line", _) => self.note_text(Noun::Line, value),
                (_, Expression::Number) => self.note(Noun::NumberedActionKey, key),
                (_, Expression::Text(token)) => {
                    if let Some(name) = token.literal() {
                        self.add_mention(Noun::ActionValue, name, token, Some(key.text.to_owned()));
                    }
                }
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
        match (self.shape_of(field), value) {
            (Shape::ActionField(key), _) => self.note_text(Noun::ComparedWithAction(key), value),
            (Shape::Label, Expression::Number) => {
                if let Some(label) = naming_token(field) {
                    self.note(Noun::LabelAsNumber, &label);
                }
            }
            _ => {}
        }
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
        let drops_result = self.context.hook.is_some_and(|hook| hook.starts_with("on_") || hook == "timeline");
        if self.context.returns_action {
            self.note_action(table);
        } else if drops_result && let Some((first_key, _)) = named_fields(table).next() {
            self.note(Noun::DroppedKey, first_key);
        }
    }
}
