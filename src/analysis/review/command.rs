//! The shell commands that show findings.

use std::fmt;

use serde::{Serialize, Serializer};

use super::reviewer::{Case, RUNS, Reviewer};
use crate::engine::Flags;

const DEFAULT_SEED: u64 = 1;

/// It displays, and is written as JSON, as its line for a shell.
#[derive(Clone)]
pub(crate) struct Command {
    line: String,
    pub(crate) verb: &'static str,
    /// All but those that load the pack.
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
    fn command(&self, verb: &'static str, case: &Case, own_flags: &[(&'static str, Option<String>)]) -> Command {
        let (pack, pack_flags) = &self.pack_arguments;
        let own_flags = own_flags.iter().filter_map(|(flag, value)| Some((*flag, value.clone()?)));
        let mut words = vec!["bosswright".to_owned(), verb.to_owned(), pack.clone(), case.setup.fight.clone()];
        let flags = Vec::from_iter(case.setup.party_flags().into_iter().chain(own_flags));
        for (flag, value) in pack_flags.iter().chain(&flags).cloned() {
            match value.starts_with('-') {
                true => words.push(format!("--{flag}={value}")),
                false => words.extend([format!("--{flag}"), value]),
            }
        }
        let line = shlex::Quoter::new().allow_nul(true).join(words.iter().map(String::as_str)).unwrap_or_default();
        Command { line, verb, flags }
    }

    fn seed_flag(&self) -> (&'static str, Option<String>) {
        ("seed", (self.seed != DEFAULT_SEED).then(|| self.seed.to_string()))
    }

    /// Plays the very fights that the review counted.
    pub(super) fn sim_command(&self, case: &Case, player: &str) -> Command {
        self.command("sim", case, &[player_flag(player), ("runs", Some(RUNS.to_string())), self.seed_flag()])
    }

    pub(super) fn solve_command(&self, case: &Case) -> Command {
        self.command("solve", case, &[("runs", Some(RUNS.to_string())), self.seed_flag()])
    }

    pub(super) fn fight_command(&self, case: &Case, player: &str, seed: u64) -> Command {
        self.command("fight", case, &[player_flag(player), ("seed", Some(seed.to_string()))])
    }

    pub(super) fn review_command(&self) -> Command {
        self.command("review", &self.intended, &[self.seed_flag()])
    }
}

fn player_flag(player: &str) -> (&'static str, Option<String>) {
    ("player", (player != "auto").then(|| player.to_owned()))
}
