//! Globals that a file reads and nothing sets.
//!
//! In a script or a hook, one stops the load. A library names them in feature tests and in code that never runs, so
//! elsewhere in a module one is a warning, and [`Reached`] says what reading it does.

use std::collections::BTreeMap;

use super::files::{Role, ScriptFiles};
use crate::script::syntax::{Access, Noun};
use crate::text;

pub(in crate::script) const LIBRARIES: [&str; 6] = ["string", "table", "math", "utf8", "bit32", "coroutine"];
pub(in crate::script) const WITHHELD_LIBRARIES: [&str; 4] = ["io", "os", "debug", "package"];
const WITHHELD_VALUES: [&str; 10] =
    ["load", "loadstring", "loadfile", "dofile", "getfenv", "setfenv", "collectgarbage", "gcinfo", "newproxy", "_G"];

/// The most lenient comes first, and decides for a line that reads a name twice, as `os and os.time()` does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::script) enum Reached {
    Nil,
    /// A table from `lua/runtime/stand_ins.lua`.
    StandIn,
    Error,
}

fn is_withheld(name: &str) -> bool {
    WITHHELD_LIBRARIES.contains(&name) || WITHHELD_VALUES.contains(&name)
}

fn reached(name: &str, access: Access) -> Reached {
    match (name, access) {
        ("_G", _) | ("package", Access::Called) => Reached::StandIn,
        (_, Access::Tested) => Reached::Nil,
        (_, Access::Read) if is_withheld(name) => Reached::Nil,
        (_, Access::Indexed) if WITHHELD_LIBRARIES.contains(&name) => Reached::StandIn,
        _ => Reached::Error,
    }
}

/// Why `name` cannot be read, with the nearest of the `visible` names.
pub(in crate::script) fn complaint(name: &str, visible: &[&str]) -> String {
    match text::nearest(name, visible) {
        _ if is_withheld(name) => format!("`{name}` is not available: scripts run in a sandbox"),
        Some(nearest) => format!("the global `{name}` is read but never set; did you mean `{nearest}`?"),
        None => format!("the global `{name}` is read but never set; each file has globals of its own"),
    }
}

/// The help that goes with the warning.
pub(in crate::script) fn consequence(name: &str) -> &'static str {
    match name {
        "_G" => "in a module it is a copy of the standard globals: it lacks the file's own, and sets none",
        _ => "a module may test for it; any other use is an error if it is reached",
    }
}

/// What reading each global that is not `known` does in the modules of `pack`, by name, unit and line.
pub(in crate::script) fn in_modules(
    library: &ScriptFiles,
    pack: usize,
    is_known: impl Fn(&str) -> bool,
) -> BTreeMap<(&str, usize, usize), Reached> {
    let mut reads = BTreeMap::new();
    for (unit, _) in library.units.iter().enumerate().filter(|(_, it)| it.pack == pack && it.role == Role::Module) {
        for mention in library.compiled(unit).iter().flat_map(|code| &code.mentions) {
            let name = mention.name.as_str();
            let outcome = match mention.noun {
                Noun::Global(access) if !is_known(name) => reached(name, access),
                Noun::Module if WITHHELD_LIBRARIES.contains(&name) => Reached::StandIn,
                _ => continue,
            };
            let kept = reads.entry((name, unit, mention.position.line)).or_insert(outcome);
            *kept = outcome.min(*kept);
        }
    }
    reads
}
