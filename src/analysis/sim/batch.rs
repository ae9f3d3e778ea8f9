//! Playing one scenario, or two for comparison, on many seeds.

use super::recorder::{FightResult, Recorder};
use super::stats::Sums;
use super::tally::Tally;
use super::{Difference, Scenario, Summary};
use crate::analysis::runner::{Worker, Workers};
use crate::engine::Error;

/// Progress is reported once in this many runs.
const RUNS_PER_REPORT: u64 = 64;

/// Plays scenarios on a set of threads.
pub(crate) struct Batch {
    workers: Workers,
}

/// Why a batch has no result.
pub(crate) struct Halt {
    pub(crate) error: Error,
    /// The first seed at which a script faulted, if that is the cause.
    pub(crate) seed: Option<u64>,
    /// The fault was in the rival scenario.
    pub(crate) in_rival: bool,
}

impl From<Error> for Halt {
    fn from(error: Error) -> Halt {
        Halt { error, seed: None, in_rival: false }
    }
}

impl Batch {
    pub(crate) fn new(workers: Workers) -> Batch {
        Batch { workers }
    }

    /// Plays `runs` seeds from `first_seed` on, in `scenario` and in its `rival` if there is one. An interrupted batch
    /// plays fewer runs, but at least one.
    pub(crate) fn play(
        &self,
        scenario: &Scenario,
        rival: Option<&Scenario>,
        first_seed: u64,
        runs: u64,
    ) -> Result<Summary, Halt> {
        let scenario = scenario.prepared()?.observed();
        let rival = rival.map(Scenario::prepared).transpose()?.map(Scenario::observed);
        let subtotals = self.workers.run(runs, || {
            Ok(BatchWorker {
                workers: &self.workers,
                first_seed,
                runs,
                recorder: Recorder::new(scenario.arena()?),
                rival_recorder: rival.as_ref().map(Scenario::arena).transpose()?.map(Recorder::new),
                comparison: Comparison::default(),
            })
        })?;

        let mut total = Total::default();
        for subtotal in subtotals {
            total.tally.merge(subtotal.tally);
            total.rival_tally.merge(subtotal.rival_tally);
            total.comparison.wins.merge(subtotal.comparison.wins);
            total.comparison.rounds.merge(subtotal.comparison.rounds);
        }
        let mut summary = Summary::new(&scenario, &total.tally, first_seed, runs);
        if let Some(rival) = &rival {
            summary.vs = Some(Box::new(Summary::new(rival, &total.rival_tally, first_seed, runs)));
            summary.difference = Some(Difference::new(total.comparison.wins, total.comparison.rounds));
        }
        Ok(summary)
    }
}

/// The scenario's results less the rival's, with one sample for each seed.
#[derive(Default)]
struct Comparison {
    wins: Sums,
    rounds: Sums,
}

impl Comparison {
    fn add(&mut self, own: FightResult, rival: FightResult) {
        self.wins.add(i64::from(own.won) - i64::from(rival.won));
        self.rounds.add(i64::from(own.rounds) - i64::from(rival.rounds));
    }
}

/// What some runs add up to. With no rival, only `tally` holds anything.
#[derive(Default)]
struct Total {
    tally: Tally,
    rival_tally: Tally,
    comparison: Comparison,
}

/// Each job is one run: one seed, played in the scenario and then in its rival.
struct BatchWorker<'a> {
    workers: &'a Workers,
    first_seed: u64,
    runs: u64,
    recorder: Recorder,
    rival_recorder: Option<Recorder>,
    comparison: Comparison,
}

impl Worker for BatchWorker<'_> {
    type Subtotal = Total;
    type Failure = Halt;

    fn run_job(&mut self, run: u64) -> Result<(), Halt> {
        if run.is_multiple_of(RUNS_PER_REPORT) {
            self.workers.report_progress(RUNS_PER_REPORT.min(self.runs - run));
        }
        let seed = self.first_seed.wrapping_add(run);
        let own = self.recorder.play(run, seed).map_err(|error| Halt { error, seed: Some(seed), in_rival: false })?;
        if let Some(recorder) = &mut self.rival_recorder {
            let rival = recorder.play(run, seed).map_err(|error| Halt { error, seed: Some(seed), in_rival: true })?;
            self.comparison.add(own, rival);
        }
        Ok(())
    }

    fn finish(self) -> Total {
        Total {
            tally: self.recorder.finish(),
            rival_tally: self.rival_recorder.map(Recorder::finish).unwrap_or_default(),
            comparison: self.comparison,
        }
    }
}
