//! The lists that a fight fills, kept so that the next fight need not allocate them.

use super::seating::Arrival;
use super::{Actor, ActorId, AimedAction, Battle, Logged};

/// Each is empty.
#[derive(Default)]
pub(crate) struct Buffers {
    pub(super) actors: Vec<Actor>,
    pub(super) arrivals: Vec<Arrival>,
    pub(super) seats: [Vec<ActorId>; 2],
    pub(super) aimed_actions: Vec<AimedAction>,
    pub(super) events: Vec<Logged>,
}

fn emptied<T>(list: &mut Vec<T>) -> Vec<T> {
    list.clear();
    std::mem::take(list)
}

impl Battle {
    /// For a battle that is about to be dropped.
    pub(crate) fn take_buffers(&mut self) -> Buffers {
        Buffers {
            actors: emptied(&mut self.actors),
            arrivals: emptied(&mut self.arrivals),
            seats: self.seats.each_mut().map(emptied),
            aimed_actions: emptied(&mut self.aimed_actions),
            events: emptied(&mut self.events),
        }
    }
}
