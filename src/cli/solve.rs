//! `bosswright solve`

use std::path::PathBuf;

use clap::Args;
use indicatif::HumanCount;

use super::flags::{LevelFlag, PackFlags, PartyFlags, note_assumptions};
use super::sim::running::{Progress, ThreadsFlag, run_count};
use super::terminal::{BOLD, DIM, Done, PLAIN, Terminal};
use crate::analysis::player::{Solution, Trial, solve};
use crate::analysis::sim::{interval, percent};
use crate::engine::{Error, FileKind};
use crate::pack::Diagnostic;

/// The first line of a written policy. While a file has it, `solve` may replace the file.
const HEADER: &str = "-- Written by `bosswright solve`, which may replace this file for as long as this line is here.";
const POLICY: FileKind = FileKind { noun: "a solved policy", recognises: |text| text.starts_with(HEADER) };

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
    /// How many fights confirm the strategy, from --seed on; the search plays none of those seeds
    #[arg(long, value_name = "N", default_value_t = 500, value_parser = run_count())]
    runs: u64,
    #[command(flatten)]
    threads: ThreadsFlag,
    /// Write the policy to this file in place of printing it
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

impl Solve {
    pub(super) fn run(self, terminal: &mut Terminal) -> Done {
        let (game, setup) = (self.pack.load()?, self.party.setup(&self.fight, self.level.level));
        let out = self.out.as_ref().map(|file| terminal.claim(file, POLICY)).transpose()?;
        let last_seed = self.party.seed.checked_add(self.runs).ok_or_else(|| Error::usage("--seed is too large"))?;
        let progress = Progress::new(None);
        let trial = Trial::new(&game, &game.opening(&setup)?, &setup.options()?, &progress.workers(&self.threads));
        note_assumptions(terminal, &setup, &trial.arena()?);
        let solution = solve(&trial, self.party.seed..last_seed);
        progress.clear();
        let solution = solution?;
        if let Some(fault) = &solution.fault {
            let warning =
                format!("some orders lead to a script's fault, and those fights counted as lost:\n{}", fault.brief());
            terminal.report(&Diagnostic::warning(warning));
        }
        if self.json { terminal.json(&solution) } else { print(&solution, trial.opening.lineup.title(), terminal) }?;
        match out.zip(self.out) {
            Some((output, file)) => {
                output.write(&format!("{HEADER}\n\n{}", solution.policy))?;
                terminal
                    .note(format_args!("wrote {}; under a pack's scripts/ it is `--policy solved`", file.display()));
                Ok(())
            }
            None if self.json || solution.rules.is_empty() => Ok(()),
            None => terminal.styled(DIM, format_args!("\n{}", solution.policy.trim_end())),
        }
    }
}

fn print(solution: &Solution, title: &str, terminal: &mut Terminal) -> Done {
    let Solution { rate, auto, rules, .. } = solution;
    let level = solution.level.map(|level| format!(" at level {level}")).unwrap_or_default();
    let searched = format!("  searched {} fights", HumanCount(solution.fights));
    terminal.spans(&[(BOLD, &format!("{title}{level}")), (DIM, &searched)])?;
    terminal.line("")?;
    (1..).zip(rules).try_for_each(|(number, rule)| terminal.line(format_args!("  {number}. {rule}")))?;
    terminal.line(match rules.is_empty() {
        true if rate.wins == rate.runs => "  Auto-play needs no rules to win.",
        true => "  No rules were found that do better than auto-play.",
        false => "  Otherwise: auto-play.",
    })?;
    terminal.line("")?;
    let fresh = format!("{} of {} fresh seeds", percent(rate.win_rate), HumanCount(rate.runs));
    terminal.spans(&[
        (PLAIN, "Good play wins "),
        (BOLD, &format!("at least {}", percent(rate.win_rate_ci.0))),
        (
            DIM,
            &format!("  this won {fresh} (95% interval {}); a better strategy may exist", interval(rate.win_rate_ci)),
        ),
    ])?;
    let detail = format!("  on the same seeds (95% interval {})", interval(auto.win_rate_ci));
    terminal.spans(&[(PLAIN, "Auto-play wins "), (BOLD, &percent(auto.win_rate)), (DIM, &detail)])
}
