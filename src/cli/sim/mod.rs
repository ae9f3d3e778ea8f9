//! `bosswright sim`

mod page;
mod report;
pub(super) mod running;

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use clap::Args;

use self::running::{Reopener, Runner, ThreadsFlag, run_count};
use super::flags::{PackFlags, PlayFlags, note_assumptions};
use super::terminal::{Done, Failure, Terminal};
use crate::game::{Error, Game, Kind};
use crate::pack::{Diagnostic, limits};
use crate::sim::{REPORT, Scenario, Span, Summary, percent};
use crate::text::counted;

/// Play a fight many times, and report how it goes
#[derive(Args)]
#[command(after_help = "Examples:
  bosswright sim ember kiln_tyrant --level 20 --runs 100000
  bosswright sim ember kiln_tyrant --level 15..25 --html report.html
  bosswright sim ember")]
pub(super) struct Sim {
    #[command(flatten)]
    pack: PackFlags,
    /// A boss, a formation, or monsters joined by commas [default: a table of every boss]
    fight: Option<String>,
    /// The party's level, or a range such as 40..70 [default: one that suits the fight]
    #[arg(long, value_name = "N|A..B", value_parser = levels)]
    level: Option<RangeInclusive<u8>>,
    #[command(flatten)]
    play: PlayFlags,
    /// How many fights to play; run i, from 0, is the fight of --seed plus i
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = run_count())]
    runs: u64,
    #[command(flatten)]
    threads: ThreadsFlag,
    /// Compare with another version of the pack, on the same seeds
    #[arg(long, value_name = "PACK")]
    vs: Option<PathBuf>,
    /// Exit with 1 unless every win rate lies in this range of percentages
    #[arg(long, value_name = "A..B", value_parser = percentages)]
    expect_win: Option<Span>,
    /// Also write the report as one self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Rank the scripts' callbacks by what they cost
    #[arg(long)]
    profile: bool,
    /// Print JSON: one object a line, for each fight and level
    #[arg(long)]
    json: bool,
}

fn levels(written: &str) -> Result<RangeInclusive<u8>, String> {
    let level = |end: &str| end.trim().parse().ok().filter(|level| limits::LEVELS.contains(level));
    let (low, high) = written.split_once("..").unwrap_or((written, written));
    let levels = level(low).zip(level(high)).map(|(low, high)| low..=high).filter(|levels| !levels.is_empty());
    levels.ok_or_else(|| format!("write a level from 1 to {}, or a rising range such as 40..70", limits::LEVELS.end()))
}

fn percentages(written: &str) -> Result<Span, String> {
    let span = written.replace('%', "").parse::<Span>()?;
    if span.low < 0.0 || span.high > 100.0 { Err("a win rate is from 0 to 100".to_owned()) } else { Ok(span) }
}

/// The bosses and Lua fights of the pack that was named, or of those beside it if it has none.
fn bosses(game: &Game) -> Result<Vec<String>, Error> {
    let world = game.world();
    let bosses = world.fights().into_iter().filter(|fight| fight.kind != Kind::Formation);
    let (own, others): (Vec<_>, Vec<_>) = bosses.partition(|it| it.pack.is_none() || it.pack == world.main.as_deref());
    let mut names: Vec<String> = own.iter().map(|fight| fight.key.to_owned()).collect();
    if names.is_empty() {
        names.extend(others.iter().filter_map(|fight| Some(format!("{}:{}", fight.pack?, fight.key))));
    }
    if names.is_empty() {
        return Err(Error::usage(
            "there are no bosses to tabulate; name a fight, as in `bosswright sim retail Gimard`",
        ));
    }
    Ok(names)
}

