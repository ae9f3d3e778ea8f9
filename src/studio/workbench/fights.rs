//! The user's own fight, and the one that they visit beside it: a replay, a test or an example from a report.
//!
//! The own fight waits untouched during a visit. It catches up with the pack's files when it is shown again.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Workbench;
use crate::analysis::runner::Workers;
use crate::battle::Outcome;
use crate::engine::route::Style;
use crate::engine::{Error, Game, Replay, path_of_set};
use crate::session::{Answer, Request, Session, Span, Start};
use crate::studio::choice::Choice;
use crate::studio::reports::playtest_of;
use crate::studio::view;
use crate::text::listed;

/// How many seeds are tried for a win: as many as a review plays.
const SEEDS_FOR_A_WIN: u64 = 400;
/// How many earlier fights Undo can bring back.
const MAX_REPLACED: usize = 40;

/// The fight that the user chose.
#[derive(Default)]
pub(super) struct OwnFight {
    pub(super) choice: Choice,
    /// The level that suited `choice` when it began. Edits would move the guess, and so hide what they change.
    pub(super) guessed_level: Option<u8>,
    pub(super) session: Option<Session>,
    /// The count of loads at which the session last had the pack's files.
    pub(super) loads: u64,
    /// How its last reload went, which is put aside during a visit.
    pub(super) replayed: Value,
}

pub(super) struct Visit {
    session: Session,
    pub(super) origin: Origin,
}

/// Where a visited fight came from.
#[derive(Default, Serialize)]
pub(super) struct Origin {
    words: String,
    /// The sliders that had moved when it began, as `--set` takes them.
    sets: Vec<String>,
    /// It is a replay, still under the packs that it carries.
    has_own_packs: bool,
    /// Who gave the orders of an example.
    player: Option<String>,
    /// How things stood as it began, if the page is to show it from its first event.
    plays_back_from: Option<Value>,
    /// Why the test that it is from has failed.
    failure: Option<String>,
    /// That test's name, for as long as the fight is as the test left it.
    #[serde(skip)]
    test: Option<String>,
}

/// One of the fights that a report counted.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Example {
    /// What the page calls it.
    words: String,
    choice: Choice,
    player: String,
    /// Take the first seed from the choice's own that wins, if any does.
    first_win: bool,
}

/// One of the fights that a playtest counted.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RouteExample {
    route: String,
    style: Style,
    /// As in a [`Choice`].
    sets: Vec<String>,
    run: u64,
    fight: u64,
}

impl Origin {
    pub(super) fn has_sliders(&self) -> bool {
        !self.sets.is_empty()
    }
}

impl Visit {
    pub(super) fn forget_set(&mut self, path: &str) {
        self.origin.sets.retain(|set| path_of_set(set) != path);
        self.session.forget_recorded_set(path);
    }
}

impl Workbench {
    /// The fight that the page shows.
    pub(super) fn session(&mut self) -> Result<&mut Session, Error> {
        let session = match &mut self.visit {
            Some(visit) => &mut visit.session,
            None => self.own.session.as_mut().ok_or_else(|| Error::usage("no fight has begun"))?,
        };
        // The pack may have been copied since the session began.
        session.set_loader(self.loader.clone());
        Ok(session)
    }

    fn new_session(&self, game: Game) -> Session {
        Session::sharing(game, self.loader.clone(), Arc::clone(&self.cancel), self.shared.playing_expert.clone())
    }

    fn begin(&self, choice: &Choice, seed: u64) -> Result<Session, Error> {
        let mut session = self.new_session(self.game()?.with_sets(&choice.sets)?);
        session.defaults.setup = choice.setup(&self.shared)?;
        session.defaults.seed = seed;
        session.request(Request::Start(Start::new(&choice.fight))).answer?;
        Ok(session)
    }

    /// Notes that the page now shows another fight.
    fn note_opening(&mut self) {
        self.replayed = Value::Null;
        self.notice = None;
        self.openings += 1;
        // If it was only the old fight that the files could not play, the problem is gone.
        if self.is_loaded {
            self.problem = None;
        }
    }

