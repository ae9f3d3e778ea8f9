//! What one fight hands on to the next.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::kept_party::KeptParty;
use super::{Error, Game};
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
    /// `None` until a game that keeps a party between fights has made one.
    pub(crate) party: Option<KeptParty>,
    pub(crate) progress: Progress,
    pub(crate) storage: Storage,
}

fn holds_null(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(holds_null),
        Value::Object(fields) => fields.values().any(holds_null),
        other => other.is_null(),
    }
}

/// Whether Lua could have written `value` as a table. No table holds a null.
pub(crate) fn is_table(value: &Value) -> bool {
    (value.is_object() || value.is_array()) && !holds_null(value)
}

impl Campaign {
    /// Gives the first pack of `game` this `storage`.
    pub(crate) fn replace_storage(&mut self, game: &Game, storage: Value) -> Result<(), Error> {
        let Some(pack) = game.world().main.clone() else {
            return Err(Error::usage("`storage` belongs to a pack, and none is loaded"));
        };
        if !is_table(&storage) {
            return Err(Error::usage("`storage` is not a table, or holds a null"));
        }
        self.storage.insert(pack, storage);
        Ok(())
    }
}
