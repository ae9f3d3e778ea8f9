//! What a run costs, and how one way to play compares with the usual one on the same runs.
//!
//! A stop costs the HP that the party loses on its first try, healed or not. A wipe costs twice what the whole stop
//! would have cost at that rate, so that dying early is never cheap.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::Range;

use serde::Serialize;

use super::super::Playtest;
use super::super::playthrough::{WHOLE, hp_lost, parts};
use crate::analysis::runner::Worker;
use crate::analysis::sim::{Sums, Z};
use crate::battle::{Outcome, Side};
use crate::engine::route::{Errand, Happening, Meeting, Route, Traveller, Visit, Witness};
use crate::engine::{Error, Fight};
use crate::pack::Diagnostic;

/// A habit is tried on this many runs, and on the rest only if it shows promise.
const SCREENING_RUNS: u64 = 30;
/// A wipe is costed as if the party had got at least this far, in parts of [`WHOLE`].
const LEAST_PROGRESS: i64 = WHOLE / 5;
const WIPE_FACTOR: i64 = 2;
/// Added to each stop's cost, so that a stop where hardly anyone is hurt cannot give a wild ratio.
const LEAST_COST: i64 = WHOLE / 20;
/// A ratio is clearly above 1 if it is this many standard errors above. Many are looked at, so two would not do.
const LEAST_ERRORS: f64 = 3.0;

/// One cost over another, and half the width of its interval.
#[derive(Clone, Copy, Serialize)]
pub(super) struct Ratio {
    pub(super) value: f64,
    error: f64,
}

impl Ratio {
    const ONE: Ratio = Ratio { value: 1.0, error: 0.0 };

    pub(super) fn high(self) -> f64 {
        self.value + self.error
    }

    /// Whether the ratio reaches `bar`, and is too far above 1 for luck.
    pub(super) fn is_clearly_over(self, bar: f64) -> bool {
        self.value >= bar && self.value - LEAST_ERRORS * self.error / Z > 1.0
    }

    fn over(self, other: Ratio) -> Ratio {
        let value = self.value / other.value;
        Ratio { value, error: value * (self.error / self.value).hypot(other.error / other.value) }
    }
}

impl fmt::Display for Ratio {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "x{:.2} ±{:.2}", self.value, self.error)
    }
}

#[derive(Clone)]
pub(super) struct Ratios {
    pub(super) route: Ratio,
    pub(super) bosses: Option<Ratio>,
    /// `None` for a stop that has no fights, or that too few runs reach.
    pub(super) stops: Vec<Option<Ratio>>,
}

impl Ratios {
    pub(super) fn over(&self, other: &Ratios) -> Ratios {
        let divide = |(own, other): (&Option<Ratio>, &Option<Ratio>)| Some((*own)?.over((*other)?));
        Ratios {
            route: self.route.over(other.route),
            bosses: divide((&self.bosses, &other.bosses)),
            stops: self.stops.iter().zip(&other.stops).map(divide).collect(),
        }
    }

    pub(super) fn is_clearly_cheaper_than(&self, other: &Ratios) -> bool {
        let saving = other.over(self);
        let saves_on_bosses = saving.bosses.is_some_and(|bosses| bosses.is_clearly_over(1.0));
        saving.route.is_clearly_over(1.0) || (saves_on_bosses && saving.route.value >= 1.0)
    }
}

/// One run's costs.
#[derive(Clone)]
struct RunCost {
    /// By stop, as far as the party got.
    stops: Vec<i64>,
    /// The names of the skills and items that were used, if they are wanted.
    used: Option<BTreeSet<String>>,
}

struct Accountant<'a> {
    route: &'a Route,
    cost: RunCost,
    /// How far the party had got in the stop's latest fight, in parts of [`WHOLE`].
    progress: i64,
    is_done: bool,
}

impl Accountant<'_> {
    fn progress_at(&self, stop: usize, meeting: Meeting, fight: &Fight) -> i64 {
        if let (Errand::Walk { steps, .. }, Some(step)) = (&self.route.stops[stop].errand, meeting.step) {
            return parts(step.cast_signed(), steps.cast_signed());
        }
        let monsters = fight.battle.actors.iter().filter(|actor| actor.side == Side::Monsters);
        let (left, most) = monsters.fold((0_i64, 0_i64), |(left, most), actor| (left + actor.hp, most + actor.max_hp));
        WHOLE - parts(left, most)
    }
}

