//! `bosswright playtest`

mod one_run;

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;
use indexmap::IndexSet;

use super::flags::{PackFlags, PlayFlags, SavedPartyFlags};
use super::html::playtest::page;
use super::html::{claim_page, write_page};
use super::saving::print_notes;
use super::sim::parse_percentages;
use super::sim::rival::RivalFlags;
use super::sim::running::{Progress, Runner, ThreadsFlag, run_count};
use super::table::{Column, Table};
use super::terminal::{BOLD, DIM, Done, Failure, GREEN, PLAIN, Terminal, YELLOW};
use crate::analysis::playtest::{self, Report};
use crate::analysis::report::ReportTable;
use crate::analysis::runner::Workers;
use crate::analysis::sim::{Span, percent};
use crate::engine::route::Style;
use crate::engine::{Error, Game, stand_in_note};
use crate::pack::{Diagnostic, limits};
use crate::text::counted;

/// Play a whole chapter many times: how parties arrive at each stop, and where they fall
#[derive(Args)]
#[command(after_help = "Examples:
  bosswright playtest ember foundry_run
  bosswright playtest ember foundry_run --worth
  bosswright playtest retail cave01 --level 6 --steps 800 --html cave.html")]
#[command(mut_arg("setup", |setup| setup.hide(true)))]
pub(super) struct Playtest {
    #[command(flatten)]
    pack: PackFlags,
    /// A route, or a scene to walk (see `list PACK routes`)
    route: String,
    /// How to treat random encounters, joined by commas [default: all three, or straight for --worth and one run]
    #[arg(long, value_name = "STYLES", value_delimiter = ',')]
    style: Vec<Style>,
    /// How many playthroughs for each style; run i, from 0, is that of --seed plus i
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = run_count())]
    runs: u64,
    /// How far to walk a scene [default: 1000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=u64::from(limits::MAX_ROUTE_STEPS)))]
    steps: Option<u64>,
    /// The level at which the party sets out [default: the route's]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=99))]
    level: Option<u8>,
    #[command(flatten)]
    play: PlayFlags,
    #[command(flatten)]
    saved_party: SavedPartyFlags,
    #[command(flatten)]
    threads: ThreadsFlag,
    #[command(flatten)]
    rival: RivalFlags,
    /// Also say which skills, items and heroes are useless or dominant
    #[arg(long)]
    worth: bool,
    /// Exit with 1 unless the percentage of runs that finish with no wipe is in this range, in every style
    #[arg(long, value_name = "A..B", value_parser = parse_percentages)]
    expect_finish: Option<Span>,
    /// Also write the report as one self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print JSON: one object a line, for each style
    #[arg(long)]
    json: bool,
    /// Tell the run of --seed, stop by stop, with a number for each fight
    #[arg(long, conflicts_with_all = REPORT_FLAGS)]
    story: bool,
    /// Open the fight of this number in the run of --seed, at the prompt
    #[arg(long, value_name = "N", conflicts_with_all = REPORT_FLAGS, conflicts_with = "story")]
    open: Option<u64>,
}

/// The flags that mean nothing for a single run.
const REPORT_FLAGS: [&str; 7] = ["runs", "vs", "vs_set", "worth", "expect_finish", "html", "json"];

impl Playtest {
    pub(super) fn run(self, terminal: &mut Terminal) -> Done {
        if self.play.start.setup.is_some() {
            return Err(Error::usage("--setup is for one fight; a route changes its party in a `run` stop").into());
        }
        if self.story || self.open.is_some() {
            return self.follow_one_run(terminal);
        }
        let game = self.pack.load()?;
        let rival = self.rival.load(&self.pack)?;
        let html = claim_page(self.html.as_deref(), terminal)?;
        Runner::stop_at_ctrl_c(terminal);
        let mut reports = Vec::new();
        let mut printed = Ok(());
        for style in self.styles() {
            let progress = Progress::new(if self.worth { None } else { Some(self.runs) });
            let workers = progress.workers(&self.threads);
            let playtest = self.prepare(&self.pack, &game, style, &workers)?;
            let other =
                rival.as_ref().map(|rival| self.prepare(&rival.flags, &rival.game, style, &workers)).transpose()?;
            if reports.is_empty() {
                progress.make_room_for(|| print_notes(terminal, &playtest.notes));
            }
            let mut report = playtest.report(self.seeds()?, other.as_ref())?;
            if self.worth && !Runner::is_interrupted() {
                progress.show_stage("weighing");
                playtest.weigh(self.seeds()?, &mut report)?;
            }
            progress.clear();
            // A reader that has left must not cost the page or the verdict, so an error in printing waits for the end.
            printed = printed.and_then(|()| self.print(&report, reports.is_empty(), terminal));
            reports.push(report);
            if Runner::is_interrupted() {
                break;
            }
        }
        note_limits(&reports, terminal);
        if let Some(output) = html {
            let page = page(&reports, rival.as_ref().map(|rival| rival.name.as_str()));
            write_page(output, &page, terminal)?;
        }
        self.check_expected_finish(&reports, terminal)?;
        printed
    }

