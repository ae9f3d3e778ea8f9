//! The shell commands that show findings.

use std::fmt;

use serde::{Serialize, Serializer};

use super::playing::{Called, Case, Entrant, RUNS};
use super::reviewer::Reviewer;
use crate::analysis::command_line::CommandLine;
use crate::analysis::player::Effort;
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
    pub(super) fn sim_command(&self, case: &Case, entrant: &Entrant) -> Command {
        self.command("sim", case, [player_flag(entrant), runs_flag(), self.seed_flag()].concat())
    }

    pub(super) fn solve_command(&self, effort: Effort) -> Command {
        self.command("solve", &self.intended, [runs_flag(), self.seed_flag(), self.search_flags(effort)].concat())
    }

    pub(super) fn fight_command(&self, case: &Case, entrant: &Entrant, seed: u64) -> Command {
        let mut flags = player_flag(entrant);
        flags.push(("seed", seed.to_string()));
        // `fight` would write its result into the save.
        self.command(if case.setup.save.is_some() { "repl" } else { "fight" }, case, flags)
    }

    pub(super) fn review_command(&self) -> Command {
        self.command("review", &self.intended, [self.seed_flag(), self.search_flags(self.effort)].concat())
    }

    /// Nothing for the default effort, and for the answer that the pack names.
    fn search_flags(&self, Effort(effort): Effort) -> Flags {
        let mut flags: Flags = self.given_policy.iter().map(|name| ("policy", name.clone())).collect();
        if effort != 1 {
            flags.push(("effort", effort.to_string()));
        }
        flags
    }

    fn command(&self, verb: &'static str, case: &Case, own_flags: Flags) -> Command {
        let (pack, pack_flags) = &self.pack_arguments;
        let mut flags = case.setup.party_flags();
        flags.extend(own_flags);
        let mut line = CommandLine::new(verb, pack, &case.setup.fight);
        line.add_flags(pack_flags);
        line.add_flags(&flags);
        Command { line: line.to_string(), verb, flags }
    }

    /// Nothing for the default seed.
    fn seed_flag(&self) -> Flags {
        if self.seed == DEFAULT_SEED { Vec::new() } else { vec![("seed", self.seed.to_string())] }
    }
}

/// Nothing for the default player.
fn player_flag(entrant: &Entrant) -> Flags {
    match &entrant.called {
        Some(Called::Player(name)) if name != "auto" => vec![("player", name.clone())],
        Some(Called::Policy(name)) => vec![("policy", name.clone())],
        _ => Vec::new(),
    }
}

fn runs_flag() -> Flags {
    vec![("runs", RUNS.to_string())]
}
