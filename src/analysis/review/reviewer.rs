//! One review from start to end, and the ways of playing that its parts share.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;

use super::command::Command;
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

/// The fight with one party.
#[derive(Clone)]
pub(super) struct Case {
    pub(super) setup: Setup,
    pub(super) trial: Trial,
}

#[derive(Clone)]
pub(super) struct Entrant {
    /// What `--player` calls it, if a command can bring it about.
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
        Entrant { name: None, player: strategy.clone() }
    }

    pub(super) fn name(&self) -> &str {
        self.name.as_deref().unwrap_or_default()
    }
}

/// What a search found for one case, on the review's seeds.
pub(super) struct Solved {
    pub(super) strategy: Arc<Strategy>,
    pub(super) rate: WinRate,
}

/// How directly a command shows a fault; the first is the best.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Shown {
    Fight,
    Solve,
    Review,
}

pub(crate) struct Reviewer {
    pub(super) intended: Case,
    pub(super) seed: u64,
    pub(super) pack_arguments: (String, Flags),
    level_source: LevelSource,
    fault: RefCell<Option<(Shown, Finding)>>,
}

impl Case {
    fn new(game: &Game, setup: Setup, workers: &Workers) -> Result<Case, Error> {
        Ok(Case { trial: Trial::new(game, &game.opening(&setup)?, &setup.options()?, workers), setup })
    }

    pub(super) fn changed(&self, change: impl FnOnce(Setup) -> Setup) -> Result<Case, Error> {
        Case::new(&self.trial.game, change(self.setup.clone()), &self.trial.workers)
    }

    pub(super) fn level(&self) -> Option<u8> {
        self.trial.opening.level()
    }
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
        seed.checked_add(RUNS).ok_or_else(|| Error::usage("the seed is too large"))?;
        let mut intended = Case::new(game, setup, workers)?;
        intended.trial.arena()?;
        let level_source = match intended.level() {
            _ if intended.setup.level.is_some() => LevelSource::Given,
            Some(_) if intended.setup.leaves_level_open() => match intended.trial.opening.lineup.stated_level() {
                Some(_) => LevelSource::Stated,
                None => LevelSource::Suited,
            },
            _ => LevelSource::Party,
        };
        if level_source != LevelSource::Party {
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
        let (novice, expert) = (self.rate(case, &Entrant::novice())?, self.solve(case)?);
        let players = ByPlayer { novice, auto: (&auto).into(), expert: expert.rate };
        let own_level = self.level_if_it_matters()?;
        let scan = own_level.map(|level| self.scan_levels(level, &expert)).transpose()?.unwrap_or_default();
        let demands = self.demands(&expert)?;

        let mut findings = self.cheese(own_level, scan.levels.auto)?;
        findings.extend(self.unwinnable(&players, own_level.is_some(), scan.hopeless_at_top));
        findings.extend(self.trivial(&players));
        findings.extend(self.unwarned_wipe()?);
        findings.extend(self.fault.take().map(|(_, finding)| finding));
        Ok(Review {
            fight: case.setup.fight.clone(),
            title: case.trial.opening.lineup.title().to_owned(),
            level: case.level(),
            level_source: self.level_source,
            level_matters: own_level.is_some(),
            levels: scan.levels,
            players,
            rules: expert.strategy.words(),
            demands,
            findings,
            stand_ins: case.trial.arena()?.stand_ins(),
        })
    }

    /// A level that was only guessed is not held against the fight.
    fn unwinnable(
        &self,
        players: &ByPlayer<WinRate>,
        level_matters: bool,
        top: Option<(Case, WinRate)>,
    ) -> Option<Finding> {
        let is_meant = self.level_source != LevelSource::Suited || !level_matters;
        let (case, rate, reach) = match &top {
            _ if players.expert.win_rate.max(players.novice.win_rate) > SELDOM => return None,
            Some((case, rate)) => (case, rate, " at any level that it tried"),
            None if is_meant => (&self.intended, &players.expert, ""),
            None => return None,
        };
        let (rate, level) = (percent(rate.win_rate), at_level(case.level()));
        let text =
            format!("The expert finds no way to win{reach}: its best wins {rate}{level}. A better strategy may exist.");
        Some(Finding { kind: FindingKind::Unwinnable, text, command: self.solve_command(case) })
    }

