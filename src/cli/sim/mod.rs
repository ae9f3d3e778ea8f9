//! `bosswright sim`

mod page;
mod players;
pub(super) mod reopener;
mod report;
pub(super) mod rival;
pub(super) mod running;

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::Args;
use clap::builder::ArgPredicate;
use indexmap::IndexSet;

use self::players::PlayersFlags;
use self::reopener::Reopener;
use self::rival::{Rival, RivalFlags};
use self::running::{Runner, ThreadsFlag, run_count};
use super::flags::{PackFlags, PartyFlags, PlayFlags, PlayedPartyFlags, note_assumptions};
use super::html::{claim_page, write_page};
use super::saving::print_notes;
use super::terminal::{Done, Failure, Terminal};
use crate::analysis::sim::{Scenario, Span, Summary, at_level, percent};
use crate::engine::{Error, Game, Kind, stand_in_note};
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
    /// A boss, a formation, or monsters joined by commas [default: a table of every boss and scene's encounter]
    fight: Option<String>,
    /// The party's level, or a range such as 40..70 [default: the fight's intended level, or one that suits it]
    #[arg(long, value_name = "N|A..B", value_parser = parse_levels)]
    level: Option<RangeInclusive<u8>>,
    #[command(flatten)]
    start: PartyFlags,
    #[command(flatten)]
    played_party: PlayedPartyFlags,
    #[command(flatten)]
    players: PlayersFlags,
    /// How many fights to play; run i, from 0, is the fight of --seed plus i [default: 10000, or 1000 with --arriving]
    #[arg(long, value_name = "N", value_parser = run_count(), hide_default_value = true)]
    #[arg(default_value_t = 10_000, default_value_if("arriving", ArgPredicate::IsPresent, "1000"))]
    runs: u64,
    #[command(flatten)]
    threads: ThreadsFlag,
    #[command(flatten)]
    rival: RivalFlags,
    /// Exit with 1 unless every win rate lies in this range of percentages; a table's encounters are not judged
    #[arg(long, value_name = "A..B", value_parser = parse_percentages)]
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
    /// The fight is in the table because a scene rolls it.
    is_encounter: bool,
}

impl Entry<'_> {
    fn at_level(&self, level: u8) -> Result<Self, Error> {
        Ok(Entry { scenario: self.scenario.beside_at_level(level)?, ..*self })
    }
}

/// `N` or `A..B`.
fn parse_levels(written: &str) -> Result<RangeInclusive<u8>, String> {
    let (low, high) = written.split_once("..").unwrap_or((written, written));
    match (low.trim().parse(), high.trim().parse()) {
        (Ok(low), Ok(high)) if low <= high && limits::LEVELS.contains(&low) && limits::LEVELS.contains(&high) => {
            Ok(low..=high)
        }
        _ => Err(format!("write a level from 1 to {}, or a rising range such as 40..70", limits::LEVELS.end())),
    }
}

pub(super) fn parse_percentages(written: &str) -> Result<Span, String> {
    let span = written.replace('%', "").parse::<Span>()?;
    if span.low < 0.0 || span.high > 100.0 {
        return Err("a percentage is from 0 to 100".to_owned());
    }
    Ok(span)
}

/// The fight that was `named`. With none: the bosses and Lua fights of the main pack, or those of the packs beside it
/// if it has none.
pub(super) fn chosen_fights(game: &Game, named: Option<&str>) -> Result<Vec<String>, Error> {
    if let Some(fight) = named {
        return Ok(vec![fight.to_owned()]);
    }
    let world = game.world();
    let mut own_bosses = Vec::new();
    let mut other_bosses = Vec::new();
    for fight in world.fights().into_iter().filter(|fight| fight.kind != Kind::Formation) {
        match fight.pack {
            Some(pack) if Some(pack) != world.main.as_deref() => other_bosses.push(format!("{pack}:{}", fight.key)),
            _ => own_bosses.push(fight.key.to_owned()),
        }
    }
    if !own_bosses.is_empty() {
        Ok(own_bosses)
    } else if !other_bosses.is_empty() {
        Ok(other_bosses)
    } else {
        Err(Error::usage("there are no bosses to tabulate; name a fight, as in `bosswright sim retail Gimard`"))
    }
}

/// Says what was assumed, and refuses an unknown policy before anyone plays. A table shows each level, so there that
/// goes unsaid.
fn note_plan(terminal: &mut Terminal, plan: &[Entry], is_table: bool) -> Done {
    let mut notes_on_parties = IndexSet::new();
    let mut stand_ins = IndexSet::new();
    for Entry { scenario, .. } in plan {
        let arena = scenario.arena_without_player()?;
        if is_table {
            notes_on_parties.extend(scenario.notes_on_party());
            stand_ins.extend(arena.stand_ins());
        } else {
            note_assumptions(terminal, &scenario.setup, &arena);
        }
    }
    let stand_ins: Vec<String> = stand_ins.into_iter().collect();
    print_notes(terminal, notes_on_parties);
    print_notes(terminal, stand_in_note(&stand_ins));
    Ok(())
}

