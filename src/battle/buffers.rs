//! The lists that a fight fills, kept so that the thread's next fight need not allocate them.

use std::cell::Cell;

use super::seating::Arrival;
use super::{Actor, ActorId, AimedAction, Battle, Logged};

thread_local! {
    /// The lists of the thread's last battle.
    static SPARE: Cell<Buffers> = Cell::default();
}

/// Lists that are empty, and keep their room.
#[derive(Default)]
pub(super) struct Buffers {
    pub(super) actors: Vec<Actor>,
    pub(super) arrivals: Vec<Arrival>,
    pub(super) seats: [Vec<ActorId>; 2],
    pub(super) aimed_actions: Vec<AimedAction>,
    pub(super) events: Vec<Logged>,
}

impl Buffers {
    pub(super) fn take() -> Buffers {
        SPARE.try_with(Cell::take).unwrap_or_default()
    }
}

fn emptied<T>(list: &mut Vec<T>) -> Vec<T> {
    list.clear();
    std::mem::take(list)
}

impl Drop for Battle {
    fn drop(&mut self) {
        let buffers = Buffers {
            actors: emptied(&mut self.actors),
            arrivals: emptied(&mut self.arrivals),
            seats: self.seats.each_mut().map(emptied),
            aimed_actions: emptied(&mut self.aimed_actions),
            events: emptied(&mut self.events),
        };
        _ = SPARE.try_with(|spare| spare.set(buffers));
    }
}
