//! A route played many times: how parties arrive at each stop, where they are wiped out, and why.
//!
//! ```text
//! let playtest = Playtest::new(&loader, route, &setup, Style::Straight, &workers)?;
//! let report = playtest.report(1..1001, None)?;     // run N is the playthrough of seed N
//! ```
//!
//! | File | Job |
//! |---|---|
//! | `playthrough.rs` | what one run is remembered by |
//! | `tally.rs` | the runs added up in whole numbers, so that their order cannot matter |
//! | `findings.rs` | what the author should look at |
//! | `met_fight.rs` | one fight of one run, to be opened |
//! | `comparison.rs` | what another version of the pack moves |
//! | `worth/` | what each skill, item and hero is worth |
//! | `tables.rs`, `json.rs`, `charts.rs` | the report for people, for programs and as charts |

mod charts;
mod comparison;
mod findings;
mod json;
mod met_fight;
mod playthrough;
mod tables;
mod tally;
mod worth;

use std::ops::Range;
use std::sync::Arc;

pub(crate) use self::charts::charts;
use self::comparison::{Comparison, Moved};
pub(crate) use self::findings::Finding;
use self::playthrough::Playthrough;
pub(crate) use self::playthrough::party_in_words;
use self::tally::{Share, Tally};
use self::worth::Worth;
use super::command_line::CommandLine;
use super::runner::{Worker, Workers};
use crate::engine::lineup::Lineup;
use crate::engine::route::{Mishap, Route, Style, Traveller};
use crate::engine::{Error, Flags, Loader, Setup};
use crate::pack::Diagnostic;

/// A route, who plays it, and how a shell would ask for the same.
pub(crate) struct Playtest {
    pub(crate) traveller: Traveller,
    /// What the user should know of the party that sets out.
    pub(crate) notes: Vec<String>,
    pub(crate) played_by: String,
    /// The `PACK` argument, and the flags that load the same game.
    pack_arguments: (String, Flags),
    /// The flags that give the same party, player and style.
    flags: Flags,
    workers: Workers,
}

/// How a route goes in one style.
pub(crate) struct Report {
    traveller: Traveller,
    played_by: String,
    tally: Tally,
    pub(crate) findings: Vec<Finding>,
    /// The other version's report, and what differs in it.
    pub(crate) rival: Option<(Box<Report>, Vec<Moved>)>,
    worth: Vec<Worth>,
}

impl Playtest {
    /// `loader` has loaded the route's game.
    pub(crate) fn new(
        loader: &Loader,
        route: Arc<Route>,
        setup: &Setup,
        style: Style,
        workers: &Workers,
    ) -> Result<Playtest, Error> {
        let mut flags = [setup.party_flags(), setup.player_flags()].concat();
        flags.extend(route.asked_steps.map(|steps| ("steps", steps.to_string())));
        flags.push(("style", style.name().to_owned()));
        // An interrupted playtest lets the runs in progress end, so the fights have a flag of their own.
        let (traveller, notes) = Traveller::new(route, setup, style, &Default::default())?;
        Ok(Playtest {
            traveller,
            notes,
            played_by: setup.options()?.played_by(),
            pack_arguments: loader.arguments(),
            flags,
            workers: workers.clone(),
        })
    }

    fn route(&self) -> &Route {
        &self.traveller.route
    }

    /// Plays `runs`, and the same runs of the `rival`. After a cancel, the report has only the runs that had begun.
    pub(crate) fn report(&self, runs: Range<u64>, rival: Option<&Playtest>) -> Result<Report, Error> {
        let new_player = || {
            let rival =
                rival.map(|rival| (rival, Tally::new(rival.route()), Comparison::new(self.route(), rival.route())));
            Ok::<_, Error>(RunPlayer { playtest: self, first_run: runs.start, tally: Tally::new(self.route()), rival })
        };
        let mut total = new_player()?;
        for (tally, of_rival) in self.workers.run(runs.end - runs.start, new_player)? {
            total.tally.merge(tally);
            if let (Some((_, rival_total, comparison)), Some((rival_tally, compared))) = (&mut total.rival, of_rival) {
                rival_total.merge(rival_tally);
                comparison.merge(&compared);
            }
        }
        let mut report = self.read(total.tally);
        if let Some((rival, tally, comparison)) = total.rival {
            let rival_report = rival.read(tally);
            let moved = comparison.moved(&report, &rival_report);
            report.rival = Some((Box::new(rival_report), moved));
        }
        Ok(report)
    }

