//! The empty tables, lists and texts that a serialiser writes for "none".

use super::document::{Document, NodeId, ROOT, Value};
use super::schema::Kind;
use super::{Diagnostic, Severity};

/// Marks each key whose empty value means that it was left out. A table of nothing but such keys is one too.
pub(super) fn mark(document: &mut Document) {
    let mut absent = Vec::new();
    is_empty(document, ROOT, &mut Vec::new(), &mut absent);
    absent.into_iter().for_each(|id| document.mark_absent(id));
}

/// `keys` lead to `id`, without the indices of lists. The absent keys inside it are added to `absent`.
fn is_empty<'a>(document: &'a Document, id: NodeId, keys: &mut Vec<&'a str>, absent: &mut Vec<NodeId>) -> bool {
    match document.value(id) {
        Value::Text(text) => text.is_empty(),
        Value::List(items) => {
            items.iter().for_each(|&item| _ = is_empty(document, item, keys, absent));
            items.is_empty()
        }
        Value::Table(_) => {
            let kind = document.get(id, "kind").map(|kind| document.value(kind));
            let is_banded = matches!(kind, Some(Value::Text(kind)) if kind == "banded");
            let mut all_absent = true;
            for (key, child) in document.entries(id) {
                keys.push(key);
                if is_empty(document, child, keys, absent) && !counts_when_empty(keys, is_banded) {
                    absent.push(child);
                } else {
                    all_absent = false;
                }
                keys.pop();
            }
            all_absent
        }
        _ => false,
    }
}

fn counts_when_empty(keys: &[&str], is_banded: bool) -> bool {
    match keys {
        // Empty says something here: cast nothing, have no name, survive with the stock banner.
        ["monsters", _, "spells" | "name" | "script"] | ["monsters", _, "script", "last_stand"] => true,
        // A required key cannot be absent, so its own rule judges it.
        [.., "id" | "name" | "version" | "text" | "segments"]
        | ["formations", _, .., "monsters"]
        | ["encounters", "scene" | "formations"]
        | ["level_rewards", "items"]
        | ["chains", _, "arts"]
        | ["lines", _, "choices", "label"] => true,
        ["xp_curve", "bands"] => is_banded,
        [section, _] => is_section(section),
        _ => false,
    }
}

fn is_section(key: &str) -> bool {
    Kind::ALL.iter().any(|kind| kind.section() == key)
}

/// The error for the absent `key` at `id`, unless upstream takes its empty value too.
pub(super) fn upstream_refusal(document: &Document, id: NodeId, key: &str) -> Option<Diagnostic> {
    const FREE_TEXT: [&str; 8] =
        ["label", "description", "short_name", "license", "homepage", "speaker", "reply", "commands"];
    let is_taken = match document.value(id) {
        Value::Text(_) => FREE_TEXT.contains(&key),
        Value::List(_) => !["steps", "tint"].contains(&key),
        _ => ["when", "learn", "requires"].contains(&key) || is_section(key),
    };
    let message = || format!("`{}` is empty, which the game does not take for absent", document.path(id));
    (!is_taken).then(|| document.diagnose(id, Severity::Error, message()).help("remove the key"))
}
