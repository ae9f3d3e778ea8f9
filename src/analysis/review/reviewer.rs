//! One review from start to end, and the ways of playing that its parts share.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;

use super::command::Command;
use super::levels::{FailedSearch, LevelScan};
use super::verdict::{ByPlayer, Finding, FindingKind, LevelSource, Review};
use crate::analysis::player::{Novice, Results, Strategy, Trial, WinRate, search};
use crate::analysis::runner::Workers;
use crate::analysis::sim::{at_level, percent};
use crate::engine::{Error, Flags, Game, Loader, Player, Setup};
use crate::pack::Diagnostic;

/// How many fights stand behind each figure.
pub(super) const RUNS: u64 = 400;
/// A player that wins this share or less has found no way to win.
pub(super) const SELDOM: f64 = 0.1;
pub(super) const HALF: f64 = 0.5;
/// Two win rates this close are as good as each other.
pub(super) const SAME_RATE: f64 = 0.05;
/// The early rounds of [`Reviewer::winning_at_least`]: how many fights each has, and how far short of the wanted win
/// rate an entrant may fall there and still play on.
const QUALIFYING_ROUNDS: [(u64, f64); 2] = [(12, 0.35), (64, 0.17)];

/// The fight under review, with one party.
#[derive(Clone)]
pub(super) struct Case {
    pub(super) setup: Setup,
    pub(super) trial: Trial,
}

impl Case {
    fn new(game: &Game, setup: Setup, workers: &Workers) -> Result<Case, Error> {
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

    pub(super) fn level(&self) -> Option<u8> {
        self.trial.opening.level()
    }
}

/// A player in a review.
#[derive(Clone)]
pub(super) struct Entrant {
    /// What `--player` calls the player, if a command can bring the player about.
    pub(super) name: Option<String>,
    pub(super) player: Arc<dyn Player>,
}

impl Entrant {
    pub(super) fn novice() -> Entrant {
        Entrant { name: Some("novice".to_owned()), player: Arc::new(Novice) }
    }

    pub(super) fn auto() -> Entrant {
        Entrant { name: Some("auto".to_owned()), player: Arc::new(Strategy::default()) }
    }

    pub(super) fn unnamed(strategy: &Arc<Strategy>) -> Entrant {
        Entrant { name: None, player: strategy.as_player() }
    }

    pub(super) fn name(&self) -> &str {
        self.name.as_deref().unwrap_or_default()
    }
}

/// An entrant that wins often enough, and its rate on the review's seeds.
pub(super) struct Winner {
    pub(super) entrant: Entrant,
    pub(super) rate: WinRate,
}

/// What a search found for one case, and its rate on the review's seeds.
pub(super) struct Solved {
    pub(super) strategy: Arc<Strategy>,
    pub(super) rate: WinRate,
}

/// Which command shows a script's fault, from the most direct to the least.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum ShownBy {
    Fight,
    Solve,
    Review,
}

pub(crate) struct Reviewer {
    /// The fight at the level that it is judged at.
    pub(super) intended: Case,
    /// The first of the seeds that every figure comes from.
    pub(super) seed: u64,
    /// The `PACK` and the flags that load the game, for the findings' commands.
    pub(super) pack_arguments: (String, Flags),
    level_source: LevelSource,
    /// Of the faults met so far, the first that the most direct command shows.
    fault: RefCell<Option<(ShownBy, Finding)>>,
}

impl Reviewer {
    /// `loader` is how `game` was loaded, which the commands repeat. Every figure is from `seed` and those after it.
    pub(crate) fn new(
        game: &Game,
        loader: &Loader,
        setup: Setup,
        seed: u64,
        workers: &Workers,
    ) -> Result<Reviewer, Error> {
        if seed.checked_add(RUNS).is_none() {
            return Err(Error::usage("the seed is too large"));
        }
        let mut intended = Case::new(game, setup, workers)?;
        // A fight that cannot be set up is refused now, before anything is played.
        intended.trial.arena()?;
        let level_source = level_source(&intended);
        if level_source != LevelSource::Party {
            // So that the findings' commands name the level.
            intended.setup.level = intended.level();
        }
        Ok(Reviewer { intended, seed, pack_arguments: loader.arguments(), level_source, fault: RefCell::default() })
    }

