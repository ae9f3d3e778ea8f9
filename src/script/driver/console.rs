//! The VM in which tests, set-up files and a prompt run. It is apart from any fight's VM and reaches fights only
//! through plain data, so its variables outlive an undo and its edits can be replayed.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexSet;
use mlua::chunk::ChunkMode;
use mlua::{FromLuaMulti, Function, IntoLuaMulti, LightUserData, MultiValue, Table, Value as LuaValue};
use serde_json::{Value, json};

use super::parameters;
use crate::battle::Fault;
use crate::pack::{Diagnostic, Place};
use crate::script::api::bind::Binder;
use crate::script::api::environment::Sandbox;
use crate::script::api::failure::EXTERNAL_CHUNK;
use crate::script::declarations::files::Role;
use crate::script::declarations::program::Program;
use crate::script::sandbox::data::{self, Exporter, Strictness};
use crate::script::sandbox::meter::Cancel;
use crate::script::syntax::{self, SourceError};

/// What a request costs against the step limit, so that an endless loop of them ends as soon as any other.
const STEPS_PER_REQUEST: u64 = 100;
const STEPS_PER_PLAY: u64 = 1000;
const PROMPT: &str = "prompt";

/// Answers the requests of `lua/runtime/driver.lua`.
pub(crate) trait Driver {
    /// Fights are numbered by the driver. An error is raised in Lua at the line that asked.
    fn request(&self, operation: &str, fight: usize, arguments: &[Value]) -> Result<Vec<Value>, String>;
}

/// What came of a line typed at a prompt.
pub(crate) enum Evaluated {
    /// It needs more lines.
    Unfinished,
    /// Its values, written readably.
    Values(Vec<String>),
}

/// A file that is no part of a pack, compiled.
pub(crate) struct SetupFile {
    label: String,
    text: String,
    chunk: Function,
}

pub(crate) struct Console {
    driver: Table,
    sandbox: Sandbox,
}

fn cannot_start(error: mlua::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot start Lua: {error}"))
}

impl Console {
    pub(crate) fn new(program: Arc<Program>, driver: Rc<dyn Driver>, cancel: Cancel) -> Result<Console, Diagnostic> {
        let build = || {
            let sandbox = Sandbox::new(program, None, cancel)?;
            sandbox.track_creation()?;
            bind_requests(&Binder { lua: &sandbox.lua, shared: &sandbox.shared, table: sandbox.host.clone() }, driver)?;
            let driver = sandbox.module("runtime/driver")?;
            sandbox.lua.set_type_metatable::<LightUserData>(driver.raw_get("handle_metatable")?);
            Ok(Console { driver, sandbox })
        };
        build().map_err(cannot_start)
    }

    fn program(&self) -> &Program {
        &self.sandbox.shared.program
    }

    fn call<R: FromLuaMulti>(&self, entry: &str, arguments: impl IntoLuaMulti) -> Result<R, Fault> {
        let meter = &self.sandbox.shared.meter;
        meter.restart();
        meter.stopwatch.reset();
        let called = meter.stopwatch.timed(|| self.driver.raw_get::<Function>(entry)?.call(arguments));
        called.map_err(|error| self.sandbox.shared.fault(error.into(), None))
    }

    /// What has been printed since this was last asked.
    pub(crate) fn take_output(&self) -> Vec<String> {
        self.sandbox.shared.debug_output.take()
    }

    /// The main pack's test files, each with its number and its path in the pack.
    pub(crate) fn test_files(&self) -> Vec<(usize, String)> {
        let library = &self.program().library;
        let own = library.units.iter().enumerate().filter(|(_, unit)| Some(unit.pack) == library.main_pack);
        own.filter(|(_, unit)| unit.role == Role::Test)
            .map(|(number, unit)| (number, unit.chunk.path.clone()))
            .collect()
    }

    /// Runs a test file, and gives the names of the tests that it declares.
    pub(crate) fn test_names(&self, file: usize) -> Result<Vec<String>, Diagnostic> {
        self.call("test_names", file).map_err(|fault| self.program().library.diagnose(&fault))
    }

    /// Runs a test file afresh, and then its test number `test`, from 0.
    pub(crate) fn run_test(&self, file: usize, test: usize) -> Result<(), Diagnostic> {
        self.call("run_test", (file, test + 1)).map_err(|fault| self.program().library.diagnose(&fault))
    }

    fn load(&self, name: &str, text: &str) -> Result<Function, SourceError> {
        let code = syntax::compile(text, Default::default())?;
        let lua = &self.sandbox.lua;
        let chunk = lua.load(code.bytecode).set_mode(ChunkMode::Binary).set_name(format!("={EXTERNAL_CHUNK}{name}"));
        let loaded = lua.create_table().and_then(|globals| chunk.set_environment(globals).into_function());
        loaded.map_err(|error| SourceError { position: Default::default(), message: error.to_string() })
    }

