//! Finding the value of a tuned value that gives a wanted win rate, or another figure.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use serde::Serialize;
use serde_json::Value;

use super::stats::Z;
use super::{Batch, Halt, Mean, Scenario, Summary, TunedParam};

/// Into how many parts a range is cut when its ends do not lie on both sides of the goal.
const PARTS: i64 = 8;
/// The search ends this near the goal, in standard errors: any nearer would only be fitting noise.
const NEAR_ENOUGH: f64 = 0.5;

/// The figure that a goal is about.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Measure {
    WinRate,
    Rounds,
    FallsPerFight,
    HpLeft,
}

/// Rates and shares of HP are fractions.
#[derive(Clone, Copy)]
pub(crate) struct Goal {
    pub(crate) measure: Measure,
    pub(crate) wanted: f64,
    pub(crate) tolerance: f64,
    pub(crate) seed: u64,
    /// For each value.
    pub(crate) runs: u64,
}

/// One value, played on `runs` seeds from `seed` on.
#[derive(Clone, Serialize)]
pub(crate) struct Probe {
    pub(crate) value: Value,
    pub(crate) seed: u64,
    pub(crate) runs: u64,
    pub(crate) wins: u64,
    pub(crate) win_rate: f64,
    pub(crate) win_rate_ci: (f64, f64),
    pub(crate) rounds: Mean,
    pub(crate) falls_per_fight: Mean,
    pub(crate) hp_left: Mean,
}

impl Probe {
    /// A win rate's interval is lopsided, so it has no error here.
    pub(crate) fn mean(&self, measure: Measure) -> Mean {
        match measure {
            Measure::WinRate => Mean { mean: Some(self.win_rate), error: None },
            Measure::Rounds => self.rounds,
            Measure::FallsPerFight => self.falls_per_fight,
            Measure::HpLeft => self.hp_left,
        }
    }
}

impl Goal {
    /// How far above the goal a probe lies.
    pub(crate) fn miss(&self, probe: &Probe) -> f64 {
        probe.mean(self.measure).mean.unwrap_or(0.0) - self.wanted
    }

    fn is_in_interval(&self, probe: &Probe) -> bool {
        match self.measure {
            Measure::WinRate => (probe.win_rate_ci.0..=probe.win_rate_ci.1).contains(&self.wanted),
            measure => self.miss(probe).abs() <= probe.mean(measure).error.unwrap_or(0.0),
        }
    }

    /// A win rate's is taken as a fair coin's.
    fn standard_error(&self, probe: &Probe) -> f64 {
        match self.measure {
            Measure::WinRate => 0.5 / (self.runs as f64).sqrt(),
            measure => probe.mean(measure).error.unwrap_or(0.0) / Z,
        }
    }
}

#[derive(Serialize)]
pub(crate) struct Tuning {
    pub(crate) range: (Value, Value),
    /// Whether `nearest` meets the goal.
    pub(crate) found: bool,
    /// The best value, on seeds that the search did not use.
    pub(crate) nearest: Probe,
    /// In order of value.
    pub(crate) tried: Vec<Probe>,
}

/// With a fault comes the value that met it.
type Searched<T> = Result<T, (Box<Value>, Halt)>;

struct Search<'a> {
    batch: &'a Batch,
    tuned_param: &'a TunedParam,
    goal: Goal,
    /// By tick. All share their seeds, so that two of them differ by the value and not by luck.
    tried: BTreeMap<i64, Probe>,
    /// By tick, kept so that an expert does not search again to confirm the best.
    prepared: BTreeMap<i64, Scenario>,
}

