//! The `bosswright repl` command that opens one fight of a batch.

use std::path::Path;

use crate::analysis::command_line::CommandLine;
use crate::analysis::sim::{Scenario, Summary};
use crate::cli::flags::{PackFlags, PlayFlags};

/// The whole command but for its seed.
pub(in crate::cli) struct Reopener(CommandLine);

impl Reopener {
    pub(in crate::cli) fn new(pack: &PackFlags, play: &PlayFlags, scenario: &Scenario) -> Reopener {
        let mut line = CommandLine::new("repl", &pack.pack.to_string_lossy(), &scenario.setup.fight);
        // A party file or a save may give each hero a level of its own, which `--level` would override.
        let has_own_levels = play.start.party.is_some() || scenario.is_resumed();
        let level = if has_own_levels { scenario.setup.level } else { scenario.level() };
        if let Some(level) = level {
            line.add_flag("level", &level.to_string());
        }
        for other_pack in &pack.changes.with {
            line.add_flag("with", &other_pack.to_string_lossy());
        }
        for change in &pack.changes.set {
            line.add_flag("set", change);
        }
        if let Some(catalog) = pack.changes.catalog() {
            line.add_flag("catalog", &catalog.to_string_lossy());
        }
        if let Some(party) = &play.start.party {
            line.add_flag("party", &party.to_string_lossy());
        }
        for extra in &play.start.give {
            line.add_flag("give", extra);
        }
        if let Some(policy) = &play.policy {
            line.add_flag("policy", policy);
        }
        if let Some(player) = &scenario.setup.player {
            line.add_flag("player", player.name());
        }
        if let Some(setup) = &play.start.setup {
            line.add_flag("setup", &setup.to_string_lossy());
        }
        Reopener(line)
    }

    pub(super) fn add_save(&mut self, save: &Path, rest: bool) {
        self.0.add_flag("save", &save.to_string_lossy());
        if rest {
            self.0.add_switch("rest");
        }
    }

    /// Adds one more `--set`.
    pub(in crate::cli) fn add_change(&mut self, change: &str) {
        self.0.add_flag("set", change);
    }

    pub(super) fn command(&self, seed: u64) -> String {
        format!("{} --seed {seed}", self.0)
    }

    /// Gives each fight that `summary` calls worth a look the command that opens it.
    pub(super) fn fill_in_commands(&self, summary: &mut Summary) {
        for notable in summary.seeds.values_mut() {
            notable.command = self.command(notable.seed);
        }
    }
}
