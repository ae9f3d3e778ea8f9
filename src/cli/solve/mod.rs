//! `bosswright solve`

mod policy_file;

use std::path::PathBuf;

use clap::Args;
use indicatif::HumanCount;

use self::policy_file::{DEFAULT_POLICY_NAME, PolicyFile};
use super::flags::{LevelFlag, PackFlags, PartyFlags, PlayedPartyFlags, SearchFlags, note_assumptions};
use super::sim::running::{Progress, ThreadsFlag, run_count};
use super::terminal::{BOLD, DIM, Done, PLAIN, Terminal};
use crate::analysis::player::{Intended, Solution, Stopped, Trial, rules_with_worth, solve};
use crate::analysis::sim::{at_level, interval, percent};
use crate::engine::Error;
use crate::pack::Diagnostic;

/// Search for a winning strategy, and print it as rules and as a Lua policy
#[derive(Args)]
#[command(after_help = "Example:\n  bosswright solve ember old_boiler --out my-pack/scripts/solved.lua")]
pub(super) struct Solve {
    #[command(flatten)]
    pack: PackFlags,
    /// A boss, a formation, or monsters joined by commas
    fight: String,
    #[command(flatten)]
    level: LevelFlag,
    #[command(flatten)]
    party: PartyFlags,
    #[command(flatten)]
    played_party: PlayedPartyFlags,
    /// How many fights confirm the strategy, from --seed on; the search plays none of those seeds
    #[arg(long, value_name = "N", default_value_t = 500, value_parser = run_count())]
    runs: u64,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    threads: ThreadsFlag,
    /// Write the policy to this file in place of printing it; the policy takes the file's name
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

impl Solve {
    pub(super) fn run(self, terminal: &mut Terminal) -> Done {
        let game = self.pack.load()?;
        let setup = self.played_party.apply_to(self.party.setup(&self.fight, self.level.level));
        let policy_file = match &self.out {
            Some(path) => Some(PolicyFile::claim(path, self.pack.loader(), terminal)?),
            None => None,
        };
        let policy_name = policy_file.as_ref().map_or(DEFAULT_POLICY_NAME, PolicyFile::policy_name);
        let end_seed = self.party.seed.checked_add(self.runs).ok_or_else(|| Error::usage("--seed is too large"))?;

        let progress = Progress::new(None);
        let trial = Trial::new(&game, &game.opening(&setup)?, &setup.options()?, &progress.workers(&self.threads));
        note_assumptions(terminal, &setup, &trial.arena()?);
        let intended = Intended::of(&trial, self.search.policy.as_deref())?;
        let solution = solve(&trial, self.party.seed..end_seed, policy_name, self.search.effort(), intended);
        progress.clear();
        let solution = solution?;

        if let Some(fault) = &solution.fault {
            let warning =
                format!("some orders lead to a script's fault, and those fights counted as lost:\n{}", fault.brief());
            terminal.report(&Diagnostic::warning(warning));
        }
        let printed = if self.json {
            terminal.json(&solution)
        } else {
            print_solution(&solution, trial.opening.lineup.title(), terminal)
        };
        match policy_file {
            Some(policy_file) => {
                if let Err(refusal) = policy_file.write(&solution.policy, terminal) {
                    // The search may have taken minutes, so its policy is printed rather than lost.
                    self.print_policy(&solution, terminal)?;
                    return Err(refusal.into());
                }
            }
            None => self.print_policy(&solution, terminal)?,
        }
        printed
    }

    fn print_policy(&self, solution: &Solution, terminal: &mut Terminal) -> Done {
        // The JSON holds the policy already.
        if self.json || solution.rules.is_empty() {
            return Ok(());
        }
        terminal.styled(DIM, format_args!("\n{}", solution.policy.trim_end()))
    }
}

fn print_solution(solution: &Solution, title: &str, terminal: &mut Terminal) -> Done {
    let Solution { strategy, rules, .. } = solution;
    let heading = format!("{title}{}", at_level(solution.level));
    let reason = match solution.stopped {
        Stopped::Solved => "",
        Stopped::Stalled => ", until nothing more did better",
        Stopped::Budget => ", all that were allowed; --effort allows more",
    };
    let effort = format!("  searched {} fights{reason}", HumanCount(solution.fights));
    terminal.spans(&[(BOLD, &heading), (DIM, &effort)])?;
    for sentence in &solution.seen {
        terminal.line(format_args!("  {sentence}"))?;
    }
    terminal.line("")?;

    for line in rules_with_worth(rules, &solution.without_rule, solution.ban_count) {
        terminal.line(format_args!("  {line}"))?;
    }
    if !rules.is_empty() {
        terminal.line("  Otherwise: auto-play.")?;
    } else if strategy.wins == strategy.runs {
        terminal.line("  Auto-play needs no rules to win.")?;
    } else {
        terminal.line("  No rules were found that do better than auto-play.")?;
    }
    for cheat in &solution.cheats_left_out {
        terminal.line(format_args!("  Left out as a cheat: {cheat} See `review`."))?;
    }
    terminal.line("")?;
    print_rates(solution, terminal)
}

fn print_rates(solution: &Solution, terminal: &mut Terminal) -> Done {
    let Solution { rate, strategy, .. } = solution;
    let is_the_best = strategy.wins == rate.wins;
    let (lowest_likely_rate, _) = rate.win_rate_ci;
    let lower_bound = format!("at least {}", percent(lowest_likely_rate));
    let detail = format!(
        "  {} won {} of {} fresh seeds (95% interval {}); a better strategy may exist",
        if is_the_best { "this" } else { "the author's answer" },
        percent(rate.win_rate),
        HumanCount(rate.runs),
        interval(rate.win_rate_ci),
    );
    terminal.spans(&[(PLAIN, "Good play wins "), (BOLD, &lower_bound), (DIM, &detail)])?;

    let mut others = Vec::new();
    if !is_the_best {
        others.push(("This strategy".to_owned(), *strategy));
    } else if let Some((name, intended)) = solution.intended_policy.as_ref().zip(solution.intended) {
        others.push((format!("The author's answer, `{name}`,"), intended));
    }
    others.push(("Auto-play".to_owned(), solution.auto));
    for (who, rate) in others {
        let detail = format!("  on the same seeds (95% interval {})", interval(rate.win_rate_ci));
        terminal.spans(&[(PLAIN, &format!("{who} wins ")), (BOLD, &percent(rate.win_rate)), (DIM, &detail)])?;
    }
    Ok(())
}
