//! One review from start to end.

use std::cell::RefCell;
use std::sync::Arc;

use super::draft::{Draft, Drafter};
use super::playing::{Case, Entrant, RUNS, SAME_RATE, SELDOM, ShownBy};
use super::verdict::{Finding, FindingKind, FirstLook, LevelSource, Players, Review};
use crate::analysis::player::{
    CLEAR_LEAD, Effort, Expertise, Intended, Stopped, Strategy, Study, WinRate, rates_without_each_rule,
};
use crate::analysis::runner::Workers;
use crate::analysis::sim::{HALF, RUNS_A_LEVEL, at_level, percent};
use crate::engine::{Error, Flags, Game, Loader, Setup};
use crate::pack::Diagnostic;

/// The name of the policy that a review gives.
const POLICY_NAME: &str = "solved";
/// The command of a search that failed asks for this many times the effort.
const MORE_EFFORT: u32 = 4;

/// What a review is asked for, besides the fight.
pub(crate) struct Brief {
    /// The first of the seeds that every figure comes from.
    pub(crate) seed: u64,
    pub(crate) effort: Effort,
    /// The author's own answer, in place of the fight's `intended_policy`.
    pub(crate) policy: Option<String>,
}

impl Brief {
    pub(crate) fn from_seed(seed: u64) -> Brief {
        Brief { seed, effort: Effort::default(), policy: None }
    }
}

pub(crate) struct Reviewer {
    /// The fight at the level that it is judged at.
    pub(super) intended: Case,
    pub(super) seed: u64,
    pub(super) effort: Effort,
    pub(super) given_policy: Option<String>,
    /// The author's own answer.
    pub(super) answer: Option<Arc<Intended>>,
    /// The `PACK` and the flags that load the game, for the findings' commands.
    pub(super) pack_arguments: (String, Flags),
    level_source: LevelSource,
    /// Of the faults met so far, the first that the most direct command shows.
    pub(super) fault: RefCell<Option<(ShownBy, Finding)>>,
}

/// The best strategy that any search of a review has met, and its rate at the intended level.
pub(super) struct Best {
    pub(super) strategy: Arc<Strategy>,
    pub(super) rate: WinRate,
}

impl Reviewer {
    /// `loader` is how `game` was loaded, which the commands repeat.
    pub(crate) fn new(
        game: &Game,
        loader: &Loader,
        setup: Setup,
        brief: Brief,
        workers: &Workers,
    ) -> Result<Reviewer, Error> {
        let Brief { seed, effort, policy } = brief;
        if seed.checked_add(RUNS_A_LEVEL).is_none() {
            return Err(Error::usage("the seed is too large"));
        }
        let mut intended = Case::new(game, setup, workers)?;
        // A fight that cannot be set up is refused now, before anything is played.
        intended.trial.arena()?;
        let answer = Intended::of(&intended.trial, policy.as_deref())?;
        let level_source = level_source(&intended);
        if !matches!(level_source, LevelSource::Party | LevelSource::Saved | LevelSource::Arriving) {
            // So that the findings' commands name the level.
            intended.setup.level = intended.level();
        }
        let pack_arguments = loader.arguments();
        Ok(Reviewer {
            intended,
            seed,
            effort,
            given_policy: policy,
            answer,
            pack_arguments,
            level_source,
            fault: RefCell::default(),
        })
    }

    pub(crate) fn review(&self) -> Result<Review, Error> {
        let (first_look, study) = self.first_look()?;
        self.finish(first_look, study, &|_| ())
    }

