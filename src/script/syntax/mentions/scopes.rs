//! Which names are local at a point in a file, and what each is known to hold.

use std::collections::HashMap;

/// What a value is certain to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::script) enum Shape {
    Actor,
    /// A list of actors.
    Actors,
    Battle,
    Hit,
    /// An action table that the engine made.
    Action,
    /// A list of actions.
    Actions,
    /// One of an action's [`NAMING_FIELDS`].
    ActionField(&'static str),
    /// An actor's `labels`.
    Labels,
    Label,
    /// A `bosswright/` module.
    StandardModule,
    /// The local function with this number.
    LocalFunction(usize),
    /// The local table with this number.
    LocalTable(usize),
    /// The alias with this index.
    Alias(usize),
    Unknown,
}

/// The fields of an action that hold a name.
const NAMING_FIELDS: [&str; 7] = ["attack", "item", "kind", "move", "name", "skill", "spell"];

impl Shape {
    /// The shape of a field, or of a method's result.
    pub(super) fn of_member(self, member: &str) -> Shape {
        match (self, member) {
            (Shape::Battle, "party" | "monsters" | "actors") => Shape::Actors,
            (Shape::Battle, "actor" | "pick" | "summon") | (Shape::Hit, "source" | "target") => Shape::Actor,
            (Shape::Hit, "action") | (Shape::Actor, "order" | "auto") => Shape::Action,
            (Shape::Actor, "orders") => Shape::Actions,
            (Shape::Actor, "last_action") => Shape::ActionField("name"),
            (Shape::Actor, "labels") => Shape::Labels,
            (Shape::Labels, _) => Shape::Label,
            (Shape::Action, "actor" | "target") => Shape::Actor,
            (Shape::Action, "targets") => Shape::Actors,
            (Shape::Action, _) => {
                let field = NAMING_FIELDS.into_iter().find(|field| *field == member);
                field.map_or(Shape::Unknown, Shape::ActionField)
            }
            _ => Shape::Unknown,
        }
    }

    /// The shape of each value in a table of this shape.
    pub(super) fn of_item(self) -> Shape {
        match self {
            Shape::Actors => Shape::Actor,
            Shape::Actions => Shape::Action,
            Shape::Labels => Shape::Label,
            _ => Shape::Unknown,
        }
    }
}

#[derive(Default)]
pub(super) struct Scopes<'a> {
    /// Every binding of a name, the innermost last.
    bindings: HashMap<&'a str, Vec<Shape>>,
    /// The names that each open scope has bound, the innermost scope last.
    opened: Vec<Vec<&'a str>>,
}

impl<'a> Scopes<'a> {
    pub(super) fn open(&mut self) {
        self.opened.push(Vec::new());
    }

    pub(super) fn close(&mut self) {
        for name in self.opened.pop().unwrap_or_default() {
            if let Some(shapes) = self.bindings.get_mut(name) {
                shapes.pop();
            }
        }
    }

    pub(super) fn bind(&mut self, name: &'a str, shape: Shape) {
        self.bindings.entry(name).or_default().push(shape);
        if let Some(scope) = self.opened.last_mut() {
            scope.push(name);
        }
    }

    /// The shape of a local. `None` for a global.
    pub(super) fn shape_of_local(&self, name: &str) -> Option<Shape> {
        self.bindings.get(name)?.last().copied()
    }

    pub(super) fn is_local(&self, name: &str) -> bool {
        self.shape_of_local(name).is_some()
    }

    /// Call this when a local is assigned to, after which it may hold anything.
    pub(super) fn forget_shape(&mut self, name: &str) {
        if let Some(shape) = self.bindings.get_mut(name).and_then(|shapes| shapes.last_mut()) {
            *shape = Shape::Unknown;
        }
    }
}
