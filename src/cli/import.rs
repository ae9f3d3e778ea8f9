//! `bosswright import`

use std::path::PathBuf;

use clap::{Args, Subcommand};

use super::flags::CATALOG_VARIABLE;
use super::terminal::{Done, Terminal};
use crate::engine::Output;
use crate::games::import;
use crate::pack::Diagnostic;

const EXAMPLE: &str = "Example:\n  bosswright import disc legaia.cue --out my-disc.toml";

/// Take the real figures from your own copy of the game
#[derive(Args)]
#[command(after_help = EXAMPLE)]
pub(super) struct Import {
    #[command(subcommand)]
    source: Source,
}

#[derive(Subcommand)]
enum Source {
    /// Write a --catalog file from an image of the North American disc
    #[command(after_help = EXAMPLE)]
    Disc {
        /// A raw .bin, or its .cue
        image: PathBuf,
        /// The file to write
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
}

impl Import {
    pub(super) fn run(self, terminal: &mut Terminal) -> Done {
        let Source::Disc { image, out } = self.source;
        let output = Output::claim_sealed(&out, import::OVERLAY, || terminal.note_wait(&out))?;
        let import::Import { overlay, stand_ins, anchors, mismatches, left_out } = import::read(&image)?;
        // With `--out /dev/stdout`, stdout must hold the overlay alone.
        let is_stream = output.is_stream();
        let older = if output.write(&overlay)? { ", in place of an older import" } else { "" };

        let marked = Vec::from_iter(stand_ins.iter().filter(|(_, before, _)| *before > 0));
        let (before, after) = marked.iter().fold((0, 0), |sum, (_, before, after)| (sum.0 + before, sum.1 + after));
        let mut lines = vec![format!("Settled {} of {before} stand-ins, and the heroes' arrows.", before - after)];
        lines
            .extend(marked.iter().map(|(part, before, after)| format!("  {part:<9}{:>4} of {before}", before - after)));
        lines.push(format!("{} of {anchors} anchors matched.", anchors - mismatches.len()));
        for line in lines {
            if is_stream { terminal.note(line) } else { terminal.line(line)? }
        }

        if !mismatches.is_empty() {
            let warning = Diagnostic::warning(format!("these anchors did not match:\n{}", mismatches.join("\n")));
            terminal
                .report(&warning.help("the disc is patched or damaged, or we misread it: the figures may be wrong"));
        }
        if !left_out.is_empty() {
            terminal.report(&Diagnostic::warning(format!("these keep the built-in figures:\n{}", left_out.join("\n"))));
        }
        terminal.note(format_args!("wrote {}{older}; name it in --catalog, or in {CATALOG_VARIABLE}", out.display()));
        Ok(())
    }
}
