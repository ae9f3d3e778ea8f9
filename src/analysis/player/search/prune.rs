//! Dropping each rule that does not pay in wins, and making the others plainer. A search also counts HP and rounds, so
//! it gathers rules that only make a win safer, and some that were lucky.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use super::Task;
use super::clues::Clues;
use super::edits;
use super::ideas::Ideas;
use super::race::{Racer, Track};
use crate::analysis::player::strategy::Strategy;
use crate::engine::Error;

/// A rule pays if it wins one more fight in this many. All the rules that are dropped may cost half as much again.
const FIGHTS_PER_TOLERATED_LOSS: u64 = 50;
const MIN_SEEDS: u64 = 100;
const MAX_SEEDS: u64 = 256;
/// A plainer strategy plays this many seeds first, and the rest only if it keeps up there.
const SCREENING_SEEDS: u64 = 8;
const MAX_SCREENED: usize = 40;
const MAX_CONFIRMED: usize = 2;
const MAX_SIMPLIFICATIONS: usize = 4;
const WATCHED_FIGHTS: u64 = 8;

/// The plainest form of `strategy` that wins as often on fresh seeds, with its results there.
pub(super) fn prune(task: &Task, track: &mut Track, strategy: &Arc<Strategy>) -> Result<Racer, Error> {
    let seeds = track.fresh_seeds((2 * track.final_seeds()).clamp(MIN_SEEDS, MAX_SEEDS));
    let whole = play(track, Arc::clone(strategy), &seeds)?;
    let least_wins = whole.results.wins.saturating_sub(whole.results.fights * 3 / 2 / FIGHTS_PER_TOLERATED_LOSS);
    let mut pruner = Pruner { task, track, seeds, least_wins, best: whole };
    pruner.drop_rules()?;
    if pruner.best.strategy.has_rules() {
        pruner.simplify()?;
        pruner.drop_fixed_rule_if_idle()?;
    }
    Ok(pruner.best)
}

fn play(track: &mut Track, strategy: Arc<Strategy>, seeds: &Range<u64>) -> Result<Racer, Error> {
    let mut racer = Racer::new(strategy);
    track.play_seeds(std::slice::from_mut(&mut racer), seeds.clone())?;
    Ok(racer)
}

struct Pruner<'a> {
    task: &'a Task<'a>,
    track: &'a mut Track,
    seeds: Range<u64>,
    least_wins: u64,
    best: Racer,
}

impl Pruner<'_> {
    /// Takes `strategy` as the best if it loses no more than `tolerated` more fights. Returns whether it did.
    fn try_strategy(&mut self, strategy: Arc<Strategy>, tolerated: u64) -> Result<bool, Error> {
        let racer = play(self.track, strategy, &self.seeds)?;
        let is_enough = racer.results.wins >= self.least_wins.max(self.best.results.wins.saturating_sub(tolerated));
        if is_enough {
            self.best = racer;
        }
        Ok(is_enough)
    }

    /// Tries the rules in the order of what they seem to be worth, the least first.
    fn drop_rules(&mut self) -> Result<(), Error> {
        let whole = Arc::clone(&self.best.strategy);
        let mut shorter: Vec<Racer> = edits::shorter(&whole).into_iter().map(Arc::new).map(Racer::new).collect();
        let quarter = self.seeds.start..self.seeds.start + (self.seeds.end - self.seeds.start) / 4;
        self.track.play_seeds(&mut shorter, quarter)?;
        let mut by_worth: Vec<(&Racer, _)> = shorter.iter().zip(whole.rules()).collect();
        by_worth.sort_by_key(|(without, _)| Reverse(without.results.score));
        for (without, rule) in by_worth {
            let is_plainly_needed = without.results.win_rate() < self.best.results.win_rate() - 0.25;
            let Some(index) = self.best.strategy.rules().iter().position(|kept| kept == rule) else { continue };
            let candidate = self.best.strategy.without_rule(index);
            if !is_plainly_needed && self.task.admits(&candidate) {
                self.try_strategy(Arc::new(candidate), self.best.results.fights / FIGHTS_PER_TOLERATED_LOSS)?;
            }
        }
        Ok(())
    }

    fn simplify(&mut self) -> Result<(), Error> {
        let study = self.task.study;
        let ideas = Ideas::of(study);
        let watched_seeds = self.track.fresh_seeds(WATCHED_FIGHTS);
        let clues = Clues::new(study, &study.watch(&self.track.trial, &self.best.strategy, watched_seeds)?);
        let signs = [clues.cues, clues.warnings].concat();
        let screening_seeds = self.seeds.start..self.seeds.start + SCREENING_SEEDS;
        let mut rejected = Vec::new();
        for _ in 0..MAX_SIMPLIFICATIONS {
            let best = Arc::clone(&self.best.strategy);
            let mut plainer = edits::plainer(&best, &ideas, &signs);
            let new_rule = |edited: &Strategy| edited.rules().iter().find(|rule| !best.rules().contains(rule)).cloned();
            plainer.retain(|edited| self.task.admits(edited) && !rejected.contains(&new_rule(edited)));
            plainer.sort_by_key(Strategy::cost);
            plainer.truncate(MAX_SCREENED * if self.track.has_quick_fights() { 4 } else { 1 });
            let mut racers: Vec<Racer> =
                [Arc::clone(&best)].into_iter().chain(plainer.into_iter().map(Arc::new)).map(Racer::new).collect();
            self.track.play_seeds(&mut racers, screening_seeds.clone())?;
            let before = racers.remove(0).results;

            // Those that play the very same fights are the surest, and among the rest the plainest are worth most.
            racers.sort_by_key(|racer| (racer.results.score != before.score, racer.strategy.cost()));
            let (keeping_up, behind): (Vec<Racer>, Vec<Racer>) =
                racers.into_iter().partition(|racer| racer.results.wins >= before.wins);
            rejected.extend(behind.iter().map(|racer| new_rule(&racer.strategy)));
            for racer in keeping_up.into_iter().take(MAX_CONFIRMED) {
                if self.try_strategy(Arc::clone(&racer.strategy), 0)? {
                    break;
                }
                rejected.push(new_rule(&racer.strategy));
            }
            if self.best.strategy == best {
                break;
            }
        }
        Ok(())
    }

    /// A ban on orders that auto-play never gives is not worth a line.
    fn drop_fixed_rule_if_idle(&mut self) -> Result<(), Error> {
        let strategy = &self.best.strategy;
        let Some(index) = strategy.rules().iter().position(|rule| Some(rule) == self.task.fixed_rule.as_ref()) else {
            return Ok(());
        };
        let without = play(self.track, Arc::new(strategy.without_rule(index)), &self.seeds)?;
        if without.results.score == self.best.results.score {
            self.best = without;
        }
        Ok(())
    }
}
