//! Breakpoints. A request plays as it would without them, and the fight then goes back to where one was reached.

use std::ops::Range;

use schemars::JsonSchema;
use serde::Serialize;

use super::Stack;
use super::rerun::Recording;
use crate::engine::{Error, HistoryPosition};
use crate::script::{ScriptLine, Sighting, Watch};
use crate::session::{Answer, Session};

const MAX_BREAKPOINTS: usize = 64;
/// A condition that calls a function takes one playing of the fight each time that its line runs.
const MAX_PLAYINGS: u64 = 2000;

/// A line at which playing stops.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Breakpoint {
    /// The line's file.
    pub file: String,
    /// The line's number.
    pub line: usize,
    /// A Lua expression that must be true there.
    pub condition: Option<String>,
}

impl Session {
    /// Sets or clears a breakpoint, or with no line clears them all or only lists them.
    pub(in crate::session) fn edit_breakpoints(
        &mut self,
        at: (Option<String>, Option<usize>),
        condition: Option<String>,
        clear: bool,
    ) -> Result<Answer, Error> {
        match (at, condition, clear) {
            ((None, None), None, false) => {}
            ((None, None), None, true) => self.debugger.breakpoints.clear(),
            ((Some(file), Some(line)), None, true) => self.clear_breakpoint(&file, line)?,
            ((Some(file), Some(line)), condition, false) => self.set_breakpoint(&file, line, condition)?,
            (_, Some(_), true) => return Err(Error::usage("`clear` takes no `condition`")),
            _ => return Err(Error::usage("a breakpoint needs both a `file` and a `line`")),
        }
        Ok(Answer::Breakpoints(self.debugger.breakpoints.clone()))
    }

    fn script_line(&self, file: &str, line: usize) -> Result<ScriptLine, String> {
        let game = self.open.as_ref().map_or(&self.game, |open| open.fight.game());
        game.program().library.script_line(file, line)
    }

    fn set_breakpoint(&mut self, file: &str, line: usize, condition: Option<String>) -> Result<(), Error> {
        let script_line = self.script_line(file, line).map_err(Error::usage)?;
        let file = script_line.place.file.clone();
        Watch::breakpoint(script_line, condition.clone()).map_err(Error::usage)?;
        let breakpoints = &mut self.debugger.breakpoints;
        breakpoints.retain(|breakpoint| breakpoint.file != file || breakpoint.line != line);
        if breakpoints.len() == MAX_BREAKPOINTS {
            return Err(Error::usage(format!("there are {MAX_BREAKPOINTS} breakpoints already; clear one first")));
        }
        breakpoints.push(Breakpoint { file, line, condition });
        Ok(())
    }

    fn clear_breakpoint(&mut self, file: &str, line: usize) -> Result<(), Error> {
        // After an edit the line may have no statement, and its breakpoint must still be found.
        let full_name = self.script_line(file, line).map_or(file.to_owned(), |found| found.place.file);
        let breakpoints = &mut self.debugger.breakpoints;
        let is_meant = |breakpoint: &Breakpoint| breakpoint.line == line && breakpoint.file.ends_with(&full_name);
        let Some(index) = breakpoints.iter().position(is_meant) else {
            return Err(Error::usage(format!("there is no breakpoint at {file}:{line}")));
        };
        breakpoints.remove(index);
        Ok(())
    }

    /// Carries out a request that plays on, but only as far as the first breakpoint that it reaches.
    pub(in crate::session) fn play_to_breakpoint(
        &mut self,
        play: impl FnOnce(&mut Session) -> Result<Answer, Error>,
    ) -> Result<Answer, Error> {
        self.change(|session| {
            let before = session.open.as_ref().map(|open| open.fight.mark());
            let played = play(session);
            let Some(before) = before else { return played };
            // A breakpoint may come before a fault, which has then not happened yet.
            if played.is_err() && session.fight()?.fault().is_none() {
                return played;
            }
            match session.go_back_to_breakpoint(Some(before))? {
                Some(stack) => Ok(Answer::Stopped(stack)),
                None => played,
            }
        })
    }

    /// Finds the first breakpoint that was reached since `since`, or since the fight began. The fight goes back to the
    /// end of that turn.
    pub(in crate::session) fn go_back_to_breakpoint(
        &mut self,
        since: Option<HistoryPosition>,
    ) -> Result<Option<Stack>, Error> {
        let watches = self.breakpoint_watches();
        if watches.is_empty() {
            return Ok(None);
        }
        let recording = self.recording()?;
        let counted = recording.count_runs(&watches)?;
        let last_earlier = counted.progress.iter().rfind(|(position, _)| Some(*position) <= since);
        let new_runs = last_earlier.map_or(0, |(_, count)| *count)..counted.observer.run_count();
        let Some(sighting) = self.first_stop(&recording, &watches, new_runs)? else { return Ok(None) };

        let mut reason = format!("a breakpoint in round {}, turn {}", sighting.round, sighting.turn);
        if let Some(Err(error)) = &sighting.value {
            reason += &format!(", whose condition failed: {error}");
        }
        let is_stop =
            |(position, count): &&(HistoryPosition, u64)| *count > sighting.number && position.moment.round > 0;
        let fight = self.fight()?;
        if let Some((position, _)) = counted.progress.iter().find(is_stop)
            && (*position != fight.mark() || fight.fault().is_some())
        {
            fight.rewind(*position);
            if fight.history().entries.len() < recording.history.entries.len() {
                self.remarks.fault = None;
            }
        }
        Ok(Some(Stack { reason, frames: sighting.frames }))
    }

    /// A breakpoint whose line an edit has emptied gives a note in place of a watch.
    fn breakpoint_watches(&mut self) -> Vec<Watch> {
        let mut watches = Vec::new();
        for Breakpoint { file, line, condition } in &self.debugger.breakpoints {
            match self.script_line(file, *line).and_then(|found| Watch::breakpoint(found, condition.clone())) {
                Ok(watch) => watches.push(watch),
                Err(cause) => self.remarks.notes.push(format!("a breakpoint can no longer be reached: {cause}")),
            }
        }
        watches
    }

    fn first_stop(
        &self,
        recording: &Recording,
        watches: &[Watch],
        runs: Range<u64>,
    ) -> Result<Option<Sighting>, Error> {
        if runs.is_empty() {
            return Ok(None);
        }
        if !watches.iter().any(Watch::may_write) {
            return Ok(recording.look_at(watches, runs)?.pop());
        }
        for number in runs.clone() {
            self.stop_if_cancelled()?;
            if number - runs.start == MAX_PLAYINGS {
                return Err(Error::usage(format!(
                    "a breakpoint's condition calls a function, and the lines ran over {MAX_PLAYINGS} times; \
                     play a round at a time, or write the condition without a call"
                )));
            }
            if let Some(sighting) = recording.look_at(watches, number..number + 1)?.pop() {
                return Ok(Some(sighting));
            }
        }
        Ok(None)
    }
}