impl Sim {
    pub(super) fn run(self, terminal: &mut Terminal) -> Done {
        let game = self.pack.load()?;
        let rival = self.vs.as_ref().map(|pack| self.pack.changes.loader(pack).load()).transpose()?;
        let html = self.html.as_ref().map(|file| terminal.claim(file, REPORT)).transpose()?;
        Runner::stop_at_ctrl_c(terminal);
        let mut plan = Vec::new();
        for fight in self.fight.clone().map_or_else(|| bosses(&game), |fight| Ok(vec![fight]))? {
            let setup = self.play.setup(&fight, self.level.as_ref().map(|levels| *levels.start()));
            let scenario = Scenario::new(&game, setup, self.profile)?;
            self.note_assumptions(terminal, &scenario)?;
            match self.level.clone() {
                Some(levels) => plan.extend(levels.map(|level| scenario.at_level(level))),
                None => plan.push(Ok(scenario)),
            }
        }
        let plan = plan.into_iter().collect::<Result<Vec<Scenario>, Error>>()?;

        let summaries = self.play_all(terminal, &plan, rival.as_ref(), self.runs)?;
        let is_whole = summaries.len() == plan.len() && summaries.iter().all(|summary| !summary.interrupted);
        let printed = self.print(terminal, &summaries);
        if !is_whole {
            let played = counted(summaries.iter().map(|summary| summary.runs).sum::<u64>(), "run");
            terminal.note(format_args!("note: interrupted; this is the result of the {played} that had finished"));
        }
        if let Some(output) = html {
            self.write_page(terminal, output, &plan, rival.as_ref(), &summaries)?;
        }
        self.judge(terminal, &summaries, is_whole).and(printed)
    }

    /// Plays each scenario in turn, until Ctrl-C.
    fn play_all(
        &self,
        terminal: &mut Terminal,
        plan: &[Scenario],
        rival: Option<&Game>,
        runs: u64,
    ) -> Result<Vec<Summary>, Failure> {
        let runner = Runner::new(&self.threads, Some(runs.saturating_mul(plan.len() as u64)))?;
        let mut summaries = Vec::new();
        for scenario in plan {
            let rival = rival.map(|rival| scenario.in_game(rival)).transpose()?;
            summaries.push(self.summarise(terminal, &runner, scenario, rival.as_ref(), runs)?);
            if Runner::is_interrupted() {
                break;
            }
        }
        runner.clear();
        Ok(summaries)
    }

    /// A table shows each fight's level, so there only the stand-ins need saying.
    fn note_assumptions(&self, terminal: &mut Terminal, scenario: &Scenario) -> Done {
        let setup = scenario
            .level()
            .filter(|_| self.fight.is_none())
            .into_iter()
            .fold(scenario.setup.clone(), |it, level| it.level(level));
        note_assumptions(terminal, &setup, &scenario.arena()?);
        Ok(())
    }

    fn summarise(
        &self,
        terminal: &mut Terminal,
        runner: &Runner,
        scenario: &Scenario,
        rival: Option<&Scenario>,
        runs: u64,
    ) -> Result<Summary, Failure> {
        let reopener = |pack: &Path| Reopener::new(pack, &self.pack.changes, &self.play, scenario);
        let (own, rivals) = (reopener(&self.pack.pack), reopener(self.vs.as_ref().unwrap_or(&self.pack.pack)));
        let played = runner.batch.play(scenario, rival, self.play.start.seed, runs);
        let mut summary =
            played.map_err(|halt| runner.explain(terminal, if halt.in_rival { &rivals } else { &own }, halt))?;
        own.fill_in(&mut summary);
        summary.vs.iter_mut().for_each(|summary| rivals.fill_in(summary));
        Ok(summary)
    }

    fn print(&self, terminal: &mut Terminal, summaries: &[Summary]) -> Done {
        let rival = self.vs.as_ref().map(|pack| pack.display().to_string()).unwrap_or_default();
        let is_sweep = self.level.as_ref().is_some_and(|levels| levels.len() > 1);
        match summaries {
            _ if self.json => summaries.iter().try_for_each(|summary| terminal.json(summary)),
            [summary] if self.fight.is_some() && !is_sweep => report::in_full(terminal, summary, &rival),
            _ => report::side_by_side(terminal, summaries, &rival),
        }
    }

    fn judge(&self, terminal: &mut Terminal, summaries: &[Summary], is_whole: bool) -> Done {
        let Some(Span { low, high, .. }) = self.expect_win else { return Ok(()) };
        if !is_whole {
            return Err(Diagnostic::error("--expect-win cannot be judged on part of the runs").into());
        }
        let mut verdict = Ok(());
        for summary in summaries.iter().filter(|it| !(low..=high).contains(&(it.wins as f64 * 100.0 / it.runs as f64)))
        {
            let level = summary.level.map(|level| format!(" at level {level}")).unwrap_or_default();
            let (fight, rate) = (&summary.fight, percent(summary.win_rate));
            terminal.report(&Diagnostic::error(format!(
                "the party wins {rate} of `{fight}`{level}, outside the expected {low}% to {high}%"
            )));
            verdict = Err(Failure::Reported);
        }
        verdict
    }
}