impl Sim {
    pub(super) fn run(self, terminal: &mut Terminal) -> Done {
        let game = self.pack.load()?;
        let rival = self.rival.load(&self.pack)?;
        let players = self.players.each(&game, &self.start, &self.threads)?;
        let html = claim_page(self.html.as_deref(), terminal)?;
        Runner::stop_at_ctrl_c(terminal);
        let plan = self.plan(&game, &players)?;
        let is_table = self.fight.is_none() || plan.len() > 1;
        note_plan(terminal, &plan, is_table)?;

        let summaries = self.play_all(terminal, &plan, rival.as_ref(), self.runs)?;
        let is_whole = summaries.len() == plan.len() && summaries.iter().all(|summary| !summary.interrupted);
        // A reader that has left must not cost the page or the verdict, so an error in printing waits for the end.
        let printed = self.print(terminal, &summaries, is_table, rival.as_ref());
        if !is_whole {
            let played = counted(summaries.iter().map(|summary| summary.runs).sum::<u64>(), "run");
            terminal.note(format_args!("note: interrupted; this is the result of the {played} that had finished"));
        }
        if let Some(output) = html {
            let page = self.draw_page(terminal, &game, &plan, rival.as_ref(), &summaries)?;
            write_page(output, &page, terminal)?;
        }
        self.check_expected_wins(terminal, &plan, &summaries, is_whole)?;
        printed
    }

    fn print(&self, terminal: &mut Terminal, summaries: &[Summary], is_table: bool, rival: Option<&Rival>) -> Done {
        if self.json {
            for summary in summaries {
                terminal.json(summary)?;
            }
            return Ok(());
        }
        let rival_name = rival.map_or("", |rival| &rival.name);
        match summaries {
            [summary] if !is_table => report::in_full(terminal, summary, rival_name),
            _ => report::side_by_side(terminal, summaries, rival_name),
        }
    }

    /// What to play, in order by fight, then by level, then by player.
    fn plan<'a>(&self, game: &Game, players: &'a [PlayFlags]) -> Result<Vec<Entry<'a>>, Error> {
        let range = self.level.clone().filter(|levels| levels.start() < levels.end());
        let only_level = self.level.as_ref().filter(|_| range.is_none()).map(|levels| *levels.start());
        let encounters = if self.fight.is_none() { game.world().encounter_names() } else { Vec::new() };
        let bosses = match chosen_fights(game, self.fight.as_deref()) {
            Err(_) if !encounters.is_empty() => Vec::new(),
            bosses => bosses?,
        };
        let mut plan = Vec::new();
        for fight in bosses.iter().chain(&encounters).collect::<IndexSet<_>>() {
            let mut entries = Vec::new();
            for play in players {
                let setup = self.played_party.apply_to(play.setup(fight, only_level));
                let scenario = Scenario::new(game, setup, self.profile)?.listing_unreached_lines();
                entries.push(Entry { scenario, play, is_encounter: !bosses.contains(fight) });
            }
            let Some(levels) = range.clone() else {
                plan.extend(entries);
                continue;
            };
            for level in levels {
                for entry in &entries {
                    plan.push(entry.at_level(level)?);
                }
            }
        }
        Ok(plan)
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
        Entry { scenario, play, .. }: &Entry,
        rival: Option<&Rival>,
        runs: u64,
    ) -> Result<Summary, Failure> {
        let own_reopener = Reopener::new(&self.pack, play, scenario);
        let rival_reopener = Reopener::new(rival.map_or(&self.pack, |rival| &rival.flags), play, scenario);
        let rival_scenario = rival.map(|rival| scenario.in_game(&rival.game)).transpose()?;

        let mut summary = match runner.batch.play(scenario, rival_scenario.as_ref(), self.start.seed, runs) {
            Ok(summary) => summary,
            Err(halt) if halt.in_rival => return Err(runner.explain(terminal, &rival_reopener, halt)),
            Err(halt) => return Err(runner.explain(terminal, &own_reopener, halt)),
        };
        own_reopener.fill_in_commands(&mut summary);
        if let Some(rival_summary) = &mut summary.vs {
            rival_reopener.fill_in_commands(rival_summary);
        }
        Ok(summary)
    }

    /// Reports each win rate that lies outside `--expect-win`. A band that suits bosses would fail every encounter.
    fn check_expected_wins(
        &self,
        terminal: &mut Terminal,
        plan: &[Entry],
        summaries: &[Summary],
        is_whole: bool,
    ) -> Done {
        let Some(Span { low, high, .. }) = self.expect_win else { return Ok(()) };
        if !is_whole {
            return Err(Diagnostic::error("--expect-win cannot be judged on part of the runs").into());
        }
        let mut verdict = Ok(());
        let has_bosses = plan.iter().any(|entry| !entry.is_encounter);
        for (entry, summary) in plan.iter().zip(summaries) {
            let percentage = summary.wins as f64 * 100.0 / summary.runs as f64;
            if (low..=high).contains(&percentage) || (entry.is_encounter && has_bosses) {
                continue;
            }
            terminal.report(&Diagnostic::error(format!(
                "the party wins {} of `{}`{}, outside the expected {low}% to {high}% (played by {})",
                percent(summary.win_rate),
                summary.fight,
                at_level(summary.level),
                summary.played_by,
            )));
            verdict = Err(Failure::Reported);
        }
        verdict
    }
}
