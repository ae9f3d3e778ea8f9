//! The thread that owns the fight and writes the pack's files. It takes one request at a time, from any tab.

mod commands;

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use notify::RecommendedWatcher;
use serde::Serialize;
use serde_json::{Value, json};

use self::commands::VersionedCommand;
use super::choice::Choice;
use super::{Options, Shared, Snapshot, lock, routes, view, watch};
use crate::engine::{Error, Game, Loader};
use crate::pack::schema::MANIFEST;
use crate::script::Cancel;
use crate::session::{Answer, Recording, Replayed, Session, narration};
use crate::studio::edit::Editor;

/// An editor saves in several steps, so a reload waits this long after the first.
const SETTLING: Duration = Duration::from_millis(25);

pub(super) enum Message {
    /// A command from the page, and the channel for its reply's JSON.
    Command(Box<VersionedCommand>, Sender<String>),
    /// A file of the pack has changed on disk.
    Saved,
}

/// Where a fight came from, when the user did not choose it.
#[derive(Serialize)]
struct Origin {
    words: String,
    /// The sliders that had moved when it began, as `--set` takes them.
    sets: Vec<String>,
    /// It is a replay, still under the packs that it carries.
    has_own_packs: bool,
}

impl Origin {
    fn new(words: String) -> Origin {
        Origin { words, sets: Vec::new(), has_own_packs: false }
    }
}

pub(super) struct Workbench {
    shared: Arc<Shared>,
    loader: Loader,
    watcher: notify::Result<RecommendedWatcher>,
    editor: Editor,
    cancel: Cancel,
    /// The pack as it last loaded, and how many times it has.
    game: Option<Game>,
    loads: u64,
    /// Why the files as they are now are not those of the fight.
    problem: Option<Error>,
    choice: Choice,
    /// The level that suited `choice` when it began. Edits would move the guess, and so hide what they change.
    guessed_level: Option<u8>,
    session: Option<Session>,
    /// Where the fight came from, if not from `choice`.
    origin: Option<Origin>,
    recording: Option<Arc<Recording>>,
    /// How many fights have begun, or been played again under other files.
    openings: u64,
    /// How the last reload or replay went.
    replayed: Value,
    version: u64,
}

impl Workbench {
    pub(super) fn open(shared: Arc<Shared>, Options { loader, setup, seed }: Options) -> Result<Self, Error> {
        let mut workbench = Workbench {
            watcher: watch::watch(&loader, shared.workbench.clone()),
            choice: Choice { fight: setup.fight, level: setup.level, seed: seed.to_string(), ..Choice::default() },
            shared,
            loader,
            editor: Editor::default(),
            cancel: Cancel::default(),
            game: None,
            loads: 0,
            problem: None,
            guessed_level: None,
            session: None,
            origin: None,
            recording: None,
            openings: 0,
            replayed: Value::Null,
            version: 0,
        };
        workbench.reload();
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
            if reload_at.take_if(|due| *due <= Instant::now()).is_some() && self.reload() {
                self.publish();
            }
            let wait = reload_at.map_or(Duration::MAX, |due| due.saturating_duration_since(Instant::now()));
            match messages.recv_timeout(wait) {
                Ok(Message::Saved) => _ = reload_at.get_or_insert(Instant::now() + SETTLING),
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

    /// Loads the pack, and plays the fight again under it. `false` if nothing has changed.
    fn reload(&mut self) -> bool {
        let loaded = self.loader.load();
        if loaded.as_ref().is_ok_and(|new| self.game.as_ref().is_some_and(|old| old.has_same_files(new)))
            && self.problem.is_none()
        {
            return false;
        }
        self.replayed = Value::Null;
        self.problem = loaded.and_then(|game| self.apply_reload(game)).err();
        true
    }

    fn apply_reload(&mut self, game: Game) -> Result<(), Error> {
        self.game = Some(game.clone());
        self.loads += 1;
        let Some(session) = &mut self.session else {
            if self.choice.fight.is_empty() {
                let Some(first) = game.list_fights().into_iter().next() else { return Ok(()) };
                self.choice.fight = first.key;
            }
            return self.start(self.choice.clone());
        };
        let sets = self.origin.as_ref().map_or(&[][..], |origin| &origin.sets);
        let events_before = view::events(session);
        let answer = session.replay_under(game.with_sets(sets)?)?;
        let (level, stated) = session.levels();
        if let Answer::Replayed(replayed) = answer {
            let first = view::first_difference(&events_before, &view::events(session));
            self.note_replayed("reload", &replayed, first);
        }
        if let Some(origin) = &mut self.origin {
            origin.has_own_packs = false;
        }
        self.openings += 1;
        if stated.is_some() && self.origin.is_none() && self.choice.setup(&self.shared)?.leaves_level_open() {
            self.guessed_level = None;
            // The old orders were those of another party.
            if stated != level {
                self.start(self.choice.clone())?;
            }
        }
        Ok(())
    }

    /// `first` is the number of the first event that differs.
    fn note_replayed(&mut self, cause: &str, replayed: &Replayed, first: Option<usize>) {
        let roster = self.session.as_ref().map(Session::roster).unwrap_or_default();
        let lines = narration::departures(roster, replayed);
        let recorded = replayed.recorded.as_ref().map(
            |recorded| json!({ "note": recorded.note(), "log": narration::sentences(Vec::new(), &recorded.events) }),
        );
        self.replayed = json!({ "cause": cause, "lines": lines, "first": first, "recorded": recorded });
    }

    fn publish(&mut self) {
        self.version += 1;
        let fight = self.session.as_mut().map(|session| {
            let (rounds, recording) = session.round_summaries()?;
            self.recording = Some(Arc::new(recording));
            view::fight(session, &rounds)
        });
        let fight = fight.transpose();
        let state = json!({
            "version": self.version,
            "loads": self.loads,
            "openings": self.openings,
            "label": self.loader.arguments().0,
            "writable": self.loader.folder().is_some(),
            "unwatched": self.watcher.as_ref().err().map(ToString::to_string),
            "undoable": self.editor.undoable(),
            "pack": self.game.as_ref().map(|game| view::pack(game, &self.choice.fight)),
            "problem": self.problem.as_ref().or(fight.as_ref().err()).map(view::fault),
            "choice": self.choice,
            "guessed_level": self.guessed_level,
            "origin": self.origin,
            "replayed": self.replayed,
            "fight": fight.as_ref().ok(),
        });
        *lock(&self.shared.snapshot) = Arc::new(Snapshot {
            version: self.version,
            state: state.to_string(),
            loader: self.loader.clone(),
            game: self.game.clone(),
            recording: self.recording.clone(),
        });
        self.shared.changed.notify_all();
    }
}
