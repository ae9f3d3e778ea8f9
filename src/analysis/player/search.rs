//! The search for a winning strategy: greedy steps, each a race of candidates on common seeds.
//!
//! A step draws candidates near the best strategy so far. They race in heats, and a third go on from each heat. The
//! last few meet the best so far in a final, whose winner is the new best.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use rand_pcg::Pcg32;

use super::candidates;
use super::harvest::Harvest;
use super::strategy::{Rule, Strategy};
use super::trial::{Results, Trial};
use crate::engine::Error;

/// The search plays seeds from here up, far from any that a user would name, so that the user's seeds are fresh.
const FIRST_SEED: u64 = 1 << 40;
/// How many fights a step watches for conditions and orders.
const HARVEST_FIGHTS: u64 = 8;
/// How many fights show how much work one fight takes.
const MEASURING_FIGHTS: u64 = 4;

/// Most tricks are plain, so the first step tries few candidates. After a step that finds nothing, or leaves most
/// fights lost, the next step tries three times as many.
const MIN_CANDIDATES: u64 = 240;
const MAX_CANDIDATES: u64 = 2000;
/// About how many fights a race plays for each candidate that enters, if its first heat has one seed.
const FIGHTS_PER_CANDIDATE: u64 = 4;
/// Where luck decides fights, one seed says little, so the first heat has this many.
const NOISY_FIRST_HEAT_SEEDS: u64 = 2;
const MAX_HEAT_SEEDS: u64 = 32;
const FINALISTS: usize = 5;
/// The rules of a race's best this many candidates get a second chance, each joined to the winner's rules.
const RUNNERS_UP: usize = 30;
const SECOND_CHANCE_HEAT_SEEDS: u64 = 8;

/// Every finalist plays this many seeds. Only the close contenders play the rest of the final.
const MIN_FINAL_SEEDS: u64 = 48;
const MAX_FINAL_SEEDS: u64 = 256;
/// A lead in score that luck does not give over [`MIN_FINAL_SEEDS`].
const CLEAR_LEAD: i64 = 1800;
/// A challenger must win the final by this much, since a smaller lead is likelier to be luck than skill.
const MIN_GAIN: i64 = 25;

/// How many steps in a row may find nothing.
const MAX_FRUITLESS_STEPS: u64 = 4;
/// The most work that a step aims to do. See [`crate::Fight::work`].
const STEP_WORK: u64 = 50_000_000;
/// The most work that one strategy aims to do in a final.
const FINALIST_WORK: u64 = STEP_WORK / 20;
/// After this much work, or this many fights, the search takes no further step.
const TOTAL_WORK: u64 = 160_000_000;
const TOTAL_FIGHTS: u64 = 42_000;
/// A hasty search divides both totals by this.
const HASTY_DIVISOR: u64 = 5;
/// The search gives up on a fight after this round, or after three times as many as its first strategy has needed.
const MIN_LAST_ROUND: u32 = 40;

/// The best strategy that a search found.
pub(crate) struct Found {
    pub(crate) strategy: Arc<Strategy>,
    /// All the fights that the search played. A fault among them is one that some legal orders lead to.
    pub(crate) spent: Results,
}

/// Searches from `start`, which is usually no rules at all. The result depends on nothing but the fight.
pub(crate) fn search(trial: &Trial, start: Strategy) -> Result<Found, Error> {
    let start = Arc::new(start);
    let mut search = Search::begin(trial, &start)?;
    search.trial.last_round = (3 * search.best_results.most_rounds).max(MIN_LAST_ROUND).min(trial.last_round);
    search.take_steps()?;

    // The score also counts HP and rounds, so the steps may have traded wins away. Whole fights decide.
    if search.best != start && !search.always_wins() {
        search.trial.last_round = trial.last_round;
        let mut pair = [Racer::new(Arc::clone(&start)), Racer::new(Arc::clone(&search.best))];
        search.play_heat(&mut pair, search.final_seeds())?;
        let [before, after] = pair;
        if after.results.wins <= before.results.wins {
            search.best = start;
        }
    }
    Ok(Found { strategy: search.best, spent: search.spent })
}

/// A strategy, and its results so far in one race.
struct Racer {
    strategy: Arc<Strategy>,
    results: Results,
}

impl Racer {
    fn new(strategy: Arc<Strategy>) -> Racer {
        Racer { strategy, results: Results::default() }
    }

    /// The mean score, less what the strategy's length costs.
    fn merit(&self) -> i64 {
        self.results.mean_score() - self.strategy.cost()
    }

