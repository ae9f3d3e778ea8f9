//! The order in which a VM's tables, functions and coroutines were made, which is their order as keys.
//!
//! Few scripts ask, so making an object only adds its address to a list. An address that is used again gets a new rank.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

/// When this many addresses have no rank, they are ranked, so that their list stays short.
const MAX_RECENT: usize = 1 << 16;

#[derive(Default)]
pub(in crate::script) struct CreationOrder(RefCell<Record>);

#[derive(Default)]
struct Record {
    /// Addresses that have no rank yet, the oldest first.
    recent: Vec<usize>,
    /// By address. The map is never iterated, so its order cannot reach a fight.
    ranks: FxHashMap<usize, u64>,
    last_rank: u64,
}

impl Record {
    #[cold]
    fn rank_recent(&mut self) {
        for address in self.recent.drain(..) {
            self.last_rank += 1;
            self.ranks.insert(address, self.last_rank);
        }
    }
}

// No method calls Lua, so no method can find the record already borrowed.
impl CreationOrder {
    #[inline]
    pub(in crate::script) fn add(&self, address: usize) {
        let mut record = self.0.borrow_mut();
        record.recent.push(address);
        if record.recent.len() == MAX_RECENT {
            record.rank_recent();
        }
    }

    /// `None` for an object that was never added.
    pub(in crate::script) fn rank(&self, address: usize) -> Option<f64> {
        self.keep_recent();
        self.0.borrow().ranks.get(&address).map(|rank| *rank as f64)
    }

    /// Ranks the objects that have been made so far, so that `forget_recent` does not forget them.
    pub(in crate::script) fn keep_recent(&self) {
        self.0.borrow_mut().rank_recent();
    }

    /// Forgets the objects with no rank. A new fight may, since its scripts can reach nothing that an earlier fight made.
    pub(in crate::script) fn forget_recent(&self) {
        self.0.borrow_mut().recent.clear();
    }
}
