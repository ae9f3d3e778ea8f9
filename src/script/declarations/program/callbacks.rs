//! The functions that scripts declare, and which of them run for whom.

use serde_json::Value;

use super::Program;
use crate::battle::{HitCause, Reason, Site, Status, Template};
use crate::pack::Place;
use crate::script::declarations::signatures::Topic;

/// Numbers a declared function, from 1 and in load order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct CallbackId(pub(in crate::script) u32);

impl CallbackId {
    /// The index in `Program::callbacks`. The id 0, which stands for no callback, gives an index past the end.
    pub(crate) fn index(self) -> usize {
        (self.0 as usize).wrapping_sub(1)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Callback {
    /// The unit that declares the function.
    pub(in crate::script) unit: usize,
    /// The keys that lead to the function among the unit's declarations. Empty for the work of `lua/boss/`.
    pub(in crate::script) path: Vec<Value>,
    pub(in crate::script) site: Site,
    /// Such as `on_turn of cinder_warden`.
    pub(crate) name: String,
    /// The monster or creature whose block declares the function, if any.
    pub(crate) owner: Option<Template>,
    /// The cause that is recorded for the hits which the function deals.
    pub(in crate::script) cause: HitCause,
}

impl Callback {
    /// Whether the callback is a function in a script, and not the work of `lua/boss/`.
    pub(crate) fn is_written(&self) -> bool {
        !self.path.is_empty()
    }
}

/// Which actors and fights a listener runs for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::script) enum Audience {
    Everyone,
    /// The actors that have this status.
    Holders(Status),
    /// The fights under this Lua ruleset.
    Ruleset(usize),
}

/// A callback that is declared as a hook.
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
        let unit = self.library.units.get(callback.unit)?;
        self.library.pack_id(Some(unit.pack))
    }

    /// ` (file:line)`, to follow a name.
    pub(in crate::script) fn location_suffix(&self, site: &Site) -> Reason {
        self.location_after(site, "")
    }

    /// ` (file:line)`, with `remark` inside the brackets. Empty if the site is in no file.
    fn location_after(&self, site: &Site, remark: &str) -> Reason {
        let Some(Place { file, line, .. }) = self.place(site) else { return Reason::default() };
        Reason::citing(format!(" ({remark}{file}:{line})"), Site { file, line })
    }

    /// A callback's name and line.
    pub(crate) fn cite(&self, id: CallbackId) -> Reason {
        let Some(callback) = self.callback(id) else { return Reason::default() };
        self.citation(&callback.site).after(callback.name.as_str())
    }

    /// Whether a `bosswright/` module declares the callback. That such a hook changed nothing is no news to an author.
    pub(in crate::script) fn is_standard_callback(&self, id: CallbackId) -> bool {
        self.callback(id).is_some_and(|callback| self.is_in_standard_module(&callback.site))
    }

    /// One line of `:why`: what a callback did, with its pack and line.
    pub(in crate::script) fn effect(&self, id: CallbackId, effect: &str) -> Reason {
        let Some(callback) = self.callback(id) else { return effect.into() };
        let pack = self.callback_pack(callback).unwrap_or_default();
        let deed = format!("{} {effect}", callback.name);
        if self.is_in_standard_module(&callback.site) {
            return deed.into();
        }
        let location = self.location_after(&callback.site, &format!("pack {pack}, "));
        if location.is_empty() { format!("{deed} (pack {pack})").into() } else { location.after(deed) }
    }

    pub(crate) fn policy_names(&self) -> impl Iterator<Item = &str> {
        self.policies.iter().map(|(name, _)| name.as_str())
    }

    pub(crate) fn find_policy(&self, name: &str) -> Option<CallbackId> {
        self.policies.iter().find(|(known, _)| known == name).map(|(_, callback)| *callback)
    }
}
