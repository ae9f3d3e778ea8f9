//! `bosswright repl`

mod answers;
mod commands;
mod complete;
mod debugging;
mod orders;
mod prompt;
mod words;

use std::cell::RefCell;
use std::io::{self, BufRead, IsTerminal};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use clap::Args;
use rustyline::error::ReadlineError;
use rustyline::{CompletionType, Config, Editor};

use self::complete::Completion;
use self::prompt::{Flow, Prompt};
use super::flags::{ArrivingFlag, LevelFlag, PackFlags, PlayFlags};
use super::terminal::{DIM, Done, Failure, Terminal};
use crate::engine::Error;
use crate::pack::{Diagnostic, bundle};
use crate::session::{Request, Session, Start};

const LINES_REMEMBERED: usize = 2000;
/// Piped lines still run once the reader has left, since any of them may fail. Endless input must stop somewhere.
const MAX_UNREAD_LINES: usize = 10_000;

/// Play a fight by hand, rewind it, edit its scripts and ask why
#[derive(Args)]
#[command(after_help = "PACK may also be a replay file, which opens with the packs that it carries.\n\n\
    Example:\n  bosswright repl ember kiln_tyrant --level 20")]
pub(super) struct Repl {
    #[command(flatten)]
    pack: PackFlags,
    /// A boss, a formation (formation:KEY if a boss has its key), or monsters joined by commas
    fight: Option<String>,
    #[command(flatten)]
    level: LevelFlag,
    #[command(flatten)]
    play: PlayFlags,
    #[command(flatten)]
    arriving: ArrivingFlag,
    /// Run one of the pack's tests, and open its fight where the test left it
    #[arg(long, value_name = "NAME", conflicts_with_all = ["fight", "replay"])]
    test: Option<String>,
    /// Open a replay as it was recorded; `:reload` then plays it under PACK
    #[arg(long, value_name = "FILE", conflicts_with = "fight")]
    replay: Option<PathBuf>,
    /// Open the replay at this round [default: its end]
    #[arg(long, value_name = "N")]
    round: Option<u32>,
    /// Start each fight from the campaign in this file, which only `:save` writes; a missing file starts one
    #[arg(long, value_name = "FILE", conflicts_with_all = ["test", "replay"])]
    save: Option<PathBuf>,
    /// Fill the saved party's HP and MP first
    #[arg(long, requires = "save")]
    rest: bool,
}

impl Repl {
    pub(super) fn run(self, terminal: &mut Terminal) -> Done {
        take_commands(self.open(terminal)?, terminal)
    }

    fn open(self, terminal: &mut Terminal) -> Result<Prompt, Failure> {
        let pack = &self.pack.pack;
        let is_replay =
            pack.is_file() && !bundle::is_bundle(pack) && pack.extension().is_none_or(|kind| kind != "toml");
        let replay = if is_replay { Some(&self.pack.pack) } else { self.replay.as_ref() };
        if is_replay && (self.fight.is_some() || self.test.is_some() || self.replay.is_some() || self.save.is_some()) {
            return Err(Error::usage("a replay holds its own fight; name a pack's folder to play another").into());
        }
        if self.round.is_some() && replay.is_none() {
            return Err(Error::usage("--round goes with a replay").into());
        }
        let mut session = if is_replay { Session::without_packs()? } else { Session::new(self.pack.loader())? };
        session.defaults = self.play.defaults(self.level.level);
        session.defaults.setup = self.arriving.apply_to(session.defaults.setup);
        let save = self.save.map(|file| (file, self.rest));
        // `:save` must not keep a gift for good, so with one the save is only read.
        if self.play.start.give.is_empty() {
            session.defaults.save = save;
        } else {
            session.defaults.setup.save = save;
        }
        let first = match (replay, self.test, self.fight) {
            (Some(file), ..) => Some(Request::Open { file: file.clone(), round: self.round }),
            (_, Some(name), _) => Some(Request::OpenTest { name }),
            (.., fight) => fight.map(|fight| Request::Start(Start { hold: true, ..Start::new(fight) })),
        };
        let mut prompt = Prompt::new(session);
        if let Some(request) = first {
            prompt.ask(request, terminal)?;
        }
        Ok(prompt)
    }
}