impl Witness for Accountant<'_> {
    fn see(&mut self, visit: Visit, happening: Happening) {
        let is_first_try = visit.earlier_tries == 0;
        match happening {
            Happening::Arrived(_) if is_first_try => self.cost.stops.push(0),
            Happening::Used(used) => {
                if let Some(names) = &mut self.cost.used {
                    names.insert(used.name.clone());
                }
            }
            Happening::Fought(meeting, fight) => {
                if let Some(names) = &mut self.cost.used {
                    let battle = &fight.battle;
                    let by_heroes = battle.aimed_actions.iter().filter(|aimed| battle[aimed.actor].side == Side::Party);
                    names.extend(by_heroes.map(|aimed| battle.label(aimed).name));
                }
                if is_first_try {
                    self.cost.stops[visit.stop] += hp_lost(fight);
                }
                if is_first_try && matches!(fight.outcome(), Some(Outcome::Defeat | Outcome::Stalemate)) {
                    self.progress = self.progress_at(visit.stop, meeting, fight);
                }
            }
            Happening::Wiped { .. } if is_first_try => {
                let cost = &mut self.cost.stops[visit.stop];
                *cost = WIPE_FACTOR * parts((*cost).max(WHOLE), self.progress.max(LEAST_PROGRESS));
                // Another try at the last stop could change no cost.
                self.is_done = visit.stop + 1 == self.route.stops.len();
            }
            _ => {}
        }
    }

    fn has_seen_enough(&self) -> bool {
        self.is_done
    }
}

/// The sums that give one ratio.
#[derive(Clone, Copy, Default)]
struct PairedCosts {
    usual: Sums,
    extra: Sums,
}

impl PairedCosts {
    fn add(&mut self, (usual, other): (i64, i64)) {
        self.usual.add(usual);
        self.extra.add(other - usual);
    }

    fn ratio(self) -> Option<Ratio> {
        let usual = self.usual.mean().mean?;
        let extra = self.extra.mean();
        // One run shows nothing of its luck, so the ratio could be anything.
        Some(Ratio { value: 1.0 + extra.mean? / usual, error: extra.error.unwrap_or(usual) / usual })
    }
}

/// The usual play's costs.
pub(super) struct Baseline<'a> {
    playtest: &'a Playtest,
    first_run: u64,
    costs: Vec<RunCost>,
}

