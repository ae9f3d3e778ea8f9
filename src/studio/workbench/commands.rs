//! What the page asks of the fight and of the pack's files.

use std::path::PathBuf;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Origin, Workbench};
use crate::battle::Outcome;
use crate::engine::{Error, Game, Replay, path_of_set};
use crate::session::{Answer, Request, Session, Start};
use crate::studio::choice::Choice;
use crate::studio::edit::{Change, Draft, Editor, Stamps, change_toml, copy_pack, path_inside, set_number};
use crate::studio::watch;

const MAX_NAME_BYTES: usize = 64;
/// How many seeds are tried for a win: as many as a review plays.
const SEEDS_FOR_A_WIN: u64 = 400;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::studio) struct VersionedCommand {
    /// The version of the state that the user was looking at.
    seen: u64,
    command: Command,
}

/// The session's own requests are not passed through, because some of them name files.
#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
enum Command {
    Start {
        choice: Choice,
    },
    /// Plays a fight to its end, and leaves the user's own choice as it is.
    Show(Example),
    Order {
        action: Value,
    },
    Next {},
    HandOver {
        player: String,
        span: Span,
    },
    Undo {},
    Seek {
        key: String,
    },
    OpenReplay {
        name: String,
        text: String,
    },
    OpenTest {
        name: String,
    },

    PreviewOrder {
        action: Value,
    },
    Hint {},
    Why {
        event: usize,
    },
    Replay {},

    SaveTest {
        name: String,
    },
    Edit {
        file: String,
        changes: Vec<Change>,
        stamps: Stamps,
    },
    Apply {
        choice: Choice,
        path: String,
        value: f64,
        stamps: Stamps,
    },
    UndoEdit {},
    CopyPack {
        name: String,
    },
}

/// One of the fights that a report counted.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Example {
    /// What the page calls it.
    words: String,
    choice: Choice,
    player: String,
    /// Take the first seed from the choice's own that wins, if any does.
    first_win: bool,
}

/// How much a player is left to play.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Span {
    Order,
    Turn,
    Round,
    Fight,
}

impl VersionedCommand {
    pub(super) fn is_read_only(&self) -> bool {
        matches!(
            self.command,
            Command::PreviewOrder { .. } | Command::Hint {} | Command::Why { .. } | Command::Replay {}
        )
    }

    /// Whether the command would mean something else once another tab or a reload has changed things.
    fn needs_what_was_seen(&self) -> bool {
        use Command::{HandOver, Next, Order, SaveTest, Undo, UndoEdit, Why};
        matches!(
            self.command,
            Order { .. } | Next {} | HandOver { .. } | Undo {} | Why { .. } | SaveTest { .. } | UndoEdit {}
        )
    }
}

/// A name that can only be one file or folder.
fn plain_name(name: &str) -> Result<&str, Error> {
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    if !is_plain || !(1..=MAX_NAME_BYTES).contains(&name.len()) {
        return Err(Error::usage(format!("a name is 1 to {MAX_NAME_BYTES} letters, digits, `_` and `-`")));
    }
    Ok(name)
}

