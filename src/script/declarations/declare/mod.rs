//! Checks what the scripts declare, and adds it to a [`Program`].

mod action_list;
mod blocks;
mod boss;
mod game;
mod mentions;
mod moves;
mod node;
mod party;
mod scene;

use serde_json::Value;

pub(in crate::script) use self::mentions::{CallbackLines, check as check_mentions};
use self::node::Node;
pub(in crate::script) use self::node::{Report, UnitPosition};
use super::files::Role;
use super::program::{Audience, Callback, CallbackId, Effect, Listener, Program};
use super::signatures::Topic;
use crate::battle::{HitCause, Hook, HookSet, Template};
use crate::pack::{Diagnostic, Override, PackFiles};

/// One call of `monster`, `hooks` or the like.
pub(in crate::script) struct Declaration {
    pub(in crate::script) unit: usize,
    /// Its place among the unit's declarations, from 1.
    pub(in crate::script) ordinal: usize,
    pub(in crate::script) kind: String,
    pub(in crate::script) name: Value,
    pub(in crate::script) block: Value,
    pub(in crate::script) spot: UnitPosition,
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
    /// The syntax errors in a pack's scripts, for when its TOML is too broken to go further.
    pub(crate) fn syntax_errors(files: &PackFiles) -> Vec<Diagnostic> {
        let errors = files.lua("scripts").filter_map(|(path, text)| {
            let error = crate::script::syntax::compile(text, Default::default()).err()?;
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

/// Adds `declarations` to `program`, and reports their faults. Gives whether every declared name is known.
pub(in crate::script) fn read_declarations(
    program: &mut Program,
    declarations: &[Declaration],
    report: &Report,
    overrides: &[Override],
) -> bool {
    let blocks: Vec<Block> = declarations.iter().map(|declaration| declaration.block(report)).collect();
    blocks::read_all(program, &blocks, overrides)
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
