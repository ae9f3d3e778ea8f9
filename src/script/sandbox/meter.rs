//! The count of what one VM's scripts use, against the [limits](super::limits).
//!
//! Steps are counted exactly, and compared with one number, `alarm`. Memory and time are dearer to read, so they are
//! sampled every few steps.

use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use mlua::Lua;

use super::limits::{
    BASE_TIME, MAX_ALLOCATED, MAX_OUTPUT_BYTES, MAX_STEPS_PER_CALL, MAX_STEPS_PER_FIGHT, NANOS_PER_STEP,
};
use super::stopwatch::Stopwatch;
use crate::battle::Fault;

/// How often a running script checks for Ctrl-C.
const STEPS_BETWEEN_CANCEL_CHECKS: u64 = 1 << 14;
/// Memory and time are sampled on every step while the heap is larger than this.
const SMALL_HEAP: usize = 8 << 20;
/// The steps between two samples while the heap is small.
const TICKS_BETWEEN_SAMPLES: u8 = 7;
/// This many samples in a row are skipped while the heap stays within [`STEADY_HEAP`] of its size at the last sample.
const MAX_SAMPLES_SKIPPED: u8 = 15;
const STEADY_HEAP: usize = 16 << 10;
/// A value this large can make a step slow, so making one starts the stopwatch.
const LARGE_ALLOCATION: usize = 256 << 10;

/// A flag that stops running scripts when another thread raises it.
pub(crate) type Cancel = Arc<AtomicBool>;

/// What scripts have used of each limit on a fight.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::script) struct Usage {
    pub(in crate::script) steps: u64,
    allocated: usize,
    output_bytes: usize,
    time: Duration,
}

#[derive(Default)]
pub(in crate::script) struct Meter {
    steps: Cell<u64>,
    /// Past this many steps, [`Meter::passed_limit`] must be asked.
    alarm: Cell<u64>,
    /// `steps` when the outermost callback began.
    steps_before_call: Cell<u64>,
    ticks_until_sample: Cell<u8>,
    samples_to_skip: Cell<u8>,
    /// The heap at the last sample by Luau's count, which is quick to read.
    sampled_heap: Cell<usize>,
    /// The heap at the last sample by mlua's count, which the memory limit goes by.
    sampled_memory: Cell<usize>,
    /// The sum of the heap's growth from each sample to the next.
    allocated: Cell<usize>,
    output_bytes: Cell<usize>,
    /// Why the scripts have been stopped. Once it is set every further step fails, so no `pcall` can carry on.
    stopped: RefCell<Option<Fault>>,
    pub(in crate::script) cancel: RefCell<Cancel>,
    pub(in crate::script) stopwatch: Stopwatch,
}

impl Meter {
    pub(in crate::script) fn new(cancel: Cancel) -> Self {
        Meter { cancel: RefCell::new(cancel), ..Meter::default() }
    }

    pub(in crate::script) fn steps(&self) -> u64 {
        self.steps.get()
    }

    /// Counts one step, and samples memory and time if that is due. Gives whether to ask [`Meter::passed_limit`].
    pub(in crate::script) fn tick(&self, lua: &Lua) -> bool {
        let is_past_alarm = self.charge(1);
        if self.ticks_until_sample.get() > 0 {
            self.ticks_until_sample.update(|ticks| ticks - 1);
            return is_past_alarm;
        }
        let may_be_past_limit = self.sample_memory_and_time(lua);
        is_past_alarm || may_be_past_limit
    }

    /// Counts one step, if [`Meter::tick`] would do nothing more. Gives whether it has counted the step.
    #[inline]
    pub(in crate::script) fn tick_fast(&self) -> bool {
        if self.ticks_until_sample.get() == 0 || self.steps.get() >= self.alarm.get() {
            return false;
        }
        self.ticks_until_sample.update(|ticks| ticks - 1);
        self.steps.update(|steps| steps + 1);
        true
    }

    /// Takes back the step that was counted last.
    #[inline]
    pub(in crate::script) fn refund_step(&self) {
        self.steps.update(|steps| steps.saturating_sub(1).max(self.steps_before_call.get()));
    }

    /// Skips the sample that is due, unless the heap has changed much or enough have been skipped. Gives whether it has.
    pub(in crate::script) fn skip_limit_check(&self, heap_bytes: usize) -> bool {
        if self.samples_to_skip.get() == 0 || heap_bytes.abs_diff(self.sampled_heap.get()) >= STEADY_HEAP {
            self.sampled_heap.set(heap_bytes);
            return false;
        }
        self.samples_to_skip.update(|samples| samples - 1);
        // The extra tick is for the step in progress.
        self.ticks_until_sample.set(TICKS_BETWEEN_SAMPLES + 1);
        true
    }

