//! The shell commands that show findings.

use std::fmt;

use serde::{Serialize, Serializer};

use super::reviewer::{Case, RUNS, Reviewer};
use crate::analysis::command_line::CommandLine;
use crate::engine::Flags;

const DEFAULT_SEED: u64 = 1;

/// A `bosswright` command. As text and as JSON it is its line for a shell.
#[derive(Clone)]
pub(crate) struct Command {
    line: String,
    pub(crate) verb: &'static str,
    /// Every flag but those that load the pack.
    pub(crate) flags: Flags,
}

impl fmt::Display for Command {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.line)
    }
}

impl Serialize for Command {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.line)
    }
}

impl Reviewer {
    /// Plays the very fights that the review counted.
    pub(super) fn sim_command(&self, case: &Case, player: &str) -> Command {
        self.command("sim", case, [player_flag(player), runs_flag(), self.seed_flag()].concat())
    }

    pub(super) fn solve_command(&self, case: &Case) -> Command {
        self.command("solve", case, [runs_flag(), self.seed_flag()].concat())
    }

    pub(super) fn fight_command(&self, case: &Case, player: &str, seed: u64) -> Command {
        let mut flags = player_flag(player);
        flags.push(("seed", seed.to_string()));
        self.command("fight", case, flags)
    }

    pub(super) fn review_command(&self) -> Command {
        self.command("review", &self.intended, self.seed_flag())
    }

    fn command(&self, verb: &'static str, case: &Case, own_flags: Flags) -> Command {
        let (pack, pack_flags) = &self.pack_arguments;
        let mut flags = case.setup.party_flags();
        flags.extend(own_flags);
        let mut line = CommandLine::new(verb, pack, &case.setup.fight);
        for (flag, value) in pack_flags.iter().chain(&flags) {
            line.add_flag(flag, value);
        }
        Command { line: line.to_string(), verb, flags }
    }

    /// Nothing for the default seed.
    fn seed_flag(&self) -> Flags {
        if self.seed == DEFAULT_SEED { Vec::new() } else { vec![("seed", self.seed.to_string())] }
    }
}

/// Nothing for the default player.
fn player_flag(player: &str) -> Flags {
    if player == "auto" { Vec::new() } else { vec![("player", player.to_owned())] }
}

fn runs_flag() -> Flags {
    vec![("runs", RUNS.to_string())]
}
