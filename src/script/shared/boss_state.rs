//! What Rust keeps for the boss library in `lua/boss/`.

use std::cell::{Cell, OnceCell, RefCell, RefMut};

use crate::battle::{Action, ActorId, Event};
use crate::script::move_draw::MoveState;
use crate::script::{CallbackId, Program};

/// The thresholds at which an actor's next phase check could find something to do.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::script) struct Watch {
    pub(in crate::script) hp_below_pct: i64,
    pub(in crate::script) round: u32,
    pub(in crate::script) allies_down: usize,
    /// The next phase's rule, if that is a function.
    pub(in crate::script) when: Option<CallbackId>,
}

pub(in crate::script) struct BossState {
    /// By actor. One not yet listed is always checked.
    pub(in crate::script) watches: RefCell<Vec<Watch>>,
    /// By actor.
    moves: RefCell<Vec<MoveState>>,
    /// The action that a timeline is pausing on.
    pub(in crate::script) proposed: Cell<Option<Action>>,
    /// By effect, its cues as events. They are made once a VM, so that threads share no counts.
    pub(in crate::script) ready_cues: Vec<OnceCell<Vec<Event>>>,
    pub(in crate::script) ready_moves: Vec<OnceCell<Action>>,
}

impl BossState {
    pub(in crate::script) fn watch(&self, actor: ActorId, watch: Watch) {
        let mut watches = self.watches.borrow_mut();
        let length = watches.len().max(actor.index() + 1);
        watches.resize(length, Watch::default());
        watches[actor.index()] = watch;
    }

    pub(in crate::script) fn new(program: &Program) -> Self {
        BossState {
            watches: RefCell::default(),
            moves: RefCell::default(),
            proposed: Cell::default(),
            ready_cues: vec![OnceCell::new(); program.effects.len()],
            ready_moves: vec![OnceCell::new(); program.listed_moves.len()],
        }
    }

    pub(in crate::script) fn moves(&self, actor: ActorId) -> RefMut<'_, MoveState> {
        RefMut::map(self.moves.borrow_mut(), |moves| {
            if moves.len() <= actor.index() {
                moves.resize_with(actor.index() + 1, MoveState::default);
            }
            &mut moves[actor.index()]
        })
    }

    /// Forgets the last fight.
    pub(in crate::script) fn reset(&self) {
        self.watches.borrow_mut().clear();
        self.moves.borrow_mut().clear();
    }
}
