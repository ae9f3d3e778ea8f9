//! `bosswright fight`

use std::path::PathBuf;

use clap::Args;

use super::flags::{ArrivingFlag, LevelFlag, PackFlags, PlayFlags};
use super::narrate::print_fight;
use super::replay::record;
use super::saving::{SaveFlags, print_notes};
use super::terminal::{Done, Terminal};
use crate::engine::{self, Arena, Error, Output, Replay, Save};

/// Auto-play one fight
#[derive(Args)]
#[command(after_help = "Example:\n  bosswright fight ember kiln_tyrant --level 20 --seed 7")]
pub(super) struct Fight {
    #[command(flatten)]
    pack: PackFlags,
    /// A boss, a formation (formation:KEY if a boss has its key), or monsters joined by commas
    fight: String,
    #[command(flatten)]
    level: LevelFlag,
    #[command(flatten)]
    play: PlayFlags,
    #[command(flatten)]
    arriving: ArrivingFlag,
    /// Write a replay, which `bosswright replay` plays
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    #[command(flatten)]
    saving: SaveFlags,
    /// Print the events as JSON, one a line
    #[arg(long)]
    json: bool,
}

impl Fight {
    pub(super) fn run(self, terminal: &mut Terminal) -> Done {
        let setup = self.arriving.apply_to(self.play.setup(&self.fight, self.level.level));
        let game = self.pack.load()?;
        let mut opening = game.opening(&setup)?;
        let mut save = None;
        if let Some((opened, options)) = self.saving.open(terminal)? {
            print_notes(terminal, save.insert(opened).resume_fight(&mut opening, &setup, options)?);
        }
        if let (Some(save), Some(replay_file)) = (&save, &self.record)
            && save.has_locked(replay_file)
        {
            return Err(Error::usage("--save and --record name the same file").into());
        }
        let replay = self.record.map(|file| terminal.claim(&file, Replay::KIND)).transpose()?;
        let arena = Arena::new(&game, opening, setup.options()?)?;
        print_notes(terminal, arena.assumptions(&setup));
        let mut fight = arena.start(self.play.start.seed);
        let played = fight.play();
        // The files are written before anything is told, so that a reader who stops early loses nothing.
        let stored = write_files(&fight, replay, save, terminal);
        let told = print_fight(&mut fight, self.json, terminal);
        played?;
        stored.and(told)
    }
}

/// The save goes last, so that a command which fails has not advanced it.
fn write_files(fight: &engine::Fight, replay: Option<Output>, save: Option<Save>, terminal: &mut Terminal) -> Done {
    if let Some(replay) = replay {
        record(fight, replay, terminal)?;
    }
    if let Some(mut save) = save {
        print_notes(terminal, save.store_fight(fight, || ())?);
    }
    Ok(())
}
