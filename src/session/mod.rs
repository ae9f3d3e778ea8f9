//! One session over any game: a typed request goes in, and data comes out. It prints nothing.
//!
//! ```text
//! Start { fight: "twins" }              -> the opening events; awaiting vahn
//! Order { action: { "spirit": true } }  -> awaiting noa
//! Undo {}                               -> awaiting vahn
//! ```
//!
//! A request happens whole or not at all, and each one that changes the fight is one step of undo.

mod between_fights;
mod campaign;
mod debugger;
mod display;
mod export;
mod hand_over;
mod json;
mod menu;
pub(crate) mod narration;
mod odds;
mod opening;
mod play;
mod replays;
mod reply;
mod request;
mod rounds;
mod schema;
mod server;
mod status;
mod suspend;
mod testing;
mod time;
mod timeline;
mod transcribe;
mod why;

use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::Ordering;

pub use between_fights::{Encounter, Party};
pub use debugger::{Breakpoint, LineRun, Stack, Trace};
pub(crate) use display::test_results;
pub(crate) use hand_over::{PolicyOrPlayer, player_sharing};
pub(crate) use json::MAX_REQUEST_BYTES;
pub use menu::MenuEntry;
pub use odds::{Odds, Simulation};
pub use reply::{Answer, Position, Recorded, Replayed, Reply, Written};
pub use request::{Load, Muster, Request, Sim, Span, Start};
pub(crate) use rounds::Recording;
pub use rounds::{RoundSummaries, TimelinePoint};
pub(crate) use schema::protocol_schema;
use serde_json::Value;
pub use server::Server;
pub use status::Status;
pub use testing::TestResult;
pub use why::{Citation, CitedPart, Explanation, HitExplanation};

use self::between_fights::Interlude;
use self::debugger::{Debugger, Retry};
use self::opening::OpenFight;
use crate::analysis::player::Expert;
pub use crate::analysis::player::Hint;
pub use crate::battle::{Area, MapDetails, MapMark, OrderDetails};
pub use crate::engine::{ActorStatus, Card, Countdown, Difference, Fact, Kind, Row};
use crate::engine::{ArenaOptions, Error, Fight, Game, Loader, LuaDriver, Participant, Setup, Sources};
use crate::games;
use crate::script::{Cancel, Console};
pub use crate::script::{Frame, Variable};

/// The loaded packs and at most one fight, driven by [`Request`]s. It stays on its thread.
///
/// ```
/// use bosswright::session::{Answer, Request, Session, Start};
///
/// let mut session = Session::new(bosswright::Loader::new("retail"))?;
/// session.request(Request::Start(Start::new("Gimard"))).answer?;
/// let Answer::Odds(odds) = session.request(Request::Odds { futures: Some(20) }).answer? else { unreachable!() };
/// assert_eq!(odds.wins, 20);
/// # Ok::<(), bosswright::Error>(())
/// ```
pub struct Session {
    /// Where the packs come from, unless a replay brought them.
    loader: Option<Loader>,
    game: Game,
    pub(crate) defaults: Defaults,
    cancel: Cancel,
    /// Made when a request first runs Lua.
    console: Option<(Rc<LuaDriver>, Console)>,
    open: Option<OpenFight>,
    /// The party since the last fight, once a request has looked at it. It ends when the fight next changes.
    interlude: Option<Interlude>,
    /// How many requests have used or rolled something between fights, so that each has dice of its own.
    rolls_between_fights: u64,
    /// Keeps the strategy that hints come from.
    expert: Expert,
    debugger: Debugger,
    /// How many of the fight's events the replies so far have given.
    events_told: usize,
    /// What the request in hand adds to its reply.
    remarks: Remarks,
}

/// What a `start` request leaves out, and how faults are met.
#[derive(Clone)]
pub(crate) struct Defaults {
    pub(crate) setup: Setup,
    pub(crate) seed: u64,
    /// The save that a fight starts from, and whether its party rests first.
    pub(crate) save: Option<(PathBuf, bool)>,
    /// When a script faults, drop the scripts and play on.
    pub(crate) play_on: bool,
    /// The refusal of a request that needs a fight before one has begun. Each front end words its own way out.
    pub(crate) no_fight: &'static str,
    /// The refusal of a request to play on when the fight is over.
    pub(crate) fight_over: &'static str,
}

impl Default for Defaults {
    fn default() -> Defaults {
        Defaults {
            setup: Setup::default(),
            seed: 1,
            save: None,
            play_on: false,
            no_fight: "no fight has begun; send `start` first",
            fight_over: "the fight is over",
        }
    }
}

#[derive(Default)]
struct Remarks {
    changed: bool,
    notes: Vec<String>,
    printed: Vec<String>,
    fault: Option<Error>,
}

