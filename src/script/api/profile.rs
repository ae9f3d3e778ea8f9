//! What each callback costs. The time that is read here is only ever reported, and decides nothing.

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
    /// The callbacks in progress, outermost first.
    in_progress: Vec<CallbackId>,
    /// The time and the meter's steps when a callback last began or ended.
    last_change: Option<(Instant, u64)>,
    /// By [`CallbackId::index`].
    pub(in crate::script) costs: Vec<Cost>,
}

impl Profiler {
    pub(in crate::script) fn cost(&mut self, callback: CallbackId) -> &mut Cost {
        if self.costs.len() <= callback.index() {
            self.costs.resize(callback.index() + 1, Cost::default());
        }
        &mut self.costs[callback.index()]
    }

    /// `callback` begins, with the meter at `steps`.
    pub(in crate::script) fn enter(&mut self, callback: CallbackId, steps: u64) {
        self.charge_innermost(steps);
        self.in_progress.push(callback);
    }

    /// The innermost callback ends, with the meter at `steps`.
    pub(in crate::script) fn leave(&mut self, steps: u64) {
        self.charge_innermost(steps);
        self.in_progress.pop();
    }

    /// Forgets the callbacks that an error has cut short.
    pub(super) fn forget_unfinished(&mut self) {
        self.in_progress.clear();
    }

    /// Adds the time and the steps since the last change to the innermost callback.
    fn charge_innermost(&mut self, steps: u64) {
        let now = Instant::now();
        if let Some((then, steps_then)) = self.last_change
            && let Some(&callback) = self.in_progress.last()
        {
            *self.cost(callback) += Cost { calls: 0, steps: steps.saturating_sub(steps_then), time: now - then };
        }
        self.last_change = Some((now, steps));
    }
}
