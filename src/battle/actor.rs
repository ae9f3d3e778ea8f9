//! One fighter.

use std::sync::Arc;

use super::{Action, AimedActionId, HookSet, Status, Statuses};

/// How many stats a ruleset may keep on an actor, named and hidden together.
pub(crate) const STAT_SLOTS: usize = 20;

/// Names one actor for a whole fight. It is never reused, so it never points at a seat's next occupant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ActorId(pub(crate) u16);

impl ActorId {
    pub(crate) fn index(self) -> usize {
        self.0.into()
    }
}

/// What an actor is made from: a hero, a monster or a creature, as its ruleset numbers them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Template(pub(crate) u32);

impl Template {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// The two sides of a fight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Side {
    /// The heroes.
    Party,
    /// Their enemies.
    Monsters,
}

impl Side {
    pub(crate) const BOTH: [Side; 2] = [Side::Party, Side::Monsters];

    pub(crate) fn opposite(self) -> Side {
        match self {
            Side::Party => Side::Monsters,
            Side::Monsters => Side::Party,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Side::Party => "party",
            Side::Monsters => "monsters",
        }
    }
}

/// A fighter's numbers and plans. It is `pub` only because [`super::Battle`] is indexed by it, and is not exported.
#[derive(Clone, Debug)]
pub struct Actor {
    pub(crate) statuses: Statuses,
    pub(crate) hp: i64,
    pub(crate) max_hp: i64,
    pub(crate) template: Template,
    /// The hooks that are to be called for this actor.
    pub(super) interest: HookSet,
    pub(crate) side: Side,
    /// An index into the vocabulary's elements.
    pub(crate) element: u8,
    /// The actor fled, or lost its seat to a later arrival while out of the fight.
    pub(crate) gone: bool,
    pub(crate) fled: bool,
    /// A hero's HP and maximum HP as the fight was decided. The spoils then raise them.
    pub(super) hp_at_end: Option<(i64, i64)>,
    pub(crate) targetable: bool,
    /// The actor fights for the other side.
    pub(crate) is_charmed: bool,
    /// How many actors with the same key arrived earlier.
    pub(super) duplicate_index: u16,
    /// The vocabulary's stats in order; the slots after them are the ruleset's to use.
    pub(crate) stats: [i64; STAT_SLOTS],
    pub(crate) mp: i64,
    pub(crate) max_mp: i64,
    /// What the actor was told to do on its next turn.
    pub(crate) order: Option<Action>,
    /// What a monster chose as the round opened. Unlike an order, no player or script can see it.
    pub(crate) plan: Option<Action>,
    /// The action that the actor is charging.
    pub(crate) charging: Option<Action>,
    pub(super) last_action: Option<AimedActionId>,
    /// How many events the fight had when the actor was last given an order.
    pub(super) ordered_at: usize,
    /// The round of the actor's latest turn.
    pub(super) last_turn: u32,
    /// From 1; 0 until a phase begins.
    pub(crate) phase: u32,
    /// An extra turn used up the actor's order, so the actor is asked for another when its own turn comes.
    pub(super) is_owed_an_order: bool,
    /// The actor's place on its side, from 0.
    pub(crate) seat: usize,
    pub(crate) level: i64,
    /// For each stat that a status modifies: its slot, and its value without the statuses.
    pub(super) own_stats: Vec<(u8, i64)>,
    /// Rounds left on the statuses that run out. A status at 0 only waits to cost its holder a turn.
    pub(super) timers: Vec<(Status, u32)>,
    /// The statuses that stop the actor, and have not cost it a turn yet.
    pub(super) yet_to_cost_a_turn: Statuses,
    /// The count of each status that stacks.
    pub(super) stacks: Vec<(Status, u8)>,
    pub(crate) phase_name: Option<Arc<str>>,
    pub(crate) renamed: Option<Arc<str>>,
    /// Notes for a display, each a key and a text.
    pub(crate) labels: Vec<(Arc<str>, Arc<str>)>,
}

impl Actor {
    /// An actor at full HP with every other number at 0, for a ruleset to fill in.
    pub(crate) fn new(template: Template, side: Side, max_hp: i64) -> Self {
        Actor {
            template,
            side,
            seat: 0,
            level: 0,
            hp: max_hp,
            max_hp,
            mp: 0,
            max_mp: 0,
            element: 0,
            stats: [0; STAT_SLOTS],
            statuses: Statuses::NONE,
            own_stats: Vec::new(),
            is_charmed: false,
            last_turn: 0,
            timers: Vec::new(),
            yet_to_cost_a_turn: Statuses::NONE,
            stacks: Vec::new(),
            plan: None,
            gone: false,
            fled: false,
            hp_at_end: None,
            targetable: true,
            order: None,
            charging: None,
            phase: 0,
            phase_name: None,
            renamed: None,
            labels: Vec::new(),
            is_owed_an_order: false,
            duplicate_index: 0,
            interest: HookSet::NONE,
            last_action: None,
            ordered_at: 0,
        }
    }

    /// Whether the actor has HP and is on the field. An incapacitating status may still keep it from standing.
    pub(crate) fn living(&self) -> bool {
        self.hp > 0 && !self.gone
    }

    pub(crate) fn fights_for(&self) -> Side {
        if self.is_charmed { self.side.opposite() } else { self.side }
    }

    pub(crate) fn has(&self, status: Status) -> bool {
        self.statuses.contains(status)
    }

    /// The rounds until `status` runs out, if the actor has the status and it does run out.
    pub(crate) fn rounds_left(&self, status: Status) -> Option<u32> {
        let (_, rounds) = self.timers.iter().find(|(timed, _)| *timed == status)?;
        Some((*rounds).max(1))
    }

    /// How many stacks of `status` the actor has, if it has the status and the status stacks.
    pub(crate) fn stacks_of(&self, status: Status) -> Option<u8> {
        let (_, count) = self.stacks.iter().find(|(stacked, _)| *stacked == status)?;
        Some(*count)
    }
}

/// A name that tells an actor from its twins: the id `orc#2` and the name `Orc` give `Orc #2`.
pub(crate) fn actor_title(id: &str, name: &str) -> String {
    match id.rsplit_once('#') {
        Some((_, number)) => format!("{name} #{}", number.trim_end()),
        None => name.trim_end().to_owned(),
    }
}