    /// The part of the review that needs no search.
    ///
    /// # Errors
    /// When a script faults under auto-play or the author's answer, since no figure would then mean much.
    pub(crate) fn first_look(&self) -> Result<(FirstLook, Study), Error> {
        let case = &self.intended;
        let rate_or_fault = |entrant: &Entrant, who: &str| {
            let results = case.trial.play_one_player(Arc::clone(&entrant.player), self.seeds(RUNS))?;
            let Some((seed, fault)) = results.fault else { return Ok(WinRate::from(&results)) };
            let advice = match self.fight_command(case, entrant, seed).exact_line() {
                Some(line) => format!("; see it with `{line}`"),
                None => format!(" with the seed {seed}"),
            };
            Err(fault.and(Diagnostic::error(format!("{who} meets that fault{advice}"))))
        };
        let auto = rate_or_fault(&Entrant::auto(), "auto-play")?;
        let intended = self
            .answer
            .as_ref()
            .map(|answer| rate_or_fault(&Entrant::intended(answer), "the intended policy"))
            .transpose()?;
        let study = Study::of(&case.trial)?;
        let first_look = FirstLook {
            fight: case.setup.fight.clone(),
            title: case.trial.opening.lineup.title().to_owned(),
            heading: case.trial.opening.lineup.heading.clone(),
            level: case.level(),
            level_source: self.level_source,
            seen: study.behaviour(),
            intended_policy: self.answer.as_ref().map(|answer| answer.name.clone()),
            novice: self.win_rate(case, &Entrant::novice())?,
            auto,
            intended,
        };
        Ok((first_look, study))
    }

    /// What the user should know of a party that comes from a save or by a route.
    pub(crate) fn notes_on_party(&self) -> &[String] {
        &self.intended.trial.opening.notes
    }

    /// The rest of the review. `on_draft` is told of each new stage and each new finding.
    pub(crate) fn finish(
        &self,
        first_look: FirstLook,
        study: Study,
        on_draft: &dyn Fn(&Draft),
    ) -> Result<Review, Error> {
        let case = &self.intended;
        let FirstLook { novice, auto, intended, .. } = first_look;
        let mut drafter = Drafter::new(first_look, on_draft);
        drafter.begin("watching for deaths with no warning");
        drafter.add(self.unwarned_wipe()?);

        drafter.begin("searching for cheats and for a strategy");
        let answer = self.answer.as_ref().map(Intended::as_player);
        let expertise = Expertise::gain(&case.trial, study, self.effort, answer.as_ref())?;
        if let Some((_, fault)) = &expertise.found.spent.fault {
            self.note_fault(fault, ShownBy::Solve, self.solve_command(self.effort));
        }
        let strategy = Arc::clone(&expertise.found.strategy);
        let mut best = Best { rate: self.win_rate(case, &Entrant::unnamed(&strategy))?, strategy };
        if auto.wins >= best.rate.wins {
            self.consider(&mut best, &Arc::default(), &expertise)?;
        }

        drafter.draft.level_matters = Some(expertise.level.is_some());
        for cheat in &expertise.cheats {
            drafter.add([self.finding_of(cheat, expertise.needs_a_cheat)?]);
        }

        drafter.begin("finding each player's level");
        drafter.draft.levels = self.scan_levels(&expertise, &best)?;
        let levels = drafter.draft.levels.unwrap_or_default();
        drafter.begin("searching without spells, items and guarding");
        let mut demands = self.demands(&expertise, &mut best)?;

        let others = [novice, auto].into_iter().chain(intended).chain(demands.iter().map(|demand| demand.rate));
        let expert = others.fold(best.rate, |most, rate| if rate.wins > most.wins { rate } else { most });
        for demand in &mut demands {
            demand.needed = 4 * demand.rate.wins < expert.wins;
        }
        let players = Players { novice, auto, expert, intended };
        drafter.add(self.not_won(&players, &expertise, levels.expert));
        drafter.add(self.trivial(&players));

        drafter.begin("trying stalling, single orders and extras");
        self.find_cheese(&expertise, &best, levels.auto, &mut drafter)?;
        drafter.add(self.fault.take().map(|(_, fault)| fault));
        let Draft { first_look, findings, .. } = drafter.draft;
        Ok(Review {
            first_look,
            level_matters: expertise.level.is_some(),
            levels,
            players,
            stopped: expertise.found.stopped,
            strategy: best.rate,
            rules: best.strategy.words(),
            without_rule: rates_without_each_rule(&case.trial, &best.strategy, self.seeds(RUNS))?,
            policy: best.strategy.lua(POLICY_NAME),
            ban_count: best.strategy.ban_count(),
            leaves_cheats_out: !expertise.cheats.is_empty() && !expertise.needs_a_cheat,
            demands,
            findings,
            stand_ins: case.trial.arena()?.stand_ins(),
        })
    }

