//! Finding the value of one number that gives a wanted win rate, or another figure.
//!
//! The search tries the ends of the range, finds two values whose figures lie on both sides of the goal, and bisects.
//! Values are counted in ticks, as [`TunedParam`] explains.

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

/// What to tune for. Win rates and shares of HP are fractions.
#[derive(Clone, Copy)]
pub(crate) struct Goal {
    pub(crate) measure: Measure,
    pub(crate) wanted: f64,
    pub(crate) tolerance: f64,
    pub(crate) seed: u64,
    /// How many fights each value gets.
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
    /// The figure of `measure`. A win rate's interval is lopsided, so a win rate has no `error`.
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

    /// The standard error of a win rate is taken to be that of a fair coin.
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
    /// Every value that the search tried, in rising order.
    pub(crate) tried: Vec<Probe>,
}

/// Why a search has no result, and the value that it was trying.
pub(crate) struct Stopped {
    pub(crate) value: Value,
    pub(crate) halt: Halt,
}

struct Search<'a> {
    batch: &'a Batch,
    tuned_param: &'a TunedParam,
    goal: Goal,
    /// By tick. All the probes share their seeds, so that two probes differ by the value and not by luck.
    tried: BTreeMap<i64, Probe>,
    /// By tick, kept so that an expert does not search again to confirm the best.
    prepared: BTreeMap<i64, Scenario>,
}

pub(crate) fn tune(batch: &Batch, tuned_param: &TunedParam, goal: Goal) -> Result<Tuning, Box<Stopped>> {
    let mut search = Search { batch, tuned_param, goal, tried: BTreeMap::new(), prepared: BTreeMap::new() };
    let low = *tuned_param.ticks.start();
    let high = *tuned_param.ticks.end();
    search.try_tick(low)?;
    search.try_tick(high)?;
    if let Some(current) = tuned_param.current_tick() {
        search.try_tick(current)?;
    }
    if search.crossing().is_none() && !search.is_near_enough() {
        for part in 1..PARTS {
            search.try_tick(low + (high - low) * part / PARTS)?;
        }
    }
    while !search.is_near_enough() {
        let Some((left, right)) = search.crossing() else { break };
        search.try_tick(round_number_between(left, right))?;
    }
    let nearest = search.probe(search.best_tick(), goal.seed.wrapping_add(goal.runs))?;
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
    fn probe(&mut self, tick: i64, seed: u64) -> Result<Probe, Box<Stopped>> {
        let value = self.tuned_param.value(tick);
        let Summary { runs, wins, win_rate, win_rate_ci, rounds, falls_per_fight, hp_left, .. } =
            self.play(tick, seed).map_err(|halt| Box::new(Stopped { value: value.clone(), halt }))?;
        Ok(Probe { value, seed, runs, wins, win_rate, win_rate_ci, rounds: rounds.mean, falls_per_fight, hp_left })
    }

    fn play(&mut self, tick: i64, seed: u64) -> Result<Summary, Halt> {
        let scenario = match self.prepared.entry(tick) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(self.tuned_param.scenario_at(tick)?.prepared()?),
        };
        self.batch.play(scenario, None, seed, self.goal.runs)
    }

    fn try_tick(&mut self, tick: i64) -> Result<(), Box<Stopped>> {
        if !self.tried.contains_key(&tick) {
            let probe = self.probe(tick, self.goal.seed)?;
            self.tried.insert(tick, probe);
        }
        Ok(())
    }

    /// How far `tick` is from the value that the pack has now.
    fn edit_size(&self, tick: i64) -> u64 {
        let current = self.tuned_param.current_tick().unwrap_or(*self.tuned_param.ticks.start());
        tick.abs_diff(current)
    }

    /// The tick whose figure is nearest to the goal. A tie goes to the smaller edit.
    fn best_tick(&self) -> i64 {
        let miss_at = |tick: i64| self.goal.miss(&self.tried[&tick]).abs();
        let best = self.tried.keys().copied().min_by(|&left, &right| {
            let by_miss = miss_at(left).total_cmp(&miss_at(right));
            by_miss.then_with(|| self.edit_size(left).cmp(&self.edit_size(right)))
        });
        best.unwrap_or(*self.tuned_param.ticks.start())
    }

    fn is_near_enough(&self) -> bool {
        self.tried.values().any(|probe| {
            let allowed_miss = (NEAR_ENOUGH * self.goal.standard_error(probe)).min(self.goal.tolerance / 2.0);
            self.goal.miss(probe).abs() <= allowed_miss
        })
    }

    /// Two neighbouring ticks, with room between them, whose figures lie on both sides of the goal. Of several such
    /// pairs, the one nearest to the present value.
    fn crossing(&self) -> Option<(i64, i64)> {
        let mut crossings = Vec::new();
        for ((&left, left_probe), (&right, right_probe)) in self.tried.iter().zip(self.tried.iter().skip(1)) {
            let straddles_goal = self.goal.miss(left_probe) * self.goal.miss(right_probe) < 0.0;
            if straddles_goal && right - left > 1 {
                crossings.push((left, right));
            }
        }
        crossings.into_iter().min_by_key(|&(left, right)| self.edit_size(left).min(self.edit_size(right)))
    }
}

/// The number with the most trailing zeros in the middle half between two others, since a person will keep it.
fn round_number_between(low: i64, high: i64) -> i64 {
    let middle = low.midpoint(high);
    let leeway = (high - low) / 4;
    for zeros in (1..16).rev() {
        let unit = 10_i64.pow(zeros);
        let rounded = (middle + unit / 2).div_euclid(unit) * unit;
        if (rounded - middle).abs() <= leeway {
            return rounded;
        }
    }
    middle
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