    /// During a visit, the unchanged choice means the user's own fight as they left it. So does a return to a fight
    /// that they had left for another.
    pub(super) fn choose(&mut self, choice: Choice) -> Result<(), Error> {
        let choice = Choice { sets: Vec::new(), ..choice };
        if self.visit.is_some() && choice == self.own.choice {
            self.leave_visit();
            return Ok(());
        }
        let latest = self.replaced.iter().rposition(|earlier| earlier.choice.fight == choice.fight);
        match latest.filter(|place| choice.fight != self.own.choice.fight && self.replaced[*place].choice == choice) {
            Some(place) => {
                let earlier = self.replaced.remove(place);
                let left = std::mem::replace(&mut self.own, earlier);
                self.keep_for_undo(left);
                self.leave_visit();
                Ok(())
            }
            None => self.start(choice),
        }
    }

    fn start(&mut self, choice: Choice) -> Result<(), Error> {
        let earlier_guess = if choice.fight == self.own.choice.fight { self.own.guessed_level } else { None };
        let session =
            self.begin(&Choice { level: choice.level.or(earlier_guess), ..choice.clone() }, choice.seed()?)?;
        let (level, stated_level) = session.levels();
        let is_guess = choice.setup(&self.shared)?.leaves_level_open() && stated_level.is_none();
        let guessed_level = if is_guess { level } else { None };
        let started =
            OwnFight { choice, guessed_level, session: Some(session), loads: self.loads, replayed: Value::Null };
        let ended = std::mem::replace(&mut self.own, started);
        let is_worth_keeping = |session: &Session| session.has_been_played() || ended.choice != self.own.choice;
        if ended.session.as_ref().is_some_and(is_worth_keeping) {
            self.keep_for_undo(ended);
        }
        self.visit = None;
        self.note_opening();
        Ok(())
    }

    /// When too many are kept, one that was never played goes first.
    fn keep_for_undo(&mut self, ended: OwnFight) {
        if self.replaced.len() >= MAX_REPLACED {
            let is_unplayed = |fight: &OwnFight| !fight.session.as_ref().is_some_and(Session::has_been_played);
            self.replaced.remove(self.replaced.iter().position(is_unplayed).unwrap_or(0));
        }
        self.replaced.push(ended);
    }

    pub(super) fn leave_visit(&mut self) {
        self.visit = None;
        self.note_opening();
        self.replayed = self.own.replayed.take();
        if self.own.loads != self.loads
            && let Err(problem) = self.follow_files()
        {
            self.problem.get_or_insert(problem);
        }
    }

    /// Carries out a request that changes the fight. With nothing else to undo, `Undo` takes back the fight's start.
    pub(super) fn play(&mut self, request: Request) -> Result<(), Error> {
        let undoes_start =
            matches!(request, Request::Undo { .. }) && self.visit.is_none() && !self.session()?.has_been_played();
        if let Some(replaced) = self.replaced.pop_if(|_| undoes_start) {
            self.own = replaced;
            self.leave_visit();
            return Ok(());
        }
        let is_only_a_look = matches!(request, Request::Seek { .. });
        self.session()?.request(request).answer?;
        self.replayed = Value::Null;
        if let Some(visit) = self.visit.as_mut().filter(|_| !is_only_a_look) {
            visit.origin.test = None;
        }
        Ok(())
    }

    fn visit(&mut self, session: Session, origin: Origin) {
        if self.visit.is_none() {
            self.own.replayed = self.replayed.take();
        }
        self.visit = Some(Visit { session, origin });
        self.note_opening();
    }

    pub(super) fn open_replay(&mut self, name: &str, text: &str) -> Result<(), Error> {
        let mut session = self.new_session(self.game()?);
        let replayed = session.play_replay(&Replay::parse(text, name)?, None)?;
        // A replay that can only be watched opens no fight.
        if session.position().is_some() {
            self.visit(
                session,
                Origin { words: format!("the replay {name}"), has_own_packs: true, ..Origin::default() },
            );
        }
        self.note_replayed("replay", &replayed, None);
        Ok(())
    }

    pub(super) fn open_test(&mut self, name: &str) -> Result<(), Error> {
        let mut session = self.new_session(self.game()?);
        let failure = match session.request(Request::OpenTest { name: name.to_owned() }).answer? {
            Answer::Tests(results) => results.into_iter().find_map(|result| result.error),
            _ => None,
        };
        let origin = Origin {
            words: format!("the test \"{name}\""),
            failure: failure.map(|failure| failure.to_string()),
            test: Some(name.to_owned()),
            ..Origin::default()
        };
        self.visit(session, origin);
        Ok(())
    }