    pub(crate) fn load_file(&self, label: &str, text: &str) -> Result<SetupFile, Diagnostic> {
        let chunk = self.load("setup", text).map_err(|error| error.in_file(label, text))?;
        Ok(SetupFile { label: label.to_owned(), text: text.to_owned(), chunk })
    }

    /// Runs a file in fresh globals, with `fight`, `battle` and the actors of fight number `fight` in scope.
    pub(crate) fn run_file(&self, file: &SetupFile, fight: usize) -> Result<(), Diagnostic> {
        self.sandbox.shared.fallback_stream.replace(rand_pcg::Pcg32::new(0, 0));
        self.call("run_file", (&file.chunk, self.program().library.main_pack, fight)).map_err(|fault| {
            match &fault.0.site {
                Some(site) if site.file.starts_with(EXTERNAL_CHUNK) => {
                    Diagnostic::error(fault.to_string()).at(Place::from_line(&file.label, &file.text, site.line, None))
                }
                _ => self.program().library.diagnose(&fault),
            }
        })
    }

    /// Runs a line typed at a prompt, as an expression if it is one. Its globals last from line to line.
    pub(crate) fn evaluate(&self, line: &str, fight: Option<usize>) -> Result<Evaluated, Diagnostic> {
        let expression = format!("return {line}");
        let chunk = match (self.load(PROMPT, &expression), self.load(PROMPT, line)) {
            (Ok(chunk), _) | (_, Ok(chunk)) => chunk,
            _ if is_unfinished(&expression) || is_unfinished(line) => {
                return Ok(Evaluated::Unfinished);
            }
            (_, Err(error)) => return Err(Diagnostic::error(error.message)),
        };
        let values = self.call("evaluate", (chunk, self.program().library.main_pack, fight));
        values.map(Evaluated::Values).map_err(|fault| self.program().library.diagnose(&fault))
    }

    /// The names in scope at the prompt, or with a dotted `path` the keys of the value there. It calls nothing.
    pub(crate) fn completions(&self, path: &[&str], fight: Option<usize>) -> Vec<String> {
        self.call("completions", (path.to_vec(), self.program().library.main_pack, fight)).unwrap_or_default()
    }
}

/// Whether more lines could mend `text`, which does not compile: its syntax error is at the very end, or it stops
/// inside a long comment or string. mlua's `incomplete_input` misses the errors to which Luau adds a hint.
fn is_unfinished(text: &str) -> bool {
    let last_line = text.split('\n').count();
    ["", "]]", "]=]", "]==]"].iter().any(|closer| {
        let compiled = syntax::compile(&format!("{text}{closer}\n"), Default::default());
        compiled.err().is_none_or(|error| error.position.line > last_line)
    })
}

fn bind_requests(host: &Binder, driver: Rc<dyn Driver>) -> mlua::Result<()> {
    // A handle is a place in this list of fights and actor ids. The battle's id is empty.
    let handles = Rc::new(RefCell::new(IndexSet::<(usize, String)>::new()));
    let known = Rc::clone(&handles);
    host.add("whose", move |_, _, handle: LightUserData| {
        Ok(known.borrow().get_index(data::handle_number(handle).wrapping_sub(1)).cloned().ok_or("no such actor")?)
    })?;
    host.add("bind", |_, _, (chunk, globals): (Function, Table)| {
        let fresh = chunk.deep_clone()?;
        fresh.set_environment(globals)?;
        Ok(fresh)
    })?;
    host.add("request", move |lua, shared, (operation, fight, arguments): (String, usize, MultiValue)| {
        let is_play = matches!(operation.as_str(), "start" | "play");
        if shared.meter.charge(if is_play { STEPS_PER_PLAY } else { STEPS_PER_REQUEST }) {
            shared.check_limits(lua)?;
        }
        let name_handle =
            |number: usize| Some(json!({ "$actor": handles.borrow().get_index(number.checked_sub(1)?)?.1 }));
        let export = |argument: &LuaValue, name: &str| {
            Exporter::new(Strictness::Plain, &shared.meter, &name_handle)
                .function_advice(". A fight's history keeps only data: put the function in scripts/ and reload")
                .export(argument, name)
        };
        let mut exported = Vec::with_capacity(arguments.len());
        for argument in &arguments {
            // The name is looked up only for a refusal.
            let named = |_| export(argument, parameters::next_name(&operation, &exported));
            exported.push(export(argument, "").or_else(named)?);
        }
        // A fight has its own time limit, and a test's begins again with each fight that it starts.
        let request = || driver.request(&operation, fight, &exported);
        let results = if is_play { shared.meter.stopwatch.untimed(request) } else { request() }?;
        if operation == "start" {
            shared.meter.stopwatch.reset();
        }
        let find_handle = |id: &str| Some(handles.borrow_mut().insert_full((fight, id.to_owned())).0 + 1);
        Ok(results
            .iter()
            .map(|result| data::import(lua, result, &find_handle))
            .collect::<mlua::Result<MultiValue>>()?)
    })
}
