//! The search for a winning strategy: steps from the best so far, each a race of candidates on common seeds.
//!
//! ```text
//! ideas        the rules that a person would think of, from what the study saw each order do
//! clues        what the best strategy so far sees and does, and which signs come before harm
//! plans        the ideas that answer those signs
//! edits        the small changes to a strategy's own rules
//! draws        random changes, for what nobody would think of
//! race         heats that thin the candidates out, and a final on fresh seeds
//! climb        wide steps that try new ideas, and narrow ones that combine and tune the good ones
//! prune        drops each rule that does not pay
//! ```
//!
//! A climb can end on a foothill. The search then climbs again from elsewhere: from a runner-up, or at a higher level,
//! where a boss that beats every strategy begins to tell good play from bad.

mod climb;
mod clues;
mod draws;
mod edits;
mod ideas;
mod plans;
mod prune;
mod race;

use std::sync::Arc;

use serde::Serialize;

use self::climb::Climber;
pub(super) use self::ideas::{healing_habits, keep_up, on_monster, rule_for};
use self::race::{Racer, Track};
use super::levels::a_third_higher;
use super::strategy::{Advice, Banned, Rule, Strategy, Tactic};
use super::study::Study;
use super::trial::{Results, Trial};
use crate::engine::Error;

/// A search that wins this share of its fights has solved the fight.
const SOLVED: f64 = 0.98;
const MAX_RULES: usize = 12;
const MAX_CONDITIONS: usize = 4;
/// The first climb may use this many fifths of the work, and each later one this many of what is left.
const FIFTHS_FOR_A_CLIMB: u64 = 3;
/// The search has stalled after this many climbs in a row, for each unit of effort, have found nothing better.
const MAX_FRUITLESS_CLIMBS: u32 = 2;
/// Below this win rate, a fresh climb starts at a higher level.
const LITTLE_SLOPE: f64 = 0.5;
/// The search gives up on a fight after this round, or after twice as many as its first strategy has needed.
const MIN_LAST_ROUND: u32 = 40;

/// Why a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Stopped {
    Solved,
    /// Nothing that it tried did better.
    Stalled,
    /// It had done all the work that it was allowed.
    Budget,
}

/// What to search for.
#[derive(Clone)]
pub(super) struct Task<'a> {
    pub(super) trial: Trial,
    pub(super) study: &'a Study,
    /// The search begins from the best of these that the task allows.
    pub(super) starts: Vec<Strategy>,
    /// No rule may give these orders.
    pub(super) banned: Vec<Banned>,
    /// A rule that every strategy must have, which keeps auto-play from giving banned orders.
    pub(super) fixed_rule: Option<Rule>,
    /// Some rule must give each of these.
    pub(super) required: Vec<Arc<Tactic>>,
    /// The win rate that is enough.
    pub(super) goal: f64,
    /// A strategy that wins less than this is of use only for its figure, and is not pruned.
    pub(super) least_worth_pruning: f64,
    /// See [`crate::Fight::work`].
    pub(super) work: u64,
    /// How many times the usual patience the search has.
    pub(super) patience: u32,
    /// The party's level, if the search may try a higher one.
    pub(super) level: Option<u8>,
    /// A search that falls short ends with a close look at the ways to heal, beyond its `work`.
    pub(super) ends_with_healing: bool,
}

/// The best strategy that a search found.
#[derive(Clone)]
pub(crate) struct Found {
    /// With only the rules that pay.
    pub(crate) strategy: Arc<Strategy>,
    /// With the rules too that only make a win safer. They may pay at a lower level, or under a handicap.
    pub(crate) unpruned: Arc<Strategy>,
    /// Of `strategy`, on the search's own seeds.
    pub(crate) win_rate: f64,
    pub(crate) stopped: Stopped,
    /// All the fights that the search played. A fault among them is one that some legal orders lead to.
    pub(crate) spent: Results,
    /// How many strategies it played.
    pub(crate) tried: u64,
}

