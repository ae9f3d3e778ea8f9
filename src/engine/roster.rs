//! Who has been in a fight, for front ends that name actors or read their names.

use super::Fight;
use crate::battle::Side;

pub(crate) struct Participant {
    pub(crate) id: String,
    pub(crate) name: String,
    /// Its name, with the `#2` of its id if it has one.
    pub(crate) title: String,
    pub(crate) is_hero: bool,
    pub(crate) is_alive: bool,
    /// It has fled, or lost its seat to a later arrival.
    pub(crate) is_gone: bool,
}

impl Fight {
    /// Everyone who ever took a seat, in order of arrival.
    pub(crate) fn roster(&self) -> Vec<Participant> {
        let battle = &self.battle;
        let participant = |actor| Participant {
            id: battle.id(actor),
            name: battle.name(actor).to_owned(),
            title: battle.title(actor),
            is_hero: battle[actor].side == Side::Party,
            is_alive: battle[actor].living(),
            is_gone: battle[actor].gone,
        };
        battle.everyone().map(participant).collect()
    }
}