impl Session {
    /// Loads the packs, and keeps `loader` for [`Request::Reload`].
    ///
    /// # Errors
    /// With every fault found in the packs.
    pub fn new(loader: Loader) -> Result<Session, Error> {
        Ok(Session::over(loader.load()?, Some(loader)))
    }

    /// A session with no packs of its own, for a replay to bring some.
    pub(crate) fn without_packs() -> Result<Session, Error> {
        let sources = Sources { main: None, with: Vec::new(), sets: Vec::new(), catalog: None, build: games::build };
        Ok(Session::over(sources.into_game()?, None))
    }

    fn over(game: Game, loader: Option<Loader>) -> Session {
        Session {
            loader,
            game,
            defaults: Defaults::default(),
            cancel: Cancel::default(),
            console: None,
            open: None,
            interlude: None,
            rolls_between_fights: 0,
            expert: Expert::new(None),
            debugger: Debugger::default(),
            events_told: 0,
            remarks: Remarks::default(),
        }
    }

    /// Carries out one request.
    pub fn request(&mut self, request: Request) -> Reply {
        self.cancel.store(false, Ordering::Relaxed);
        let answer = self.answer(request);
        self.reply(answer)
    }

    fn answer(&mut self, request: Request) -> Result<Answer, Error> {
        match request {
            Request::Load(load) => self.load(load),
            Request::Start(start) => self.start(start),
            Request::Order { actor, action, hold } => {
                self.play_to_breakpoint(|session| session.order(actor, &action, hold))
            }
            Request::Auto { hold } => self.play_to_breakpoint(|session| session.auto(hold)),
            Request::Step { count } => self.play_to_breakpoint(|session| session.step(at_least_one(count, 1)?)),
            Request::Next {} => self.play_to_breakpoint(Session::next),
            Request::Round { count } => self.play_to_breakpoint(|session| session.round(at_least_one(count, 1)?)),
            Request::Until { lua } => self.play_to_breakpoint(|session| session.until(&lua)),
            Request::Play {} => self.play_to_breakpoint(Session::play),
            Request::HandOver { player, span } => self.hand_over(&player, span),
            Request::Eval { lua } => self.change(|session| session.evaluate(&lua).map(Answer::Values)),
            Request::Reseed { seed } => self.change(|session| session.reseed(seed)),
            Request::Undo { count } => self.undo(at_least_one(count, 1)? as usize),
            Request::Rewind { round } => self.rewind(round),
            Request::Seek { key } => self.seek(&key),
            Request::Reload {} => self.reload(),
            Request::Party(muster) => self.muster(muster).map(Answer::Party),
            Request::Use { actor, action, campaign } => self.use_order(&actor, action, campaign).map(Answer::Party),
            Request::Equip { actor, gear, off, campaign } => {
                self.equip(&actor, &gear, off, campaign).map(Answer::Party)
            }
            Request::Encounter { scene, seed, campaign } => {
                self.encounter(&scene, seed, campaign).map(Answer::Encounter)
            }
            Request::Orders { actor, all } => self.orders(actor, all).map(Answer::Orders),
            Request::Menu { actor } => self.menu(actor).map(Answer::Menu),
            Request::State {} => Ok(Answer::Actors(self.fight()?.actors())),
            Request::Status {} => self.look(Retry::Status, Status::of).map(Answer::Status),
            Request::Why { actor, hit, event } => {
                why::explain(self.fight()?, actor.as_deref(), hit, event).map(Answer::Why)
            }
            Request::Odds { futures } => {
                let fight = self.unfinished_fight()?;
                let futures = at_least_one(futures, odds::DEFAULT_FUTURES)?;
                Odds::of(fight, futures).map(Answer::Odds)
            }
            Request::Hint {} => {
                let hero = self.actor_or_awaited(None)?;
                let expert = self.expert.clone();
                expert.hint(self.fight()?, &hero).map(Answer::Hint)
            }
            Request::PreviewOrder { action } => self.preview_order(&action).map(Answer::Entry),
            Request::Timeline {} => self.round_summaries().map(Answer::Timeline),
            Request::Log { round } => {
                let is_wanted = |event: &Value| round.is_none_or(|round| event["round"] == round);
                Ok(Answer::Log(self.fight()?.events_with_hud(0).into_iter().filter(is_wanted).collect()))
            }
            Request::History {} => Ok(Answer::History(export::history(self.fight()?))),
            Request::Stack {} => self.stack().map(Answer::Stack),
            Request::Trace { file, line, lua } => self.trace(&file, line, lua).map(Answer::Trace),
            Request::Break { file, line, condition, clear } => self.edit_breakpoints((file, line), condition, clear),
            Request::List { kind } => Ok(Answer::List(self.game.list(kind))),
            Request::Fights {} => Ok(Answer::Fights(self.game.list_fights())),
            Request::Show { key, level } => self.game.show(&key, level).map(Answer::Show),
            Request::Sim(sim) => self.simulate(sim).map(Answer::Sim),
            Request::Review { fight, level, seed } => self.review(fight, level, seed).map(Answer::Review),
            Request::Test { filter } => self.run_tests(filter.as_deref()).map(Answer::Tests),
            Request::Record { file } => self.record(file).map(Answer::Written),
            Request::Open { file, round } => self.open_replay(&file, round).map(Answer::Replayed),
            Request::Save { file } => self.save(file).map(Answer::Written),
            Request::Campaign {} => Ok(Answer::Campaign(self.present_campaign()?.to_data())),
            Request::Suspend { file } => self.suspend(file),
            Request::Resume { suspended, file } => self.resume(suspended, file).map(Answer::Replayed),
            Request::ExportTest { file } => self.export_test(file).map(Answer::Written),
            Request::OpenTest { name } => self.open_test(&name).map(|result| Answer::Tests(vec![result])),
        }
    }