impl<'a> Task<'a> {
    /// A search from auto-play for any strategy that solves the fight.
    pub(super) fn new(trial: &Trial, study: &'a Study, work: u64) -> Task<'a> {
        Task {
            trial: trial.clone(),
            study,
            starts: vec![Strategy::default()],
            banned: Vec::new(),
            fixed_rule: None,
            required: Vec::new(),
            goal: SOLVED,
            least_worth_pruning: 0.0,
            work,
            patience: 1,
            level: None,
            ends_with_healing: false,
        }
    }

    /// Whether the task allows the strategy, and the strategy is short enough to read.
    fn admits(&self, strategy: &Strategy) -> bool {
        let rules = strategy.rules();
        let repeats_a_rule = (1..rules.len()).any(|index| rules[..index].contains(&rules[index]));
        rules.len() <= MAX_RULES
            && !repeats_a_rule
            && rules.iter().all(is_sensible)
            && !self.banned.iter().any(|banned| strategy.gives(banned))
            && self.fixed_rule.as_ref().is_none_or(|fixed| rules.contains(fixed))
            && self.required.iter().all(|tactic| rules.iter().any(|rule| rule.tactic() == Some(tactic)))
    }

    /// The result depends on nothing but the task.
    pub(super) fn search(&self) -> Result<Found, Error> {
        let mut track = Track::new(&self.trial, self.work);
        let starts = self.starts.iter().filter(|start| self.admits(start));
        let mut best = track.best_of(starts.cloned().map(Arc::new).collect())?;
        track.trial = self.trial.up_to_round((2 * best.results.most_rounds).max(MIN_LAST_ROUND));
        let start = Arc::clone(&best.strategy);

        let mut climber = Climber::new(self, track);
        let mut fruitless_climbs = 0;
        let mut climb_count = 0;
        let stopped = loop {
            let work_left = self.work.saturating_sub(climber.track.spent.work);
            if climber.track.reaches(&mut best, self.goal)? {
                break Stopped::Solved;
            } else if climb_count > 0 && work_left < self.work / 12 {
                break Stopped::Budget;
            } else if fruitless_climbs >= MAX_FRUITLESS_CLIMBS * self.patience {
                break Stopped::Stalled;
            }
            let summit = self.next_climb(&mut climber, &best, &start, work_left)?;
            let has_reached_goal = summit.results.win_rate() >= self.goal;
            let new_best = if has_reached_goal {
                summit
            } else {
                climber.track.play_final(&best.strategy, vec![summit.strategy])?
            };
            fruitless_climbs = if new_best.strategy == best.strategy { fruitless_climbs + 1 } else { 0 };
            climb_count += 1;
            best = new_best;
        };

        if self.ends_with_healing && stopped != Stopped::Solved {
            best = climber.healing_step(&best.strategy, &start)?;
        }

        let mut track = climber.track;
        let is_worth_reading = best.results.win_rate() >= self.least_worth_pruning;
        let pruned = if is_worth_reading { prune::prune(self, &mut track, &best.strategy)? } else { best.clone() };
        Ok(Found {
            win_rate: pruned.results.win_rate(),
            strategy: pruned.strategy,
            unpruned: best.strategy,
            stopped,
            spent: track.spent,
            tried: track.tried,
        })
    }

    /// Climbs on from `best` if that climb was cut short, and otherwise from somewhere new.
    fn next_climb(
        &self,
        climber: &mut Climber,
        best: &Racer,
        start: &Arc<Strategy>,
        work_left: u64,
    ) -> Result<Racer, Error> {
        let is_losing = best.results.win_rate() < LITTLE_SLOPE;
        let work = if is_losing { work_left * FIFTHS_FOR_A_CLIMB / 5 } else { work_left };
        if !climber.has_stalled_on(&best.strategy) {
            return climber.climb(&best.strategy, work);
        }
        let higher_level = self.level.map(a_third_higher);
        if let Some(level) = higher_level.filter(|_| is_losing && !climber.has_climbed_higher) {
            climber.has_climbed_higher = true;
            let own_trial = climber.track.trial.clone();
            climber.track.trial = own_trial.at_level(level)?;
            let from_above = climber.climb(start, work / 2)?;
            climber.track.trial = own_trial;
            return climber.climb(&from_above.strategy, work / 2);
        }
        let runner_up = climber.unlike_runner_up(&best.strategy).unwrap_or_else(|| Arc::clone(start));
        climber.climb(&runner_up, work)
    }
}

/// A sensible rule has few conditions, asks no question twice, and does something.
fn is_sensible(rule: &Rule) -> bool {
    for (index, condition) in rule.when.iter().enumerate() {
        if rule.when[..index].iter().any(|earlier| earlier.question == condition.question) {
            return false;
        }
    }
    rule.when.len() <= MAX_CONDITIONS && rule.advice != Advice::Avoid(Vec::new())
}
