//! The processor time that scripts take, as a backstop for slow work that steps do not count.
//!
//! Reading a thread's processor time is a system call, so it begins only once a fight has lasted a while or has made
//! something large. Until then a call costs two flags. Time on the wall only decides when to read, so a busy machine
//! or a player who is thinking adds nothing to the count.

use std::cell::Cell;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

/// A fight that is over sooner than this is never timed.
const UNTIMED_START: Duration = Duration::from_millis(250);
/// Until timing begins, one poll in this many reads the time on the wall.
const POLLS_BETWEEN_CLOCK_READS: u8 = 8;
/// Once timing has begun, a running script's processor time is read this often.
const READING_INTERVAL: Duration = Duration::from_millis(10);

pub(in crate::script) struct Stopwatch {
    /// Whether processor time is being read.
    is_timing: Cell<bool>,
    /// Whether a script is running.
    is_running: Cell<bool>,
    polls: Cell<u8>,
    /// When the stopwatch was reset or, once timing has begun, when processor time was last read.
    since: Cell<Instant>,
    last_reading: Cell<Option<ThreadTime>>,
    pub(in crate::script) used: Cell<Duration>,
}

impl Default for Stopwatch {
    fn default() -> Self {
        Stopwatch {
            is_timing: Cell::new(false),
            is_running: Cell::new(false),
            polls: Cell::new(0),
            since: Cell::new(Instant::now()),
            last_reading: Cell::new(None),
            used: Cell::new(Duration::ZERO),
        }
    }
}

impl Stopwatch {
    /// A fight or a test begins.
    pub(in crate::script) fn reset(&self) {
        self.is_timing.set(false);
        self.since.set(Instant::now());
        self.used.take();
    }

    #[inline]
    pub(in crate::script) fn start(&self) {
        if self.is_timing.get() {
            self.read();
        }
        self.is_running.set(true);
    }

    #[inline]
    pub(in crate::script) fn stop(&self) {
        if self.is_timing.get() {
            self.read();
        }
        self.is_running.set(false);
    }

    /// Runs a script from outside any other.
    pub(in crate::script) fn timed<T>(&self, run: impl FnOnce() -> T) -> T {
        self.start();
        let result = run();
        self.stop();
        result
    }

    /// Runs work that a script has asked for, and that has limits of its own.
    pub(in crate::script) fn untimed<T>(&self, run: impl FnOnce() -> T) -> T {
        let was_running = self.is_running.get();
        self.stop();
        let result = run();
        if was_running {
            self.start();
        }
        result
    }

    pub(in crate::script) fn begin_timing(&self) {
        if !self.is_timing.replace(true) {
            self.last_reading.take();
            self.read();
        }
    }

    /// Must be called every few steps. Gives whether it has brought `used` up to date.
    #[inline]
    pub(in crate::script) fn poll(&self) -> bool {
        if self.is_timing.get() {
            let is_due = self.since.get().elapsed() > READING_INTERVAL;
            if is_due {
                self.read();
            }
            return is_due;
        }
        self.polls.update(|polls| (polls + 1) % POLLS_BETWEEN_CLOCK_READS);
        if self.polls.get() == 0 && self.since.get().elapsed() > UNTIMED_START {
            self.begin_timing();
        }
        false
    }

    /// Reads the processor time, and adds the time since the last reading to `used` if a script has been running.
    #[cold]
    fn read(&self) {
        let now = ThreadTime::try_now().ok();
        let last = self.last_reading.replace(now);
        if self.is_running.get()
            && let (Some(now), Some(last)) = (now, last)
        {
            self.used.update(|used| used + now.as_duration().saturating_sub(last.as_duration()));
        }
        self.since.set(Instant::now());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Long enough for the coarsest clock to move.
    fn work() {
        let began = ThreadTime::now();
        while began.elapsed().is_zero() {}
    }

    #[test]
    fn only_a_running_script_adds_to_the_count() {
        let stopwatch = Stopwatch::default();
        let is_counted = || {
            let before = stopwatch.used.get();
            work();
            stopwatch.read();
            stopwatch.used.get() > before
        };
        stopwatch.begin_timing();
        assert!(!is_counted());
        assert_eq!(
            stopwatch.timed(|| [is_counted(), stopwatch.untimed(is_counted), is_counted()]),
            [true, false, true]
        );
        assert!(!is_counted());
    }
}
