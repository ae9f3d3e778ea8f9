//! Finds the names that a file uses without running it, so that `check` can test code that no fight has reached.
//!
//! In `on_turn = function(self, battle) self:add_status("venom") end`, the hook's signature says that `self` is an
//! actor. So the file mentions the actor field `add_status` and the status `venom`.

mod helpers;
mod notes;
mod scopes;
mod walk;

use std::collections::{HashMap, HashSet};

use self::helpers::{Alias, Helper, Usage};
use self::scopes::Scopes;
pub(in crate::script) use self::scopes::Shape;
use super::Position;
use super::tree::Statement;

/// One use of a name.
#[derive(Debug)]
pub(in crate::script) struct Mention {
    pub(in crate::script) noun: Noun,
    pub(in crate::script) name: String,
    pub(in crate::script) position: Position,
    /// For a [`Noun::ActionValue`], the key that the name stands under.
    pub(in crate::script) key: Option<String>,
    /// For a global, whether its value is kept in a local that is called and never tested.
    pub(in crate::script) is_called_later: bool,
}

impl Mention {
    /// Whether this is a read of the global `name`, which the file never sets.
    pub(super) fn is_global(&self, name: &str) -> bool {
        matches!(self.noun, Noun::Global(_)) && self.name == name
    }
}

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
    /// A key of an action table.
    ActionKey,
    /// The text under a key of an action table, as `fire` is in `{ skill = "fire" }`.
    ActionValue,
    /// A key of an action table whose value is a number.
    NumberedActionKey,
    /// The text that this field of an action is compared with, as in `action.skill == "fire"`.
    ComparedWithAction(&'static str),
    /// A label that is compared with a number.
    LabelAsNumber,
    /// A key of the `rates` in an actor's `state`.
    RateKey,
    /// The first key of a table that is returned by a hook whose result is dropped.
    DroppedKey,
    /// A key of the table that `actor:set` is given.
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
    /// A key of a dialog line.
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

/// What the search for mentions must know of the API.
#[derive(Clone, Copy)]
pub(in crate::script) struct Signatures {
    /// The global functions that declare, such as `monster`.
    pub(in crate::script) declarers: &'static [&'static str],
    /// The shapes of the parameters of a function that is declared under a key, such as `on_turn`.
    pub(in crate::script) parameters_of: fn(&str) -> &'static [Shape],
}

impl Default for Signatures {
    fn default() -> Self {
        Signatures { declarers: &[], parameters_of: |_key| &[] }
    }
}

/// Each walk follows the hooks one call deeper into their helpers.
const MAX_WALKS: usize = 8;

pub(super) fn collect(file: &[Statement], signatures: Signatures) -> Vec<Mention> {
    // A named function is written before the block or the call that uses it, so only a later walk knows its parameters.
    let mut finder = Finder { signatures, ..Finder::default() };
    for walk in 1..=MAX_WALKS {
        let known_hooks = finder.hooks_by_function.len();
        finder.walk_block([], file);
        let helpers = finder.take_informative_usages();
        let has_learned = helpers != finder.known_helpers || finder.hooks_by_function.len() != known_hooks;
        if !has_learned || walk == MAX_WALKS {
            break;
        }
        let hooks_by_function = finder.hooks_by_function;
        finder = Finder { signatures, hooks_by_function, known_helpers: helpers, ..Finder::default() };
    }
    finder.mark_globals_called_later();

    let mut mentions = finder.mentions;
    let assignments = mentions.iter().filter(|mention| mention.noun == Noun::AssignedGlobal);
    let own_globals: HashSet<String> = assignments.map(|mention| mention.name.clone()).collect();
    mentions.retain(|mention| {
        let reads_own_global = matches!(mention.noun, Noun::Global(_)) && own_globals.contains(&mention.name);
        !reads_own_global
    });
    mentions
}

/// The state of one walk over a file. `walk.rs` visits the tree, and `notes.rs` says what each construct mentions.
#[derive(Default)]
struct Finder<'a> {
    signatures: Signatures,
    mentions: Vec<Mention>,
    scopes: Scopes<'a>,
    /// The hook that each named function is declared as. `None` for a function that serves as several hooks.
    hooks_by_function: HashMap<&'a str, Option<&'a str>>,
    /// How the previous walk saw each helper used. Never iterated.
    known_helpers: HashMap<Helper<'a>, Usage>,
    /// How this walk has seen each helper used.
    usages: HashMap<Helper<'a>, Usage>,
    numbered_locals: usize,
    aliases: Vec<Alias>,
    context: Context<'a>,
}

/// Where the walk stands.
#[derive(Clone, Copy, Default)]
struct Context<'a> {
    is_in_function: bool,
    /// The key that the innermost open function is declared under, such as `on_turn`.
    hook: Option<&'a str>,
    /// Whether what the innermost open function returns is taken as an action.
    returns_action: bool,
    /// Whether the innermost open call is a declaration, with no function opened since.
    is_in_declaration: bool,
}