    pub(super) fn show(&mut self, Example { words, choice, player, first_win }: Example) -> Result<(), Error> {
        let mut seed = choice.seed()?;
        if first_win {
            let mut scenario = choice.scenario(&self.shared, &self.game()?, &player)?;
            scenario.options.cancel = Arc::clone(&self.cancel);
            let arena = scenario.arena()?;
            let mut seeds = seed..seed.saturating_add(SEEDS_FOR_A_WIN);
            seed = seeds.find(|seed| matches!(arena.start(*seed).play(), Ok(Outcome::Victory))).unwrap_or(seed);
        }
        let session = self.begin(&choice, seed)?;
        let origin = Origin { words, sets: choice.sets, player: Some(player.clone()), ..Origin::default() };
        self.play_back(session, origin, Request::HandOver { player, span: Span::Fight })
    }

    pub(super) fn show_from_route(&mut self, example: RouteExample) -> Result<(), Error> {
        let RouteExample { route, style, sets, run, fight } = example;
        let game = self.game()?.with_sets(&sets)?;
        let met = playtest_of(&game, &self.loader, &route, style, &Workers::default())?.met_fight(run, fight)?;
        let player = met.options.policy.as_ref().map_or("auto".to_owned(), |name| format!("policy:{name}"));
        let mut session = self.new_session(game);
        session.open_met_fight(met.opening, met.options, met.seed)?;
        self.play_back(
            session,
            Origin { words: met.words, sets, player: Some(player), ..Origin::default() },
            Request::Play {},
        )
    }

    /// Visits a fight that has just begun, and plays it to its end with `request`.
    fn play_back(&mut self, mut session: Session, origin: Origin, request: Request) -> Result<(), Error> {
        let is_over = session.why_not_playing().is_some();
        let plays_back_from = Some(view::status(&mut session)?);
        self.visit(session, Origin { plays_back_from, ..origin });
        if is_over { Ok(()) } else { self.play(request) }
    }

    /// Plays the shown fight again under the files that were loaded last. A test's fight is the test's to give.
    pub(super) fn follow_files(&mut self) -> Result<(), Error> {
        let game = self.game()?;
        if let Some(test) = self.visit.as_ref().and_then(|visit| visit.origin.test.clone())
            && self.open_test(&test).is_ok()
        {
            return Ok(());
        }
        if self.visit.is_none() && self.own.session.is_none() {
            return self.start_first(&game);
        }
        if self.visit.is_none()
            && let Some((fitted, dropped)) = self.own.choice.fitted_to(&self.shared, &game)
        {
            self.start(fitted)?;
            let dropped = listed(dropped, "and");
            self.notice =
                Some(format!("The party can no longer have {dropped}, so the fight has started again without."));
            return Ok(());
        }
        let sets = self.visit.as_ref().map(|visit| visit.origin.sets.clone()).unwrap_or_default();
        self.notice = None;
        let session = self.session()?;
        let events_before = view::events(session);
        let answer = session.replay_under(game.with_sets(&sets)?)?;
        let (level, stated_level) = session.levels();
        if let Answer::Replayed(replayed) = answer {
            let first = view::first_difference(&events_before, &view::events(session));
            self.note_replayed("reload", &replayed, first);
        }
        self.openings += 1;
        if let Some(Visit { origin, .. }) = &mut self.visit {
            origin.has_own_packs = false;
            origin.plays_back_from = None;
            return Ok(());
        }
        self.own.loads = self.loads;
        if stated_level.is_some() && self.own.choice.setup(&self.shared)?.leaves_level_open() {
            self.own.guessed_level = None;
            // The old orders were those of another party.
            if stated_level != level {
                self.start(self.own.choice.clone())?;
            }
        }
        Ok(())
    }

    /// Begins the fight that the command line named, or else the pack's first.
    fn start_first(&mut self, game: &Game) -> Result<(), Error> {
        if self.own.choice.fight.is_empty() {
            let Some(first) = game.list_fights().into_iter().next() else { return Ok(()) };
            self.own.choice.fight = first.key;
        }
        self.start(self.own.choice.clone())
    }
}
