//! Watched lines: finding the line that a user names, and looking at the line each time that it runs.

use mlua::{Lua, Value as LuaValue};

use super::frames::{self, Frame};
use super::values::describe;
use super::{FileCoverage, Observer, Purpose, expression};
use crate::pack::Place;
use crate::script::api::state::VmState;
use crate::script::declarations::files::{ScriptFiles, Unit};
use crate::script::syntax::{Position, Probes};
use crate::text;

/// How many of an expression's values are shown.
const MAX_VALUES: usize = 16;

/// A line of an author's script at which a statement of a function begins.
#[derive(Clone, Debug)]
pub(crate) struct ScriptLine {
    pub(super) unit: usize,
    pub(super) number: usize,
    /// The first line of each function that has a statement on this line.
    function_starts: Vec<usize>,
    pub(crate) place: Place,
}

/// A line to watch, and what to evaluate before the line runs.
#[derive(Clone, Debug)]
pub(crate) struct Watch {
    pub(crate) line: ScriptLine,
    expression: Option<String>,
    /// Only the first run at which the expression is true, or fails, is kept.
    is_breakpoint: bool,
}

/// One run of a watched line, as the line began.
#[derive(Clone, Debug)]
pub(crate) struct Sighting {
    /// Among the runs of all the watched lines, from 0.
    pub(crate) number: u64,
    pub(crate) round: u32,
    pub(crate) turn: u32,
    /// The innermost call first.
    pub(crate) frames: Vec<Frame>,
    /// The expression's value or its error, written for a person to read.
    pub(crate) value: Option<Result<String, String>>,
}

impl Watch {
    pub(crate) fn trace(line: ScriptLine, expression: Option<String>) -> Result<Watch, String> {
        if let Some(expression) = &expression {
            let refusal = |cause: &str| format!("`{expression}` is not a Lua expression: {cause}");
            if expression.trim().is_empty() {
                return Err(refusal("it is empty"));
            }
            expression::compile(expression, &[]).map_err(|error| refusal(&error.message))?;
        }
        Ok(Watch { line, expression, is_breakpoint: false })
    }

    pub(crate) fn breakpoint(line: ScriptLine, condition: Option<String>) -> Result<Watch, String> {
        Ok(Watch { is_breakpoint: true, ..Watch::trace(line, condition)? })
    }

    /// Whether looking at the line may change the observed fight, which is then good for nothing further.
    pub(crate) fn may_write(&self) -> bool {
        self.expression.as_deref().is_some_and(expression::may_call)
    }
}

impl ScriptFiles {
    /// The script that a user calls `file`: by its whole path, or by the end of its path.
    fn script_named(&self, file: &str) -> Result<usize, String> {
        let file = file.replace('\\', "/");
        let ending = format!("/{}", file.trim_start_matches("./"));
        let is_match = |unit: &Unit| {
            let label = unit.chunk.label.replace('\\', "/");
            [&unit.name, &label].iter().any(|path| format!("/{path}").ends_with(&ending)) || label == file
        };
        let mut matches: Vec<(usize, &Unit)> = self.handwritten_units().filter(|(_, unit)| is_match(unit)).collect();
        if matches.iter().any(|(_, unit)| Some(unit.pack) == self.main_pack) {
            matches.retain(|(_, unit)| Some(unit.pack) == self.main_pack);
        }
        match matches[..] {
            [(unit, _)] => Ok(unit),
            [] if self.handwritten_units().next().is_none() => Err("the loaded packs have no Lua scripts".to_owned()),
            [] => Err(text::unknown("script", &file, self.handwritten_units().map(|(_, unit)| &unit.chunk.path))),
            _ => {
                let names: Vec<&str> = matches.iter().map(|(_, unit)| unit.name.as_str()).collect();
                Err(format!("`{file}` could be {}", names.join(" or ")))
            }
        }
    }

    /// Line `number` of the script that a user calls `file`, if a fight can run that line.
    pub(crate) fn script_line(&self, file: &str, number: usize) -> Result<ScriptLine, String> {
        let unit = self.script_named(file)?;
        let too_large = || format!("`{file}` has a function with too many locals for the debugger");
        let statements = FileCoverage::of_unrun_file(self, unit, Probes::CountersAndNames).ok_or_else(too_large)?;
        // The compiler adds functions of its own to assignments, and those never run.
        let written_functions = self.code(unit).map_or(&[][..], |code| &code.function_lines);
        let is_in_function = written_functions.iter().any(|lines| lines.contains(&number));
        let mut function_starts = Vec::new();
        for ((first_line, _), counts) in &statements.functions {
            if is_in_function && counts.contains_key(&number) {
                function_starts.push(*first_line);
            }
        }
        if !function_starts.is_empty()
            && let Some(place) = self.place(unit, Position::of_line(number))
        {
            return Ok(ScriptLine { unit, number, function_starts, place });
        }
        let cause = if statements.top_level.contains_key(&number) {
            format!("{file}:{number} runs as the file loads, and not in a fight")
        } else {
            format!("no statement begins at {file}:{number}")
        };
        match statements.lines_in_functions().into_keys().min_by_key(|line| line.abs_diff(number)) {
            Some(nearest) => Err(format!("{cause}; the nearest line that a fight can run is {nearest}")),
            None => Err(format!("{cause}; the file has no function for a fight to run")),
        }
    }
}

/// What a breakpoint calls. The time that it takes is no part of the fight's.
pub(super) fn see_watched_line(lua: &Lua, state: &VmState, observer: &Observer) -> mlua::Result<()> {
    let is_file_loading = !matches!(state.running.raw_get("unit")?, LuaValue::Nil | LuaValue::Boolean(false));
    if is_file_loading || observer.findings().is_paused || state.observation.is_looking.replace(true) {
        return Ok(());
    }
    let result = state.meter.stopwatch.untimed(|| look_at_line(lua, state, observer));
    state.observation.is_looking.set(false);
    result
}

fn look_at_line(lua: &Lua, state: &VmState, observer: &Observer) -> mlua::Result<()> {
    let Purpose::Lines { watches, wanted } = &observer.purpose else { return Ok(()) };
    let Ok(moment) = state.with_battle(|battle| battle.moment()) else { return Ok(()) };
    let Some((unit, call)) = frames::authors_calls(lua, state, 1)?.pop() else { return Ok(()) };
    let Some(watch) = watches.iter().find(|watch| watch.line.unit == unit && watch.line.number == call.line) else {
        return Ok(());
    };
    // Luau also stops where an outer function makes the function that has the statement.
    if !watch.line.function_starts.contains(&call.function.info().line_defined.unwrap_or(0)) {
        return Ok(());
    }
    let number = observer.run_count();
    observer.findings().run_count += 1;
    let has_stopped = watch.is_breakpoint && !observer.findings().sightings.is_empty();
    if has_stopped || !wanted.contains(&number) {
        return Ok(());
    }

    let frames = frames::authors_frames(lua, state)?;
    let mut value = None;
    if let Some(expression) = &watch.expression {
        let evaluated = expression::evaluate(lua, state, expression, &call);
        if watch.is_breakpoint
            && let Ok(values) = &evaluated
            && matches!(values.front(), None | Some(LuaValue::Nil | LuaValue::Boolean(false)))
        {
            return Ok(());
        }
        value = Some(evaluated.map(|values| {
            let texts: Vec<String> = values.iter().take(MAX_VALUES).map(|value| describe(state, value)).collect();
            texts.join(", ")
        }));
    }
    observer.findings().sightings.push(Sighting { number, round: moment.round, turn: moment.step, frames, value });
    Ok(())
}
