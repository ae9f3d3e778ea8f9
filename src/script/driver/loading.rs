//! Runs every script once at load, and makes a [`Program`] of what the scripts declare.

use std::cell::RefCell;
use std::sync::Arc;

use mlua::{Function, Table, Value as LuaValue};
use serde_json::Value;

use crate::battle::Fault;
use crate::pack::{Diagnostic, Override};
use crate::script::api::environment::Sandbox;
use crate::script::declarations::declare::{self, CallbackLines, Declaration, Report, UnitPosition};
use crate::script::declarations::files::{Role, ScriptFiles};
use crate::script::declarations::program::{CallbackId, Program};
use crate::script::sandbox::data::{self, Exporter, Strictness};
use crate::script::sandbox::meter::{Meter, price};
use crate::script::syntax::Position;

impl Program {
    /// Loads the scripts. `overrides` are the `--set`s that may name a creature. With no scripts, no VM is made.
    /// The program is whole only if no diagnostic is an error.
    pub(crate) fn load(library: ScriptFiles, overrides: &[Override]) -> (Program, Vec<Diagnostic>) {
        let library = Arc::new(library);
        let mut program = Program::empty(Arc::clone(&library));
        let report = Report { library: &library, found: RefCell::default() };
        if library.units.iter().any(|unit| matches!(unit.role, Role::Generated | Role::Script | Role::Module)) {
            let indexed = Sandbox::new(Arc::new(Program::empty(Arc::clone(&library))), None, Default::default())
                .and_then(|sandbox| index(&sandbox, &mut program, &report, overrides));
            if let Err(error) = indexed {
                report.add(Diagnostic::error(format!("cannot start Lua: {error}")));
            }
        }
        program.indexed.resize(library.units.len() + 1, false);
        let mut found = report.found.into_inner();
        Diagnostic::sort(&mut found);
        found.dedup();
        (program, found)
    }
}

fn index(sandbox: &Sandbox, program: &mut Program, report: &Report, overrides: &[Override]) -> mlua::Result<()> {
    let units = sandbox.module("runtime/units")?;
    let all_ran = run_units(sandbox, &units.raw_get("run")?, report);
    let mut declarations = Vec::new();
    let meter = &sandbox.shared.meter;
    meter.restart();
    for unit in 0..report.library.units.len() {
        meter.begin_call();
        let declared: Option<Vec<Table>> = units.raw_get::<Function>("declared")?.call(unit)?;
        program.indexed.push(declared.is_some());
        for (ordinal, table) in (1..).zip(declared.unwrap_or_default()) {
            declarations.extend(read_declaration(report, meter, unit, ordinal, &table)?);
            meter.charge(price::DECLARATION);
            if meter.breach().is_some() {
                let message = "past the step limit while reading what this file declares; look for a loop of blocks";
                report.add(report.library.error(unit, Position { line: 1, column: None }, message));
                return Ok(());
            }
        }
    }
    program.params = sandbox.shared.params_seen.take().into_iter().map(|(name, value)| (name, Some(value))).collect();

    let blocks = declare::read_declarations(program, &declarations, report, overrides);
    let fetch = |id| {
        let callback = program.callback(id).ok_or_else(|| mlua::Error::runtime("no such callback"))?;
        let path = data::import(&sandbox.lua, &callback.path.clone().into(), &|_| None)?;
        units.raw_get::<Function>("find")?.call((callback.unit, path))
    };
    check_with_rulesets(program, sandbox, &fetch, report);
    let globals = sandbox.module("runtime/sandbox")?;
    let callbacks = callback_lines(program, &fetch);
    program.module_names = units.raw_get("module_names")?;
    let globals = globals.pairs::<String, LuaValue>().map(|pair| pair.map(|(name, _)| name));
    // A file that failed may not have declared its names, so other files' uses of them cannot be judged.
    declare::check_mentions(program, report, globals.collect::<mlua::Result<_>>()?, &callbacks, all_ran && blocks);
    Ok(())
}

fn callback_lines(program: &Program, fetch: &dyn Fn(CallbackId) -> mlua::Result<Function>) -> CallbackLines {
    let written = (1..).zip(&program.callbacks).filter(|(_, callback)| callback.is_written());
    let lines = written.filter_map(|(id, _)| {
        let info = fetch(CallbackId(id)).ok()?.info();
        Some((program.library.unit_named(info.source?.strip_prefix('=')?)?, info.line_defined?))
    });
    lines.collect()
}

