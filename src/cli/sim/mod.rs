//! `bosswright sim`

mod page;
mod players;
mod report;
pub(super) mod running;

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::Args;
use indexmap::IndexSet;

pub(super) use self::page::{claim_page, write_page};
use self::players::PlayersFlags;
use self::running::{Reopener, Runner, ThreadsFlag, run_count};
use super::flags::{PackFlags, PartyFlags, PlayFlags, note_assumptions};
use super::saving::print_notes;
use super::terminal::{Done, Failure, Terminal};
use crate::analysis::sim::{Scenario, Span, Summary, percent};
use crate::engine::{Error, Game, Kind, ResumeOptions, Save, stand_in_note};
use crate::pack::{Diagnostic, limits};
use crate::text::counted;

/// Play a fight many times, and report how it goes
#[derive(Args)]
#[command(after_help = "Examples:
  bosswright sim ember kiln_tyrant --level 20 --runs 100000
  bosswright sim ember kiln_tyrant --level 15..25 --player novice,auto,expert --html report.html
  bosswright sim ember")]
pub(super) struct Sim {
    #[command(flatten)]
    pack: PackFlags,
    /// A boss, a formation, or monsters joined by commas [default: a table of every boss]
    fight: Option<String>,
    /// The party's level, or a range such as 40..70 [default: the fight's intended level, or one that suits it]
    #[arg(long, value_name = "N|A..B", value_parser = levels)]
    level: Option<RangeInclusive<u8>>,
    #[command(flatten)]
    start: PartyFlags,
    /// Take the party, its progress and the packs' storage from this save, which is never written
    #[arg(long, value_name = "FILE", conflicts_with_all = ["level", "party", "give"])]
    save: Option<PathBuf>,
    /// Fill the saved party's HP and MP first
    #[arg(long, requires = "save")]
    rest: bool,
    #[command(flatten)]
    players: PlayersFlags,
    /// How many fights to play; run i, from 0, is the fight of --seed plus i
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = run_count())]
    runs: u64,
    #[command(flatten)]
    threads: ThreadsFlag,
    /// Compare with another version of the pack, on the same seeds
    #[arg(long, value_name = "PACK")]
    vs: Option<PathBuf>,
    /// Change one value in the other version only, which without --vs is this pack (repeatable)
    #[arg(long, value_name = "PATH=VALUE")]
    vs_set: Vec<String>,
    /// Exit with 1 unless every win rate lies in this range of percentages
    #[arg(long, value_name = "A..B", value_parser = percentages)]
    expect_win: Option<Span>,
    /// Also write the report as one self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Rank the scripts' callbacks by what they cost
    #[arg(long)]
    profile: bool,
    /// Print JSON: one object a line, for each fight, level and player
    #[arg(long)]
    json: bool,
}

/// One fight at one level, and who plays it.
struct Entry<'a> {
    scenario: Scenario,
    play: &'a PlayFlags,
}

impl Entry<'_> {
    fn at_level(&self, level: u8) -> Result<Self, Error> {
        Ok(Entry { scenario: self.scenario.at_level(level)?, play: self.play })
    }
}