pub(crate) fn tune(batch: &Batch, tuned_param: &TunedParam, goal: Goal) -> Searched<Tuning> {
    let mut search = Search { batch, tuned_param, goal, tried: BTreeMap::new(), prepared: BTreeMap::new() };
    let (low, high) = (*tuned_param.ticks.start(), *tuned_param.ticks.end());
    search.try_each([low, high].into_iter().chain(tuned_param.current_tick()))?;
    if search.crossing().is_none() && !search.is_near_enough() {
        search.try_each((1..PARTS).map(|part| low + (high - low) * part / PARTS))?;
    }
    while let Some((below, above)) = search.crossing().filter(|_| !search.is_near_enough()) {
        search.try_each([round_number_between(below, above)])?;
    }
    let nearest = search.probe(search.best(), goal.seed.wrapping_add(goal.runs))?;
    // With few runs the interval is wider than the tolerance, and then it is all that can be asked.
    let is_plausible = goal.is_in_interval(&nearest);
    Ok(Tuning {
        range: (tuned_param.value(low), tuned_param.value(high)),
        found: is_plausible || goal.miss(&nearest).abs() <= goal.tolerance,
        nearest,
        tried: search.tried.into_values().collect(),
    })
}

impl Search<'_> {
    fn probe(&mut self, tick: i64, seed: u64) -> Searched<Probe> {
        let value = self.tuned_param.value(tick);
        let Summary { runs, wins, win_rate, win_rate_ci, rounds, falls_per_fight, hp_left, .. } =
            self.play(tick, seed).map_err(|halt| (Box::new(value.clone()), halt))?;
        Ok(Probe { value, seed, runs, wins, win_rate, win_rate_ci, rounds: rounds.mean, falls_per_fight, hp_left })
    }

    fn play(&mut self, tick: i64, seed: u64) -> Result<Summary, Halt> {
        let scenario = match self.prepared.entry(tick) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(self.tuned_param.scenario_at(tick)?.prepared()?),
        };
        self.batch.play(scenario, None, seed, self.goal.runs)
    }

    fn try_each(&mut self, ticks: impl IntoIterator<Item = i64>) -> Searched<()> {
        for tick in ticks {
            if !self.tried.contains_key(&tick) {
                let probe = self.probe(tick, self.goal.seed)?;
                self.tried.insert(tick, probe);
            }
        }
        Ok(())
    }

    /// How big an edit it would be.
    fn distance(&self, tick: i64) -> u64 {
        tick.abs_diff(self.tuned_param.current_tick().unwrap_or(*self.tuned_param.ticks.start()))
    }

    fn best(&self) -> i64 {
        // The bits of floats that are not negative are in the floats' order.
        let best = self
            .tried
            .iter()
            .min_by_key(|(tick, probe)| (self.goal.miss(probe).abs().to_bits(), self.distance(**tick)));
        best.map_or(*self.tuned_param.ticks.start(), |(tick, _)| *tick)
    }

    fn is_near_enough(&self) -> bool {
        let near = |probe| (NEAR_ENOUGH * self.goal.standard_error(probe)).min(self.goal.tolerance / 2.0);
        self.tried.values().any(|probe| self.goal.miss(probe).abs() <= near(probe))
    }

    /// Two neighbouring values, with room between them, whose figures lie on both sides of the goal.
    fn crossing(&self) -> Option<(i64, i64)> {
        let neighbours = self.tried.iter().zip(self.tried.iter().skip(1));
        let crossings = neighbours.filter(|((_, left), (_, right))| self.goal.miss(left) * self.goal.miss(right) < 0.0);
        let crossings =
            crossings.map(|((left, _), (right, _))| (*left, *right)).filter(|(left, right)| right - left > 1);
        crossings.min_by_key(|(left, right)| self.distance(*left).min(self.distance(*right)))
    }
}

/// The number with the most trailing zeros in the middle half between two others, since a person will keep it.
fn round_number_between(low: i64, high: i64) -> i64 {
    let (middle, leeway) = (low.midpoint(high), (high - low) / 4);
    let rounded = (1..16).rev().map(|zeros| 10_i64.pow(zeros)).map(|unit| (middle + unit / 2).div_euclid(unit) * unit);
    rounded.into_iter().find(|number| (number - middle).abs() <= leeway).unwrap_or(middle)
}

#[cfg(test)]
mod tests {
    use super::round_number_between;

    #[test]
    fn the_next_value_is_round_and_strictly_between() {
        assert_eq!(round_number_between(12_000, 65_535), 40_000);
        for low in -120..120 {
            for high in low + 2..120 {
                assert!((low + 1..high).contains(&round_number_between(low, high)), "{low}..{high}");
            }
        }
    }
}
