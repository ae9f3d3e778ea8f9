//! The thread that owns the fight and writes the pack's files. It takes one request at a time, from any tab.

mod commands;
mod fights;
mod writing;

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use self::commands::VersionedCommand;
use self::fights::{OwnFight, Visit};
use super::choice::Choice;
use super::watch::Watch;
use super::{Options, Shared, Snapshot, lock, routes, view};
use crate::engine::{Difference, Error, Game, Loader};
use crate::pack::schema::MANIFEST;
use crate::script::Cancel;
use crate::session::{Replayed, Session, narration};
use crate::studio::edit::{Author, Editor, Versions};

/// An editor saves in several steps, so a reload waits this long after the first.
const SETTLING: Duration = Duration::from_millis(25);

pub(super) enum Message {
    /// A command from the page, and the channel for its reply's JSON.
    Command(Box<VersionedCommand>, Sender<String>),
    /// A file of the pack has changed on disk.
    Saved,
    /// A pack's folder itself has gone or come.
    FolderReplaced,
}

pub(super) struct Workbench {
    shared: Arc<Shared>,
    loader: Loader,
    watch: notify::Result<Watch>,
    editor: Editor,
    versions: Versions,
    cancel: Cancel,
    /// The pack as it last loaded, and how many times it has.
    game: Option<Game>,
    loads: u64,
    /// Whether `game` is what the files now say.
    is_loaded: bool,
    /// Why the files as they are now are not those of the fight.
    problem: Option<Error>,
    own: OwnFight,
    /// The own fights that a new start has replaced, the latest last. Undo brings them back.
    replaced: Vec<OwnFight>,
    visit: Option<Visit>,
    /// How many fights have begun, or been played again under other files.
    openings: u64,
    /// How the last reload or replay went.
    replayed: Value,
    /// Why a reload has started the user's own fight again.
    notice: Option<String>,
    version: u64,
}

impl Workbench {
    pub(super) fn open(shared: Arc<Shared>, Options { loader, setup, seed }: Options) -> Result<Self, Error> {
        let choice = Choice { fight: setup.fight, level: setup.level, seed: seed.to_string(), ..Choice::default() };
        let mut workbench = Workbench {
            watch: Watch::new(&loader, shared.workbench.clone()),
            shared,
            loader,
            editor: Editor::default(),
            versions: Versions::default(),
            cancel: Cancel::default(),
            game: None,
            loads: 0,
            is_loaded: false,
            problem: None,
            own: OwnFight { choice, ..OwnFight::default() },
            replaced: Vec::new(),
            visit: None,
            openings: 0,
            replayed: Value::Null,
            notice: None,
            version: 0,
        };
        workbench.reload(Author::Outside);
        let can_be_mended = workbench.loader.folder().is_some_and(|folder| folder.join(MANIFEST).exists());
        if let Some(problem) = workbench.problem.take_if(|problem| problem.is_usage || !can_be_mended) {
            return Err(problem);
        }
        workbench.publish();
        Ok(workbench)
    }

    pub(super) fn run(mut self, messages: &Receiver<Message>) {
        let mut reload_at: Option<Instant> = None;
        loop {
            if reload_at.take_if(|due| *due <= Instant::now()).is_some() && self.reload(Author::Outside) {
                self.publish();
            }
            let wait = reload_at.map_or(Duration::MAX, |due| due.saturating_duration_since(Instant::now()));
            match messages.recv_timeout(wait) {
                Ok(Message::Saved) => _ = reload_at.get_or_insert(Instant::now() + SETTLING),
                Ok(Message::FolderReplaced) => {
                    if let Ok(watch) = &mut self.watch {
                        watch.renew();
                    }
                    reload_at.get_or_insert(Instant::now() + SETTLING);
                }
                Ok(Message::Command(command, reply)) => _ = reply.send(self.answer(*command)),
                Err(_) => {}
            }
        }
    }

    /// `{answer}` or `{error}`, with the `state` if the command was one that changes it.
    fn answer(&mut self, command: VersionedCommand) -> String {
        let is_read_only = command.is_read_only();
        *lock(&self.shared.stoppable) = Some(Arc::clone(&self.cancel));
        let outcome = routes::outcome(self.carry_out(command)).to_string();
        *lock(&self.shared.stoppable) = None;
        self.cancel.store(false, Ordering::Relaxed);
        if is_read_only {
            return outcome;
        }
        self.publish();
        // The state is JSON text already, so it is put in front of the outcome's fields as text.
        let fields_and_closing_brace = &outcome[1..];
        format!("{{\"state\":{},{fields_and_closing_brace}", lock(&self.shared.snapshot).state)
    }

    fn game(&self) -> Result<Game, Error> {
        self.game.clone().ok_or_else(|| Error::usage("the pack has not loaded"))
    }

    /// Loads the pack, and plays the fight again under it. `false` if nothing has changed. `author` made the changes.
    fn reload(&mut self, author: Author) -> bool {
        let loaded = self.loader.load();
        if loaded.as_ref().is_ok_and(|new| self.game.as_ref().is_some_and(|old| old.has_same_files(new)))
            && self.problem.is_none()
        {
            return false;
        }
        self.replayed = Value::Null;
        self.is_loaded = loaded.is_ok();
        let followed = loaded.and_then(|game| {
            self.versions.note(&game, author);
            self.game = Some(game);
            self.loads += 1;
            self.follow_files()
        });
        self.problem = followed.err();
        true
    }

    /// `first` is the number of the first event that differs.
    fn note_replayed(&mut self, cause: &str, replayed: &Replayed, first: Option<usize>) {
        let roster = self.session().ok().as_deref().map(Session::roster).unwrap_or_default();
        let lines = narration::departures(roster, replayed);
        let recorded = replayed.recorded.as_ref().map(
            |recorded| json!({ "note": recorded.note(), "log": narration::sentences(Vec::new(), &recorded.events) }),
        );
        let round = replayed.difference.as_ref().map(Difference::round);
        self.replayed = json!({ "cause": cause, "lines": lines, "first": first, "round": round, "recorded": recorded });
    }

    fn publish(&mut self) {
        self.version += 1;
        let recording = self.session().ok().and_then(|session| session.timeline_recording()).map(Arc::new);
        let fight = self.session().ok().map(|session| {
            let rounds = session.round_summaries()?;
            view::fight(session, &rounds)
        });
        let fight = fight.transpose();
        let has_been_played = self.session().is_ok_and(|session| session.has_been_played());
        let can_undo = has_been_played || (self.visit.is_none() && !self.replaced.is_empty());
        let state = json!({
            "version": self.version,
            "loads": self.loads,
            "openings": self.openings,
            "label": self.loader.arguments().0,
            "writable": self.loader.folder().is_some(),
            "unwatched": self.watch.as_ref().err().map(ToString::to_string),
            "undoable": self.editor.undoable(),
            "pack": self.game.as_ref().map(view::pack),
            "is_loaded": self.is_loaded,
            "problem": self.problem.as_ref().or(fight.as_ref().err()).map(view::fault),
            "choice": self.own.choice,
            "guessed_level": self.own.guessed_level,
            "origin": self.visit.as_ref().map(|visit| &visit.origin),
            "can_undo": can_undo,
            "replayed": self.replayed,
            "notice": self.notice,
            "fight": fight.as_ref().ok(),
        });
        *lock(&self.shared.snapshot) = Arc::new(Snapshot {
            version: self.version,
            state: state.to_string(),
            loader: self.loader.clone(),
            game: self.game.clone(),
            recording,
        });
        self.shared.changed.notify_all();
    }
}
