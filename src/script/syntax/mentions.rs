//! A name that a file uses, and what for.

use super::Position;

/// What a name is meant to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::script) enum Noun {
    /// A global that the file reads and never sets.
    Global(Access),
    AssignedGlobal,
    ActorField,
    BattleField,
    HitField,
    /// A field of an actor or the battle that is assigned to.
    WrittenField,
    /// A member of an actor or the battle that is called with a dot, and not given its owner.
    DotCall,
    ActionKey,
    /// The first key of a table that is returned by a hook whose result is dropped.
    DroppedKey,
    SetKey,
    Status,
    Element,
    Side,
    HitKind,
    Phase,
    Monster,
    Spell,
    Item,
    Move,
    TargetRule,
    Line,
    Module,
    Param,
}

/// What is done with a global that is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::script) enum Access {
    /// The code allows for nil, as in `if jit then`, `type(jit)` and `local jit = jit`.
    Tested,
    Read,
    /// As in `os.clock`.
    Indexed,
    /// As in `load(text)` and `os.clock()`.
    Called,
}

#[derive(Debug)]
pub(in crate::script) struct Mention {
    pub(in crate::script) noun: Noun,
    pub(in crate::script) name: String,
    pub(in crate::script) position: Position,
}
