//! `bosswright check`

use clap::Args;
use serde_json::json;

use super::flags::PackFlags;
use super::terminal::{Done, Failure, GREEN, RED, Terminal};
use crate::games::upstream_findings;
use crate::text::counted;

/// Report every fault in a pack and its scripts
#[derive(Args)]
#[command(after_help = "Example:\n  bosswright check my-pack")]
pub(super) struct Check {
    #[command(flatten)]
    pack: PackFlags,
    /// Make an error of whatever the game's own engine would refuse
    #[arg(long)]
    upstream: bool,
    /// Print the findings as one JSON object
    #[arg(long)]
    json: bool,
}

impl Check {
    pub(super) fn run(self, terminal: &mut Terminal) -> Done {
        let (mut diagnostics, game) = match self.pack.load() {
            Ok(game) => {
                ([game.world().warnings.clone(), game.program().library.test_syntax_errors()].concat(), Some(game))
            }
            Err(error) if error.is_usage => return Err(error.into()),
            Err(error) => (error.diagnostics, None),
        };
        if self.upstream {
            diagnostics = upstream_findings(&self.pack.loader(), &diagnostics, game.as_ref());
        }
        let errors = diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count();
        let warnings = diagnostics.len() - errors;
        if self.json {
            terminal.json(&json!({ "errors": errors, "warnings": warnings, "diagnostics": diagnostics }))?;
        } else {
            for diagnostic in &diagnostics {
                terminal.report(diagnostic);
            }
            let summary =
                format!("{}: {}, {}", self.pack.pack.display(), counted(errors, "error"), counted(warnings, "warning"));
            terminal.styled(if errors == 0 { GREEN } else { RED }, summary)?;
        }
        if errors == 0 { Ok(()) } else { Err(Failure::Reported) }
    }
}
