//! The VM in which tests, set-up files and a prompt run. It is apart from any fight's VM and reaches fights only
//! through plain data, so its variables outlive an undo and its changes to a fight can be replayed.

use std::rc::Rc;
use std::sync::Arc;

use mlua::chunk::ChunkMode;
use mlua::{FromLuaMulti, Function, IntoLuaMulti, LightUserData, Table};
use rand_pcg::Pcg32;

use super::requests::{self, Driver};
use crate::battle::Fault;
use crate::pack::{Diagnostic, Place};
use crate::script::api::environment::Environment;
use crate::script::api::failure::EXTERNAL_CHUNK;
use crate::script::api::observer::Observer;
use crate::script::declarations::files::{Role, ScriptFiles};
use crate::script::declarations::program::Program;
use crate::script::sandbox::meter::Cancel;
use crate::script::syntax::{self, SourceError};

/// What came of a line that was typed at a prompt.
pub(crate) enum Evaluated {
    /// The code needs more lines.
    Unfinished,
    /// The values of the line, written for a person to read.
    Values(Vec<String>),
}

/// A compiled file that is no part of a pack.
pub(crate) struct SetupFile {
    label: String,
    text: String,
    chunk: Function,
}

pub(crate) struct Console {
    /// What `lua/runtime/driver.lua` returns.
    entries: Table,
    environment: Environment,
}

impl Console {
    pub(crate) fn new(program: Arc<Program>, driver: Rc<dyn Driver>, cancel: Cancel) -> Result<Console, Diagnostic> {
        Console::build(program, driver, cancel).map_err(|error| Diagnostic::error(format!("cannot start Lua: {error}")))
    }

    fn build(program: Arc<Program>, driver: Rc<dyn Driver>, cancel: Cancel) -> mlua::Result<Console> {
        let environment = Environment::new(program, None, cancel)?;
        environment.track_creation()?;
        requests::bind(&environment.host_binder(), driver)?;
        let entries = environment.module("runtime/driver")?;
        environment.lua.set_type_metatable::<LightUserData>(entries.raw_get("handle_metatable")?);
        Ok(Console { entries, environment })
    }

    /// Has `observer` watch the modules that this console's Lua requires.
    pub(crate) fn report_to(&self, observer: Option<&Arc<Observer>>) -> Result<(), Diagnostic> {
        self.environment.report_to(observer).map_err(|error| Diagnostic::error(format!("cannot start Lua: {error}")))
    }

    fn files(&self) -> &ScriptFiles {
        &self.environment.state.program.library
    }

    /// Calls a function of `lua/runtime/driver.lua`, with the whole of every limit to use.
    fn call<R: FromLuaMulti>(&self, entry: &str, arguments: impl IntoLuaMulti) -> Result<R, Fault> {
        let state = &self.environment.state;
        state.meter.restart();
        state.meter.stopwatch.reset();
        let result = state.meter.stopwatch.timed(|| self.entries.raw_get::<Function>(entry)?.call(arguments));
        result.map_err(|error| state.fault(error.into(), None))
    }

    /// What has been printed since the last call.
    pub(crate) fn take_output(&self) -> Vec<String> {
        self.environment.state.debug_output.take()
    }

    /// The main pack's test files, each with its number and its path in the pack.
    pub(crate) fn test_files(&self) -> Vec<(usize, String)> {
        let mut test_files = Vec::new();
        for (number, unit) in self.files().units.iter().enumerate() {
            if unit.role == Role::Test && Some(unit.pack) == self.files().main_pack {
                test_files.push((number, unit.chunk.path.clone()));
            }
        }
        test_files
    }

    /// Runs a test file, and gives the names of the tests that the file declares.
    pub(crate) fn test_names(&self, file: usize) -> Result<Vec<String>, Diagnostic> {
        self.call("test_names", file).map_err(|fault| self.files().diagnose(&fault))
    }

    /// Runs a test file afresh, and then its test number `test`, counted from 0.
    pub(crate) fn run_test(&self, file: usize, test: usize) -> Result<(), Diagnostic> {
        self.call("run_test", (file, test + 1)).map_err(|fault| self.files().diagnose(&fault))
    }

    fn compile(&self, name: &str, text: &str) -> Result<Function, SourceError> {
        let code = syntax::compile(text, Default::default())?;
        let lua = &self.environment.lua;
        let chunk = lua.load(code.bytecode).set_mode(ChunkMode::Binary).set_name(format!("={EXTERNAL_CHUNK}{name}"));
        // The chunk must never have the runtime's globals. It is given its real ones each time that it runs.
        let loaded = lua.create_table().and_then(|no_globals| chunk.set_environment(no_globals).into_function());
        loaded.map_err(|error| SourceError { position: Default::default(), message: error.to_string() })
    }

    pub(crate) fn load_file(&self, label: &str, text: &str) -> Result<SetupFile, Diagnostic> {
        let chunk = self.compile("setup", text).map_err(|error| error.in_file(label, text))?;
        Ok(SetupFile { label: label.to_owned(), text: text.to_owned(), chunk })
    }

    /// Runs a file in fresh globals, with `fight`, `battle` and the actors of fight number `fight` in scope.
    pub(crate) fn run_file(&self, file: &SetupFile, fight: usize) -> Result<(), Diagnostic> {
        // Every run of the file draws the same numbers from `math.random`.
        self.environment.state.stream_outside_fights.replace(Pcg32::new(0, 0));
        let Err(fault) = self.call::<()>("run_file", (&file.chunk, self.files().main_pack, fight)) else {
            return Ok(());
        };
        match &fault.0.site {
            Some(site) if site.file.starts_with(EXTERNAL_CHUNK) => {
                let place = Place::from_line(&file.label, &file.text, site.line, None);
                Err(Diagnostic::error(fault.to_string()).at(place))
            }
            _ => Err(self.files().diagnose(&fault)),
        }
    }

    /// Runs a line that was typed at a prompt, as an expression if it is one. Globals last from line to line.
    pub(crate) fn evaluate(&self, line: &str, fight: Option<usize>) -> Result<Evaluated, Diagnostic> {
        let expression = format!("return {line}");
        let chunk = match self.compile("prompt", &expression).or_else(|_| self.compile("prompt", line)) {
            Ok(chunk) => chunk,
            Err(_) if is_unfinished(&expression) || is_unfinished(line) => return Ok(Evaluated::Unfinished),
            Err(error) => return Err(Diagnostic::error(error.message)),
        };
        match self.call("evaluate", (chunk, self.files().main_pack, fight)) {
            Ok(values) => Ok(Evaluated::Values(values)),
            Err(fault) => Err(self.files().diagnose(&fault)),
        }
    }

    /// The names in scope at the prompt or, with a dotted `path`, the keys of the value there. No function is called.
    pub(crate) fn completions(&self, path: &[&str], fight: Option<usize>) -> Vec<String> {
        self.call("completions", (path.to_vec(), self.files().main_pack, fight)).unwrap_or_default()
    }
}

/// Whether more lines could mend `text`, which does not compile: its syntax error is at the very end, or it stops
/// inside a long comment or string. mlua's `incomplete_input` misses the errors to which Luau adds a hint.
fn is_unfinished(text: &str) -> bool {
    let last_line = text.split('\n').count();
    ["", "]]", "]=]", "]==]"].iter().any(|closer| {
        match syntax::compile(&format!("{text}{closer}\n"), Default::default()) {
            Ok(_) => true,
            Err(error) => error.position.line > last_line,
        }
    })
}