impl<'a> Baseline<'a> {
    pub(super) fn play(playtest: &'a Playtest, traveller: &Traveller, runs: Range<u64>) -> Result<Baseline<'a>, Error> {
        let mut baseline = Baseline { playtest, first_run: runs.start, costs: Vec::new() };
        baseline.costs = baseline.costs_of(traveller, &runs.collect::<Vec<u64>>())?;
        Ok(baseline)
    }

    pub(super) fn runs(&self) -> Range<u64> {
        self.first_run..self.first_run + self.costs.len() as u64
    }

    pub(super) fn has_bosses(&self) -> bool {
        self.playtest.route().stops.iter().any(|stop| matches!(stop.errand, Errand::Fight { .. }))
    }

    pub(super) fn itself(&self) -> Ratios {
        self.ratios(&self.costs)
    }

    pub(super) fn compare(&self, traveller: &Traveller) -> Result<Ratios, Error> {
        Ok(self.ratios(&self.costs_of(traveller, &self.runs().collect::<Vec<u64>>())?))
    }

    /// `traveller` does without `name`. A run that never used it would go just as it did, and is not played again.
    pub(super) fn compare_forgoing(&self, traveller: &Traveller, name: &str) -> Result<Ratios, Error> {
        let has_used = |cost: &RunCost| cost.used.as_ref().is_some_and(|used| used.contains(name));
        let changed_runs: Vec<u64> = self.runs().zip(&self.costs).filter(|(_, cost)| has_used(cost)).map(|(run, _)| run).collect();
        let mut costs = self.costs.clone();
        for (run, cost) in changed_runs.iter().zip(self.costs_of(traveller, &changed_runs)?) {
            costs[(run - self.first_run) as usize] = cost;
        }
        Ok(self.ratios(&costs))
    }

    /// `None` if the first runs are no cheaper than `best`, neither in all nor against the bosses.
    pub(super) fn compare_if_promising(&self, traveller: &Traveller, best: &Ratios) -> Result<Option<Ratios>, Error> {
        let runs: Vec<u64> = self.runs().collect();
        let (first_runs, later_runs) = runs.split_at(runs.len().min(SCREENING_RUNS as usize));
        let mut costs = self.costs_of(traveller, first_runs)?;
        let saving = best.over(&self.ratios(&costs));
        let could_save = |ratio: &Ratio| ratio.value + ratio.error / 2.0 > super::HELPFUL_RATIO;
        if !could_save(&saving.route) && !saving.bosses.as_ref().is_some_and(could_save) {
            return Ok(None);
        }
        costs.extend(self.costs_of(traveller, later_runs)?);
        Ok(Some(self.ratios(&costs)))
    }

    /// `costs` are those of the first runs. Each run is compared on the stops that both parties reached.
    fn ratios(&self, costs: &[RunCost]) -> Ratios {
        let stops = &self.playtest.route().stops;
        let mut by_stop = vec![PairedCosts::default(); stops.len()];
        let (mut route, mut bosses) = (PairedCosts::default(), PairedCosts::default());
        for (usual, other) in self.costs.iter().zip(costs) {
            let (mut of_route, mut of_bosses) = ((0, 0), (0, 0));
            for (index, (usual, other)) in usual.stops.iter().zip(&other.stops).enumerate() {
                let is_boss = match stops[index].errand {
                    Errand::Fight { .. } => true,
                    Errand::Walk { .. } => false,
                    _ => continue,
                };
                let (usual, other) = (usual + LEAST_COST, other + LEAST_COST);
                by_stop[index].add((usual, other));
                of_route = (of_route.0 + usual, of_route.1 + other);
                if is_boss {
                    of_bosses = (of_bosses.0 + usual, of_bosses.1 + other);
                }
            }
            route.add(of_route);
            if of_bosses != (0, 0) {
                bosses.add(of_bosses);
            }
        }
        Ratios {
            route: route.ratio().unwrap_or(Ratio::ONE),
            bosses: bosses.ratio(),
            stops: by_stop.into_iter().map(PairedCosts::ratio).collect(),
        }
    }

    /// In the order of `runs`. Only the baseline itself notes what is used.
    fn costs_of(&self, traveller: &Traveller, runs: &[u64]) -> Result<Vec<RunCost>, Error> {
        let workers = &self.playtest.workers;
        let notes_uses = self.costs.is_empty();
        let new_worker = || Ok::<_, Error>(CostWorker { playtest: self.playtest, traveller, runs, notes_uses, costs: Vec::new() });
        let mut costs = workers.run(runs.len() as u64, new_worker)?.concat();
        workers.stop_if_cancelled()?;
        costs.sort_by_key(|(job, _)| *job);
        Ok(costs.into_iter().map(|(_, cost)| cost).collect())
    }
}

struct CostWorker<'a> {
    playtest: &'a Playtest,
    traveller: &'a Traveller,
    runs: &'a [u64],
    notes_uses: bool,
    costs: Vec<(u64, RunCost)>,
}

impl Worker for CostWorker<'_> {
    type Subtotal = Vec<(u64, RunCost)>;
    type Failure = Error;

    fn run_job(&mut self, job: u64) -> Result<(), Error> {
        let run = self.runs[job as usize];
        let cost = RunCost { stops: Vec::new(), used: if self.notes_uses { Some(BTreeSet::new()) } else { None } };
        let mut accountant = Accountant { route: &self.traveller.route, cost, progress: 0, is_done: false };
        self.traveller.play(run, &mut accountant).map_err(|mishap| {
            let stop = self.traveller.route.stop_in_words(mishap.stop);
            let whereabouts = format!("that was in run {run}, at {stop}, with a party or orders that --worth was trying");
            mishap.error.and(Diagnostic::error(whereabouts))
        })?;
        self.costs.push((job, accountant.cost));
        self.playtest.workers.report_progress(1);
        Ok(())
    }

    fn finish(self) -> Self::Subtotal {
        self.costs
    }
}
