//! `bosswright replay`

use std::path::{Path, PathBuf};

use clap::Args;

use super::flags::ChangeFlags;
use super::narrate::Narrator;
use super::terminal::{Done, Failure, Terminal};
use crate::engine::{self, ArenaOptions, Error, Fight, Game, Output, Playback};
use crate::pack::Diagnostic;
use crate::text::counted;

/// Play a recorded fight, and verify that it goes as it did
#[derive(Args)]
#[command(after_help = "Example:\n  bosswright replay wipe.replay --against my-pack")]
pub(super) struct Replay {
    /// A file written by `fight --record` or by `:record`
    file: PathBuf,
    /// Play the recorded orders under this pack as it is today, and show where the fight diverges
    #[arg(long, value_name = "PACK")]
    against: Option<PathBuf>,
    #[command(flatten)]
    changes: ChangeFlags,
    /// Print the events as JSON, one a line
    #[arg(long)]
    json: bool,
}

/// Writes a fight's replay, and says so.
pub(super) fn record(fight: &Fight, output: Output, terminal: &mut Terminal) -> Done {
    let file = output.path().to_owned();
    let replaced = engine::Replay::of(fight).write(output)?;
    note_recording(&file, replaced, fight.fault().is_some(), terminal);
    Ok(())
}

pub(super) fn note_recording(file: &Path, replaced: bool, has_faulted: bool, terminal: &mut Terminal) {
    let extent = if has_faulted { " up to the fault" } else { "" };
    let older = if replaced { ", in place of an older replay" } else { "" };
    terminal.note(format_args!("recorded{extent} in {}{older}", file.display()));
}

impl Replay {
    pub(super) fn run(self, terminal: &mut Terminal) -> Done {
        let replay = engine::Replay::read(&self.file)?;
        let game = match &self.against {
            Some(pack) => self.todays_game(pack, &replay, terminal)?,
            None if self.changes.is_empty() => replay.game(crate::games::build)?,
            None => return Err(Error::usage("--with, --set and --catalog go with --against PACK").into()),
        };
        let Playback { mut fight, stopped, fault, difference } = replay.play(&game, ArenaOptions::default())?;
        let findings = Narrator::of(&fight).departures(difference.as_ref(), stopped.as_deref());
        Narrator::new(self.json).tell_from(0, &mut fight, terminal)?;
        let verdict = if self.against.is_some() { "diverges from" } else { "no longer plays as recorded in" };
        if !findings.is_empty() {
            let message = format!("the fight {verdict} `{}`\n{}", self.file.display(), findings.join("\n"));
            terminal.report(&Diagnostic::error(message));
            return Err(fault.map_or(Failure::Reported, Failure::Error));
        }
        terminal.note(format_args!("verified: {} as recorded", counted(replay.event_count(), "event")));
        if replay.faulted {
            terminal.note("the recording ends just before a script's fault");
            fight.step()?;
            terminal
                .note("it does not recur: it is fixed, or came from a policy or set-up file, which replays do not run");
        }
        Ok(())
    }

    /// The recording's `--set`s hold unless the user gives others.
    fn todays_game(&self, pack: &Path, replay: &engine::Replay, terminal: &mut Terminal) -> Result<Game, Error> {
        let mut changes = self.changes.clone();
        if changes.set.is_empty() && !replay.sets.is_empty() {
            terminal.note(format_args!("note: keeps the recording's --set {}", replay.sets.join(" --set ")));
            changes.set.clone_from(&replay.sets);
        }
        changes.loader(pack).load()
    }
}
