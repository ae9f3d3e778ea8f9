//! Finding the best of many strategies with few fights: heats on common seeds, and a final on fresh ones.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use crate::analysis::player::strategy::Strategy;
use crate::analysis::player::trial::{FIRST_PRIVATE_SEED, Results, Trial};
use crate::engine::Error;

/// A study plays the first private seeds, and a search those from here.
const FIRST_SEED: u64 = FIRST_PRIVATE_SEED + (1 << 20);
/// One racer in this many goes on from each heat.
const THINNING: usize = 3;
const MAX_HEAT_SEEDS: u64 = 24;
const FINALISTS: usize = 4;
/// Every finalist plays a quarter of a final's seeds. Only the close contenders play the rest.
const MIN_FINAL_SEEDS: u64 = 32;
const MAX_FINAL_SEEDS: u64 = 192;
/// One strategy aims to do no more than this share of a search's work in a final, as a divisor.
const FINALIST_DIVISOR: u64 = 120;
/// Over `n` fights, luck seldom gives a lead in score of more than this over the square root of `n`.
const LUCK: i64 = 4500;
/// A challenger must win the final by this much, since a smaller lead is likelier to be luck than skill.
const MIN_GAIN: i64 = 15;

/// A strategy, and its results so far in one race.
#[derive(Clone)]
pub(super) struct Racer {
    pub(super) strategy: Arc<Strategy>,
    pub(super) results: Results,
}

impl Racer {
    pub(super) fn new(strategy: Arc<Strategy>) -> Racer {
        Racer { strategy, results: Results::default() }
    }

    /// The mean score, less what the strategy's length costs.
    fn merit(&self) -> i64 {
        self.results.mean_score() - self.strategy.cost()
    }

    /// Whether this racer has only added to the `champion`'s rules something that has changed no fight.
    fn adds_nothing_to(&self, champion: &Racer) -> bool {
        self.results.score == champion.results.score && self.strategy.cost() >= champion.strategy.cost()
    }
}

/// Where races are run. It hands out fresh seeds, and counts what is spent.
pub(super) struct Track {
    pub(super) trial: Trial,
    next_seed: u64,
    /// Every fight so far.
    pub(super) spent: Results,
    /// How many strategies have entered a race.
    pub(super) tried: u64,
    /// As the latest final's winner plays.
    pub(super) work_per_fight: u64,
    finalist_work: u64,
}

impl Track {
    /// `work` is what the whole search may do.
    pub(super) fn new(trial: &Trial, work: u64) -> Track {
        let finalist_work = work / FINALIST_DIVISOR;
        Track {
            trial: trial.clone(),
            next_seed: FIRST_SEED,
            spent: Results::default(),
            tried: 0,
            work_per_fight: 1,
            finalist_work,
        }
    }

    pub(super) fn fresh_seeds(&mut self, count: u64) -> Range<u64> {
        let first = self.next_seed;
        self.next_seed += count;
        first..self.next_seed
    }

    /// How many seeds a whole final has.
    pub(super) fn final_seeds(&self) -> u64 {
        (self.finalist_work / self.work_per_fight).clamp(MIN_FINAL_SEEDS, MAX_FINAL_SEEDS)
    }

    /// Whether a fight is so little work that a final can have all the seeds that it wants.
    pub(super) fn has_quick_fights(&self) -> bool {
        self.final_seeds() == MAX_FINAL_SEEDS
    }

    /// The best of a few strategies to begin from. It also learns how much work a fight takes.
    pub(super) fn best_of(&mut self, mut starts: Vec<Arc<Strategy>>) -> Result<Racer, Error> {
        const MEASURING_SEEDS: u64 = 4;
        let mut first = Racer::new(if starts.is_empty() { Arc::default() } else { starts.remove(0) });
        self.play_heat(std::slice::from_mut(&mut first), MEASURING_SEEDS)?;
        self.work_per_fight = first.results.work / MEASURING_SEEDS;
        let mut ranked = self.race(&first.strategy, starts, MEASURING_SEEDS)?;
        ranked.truncate(FINALISTS);
        self.play_final(&first.strategy, ranked)
    }