    fn styles(&self) -> IndexSet<Style> {
        match &self.style[..] {
            [] if self.worth || self.story || self.open.is_some() => [Style::Straight].into(),
            [] => [Style::Straight, Style::Fleeing, Style::Grinding].into(),
            styles => styles.iter().copied().collect(),
        }
    }

    fn seeds(&self) -> Result<Range<u64>, Error> {
        let first = self.play.start.seed;
        Ok(first..first.checked_add(self.runs).ok_or_else(|| Error::usage("--seed is too large"))?)
    }

    /// `game` is the one that `pack` loads.
    fn prepare(
        &self,
        pack: &PackFlags,
        game: &Game,
        style: Style,
        workers: &Workers,
    ) -> Result<playtest::Playtest, Error> {
        let route = Arc::new(game.find_route(&self.route, self.steps)?);
        let setup = self.saved_party.apply_to(self.play.setup(&self.route, self.level));
        playtest::Playtest::new(&pack.loader(), route, &setup, style, workers)
    }

    fn print(&self, report: &Report, is_first: bool, terminal: &mut Terminal) -> Done {
        if self.json {
            return terminal.json(&report.to_json());
        }
        if !is_first {
            terminal.line("")?;
        }
        terminal.spans(&[(BOLD, &report.title()), (PLAIN, ": "), (PLAIN, &report.headline())])?;
        for table in report.tables() {
            print_table(table, terminal)?;
        }
        terminal.line("")?;
        if report.rival.as_ref().is_some_and(|(_, moved)| moved.is_empty()) {
            terminal.line("Nothing moved by more than luck in the other version.")?;
        }
        if report.findings.is_empty() {
            terminal.styled(GREEN, "No findings.")?;
        }
        for finding in &report.findings {
            let source = finding.source.as_ref().map(|source| format!("  {source}")).unwrap_or_default();
            terminal.spans(&[(YELLOW, &format!("{}: ", finding.kind)), (PLAIN, &finding.text), (DIM, &source)])?;
            terminal.styled(DIM, format_args!("  {}", finding.command))?;
        }
        terminal.flush()
    }

    fn check_expected_finish(&self, reports: &[Report], terminal: &mut Terminal) -> Done {
        let Some(Span { low, high, .. }) = self.expect_finish else { return Ok(()) };
        if Runner::is_interrupted() {
            return Err(Diagnostic::error("--expect-finish cannot be judged on part of the runs").into());
        }
        let mut verdict = Ok(());
        for report in reports.iter().filter(|report| !(low..=high).contains(&report.finished_percentage())) {
            terminal.report(&Diagnostic::error(format!(
                "{} of the {} runs finish `{}`, outside the expected {low}% to {high}%",
                percent(report.finished()),
                report.style().name(),
                self.route,
            )));
            verdict = Err(Failure::Reported);
        }
        verdict
    }
}

/// Says what the figures lack or lean on.
fn note_limits(reports: &[Report], terminal: &mut Terminal) {
    if Runner::is_interrupted() {
        let played = counted(reports.iter().map(Report::runs).sum::<u64>(), "run");
        terminal.note(format_args!("note: interrupted; this is the result of the {played} that had finished"));
    }
    print_notes(terminal, reports.iter().find_map(Report::trouble));
    let stand_ins: IndexSet<String> = reports.iter().flat_map(Report::stand_ins).cloned().collect();
    print_notes(terminal, stand_in_note(&Vec::from_iter(stand_ins)));
}

fn print_table(ReportTable { title, headings, rows }: ReportTable, terminal: &mut Terminal) -> Done {
    let mut columns = vec![(title, Column::Text)];
    for (index, heading) in headings.iter().enumerate().skip(1) {
        columns.push(match heading.strip_prefix('#') {
            Some(heading) => (heading, Column::Number),
            None if index + 1 == headings.len() => (heading, Column::Reference),
            None => (heading, Column::Text),
        });
    }
    let mut table = Table::new(&columns);
    for row in rows {
        table.row(row);
    }
    table.print(terminal)
}
