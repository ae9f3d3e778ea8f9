//! One climb: steps from a strategy for as long as they find a better one.
//!
//! A wide step tries new ideas. Narrow steps follow it: they add the rules of its runners-up to its winner, and tune
//! the rules that the winner has.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rand_pcg::Pcg32;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Task;
use super::clues::Clues;
use super::draws::{Dice, Draws, usual_place};
use super::edits;
use super::ideas::{Idea, Ideas, early_healing};
use super::race::{Racer, Track};
use crate::analysis::player::strategy::Strategy;
use crate::engine::Error;

/// How many fights show what a strategy sees and does.
const WATCHED_FIGHTS: u64 = 12;
/// A wide step aims to do this share of a search's work, as a divisor, with a number of candidates in this range.
const WIDE_STEPS_PER_SEARCH: u64 = 9;
const MIN_CANDIDATES: usize = 60;
const MAX_CANDIDATES: usize = 1500;
/// Most tricks are plain, so the first wide step tries no more than this many.
const FIRST_CANDIDATES: usize = 300;
const WIDE_HEAT_SEEDS: u64 = 2;
const NARROW_HEAT_SEEDS: u64 = 4;
const HEALING_HEAT_SEEDS: u64 = 16;
/// About how many fights a race plays for each candidate and each seed of its first heat.
const FIGHTS_PER_FIRST_SEED: u64 = 3;
/// The new rules of a race's best this many candidates are kept for the narrow steps.
const RUNNERS_UP: usize = 24;
const MAX_PROMISING: usize = 48;
/// A climb ends after this many wide steps in a row, for each unit of patience, have found nothing.
const MAX_FRUITLESS_STEPS: u32 = 2;
/// How many draws a step gets for each candidate that it may add, since draws repeat themselves.
const DRAWS_PER_CANDIDATE: usize = 4;

/// What the climbs of one search share.
pub(super) struct Climber<'a> {
    task: &'a Task<'a>,
    pub(super) track: Track,
    ideas: Ideas<'a>,
    dice: Dice,
    /// How many wide steps each idea has been in.
    tries: FxHashMap<Idea, u32>,
    /// The ideas that have done well in a race, the latest first.
    promising: IndexSet<Idea, FxBuildHasher>,
    /// The best candidates of the first wide step that have not yet begun a climb.
    first_runners_up: Vec<Arc<Strategy>>,
    /// The strategies on which a climb has run out of ideas, and not of work.
    summits: Vec<Arc<Strategy>>,
    pub(super) has_climbed_higher: bool,
}

/// Strategies in the order that they were added, each allowed by the task and each only once.
struct Candidates<'a> {
    task: &'a Task<'a>,
    best: &'a Strategy,
    strategies: IndexSet<Strategy, FxBuildHasher>,
}

impl<'a> Candidates<'a> {
    fn new(task: &'a Task<'a>, best: &'a Strategy) -> Candidates<'a> {
        Candidates { task, best, strategies: IndexSet::default() }
    }

    fn add(&mut self, strategy: Strategy) {
        if strategy != *self.best && self.task.admits(&strategy) {
            self.strategies.insert(strategy);
        }
    }

    /// Adds the best strategy with those rules of `idea` that it lacks.
    fn add_idea(&mut self, idea: &Idea) {
        let new_rules: Idea = idea.iter().filter(|rule| !self.best.rules().contains(rule)).cloned().collect();
        self.add(self.best.inserting(usual_place(self.best, &new_rules), &new_rules));
    }

    fn len(&self) -> usize {
        self.strategies.len()
    }

    fn into_list(self) -> Vec<Arc<Strategy>> {
        self.strategies.into_iter().map(Arc::new).collect()
    }
}

impl<'a> Climber<'a> {
    pub(super) fn new(task: &'a Task<'a>, track: Track) -> Climber<'a> {
        Climber {
            task,
            track,
            ideas: Ideas::of(task.study),
            // So that more effort draws other candidates, and not only more.
            dice: Dice(Pcg32::new(task.work, 0)),
            tries: FxHashMap::default(),
            promising: IndexSet::default(),
            first_runners_up: Vec::new(),
            summits: Vec::new(),
            has_climbed_higher: false,
        }
    }

    pub(super) fn has_stalled_on(&self, strategy: &Arc<Strategy>) -> bool {
        self.summits.contains(strategy)
    }

    /// A good first step that leads elsewhere than `best` does.
    pub(super) fn unlike_runner_up(&mut self, best: &Strategy) -> Option<Arc<Strategy>> {
        let shares_an_order = |other: &Strategy| {
            let is_new = |rule: &&_| self.task.starts.iter().all(|start| !start.rules().contains(rule));
            other.rules().iter().filter(is_new).any(|rule| best.rules().iter().any(|own| own.tactic() == rule.tactic()))
        };
        let place = self.first_runners_up.iter().position(|other| !shares_an_order(other))?;
        Some(self.first_runners_up.remove(place))
    }