    /// Whether this racer has only added to the `champion`'s rules something that has changed no fight.
    fn adds_nothing_to(&self, champion: &Racer) -> bool {
        self.results.fights > 1
            && self.results.score == champion.results.score
            && self.strategy.cost() > champion.strategy.cost()
    }
}

struct Search {
    trial: Trial,
    best: Arc<Strategy>,
    /// How `best` did in the last final.
    best_results: Results,
    next_seed: u64,
    /// Every fight of every heat so far.
    spent: Results,
    work_per_fight: u64,
    work_done: u64,
    /// The new rules that did well in the last heat with more than [`RUNNERS_UP`] racers.
    runners_up: Vec<Rule>,
}

impl Search {
    /// Learns how `start` fares.
    fn begin(trial: &Trial, start: &Arc<Strategy>) -> Result<Search, Error> {
        let mut search = Search {
            trial: trial.clone(),
            best: Arc::clone(start),
            best_results: Results::default(),
            next_seed: FIRST_SEED,
            spent: Results::default(),
            work_per_fight: 0,
            work_done: 0,
            runners_up: Vec::new(),
        };
        search.measure_work_per_fight()?;
        let mut racer = Racer::new(Arc::clone(start));
        search.play_heat(std::slice::from_mut(&mut racer), search.final_seeds())?;
        search.best_results = racer.results;
        Ok(search)
    }

    /// Takes at least one step, even if the fight is so slow that [`Search::begin`] has spent the budget.
    fn take_steps(&mut self) -> Result<(), Error> {
        let mut fruitless_steps = 0;
        let mut candidate_count = MIN_CANDIDATES;
        loop {
            let always_won_before = self.always_wins();
            let has_improved = self.step(candidate_count)?;
            if has_improved {
                fruitless_steps = 0;
            } else if always_won_before && self.always_wins() {
                return Ok(());
            } else {
                fruitless_steps += 1;
            }
            // A win now and then is no sign of a plain trick.
            if !has_improved || self.best_results.win_rate() < 0.5 {
                candidate_count = (3 * candidate_count).min(MAX_CANDIDATES);
            }
            if fruitless_steps >= MAX_FRUITLESS_STEPS || self.fights_left() == 0 {
                return Ok(());
            }
        }
    }

    /// Tries up to `wanted_count` new candidates. Returns whether one of them is the new best.
    fn step(&mut self, wanted_count: u64) -> Result<bool, Error> {
        let harvest_seeds = self.fresh_seeds(HARVEST_FIGHTS);
        let harvest = Harvest::of(&self.trial, &self.best, harvest_seeds)?;
        let random = Pcg32::new(self.next_seed, 0);

        let affordable_in_step = STEP_WORK / self.work_per_fight / FIGHTS_PER_CANDIDATE;
        let is_noisy = self.best_results.wins > 0 && wanted_count * NOISY_FIRST_HEAT_SEEDS <= affordable_in_step;
        let first_heat_seeds = if is_noisy { NOISY_FIRST_HEAT_SEEDS } else { 1 };
        let affordable_in_search = self.fights_left() / FIGHTS_PER_CANDIDATE / first_heat_seeds;
        let affordable = affordable_in_step.min(affordable_in_search).max(MIN_CANDIDATES);

        let candidates = if self.always_wins() {
            // All that is left to do for a strategy that always wins is to make it plainer.
            let mut plainer = candidates::around(&self.best, &harvest, 0, random);
            plainer.retain(|candidate| candidate.cost() < self.best.cost());
            plainer
        } else {
            candidates::around(&self.best, &harvest, wanted_count.min(affordable) as usize, random)
        };
        if candidates.is_empty() {
            return Ok(false);
        }
        let finalists = self.race(candidates, first_heat_seeds)?;
        let has_improved = self.play_final(finalists)?;
        let runners_up = std::mem::take(&mut self.runners_up);
        if has_improved {
            self.give_second_chance(&runners_up)?;
        }
        self.measure_work_per_fight()?;
        Ok(has_improved)
    }

    /// Adds one of `rules` at a time to the best strategy, for as long as that helps.
    fn give_second_chance(&mut self, rules: &[Rule]) -> Result<(), Error> {
        while !self.always_wins() && self.fights_left() > 0 {
            let finalists = self.race(candidates::joined(&self.best, rules), SECOND_CHANCE_HEAT_SEEDS)?;
            let has_improved = self.play_final(finalists)?;
            if !has_improved {
                break;
            }
        }
        Ok(())
    }

