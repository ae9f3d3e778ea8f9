//! What Rust keeps about bosses during a fight, for the draw of a move and for the code in `lua/boss/`.

use std::cell::{Cell, OnceCell, RefCell, RefMut};

use smallvec::SmallVec;

use crate::battle::{Action, ActorId};
use crate::script::declarations::program::{MoveEntry, Program};

/// The most picks that a cooldown can last.
const LONGEST_COOLDOWN: u32 = 255;

pub(in crate::script) struct BossState {
    /// By actor.
    moves: RefCell<Vec<MoveState>>,
    /// The action that a timeline has just paused on.
    pub(in crate::script) proposed_action: Cell<Option<Action>>,
    /// By listed move, the action that its table was read as.
    pub(in crate::script) listed_actions: Vec<OnceCell<Action>>,
}

impl BossState {
    pub(super) fn new(program: &Program) -> Self {
        BossState {
            moves: RefCell::default(),
            proposed_action: Cell::default(),
            listed_actions: vec![OnceCell::new(); program.listed_moves.len()],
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

    pub(super) fn forget_fight(&self) {
        self.moves.borrow_mut().clear();
    }
}

/// Where one actor stands in its moves. A pick is a turn on which the actor draws from its list.
#[derive(Clone, Debug, Default)]
pub(in crate::script) struct MoveState {
    /// The list that the actor draws from, as an index of `Program::move_lists`.
    pub(in crate::script) list: Option<usize>,
    /// How many picks the actor has made, the one in progress included.
    pub(in crate::script) picks: u32,
    /// By entry of the list, the number of the first pick that may choose the entry.
    pub(in crate::script) ready_at: SmallVec<[u32; 8]>,
    pub(in crate::script) is_enraged: bool,
    /// Whether `list` is the enrage's, which no later phase replaces.
    has_enrage_list: bool,
    /// The indices of the list and of the entry that the actor is charging.
    pub(in crate::script) charged: Option<(usize, usize)>,
}

impl MoveState {
    pub(in crate::script) fn begin_phase(&mut self, program: &Program, list: Option<usize>) {
        if let Some(list) = list
            && !self.has_enrage_list
        {
            self.use_list(program, list);
        }
    }

    pub(in crate::script) fn enrage(&mut self, program: &Program, list: Option<usize>) {
        self.is_enraged = true;
        if let Some(list) = list {
            self.has_enrage_list = true;
            self.use_list(program, list);
        }
    }

    /// Cooldowns carry over only to a list of identical moves.
    fn use_list(&mut self, program: &Program, list: usize) {
        let lists = &program.move_lists;
        let keeps_cooldowns = self.list.is_some_and(|earlier| lists[earlier].content == lists[list].content);
        if !keeps_cooldowns {
            self.ready_at = SmallVec::from_elem(0, lists[list].entries.len());
        }
        self.list = Some(list);
    }

    /// Puts the cooldown of `used` on the first identical move of the list. The list may have changed since the actor
    /// charged `used`.
    pub(in crate::script) fn start_cooldown(&mut self, program: &Program, used: &MoveEntry) {
        let Some(list) = self.list else { return };
        let entries = &program.move_lists[list].entries;
        if let Some(index) = entries.iter().position(|entry| entry.content == used.content) {
            self.ready_at[index] = self.picks + (used.cooldown + 1).min(LONGEST_COOLDOWN);
        }
    }
}