/// Opens the prompt on the fight that `session` has begun.
pub(super) fn open_prompt(session: Session, terminal: &mut Terminal) -> Done {
    let mut prompt = Prompt::new(session);
    prompt.ask(Request::Status {}, terminal)?;
    take_commands(prompt, terminal)
}

fn take_commands(prompt: Prompt, terminal: &mut Terminal) -> Done {
    terminal.flush()?;
    if io::stdin().is_terminal() && io::stdout().is_terminal() {
        converse(prompt, terminal)
    } else {
        read_piped(prompt, terminal)
    }
}

/// Takes lines from a pipe or a file, with no prompts. A line that fails does not stop the rest.
fn read_piped(mut prompt: Prompt, terminal: &mut Terminal) -> Done {
    let mut unread = 0;
    for line in io::stdin().lock().split(b'\n') {
        if terminal.is_closed() {
            unread += 1;
        }
        if unread > MAX_UNREAD_LINES {
            return Err(Diagnostic::error("nothing reads the results, so the rest of the input was not run").into());
        }
        let line = line.map_err(|error| Diagnostic::error(format!("cannot read the input: {error}")))?;
        let (line, _) = encoding_rs::UTF_8.decode_with_bom_removal(&line);
        if prompt.take_line(&line, terminal)? == Flow::Quit {
            break;
        }
    }
    if prompt.abandon_input() {
        return Err(Diagnostic::error("the input ends in the middle of a Lua statement").into());
    }
    if prompt.has_failed { Err(Failure::Reported) } else { Ok(()) }
}

fn converse(prompt: Prompt, terminal: &mut Terminal) -> Done {
    let broken = |error: &dyn std::fmt::Display| Diagnostic::error(format!("cannot use the terminal: {error}"));
    let cancel = Arc::clone(prompt.session.cancel_flag());
    ctrlc::set_handler(move || cancel.store(true, Ordering::Relaxed)).map_err(|error| broken(&error))?;
    let config = Config::builder().completion_type(CompletionType::List).max_history_size(LINES_REMEMBERED);
    let editor = config.and_then(|config| Editor::with_config(config.auto_add_history(true).build()));
    let mut editor = editor.map_err(|error| broken(&error))?;
    let prompt = Rc::new(RefCell::new(prompt));
    editor.set_helper(Some(Completion(Rc::clone(&prompt))));
    // Past lines are a convenience: the prompt works as well where they cannot be kept.
    let past_lines = past_lines_file();
    if let Some(file) = &past_lines {
        _ = editor.load_history(file);
    }
    terminal.styled(DIM, "Type Lua, or :help for the commands. Tab completes; Ctrl-D leaves.")?;
    loop {
        terminal.flush()?;
        let marker = if prompt.borrow().is_continuing() { ". " } else { "> " };
        match editor.readline(marker) {
            Ok(line) => {
                if let Some(file) = &past_lines {
                    _ = editor.append_history(file);
                }
                if prompt.borrow_mut().take_pasted(&line, terminal)? == Flow::Quit {
                    return Ok(());
                }
            }
            Err(ReadlineError::Interrupted) => {
                prompt.borrow_mut().abandon_input();
            }
            Err(ReadlineError::Eof) => return Ok(()),
            Err(error) => return Err(broken(&error).into()),
        }
    }
}

fn past_lines_file() -> Option<PathBuf> {
    let state = std::env::var_os("XDG_STATE_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
    let folder = state.or_else(|| Some(std::env::home_dir()?.join(".local/state")))?.join("bosswright");
    std::fs::create_dir_all(&folder).ok()?;
    Some(folder.join("history"))
}
