//! The ways of playing that the parts of a review share.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use super::command::Command;
use super::reviewer::Reviewer;
use super::verdict::{Finding, FindingKind};
use crate::analysis::player::{
    Found, Intended, LAST_QUALIFYING_ROUND, Novice, QUALIFYING_FIGHTS, Results, Strategy, Trial, WinRate,
    allowance_for_luck,
};
use crate::analysis::runner::Workers;
use crate::analysis::sim::HALF;
use crate::engine::{Error, Game, Player, Setup};

/// How many fights stand behind each figure.
pub(super) const RUNS: u64 = 400;
/// A player that wins this share or less has found no way to win.
pub(super) const SELDOM: f64 = 0.1;
/// Two win rates this close are as good as each other.
pub(super) const SAME_RATE: f64 = 0.05;
/// After this many fights, [`Reviewer::winning_at_least`] drops each entrant that is too far short for luck to explain.
const CHECKPOINTS: [u64; 4] = [QUALIFYING_FIGHTS, 16, 48, 120];
/// That is this many standard errors.
const TOO_FAR_SHORT: f64 = 2.0;

/// The fight under review, with one party.
#[derive(Clone)]
pub(super) struct Case {
    pub(super) setup: Setup,
    pub(super) trial: Trial,
}

impl Case {
    pub(super) fn new(game: &Game, setup: Setup, workers: &Workers) -> Result<Case, Error> {
        let trial = Trial::new(game, &game.opening(&setup)?, &setup.options()?, workers);
        Ok(Case { setup, trial })
    }

    /// This case with the party at another level.
    pub(super) fn at_level(&self, level: u8) -> Result<Case, Error> {
        Case::new(&self.trial.game, self.setup.clone().level(level), &self.trial.workers)
    }

    /// This case with one more spell, item or accessory, as `--give` adds it.
    pub(super) fn with_extra(&self, name: &str) -> Result<Case, Error> {
        Case::new(&self.trial.game, self.setup.clone().give(name), &self.trial.workers)
    }

    pub(super) fn up_to_round(&self, last_round: u32) -> Case {
        Case { setup: self.setup.clone(), trial: self.trial.up_to_round(last_round) }
    }

    pub(super) fn level(&self) -> Option<u8> {
        self.trial.opening.level()
    }
}

/// How a command brings a player about.
#[derive(Clone)]
pub(crate) enum Called {
    Player(String),
    Policy(String),
}

/// A player in a review.
#[derive(Clone)]
pub(super) struct Entrant {
    /// `None` if no command can bring the player about.
    pub(super) called: Option<Called>,
    pub(super) player: Arc<dyn Player>,
}

impl Entrant {
    pub(super) fn named(name: &str, player: Arc<dyn Player>) -> Entrant {
        Entrant { called: Some(Called::Player(name.to_owned())), player }
    }

    pub(super) fn novice() -> Entrant {
        Entrant::named("novice", Arc::new(Novice))
    }

    pub(super) fn auto() -> Entrant {
        Entrant::named("auto", Arc::new(Strategy::default()))
    }

    pub(super) fn intended(answer: &Arc<Intended>) -> Entrant {
        Entrant { called: Some(Called::Policy(answer.name.clone())), player: answer.as_player() }
    }

    pub(super) fn unnamed(strategy: &Arc<Strategy>) -> Entrant {
        Entrant { called: None, player: strategy.as_player() }
    }
}

/// An entrant that wins often enough, and its rate on the review's seeds.
pub(super) struct Winner {
    pub(super) entrant: Entrant,
    pub(super) rate: WinRate,
}

/// Which command shows a script's fault, from the most direct to the least.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum ShownBy {
    Fight,
    Solve,
    Review,
}

impl Reviewer {
    /// The first `count` of the review's seeds.
    pub(super) fn seeds(&self, count: u64) -> Range<u64> {
        self.seed..self.seed + count
    }