    /// # Errors
    /// When a script faults under auto-play at the intended level, since no figure would then mean much.
    pub(crate) fn review(&self) -> Result<Review, Error> {
        let case = &self.intended;
        let auto = case.trial.play_one_player(Entrant::auto().player, self.seeds(RUNS))?;
        if let Some((seed, fault)) = auto.fault {
            let command = self.fight_command(case, "auto", seed);
            return Err(fault.and(Diagnostic::error(format!("auto-play meets that fault; see it with `{command}`"))));
        }
        let novice = self.win_rate(case, &Entrant::novice())?;
        let expert = self.solve(case)?;
        let players = ByPlayer { novice, auto: WinRate::from(&auto), expert: expert.rate };

        let party_level = self.level_if_it_matters()?;
        let level_matters = party_level.is_some();
        let scan = match party_level {
            Some(level) => self.scan_levels(level, &expert)?,
            None => LevelScan::default(),
        };
        let demands = self.demands(&expert)?;

        let mut findings = self.cheese(party_level, scan.levels.auto)?;
        findings.extend(self.unwinnable(&players, level_matters, scan.hopeless_at_top.as_ref()));
        findings.extend(self.trivial(&players));
        findings.extend(self.unwarned_wipe()?);
        if let Some((_, fault)) = self.fault.take() {
            findings.push(fault);
        }
        Ok(Review {
            fight: case.setup.fight.clone(),
            title: case.trial.opening.lineup.title().to_owned(),
            level: case.level(),
            level_source: self.level_source,
            level_matters,
            levels: scan.levels,
            players,
            rules: expert.strategy.words(),
            demands,
            findings,
            stand_ins: case.trial.arena()?.stand_ins(),
        })
    }

    fn unwinnable(
        &self,
        players: &ByPlayer<WinRate>,
        level_matters: bool,
        hopeless_at_top: Option<&FailedSearch>,
    ) -> Option<Finding> {
        if players.expert.win_rate > SELDOM || players.novice.win_rate > SELDOM {
            return None;
        }
        let is_level_guessed = level_matters && self.level_source == LevelSource::Suited;
        let (case, rate, extent) = match hopeless_at_top {
            Some(failed) => (&failed.case, failed.rate, " at any level that it tried"),
            // A level that was only guessed is not held against the fight.
            None if is_level_guessed => return None,
            None => (&self.intended, players.expert, ""),
        };
        let text = format!(
            "The expert finds no way to win{extent}: its best wins {}{}. A better strategy may exist.",
            percent(rate.win_rate),
            at_level(case.level()),
        );
        Some(Finding { kind: FindingKind::Unwinnable, text, command: self.solve_command(case) })
    }

    fn trivial(&self, players: &ByPlayer<WinRate>) -> Option<Finding> {
        let novice = players.novice.win_rate;
        let expert = players.expert.win_rate;
        if novice < HALF || novice + SAME_RATE < expert {
            return None;
        }
        let text = format!(
            "Skill does not pay{}: the novice wins {}, and the expert {}.",
            at_level(self.intended.level()),
            percent(novice),
            percent(expert),
        );
        Some(Finding { kind: FindingKind::Trivial, text, command: self.sim_command(&self.intended, "novice") })
    }

    /// The first `count` of the review's seeds.
    pub(super) fn seeds(&self, count: u64) -> Range<u64> {
        self.seed..self.seed + count
    }

