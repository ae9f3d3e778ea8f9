//! The lowest level at which each player wins 90%. For the expert it is an upper bound, since a search may miss a
//! strategy.

use std::ops::Range;

use super::playing::{Case, Entrant, RUNS};
use super::reviewer::{Best, Reviewer};
use super::verdict::Levels;
use crate::analysis::player::Expertise;
use crate::analysis::sim::{RELIABLE, RUNS_A_LEVEL};
use crate::engine::Error;
use crate::pack::limits::LEVELS;

const EVERY_LEVEL: Range<u8> = *LEVELS.start()..*LEVELS.end() + 1;

impl Reviewer {
    /// `None` if the level changes nothing. Each level is played as `sim` plays it in a range of levels.
    pub(super) fn scan_levels(&self, expertise: &Expertise, best: &Best) -> Result<Option<Levels>, Error> {
        let Some(repertoire) = expertise.repertoire(&self.intended.trial)? else { return Ok(None) };
        for found in &repertoire.found {
            self.note_fault_of(found);
        }
        let lowest_of = |entrant: Entrant| self.lowest_reliable_level(EVERY_LEVEL, RUNS, |_| Ok(entrant.clone()));
        let novice = lowest_of(Entrant::novice())?;
        let auto = lowest_of(Entrant::auto())?;
        let intended = self.answer.as_ref().map(|answer| lowest_of(Entrant::intended(answer))).transpose()?;

        // The expert can play as the others do, so it never needs a higher level than they.
        let others = [novice, auto, intended.flatten()].into_iter().flatten().min();
        let mut promising = repertoire.promising_levels();
        if best.rate.win_rate >= RELIABLE {
            promising.start = promising.start.min(expertise.level.unwrap_or(promising.start));
        }
        let expert =
            self.lowest_reliable_level(promising.start..others.unwrap_or(promising.end), RUNS_A_LEVEL, |case| {
                if case.level() == expertise.level {
                    return Ok(Entrant::unnamed(&best.strategy));
                }
                Ok(Entrant { called: None, player: repertoire.best_for(&case.trial)? })
            })?;
        Ok(Some(Levels { novice, auto, expert: expert.or(others), intended }))
    }

    /// Wins need not rise with the level, so each level is tried in turn.
    fn lowest_reliable_level(
        &self,
        levels: Range<u8>,
        most_runs: u64,
        entrant_for: impl Fn(&Case) -> Result<Entrant, Error>,
    ) -> Result<Option<u8>, Error> {
        for level in levels {
            let case = self.intended.at_level(level)?;
            let entrant = entrant_for(&case)?;
            let results = case.trial.play_until_clear(&entrant.player, RELIABLE, self.seeds(most_runs))?;
            self.note_any_fault(&case, &entrant, &results);
            if results.win_rate() >= RELIABLE {
                return Ok(Some(level));
            }
        }
        Ok(None)
    }
}
