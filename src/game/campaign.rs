//! What one fight hands on to the next.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::PartySheet;
use crate::script::Storage;

/// What a `requires` gate asks about. Names are `pack:name`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Progress {
    /// The `once` bosses that have been beaten.
    pub(crate) cleared: BTreeSet<String>,
    pub(crate) flags: BTreeSet<String>,
    pub(crate) quests: BTreeSet<String>,
    pub(crate) story_flags: BTreeSet<u16>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Campaign {
    /// With every figure spelt out. `None` until a game that keeps a party between fights has made one.
    pub(crate) party: Option<PartySheet>,
    pub(crate) progress: Progress,
    pub(crate) storage: Storage,
}
