//! The functions that scripts declare, and which of them run for whom.

use serde_json::Value;

use super::Program;
use crate::battle::{HitCause, Site, Status, Template};
use crate::pack::Place;
use crate::script::declarations::signatures::Topic;

/// Numbers a declared function, from 1 and in load order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct CallbackId(pub(in crate::script) u32);

impl CallbackId {
    pub(crate) fn index(self) -> usize {
        (self.0 as usize).wrapping_sub(1)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Callback {
    pub(in crate::script) unit: usize,
    /// The keys that lead to it among its unit's declarations. Empty for the library's work on a boss's behalf.
    pub(in crate::script) path: Vec<Value>,
    pub(in crate::script) site: Site,
    /// Such as `on_turn of cinder_warden`.
    pub(crate) name: String,
    /// The monster or creature that it belongs to, if it belongs to one.
    pub(crate) owner: Option<Template>,
    /// What the hits that it deals are put down to.
    pub(in crate::script) cause: HitCause,
}

impl Callback {
    /// Whether a script's author wrote it.
    pub(crate) fn is_written(&self) -> bool {
        !self.path.is_empty()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::script) enum Audience {
    Everyone,
    Holders(Status),
    Ruleset(usize),
}

#[derive(Clone, Copy, Debug)]
pub(in crate::script) struct Listener {
    pub(in crate::script) topic: Topic,
    pub(in crate::script) callback: CallbackId,
    pub(in crate::script) audience: Audience,
}

impl Program {
    pub(in crate::script) fn callback(&self, id: CallbackId) -> Option<&Callback> {
        self.callbacks.get(id.index())
    }

    pub(crate) fn place(&self, site: &Site) -> Option<Place> {
        self.library.site_place(site)
    }

    pub(crate) fn callback_place(&self, callback: &Callback) -> Option<Place> {
        self.place(&callback.site)
    }

    /// The id of the pack that declares a callback.
    pub(crate) fn callback_pack(&self, callback: &Callback) -> Option<&str> {
        self.library.pack_id(self.library.units.get(callback.unit).map(|unit| unit.pack))
    }

    /// ` (file:line)`, to follow a name.
    pub(in crate::script) fn location_suffix(&self, site: &Site) -> String {
        self.place(site).map(|place| format!(" ({}:{})", place.file, place.line)).unwrap_or_default()
    }

    /// A callback's name and line.
    pub(in crate::script) fn cite(&self, id: CallbackId) -> String {
        self.callback(id)
            .map(|callback| callback.name.clone() + &self.location_suffix(&callback.site))
            .unwrap_or_default()
    }

    /// One line of `:why`: what a handler did, with its pack and line.
    pub(in crate::script) fn effect(&self, id: CallbackId, effect: &str) -> String {
        let Some(callback) = self.callback(id) else { return effect.to_owned() };
        let pack = self.callback_pack(callback).unwrap_or_default();
        let place = self.place(&callback.site).map(|place| format!(", {}:{}", place.file, place.line));
        format!("{} {effect} (pack {pack}{})", callback.name, place.unwrap_or_default())
    }

    pub(crate) fn policy_names(&self) -> impl Iterator<Item = &str> {
        self.policies.iter().map(|(name, _)| name.as_str())
    }

    pub(crate) fn find_policy(&self, name: &str) -> Option<CallbackId> {
        self.policies.iter().find(|(known, _)| known == name).map(|(_, callback)| *callback)
    }
}
