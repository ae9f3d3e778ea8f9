//! The shell commands that show findings.

use super::reviewer::{Case, RUNS, Reviewer};

const DEFAULT_SEED: u64 = 1;

impl Reviewer {
    fn command(&self, verb: &str, case: &Case, own_flags: &[(&str, Option<String>)]) -> String {
        let (pack, pack_flags) = &self.pack_arguments;
        let own_flags = own_flags.iter().filter_map(|(flag, value)| Some((*flag, value.clone()?)));
        let mut words = vec!["bosswright".to_owned(), verb.to_owned(), pack.clone(), case.setup.fight.clone()];
        for (flag, value) in pack_flags.iter().cloned().chain(case.setup.party_flags()).chain(own_flags) {
            match value.starts_with('-') {
                true => words.push(format!("--{flag}={value}")),
                false => words.extend([format!("--{flag}"), value]),
            }
        }
        shlex::Quoter::new().allow_nul(true).join(words.iter().map(String::as_str)).unwrap_or_default()
    }

    fn seed_flag(&self) -> (&'static str, Option<String>) {
        ("seed", (self.seed != DEFAULT_SEED).then(|| self.seed.to_string()))
    }

    /// Plays the very fights that the review counted.
    pub(super) fn sim_command(&self, case: &Case, player: &str) -> String {
        self.command("sim", case, &[player_flag(player), ("runs", Some(RUNS.to_string())), self.seed_flag()])
    }

    pub(super) fn solve_command(&self, case: &Case) -> String {
        self.command("solve", case, &[("runs", Some(RUNS.to_string())), self.seed_flag()])
    }

    pub(super) fn fight_command(&self, case: &Case, player: &str, seed: u64) -> String {
        self.command("fight", case, &[player_flag(player), ("seed", Some(seed.to_string()))])
    }

    pub(super) fn review_command(&self) -> String {
        self.command("review", &self.intended, &[self.seed_flag()])
    }
}

fn player_flag(player: &str) -> (&'static str, Option<String>) {
    ("player", (player != "auto").then(|| player.to_owned()))
}