    /// Makes `strategy` the best, if it wins clearly more of the review's fights without a cheat.
    pub(super) fn consider(
        &self,
        best: &mut Best,
        strategy: &Arc<Strategy>,
        expertise: &Expertise,
    ) -> Result<(), Error> {
        // Auto-play needs no lead, since it is the plainest of all.
        let more_than_best = best.rate.win_rate + if strategy.has_rules() { CLEAR_LEAD } else { 0.0 };
        if more_than_best > 1.0 || *strategy == best.strategy {
            return Ok(());
        }
        let honest = Case { trial: expertise.counting_honest_wins(&self.intended.trial), ..self.intended.clone() };
        if !self.winning_at_least(more_than_best, RUNS, &honest, vec![Entrant::unnamed(strategy)])?.is_empty() {
            *best = Best {
                strategy: Arc::clone(strategy),
                rate: self.win_rate(&self.intended, &Entrant::unnamed(strategy))?,
            };
        }
        Ok(())
    }

    /// `unwinnable` if the author's own answer fails too, and otherwise `unsolved`.
    fn not_won(&self, players: &Players, expertise: &Expertise, expert_level: Option<u8>) -> Option<Finding> {
        // A level that was only guessed is not held against a fight that is won at another.
        let is_level_guessed = self.level_source == LevelSource::Suited && expert_level.is_some();
        if players.expert.win_rate >= HALF || is_level_guessed {
            return None;
        }
        let (best, level) = (percent(players.expert.win_rate), at_level(self.intended.level()));
        if let Some((answer, rate)) =
            self.answer.as_ref().zip(players.intended).filter(|_| players.expert.win_rate <= SELDOM)
        {
            let text = format!(
                "The author's own answer, `{}`, wins {}{level}, and nothing that the search found wins more than {best}.",
                answer.name,
                percent(rate.win_rate),
            );
            return Some(Finding::new(
                FindingKind::Unwinnable,
                text,
                self.sim_command(&self.intended, &Entrant::intended(answer)),
            ));
        }
        let found = &expertise.found;
        let reason = match found.stopped {
            Stopped::Budget => "it had done all the work allowed",
            Stopped::Stalled | Stopped::Solved => "nothing more that it tried did better",
        };
        let text = format!(
            "No way was found to win most fights{level}: the best wins {best}. That is no proof that there is none. \
             The search tried {} strategies made of {} orders, in {} fights, and stopped because {reason}. \
             Give it more `--effort`, or your own answer as `intended_policy` or `--policy`.",
            found.tried,
            expertise.study.menu.tactics().count(),
            found.spent.fights,
        );
        let command = self.solve_command(Effort(self.effort.0.saturating_mul(MORE_EFFORT).min(Effort::MOST)));
        Some(Finding::new(FindingKind::Unsolved, text, command))
    }

    fn trivial(&self, players: &Players) -> Option<Finding> {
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
        Some(Finding::new(FindingKind::Trivial, text, self.sim_command(&self.intended, &Entrant::novice())))
    }
}

fn level_source(case: &Case) -> LevelSource {
    if case.setup.arriving.is_some() {
        LevelSource::Arriving
    } else if case.setup.save.is_some() {
        LevelSource::Saved
    } else if case.setup.level.is_some() {
        LevelSource::Given
    } else if case.level().is_none() || !case.setup.leaves_level_open() {
        LevelSource::Party
    } else if case.trial.opening.lineup.stated_level().is_some() {
        LevelSource::Stated
    } else {
        LevelSource::Suited
    }
}
