//! What one fight hands on to the next.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::compile::{Gate, Lineup};
use crate::retail::Party;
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

impl Progress {
    /// Whether this is a `once` boss that has been beaten.
    pub(crate) fn bars(&self, lineup: &Lineup) -> bool {
        lineup.once && self.cleared.contains(&lineup.qualified())
    }

    /// Whether the gate's conditions on the story hold; its `min_level` is the party's matter.
    pub(crate) fn opens(&self, gate: &Gate) -> bool {
        fn holds<T: Ord>(set: &BTreeSet<T>, present: &[T], absent: &[T]) -> bool {
            present.iter().all(|name| set.contains(name)) && !absent.iter().any(|name| set.contains(name))
        }
        holds(&self.cleared, &gate.bosses, &gate.bosses_unbeaten)
            && holds(&self.flags, &gate.flags, &gate.flags_clear)
            && holds(&self.quests, &gate.quests, &[])
            && holds(&self.story_flags, &gate.story_flags, &gate.story_flags_clear)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Campaign {
    pub(crate) party: Party,
    pub(crate) progress: Progress,
    pub(crate) storage: Storage,
}
