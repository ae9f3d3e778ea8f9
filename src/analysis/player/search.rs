//! The search for a winning strategy: greedy steps, each a race of candidates on common seeds.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use rand_pcg::Pcg32;

use super::candidates;
use super::harvest::Harvest;
use super::strategy::{Rule, Strategy};
use super::trial::{Results, Trial};
use crate::engine::{Error, Player};

/// The search plays seeds from here up, far from any that a user would name, so that theirs are fresh.
const FIRST_SEED: u64 = 1 << 40;
const SAMPLE_FIGHTS: u64 = 8;
/// Most tricks are plain, so the first step tries few candidates. A step that leaves most fights lost, or finds
/// nothing, triples the next one's.
const MIN_CANDIDATES: u64 = 240;
const MAX_CANDIDATES: u64 = 2000;
/// About how many fights a race plays for each candidate that enters, with one seed in its first heat.
const FIGHTS_PER_CANDIDATE: u64 = 4;
/// Where luck decides fights, one seed says little, so the first heat has this many.
const NOISY_FIRST_HEAT: u64 = 2;
const MAX_HEAT: u64 = 32;
const FINALISTS: u64 = 5;
/// The rules of a race's last this many get a second chance, beside its winner's.
const RUNNERS_UP: usize = 30;
const SECOND_CHANCE_HEAT: u64 = 8;
/// The final's first half. It is all of it if the winner is then clear.
const MIN_FINAL_FIGHTS: u64 = 48;
const MAX_FINAL_FIGHTS: u64 = 256;
/// A lead that luck does not give over the final's first half.
const CLEAR_LEAD: i64 = 1800;
/// A smaller lead at the final's end is likelier to be luck than skill.
const MIN_GAIN: i64 = 25;
/// How many steps in a row may find nothing.
const PATIENCE: u64 = 4;
/// The most work that a step aims to do. See [`crate::Fight::work`].
const STEP_WORK: u64 = 50_000_000;
/// After this much work, or this many fights, the search takes no further step.
const TOTAL_WORK: u64 = 160_000_000;
const TOTAL_FIGHTS: u64 = 42_000;
/// A hasty search has one part in this many of both.
const HASTY_SHARE: u64 = 5;
/// The search gives up on a fight after this round, or after three times as many as auto-play has needed.
const MIN_LAST_ROUND: u32 = 40;

/// The best strategy that a search found.
pub(crate) struct Found {
    pub(crate) strategy: Arc<Strategy>,
    /// All the fights that it played. Their first fault is one that some order leads to.
    pub(crate) spent: Results,
}

/// A strategy, and its results so far in one race.
type Runner = (Arc<Strategy>, Results);

fn entered(strategy: Arc<Strategy>) -> Runner {
    (strategy, Results::default())
}

fn merit((strategy, results): &Runner) -> i64 {
    results.mean_score() - strategy.cost()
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
    /// The rules that did well in the last wide race.
    runners_up: Vec<Rule>,
}

impl Search {
    fn fresh_seeds(&mut self, count: u64) -> Range<u64> {
        self.next_seed += count;
        self.next_seed - count..self.next_seed
    }

    /// Plays `count` more seeds for each runner.
    fn heat(&mut self, runners: &mut [Runner], count: u64) -> Result<(), Error> {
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
        (STEP_WORK / 20 / self.work_per_fight).clamp(MIN_FINAL_FIGHTS, MAX_FINAL_FIGHTS)
    }

    /// Races `candidates`, keeping a third after each heat, and gives those who reach the final.
    fn race(&mut self, candidates: Vec<Arc<Strategy>>, first_heat: u64) -> Result<Vec<Arc<Strategy>>, Error> {
        let (mut runners, mut heat) = (Vec::from_iter(candidates.into_iter().map(entered)), first_heat);
        let mut holder = entered(Arc::clone(&self.best));
        while runners.len() as u64 > FINALISTS {
            runners.push(holder);
            self.heat(&mut runners, heat)?;
            holder = runners.swap_remove(runners.len() - 1);
            // A new rule that has changed no fight would hold a place that a good one with bad luck deserves.
            let is_idle = |(strategy, results): &Runner| {
                results.fights > 1 && results.score == holder.1.score && strategy.cost() > holder.0.cost()
            };
            runners.sort_by_cached_key(|runner| (is_idle(runner), Reverse(merit(runner))));
            if runners.len() > RUNNERS_UP {
                let rules = runners[..RUNNERS_UP].iter().flat_map(|(strategy, _)| &strategy.rules);
                self.runners_up = rules.filter(|rule| !self.best.rules.contains(rule)).cloned().collect();
            }
            runners.truncate((runners.len() / 3).max(FINALISTS as usize));
            heat = (2 * runners[0].1.fights).min(MAX_HEAT).min(self.final_fights() / 4);
        }
        Ok(runners.into_iter().map(|(strategy, _)| strategy).collect())
    }