    fn trivial(&self, players: &ByPlayer<WinRate>) -> Option<Finding> {
        let (novice, expert) = (players.novice.win_rate, players.expert.win_rate);
        (novice >= HALF && novice + SAME_RATE >= expert).then(|| {
            let (level, novice, expert) = (at_level(self.intended.level()), percent(novice), percent(expert));
            let text = format!("Skill does not pay{level}: the novice wins {novice}, and the expert {expert}.");
            Finding { kind: FindingKind::Trivial, text, command: self.sim_command(&self.intended, "novice") }
        })
    }

    pub(super) fn seeds(&self, count: u64) -> Range<u64> {
        self.seed..self.seed + count
    }

    pub(super) fn at_level(&self, level: u8) -> Result<Case, Error> {
        self.intended.changed(|setup| setup.level(level))
    }

    /// Plays each entrant on the first `count` seeds.
    pub(super) fn play(&self, case: &Case, entrants: &[Entrant], count: u64) -> Result<Vec<Results>, Error> {
        let players = Vec::from_iter(entrants.iter().map(|entrant| Arc::clone(&entrant.player)));
        let played = case.trial.play(&players, self.seeds(count))?;
        for (entrant, results) in entrants.iter().zip(&played) {
            match (&results.fault, &entrant.name) {
                (Some((seed, fault)), Some(name)) => {
                    self.note_fault(fault, Shown::Fight, self.fight_command(case, name, *seed))
                }
                (Some((_, fault)), None) => self.note_fault(fault, Shown::Review, self.review_command()),
                (None, _) => {}
            }
        }
        Ok(played)
    }

    pub(super) fn rate(&self, case: &Case, entrant: &Entrant) -> Result<WinRate, Error> {
        Ok((&self.play(case, std::slice::from_ref(entrant), RUNS)?.pop().unwrap_or_default()).into())
    }

    /// The entrants that win at least `share` of the review's fights. Those far short of it drop out early.
    pub(super) fn race(
        &self,
        case: &Case,
        mut entrants: Vec<Entrant>,
        share: f64,
    ) -> Result<Vec<(Entrant, WinRate)>, Error> {
        let mut left = Vec::new();
        for (count, allowance) in [(12, 0.35), (64, 0.17), (RUNS, 0.0)] {
            let rates = self.play(case, &entrants, count)?;
            left = Vec::from_iter(entrants.into_iter().zip(rates.iter().map(WinRate::from)));
            left.retain(|(_, rate)| rate.win_rate >= share - allowance);
            entrants = left.iter().map(|(entrant, _)| entrant.clone()).collect();
        }
        Ok(left)
    }

    /// What `solve` would find.
    pub(super) fn solve(&self, case: &Case) -> Result<Solved, Error> {
        self.improve(case, Strategy::default())
    }

    /// The better of `start` and what a search makes of it.
    pub(super) fn improve(&self, case: &Case, start: Strategy) -> Result<Solved, Error> {
        let found = search(&case.trial, start.clone())?;
        match &found.spent.fault {
            Some((_, fault)) if start == Strategy::default() => {
                self.note_fault(fault, Shown::Solve, self.solve_command(case))
            }
            Some((_, fault)) => self.note_fault(fault, Shown::Review, self.review_command()),
            None => {}
        }
        let confirm = |strategy| self.rate(case, &Entrant::unnamed(&strategy)).map(|rate| Solved { strategy, rate });
        let (before, after) = (confirm(Arc::new(start))?, confirm(found.strategy)?);
        Ok(if after.rate.wins < before.rate.wins { before } else { after })
    }

    fn note_fault(&self, fault: &Error, shown: Shown, command: Command) {
        let mut known = self.fault.borrow_mut();
        if known.as_ref().is_none_or(|(earlier, _)| shown < *earlier) {
            let text =
                format!("Some legal orders lead to a script's fault, and such fights count as lost: {}", fault.brief());
            *known = Some((shown, Finding { kind: FindingKind::Fault, text, command }));
        }
    }
}
