//! Playing many seeds on many threads.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::recorder::Recorder;
use super::stats::Sums;
use super::tally::Tally;
use super::{Difference, Scenario, Summary};
use crate::engine::Error;
use crate::pack::Diagnostic;
use crate::script::Cancel;

/// As much as a main thread has, so that a script nests as deep here as in a single fight.
pub(crate) const STACK_BYTES: usize = 8 << 20;
const RUNS_A_TICK: u64 = 64;

/// Threads, and whoever watches them.
pub(crate) struct Batch {
    threads: ThreadPool,
    /// Once raised, no further fight begins.
    interrupted: Cancel,
    /// Told now and then how many more runs have begun.
    on_progress: Box<dyn Fn(u64) + Sync>,
}

/// Why a batch has no result.
pub(crate) struct Halt {
    pub(crate) error: Error,
    /// The first seed at which a script faulted, if that is the cause.
    pub(crate) seed: Option<u64>,
    /// It happened in the second of two scenarios.
    pub(crate) in_rival: bool,
}

impl From<Error> for Halt {
    fn from(error: Error) -> Halt {
        Halt { error, seed: None, in_rival: false }
    }
}

/// Hands out runs in order. Each run that is taken is finished, so those played always form an unbroken prefix,
/// which holds the first fault whatever the number of threads. It has cache lines to itself, as every thread writes it.
#[repr(align(128))]
struct Queue {
    next: AtomicU64,
    faulted: AtomicBool,
    first_seed: u64,
    runs: u64,
}

/// One thread's results.
struct Share {
    tallies: Vec<Tally>,
    /// The first scenario's wins less the second's, seed by seed.
    wins_apart: Sums,
    rounds_apart: Sums,
}

impl Batch {
    /// With no number of `threads`, there is one for each core.
    pub(crate) fn new(
        threads: Option<u16>,
        interrupted: Cancel,
        on_progress: impl Fn(u64) + Sync + 'static,
    ) -> Result<Batch, Error> {
        let threads = ThreadPoolBuilder::new().num_threads(threads.map_or(0, usize::from)).stack_size(STACK_BYTES);
        let threads = threads.build().map_err(|error| Diagnostic::error(format!("cannot start threads: {error}")))?;
        Ok(Batch { threads, interrupted, on_progress: Box::new(on_progress) })
    }

    /// Plays `runs` seeds from `first_seed` on, in `scenario` and in its `rival` if it has one. If it is interrupted
    /// it plays fewer, but never none.
    pub(crate) fn play(
        &self,
        scenario: &Scenario,
        rival: Option<&Scenario>,
        first_seed: u64,
        runs: u64,
    ) -> Result<Summary, Halt> {
        let scenarios = [scenario].into_iter().chain(rival).map(Scenario::prepared).collect::<Result<Vec<_>, _>>()?;
        let queue = Queue { next: AtomicU64::new(0), faulted: AtomicBool::new(false), first_seed, runs };
        let shares = self.threads.broadcast(|_| self.work(&scenarios, &queue));

        let mut tallies: Vec<Tally> = scenarios.iter().map(|_| Tally::default()).collect();
        let (mut wins_apart, mut rounds_apart, mut halts) = (Sums::default(), Sums::default(), Vec::new());
        for share in shares {
            let Ok(share) = share.map_err(|halt| halts.push(halt)) else { continue };
            tallies.iter_mut().zip(share.tallies).for_each(|(total, tally)| total.merge(tally));
            wins_apart.merge(share.wins_apart);
            rounds_apart.merge(share.rounds_apart);
        }
        if let Some(halt) = halts.into_iter().min_by_key(|halt| halt.seed.map(|seed| seed.wrapping_sub(first_seed))) {
            return Err(halt);
        }
        let mut summary = Summary::new(&scenarios[0], &tallies[0], first_seed, runs);
        if let Some(rival) = scenarios.get(1) {
            summary.vs = Some(Box::new(Summary::new(rival, &tallies[1], first_seed, runs)));
            summary.difference = Some(Difference::new(wins_apart, rounds_apart));
        }
        Ok(summary)
    }

    fn work(&self, scenarios: &[Scenario], queue: &Queue) -> Result<Share, Halt> {
        let recorders = scenarios.iter().map(|scenario| scenario.arena().map(Recorder::new));
        let mut recorders = recorders.collect::<Result<Vec<_>, _>>()?;
        let (mut wins_apart, mut rounds_apart) = (Sums::default(), Sums::default());
        while let Some(run) = self.take(queue) {
            let (seed, mut first) = (queue.first_seed.wrapping_add(run), None);
            for recorder in &mut recorders {
                let (won, rounds) = recorder.play(run, seed).map_err(|error| {
                    queue.faulted.store(true, Relaxed);
                    Halt { error, seed: Some(seed), in_rival: first.is_some() }
                })?;
                if let Some((first_won, first_rounds)) = first.replace((won, rounds)) {
                    wins_apart.add(i64::from(first_won) - i64::from(won));
                    rounds_apart.add(i64::from(first_rounds) - i64::from(rounds));
                }
            }
        }
        Ok(Share { tallies: recorders.into_iter().map(Recorder::finish).collect(), wins_apart, rounds_apart })
    }

    fn take(&self, queue: &Queue) -> Option<u64> {
        if queue.faulted.load(Relaxed) || (self.interrupted.load(Relaxed) && queue.next.load(Relaxed) > 0) {
            return None;
        }
        let run = queue.next.fetch_add(1, Relaxed);
        if run < queue.runs && run.is_multiple_of(RUNS_A_TICK) {
            (self.on_progress)(RUNS_A_TICK.min(queue.runs - run));
        }
        (run < queue.runs).then_some(run)
    }
}