    /// Gives whether to ask [`Meter::passed_limit`].
    #[inline(never)]
    fn sample_memory_and_time(&self, lua: &Lua) -> bool {
        let memory = lua.used_memory();
        let is_small = memory <= SMALL_HEAP;
        self.ticks_until_sample.set(if is_small { TICKS_BETWEEN_SAMPLES } else { 0 });
        self.samples_to_skip.set(if is_small { MAX_SAMPLES_SKIPPED } else { 0 });

        let earlier_memory = self.sampled_memory.replace(memory);
        let growth = memory.saturating_sub(earlier_memory);
        self.allocated.update(|allocated| allocated + growth);
        // The growth at a VM's first sample is the runtime's own.
        if growth > LARGE_ALLOCATION && earlier_memory > 0 {
            self.stopwatch.begin_timing();
        }
        self.stopwatch.poll() || self.stopwatch.used.get() > BASE_TIME || self.allocated.get() > MAX_ALLOCATED
    }

    /// Counts work that is worth `steps`. Gives whether to ask [`Meter::passed_limit`], which the next step does anyway.
    #[inline]
    pub(in crate::script) fn charge(&self, steps: u64) -> bool {
        self.steps.update(|total| total.saturating_add(steps));
        self.steps.get() > self.alarm.get()
    }

    /// The message for a limit that has been passed. If none has, the alarm is moved on.
    #[cold]
    pub(in crate::script) fn passed_limit(&self) -> Option<String> {
        const LOOP_ADVICE: &str = "look for a loop that never ends";
        let steps = self.steps.get();
        if steps - self.steps_before_call.get() > MAX_STEPS_PER_CALL {
            return Some(format!("past the step limit of {MAX_STEPS_PER_CALL} for one callback; {LOOP_ADVICE}"));
        }
        if steps > MAX_STEPS_PER_FIGHT {
            return Some(format!(
                "past the step limit of {MAX_STEPS_PER_FIGHT} for one fight; do less work in each hook"
            ));
        }
        if self.allocated.get() > MAX_ALLOCATED {
            let mebibytes = MAX_ALLOCATED >> 20;
            return Some(format!("past the memory limit of {mebibytes} MiB allocated in one fight; {LOOP_ADVICE}"));
        }
        if self.stopwatch.used.get() > BASE_TIME + Duration::from_nanos(steps * NANOS_PER_STEP) {
            let seconds = BASE_TIME.as_secs();
            let advice = "look for a loop over very long text or a huge table";
            return Some(format!("past the time limit of {seconds} seconds of slow steps in one fight; {advice}"));
        }
        if self.cancel.borrow().load(Ordering::Relaxed) {
            return Some("interrupted".to_owned());
        }
        self.set_alarm();
        None
    }

    fn set_alarm(&self) {
        if self.stopped.borrow().is_some() {
            self.alarm.set(0);
            return;
        }
        let end_of_call = self.steps_before_call.get() + MAX_STEPS_PER_CALL;
        let next_cancel_check = self.steps.get() + STEPS_BETWEEN_CANCEL_CHECKS;
        self.alarm.set(MAX_STEPS_PER_FIGHT.min(end_of_call).min(next_cancel_check));
    }

    /// Starts the count against the limit for one callback.
    #[inline]
    pub(in crate::script) fn begin_call(&self) {
        self.steps_before_call.set(self.steps.get());
    }

    /// Counts on from `usage`, and gives back what had been counted until now.
    pub(in crate::script) fn resume(&self, usage: Usage) -> Usage {
        let until_now = Usage {
            steps: self.steps.replace(usage.steps),
            allocated: self.allocated.replace(usage.allocated),
            output_bytes: self.output_bytes.replace(usage.output_bytes),
            time: self.stopwatch.used.replace(usage.time),
        };
        self.begin_call();
        self.set_alarm();
        until_now
    }

    /// Counts from nothing, even if the scripts were stopped, and gives back what had been counted until now.
    pub(in crate::script) fn restart(&self) -> Usage {
        self.stopped.take();
        self.resume(Usage::default())
    }

    /// Counts `bytes` of text that a script puts out.
    pub(in crate::script) fn count_output(&self, bytes: usize) -> Result<(), String> {
        self.output_bytes.update(|total| total + bytes);
        if self.output_bytes.get() > MAX_OUTPUT_BYTES {
            return Err(format!("past the output limit of {} MiB of text in one fight", MAX_OUTPUT_BYTES >> 20));
        }
        Ok(())
    }

    /// Stops all scripts until the next restart. Gives the first fault that has stopped them, which may not be `fault`.
    pub(in crate::script) fn stop(&self, fault: Fault) -> Fault {
        self.alarm.set(0);
        self.stopped.borrow_mut().get_or_insert(fault).clone()
    }

    pub(in crate::script) fn stopped(&self) -> Option<Fault> {
        self.stopped.borrow().clone()
    }
}
