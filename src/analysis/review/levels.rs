//! The lowest level at which each player wins 90%.

use super::reviewer::{Case, Entrant, Reviewer, SELDOM, Solved};
use super::verdict::ByPlayer;
use crate::analysis::player::WinRate;
use crate::battle::{Outcome, Side};
use crate::engine::Error;
use crate::pack::limits::LEVELS;

/// The win rate at which a player has a fight in hand.
pub(super) const RELIABLE: f64 = 0.9;
const TOP_LEVEL: u8 = *LEVELS.end();
/// A search that finds nothing takes seconds, so the expert's level gets only this many searches.
const MAX_SEARCHES: usize = 4;
/// How many fights are compared between level 1 and the top level, to see whether the level matters.
const PROBE_FIGHTS: u64 = 4;

#[derive(Default)]
pub(super) struct LevelScan {
    /// `None` for a player that is reliable at no level.
    pub(super) levels: ByPlayer<Option<u8>>,
    /// The search at the top level, if that search and every other one seldom won.
    pub(super) hopeless_at_top: Option<FailedSearch>,
}

pub(super) struct FailedSearch {
    pub(super) case: Case,
    pub(super) rate: WinRate,
}

/// Enough of a finished fight to tell it from another.
#[derive(PartialEq)]
struct Ending {
    outcome: Option<Outcome>,
    event_count: usize,
    /// Each actor's HP and maximum HP.
    hp: Vec<(i64, i64)>,
}

impl Reviewer {
    /// The intended level, or the highest in a fight's own party; `None` if the level changes no fight.
    pub(super) fn level_if_it_matters(&self) -> Result<Option<u8>, Error> {
        if self.endings_at(1)? == self.endings_at(TOP_LEVEL)? {
            return Ok(None);
        }
        if let Some(level) = self.intended.level() {
            return Ok(Some(level));
        }
        let battle = &self.intended.trial.arena()?.start(self.seed).battle;
        let highest = battle.seats(Side::Party).iter().map(|hero| battle[*hero].level).max().unwrap_or(1);
        Ok(Some(highest.clamp(1, TOP_LEVEL.into()) as u8))
    }

    fn endings_at(&self, level: u8) -> Result<Vec<Ending>, Error> {
        let arena = self.intended.at_level(level)?.trial.arena()?;
        let mut endings = Vec::new();
        for seed in self.seeds(PROBE_FIGHTS) {
            let mut fight = arena.start(seed);
            let outcome = fight.play().ok();
            let battle = &fight.battle;
            let hp = battle.everyone().map(|actor| battle.hp(actor)).collect();
            endings.push(Ending { outcome, event_count: battle.events.len(), hp });
        }
        Ok(endings)
    }

    /// `expert` is what the search found at `intended_level`.
    pub(super) fn scan_levels(&self, intended_level: u8, expert: &Solved) -> Result<LevelScan, Error> {
        let novice = self.lowest_reliable_level(&Entrant::novice(), None)?;
        let auto = self.lowest_reliable_level(&Entrant::auto(), None)?;
        // The expert can play as the others do, so it never needs a higher level than they.
        let lowest_of_others = [novice, auto].into_iter().flatten().min();
        let mut best_level = self.lowered_by(expert, lowest_of_others)?;

        let mut failed_levels = Vec::new();
        if expert.rate.win_rate < RELIABLE {
            failed_levels.push(intended_level);
        }
        let mut all_seldom_won = expert.rate.win_rate <= SELDOM;
        let mut hopeless_at_top = None;
        // How far below the best level the next search looks. It doubles while searches succeed.
        let mut stride = 1;
        for search_number in 0..MAX_SEARCHES {
            let is_below_best = |level: &u8| best_level.is_none_or(|best| *level < best);
            let highest_failure = failed_levels.iter().copied().filter(is_below_best).max().unwrap_or(0);
            let is_first_retry = search_number == 0 && highest_failure > 0;
            let Some(level) = next_level_to_search(best_level, highest_failure, is_first_retry, stride) else { break };

            let mut case = self.intended.at_level(level)?;
            // Only a search that may end in calling the boss unwinnable gets the full budget.
            case.trial.is_hasty = level < TOP_LEVEL;
            let solved = self.solve(&case)?;
            best_level = self.lowered_by(&solved, best_level)?;

            all_seldom_won &= solved.rate.win_rate <= SELDOM;
            if all_seldom_won && level == TOP_LEVEL && best_level.is_none() {
                hopeless_at_top = Some(FailedSearch { case, rate: solved.rate });
            }
            let has_failed = solved.rate.win_rate < RELIABLE;
            if has_failed {
                failed_levels.push(level);
            }
            stride = if has_failed || is_first_retry { 1 } else { 2 * stride };
        }
        Ok(LevelScan { levels: ByPlayer { novice, auto, expert: best_level }, hopeless_at_top })
    }

    /// The lowest level under `best_level` at which the `solved` strategy is reliable, or else `best_level`. Even a
    /// strategy that fell short at the level where it was found may be the best one a level higher.
    fn lowered_by(&self, solved: &Solved, best_level: Option<u8>) -> Result<Option<u8>, Error> {
        // A strategy with no rules is auto-play, whose level is counted already.
        if !solved.strategy.has_rules() {
            return Ok(best_level);
        }
        let lower_level = self.lowest_reliable_level(&Entrant::unnamed(&solved.strategy), best_level)?;
        Ok(lower_level.or(best_level))
    }

    /// Wins need not rise with the level, so each level is tried in turn, from 1 to just `below` a limit if given.
    fn lowest_reliable_level(&self, entrant: &Entrant, below: Option<u8>) -> Result<Option<u8>, Error> {
        for level in 1..below.unwrap_or(TOP_LEVEL + 1) {
            let case = self.intended.at_level(level)?;
            if !self.winning_at_least(RELIABLE, &case, vec![entrant.clone()])?.is_empty() {
                return Ok(Some(level));
            }
        }
        Ok(None)
    }
}

/// A level above `highest_failure` and below `best_level`, or `None` if there is no level between them.
fn next_level_to_search(best_level: Option<u8>, highest_failure: u8, is_first_retry: bool, stride: u8) -> Option<u8> {
    // A search that never wins has no slope to climb, so the first retry is a third higher.
    let retry_level = highest_failure + highest_failure / 3 + 1;
    let level = match best_level {
        None if is_first_retry => retry_level.min(TOP_LEVEL),
        None => TOP_LEVEL,
        Some(best) if is_first_retry && retry_level < best => retry_level,
        Some(best) => best.saturating_sub(stride).max(highest_failure + 1),
    };
    if level > highest_failure && Some(level) != best_level { Some(level) } else { None }
}
