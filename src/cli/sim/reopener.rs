//! The `bosswright repl` command that opens one fight of a batch.

use crate::analysis::command_line::CommandLine;
use crate::analysis::sim::{Scenario, Summary};
use crate::cli::flags::{PackFlags, PlayFlags};

/// The whole command but for its seed.
pub(in crate::cli) struct Reopener(CommandLine);

impl Reopener {
    pub(in crate::cli) fn new(pack: &PackFlags, play: &PlayFlags, scenario: &Scenario) -> Reopener {
        let mut setup = scenario.setup.clone();
        // A party file or a played party may give each hero a level of its own, which `--level` would override.
        if play.start.party.is_none() && !setup.has_played_party() {
            setup.level = scenario.level();
        }
        let (pack, pack_flags) = pack.loader().arguments();
        let mut line = CommandLine::new("repl", &pack, &setup.fight);
        line.add_flags(&setup.party_flags());
        line.add_flags(&pack_flags);
        line.add_flags(&setup.player_flags());
        Reopener(line)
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
