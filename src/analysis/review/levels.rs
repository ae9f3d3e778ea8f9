//! The lowest level at which each player wins 90%.

use super::reviewer::{Case, Entrant, Reviewer, SELDOM, Solved};
use super::verdict::ByPlayer;
use crate::analysis::player::WinRate;
use crate::battle::Side;
use crate::engine::Error;
use crate::pack::limits::LEVELS;

pub(super) const RELIABLE: f64 = 0.9;
const TOP: u8 = *LEVELS.end();
/// A search that finds nothing takes seconds, so the expert's level gets only this many.
const MAX_SEARCHES: usize = 4;
const PROBE_FIGHTS: u64 = 4;

#[derive(Default)]
pub(super) struct Scan {
    pub(super) levels: ByPlayer<Option<u8>>,
    /// The search at the top level, if it and every other one seldom won.
    pub(super) hopeless_at_top: Option<(Case, WinRate)>,
}

impl Reviewer {
    /// The intended level, or the highest of a fight's own party; `None` if the level changes no fight.
    pub(super) fn level_if_it_matters(&self) -> Result<Option<u8>, Error> {
        let endings = |level| -> Result<Vec<_>, Error> {
            let arena = self.at_level(level)?.trial.arena()?;
            Ok(Vec::from_iter(self.seeds(PROBE_FIGHTS).map(|seed| {
                let mut fight = arena.start(seed);
                let outcome = fight.play().ok();
                let battle = &fight.battle;
                (outcome, battle.events.len(), Vec::from_iter(battle.everyone().map(|actor| battle.hp(actor))))
            })))
        };
        if endings(1)? == endings(TOP)? {
            return Ok(None);
        }
        let battle = &self.intended.trial.arena()?.start(self.seed).battle;
        let highest = battle.seats(Side::Party).iter().map(|hero| battle[*hero].level).max().unwrap_or(1);
        Ok(Some(self.intended.level().unwrap_or(highest.clamp(1, TOP.into()) as u8)))
    }

    /// Wins need not rise with the level, so it tries each in turn.
    fn lowest_level(&self, entrant: &Entrant, below: Option<u8>) -> Result<Option<u8>, Error> {
        for level in 1..below.unwrap_or(TOP + 1) {
            if !self.race(&self.at_level(level)?, vec![entrant.clone()], RELIABLE)?.is_empty() {
                return Ok(Some(level));
            }
        }
        Ok(None)
    }

    /// `expert` is what the search found at the `intended` level.
    pub(super) fn scan_levels(&self, intended: u8, expert: &Solved) -> Result<Scan, Error> {
        let (novice, auto) = (self.lowest_level(&Entrant::novice(), None)?, self.lowest_level(&Entrant::auto(), None)?);
        // Even a strategy that falls short where it was found may be the best one a level higher.
        let lowered = |best: Option<u8>, solved: &Solved| -> Result<Option<u8>, Error> {
            let is_auto = solved.strategy.words().is_empty();
            Ok(if is_auto { best } else { self.lowest_level(&Entrant::unnamed(&solved.strategy), best)?.or(best) })
        };
        let mut best = lowered(auto.into_iter().chain(novice).min(), expert)?;
        let mut failures = Vec::from_iter((expert.rate.win_rate < RELIABLE).then_some(intended));
        let (mut is_hopeless, mut hopeless_at_top, mut stride) = (expert.rate.win_rate <= SELDOM, None, 1);
        for number in 0..MAX_SEARCHES {
            let floor =
                failures.iter().copied().filter(|level| best.is_none_or(|best| *level < best)).max().unwrap_or(0);
            // A search that never wins has no slope to climb, so the first retry is well above it.
            let retry = Some(floor + floor / 3 + 1).filter(|_| number == 0 && floor > 0);
            let level = match best {
                None => retry.unwrap_or(TOP).min(TOP),
                Some(best) => retry.filter(|level| *level < best).unwrap_or(best.saturating_sub(stride).max(floor + 1)),
            };
            if level <= floor || Some(level) == best {
                break;
            }
            let mut case = self.at_level(level)?;
            // Only a search that may end in calling the boss unwinnable takes its full time.
            case.trial.is_hasty = level < TOP;
            let solved = self.solve(&case)?;
            best = lowered(best, &solved)?;
            is_hopeless &= solved.rate.win_rate <= SELDOM;
            hopeless_at_top = (is_hopeless && level == TOP && best.is_none()).then_some((case, solved.rate));
            let has_failed = solved.rate.win_rate < RELIABLE;
            failures.extend(has_failed.then_some(level));
            stride = if has_failed || retry.is_some() { 1 } else { 2 * stride };
        }
        Ok(Scan { levels: ByPlayer { novice, auto, expert: best }, hopeless_at_top })
    }
}
