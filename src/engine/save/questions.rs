//! What a game is asked about a saved party. From its answers the engine renames, sets aside and equips.

use std::ops::RangeInclusive;

/// The kinds of name in a saved party.
#[derive(Clone, Copy)]
pub(crate) enum Thing<'a> {
    Hero,
    Stat,
    /// Anything in the bag, gear included.
    Item,
    Gear,
    Skill,
    Art {
        hero: &'a str,
    },
    Spell,
}

/// What the loaded packs make of a saved name.
#[derive(PartialEq, Eq)]
pub(crate) enum Standing {
    /// The game has the thing, and writes it in a save by this name.
    Declared(String),
    /// The game takes the name, but does not list it among things of this kind.
    Tolerated,
    /// A pack may have had the thing once. It sits out, and stays in the save.
    Gone,
    /// No pack can ever have had the thing. It stays on the sheet, where `read_party` will refuse it.
    Wrong,
}

/// Where a piece of gear is worn.
pub(crate) struct GearSlot {
    /// Equal for the pieces that compete for the slot.
    pub(crate) name: String,
    /// How many pieces the slot takes.
    pub(crate) room: usize,
}

pub(crate) trait SaveQuestions {
    fn look_up(&self, thing: Thing, name: &str) -> Standing;

    /// Where `hero` wears `gear`; `None` if the hero cannot wear it.
    fn slot_of(&self, hero: &str, gear: &str) -> Option<GearSlot>;

    /// The most of one item that the bag holds.
    fn max_stack(&self) -> i64;

    fn max_heroes(&self) -> usize;

    /// The values that a stat may have, if a patch can change them.
    fn stat_range(&self, _stat: &str) -> Option<RangeInclusive<i64>> {
        None
    }

    /// The keys of a new campaign's heroes, if a patch can add to them.
    fn usual_heroes(&self) -> Option<Vec<String>> {
        None
    }
}

impl dyn SaveQuestions + '_ {
    pub(super) fn is_gone(&self, thing: Thing, name: &str) -> bool {
        self.look_up(thing, name) == Standing::Gone
    }

    /// The name that a save writes for what `name` means; `None` if the game cannot play such a thing.
    pub(super) fn playable_name(&self, thing: Thing, name: &str) -> Option<String> {
        match self.look_up(thing, name) {
            Standing::Declared(saved_name) => Some(saved_name),
            Standing::Tolerated => Some(name.to_owned()),
            Standing::Gone | Standing::Wrong => None,
        }
    }

    /// Whether two names mean one thing. A save that was edited by hand may spell a name in several ways.
    pub(super) fn is_same(&self, thing: Thing, name: &str, other: &str) -> bool {
        if name == other {
            return true;
        }
        let saved_name = self.playable_name(thing, name);
        saved_name.is_some() && saved_name == self.playable_name(thing, other)
    }
}
