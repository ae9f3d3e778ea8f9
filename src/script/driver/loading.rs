//! Runs every script once at load, and makes a [`Program`] of what the scripts declare.

use std::sync::Arc;

use mlua::{Function, Table, Value as LuaValue};
use serde_json::Value;

use super::named_actions::{self, CallbackStarts};
use crate::battle::{Fault, Site};
use crate::pack::{Diagnostic, Override};
use crate::script::api::environment::Environment;
use crate::script::api::export::{Exporter, Strictness};
use crate::script::api::observer::Observer;
use crate::script::declarations::declare::{self, CallbackLines, Declaration, Report, UnitPosition};
use crate::script::declarations::files::{Role, ScriptFiles};
use crate::script::declarations::program::{CallbackId, Program};
use crate::script::sandbox::data::{self, NO_ACTORS};
use crate::script::sandbox::limits::price;
use crate::script::sandbox::meter::Cancel;
use crate::script::syntax::Position;

impl Program {
    /// Loads the scripts. `overrides` are the `--set`s that may name a creature. With no scripts, no VM is made.
    /// The program is whole only if no diagnostic is an error.
    pub(crate) fn load(files: ScriptFiles, overrides: &[Override]) -> (Program, Vec<Diagnostic>) {
        let files = Arc::new(files);
        let mut program = Program::empty(Arc::clone(&files));
        let report = Report::new(&files);
        if files.units.iter().any(|unit| is_packs_own(unit.role)) {
            let loaded = Loader::new(&files, &report).and_then(|loader| loader.fill(&mut program, overrides));
            if let Err(error) = loaded {
                report.add(Diagnostic::error(format!("cannot start Lua: {error}")));
            }
        }
        program.is_loaded = true;
        let mut diagnostics = report.found.into_inner();
        Diagnostic::sort(&mut diagnostics);
        diagnostics.dedup();
        (program, diagnostics)
    }
}

/// Loads the scripts of a program once more, for `observer` to see.
pub(super) fn load_again(files: &Arc<ScriptFiles>, observer: &Arc<Observer>) -> mlua::Result<()> {
    let report = Report::new(files);
    let loader = Loader::new(files, &report)?;
    loader.environment.report_to(Some(observer))?;
    loader.fill(&mut Program::empty(Arc::clone(files)), &[])
}

/// Whether a file is a pack's own code for fights, and so neither one of our modules nor a test.
fn is_packs_own(role: Role) -> bool {
    matches!(role, Role::Generated | Role::Script | Role::Module)
}

/// The VM that runs the files at load.
struct Loader<'a> {
    files: &'a ScriptFiles,
    report: &'a Report<'a>,
    /// What `lua/runtime/units.lua` returns.
    units: Table,
    environment: Environment,
}

