//! The limits on what scripts may use, and the count against them.

use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use mlua::Lua;

use super::stopwatch::Stopwatch;
use crate::battle::Fault;

/// A step is a function call, a return or one turn of a loop.
const MAX_STEPS_PER_CALL: u64 = 5_000_000;
const MAX_STEPS_PER_FIGHT: u64 = 25_000_000;
/// Scripts may take this much processor time, and `NANOS_PER_STEP` more for each step, so only slow steps use it up.
const BASE_TIME: Duration = Duration::from_secs(3);
const NANOS_PER_STEP: u64 = if cfg!(debug_assertions) { 4000 } else { 250 };
/// A value this large can make a step slow.
const LARGE_ALLOCATION: usize = 256 << 10;
pub(in crate::script) const MAX_MEMORY: usize = 64 << 20;
/// Building and dropping big strings takes few steps and little memory, but unbounded time.
const MAX_ALLOCATED: usize = 512 << 20;
/// Memory is looked at on every step above this, and below it only now and then.
const SMALL_HEAP: usize = 8 << 20;
const TICKS_BETWEEN_LOOKS: u8 = 7;
/// This many looks in a row are skipped while the heap stays within `STEADY_HEAP` of its size at the last.
const MAX_LOOKS_SKIPPED: u8 = 15;
const STEADY_HEAP: usize = 16 << 10;
pub(in crate::script) const MAX_HOOK_DEPTH: usize = 16;
const MAX_TEXT_BYTES: usize = 1 << 20;
/// How often a running script looks for Ctrl-C.
const STEPS_BETWEEN_POLLS: u64 = 1 << 14;

/// What work done in Rust counts for, in steps, so that a loop of it ends about as soon as an empty one.
pub(in crate::script) mod price {
    pub(in crate::script) const CROSSING: u64 = 4;
    /// A method that runs the kernel.
    pub(in crate::script) const KERNEL_CALL: u64 = 16;
    /// A key or a value, on its way to or from Lua.
    pub(in crate::script) const VALUE: u64 = 10;
    pub(in crate::script) const LISTED_ORDER: u64 = 100;
    /// A search of the catalog by name.
    pub(in crate::script) const LOOK_UP: u64 = 200;
    pub(in crate::script) const CAUGHT_ERROR: u64 = 500;
    pub(in crate::script) const DECLARATION: u64 = 1000;
    /// A refused call, which has searched for the nearest name.
    pub(in crate::script) const REFUSAL: u64 = 5000;

    pub(in crate::script) fn text(bytes: usize) -> u64 {
        bytes as u64 / 8
    }
}

pub(in crate::script) fn out_of_memory() -> String {
    format!("past the memory limit of {} MiB", MAX_MEMORY >> 20)
}

/// A flag that stops running scripts when another thread raises it.
pub(crate) type Cancel = Arc<AtomicBool>;

#[derive(Clone, Copy, Debug, Default)]
pub(in crate::script) struct Usage {
    pub(in crate::script) steps: u64,
    allocated: usize,
    text_bytes: usize,
    time: Duration,
}

#[derive(Default)]
pub(in crate::script) struct Meter {
    steps: Cell<u64>,
    /// The step at which the limits are next looked at.
    alarm: Cell<u64>,
    call_began: Cell<u64>,
    ticks_to_look: Cell<u8>,
    looks_to_skip: Cell<u8>,
    /// By Luau's own count, which is quick to read.
    heap_seen: Cell<usize>,
    memory_seen: Cell<usize>,
    allocated: Cell<usize>,
    text_bytes: Cell<usize>,
    /// Once set, every further step fails, so no `pcall` can carry on.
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

    /// Counts one step, unless it is one at which `tick` has something to look at.
    #[inline]
    pub(in crate::script) fn tick_quietly(&self) -> bool {
        let is_quiet = self.ticks_to_look.get() > 0 && self.steps.get() < self.alarm.get();
        if is_quiet {
            self.ticks_to_look.update(|ticks| ticks - 1);
            self.steps.update(|steps| steps + 1);
        }
        is_quiet
    }

    /// Puts off the next look at memory and time, unless the `heap` has moved or enough have been put off.
    pub(in crate::script) fn skip_look(&self, heap: usize) -> bool {
        let is_skipped = self.looks_to_skip.get() > 0 && heap.abs_diff(self.heap_seen.get()) < STEADY_HEAP;
        if is_skipped {
            self.looks_to_skip.update(|skips| skips - 1);
            self.ticks_to_look.set(TICKS_BETWEEN_LOOKS + 1);
        } else {
            self.heap_seen.set(heap);
        }
        is_skipped
    }