    fn read(&self, tally: Tally) -> Report {
        Report {
            traveller: self.traveller.clone(),
            played_by: self.played_by.clone(),
            findings: self.findings(&tally),
            tally,
            rival: None,
            worth: Vec::new(),
        }
    }

    fn play(&self, run: u64, lists_stand_ins: bool) -> Result<Playthrough, Error> {
        let mut playthrough = Playthrough::new(self.route(), run, lists_stand_ins);
        self.traveller.play(run, &mut playthrough).map_err(|mishap| self.explain(run, mishap))?;
        Ok(playthrough)
    }

    /// The mishap's error, with the run, the stop and the command that shows it.
    pub(crate) fn explain(&self, run: u64, Mishap { error, stop, fight }: Mishap) -> Error {
        let whereabouts = format!("that was in run {run}, at {}", self.route().stop_in_words(stop));
        let advice = match fight {
            Some(fight) => format!("open the fight with: {}", self.open_command(run, fight)),
            None => format!("follow the run with: {}", self.story_command(run)),
        };
        error.and(Diagnostic::error(whereabouts).help(advice))
    }

    fn command(&self, verb: &str, subject: &str) -> CommandLine {
        let (pack, pack_flags) = &self.pack_arguments;
        let mut line = CommandLine::new(verb, pack, subject);
        line.add_flags(pack_flags);
        line
    }

    fn run_command(&self, run: u64) -> CommandLine {
        let mut line = self.command("playtest", &self.route().key);
        line.add_flags(&self.flags);
        line.add_flag("seed", &run.to_string());
        line
    }

    /// Opens the fight of this number, from 1, in `run`.
    pub(crate) fn open_command(&self, run: u64, fight: impl std::fmt::Display) -> String {
        format!("{} --open {fight}", self.run_command(run))
    }

    fn story_command(&self, run: u64) -> String {
        format!("{} --story", self.run_command(run))
    }
}

impl Report {
    pub(crate) fn runs(&self) -> u64 {
        self.tally.runs
    }

    /// The share of the runs that reach the end with no wipe.
    pub(crate) fn finished(&self) -> f64 {
        self.tally.finished_share().share()
    }

    /// The same as a percentage, which is exact where a whole one is meant.
    pub(crate) fn finished_percentage(&self) -> f64 {
        let Share { count, of } = self.tally.finished_share();
        count as f64 * 100.0 / of as f64
    }

    pub(crate) fn style(&self) -> Style {
        self.traveller.style
    }

    pub(crate) fn route(&self) -> &Route {
        &self.traveller.route
    }

    /// Who gives the orders against the boss of a stop.
    fn boss_played_by(&self, stop: usize, lineup: &Lineup) -> String {
        self.traveller.options_for_boss(lineup, stop).played_by()
    }

    /// The unpublished figures that the first run leaned on.
    pub(crate) fn stand_ins(&self) -> &[String] {
        &self.tally.stand_ins
    }

    /// See [`Camp::trouble_note`](crate::engine::camp::Camp::trouble_note).
    pub(crate) fn trouble(&self) -> Option<&str> {
        self.tally.trouble.as_ref().map(|(_, note)| note.as_str())
    }
}

/// Plays one thread's runs.
struct RunPlayer<'a> {
    playtest: &'a Playtest,
    first_run: u64,
    tally: Tally,
    rival: Option<(&'a Playtest, Tally, Comparison)>,
}

impl Worker for RunPlayer<'_> {
    type Subtotal = (Tally, Option<(Tally, Comparison)>);
    type Failure = Error;

    fn run_job(&mut self, job: u64) -> Result<(), Error> {
        let run = self.first_run + job;
        let playthrough = self.playtest.play(run, job == 0)?;
        if let Some((rival, tally, comparison)) = &mut self.rival {
            let other = rival.play(run, false)?;
            comparison.add(&playthrough, &other);
            tally.add(other);
        }
        self.tally.add(playthrough);
        self.playtest.workers.report_progress(1);
        Ok(())
    }

    fn finish(self) -> Self::Subtotal {
        (self.tally, self.rival.map(|(_, tally, comparison)| (tally, comparison)))
    }
}
