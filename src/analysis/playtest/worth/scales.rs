//! Trying other ways to play against the usual one, with no more runs than each question needs.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use super::census::Thing;
use super::cost::{Part, RunCost, costs_of};
use super::habits::{Favour, Forgo};
use super::ratios::Ratios;
use super::{DOMINANT_RATIO, HELPFUL_RATIO};
use crate::analysis::runner::Workers;
use crate::engine::Error;
use crate::engine::route::{Errand, Quirk, Traveller};
use crate::text::listed;

/// A favour is tried on this many runs, to find the fights in which it may help.
const SCREENING_RUNS: usize = 30;
/// A comparison whose verdict is plain after this many runs plays no more.
const FIRST_RUNS: usize = 60;
/// A way to play names this many of the fights in which it favours a thing, and counts any more.
const NAMED_FIGHTS: usize = 2;

/// A way to play, and what it costs against the usual one.
#[derive(Clone)]
pub(super) struct Play {
    pub(super) words: String,
    pub(super) cost: Ratios,
}

impl Play {
    pub(super) fn usual(cost: Ratios) -> Play {
        Play { words: "as usually played".to_owned(), cost }
    }

    /// `other`, if it is clearly cheaper somewhere, and not clearly dearer in all.
    pub(super) fn or_cheaper(self, other: Play) -> Play {
        let is_dearer = other.cost.over(&self.cost).route.may_be_over(1.0);
        if self.cost.over(&other.cost).is_anywhere_over(HELPFUL_RATIO) && !is_dearer { other } else { self }
    }
}

pub(super) struct Scales<'a> {
    pub(super) usual: Traveller,
    workers: &'a Workers,
    runs: Vec<u64>,
    /// The usual play's cost in each of `runs`.
    costs: Vec<RunCost>,
}

impl<'a> Scales<'a> {
    pub(super) fn new(usual: Traveller, runs: Range<u64>, workers: &'a Workers) -> Result<Scales<'a>, Error> {
        let runs: Vec<u64> = runs.collect();
        Ok(Scales { costs: costs_of(&usual, &runs, true, workers)?, usual, workers, runs })
    }

    pub(super) fn runs(&self) -> &[u64] {
        &self.runs
    }

    pub(super) fn usual_play(&self) -> Play {
        Play::usual(Ratios::between(&self.costs, &self.costs))
    }

    pub(super) fn cost_of(&self, traveller: &Traveller) -> Result<Ratios, Error> {
        self.compare(|runs| costs_of(traveller, &self.runs[runs], false, self.workers))
    }

    /// A run that never used `thing` would go just as it did, and is not played again.
    pub(super) fn cost_without(&self, thing: &Thing) -> Result<Ratios, Error> {
        let mut forgoing = self.usual.clone();
        forgoing.quirk = Some(Quirk { overrule: Arc::new(Forgo { name: thing.name.clone() }), fights: None });
        self.compare(|indices| {
            let mut costs = self.costs[indices.clone()].to_vec();
            let is_changed = |cost: &RunCost| cost.used.contains(&thing.name);
            let changed_runs: Vec<u64> =
                indices.filter(|index| is_changed(&self.costs[*index])).map(|index| self.runs[index]).collect();
            let new_costs = costs_of(&forgoing, &changed_runs, false, self.workers)?;
            for (cost, new_cost) in costs.iter_mut().filter(|cost| is_changed(cost)).zip(new_costs) {
                *cost = new_cost;
            }
            Ok(costs)
        })
    }

    /// `play` gives the costs of the runs with these indices.
    fn compare(&self, play: impl Fn(Range<usize>) -> Result<Vec<RunCost>, Error>) -> Result<Ratios, Error> {
        let first_runs = self.runs.len().min(FIRST_RUNS);
        let mut costs = play(0..first_runs)?;
        let so_far = Ratios::between(&self.costs, &costs);
        let is_plain =
            so_far.route.is_clearly_over(HELPFUL_RATIO) && !so_far.totals().any(|ratio| ratio.could_be(DOMINANT_RATIO));
        if is_plain {
            return Ok(so_far);
        }
        costs.extend(play(first_runs..self.runs.len())?);
        Ok(Ratios::between(&self.costs, &costs))
    }

    /// `traveller` favouring `thing` in each fight where that shows promise, if there is such a fight. `plain_costs`
    /// are that traveller's with no favour, from [`Scales::screen`].
    pub(super) fn favouring(
        &self,
        traveller: &Traveller,
        plain_costs: &[RunCost],
        thing: &Thing,
    ) -> Result<Option<Play>, Error> {
        let favouring_in = |fights: Option<BTreeSet<String>>| {
            let mut favouring = traveller.clone();
            favouring.quirk = Some(Quirk { overrule: Arc::new(Favour::new(thing)), fights });
            favouring
        };
        let bosses = self.boss_keys();
        // The bosses are tried by themselves, since a favour on the way may spend all that they would need.
        let mut trials = vec![(false, favouring_in(None))];
        if !bosses.is_empty() {
            trials.push((true, favouring_in(Some(bosses.clone()))));
        }
        let mut promising = BTreeSet::new();
        for (is_for_bosses, trial) in trials {
            for (part, saving) in Ratios::between(&self.screen(&trial)?, plain_costs).parts {
                if let Part::Fight(key) = part
                    && bosses.contains(&key) == is_for_bosses
                    && saving.may_be_over(HELPFUL_RATIO)
                {
                    promising.insert(key);
                }
            }
        }
        if promising.is_empty() {
            return Ok(None);
        }
        let words = format!("{} favoured against {}", thing.name, self.fights_in_words(&promising));
        Ok(Some(Play { words, cost: self.cost_of(&favouring_in(Some(promising)))? }))
    }

    /// The costs of the first few runs.
    pub(super) fn screen(&self, traveller: &Traveller) -> Result<Vec<RunCost>, Error> {
        costs_of(traveller, &self.runs[..self.runs.len().min(SCREENING_RUNS)], false, self.workers)
    }

    fn boss_keys(&self) -> BTreeSet<String> {
        let mut keys = BTreeSet::new();
        for stop in &self.usual.route.stops {
            if let Errand::Fight { lineup, .. } = &stop.errand {
                keys.insert(lineup.key.clone());
            }
        }
        keys
    }

    fn fights_in_words(&self, keys: &BTreeSet<String>) -> String {
        if keys.len() > NAMED_FIGHTS {
            return format!("{} of the fights", keys.len());
        }
        let title_of = |key: &String| self.costs.iter().find_map(|cost| cost.titles.get(key)).unwrap_or(key).clone();
        listed(keys.iter().map(title_of), "and")
    }
}
