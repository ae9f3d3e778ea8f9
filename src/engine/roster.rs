//! Who has been in a fight, for front ends that name actors or read their names.

use super::Fight;
use super::actor_status::ActorView;
use crate::battle::{Side, actor_title};

pub(crate) struct Participant {
    pub(crate) id: String,
    pub(crate) name: String,
    /// The name, with the `#2` of the id if the id has one.
    pub(crate) title: String,
    pub(crate) is_hero: bool,
    /// The actor has HP and is on the field, even if a status keeps it from fighting.
    pub(crate) is_alive: bool,
    /// The actor has fled, or lost its seat to a later arrival.
    pub(crate) is_gone: bool,
}

impl Participant {
    fn of(view: ActorView) -> Participant {
        let actor = view.status;
        Participant {
            title: actor_title(&actor.id, &actor.name),
            id: actor.id,
            name: actor.name,
            is_hero: actor.side == Side::Party.name(),
            is_alive: actor.hp > 0 && !view.is_gone,
            is_gone: view.is_gone,
        }
    }
}

impl Fight {
    /// Everyone who ever took a seat, in order of arrival.
    pub(crate) fn roster(&self) -> Vec<Participant> {
        self.battle.everyone().map(|actor| Participant::of(ActorView::of(&self.battle, actor))).collect()
    }
}
