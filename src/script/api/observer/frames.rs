//! The author's calls that are in progress, with their variables.

use mlua::Lua;
use schemars::JsonSchema;
use serde::Serialize;

use super::values::describe;
use crate::pack::Place;
use crate::script::api::raw_api::{self, Call};
use crate::script::api::state::VmState;
use crate::script::declarations::files::Role;
use crate::script::syntax::Position;

const MAX_FRAMES: usize = 20;
/// A deep recursion is not searched to its end.
const MAX_LEVELS_SEARCHED: i32 = 1000;

/// One call of a function that a pack's author wrote.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Frame {
    /// The function's file.
    pub file: String,
    /// The line that the call has reached.
    pub line: usize,
    /// The text of that line.
    pub text: String,
    /// The function's name, if it has one.
    pub function: Option<String>,
    /// The function's locals that are in scope, and then the outer locals that it uses, but for functions.
    pub locals: Vec<Variable>,
}

/// A local variable.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Variable {
    /// Its name.
    pub name: String,
    /// Its value, written for a person to read. A large value is cut short.
    pub value: String,
}

impl Frame {
    /// A frame of which only the line is known.
    pub(crate) fn at(place: &Place) -> Frame {
        let text = place.source_line.trim().to_owned();
        Frame { file: place.file.clone(), line: place.line, text, function: None, locals: Vec::new() }
    }
}

/// The innermost `limit` calls in the packs' own files, each with its unit.
pub(super) fn authors_calls(lua: &Lua, state: &VmState, limit: usize) -> mlua::Result<Vec<(usize, Call)>> {
    let files = &state.program.library;
    let mut calls = Vec::new();
    for level in 0..MAX_LEVELS_SEARCHED {
        let Some(call) = raw_api::call_at_level(lua, level)? else { break };
        let chunk_name = call.function.info().source.unwrap_or_default();
        if let Some(unit) = files.unit_named(chunk_name.trim_start_matches('='))
            && files.units[unit].role != Role::Standard
        {
            calls.push((unit, call));
        }
        if calls.len() == limit {
            break;
        }
    }
    Ok(calls)
}

/// The innermost call first.
pub(super) fn authors_frames(lua: &Lua, state: &VmState) -> mlua::Result<Vec<Frame>> {
    let mut frames = Vec::new();
    for (unit, call) in authors_calls(lua, state, MAX_FRAMES)? {
        let Some(place) = state.program.library.place(unit, Position::of_line(call.line)) else { continue };
        let function = call.function.info().name;
        frames.push(Frame { function, locals: shown_variables(state, &call), ..Frame::at(&place) });
    }
    Ok(frames)
}

fn shown_variables(state: &VmState, call: &Call) -> Vec<Variable> {
    let (upvalues, locals) = call.variables.split_at(call.upvalue_count);
    let outer_data = upvalues.iter().filter(|(_, value)| !value.is_function());
    let mut variables = Vec::new();
    for (name, value) in locals.iter().chain(outer_data) {
        // The loader's own names begin with two underscores, and code that has no probes has no names.
        if !name.is_empty() && !name.starts_with("__") {
            variables.push(Variable { name: name.clone(), value: describe(state, value) });
        }
    }
    variables
}