impl<'a> Loader<'a> {
    fn new(files: &'a Arc<ScriptFiles>, report: &'a Report<'a>) -> mlua::Result<Loader<'a>> {
        let environment = Environment::new(Arc::new(Program::empty(Arc::clone(files))), None, Cancel::default())?;
        let units = environment.module("runtime/units")?;
        Ok(Loader { files, report, units, environment })
    }

    fn fill(&self, program: &mut Program, overrides: &[Override]) -> mlua::Result<()> {
        let all_files_ran = self.run_files()?;
        let Some(declarations) = self.collect_declarations(program)? else { return Ok(()) };
        for (name, value) in self.environment.state.params_seen.take() {
            program.params.insert(name, Some(value));
        }
        let all_names_read = declare::read_declarations(program, declarations, self.report, overrides);
        self.check_listed_moves(program);

        let globals = self.global_names()?;
        let starts = self.callback_starts(program);
        if program.has_native_game() {
            named_actions::note(program, &starts);
        }
        let callback_lines: CallbackLines = starts.into_values().collect();
        // A file that failed may not have declared its names, so other files' uses of those names cannot be judged.
        declare::check_mentions(program, self.report, globals, &callback_lines, all_files_ran && all_names_read);
        Ok(())
    }

    /// Compiles the packs' files, and runs those that are not modules. Gives `false` if one has failed.
    fn run_files(&self) -> mlua::Result<bool> {
        let state = &self.environment.state;
        let run: Function = self.units.raw_get("run")?;
        let mut all_ran = true;
        // The files share one fight's allowance, so that many files cannot make a load last.
        state.meter.restart();
        for (number, unit) in self.files.units.iter().enumerate() {
            if !is_packs_own(unit.role) {
                continue;
            }
            if let Err(error) = self.files.compiled(number) {
                self.report.add(self.files.error(number, error.position, &error.message));
                all_ran = false;
                continue;
            }
            if !unit.runs_at_load() {
                continue;
            }
            state.meter.begin_call();
            if let Err(error) = state.meter.stopwatch.timed(|| run.call::<()>(number)) {
                self.report_failed_run(&unit.name, error);
                all_ran = false;
                // A pack of endless loops must not take a second for each.
                if state.meter.stopped().is_some() {
                    break;
                }
            }
        }
        Ok(all_ran)
    }

    fn report_failed_run(&self, unit_name: &str, error: mlua::Error) {
        let mut fault = self.environment.state.fault(error.into(), None);
        let site = fault.0.site.get_or_insert_with(|| Site { file: unit_name.to_owned(), line: 1 });
        // The syntax error of a required module is reported when that module is compiled.
        let is_syntax_error = self.files.unit_named(&site.file).is_some_and(|unit| self.files.compiled(unit).is_err());
        if !is_syntax_error {
            self.report.add(self.files.diagnose(&fault));
        }
    }

    /// What the files have declared, as plain data. `None` if there is so much that reading it passes a limit.
    fn collect_declarations(&self, program: &mut Program) -> mlua::Result<Option<Vec<Declaration>>> {
        let meter = &self.environment.state.meter;
        let declared_by: Function = self.units.raw_get("declared_by")?;
        let mut declarations = Vec::new();
        meter.restart();
        for unit in 0..self.files.units.len() {
            meter.begin_call();
            let tables: Option<Vec<Table>> = declared_by.call(unit)?;
            if tables.is_some() {
                program.loaded_units.push(unit);
            }
            for (ordinal, table) in (1..).zip(tables.unwrap_or_default()) {
                if let Some(declaration) = self.read_declaration(unit, ordinal, &table)? {
                    declarations.push(declaration);
                }
                meter.charge(price::DECLARATION);
                if meter.passed_limit().is_some() {
                    let message =
                        "past the step limit while reading what this file declares; look for a loop of blocks";
                    self.report.add(self.files.error(unit, Position { line: 1, column: None }, message));
                    return Ok(None);
                }
            }
        }
        Ok(Some(declarations))
    }

    /// Reads a `Declaration` of `lua/runtime/declarers.lua`. One that is not plain data is reported, and gives `None`.
    fn read_declaration(&self, unit: usize, ordinal: usize, table: &Table) -> mlua::Result<Option<Declaration>> {
        // A module's function may have made the declaration on behalf of `unit`.
        let chunk_name: Option<String> = table.raw_get("chunk")?;
        let written_in = chunk_name.and_then(|name| self.files.unit_named(&name)).unwrap_or(unit);
        let line = table.raw_get::<Option<i64>>("line")?.unwrap_or(1).max(1) as usize;
        let spot = UnitPosition::new(written_in, Position { line, column: None });

        let kind: String = table.raw_get("kind")?;
        let export = |value: LuaValue| {
            let exporter = Exporter::new(&self.environment.state, Strictness::Declaration);
            if kind == "game" { exporter.of_a_whole_game() } else { exporter }.export(&value, &kind)
        };
        let refusal = match (export(table.raw_get("name")?), export(table.raw_get("block")?)) {
            (Err(refusal), _) | (_, Err(refusal)) => refusal,
            (_, Ok(Value::Null)) if kind == "hooks" || kind == "renamed" => format!("write `{kind} {{ ... }}`"),
            (_, Ok(Value::Null)) => format!("write a name and then a block: `{kind} \"name\" {{ ... }}`"),
            (Ok(name), Ok(block)) => return Ok(Some(Declaration { unit, ordinal, kind, name, block, spot })),
        };
        self.report.add(self.report.error(spot, &refusal));
        Ok(None)
    }

    fn function_of(&self, program: &Program, id: CallbackId) -> mlua::Result<Function> {
        let callback = program.callback(id).ok_or_else(|| mlua::Error::runtime("no such callback"))?;
        let path = data::import(&self.environment.lua, &callback.path.clone().into(), NO_ACTORS)?;
        self.units.raw_get::<Function>("find")?.call((callback.unit, path))
    }

    /// Shows each listed move of a Lua ruleset's creatures to that ruleset's `check`.
    fn check_listed_moves(&self, program: &Program) {
        let state = &self.environment.state;
        for listed in &program.listed_moves {
            let Some(ruleset) = program.ruleset_of(listed.owner) else { continue };
            let Some(check) = program.rulesets[ruleset].check else { continue };
            // The kernel performs these two kinds of action itself.
            if listed.fields.contains_key("move") || listed.fields.contains_key("wait") {
                continue;
            }
            state.meter.restart();
            let answer = state.meter.stopwatch.timed(|| {
                let action = data::import_fields(&self.environment.lua, &listed.fields, NO_ACTORS)?;
                self.function_of(program, check)?.call::<Option<String>>(action)
            });
            let fault = match answer {
                Ok(None) => continue,
                Ok(Some(refusal)) => Fault::from(refusal).at(listed.site.clone()),
                Err(error) => state.fault(error.into(), None),
            };
            self.report.add(self.files.diagnose(&fault));
            if state.meter.stopped().is_some() {
                return;
            }
        }
    }

    /// The names of the globals that every pack has.
    fn global_names(&self) -> mlua::Result<Vec<String>> {
        let mut names = Vec::new();
        for pair in self.environment.module("runtime/sandbox")?.pairs::<String, LuaValue>() {
            let (name, _) = pair?;
            names.push(name);
        }
        Ok(names)
    }

    /// The unit and the line at which the function of each callback begins.
    fn callback_starts(&self, program: &Program) -> CallbackStarts {
        let mut starts = CallbackStarts::new();
        for (id, callback) in (1..).zip(&program.callbacks) {
            if callback.is_written()
                && let Some(start) = self.start_of(program, CallbackId(id))
            {
                starts.insert(CallbackId(id), start);
            }
        }
        starts
    }

    fn start_of(&self, program: &Program, id: CallbackId) -> Option<(usize, usize)> {
        let info = self.function_of(program, id).ok()?.info();
        let unit = self.files.unit_named(info.source?.strip_prefix('=')?)?;
        Some((unit, info.line_defined?))
    }
}
