//! `bosswright bundle`

use std::path::PathBuf;

use clap::Args;

use super::flags::PackFlags;
use super::saving::print_notes;
use super::terminal::{Done, Terminal};
use crate::engine::{Error, Output};
use crate::games::ship;
use crate::text::counted;

/// The note about files that were left out names at most this many.
const NAMED_FILES: usize = 5;

/// Write a pack as one .lxpack file
#[derive(Args)]
#[command(after_help = "Example:\n  bosswright bundle my-pack --out my-pack.lxpack")]
pub(super) struct Bundle {
    #[command(flatten)]
    pack: PackFlags,
    /// The file to write; only a bundle is replaced
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Write a bundle that the game itself loads: Lua bosses become TOML, and no Lua is left
    #[arg(long)]
    upstream: bool,
}

impl Bundle {
    pub(super) fn run(self, terminal: &mut Terminal) -> Done {
        if !self.pack.changes.set.is_empty() {
            return Err(Error::usage("a bundle holds the pack's files as they are, so --set has no part in it").into());
        }
        let output = Output::claim_bundle(&self.out, || terminal.note_wait(&self.out))?;
        let loader = self.pack.loader();
        let (tree, notes) = if self.upstream { ship(&loader)? } else { (loader.checked_tree()?, Vec::new()) };
        output.write_bytes(&tree.bundle()?)?;
        print_notes(terminal, notes);
        if !tree.others.is_empty() {
            let named = tree.others[..tree.others.len().min(NAMED_FILES)].join(", ");
            let more = if tree.others.len() > NAMED_FILES { ", ..." } else { "" };
            let count = counted(tree.others.len(), "file");
            terminal.note(format_args!("note: left out {count} with no place in a pack: {named}{more}"));
        }
        terminal.note(format_args!("wrote {}, with {}", self.out.display(), counted(tree.files.len(), "file")));
        Ok(())
    }
}
