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
const POLLS_BETWEEN_LOOKS: u8 = 8;
const READING_INTERVAL: Duration = Duration::from_millis(10);

pub(in crate::script) struct Stopwatch {
    is_timing: Cell<bool>,
    /// Whether a script is running.
    is_running: Cell<bool>,
    polls: Cell<u8>,
    /// When it was reset, or while timing last read.
    since: Cell<Instant>,
    last_reading: Cell<Option<ThreadTime>>,
    pub(in crate::script) used: Cell<Duration>,
}

impl Default for Stopwatch {
    fn default() -> Self {
        let (is_timing, is_running, polls, last_reading, used) = Default::default();
        Stopwatch { is_timing, is_running, polls, since: Cell::new(Instant::now()), last_reading, used }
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

    /// Called every few steps; `true` if it has brought `used` up to date.
    #[inline]
    pub(in crate::script) fn poll(&self) -> bool {
        if self.is_timing.get() {
            return (self.since.get().elapsed() > READING_INTERVAL).then(|| self.read()).is_some();
        }
        self.polls.update(|polls| (polls + 1) % POLLS_BETWEEN_LOOKS);
        if self.polls.get() == 0 && self.since.get().elapsed() > UNTIMED_START {
            self.begin_timing();
        }
        false
    }

    #[cold]
    fn read(&self) {
        let now = ThreadTime::try_now().ok();
        if let (Some(now), Some(last), true) = (now, self.last_reading.replace(now), self.is_running.get()) {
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