/// The version that is compared with.
struct Rival {
    flags: PackFlags,
    game: Game,
    /// For people.
    name: String,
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
pub(super) fn bosses(game: &Game) -> Result<Vec<String>, Error> {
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

/// Says what was assumed, and refuses an unknown policy before anyone plays. A table shows each level, so there only
/// the stand-ins need saying.
fn note_plan(terminal: &mut Terminal, plan: &[Entry], is_table: bool) -> Done {
    let mut stand_ins = IndexSet::new();
    for Entry { scenario, .. } in plan {
        let arena = scenario.arena_without_player()?;
        match is_table {
            true => stand_ins.extend(arena.stand_ins()),
            false => note_assumptions(terminal, &scenario.setup, &arena),
        }
    }
    print_notes(terminal, stand_in_note(&Vec::from_iter(stand_ins)));
    Ok(())
}

impl Sim {
    pub(super) fn run(self, terminal: &mut Terminal) -> Done {
        let game = self.pack.load()?;
        let rival = self.rival()?;
        let players = self.players.each(&game, &self.start, &self.threads)?;
        let html = claim_page(self.html.as_deref(), terminal)?;
        Runner::stop_at_ctrl_c(terminal);
        let mut plan = self.plan(&game, &players)?;
        self.resume(&mut plan, terminal)?;
        let is_table = self.fight.is_none() || plan.len() > 1;
        note_plan(terminal, &plan, is_table)?;

        let summaries = self.play_all(terminal, &plan, rival.as_ref(), self.runs)?;
        let is_whole = summaries.len() == plan.len() && summaries.iter().all(|summary| !summary.interrupted);
        let rival_name = rival.as_ref().map_or("", |rival| &rival.name);
        let printed = match &summaries[..] {
            _ if self.json => summaries.iter().try_for_each(|summary| terminal.json(summary)),
            [summary] if !is_table => report::in_full(terminal, summary, rival_name),
            _ => report::side_by_side(terminal, &summaries, rival_name),
        };
        if !is_whole {
            let played = counted(summaries.iter().map(|summary| summary.runs).sum::<u64>(), "run");
            terminal.note(format_args!("note: interrupted; this is the result of the {played} that had finished"));
        }
        if let Some(output) = html {
            let page = self.draw_page(terminal, &game, &plan, rival.as_ref(), &summaries)?;
            write_page(output, &page, terminal)?;
        }
        self.judge(terminal, &summaries, is_whole).and(printed)
    }

    fn rival(&self) -> Result<Option<Rival>, Error> {
        if self.vs.is_none() && self.vs_set.is_empty() {
            return Ok(None);
        }
        let mut flags = self.pack.clone();
        flags.pack = self.vs.clone().unwrap_or(flags.pack);
        flags.changes.set.extend_from_slice(&self.vs_set);
        let mut name = flags.pack.display().to_string();
        if !self.vs_set.is_empty() {
            name = format!("{name} with {}", self.vs_set.join(", "));
        }
        Ok(Some(Rival { game: flags.load()?, flags, name }))
    }

    /// By fight, then by level, then by player.
    fn plan<'a>(&self, game: &Game, players: &'a [PlayFlags]) -> Result<Vec<Entry<'a>>, Error> {
        let levels = self.level.clone().map_or(vec![None], |levels| levels.map(Some).collect());
        let mut plan = Vec::new();
        for fight in self.fight.clone().map_or_else(|| bosses(game), |fight| Ok(vec![fight]))? {
            for level in &levels {
                for play in players {
                    plan.push(Entry { scenario: Scenario::new(game, play.setup(&fight, *level), self.profile)?, play });
                }
            }
        }
        Ok(plan)
    }

    /// Gives each entry the saved campaign, if there is one.
    fn resume(&self, plan: &mut [Entry], terminal: &mut Terminal) -> Done {
        let Some(file) = &self.save else { return Ok(()) };
        let (mut save, mut notes) = (Save::read_only(file)?, IndexSet::new());
        for entry in plan {
            notes.extend(entry.scenario.resume(&mut save, ResumeOptions { rest: self.rest, ..Default::default() })?);
        }
        print_notes(terminal, notes);
        Ok(())
    }

    /// Plays each entry in turn, until Ctrl-C.
    fn play_all(
        &self,
        terminal: &mut Terminal,
        plan: &[Entry],
        rival: Option<&Rival>,
        runs: u64,
    ) -> Result<Vec<Summary>, Failure> {
        let runner = Runner::new(&self.threads, Some(runs.saturating_mul(plan.len() as u64)));
        let mut summaries = Vec::new();
        for entry in plan {
            summaries.push(self.summarise(terminal, &runner, entry, rival, runs)?);
            if Runner::is_interrupted() {
                break;
            }
        }
        runner.clear();
        Ok(summaries)
    }

    fn summarise(
        &self,
        terminal: &mut Terminal,
        runner: &Runner,
        Entry { scenario, play }: &Entry,
        rival: Option<&Rival>,
        runs: u64,
    ) -> Result<Summary, Failure> {
        let reopener = |flags: &PackFlags| {
            Reopener::new(&flags.pack, &flags.changes, play, scenario).saved(self.save.as_deref(), self.rest)
        };
        let (own, rivals) = (reopener(&self.pack), reopener(rival.map_or(&self.pack, |rival| &rival.flags)));
        let rival = rival.map(|rival| scenario.in_game(&rival.game)).transpose()?;
        let played = runner.batch.play(scenario, rival.as_ref(), self.start.seed, runs);
        let mut summary =
            played.map_err(|halt| runner.explain(terminal, if halt.in_rival { &rivals } else { &own }, halt))?;
        own.fill_in(&mut summary);
        summary.vs.iter_mut().for_each(|summary| rivals.fill_in(summary));
        Ok(summary)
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
            let (fight, rate, player) = (&summary.fight, percent(summary.win_rate), &summary.played_by);
            terminal.report(&Diagnostic::error(format!(
                "the party wins {rate} of `{fight}`{level}, outside the expected {low}% to {high}% (played by {player})"
            )));
            verdict = Err(Failure::Reported);
        }
        verdict
    }
}
