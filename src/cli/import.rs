//! `bosswright import`

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};

use super::flags::CATALOG_VARIABLE;
use super::player_save::ImportSave;
use super::terminal::{Done, Terminal};
use crate::engine::Output;
use crate::games::import;
use crate::pack::Diagnostic;

const EXAMPLE: &str = "Example:\n  bosswright import disc legaia.cue --out my-disc.toml";

/// Take the real figures from your own disc, or a party from your own save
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
    Save(ImportSave),
}

impl Import {
    pub(super) fn run(self, terminal: &mut Terminal) -> Done {
        match self.source {
            Source::Disc { image, out } => import_disc(&image, &out, terminal),
            Source::Save(command) => command.run(terminal),
        }
    }
}

fn import_disc(image: &Path, out: &Path, terminal: &mut Terminal) -> Done {
    let output = Output::claim_sealed(out, import::OVERLAY, || terminal.note_wait(out))?;
    let imported = import::read(image)?;
    let is_stream = output.is_stream();
    let has_replaced = output.write(&imported.overlay)?;

    for line in summary(&imported) {
        // With `--out /dev/stdout`, stdout must hold the overlay alone.
        if is_stream {
            terminal.note(line);
        } else {
            terminal.line(line)?;
        }
    }
    if !imported.mismatches.is_empty() {
        let message = format!("these anchors did not match:\n{}", imported.mismatches.join("\n"));
        let help = "the disc is patched or damaged, or we misread it: the figures may be wrong";
        terminal.report(&Diagnostic::warning(message).help(help));
    }
    if !imported.left_out.is_empty() {
        let message = format!("these keep the built-in figures:\n{}", imported.left_out.join("\n"));
        terminal.report(&Diagnostic::warning(message));
    }
    let older = if has_replaced { ", in place of an older import" } else { "" };
    terminal.note(format_args!("wrote {}{older}; name it in --catalog, or in {CATALOG_VARIABLE}", out.display()));
    Ok(())
}

/// Lines that say how many stand-ins the disc replaced, and how many known facts of the retail disc it matched.
fn summary(imported: &import::Import) -> Vec<String> {
    let mut total_before = 0;
    let mut total_settled = 0;
    let mut part_lines = Vec::new();
    for &(part, before, after) in &imported.stand_ins {
        if before > 0 {
            let settled = before - after;
            total_before += before;
            total_settled += settled;
            part_lines.push(format!("  {part:<9}{settled:>4} of {before}"));
        }
    }
    let matched = imported.anchors - imported.mismatches.len();

    let mut lines = vec![format!("Settled {total_settled} of {total_before} stand-ins, and the heroes' arrows.")];
    lines.extend(part_lines);
    lines.push(format!("{matched} of {} anchors matched.", imported.anchors));
    lines
}
