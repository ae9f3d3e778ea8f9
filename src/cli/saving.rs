//! The flags that carry a campaign from one command to the next.

use std::fmt::Display;
use std::path::PathBuf;

use clap::Args;

use super::terminal::Terminal;
use crate::engine::{Error, ResumeOptions, Save};

#[derive(Args)]
pub(super) struct SaveFlags {
    /// Carry the party, its progress and the packs' storage in this file; a missing file starts a campaign
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Fill the saved party's HP and MP first
    #[arg(long, requires = "save")]
    rest: bool,
    /// Start the save over from --level or --party, keeping only the skills, arts and spells learned
    #[arg(long, requires = "save")]
    new_game_plus: bool,
}

impl SaveFlags {
    /// The save, if one was asked for, and how to resume it.
    pub(super) fn open(&self, terminal: &mut Terminal) -> Result<Option<(Save, ResumeOptions)>, Error> {
        let Some(path) = &self.save else { return Ok(None) };
        let options = ResumeOptions { rest: self.rest, new_game_plus: self.new_game_plus };
        let save = Save::open(path, || terminal.note_wait(path))?;
        Ok(Some((save.for_command_line(), options)))
    }
}

pub(super) fn print_notes(terminal: &mut Terminal, notes: impl IntoIterator<Item = impl Display>) {
    for note in notes {
        terminal.note(format_args!("note: {note}"));
    }
}
