//! `bosswright import save` and `bosswright export save`

use std::path::PathBuf;

use clap::{Args, Subcommand};

use super::flags::ChangeFlags;
use super::saving::print_notes;
use super::terminal::{Done, Terminal};
use crate::engine::{Error, Game};
use crate::games::player_save::{self, PlayerFile};

const EXPORT_EXAMPLE: &str =
    "Example:\n  bosswright export save party.json --onto card.mcr --slot 1 --with my-pack --out new.mcr";

/// Make one of our saves from a memory card, a .gme, a .mcs or the engine's own file
#[derive(Args)]
#[command(after_help = "Example:\n  bosswright import save card.mcr --slot 1 --with my-pack --out party.json")]
pub(super) struct ImportSave {
    /// The player's file, which is never changed
    file: PathBuf,
    #[command(flatten)]
    slot: SlotFlags,
    /// The save to write [default: only list the slots]
    #[arg(long, value_name = "SAVE")]
    out: Option<PathBuf>,
}

/// Write what was gained here into a copy of a player's save
#[derive(Args)]
#[command(after_help = EXPORT_EXAMPLE)]
pub(super) struct Export {
    #[command(subcommand)]
    target: Target,
}

#[derive(Subcommand)]
enum Target {
    /// Add a pack's cleared bosses, arts and spells to a copy of a player's file
    #[command(after_help = EXPORT_EXAMPLE)]
    Save {
        /// One of our saves
        save: PathBuf,
        /// The player's file, which is never changed
        #[arg(long, value_name = "FILE")]
        onto: PathBuf,
        #[command(flatten)]
        slot: SlotFlags,
        /// The copy to write, which must not exist
        #[arg(long, value_name = "NEW")]
        out: PathBuf,
    },
}

#[derive(Args)]
#[command(mut_arg("with", |with| with.help("The pack that the save was played with (repeatable)")))]
struct SlotFlags {
    /// The slot, as the game numbers it [default: the only one]
    #[arg(long, value_name = "N")]
    slot: Option<u8>,
    #[command(flatten)]
    changes: ChangeFlags,
}

impl SlotFlags {
    /// The first `--with` is the main pack.
    fn load(&self) -> Result<Game, Error> {
        let mut changes = self.changes.clone();
        let main_pack = if changes.with.is_empty() { PathBuf::from("retail") } else { changes.with.remove(0) };
        changes.loader(main_pack).load()
    }

    /// Lists the slots if the user has yet to choose one of several.
    fn offer_choice(&self, file: &PlayerFile, terminal: &mut Terminal) -> Done {
        if self.slot.is_none() && file.has_several_slots() { list_slots(file, terminal) } else { Ok(()) }
    }
}

fn list_slots(file: &PlayerFile, terminal: &mut Terminal) -> Done {
    for line in file.slots_in_words() {
        terminal.line(line)?;
    }
    terminal.flush()
}

impl ImportSave {
    pub(super) fn run(self, terminal: &mut Terminal) -> Done {
        let file = PlayerFile::read(&self.file)?;
        let Some(out) = &self.out else {
            terminal.note("note: add --out SAVE to import a slot");
            return list_slots(&file, terminal);
        };
        self.slot.offer_choice(&file, terminal)?;
        print_notes(terminal, player_save::import(&self.slot.load()?, &file, self.slot.slot, out)?);
        terminal.note(format_args!("wrote {}; name it in --save", out.display()));
        Ok(())
    }
}

impl Export {
    pub(super) fn run(self, terminal: &mut Terminal) -> Done {
        let Target::Save { save, onto, slot, out } = self.target;
        let file = PlayerFile::read(&onto)?;
        slot.offer_choice(&file, terminal)?;
        print_notes(terminal, player_save::export(&slot.load()?, &save, &file, slot.slot, &out)?);
        terminal.note(format_args!("wrote {}", out.display()));
        Ok(())
    }
}