    /// Races `candidates` in heats, and returns them in the order in which they finished. Those that play just as
    /// `champion` does are left out.
    pub(super) fn race(
        &mut self,
        champion: &Arc<Strategy>,
        candidates: Vec<Arc<Strategy>>,
        first_heat_seeds: u64,
    ) -> Result<Vec<Arc<Strategy>>, Error> {
        self.tried += candidates.len() as u64;
        let mut racers: Vec<Racer> = candidates.into_iter().map(Racer::new).collect();
        let mut champion = Racer::new(Arc::clone(champion));
        let mut beaten = Vec::new();
        let mut heat_seeds = first_heat_seeds;
        while racers.len() > FINALISTS {
            // The champion plays every heat for comparison, but takes no place in the ranking.
            let champion_index = racers.len();
            racers.push(champion);
            self.play_heat(&mut racers, heat_seeds)?;
            champion = racers.remove(champion_index);

            racers.retain(|racer| !racer.adds_nothing_to(&champion));
            racers.sort_by_cached_key(|racer| Reverse(racer.merit()));
            // Of racers that have played the very same fights, only the plainest goes on.
            let mut scores_seen = BTreeSet::new();
            racers.retain(|racer| scores_seen.insert((racer.results.score, racer.results.work)));
            let going_on = (racers.len() / THINNING).max(FINALISTS).min(racers.len());
            beaten.extend(racers.drain(going_on..).rev());
            heat_seeds = (champion.results.fights * 3 / 2).clamp(2, MAX_HEAT_SEEDS).min(self.final_seeds() / 4);
        }
        Ok(racers.into_iter().chain(beaten.into_iter().rev()).map(|racer| racer.strategy).collect())
    }

    /// Plays the first few of `ranked` against the champion, and returns the winner. The heats flatter whoever survived
    /// them, so the final counts none of their fights.
    pub(super) fn play_final(&mut self, champion: &Arc<Strategy>, ranked: Vec<Arc<Strategy>>) -> Result<Racer, Error> {
        let rating = |racer: &Racer| racer.merit() + if racer.strategy == *champion { MIN_GAIN } else { 0 };
        let challengers = ranked.into_iter().filter(|strategy| strategy != champion).take(FINALISTS);
        let mut racers: Vec<Racer> = [Arc::clone(champion)].into_iter().chain(challengers).map(Racer::new).collect();
        let quarter = self.final_seeds() / 4;
        for (seed_count, places) in [(quarter, 3), (quarter, 2), (2 * quarter, 1)] {
            self.play_heat(&mut racers, seed_count)?;
            racers.sort_by_cached_key(|racer| Reverse(rating(racer)));
            let clearly_behind = rating(&racers[0]) - LUCK / racers[0].results.fights.isqrt() as i64;
            let mut place = 0;
            racers.retain(|racer| {
                place += 1;
                (place <= places || racer.strategy == *champion) && rating(racer) >= clearly_behind
            });
            // A winner that often loses needs no closer figure, since the search goes on from it anyway.
            if let [winner] = &racers[..]
                && winner.results.win_rate() < 0.75
            {
                break;
            }
        }
        let winner = racers.swap_remove(0);
        self.work_per_fight = (winner.results.work / winner.results.fights).max(1);
        Ok(winner)
    }

    /// Whether `racer` wins the share `goal` of its fights. A few fights may all be won by luck, so it plays more.
    pub(super) fn reaches(&mut self, racer: &mut Racer, goal: f64) -> Result<bool, Error> {
        const SEEDS_AT_ONCE: u64 = 48;
        let enough_fights = (3 * self.final_seeds()).min(MAX_FINAL_SEEDS);
        while racer.results.win_rate() >= goal && racer.results.fights < enough_fights {
            self.play_heat(std::slice::from_mut(racer), SEEDS_AT_ONCE)?;
        }
        Ok(racer.results.win_rate() >= goal)
    }

    /// Has every racer play the same `seed_count` new seeds.
    fn play_heat(&mut self, racers: &mut [Racer], seed_count: u64) -> Result<(), Error> {
        let seeds = self.fresh_seeds(seed_count);
        self.play_seeds(racers, seeds)
    }

    pub(super) fn play_seeds(&mut self, racers: &mut [Racer], seeds: Range<u64>) -> Result<(), Error> {
        let heat_results = self.trial.play_strategies(racers.iter().map(|racer| &racer.strategy), seeds)?;
        for (racer, results) in racers.iter_mut().zip(heat_results) {
            self.spent.add(results.clone());
            racer.results.add(results);
        }
        Ok(())
    }
}