    /// Plays each entrant on `seeds`, and notes any fault.
    pub(super) fn play(&self, case: &Case, entrants: &[Entrant], seeds: Range<u64>) -> Result<Vec<Results>, Error> {
        let players: Vec<Arc<dyn Player>> = entrants.iter().map(|entrant| Arc::clone(&entrant.player)).collect();
        let all_results = case.trial.play(&players, seeds)?;
        for (entrant, results) in entrants.iter().zip(&all_results) {
            self.note_any_fault(case, entrant, results);
        }
        Ok(all_results)
    }

    pub(super) fn note_any_fault(&self, case: &Case, entrant: &Entrant, results: &Results) {
        let Some((seed, fault)) = &results.fault else { return };
        match &entrant.called {
            Some(_) => self.note_fault(fault, ShownBy::Fight, self.fight_command(case, entrant, *seed)),
            None => self.note_fault(fault, ShownBy::Review, self.review_command()),
        }
    }

    pub(super) fn win_rate(&self, case: &Case, entrant: &Entrant) -> Result<WinRate, Error> {
        let results = self.play(case, std::slice::from_ref(entrant), self.seeds(RUNS))?.pop().unwrap_or_default();
        Ok(WinRate::from(&results))
    }

    /// The entrants that win at least `share` of the first `runs` of the review's fights.
    pub(super) fn winning_at_least(
        &self,
        share: f64,
        runs: u64,
        case: &Case,
        mut entrants: Vec<Entrant>,
    ) -> Result<Vec<Winner>, Error> {
        let least_rate_after = |fights: u64| {
            if fights < runs { share - allowance_for_luck(share, fights, TOO_FAR_SHORT) } else { share }
        };
        let first_look = self.play(&case.up_to_round(LAST_QUALIFYING_ROUND), &entrants, self.seeds(CHECKPOINTS[0]))?;
        let mut first_rates = first_look.iter().map(Results::win_rate);
        entrants.retain(|_| first_rates.next() >= Some(least_rate_after(CHECKPOINTS[0])));

        let mut winners: Vec<Winner> =
            entrants.into_iter().map(|entrant| Winner { entrant, rate: WinRate::new(0, 0) }).collect();
        let mut played = 0;
        for fights in CHECKPOINTS[1..].iter().copied().chain([runs]) {
            let playing: Vec<Entrant> = winners.iter().map(|winner| winner.entrant.clone()).collect();
            let later_results = self.play(case, &playing, self.seed + played..self.seed + fights)?;
            for (winner, results) in winners.iter_mut().zip(later_results) {
                winner.rate = WinRate::new(winner.rate.wins + results.wins, fights);
            }
            winners.retain(|winner| winner.rate.win_rate >= least_rate_after(fights));
            played = fights;
        }
        Ok(winners)
    }

    /// The entrant that wins most often, if it wins half its fights. A tie goes to the earlier entrant.
    pub(super) fn best_winner(&self, case: &Case, entrants: Vec<Entrant>) -> Result<Option<Winner>, Error> {
        let winners = self.winning_at_least(HALF, RUNS, case, entrants)?;
        Ok(winners.into_iter().min_by_key(|winner| Reverse(winner.rate.wins)))
    }

    /// Notes any fault that a search other than `solve`'s has met.
    pub(super) fn note_fault_of(&self, found: &Found) {
        if let Some((_, fault)) = &found.spent.fault {
            self.note_fault(fault, ShownBy::Review, self.review_command());
        }
    }

    pub(super) fn note_fault(&self, fault: &Error, shown_by: ShownBy, command: Command) {
        let mut noted = self.fault.borrow_mut();
        if noted.as_ref().is_none_or(|(noted_shown_by, _)| shown_by < *noted_shown_by) {
            let text =
                format!("Some legal orders lead to a script's fault, and such fights count as lost: {}", fault.brief());
            *noted = Some((shown_by, Finding::new(FindingKind::Fault, text, command)));
        }
    }
}