    /// The heats flatter whoever survived them, so the final starts from nothing. `true` if the best so far loses it.
    fn play_final(&mut self, challengers: Vec<Arc<Strategy>>) -> Result<bool, Error> {
        let holder = Arc::clone(&self.best);
        let mut runners = Vec::from_iter([Arc::clone(&holder)].into_iter().chain(challengers).map(entered));
        let standing = |runner: &Runner| merit(runner) + if runner.0 == holder { MIN_GAIN } else { 0 };
        self.heat(&mut runners, MIN_FINAL_FIGHTS)?;
        runners.sort_by_cached_key(|runner| Reverse(standing(runner)));
        let bar = standing(&runners[0]) - CLEAR_LEAD;
        let contenders = (0..).zip(runners).filter(|(place, it)| standing(it) > bar && (*place < 2 || it.0 == holder));
        let mut runners = Vec::from_iter(contenders.map(|(_, runner)| runner));
        self.heat(&mut runners, self.final_fights() - MIN_FINAL_FIGHTS)?;
        runners.sort_by_cached_key(|runner| Reverse(standing(runner)));
        (self.best, self.standing) = runners.swap_remove(0);
        Ok(self.best != holder)
    }

    fn fights_left(&self) -> u64 {
        let share = if self.trial.is_hasty { HASTY_SHARE } else { 1 };
        let by_work = (TOTAL_WORK / share).saturating_sub(self.work_done) / self.work_per_fight;
        by_work.min((TOTAL_FIGHTS / share).saturating_sub(self.spent.fights))
    }

    fn has_time(&self) -> bool {
        self.fights_left() > 0
    }

    fn always_wins(&self) -> bool {
        self.standing.wins == self.standing.fights
    }

    /// Tries up to `count` candidates. `true` if one of them is the new best.
    fn step(&mut self, count: u64) -> Result<bool, Error> {
        let (samples, random) = (self.fresh_seeds(SAMPLE_FIGHTS), Pcg32::new(self.next_seed, 0));
        let harvest = Arc::new(Harvest::of(&self.trial, &self.best, samples)?);
        let affordable = STEP_WORK / self.work_per_fight / FIGHTS_PER_CANDIDATE;
        let is_noisy = self.standing.wins > 0 && count * NOISY_FIRST_HEAT <= affordable;
        let first_heat = if is_noisy { NOISY_FIRST_HEAT } else { 1 };
        let affordable = affordable.min(self.fights_left() / FIGHTS_PER_CANDIDATE / first_heat).max(MIN_CANDIDATES);
        let count = if self.always_wins() { 0 } else { count.min(affordable) };
        let mut candidates = candidates::around(&self.best, &harvest, count as usize, random);
        // All that is left to do for a strategy that always wins is to make it plainer.
        candidates.retain(|candidate| count > 0 || candidate.cost() < self.best.cost());
        if candidates.is_empty() {
            return Ok(false);
        }
        let finalists = self.race(candidates, first_heat)?;
        let has_improved = self.play_final(finalists)?;
        let (runners_up, mut is_improving) = (std::mem::take(&mut self.runners_up), has_improved);
        while is_improving && !self.always_wins() && self.has_time() {
            let finalists = self.race(candidates::joined(&self.best, &runners_up), SECOND_CHANCE_HEAT)?;
            is_improving = self.play_final(finalists)?;
        }
        self.measure().map(|()| has_improved)
    }
}

/// Searches from `start`, which is usually no rules at all. The result depends on nothing but the fight.
pub(crate) fn search(trial: &Trial, start: Strategy) -> Result<Found, Error> {
    let (start, (standing, spent, work_per_fight, work_done, runners_up)) = (Arc::new(start), Default::default());
    let (trial, best) = (trial.clone(), Arc::clone(&start));
    let mut search =
        Search { trial, best, standing, next_seed: FIRST_SEED, spent, work_per_fight, work_done, runners_up };
    search.measure()?;
    let mut first = [entered(Arc::clone(&start))];
    search.heat(&mut first, search.final_fights())?;
    [(_, search.standing)] = first;
    let whole_fight = search.trial.last_round;
    search.trial.last_round = (3 * search.standing.most_rounds).max(MIN_LAST_ROUND).min(whole_fight);
    let (mut stalls, mut count) = (0, MIN_CANDIDATES);
    // Even a fight so slow that its first look spent the budget gets one step.
    let mut is_first = true;
    while std::mem::take(&mut is_first) || (stalls < PATIENCE && search.has_time()) {
        let was_perfect = search.always_wins();
        if search.step(count)? {
            // A win now and then is no sign of a plain trick.
            (stalls, count) =
                (0, if search.standing.win_rate() < 0.5 { (3 * count).min(MAX_CANDIDATES) } else { count });
        } else if was_perfect && search.always_wins() {
            break;
        } else {
            (stalls, count) = (stalls + 1, (3 * count).min(MAX_CANDIDATES));
        }
    }
    // The score also counts HP and rounds, so it may have traded wins away.
    if search.best != start && !search.always_wins() {
        let mut pair = [&start, &search.best].map(|strategy| entered(Arc::clone(strategy)));
        search.trial.last_round = whole_fight;
        search.heat(&mut pair, search.final_fights())?;
        if pair[1].1.wins <= pair[0].1.wins {
            search.best = start;
        }
    }
    Ok(Found { strategy: search.best, spent: search.spent })
}