    /// Plays each entrant on the first `count` seeds, and notes any fault.
    pub(super) fn play(&self, case: &Case, entrants: &[Entrant], count: u64) -> Result<Vec<Results>, Error> {
        let players: Vec<Arc<dyn Player>> = entrants.iter().map(|entrant| Arc::clone(&entrant.player)).collect();
        let all_results = case.trial.play(&players, self.seeds(count))?;
        for (entrant, results) in entrants.iter().zip(&all_results) {
            let Some((seed, fault)) = &results.fault else { continue };
            match &entrant.name {
                Some(name) => self.note_fault(fault, ShownBy::Fight, self.fight_command(case, name, *seed)),
                None => self.note_fault(fault, ShownBy::Review, self.review_command()),
            }
        }
        Ok(all_results)
    }

    pub(super) fn win_rate(&self, case: &Case, entrant: &Entrant) -> Result<WinRate, Error> {
        let results = self.play(case, std::slice::from_ref(entrant), RUNS)?.pop().unwrap_or_default();
        Ok(WinRate::from(&results))
    }

    /// The entrants that win at least `share` of the review's fights. Those far short of it drop out early.
    pub(super) fn winning_at_least(
        &self,
        share: f64,
        case: &Case,
        mut entrants: Vec<Entrant>,
    ) -> Result<Vec<Winner>, Error> {
        for (fights, allowance) in QUALIFYING_ROUNDS {
            let qualified = self.play_and_keep(case, entrants, fights, share - allowance)?;
            entrants = qualified.into_iter().map(|winner| winner.entrant).collect();
        }
        self.play_and_keep(case, entrants, RUNS, share)
    }

    fn play_and_keep(
        &self,
        case: &Case,
        entrants: Vec<Entrant>,
        fights: u64,
        min_win_rate: f64,
    ) -> Result<Vec<Winner>, Error> {
        let all_results = self.play(case, &entrants, fights)?;
        let mut winners = Vec::new();
        for (entrant, results) in entrants.into_iter().zip(&all_results) {
            if results.win_rate() >= min_win_rate {
                winners.push(Winner { entrant, rate: WinRate::from(results) });
            }
        }
        Ok(winners)
    }

    /// What the `solve` command would find.
    pub(super) fn solve(&self, case: &Case) -> Result<Solved, Error> {
        self.improve(case, Strategy::default())
    }

    /// The better of `start` and what a search makes of `start`.
    pub(super) fn improve(&self, case: &Case, start: Strategy) -> Result<Solved, Error> {
        let found = search(&case.trial, start.clone())?;
        if let Some((_, fault)) = &found.spent.fault {
            // The `solve` command always starts from auto-play.
            if start == Strategy::default() {
                self.note_fault(fault, ShownBy::Solve, self.solve_command(case));
            } else {
                self.note_fault(fault, ShownBy::Review, self.review_command());
            }
        }
        let before = self.confirm(case, Arc::new(start))?;
        let after = self.confirm(case, found.strategy)?;
        Ok(if after.rate.wins < before.rate.wins { before } else { after })
    }

    fn confirm(&self, case: &Case, strategy: Arc<Strategy>) -> Result<Solved, Error> {
        let rate = self.win_rate(case, &Entrant::unnamed(&strategy))?;
        Ok(Solved { strategy, rate })
    }

    fn note_fault(&self, fault: &Error, shown_by: ShownBy, command: Command) {
        let mut noted = self.fault.borrow_mut();
        if noted.as_ref().is_none_or(|(noted_shown_by, _)| shown_by < *noted_shown_by) {
            let text =
                format!("Some legal orders lead to a script's fault, and such fights count as lost: {}", fault.brief());
            *noted = Some((shown_by, Finding { kind: FindingKind::Fault, text, command }));
        }
    }
}

fn level_source(case: &Case) -> LevelSource {
    if case.setup.level.is_some() {
        LevelSource::Given
    } else if case.level().is_none() || !case.setup.leaves_level_open() {
        LevelSource::Party
    } else if case.trial.opening.lineup.stated_level().is_some() {
        LevelSource::Stated
    } else {
        LevelSource::Suited
    }
}