    /// Counts one step; `true` if `breach` should be asked.
    pub(in crate::script) fn tick(&self, lua: &Lua) -> bool {
        let ticks_left = self.ticks_to_look.get();
        self.ticks_to_look.set(ticks_left.wrapping_sub(1));
        self.charge(1) | (ticks_left == 0 && self.look_at_memory_and_time(lua))
    }

    /// `true` if `breach` should be asked.
    #[inline(never)]
    fn look_at_memory_and_time(&self, lua: &Lua) -> bool {
        let memory = lua.used_memory();
        let (ticks, skips) = if memory > SMALL_HEAP { (0, 0) } else { (TICKS_BETWEEN_LOOKS, MAX_LOOKS_SKIPPED) };
        self.ticks_to_look.set(ticks);
        self.looks_to_skip.set(skips);
        let before = self.memory_seen.replace(memory);
        let growth = memory.saturating_sub(before);
        self.allocated.set(self.allocated.get() + growth);
        if growth > LARGE_ALLOCATION && before > 0 {
            self.stopwatch.begin_timing();
        }
        self.stopwatch.poll() || self.stopwatch.used.get() > BASE_TIME || self.allocated.get() > MAX_ALLOCATED
    }

    /// Counts work worth several steps; `true` if `breach` should be asked.
    #[inline]
    pub(in crate::script) fn charge(&self, steps: u64) -> bool {
        self.steps.set(self.steps.get().saturating_add(steps));
        self.steps.get() > self.alarm.get()
    }

    /// The limit that has been passed, if one has.
    #[cold]
    pub(in crate::script) fn breach(&self) -> Option<String> {
        let steps = self.steps.get();
        let advice = "look for a loop that never ends";
        if steps - self.call_began.get() > MAX_STEPS_PER_CALL {
            Some(format!("past the step limit of {MAX_STEPS_PER_CALL} for one callback; {advice}"))
        } else if steps > MAX_STEPS_PER_FIGHT {
            Some(format!("past the step limit of {MAX_STEPS_PER_FIGHT} for one fight; do less work in each hook"))
        } else if self.allocated.get() > MAX_ALLOCATED {
            Some(format!("past the memory limit of {} MiB allocated in one fight; {advice}", MAX_ALLOCATED >> 20))
        } else if self.stopwatch.used.get() > BASE_TIME + Duration::from_nanos(steps * NANOS_PER_STEP) {
            let (seconds, advice) = (BASE_TIME.as_secs(), "look for a loop over very long text or a huge table");
            Some(format!("past the time limit of {seconds} seconds of slow steps in one fight; {advice}"))
        } else if self.cancel.borrow().load(Ordering::Relaxed) {
            Some("interrupted".to_owned())
        } else {
            self.set_alarm();
            None
        }
    }

    fn set_alarm(&self) {
        let limit = MAX_STEPS_PER_FIGHT.min(self.call_began.get() + MAX_STEPS_PER_CALL);
        let stopped = self.stopped.borrow().is_some();
        self.alarm.set(if stopped { 0 } else { limit.min(self.steps.get() + STEPS_BETWEEN_POLLS) });
    }

    /// A call from outside any script begins.
    #[inline]
    pub(in crate::script) fn begin_call(&self) {
        self.call_began.set(self.steps.get());
    }

    /// Carries on from `usage`, and gives back the usage so far.
    pub(in crate::script) fn resume(&self, usage: Usage) -> Usage {
        let so_far = Usage {
            steps: self.steps.replace(usage.steps),
            allocated: self.allocated.replace(usage.allocated),
            text_bytes: self.text_bytes.replace(usage.text_bytes),
            time: self.stopwatch.used.replace(usage.time),
        };
        self.begin_call();
        self.set_alarm();
        so_far
    }

    /// Starts from nothing, stopped or not, and gives back the usage so far.
    pub(in crate::script) fn restart(&self) -> Usage {
        self.stopped.take();
        self.resume(Usage::default())
    }

    pub(in crate::script) fn can_output(&self, bytes: usize) -> bool {
        self.text_bytes.get() + bytes <= MAX_TEXT_BYTES
    }

    /// Counts `bytes` of text that a script has put out.
    pub(in crate::script) fn output(&self, bytes: usize) -> Result<(), String> {
        self.text_bytes.set(self.text_bytes.get() + bytes);
        if self.text_bytes.get() > MAX_TEXT_BYTES {
            Err(format!("past the output limit of {} MiB of text in one fight", MAX_TEXT_BYTES >> 20))
        } else {
            Ok(())
        }
    }

    /// Stops all scripts for good. The first reason stands.
    pub(in crate::script) fn stop(&self, fault: Fault) -> Fault {
        self.alarm.set(0);
        self.stopped.borrow_mut().get_or_insert(fault).clone()
    }

    pub(in crate::script) fn stopped(&self) -> Option<Fault> {
        self.stopped.borrow().clone()
    }
}
