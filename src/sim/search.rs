//! Finding the value of a tuned value that gives a wanted win rate.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

use super::{Batch, Halt, TunedParam};

/// Into how many parts a range is cut when its ends do not lie on both sides of the goal.
const PARTS: i64 = 8;
/// The search ends this near the goal, in standard errors of a fair coin: any nearer would only be fitting noise.
const NEAR_ENOUGH: f64 = 0.5;

/// Rates are fractions.
#[derive(Clone, Copy)]
pub(crate) struct Goal {
    pub(crate) win_rate: f64,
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
}

pub(crate) fn tune(batch: &Batch, tuned_param: &TunedParam, goal: Goal) -> Searched<Tuning> {
    let mut search = Search { batch, tuned_param, goal, tried: BTreeMap::new() };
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
    let is_plausible = (nearest.win_rate_ci.0..=nearest.win_rate_ci.1).contains(&goal.win_rate);
    Ok(Tuning {
        range: (tuned_param.value(low), tuned_param.value(high)),
        found: is_plausible || search.miss(&nearest).abs() <= goal.tolerance,
        nearest,
        tried: search.tried.into_values().collect(),
    })
}

impl Search<'_> {
    fn probe(&self, tick: i64, seed: u64) -> Searched<Probe> {
        let (value, scenario) = (self.tuned_param.value(tick), self.tuned_param.scenario_at(tick).map_err(Halt::from));
        let played = scenario.and_then(|scenario| self.batch.play(&scenario, None, seed, self.goal.runs));
        let super::Summary { runs, wins, win_rate, win_rate_ci, .. } =
            played.map_err(|halt| (Box::new(value.clone()), halt))?;
        Ok(Probe { value, seed, runs, wins, win_rate, win_rate_ci })
    }

    fn try_each(&mut self, ticks: impl IntoIterator<Item = i64>) -> Searched<()> {
        for tick in ticks {
            if !self.tried.contains_key(&tick) {
                self.tried.insert(tick, self.probe(tick, self.goal.seed)?);
            }
        }
        Ok(())
    }

    fn miss(&self, probe: &Probe) -> f64 {
        probe.win_rate - self.goal.win_rate
    }

    /// How big an edit it would be.
    fn distance(&self, tick: i64) -> u64 {
        tick.abs_diff(self.tuned_param.current_tick().unwrap_or(*self.tuned_param.ticks.start()))
    }

    fn best(&self) -> i64 {
        // The bits of floats that are not negative are in the floats' order.
        let best =
            self.tried.iter().min_by_key(|(tick, probe)| (self.miss(probe).abs().to_bits(), self.distance(**tick)));
        best.map_or(*self.tuned_param.ticks.start(), |(tick, _)| *tick)
    }

    fn is_near_enough(&self) -> bool {
        let near = (NEAR_ENOUGH * 0.5 / (self.goal.runs as f64).sqrt()).min(self.goal.tolerance / 2.0);
        self.tried.values().any(|probe| self.miss(probe).abs() <= near)
    }

    /// Two neighbouring values, with room between them, whose rates lie on both sides of the goal.
    fn crossing(&self) -> Option<(i64, i64)> {
        let neighbours = self.tried.iter().zip(self.tried.iter().skip(1));
        let crossings = neighbours.filter(|((_, left), (_, right))| self.miss(left) * self.miss(right) < 0.0);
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
