//! `bosswright replay`

use std::path::{Path, PathBuf};

use clap::Args;

use super::flags::ChangeFlags;
use super::narrate::{print_fight, print_recorded};
use super::terminal::{Done, Failure, Terminal};
use crate::analysis::command_line::shell_word;
use crate::engine::{self, ArenaOptions, Error, Fight, Game, Output, Playback};
use crate::games;
use crate::pack::Diagnostic;
use crate::session::Recorded;
use crate::session::narration::Narrator;
use crate::text::counted;

/// Watch a recorded fight, and verify that it still goes as it did
#[derive(Args)]
#[command(after_help = "Example:\n  bosswright replay wipe.replay --against my-pack")]
pub(super) struct Replay {
    /// A file written by `fight --record` or by `:record`
    file: PathBuf,
    /// Play the recorded orders under this pack as it is today, and show where the fight diverges
    #[arg(long, value_name = "PACK")]
    against: Option<PathBuf>,
    /// Play the recorded orders under the recorded packs and today's rules, and show where the fight diverges
    #[arg(long = "try", conflicts_with = "against")]
    try_orders: bool,
    /// Write the packs that the replay carries into this folder, and play nothing
    #[arg(long, value_name = "DIR", conflicts_with_all = ["against", "try_orders", "json"])]
    extract: Option<PathBuf>,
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
        if self.against.is_none() && !self.changes.is_empty() {
            return Err(Error::usage("--with, --set and --catalog go with --against PACK").into());
        }
        let replay = engine::Replay::read(&self.file)?;
        if let Some(folder) = &self.extract {
            return self.extract_packs(&replay, folder, terminal);
        }
        if let Some(pack) = &self.against {
            let game = self.changes.loader(pack).load()?;
            let kept_sets = game.unreplaced_sets(&replay.sets);
            if !kept_sets.is_empty() {
                terminal.note(format_args!("note: keeps the recording's --set {}", kept_sets.join(" --set ")));
            }
            return self.play_orders(&replay, &game.with_recorded_sets(&replay.sets)?, terminal);
        }
        match Recorded::of(&replay) {
            Some(recorded) if !self.try_orders => self.watch(&replay, &recorded, terminal),
            _ => self.play_orders(&replay, &replay.game(games::build)?, terminal),
        }
    }

    /// Tells the stored events of a replay of other rules. It loads no pack and runs no rule.
    fn watch(&self, replay: &engine::Replay, recorded: &Recorded, terminal: &mut Terminal) -> Done {
        print_recorded(&recorded.events, self.json, terminal)?;
        terminal.note(format_args!("note: {}", recorded.note()));
        if replay.faulted {
            terminal.note("note: the recording ends just before a script's fault");
        }
        terminal.note("note: --try gives its orders under today's rules, and --extract DIR writes its packs out");
        Ok(())
    }

    /// Gives the recorded orders under `game`, and fails if the fight goes otherwise than it did.
    fn play_orders(&self, replay: &engine::Replay, game: &Game, terminal: &mut Terminal) -> Done {
        let recorded = Recorded::of(replay);
        let is_trial = self.against.is_some() || self.try_orders;
        let Playback { mut fight, stopped, fault, difference } = replay.play(game, ArenaOptions::default())?;
        let departures = Narrator::knowing(fight.roster()).departures(difference.as_ref(), stopped.as_deref());
        if departures.is_empty() || is_trial {
            print_fight(&mut fight, self.json, terminal)?;
        } else {
            print_recorded(&replay.events, self.json, terminal)?;
        }
        if let Some(recorded) = &recorded {
            terminal.note(format_args!("note: {}", recorded.note()));
        }
        if !departures.is_empty() {
            let verdict = if is_trial { "diverges from" } else { "no longer plays as recorded in" };
            let message = format!("the fight {verdict} `{}`\n{}", self.file.display(), departures.join("\n"));
            terminal.report(&Diagnostic::error(message));
            return Err(fault.map_or(Failure::Reported, Failure::Error));
        }

        let events = counted(replay.events.len(), "event");
        if recorded.is_some() {
            terminal.note(format_args!("its orders give the same {events} under today's rules"));
        } else {
            terminal.note(format_args!("verified: {events} as recorded"));
        }
        if replay.faulted {
            terminal.note("the recording ends just before a script's fault");
            fight.step()?;
            terminal
                .note("it does not recur: it is fixed, or came from a policy or set-up file, which replays do not run");
        }
        Ok(())
    }

    /// Writes the replay's packs out, and prints the command that plays its orders under them.
    fn extract_packs(&self, replay: &engine::Replay, folder: &Path, terminal: &mut Terminal) -> Done {
        let extracted = replay.extract(folder)?;
        let main = extracted.main.as_deref().unwrap_or(Path::new("retail"));
        let mut command = format!("bosswright replay {} --against {}", path_word(&self.file), path_word(main));
        for pack in &extracted.with {
            command += &format!(" --with {}", path_word(pack));
        }
        if let Some(catalog) = &extracted.catalog {
            command += &format!(" --catalog {}", path_word(catalog));
        }
        terminal
            .note(format_args!("wrote what the replay carries to {}; this plays its orders there:", folder.display()));
        terminal.line(command)
    }
}

fn path_word(path: &Path) -> String {
    shell_word(&path.display().to_string())
}
