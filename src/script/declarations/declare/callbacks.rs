//! Numbers the functions that declarations hold.

use super::node::Node;
use crate::battle::{HitCause, HookSet, Template};
use crate::script::declarations::program::{Audience, Callback, CallbackId, Listener, Program};
use crate::script::declarations::signatures::Topic;

/// The declaration that a callback belongs to.
#[derive(Clone, Copy)]
pub(super) struct Owner<'a> {
    /// As in `on_turn of NAME`.
    pub(super) name: &'a str,
    pub(super) template: Option<Template>,
    pub(super) ruleset: Option<usize>,
}

impl Owner<'_> {
    /// An owner that is neither a monster nor a ruleset.
    pub(super) fn named(name: &str) -> Owner<'_> {
        Owner { name, template: None, ruleset: None }
    }
}

impl Program {
    pub(super) fn add_callback(&mut self, node: &Node, name: String, owner: Owner) -> CallbackId {
        self.callbacks.push(Callback {
            unit: node.unit,
            path: node.path.clone(),
            site: node.site(),
            name,
            owner: owner.template,
            cause: HitCause::Action,
        });
        CallbackId(self.callbacks.len() as u32)
    }

    /// Registers the function that `node` must be.
    pub(super) fn read_callback(&mut self, node: &Node, owner: Owner) -> Option<CallbackId> {
        if !node.is_function() {
            return node.expected("a function");
        }
        Some(self.add_callback(node, format!("{} of {}", node.key(), owner.name), owner))
    }

    /// Registers the function under an optional key of `block`.
    pub(super) fn read_callback_at(&mut self, block: &Node, key: &str, owner: Owner) -> Option<CallbackId> {
        self.read_callback(&block.get(key)?, owner)
    }

    /// Registers each of `hooks` that `block` declares.
    pub(super) fn read_listeners(
        &mut self,
        block: &Node,
        hooks: &[(&str, Topic)],
        audience: Audience,
        owner: Owner,
    ) -> Vec<Listener> {
        let cause = match audience {
            Audience::Holders(status) => HitCause::Status(status),
            Audience::Everyone | Audience::Ruleset(_) => HitCause::Hook,
        };
        let mut listeners = Vec::new();
        for &(name, topic) in hooks {
            if let Some(callback) = self.read_callback_at(block, name, owner) {
                self.callbacks[callback.index()].cause = cause;
                listeners.push(Listener { topic, callback, audience });
            }
        }
        listeners
    }
}

/// The actor hooks that the kernel must call for these listeners.
pub(super) fn interest_of(listeners: &[Listener]) -> HookSet {
    let mut interest = HookSet::NONE;
    for listener in listeners {
        if let Topic::Actor(hook) = listener.topic {
            interest = interest.with(hook);
        }
    }
    interest
}

/// All the keys of a block that takes `hooks` and `other_keys`.
pub(super) fn block_keys<'a>(hooks: &[(&'a str, Topic)], other_keys: &[&'a str]) -> Vec<&'a str> {
    let hook_names = hooks.iter().map(|(name, _)| *name);
    hook_names.chain(other_keys.iter().copied()).collect()
}