    /// Races `candidates`, keeping a third after each heat, and returns those who reach the final.
    fn race(&mut self, candidates: Vec<Arc<Strategy>>, first_heat_seeds: u64) -> Result<Vec<Arc<Strategy>>, Error> {
        let mut racers: Vec<Racer> = candidates.into_iter().map(Racer::new).collect();
        let mut champion = Racer::new(Arc::clone(&self.best));
        let mut heat_seeds = first_heat_seeds;
        while racers.len() > FINALISTS {
            // The best so far plays every heat for comparison, but takes no place in the ranking.
            let champion_index = racers.len();
            racers.push(champion);
            self.play_heat(&mut racers, heat_seeds)?;
            champion = racers.remove(champion_index);

            // A rule that has changed no fight goes last, or it would hold the place of a good one with bad luck.
            racers.sort_by_cached_key(|racer| (racer.adds_nothing_to(&champion), Reverse(racer.merit())));
            if racers.len() > RUNNERS_UP {
                let rules = racers[..RUNNERS_UP].iter().flat_map(|racer| &racer.strategy.rules);
                self.runners_up = rules.filter(|rule| !self.best.rules.contains(rule)).cloned().collect();
            }
            racers.truncate((racers.len() / 3).max(FINALISTS));
            let seeds_so_far = racers[0].results.fights;
            heat_seeds = (2 * seeds_so_far).min(MAX_HEAT_SEEDS).min(self.final_seeds() / 4);
        }
        Ok(racers.into_iter().map(|racer| racer.strategy).collect())
    }

    /// Plays `challengers` against the best so far, and returns whether a challenger won. The heats flatter whoever
    /// survived them, so the final counts none of their fights.
    fn play_final(&mut self, challengers: Vec<Arc<Strategy>>) -> Result<bool, Error> {
        let champion = Arc::clone(&self.best);
        let rating = |racer: &Racer| {
            let head_start = if racer.strategy == champion { MIN_GAIN } else { 0 };
            racer.merit() + head_start
        };
        let mut racers = vec![Racer::new(Arc::clone(&champion))];
        racers.extend(challengers.into_iter().map(Racer::new));
        self.play_heat(&mut racers, MIN_FINAL_SEEDS)?;
        racers.sort_by_cached_key(|racer| Reverse(rating(racer)));

        // The two leaders and the champion play on, unless they are clearly behind.
        let clearly_behind = rating(&racers[0]) - CLEAR_LEAD;
        let mut contenders = Vec::new();
        for (rank, racer) in racers.into_iter().enumerate() {
            if (rank < 2 || racer.strategy == champion) && rating(&racer) > clearly_behind {
                contenders.push(racer);
            }
        }
        self.play_heat(&mut contenders, self.final_seeds() - MIN_FINAL_SEEDS)?;
        contenders.sort_by_cached_key(|racer| Reverse(rating(racer)));

        let winner = contenders.swap_remove(0);
        self.best = winner.strategy;
        self.best_results = winner.results;
        Ok(self.best != champion)
    }

    /// Has every racer play the same `seed_count` new seeds.
    fn play_heat(&mut self, racers: &mut [Racer], seed_count: u64) -> Result<(), Error> {
        let seeds = self.fresh_seeds(seed_count);
        let heat_results = self.trial.play_strategies(racers.iter().map(|racer| &racer.strategy), seeds)?;
        for (racer, results) in racers.iter_mut().zip(heat_results) {
            self.work_done += results.fights * self.work_per_fight;
            self.spent.add(results.clone());
            racer.results.add(results);
        }
        Ok(())
    }

    fn fresh_seeds(&mut self, count: u64) -> Range<u64> {
        let first = self.next_seed;
        self.next_seed += count;
        first..self.next_seed
    }

    /// Learns how much work a fight takes as the best strategy plays it.
    fn measure_work_per_fight(&mut self) -> Result<(), Error> {
        let seeds = self.fresh_seeds(MEASURING_FIGHTS);
        self.work_per_fight = self.trial.work_per_fight(&self.best.as_player(), seeds)?;
        Ok(())
    }

    /// How many seeds a whole final has.
    fn final_seeds(&self) -> u64 {
        (FINALIST_WORK / self.work_per_fight).clamp(MIN_FINAL_SEEDS, MAX_FINAL_SEEDS)
    }

    /// How many more fights the search's budget allows.
    fn fights_left(&self) -> u64 {
        let divisor = if self.trial.is_hasty { HASTY_DIVISOR } else { 1 };
        let work_left = (TOTAL_WORK / divisor).saturating_sub(self.work_done);
        let fights_left = (TOTAL_FIGHTS / divisor).saturating_sub(self.spent.fights);
        fights_left.min(work_left / self.work_per_fight)
    }

    fn always_wins(&self) -> bool {
        self.best_results.wins == self.best_results.fights
    }
}
