//! The fights that show findings, and the shell commands that play them.

use std::fmt;

use serde::{Serialize, Serializer};

use super::playing::{Called, Case, Entrant, RUNS};
use super::reviewer::Reviewer;
use crate::analysis::command_line::CommandLine;
use crate::analysis::player::Effort;
use crate::engine::{Flags, PartyChanges};

const DEFAULT_SEED: u64 = 1;

/// What to play to see a finding. All that it does not say is as in the review.
#[derive(Clone)]
pub(crate) struct Example {
    pub(crate) level: Option<u8>,
    /// The seed of the one fight, or the first of many.
    pub(crate) seed: u64,
    /// What the party has beyond the party under review.
    pub(crate) give: Vec<String>,
    pub(crate) showing: Showing,
}

#[derive(Clone)]
pub(crate) enum Showing {
    /// The very fights that the review counted.
    CountedFights(Called),
    OneFight(Called),
    /// The expert's search.
    Search(Effort),
    /// Only the whole review is known to show the finding.
    Review,
}

/// An example, and the `bosswright` command that plays it. As text and as JSON it is its line for a shell.
#[derive(Clone)]
pub(crate) struct Command {
    line: String,
    /// Whether the line plays the party under review. No flag repeats the changes of the studio's party sheet.
    is_exact: bool,
    pub(crate) example: Example,
}

impl Command {
    pub(super) fn exact_line(&self) -> Option<&str> {
        if self.is_exact { Some(&self.line) } else { None }
    }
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
    pub(super) fn sim_command(&self, case: &Case, entrant: &Entrant) -> Command {
        self.command(case, self.seed, entrant.called.clone().map_or(Showing::Review, Showing::CountedFights))
    }

    pub(super) fn solve_command(&self, effort: Effort) -> Command {
        self.command(&self.intended, self.seed, Showing::Search(effort))
    }

    pub(super) fn fight_command(&self, case: &Case, entrant: &Entrant, seed: u64) -> Command {
        match &entrant.called {
            Some(called) => self.command(case, seed, Showing::OneFight(called.clone())),
            None => self.review_command(),
        }
    }

    pub(super) fn review_command(&self) -> Command {
        self.command(&self.intended, self.seed, Showing::Review)
    }

    fn command(&self, case: &Case, seed: u64, showing: Showing) -> Command {
        let give = case.setup.gifts.iter().skip(self.intended.setup.gifts.len()).cloned().collect();
        let example = Example { level: case.setup.level, seed, give, showing };
        let is_exact = case.setup.party_changes == PartyChanges::default();
        Command { line: self.line_of(&example), is_exact, example }
    }

    fn line_of(&self, example: &Example) -> String {
        let mut setup = self.intended.setup.clone();
        setup.level = example.level;
        setup.gifts.extend_from_slice(&example.give);

        let runs = vec![("runs", RUNS.to_string())];
        let seed = vec![("seed", example.seed.to_string())];
        let first_seed = if example.seed == DEFAULT_SEED { Flags::new() } else { seed.clone() };
        let (verb, own_flags) = match &example.showing {
            Showing::CountedFights(called) => ("sim", [player_flag(called), runs, first_seed].concat()),
            // `fight` would write its result into the save.
            Showing::OneFight(called) if setup.save.is_some() => ("repl", [player_flag(called), seed].concat()),
            Showing::OneFight(called) => ("fight", [player_flag(called), seed].concat()),
            Showing::Search(effort) => ("solve", [runs, first_seed, self.search_flags(*effort)].concat()),
            Showing::Review => ("review", [first_seed, self.search_flags(self.effort)].concat()),
        };

        let (pack, pack_flags) = &self.pack_arguments;
        let mut line = CommandLine::new(verb, pack, &setup.fight);
        line.add_flags(pack_flags);
        line.add_flags(&setup.party_flags());
        line.add_flags(&own_flags);
        line.to_string()
    }

    /// Nothing for the default effort, and for the answer that the pack names.
    fn search_flags(&self, Effort(effort): Effort) -> Flags {
        let mut flags: Flags = self.given_policy.iter().map(|name| ("policy", name.clone())).collect();
        if effort != 1 {
            flags.push(("effort", effort.to_string()));
        }
        flags
    }
}

/// Nothing for the default player.
fn player_flag(called: &Called) -> Flags {
    match called {
        Called::Player(name) if name == "auto" => Flags::new(),
        Called::Player(name) => vec![("player", name.clone())],
        Called::Policy(name) => vec![("policy", name.clone())],
    }
}
