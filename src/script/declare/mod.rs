//! Runs every script once at load, and checks what it declares.

mod action_list;
mod blocks;
mod boss;
mod game;
mod mentions;
mod moves;
mod node;
mod party;
mod scene;

use std::cell::RefCell;
use std::sync::Arc;

use mlua::{Function, Table, Value as LuaValue};
use serde_json::Value;

use self::node::{Node, Report, UnitPosition};
use super::data::{Exporter, Strictness};
use super::library::Role;
use super::meter::{Meter, price};
use super::program::{Audience, Callback, Effect, Listener};
use super::sandbox::Sandbox;
use super::signatures::Topic;
use super::source::Position;
use super::{CallbackId, Library, Program};
use crate::battle::{HitCause, Hook, HookSet, Template};
use crate::pack::{Diagnostic, Override, PackFiles};

/// One call of `monster`, `hooks` or the like.
struct Declaration {
    unit: usize,
    /// Its place among the unit's declarations, from 1.
    ordinal: usize,
    kind: String,
    name: Value,
    block: Value,
    spot: UnitPosition,
}

/// A declaration's name and block, ready to read.
struct Block<'a> {
    kind: &'a str,
    name: Node<'a>,
    body: Node<'a>,
}

/// Whose a callback is.
#[derive(Clone, Copy, Default)]
struct Owner<'a> {
    name: &'a str,
    template: Option<Template>,
    ruleset: Option<usize>,
}

impl Program {
    /// Loads the scripts. `overrides` are the `--set`s that may name a creature. With no scripts, no VM is made.
    /// The program is whole only if no diagnostic is an error.
    pub(crate) fn load(library: Library, overrides: &[Override]) -> (Program, Vec<Diagnostic>) {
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

    /// The syntax errors in a pack's scripts, for when its TOML is too broken to go further.
    pub(crate) fn syntax_errors(files: &PackFiles) -> Vec<Diagnostic> {
        let errors = files.lua("scripts").filter_map(|(path, text)| {
            let error = super::source::compile(text, Default::default()).err()?;
            Some(error.in_file(&files.path_of(path), text))
        });
        errors.collect()
    }

    fn add_callback(&mut self, node: &Node, name: String, owner: Owner) -> CallbackId {
        let (unit, path, site) = (node.unit, node.path.clone(), node.site());
        self.callbacks.push(Callback { unit, path, site, name, owner: owner.template, cause: HitCause::Action });
        CallbackId(self.callbacks.len() as u32)
    }

    /// Registers the function that `node` must be.
    fn read_callback(&mut self, node: &Node, owner: Owner) -> Option<CallbackId> {
        if !node.is_function() {
            return node.expected("a function");
        }
        Some(self.add_callback(node, format!("{} of {}", node.key(), owner.name), owner))
    }

    /// The listeners that `block` declares among `hooks`.
    fn read_listeners(
        &mut self,
        block: &Node,
        hooks: &[(&str, Topic)],
        audience: Audience,
        owner: Owner,
    ) -> Vec<Listener> {
        let declared = hooks.iter().filter_map(|(name, topic)| Some((block.get(name)?, *topic)));
        let cause = if let Audience::Holders(status) = audience { HitCause::Status(status) } else { HitCause::Hook };
        let listeners = declared.filter_map(|(node, topic)| {
            let callback = self.read_callback(&node, owner)?;
            self.callbacks.get_mut(callback.index())?.cause = cause;
            Some(Listener { topic, callback, audience })
        });
        listeners.collect()
    }

    fn add_effect(&mut self, node: &Node, effect: Effect) -> usize {
        self.effects.push((effect, node.site()));
        self.effects.len() - 1
    }
}

fn interest_of(listeners: &[Listener]) -> HookSet {
    listeners.iter().fold(HookSet::NONE, |interest, listener| match listener.topic {
        Topic::Actor(hook) => interest.with(hook),
        _ => interest,
    })
}

fn with_hook(interest: HookSet, hook: Hook, wanted: bool) -> HookSet {
    if wanted { interest.with(hook) } else { interest }
}

fn hook_names<'a>(hooks: &'a [(&'a str, Topic)]) -> impl Iterator<Item = &'a str> {
    hooks.iter().map(|(name, _)| *name)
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

    let blocks: Vec<Block> = declarations.iter().map(|declaration| declaration.block(report)).collect();
    let blocks = blocks::read_all(program, &blocks, overrides);
    let fetch = |id| {
        let callback = program.callback(id).ok_or_else(|| mlua::Error::runtime("no such callback"))?;
        let path = super::data::import(&sandbox.lua, &callback.path.clone().into(), &|_| None)?;
        units.raw_get::<Function>("find")?.call((callback.unit, path))
    };
    moves::check_with_rulesets(program, sandbox, &fetch, report);
    let globals = sandbox.module("runtime/sandbox")?;
    let callbacks = callback_lines(program, &fetch);
    program.module_names = units.raw_get("module_names")?;
    let globals = globals.pairs::<String, LuaValue>().map(|pair| pair.map(|(name, _)| name));
    // A file that failed may not have declared its names, so other files' uses of them cannot be judged.
    mentions::check(program, report, globals.collect::<mlua::Result<_>>()?, &callbacks, all_ran && blocks);
    Ok(())
}

fn callback_lines(program: &Program, fetch: &dyn Fn(CallbackId) -> mlua::Result<Function>) -> mentions::CallbackLines {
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
        (_, Ok(Value::Null)) if kind == "hooks" => "write `hooks { ... }`".to_owned(),
        (_, Ok(Value::Null)) => format!("write a name and then a block: `{kind} \"name\" {{ ... }}`"),
        (Ok(name), Ok(block)) => return Ok(Some(Declaration { unit, ordinal, kind, name, block, spot })),
    };
    report.add(report.error(spot, &refusal));
    Ok(None)
}

impl Declaration {
    fn block<'a>(&'a self, report: &'a Report<'a>) -> Block<'a> {
        let is_copied = report.library.units[self.spot.unit].role == Role::Standard;
        let node = |key: &str, value| Node {
            report,
            value,
            unit: self.unit,
            path: vec![self.ordinal.into(), key.into()],
            spot: self.spot,
            is_copied,
        };
        let body = node("block", &self.block);
        Block {
            kind: &self.kind,
            name: node("name", &self.name),
            body: if is_copied { body.at_its_table() } else { body },
        }
    }
}
