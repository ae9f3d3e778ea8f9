//! Globals that a file reads and nothing sets.
//!
//! In a script or a hook, such a read stops the load. A library names missing globals in feature tests and in code that
//! never runs, so elsewhere in a module the read is only a warning. [`Reached`] says what happens if the read does run.

use std::collections::BTreeMap;

use super::files::{Role, ScriptFiles};
use crate::script::syntax::{Access, Noun};
use crate::text;

/// The standard libraries that the sandbox has, which a script may also `require`.
pub(in crate::script) const LIBRARIES: [&str; 6] = ["string", "table", "math", "utf8", "bit32", "coroutine"];
/// The standard libraries that the sandbox lacks.
pub(in crate::script) const WITHHELD_LIBRARIES: [&str; 4] = ["io", "os", "debug", "package"];
/// The other standard globals that the sandbox lacks.
const WITHHELD_VALUES: [&str; 10] =
    ["load", "loadstring", "loadfile", "dofile", "getfenv", "setfenv", "collectgarbage", "gcinfo", "newproxy", "_G"];

/// What reading an unset global gives.
///
/// The most lenient outcome comes first. That outcome decides for a line that reads a name twice, as in
/// `os and os.time()`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::script) enum Reached {
    Nil,
    /// A table from `lua/runtime/stand_ins.lua`.
    StandIn,
    /// A function, or a library of functions, that names what is withheld when it is called.
    Refusing,
    Error,
}

fn is_withheld(name: &str) -> bool {
    WITHHELD_LIBRARIES.contains(&name) || WITHHELD_VALUES.contains(&name)
}

fn outcome_of_read(name: &str, access: Access, is_called_later: bool) -> Reached {
    match (name, access) {
        ("_G", _) | ("package", Access::Called) => Reached::StandIn,
        (_, Access::Indexed) if is_called_later && name != "package" && WITHHELD_LIBRARIES.contains(&name) => {
            Reached::Refusing
        }
        (_, Access::Tested | Access::Read) if is_called_later && WITHHELD_VALUES.contains(&name) => Reached::Refusing,
        (_, Access::Tested) => Reached::Nil,
        (_, Access::Read) if is_withheld(name) => Reached::Nil,
        (_, Access::Indexed) if WITHHELD_LIBRARIES.contains(&name) => Reached::StandIn,
        _ => Reached::Error,
    }
}

/// Why `name` cannot be read, with the nearest of the `visible` names.
pub(in crate::script) fn complaint(name: &str, visible: &[&str]) -> String {
    if is_withheld(name) {
        return format!("`{name}` is not available: scripts run in a sandbox");
    }
    match text::nearest(name, visible) {
        Some(nearest) => format!("the global `{name}` is read but never set; did you mean `{nearest}`?"),
        None => format!("the global `{name}` is read but never set; each file has globals of its own"),
    }
}

/// The help for the warning that a module reads `name`.
pub(in crate::script) fn consequence(name: &str) -> &'static str {
    match name {
        "_G" => "in a module it is a copy of the standard globals: it lacks the file's own, and sets none",
        _ => "a module may test for it; any other use is an error if it is reached",
    }
}

/// What reading each global that fails `is_known` gives in the modules of `pack`, by name, unit and line.
pub(in crate::script) fn in_modules(
    files: &ScriptFiles,
    pack: usize,
    is_known: impl Fn(&str) -> bool,
) -> BTreeMap<(&str, usize, usize), Reached> {
    let mut reads = BTreeMap::new();
    for (unit, file) in files.units.iter().enumerate() {
        if file.pack != pack || file.role != Role::Module {
            continue;
        }
        let Ok(code) = files.compiled(unit) else { continue };
        for mention in &code.mentions {
            let name = mention.name.as_str();
            let outcome = match mention.noun {
                Noun::Global(access) if !is_known(name) => outcome_of_read(name, access, mention.is_called_later),
                Noun::Module if WITHHELD_LIBRARIES.contains(&name) => Reached::StandIn,
                _ => continue,
            };
            let line_outcome = reads.entry((name, unit, mention.position.line)).or_insert(outcome);
            *line_outcome = outcome.min(*line_outcome);
        }
    }
    reads
}