    fn orders(&mut self, actor: Option<String>, with_unavailable: bool) -> Result<Vec<Value>, Error> {
        let actor = self.actor_or_awaited(actor)?;
        self.look(Retry::ListOrders { actor: actor.clone() }, |fight| {
            let mut orders = fight.orders(&actor)?;
            if with_unavailable {
                orders.extend(fight.unavailable_orders(&actor)?);
            }
            Ok(orders)
        })
    }

    fn load(&mut self, load: Load) -> Result<Answer, Error> {
        let loaded = Session::new(load.loader())?;
        *self = Session { defaults: self.defaults.clone(), cancel: Arc::clone(&self.cancel), ..loaded };
        self.note_load();
        Ok(Answer::Done)
    }

    fn note_load(&mut self) {
        self.remarks.changed = true;
        self.remarks.notes.extend(self.game.world().warnings.iter().map(ToString::to_string));
    }

    fn reply(&mut self, answer: Result<Answer, Error>) -> Reply {
        let Remarks { changed, notes, printed, fault } = std::mem::take(&mut self.remarks);
        let position = self.position();
        let mut events = Vec::new();
        let mut debug_output = Vec::new();
        if let Some(OpenFight { fight, .. }) = &mut self.open {
            debug_output = fight.take_debug_output();
            if fight.arena.options().explaining {
                events = fight.events_with_hud(self.events_told);
            }
        }
        self.events_told = position.as_ref().map_or(0, |position| position.events);
        Reply { answer, events, position, changed, notes, printed, debug_output, fault }
    }

    /// Where the fight stands, once one has begun.
    pub fn position(&self) -> Option<Position> {
        let fight = &self.open.as_ref()?.fight;
        Some(Position {
            round: fight.round(),
            turn: fight.mark().moment.step,
            awaiting: fight.awaiting(),
            outcome: fight.outcome(),
            events: fight.event_count_with_hud(),
        })
    }

    pub(crate) fn game(&self) -> &Game {
        &self.game
    }

    /// Everyone who has been in the fight.
    pub(crate) fn roster(&self) -> Vec<Participant> {
        self.open.as_ref().map(|open| open.fight.roster()).unwrap_or_default()
    }

    /// Raising this flag from any thread ends the request in hand with an error. The next request lowers it.
    pub(crate) fn cancel_flag(&self) -> &Cancel {
        &self.cancel
    }

    fn stop_if_cancelled(&self) -> Result<(), Error> {
        if self.cancel.load(Ordering::Relaxed) { Err(Error::usage("interrupted")) } else { Ok(()) }
    }

    fn options(&self) -> ArenaOptions {
        ArenaOptions { explaining: true, cancel: Arc::clone(&self.cancel), ..ArenaOptions::default() }
    }

    /// The refusal that a request to play would get, because no fight has begun or it is over.
    pub(crate) fn why_not_playing(&self) -> Option<Error> {
        let Some(open) = &self.open else { return Some(Error::usage(self.defaults.no_fight)) };
        open.fight.outcome().map(|_| Error::usage(self.defaults.fight_over))
    }

    fn open(&mut self) -> Result<&mut OpenFight, Error> {
        self.open.as_mut().ok_or_else(|| Error::usage(self.defaults.no_fight))
    }

    fn fight(&mut self) -> Result<&mut Fight, Error> {
        Ok(&mut self.open()?.fight)
    }

    fn unfinished_fight(&mut self) -> Result<&mut Fight, Error> {
        match self.why_not_playing() {
            Some(refusal) => Err(refusal),
            None => self.fight(),
        }
    }

    fn actor_or_awaited(&mut self, actor: Option<String>) -> Result<String, Error> {
        match actor {
            Some(actor) => Ok(actor),
            None => self.unfinished_fight()?.awaiting().ok_or_else(|| Error::usage("no order is awaited")),
        }
    }
}

fn at_least_one(count: Option<u32>, default: u32) -> Result<u32, Error> {
    match count {
        Some(0) => Err(Error::usage("expected a number from 1 up")),
        Some(count) => Ok(count),
        None => Ok(default),
    }
}