impl Workbench {
    pub(super) fn carry_out(&mut self, versioned: VersionedCommand) -> Result<Value, Error> {
        if versioned.needs_what_was_seen() && versioned.seen != self.version {
            return Err(Error::usage("another tab or a reload changed things first, so that was not done"));
        }
        match versioned.command {
            Command::Start { choice } => self.start(choice)?,
            Command::Show(example) => self.show(example)?,
            Command::Order { action } => self.play("auto", Request::Order { actor: None, action, hold: false })?,
            Command::Next {} => self.play("auto", Request::Next {})?,
            Command::HandOver { player, span } => self.hand_over(&player, &span)?,
            Command::Undo {} => self.play("auto", Request::Undo { count: None })?,
            Command::Seek { key } => {
                let recording = self.recording.clone().ok_or_else(no_fight)?;
                self.session()?.seek(&recording, &key)?;
            }
            Command::OpenReplay { name, text } => self.open_replay(&name, &text)?,
            Command::OpenTest { name } => {
                let mut session = self.new_session(self.game()?);
                session.request(Request::OpenTest { name: name.clone() }).answer?;
                self.adopt(session, Some(Origin::new(format!("the test \"{name}\""))));
            }
            Command::PreviewOrder { action } => return self.session()?.preview_order(&action),
            Command::Hint {} => return Ok(json!(self.session()?.request(Request::Hint {}).answer?)),
            Command::Why { event } => return self.why(event),
            Command::Replay {} => return self.session()?.replay_text().map(Value::from),
            Command::SaveTest { name } => {
                let file = format!("tests/{}.lua", plain_name(&name)?);
                path_inside(&self.folder()?, &file)?;
                let written = self.session()?.request(Request::ExportTest { file: name.into() }).answer?;
                self.reload();
                let replaced = matches!(written, Answer::Written(written) if written.replaced);
                return Ok(json!({ "file": file, "replaced": replaced }));
            }
            Command::Edit { file, changes, stamps } => {
                self.write(change_toml(&self.game()?, &file, &changes)?, &stamps)?
            }
            Command::Apply { choice, path, value, stamps } => {
                self.folder()?;
                let scenario = Choice { sets: Vec::new(), ..choice }.scenario(&self.shared, &self.game()?, "auto")?;
                let draft = set_number(&scenario, &path, value)?;
                self.editor.write(&self.folder()?, draft, &stamps)?;
                // The pack now holds the figure, so no `--set` of the fight may hide it.
                if let Some(origin) = &mut self.origin {
                    origin.sets.retain(|set| path_of_set(set) != path);
                }
                if let Some(session) = &mut self.session {
                    session.forget_recorded_set(&path);
                }
                self.reload();
            }
            Command::UndoEdit {} => {
                self.editor.undo(&self.folder()?)?;
                self.reload();
            }
            Command::CopyPack { name } => self.move_to_copy(plain_name(&name)?.into())?,
        }
        Ok(Value::Null)
    }

    fn open_replay(&mut self, name: &str, text: &str) -> Result<(), Error> {
        let mut session = self.new_session(self.game()?);
        let replayed = session.play_replay(&Replay::parse(text, name)?, None)?;
        // A replay that can only be watched opens no fight, and the user's own stays.
        if session.position().is_some() {
            self.adopt(session, Some(Origin { has_own_packs: true, ..Origin::new(format!("the replay {name}")) }));
        }
        self.note_replayed("replay", &replayed, None);
        Ok(())
    }

    fn session(&mut self) -> Result<&mut Session, Error> {
        self.session.as_mut().ok_or_else(no_fight)
    }

    fn game(&self) -> Result<Game, Error> {
        self.game.clone().ok_or_else(|| Error::usage("the pack has not loaded"))
    }

    fn folder(&self) -> Result<PathBuf, Error> {
        let refusal = || Error::usage("a built-in pack or a bundle is read-only; copy it first");
        self.loader.folder().map(PathBuf::from).ok_or_else(refusal)
    }

    fn new_session(&self, game: Game) -> Session {
        Session::sharing(game, self.loader.clone(), Arc::clone(&self.cancel), Arc::clone(&self.shared.expert))
    }

    fn adopt(&mut self, session: Session, origin: Option<Origin>) {
        self.session = Some(session);
        self.origin = origin;
        self.replayed = Value::Null;
        self.openings += 1;
        // If it was only the old fight that the files could not play, the problem is gone.
        let is_current = |loaded: Game| self.game.as_ref().is_some_and(|game| game.has_same_files(&loaded));
        if self.problem.is_some() && self.loader.load().is_ok_and(is_current) {
            self.problem = None;
        }
    }

    fn begin(&self, choice: &Choice, seed: u64) -> Result<Session, Error> {
        let mut session = self.new_session(self.game()?.with_sets(&choice.sets)?);
        session.defaults.setup = choice.setup(&self.shared)?;
        session.defaults.seed = seed;
        session.request(Request::Start(Start::new(&choice.fight))).answer?;
        Ok(session)
    }

