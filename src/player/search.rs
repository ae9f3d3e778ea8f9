//! The search for a winning strategy: greedy steps, each a race of candidates on common seeds.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use rand_pcg::Pcg32;

use super::candidates;
use super::harvest::Harvest;
use super::strategy::Strategy;
use super::trial::{Results, Trial};
use crate::game::{Error, Player};

/// The search plays seeds from here up, far from any that a user would name, so that theirs are fresh.
const FIRST_SEED: u64 = 1 << 40;
const SAMPLE_FIGHTS: u64 = 12;
const MAX_CANDIDATES: u64 = 2000;
const MIN_CANDIDATES: u64 = 150;
/// About how many fights a race plays for each candidate that enters, with one seed in its first heat.
const FIGHTS_PER_CANDIDATE: u64 = 4;
const FINALISTS: usize = 6;
const FINAL_FIGHTS: Range<u64> = 48..256;
/// A smaller lead in the final is likelier to be luck than skill.
const MIN_GAIN: i64 = 25;
const MAX_STEPS: usize = 16;
/// How many steps in a row may find nothing.
const PATIENCE: usize = 3;
/// The work that a step aims to do, and after which the search takes no further one. See [`crate::Fight::work`].
const STEP_WORK: u64 = 150_000_000;
const TOTAL_WORK: u64 = 1_000_000_000;
/// The search gives up on a fight after this round, or after three times as many as auto-play has needed.
const MIN_LAST_ROUND: u32 = 40;

/// The best strategy that a search found.
pub(crate) struct Found {
    pub(crate) strategy: Arc<Strategy>,
    /// All the fights that it played. Their first fault is one that some order leads to.
    pub(crate) spent: Results,
}

struct Search {
    trial: Trial,
    best: Arc<Strategy>,
    /// Of `best`, in the last final.
    standing: Results,
    next_seed: u64,
    spent: Results,
    work_per_fight: u64,
    work_done: u64,
}

impl Search {
    fn fresh_seeds(&mut self, count: u64) -> Range<u64> {
        self.next_seed += count;
        self.next_seed - count..self.next_seed
    }

    /// Plays `count` more seeds for each runner.
    fn heat(&mut self, runners: &mut [(Arc<Strategy>, Results)], count: u64) -> Result<(), Error> {
        let seeds = self.fresh_seeds(count);
        let played = self.trial.play_strategies(runners.iter().map(|(strategy, _)| strategy), seeds)?;
        for ((_, total), results) in runners.iter_mut().zip(played) {
            self.work_done += results.fights * self.work_per_fight;
            self.spent.add(results.clone());
            total.add(results);
        }
        Ok(())
    }

    /// Learns what a fight costs as the best strategy plays it.
    fn measure(&mut self) -> Result<(), Error> {
        let seeds = self.fresh_seeds(SAMPLE_FIGHTS / 2);
        self.work_per_fight = self.trial.work_per_fight(&(Arc::clone(&self.best) as Arc<dyn Player>), seeds)?;
        Ok(())
    }

    fn final_fights(&self) -> u64 {
        (STEP_WORK / 20 / self.work_per_fight).clamp(FINAL_FIGHTS.start, FINAL_FIGHTS.end)
    }

    /// Races `candidates`, keeping a third after each heat. `true` if the winner beats the best so far.
    fn race(&mut self, candidates: Vec<Arc<Strategy>>, first_heat: u64) -> Result<bool, Error> {
        let merit = |(strategy, results): &(Arc<Strategy>, Results)| results.mean_score() - strategy.cost();
        let entered = |strategy| (strategy, Results::default());
        let (mut runners, mut fights) = (Vec::from_iter(candidates.into_iter().map(entered)), first_heat);
        while runners.len() > FINALISTS {
            let played = runners[0].1.fights;
            self.heat(&mut runners, fights - played)?;
            runners.sort_by_cached_key(|runner| Reverse(merit(runner)));
            runners.truncate((runners.len() / 3).max(FINALISTS));
            fights += (2 * fights).min(self.final_fights() / 4);
        }
        // The heats flatter whoever survived them, so the final starts from nothing.
        let finalists = [Arc::clone(&self.best)].into_iter().chain(runners.into_iter().map(|(strategy, _)| strategy));
        let mut finalists = Vec::from_iter(finalists.map(entered));
        self.heat(&mut finalists, self.final_fights())?;
        let bar = merit(&finalists[0]) + MIN_GAIN;
        let winner =
            (1..finalists.len()).filter(|at| merit(&finalists[*at]) > bar).min_by_key(|at| -merit(&finalists[*at]));
        (self.best, self.standing) = finalists.swap_remove(winner.unwrap_or(0));
        Ok(winner.is_some())
    }

    fn always_wins(&self) -> bool {
        self.standing.wins == self.standing.fights
    }

    fn step(&mut self, number: usize, stalls: usize) -> Result<bool, Error> {
        let samples = self.fresh_seeds(SAMPLE_FIGHTS);
        let harvest = Arc::new(Harvest::of(&self.trial, &self.best, samples)?);
        let affordable = STEP_WORK / FIGHTS_PER_CANDIDATE / self.work_per_fight;
        let count = if self.always_wins() { 0 } else { affordable.clamp(MIN_CANDIDATES, MAX_CANDIDATES) };
        // Where luck decides fights, one seed says little. Once the plain tricks have failed, look closer.
        let is_noisy = self.standing.wins > 0 || stalls > 0;
        let first_heat = if is_noisy { (affordable / MAX_CANDIDATES).clamp(1, 3) } else { 1 };
        let candidates = candidates::around(&self.best, &harvest, count as usize, Pcg32::new(number as u64, 0));
        let has_improved = self.race(candidates, first_heat)?;
        self.measure().map(|()| has_improved)
    }
}

/// Searches from `start`, which is usually no rules at all. The result depends on nothing but the fight.
pub(crate) fn search(trial: &Trial, start: Strategy) -> Result<Found, Error> {
    let (start, (standing, spent, work_per_fight, work_done)) = (Arc::new(start), Default::default());
    let (trial, best) = (trial.clone(), Arc::clone(&start));
    let mut search = Search { trial, best, standing, next_seed: FIRST_SEED, spent, work_per_fight, work_done };
    search.measure()?;
    let mut first = [(Arc::clone(&start), Results::default())];
    search.heat(&mut first, search.final_fights())?;
    [(_, search.standing)] = first;
    let whole_fight = search.trial.last_round;
    search.trial.last_round = (3 * search.standing.longest).max(MIN_LAST_ROUND).min(whole_fight);
    let mut stalls = 0;
    for number in 0..MAX_STEPS {
        let was_perfect = search.always_wins();
        if was_perfect && search.best.rules.is_empty() {
            break;
        }
        stalls = if search.step(number, stalls)? { 0 } else { stalls + 1 };
        let is_settled = stalls >= PATIENCE || (stalls > 0 && was_perfect && search.always_wins());
        if is_settled || search.work_done > TOTAL_WORK {
            break;
        }
    }
    // The score also counts HP and rounds, so it may have traded wins away.
    if search.best != start && !search.always_wins() {
        let mut pair = [&start, &search.best].map(|strategy| (Arc::clone(strategy), Results::default()));
        search.trial.last_round = whole_fight;
        search.heat(&mut pair, 2 * search.final_fights())?;
        if pair[1].1.wins <= pair[0].1.wins {
            search.best = start;
        }
    }
    Ok(Found { strategy: search.best, spent: search.spent })
}