/// Runs the files that run at load; `false` if one failed.
fn run_units(sandbox: &Sandbox, run: &Function, report: &Report) -> bool {
    let library = report.library;
    let mut all_ran = true;
    // The files share one fight's allowance, so that many of them cannot make a load last.
    sandbox.shared.meter.restart();
    for (number, unit) in
        library.units.iter().enumerate().filter(|(_, unit)| !matches!(unit.role, Role::Standard | Role::Test))
    {
        if let Err(error) = library.compiled(number) {
            report.add(library.error(number, error.position, &error.message));
            all_ran = false;
        } else if matches!(unit.role, Role::Generated | Role::Script) {
            sandbox.shared.meter.begin_call();
            if let Err(error) = sandbox.shared.meter.stopwatch.timed(|| run.call::<()>(number)) {
                let mut fault = sandbox.shared.fault(error.into(), None);
                fault.0.site.get_or_insert_with(|| crate::battle::Site { file: unit.name.clone(), line: 1 });
                let is_syntax = |site: &crate::battle::Site| {
                    library.unit_named(&site.file).is_some_and(|unit| library.compiled(unit).is_err())
                };
                if !fault.0.site.as_ref().is_some_and(is_syntax) {
                    report.add(library.diagnose(&fault));
                }
                all_ran = false;
                // A pack of endless loops must not take a second for each.
                if sandbox.shared.meter.stopped().is_some() {
                    break;
                }
            }
        }
    }
    all_ran
}

fn read_declaration(
    report: &Report,
    meter: &Meter,
    unit: usize,
    ordinal: usize,
    table: &Table,
) -> mlua::Result<Option<Declaration>> {
    let written_in = table.raw_get::<Option<String>>("chunk")?.and_then(|chunk| report.library.unit_named(&chunk));
    let line = table.raw_get::<Option<i64>>("line")?.unwrap_or(1).max(1) as usize;
    let spot = UnitPosition { unit: written_in.unwrap_or(unit), position: Position { line, column: None } };
    let kind: String = table.raw_get("kind")?;
    let export = |value: LuaValue| Exporter::new(Strictness::Declaration, meter, &|_| None).export(&value, &kind);
    let refusal = match (export(table.raw_get("name")?), export(table.raw_get("block")?)) {
        (Err(refusal), _) | (_, Err(refusal)) => refusal,
        (_, Ok(Value::Null)) if kind == "hooks" || kind == "renamed" => format!("write `{kind} {{ ... }}`"),
        (_, Ok(Value::Null)) => format!("write a name and then a block: `{kind} \"name\" {{ ... }}`"),
        (Ok(name), Ok(block)) => return Ok(Some(Declaration { unit, ordinal, kind, name, block, spot })),
    };
    report.add(report.error(spot, &refusal));
    Ok(None)
}

/// Shows the listed moves of each Lua ruleset's creatures to that ruleset's `check`.
fn check_with_rulesets(
    program: &Program,
    sandbox: &Sandbox,
    fetch_checker: &dyn Fn(CallbackId) -> mlua::Result<Function>,
    report: &Report,
) {
    for listed in program
        .listed_moves
        .iter()
        .filter(|listed| !["move", "wait"].iter().any(|key| listed.fields.contains_key(*key)))
    {
        let Some(check) = program.ruleset_of(listed.owner).and_then(|ruleset| program.rulesets[ruleset].check) else {
            continue;
        };
        sandbox.shared.meter.restart();
        let action = data::import(&sandbox.lua, &Value::Object(listed.fields.clone()), &|_| None);
        let ask = || action.and_then(|action| fetch_checker(check)?.call::<Option<String>>(action));
        let fault = match sandbox.shared.meter.stopwatch.timed(ask) {
            Ok(None) => continue,
            Ok(Some(refusal)) => Fault::from(refusal).at(listed.site.clone()),
            Err(error) => sandbox.shared.fault(error.into(), None),
        };
        report.add(report.library.diagnose(&fault));
        if sandbox.shared.meter.stopped().is_some() {
            return;
        }
    }
}