    pub(super) fn start(&mut self, choice: Choice) -> Result<(), Error> {
        let choice = Choice { sets: Vec::new(), ..choice };
        let earlier_guess = if choice.fight == self.choice.fight { self.guessed_level } else { None };
        let session =
            self.begin(&Choice { level: choice.level.or(earlier_guess), ..choice.clone() }, choice.seed()?)?;
        let (level, stated_level) = session.levels();
        let is_guess = choice.setup(&self.shared)?.leaves_level_open() && stated_level.is_none();
        self.guessed_level = if is_guess { level } else { None };
        self.choice = choice;
        self.adopt(session, None);
        Ok(())
    }

    fn show(&mut self, Example { words, choice, player, first_win }: Example) -> Result<(), Error> {
        let mut seed = choice.seed()?;
        if first_win {
            let mut scenario = choice.scenario(&self.shared, &self.game()?, &player)?;
            scenario.options.cancel = Arc::clone(&self.cancel);
            let arena = scenario.arena()?;
            let mut seeds = seed..seed.saturating_add(SEEDS_FOR_A_WIN);
            seed = seeds.find(|seed| matches!(arena.start(*seed).play(), Ok(Outcome::Victory))).unwrap_or(seed);
        }
        self.adopt(self.begin(&choice, seed)?, Some(Origin { sets: choice.sets, ..Origin::new(words) }));
        self.play_to_end(&player)
    }

    /// A request that faults is taken back whole, so after a fault this goes round by round, to stop just before it.
    fn play_to_end(&mut self, player: &str) -> Result<(), Error> {
        if self.session()?.why_not_playing().is_some() {
            return Ok(());
        }
        let played = self.play(player, Request::Play {});
        if played.as_ref().is_err_and(|error| !error.is_usage) {
            while self.play(player, Request::Round { count: None }).is_ok() {}
        }
        played
    }

    fn hand_over(&mut self, player: &str, span: &Span) -> Result<(), Error> {
        match span {
            Span::Order => self.play(player, Request::Auto { hold: false }),
            Span::Turn => self.play(player, Request::Step { count: None }),
            Span::Round => self.play(player, Request::Round { count: None }),
            Span::Fight => self.play_to_end(player),
        }
    }

    fn play(&mut self, player: &str, request: Request) -> Result<(), Error> {
        let player = self.shared.player(player)?;
        self.session()?.request_as(player, request)?.answer?;
        self.replayed = Value::Null;
        Ok(())
    }

    fn why(&mut self, event: usize) -> Result<Value, Error> {
        let session = self.session()?;
        match session.request(Request::Why { actor: None, hit: None, event: Some(event) }).answer? {
            Answer::Why(ref found) if let [why] = &found[..] => {
                Ok(json!({ "why": why, "sources": session.cited_sources(why) }))
            }
            _ => Err(Error::usage("that has no explanation")),
        }
    }

    fn write(&mut self, draft: Draft, seen: &Stamps) -> Result<(), Error> {
        self.editor.write(&self.folder()?, draft, seen)?;
        self.reload();
        Ok(())
    }

    /// Copies a read-only pack into the current folder, and works on the copy from then on.
    fn move_to_copy(&mut self, folder: PathBuf) -> Result<(), Error> {
        if self.loader.folder().is_some() {
            return Err(Error::usage("this pack is a folder already"));
        }
        // With `./`, a copy may be called `retail`.
        let folder = PathBuf::from(".").join(folder);
        copy_pack(&self.loader, &folder)?;
        self.loader = self.loader.clone().moved_to(folder);
        if let Some(session) = &mut self.session {
            session.set_loader(self.loader.clone());
        }
        self.watcher = watch::watch(&self.loader, self.shared.workbench.clone());
        self.editor = Editor::default();
        self.reload();
        Ok(())
    }
}

fn no_fight() -> Error {
    Error::usage("no fight has begun")
}
