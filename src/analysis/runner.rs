//! The one way that many fights are played on many threads.
//!
//! The work is cut into jobs, numbered from 0. Each thread makes a [`Worker`] of its own, since a script's VM cannot
//! be shared, and takes the next job until none is left. A job that has been taken is always finished. So the jobs that
//! were done are always 0 to N with no gap, and the first job to fail is the same on any number of threads.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::thread;

use crate::engine::Error;
use crate::pack::Diagnostic;
use crate::script::Cancel;

/// As much as a main thread has, so that a script nests as deep on any thread as in a single fight.
pub(crate) const STACK_BYTES: usize = 8 << 20;

/// What one thread does with the jobs that it takes.
pub(crate) trait Worker {
    /// What the thread's jobs add up to. Which thread takes which job is chance, so the caller must combine the
    /// subtotals in a way that does not depend on it.
    type Subtotal: Send;
    type Failure: Send + From<Error>;

    fn run_job(&mut self, job: u64) -> Result<(), Self::Failure>;

    fn finish(self) -> Self::Subtotal;
}

/// The threads that may be used, and the means to watch and to stop them.
#[derive(Clone, Default)]
pub(crate) struct Workers {
    /// `None` is one for each core.
    pub(crate) threads: Option<u16>,
    /// Once this is raised, no job but the very first begins.
    pub(crate) cancel: Cancel,
    /// Told how many more fights have been played.
    pub(crate) on_progress: Option<Arc<dyn Fn(u64) + Send + Sync>>,
}

/// Hands out the jobs in order. It has cache lines to itself, since every thread writes to it.
#[repr(align(128))]
struct JobQueue {
    next_job: AtomicU64,
    job_count: u64,
    has_failed: AtomicBool,
}

/// Why a thread stopped early.
struct FailedJob<Failure> {
    /// `None` if the thread's worker could not be made. That sorts before every job.
    job: Option<u64>,
    failure: Failure,
}

impl Workers {
    /// One thread for each core, which `cancel` stops.
    pub(crate) fn stopped_by(cancel: Cancel) -> Workers {
        Workers { cancel, ..Workers::default() }
    }

    pub(crate) fn report_progress(&self, fights: u64) {
        if let Some(on_progress) = &self.on_progress {
            on_progress(fights);
        }
    }

    pub(crate) fn stop_if_cancelled(&self) -> Result<(), Error> {
        if self.cancel.load(Relaxed) { Err(Error::usage("interrupted")) } else { Ok(()) }
    }

    /// Runs the jobs `0..job_count`, and returns each thread's subtotal. After a cancel the subtotals hold only the jobs
    /// that had begun, so a caller that needs every job calls [`Workers::stop_if_cancelled`].
    ///
    /// # Errors
    /// With the failure of the lowest job that failed.
    pub(crate) fn run<W: Worker>(
        &self,
        job_count: u64,
        new_worker: impl Fn() -> Result<W, W::Failure> + Sync,
    ) -> Result<Vec<W::Subtotal>, W::Failure> {
        let queue = JobQueue { next_job: AtomicU64::new(0), job_count, has_failed: AtomicBool::new(false) };
        let work = || {
            let result = self.work_through(&queue, &new_worker);
            if result.is_err() {
                queue.has_failed.store(true, Relaxed);
            }
            result
        };
        let mut subtotals = Vec::new();
        let mut failed_jobs = Vec::new();
        for result in on_threads(self.thread_count().min(job_count), work)? {
            match result {
                Ok(subtotal) => subtotals.push(subtotal),
                Err(failed_job) => failed_jobs.push(failed_job),
            }
        }
        match failed_jobs.into_iter().min_by_key(|failed| failed.job) {
            Some(first) => Err(first.failure),
            None => Ok(subtotals),
        }
    }

    fn thread_count(&self) -> u64 {
        match self.threads {
            Some(threads) => u64::from(threads),
            None => thread::available_parallelism().map_or(1, |cores| cores.get() as u64),
        }
    }

    /// All that one thread does.
    fn work_through<W: Worker>(
        &self,
        queue: &JobQueue,
        new_worker: impl Fn() -> Result<W, W::Failure>,
    ) -> Result<W::Subtotal, FailedJob<W::Failure>> {
        let mut worker = new_worker().map_err(|failure| FailedJob { job: None, failure })?;
        while let Some(job) = self.take_job(queue) {
            worker.run_job(job).map_err(|failure| FailedJob { job: Some(job), failure })?;
        }
        Ok(worker.finish())
    }

    fn take_job(&self, queue: &JobQueue) -> Option<u64> {
        // The first job runs even after a cancel, so that an interrupted `sim` has a fight to report.
        let is_cancelled = self.cancel.load(Relaxed) && queue.next_job.load(Relaxed) > 0;
        if is_cancelled || queue.has_failed.load(Relaxed) {
            return None;
        }
        let job = queue.next_job.fetch_add(1, Relaxed);
        if job < queue.job_count { Some(job) } else { None }
    }
}

/// Calls `work` once on each of `count` new threads, or on as many as the system will start.
///
/// The threads belong to no pool, because a worker may itself start a search. A pool's thread that waited for that
/// search could take up a job that waits for the thread.
fn on_threads<T: Send>(count: u64, work: impl Fn() -> T + Sync) -> Result<Vec<T>, Error> {
    thread::scope(|scope| {
        let mut running = Vec::new();
        for _ in 0..count {
            match thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, &work) {
                Ok(thread) => running.push(thread),
                Err(error) if running.is_empty() => {
                    return Err(Diagnostic::error(format!("cannot start threads: {error}")).into());
                }
                // The threads that did start take all the jobs, with the same result.
                Err(_) => break,
            }
        }
        // Every thread is joined before any error is returned, or the scope would panic for one that had panicked.
        let joined: Vec<thread::Result<T>> = running.into_iter().map(|thread| thread.join()).collect();
        let results: thread::Result<Vec<T>> = joined.into_iter().collect();
        results.map_err(|_| Diagnostic::error("a thread crashed, which is a bug in Bosswright").into())
    })
}
