//! What Rust keeps for the boss library in `lua/boss/`.

use std::cell::{Cell, OnceCell, RefCell, RefMut};

use crate::battle::{Action, ActorId, Event};
use crate::script::declarations::program::Program;
use crate::script::hooks::move_draw::MoveState;

pub(in crate::script) struct BossState {
    /// By actor.
    moves: RefCell<Vec<MoveState>>,
    /// The action that a timeline is pausing on.
    pub(in crate::script) proposed: Cell<Option<Action>>,
    /// By effect, its cues as events. They are made once a VM, so that threads share no counts.
    pub(in crate::script) ready_cues: Vec<OnceCell<Vec<Event>>>,
    pub(in crate::script) ready_moves: Vec<OnceCell<Action>>,
}

impl BossState {
    pub(in crate::script) fn new(program: &Program) -> Self {
        BossState {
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
        self.moves.borrow_mut().clear();
    }
}
