//! Every time that a line has run so far.

use schemars::JsonSchema;
use serde::Serialize;

use super::rerun::Recording;
use crate::engine::Error;
use crate::script::{Sighting, Variable, Watch};
use crate::session::Session;

const MAX_RUNS_SHOWN: u64 = 200;

/// The times that one line has run in a fight.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Trace {
    /// The line's file.
    pub file: String,
    /// The line's number.
    pub line: usize,
    /// The line's text.
    pub text: String,
    /// How often the line has run.
    pub count: u64,
    /// The last 200 of those times, the earliest first.
    pub runs: Vec<LineRun>,
}

/// How things stood once, as a line began to run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct LineRun {
    /// The round; 0 before the first.
    pub round: u32,
    /// The turn of that round; 0 before the first.
    pub turn: u32,
    /// The locals in scope.
    pub locals: Vec<Variable>,
    /// The value of the request's expression, written for a person to read.
    pub value: Option<String>,
    /// The error that the expression raised instead.
    pub error: Option<String>,
}

impl From<Sighting> for LineRun {
    fn from(sighting: Sighting) -> LineRun {
        let locals = sighting.frames.into_iter().next().map(|frame| frame.locals).unwrap_or_default();
        let mut run = LineRun { round: sighting.round, turn: sighting.turn, locals, value: None, error: None };
        match sighting.value {
            Some(Ok(value)) => run.value = Some(value),
            Some(Err(error)) => run.error = Some(error),
            None => {}
        }
        run
    }
}

impl Session {
    pub(in crate::session) fn trace(&mut self, file: &str, line: usize, lua: Option<String>) -> Result<Trace, Error> {
        let recording = self.recording()?;
        let script_line = self.fight()?.game().program().library.script_line(file, line).map_err(Error::usage)?;
        let place = script_line.place.clone();
        let watches = [Watch::trace(script_line, lua).map_err(Error::usage)?];

        let count = recording.count_runs(&watches)?.observer.run_count();
        let shown = count.saturating_sub(MAX_RUNS_SHOWN)..count;
        let mut sightings = Vec::new();
        if watches[0].may_write() {
            // Each run gets a playing of its own, so that no run sees what the expression wrote at an earlier one.
            for number in shown {
                self.stop_if_cancelled()?;
                sightings.extend(recording.look_at(&watches, number..number + 1)?);
            }
        } else {
            sightings = recording.look_at(&watches, shown)?;
        }
        self.stop_if_cancelled()?;
        if let Some(round) = self.debugger.round_of_fault_after(&recording) {
            self.remarks.notes.push(format!(
                "the last fault was taken back, and the trace ends before it; play up to round {round} to trace more"
            ));
        }
        let runs = sightings.into_iter().map(LineRun::from).collect();
        Ok(Trace { text: place.source_line.trim().to_owned(), file: place.file, line, count, runs })
    }

    pub(super) fn recording(&self) -> Result<Recording, Error> {
        let open = self.open.as_ref().ok_or_else(|| Error::usage(self.defaults.no_fight))?;
        Ok(Recording::of(&open.fight, &self.debugger.delegated_orders))
    }
}
