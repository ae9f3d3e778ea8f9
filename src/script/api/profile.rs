//! What each callback costs. The clock here is only ever reported; it decides nothing.

use std::time::{Duration, Instant};

use crate::script::declarations::program::CallbackId;

/// One callback's totals, without those of the callbacks that it set off.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cost {
    pub(crate) calls: u64,
    /// Counted only while profiling.
    pub(crate) steps: u64,
    /// Counted only while profiling.
    pub(crate) time: Duration,
}

impl std::ops::AddAssign for Cost {
    fn add_assign(&mut self, other: Cost) {
        self.calls += other.calls;
        self.steps += other.steps;
        self.time += other.time;
    }
}

#[derive(Default)]
pub(in crate::script) struct Profiler {
    open: Vec<CallbackId>,
    /// When the innermost open callback last took over, and the step count then.
    since: Option<(Instant, u64)>,
    /// By [`CallbackId::index`].
    pub(in crate::script) costs: Vec<Cost>,
}

impl Profiler {
    pub(in crate::script) fn cost(&mut self, callback: CallbackId) -> &mut Cost {
        self.costs.resize(self.costs.len().max(callback.index() + 1), Cost::default());
        &mut self.costs[callback.index()]
    }

    fn book(&mut self, steps: u64) {
        let now = Instant::now();
        if let (Some((then, steps_then)), Some(&callback)) = (self.since.replace((now, steps)), self.open.last()) {
            *self.cost(callback) += Cost { calls: 0, steps: steps.saturating_sub(steps_then), time: now - then };
        }
    }

    pub(in crate::script) fn enter(&mut self, callback: CallbackId, steps: u64) {
        self.book(steps);
        self.open.push(callback);
    }

    pub(in crate::script) fn leave(&mut self, steps: u64) {
        self.book(steps);
        self.open.pop();
    }

    /// Forgets callbacks that an error left open.
    pub(in crate::script) fn unwind(&mut self) {
        self.open.clear();
    }
}
