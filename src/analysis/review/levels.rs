//! A level at which each player wins 90%. For the expert it is an upper bound, since a search may miss a strategy.

use std::sync::Arc;

use super::playing::{Case, Entrant};
use super::reviewer::{Best, Reviewer};
use super::verdict::Levels;
use crate::analysis::player::{Expertise, Strategy};
use crate::analysis::sim::RELIABLE;
use crate::engine::Error;
use crate::pack::limits::LEVELS;

/// A search for a reliable strategy goes on to this rate, to leave room for luck.
pub(super) const SAFELY_RELIABLE: f64 = 0.95;
const TOP_LEVEL: u8 = *LEVELS.end();
/// The expert's level gets only this many searches.
const MAX_SEARCHES: usize = 2;
/// Many levels are tried, so each has fewer fights than the review's other figures.
const LEVEL_RUNS: u64 = 200;

impl Reviewer {
    /// A strategy that is found at another level becomes the `best`, if it is the best at the intended level too.
    pub(super) fn scan_levels(&self, expertise: &Expertise, best: &mut Best) -> Result<Levels, Error> {
        let lowest_of = |entrant: &Entrant| self.lowest_reliable_level(entrant, None, |case| case);
        let novice = lowest_of(&Entrant::novice())?;
        let auto = lowest_of(&Entrant::auto())?;
        let intended = self.answer.as_ref().map(|answer| lowest_of(&Entrant::intended(answer))).transpose()?;
        // The expert can play as the others do, so it never needs a higher level than they.
        let mut expert = [novice, auto, intended.flatten()].into_iter().flatten().min();

        let mut starts = vec![Arc::clone(&expertise.found.unpruned), Arc::clone(&best.strategy)];
        starts.dedup();
        expert = self.lowered_by(&starts[0], expertise, expert)?;
        let intended_level = expertise.level.unwrap_or(1);
        if best.rate.win_rate >= RELIABLE {
            expert = Some(expert.map_or(intended_level, |level| level.min(intended_level)));
        }
        let mut highest_failure = if best.rate.win_rate < RELIABLE { intended_level } else { 0 };
        for search_number in 0..MAX_SEARCHES {
            let Some(level) = next_level_to_search(expert, highest_failure, search_number) else { break };
            let found = expertise.search_at_level(level, &starts, SAFELY_RELIABLE)?;
            self.note_fault_of(&found);
            if best.rate.win_rate < RELIABLE {
                self.consider(best, &found.strategy, expertise)?;
            }
            expert = self.lowered_by(&found.unpruned, expertise, expert)?;
            if expert.is_none_or(|expert| expert > level) {
                highest_failure = level;
            }
            starts.insert(0, found.unpruned);
        }
        Ok(Levels { novice, auto, expert, intended })
    }

    /// The lowest level under `known_level` at which `strategy` is reliable without a cheat, or else `known_level`.
    fn lowered_by(
        &self,
        strategy: &Arc<Strategy>,
        expertise: &Expertise,
        known_level: Option<u8>,
    ) -> Result<Option<u8>, Error> {
        // A strategy with no rules is auto-play, whose level is counted already.
        if !strategy.has_rules() {
            return Ok(known_level);
        }
        let honest = |case: Case| Case { trial: expertise.counting_honest_wins(&case.trial), ..case };
        Ok(self.lowest_reliable_level(&Entrant::unnamed(strategy), known_level, honest)?.or(known_level))
    }

    /// Wins need not rise with the level, so each level is tried in turn, from 1 to just `below` a limit if given.
    fn lowest_reliable_level(
        &self,
        entrant: &Entrant,
        below: Option<u8>,
        adapt: impl Fn(Case) -> Case,
    ) -> Result<Option<u8>, Error> {
        for level in 1..below.unwrap_or(TOP_LEVEL + 1) {
            let case = adapt(self.intended.at_level(level)?);
            if !self.winning_at_least(RELIABLE, LEVEL_RUNS, &case, vec![entrant.clone()])?.is_empty() {
                return Ok(Some(level));
            }
        }
        Ok(None)
    }
}

/// A level above `highest_failure` and below `known_level`, or `None` if there is no level between them.
fn next_level_to_search(known_level: Option<u8>, highest_failure: u8, search_number: usize) -> Option<u8> {
    let a_third_higher = highest_failure + highest_failure / 3 + 1;
    let level = match known_level {
        None if search_number + 1 < MAX_SEARCHES => a_third_higher.min(TOP_LEVEL),
        None => TOP_LEVEL,
        Some(known) if highest_failure > 0 && known > highest_failure => {
            a_third_higher.min((highest_failure + known) / 2)
        }
        Some(known) => known - 1,
    };
    if level > highest_failure && Some(level) != known_level { Some(level) } else { None }
}
