//! Which empty values mean something in Legaia's files, and which of them the game's own engine accepts.

use super::schema::PACK_FORMAT;
use crate::pack::document::{Document, NodeId, Value};
use crate::pack::{Diagnostic, EmptyKey, Severity};

/// The keys whose text may be empty in the game's own engine.
const FREE_TEXT_KEYS: [&str; 8] =
    ["label", "description", "short_name", "license", "homepage", "speaker", "reply", "commands"];

/// Whether an empty value is read as written. Any other empty value is read as if its key were left out.
pub(super) fn keeps_empty_value(key: &EmptyKey<'_>) -> bool {
    match key.path {
        // Empty says something here: cast nothing, have no name, survive with the stock banner.
        ["monsters", _, "spells" | "name" | "script"] | ["monsters", _, "script", "last_stand"] => true,
        // A required key cannot be absent, so the key's own rule judges the empty value.
        [.., "id" | "name" | "version" | "text" | "segments"]
        | ["formations", _, .., "monsters"]
        | ["encounters", "scene" | "formations"]
        | ["level_rewards", "items"]
        | ["chains", _, "arts"]
        | ["lines", _, "choices", "label"] => true,
        ["xp_curve", "bands"] => is_banded_curve(key.document, key.table),
        // An entry with no keys, such as `[sets.damp]`, is still defined.
        [section, _] => holds_entries(section),
        _ => false,
    }
}

fn is_banded_curve(document: &Document, curve: NodeId) -> bool {
    let kind = document.get(curve, "kind").map(|kind| document.value(kind));
    matches!(kind, Some(Value::Text(kind)) if kind == "banded")
}

fn holds_entries(key: &str) -> bool {
    PACK_FORMAT.section(key).is_some_and(|section| section.entry_noun.is_some())
}

/// The error for the empty value `id`, which was read as absent, unless the game's own engine accepts the value too.
pub(super) fn upstream_refusal(document: &Document, id: NodeId) -> Option<Diagnostic> {
    let key = document.key_of(id)?;
    let is_accepted = match document.value(id) {
        Value::Text(_) => FREE_TEXT_KEYS.contains(&key),
        Value::List(_) => !["steps", "tint"].contains(&key),
        _ => ["when", "learn", "requires"].contains(&key) || holds_entries(key),
    };
    if is_accepted {
        return None;
    }
    let message = format!("`{}` is empty, which the game does not take for absent", document.path(id));
    Some(document.diagnose(id, Severity::Error, message).help("remove the key"))
}