    /// Takes at least one step from `start`, and begins no wide step after doing this much `work`.
    pub(super) fn climb(&mut self, start: &Arc<Strategy>, work: u64) -> Result<Racer, Error> {
        let work_at_end = self.track.spent.work + work;
        let mut best = Racer::new(Arc::clone(start));
        let mut fruitless_steps = 0;
        loop {
            let before = Arc::clone(&best.strategy);
            let seeds = self.track.fresh_seeds(WATCHED_FIGHTS);
            let clues = Clues::new(self.task.study, &self.task.study.watch(&self.track.trial, &before, seeds)?);
            best = self.wide_step(&before, &clues)?;
            let mut has_improved = best.strategy != before;
            while has_improved && !self.track.reaches(&mut best, self.task.goal)? && self.track.spent.work < work_at_end
            {
                let narrowed = self.narrow_step(&best.strategy)?;
                has_improved = narrowed.strategy != best.strategy;
                best = narrowed;
            }

            fruitless_steps = if best.strategy == before { fruitless_steps + 1 } else { 0 };
            let has_stalled = fruitless_steps >= MAX_FRUITLESS_STEPS * self.task.patience;
            if has_stalled {
                self.summits.push(Arc::clone(&best.strategy));
            }
            if self.track.reaches(&mut best, self.task.goal)? || has_stalled || self.track.spent.work >= work_at_end {
                // A later climb may find a use for these rules.
                self.note_promising(best.strategy.rules().iter().map(|rule| vec![rule.clone()]).collect());
                return Ok(best);
            }
        }
    }

    /// How many candidates a step can afford whose first heat has this many seeds.
    fn affordable(&self, heat_seeds: u64) -> usize {
        let work_per_candidate = self.track.work_per_fight * heat_seeds * FIGHTS_PER_FIRST_SEED;
        let step_work = self.task.work / u64::from(self.task.patience) / WIDE_STEPS_PER_SEARCH;
        ((step_work / work_per_candidate) as usize).clamp(MIN_CANDIDATES, MAX_CANDIDATES)
    }

    /// Half the candidates are the ideas that have been tried least, a fifth refine a rule, and the rest are drawn.
    fn wide_step(&mut self, best: &Arc<Strategy>, clues: &Clues) -> Result<Racer, Error> {
        let is_first = self.tries.is_empty();
        let count = self.affordable(WIDE_HEAT_SEEDS).min(if is_first { FIRST_CANDIDATES } else { MAX_CANDIDATES });
        let mut candidates = Candidates::new(self.task, best);

        let mut ideas = self.ideas.for_clues(clues);
        ideas.sort_by_cached_key(|idea| self.tries.get(idea).copied().unwrap_or(0));
        for idea in ideas {
            if candidates.len() >= if is_first { count } else { count / 2 } {
                break;
            }
            candidates.add_idea(&idea);
            *self.tries.entry(idea).or_default() += 1;
        }
        let mut refined = edits::refined(best, self.task.study, &self.ideas, clues);
        self.dice.thin(&mut refined, count / 5);
        for strategy in refined {
            candidates.add(strategy);
        }
        let mut draws = Draws { study: self.task.study, ideas: &self.ideas, clues, dice: &mut self.dice };
        for _ in 0..count * DRAWS_PER_CANDIDATE {
            if candidates.len() < count
                && let Some(strategy) = draws.change(best)
            {
                candidates.add(strategy);
            }
        }

        let ranked = self.track.race(best, candidates.into_list(), WIDE_HEAT_SEEDS)?;
        if is_first {
            self.first_runners_up = ranked.iter().take(RUNNERS_UP).cloned().collect();
        }
        self.finish_step(best, ranked)
    }

    fn narrow_step(&mut self, best: &Arc<Strategy>) -> Result<Racer, Error> {
        let count = self.affordable(NARROW_HEAT_SEEDS) / 2;
        let mut candidates = Candidates::new(self.task, best);
        for idea in &self.promising {
            if candidates.len() < count * 2 / 3 {
                candidates.add_idea(idea);
            }
        }
        let mut tuned = edits::tuned(best);
        self.dice.thin(&mut tuned, count - candidates.len());
        for strategy in tuned {
            candidates.add(strategy);
        }
        let ranked = self.track.race(best, candidates.into_list(), NARROW_HEAT_SEEDS)?;
        self.finish_step(best, ranked)
    }

    /// Tries each way of healing early, added to `best` and to `start`. Healing earlier gains a few points in many
    /// fights, but too few for a wide step's short heats to notice.
    pub(super) fn healing_step(&mut self, best: &Arc<Strategy>, start: &Strategy) -> Result<Racer, Error> {
        let mut candidates = Candidates::new(self.task, best);
        for rule in early_healing(self.task.study, &self.task.banned) {
            let idea = vec![rule];
            candidates.add_idea(&idea);
            candidates.add(start.inserting(0, &idea));
        }
        let ranked = self.track.race(best, candidates.into_list(), HEALING_HEAT_SEEDS)?;
        let winner = self.finish_step(best, ranked)?;
        if winner.strategy == *best { Ok(winner) } else { self.narrow_step(&winner.strategy) }
    }

    fn finish_step(&mut self, best: &Arc<Strategy>, ranked: Vec<Arc<Strategy>>) -> Result<Racer, Error> {
        let new_rules =
            |other: &Arc<Strategy>| other.rules().iter().filter(|rule| !best.rules().contains(rule)).cloned().collect();
        let adds_rules = |other: &&Arc<Strategy>| other.rules().len() > best.rules().len();
        self.note_promising(ranked.iter().take(RUNNERS_UP).filter(adds_rules).map(new_rules).collect());
        self.track.play_final(best, ranked)
    }

    /// Keeps no more than a few ideas that begin with the same order, so that one good order does not fill the list.
    fn note_promising(&mut self, latest: Vec<Idea>) {
        const MAX_ALIKE: usize = 4;
        let mut alike = IndexMap::<_, usize>::new();
        let all =
            latest.into_iter().chain(std::mem::take(&mut self.promising)).collect::<IndexSet<Idea, FxBuildHasher>>();
        for idea in all {
            let count = alike.entry(idea.first().and_then(|rule| rule.tactic().cloned())).or_default();
            *count += 1;
            if *count <= MAX_ALIKE && self.promising.len() < MAX_PROMISING {
                self.promising.insert(idea);
            }
        }
    }
}
