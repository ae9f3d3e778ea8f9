//! Which of Luau's inlined functions a pack may have.
//!
//! In a safe environment Luau calls its own `math.floor` without looking the name up, and walks an `ipairs` loop with
//! no call at all. That would also pass by the functions that the sandbox replaces.

use mlua::chunk::Compiler;

/// Those that the sandbox replaces, and `math.round`, whose inlined form loses the sign of a zero on some processors.
const NOT_INLINED: [&str; 22] = [
    "setmetatable",
    "tonumber",
    "tostring",
    "unpack",
    "math.acos",
    "math.asin",
    "math.atan",
    "math.atan2",
    "math.cos",
    "math.cosh",
    "math.exp",
    "math.log",
    "math.log10",
    "math.pow",
    "math.round",
    "math.sin",
    "math.sinh",
    "math.tan",
    "math.tanh",
    "string.byte",
    "string.sub",
    "table.unpack",
];
/// Luau would inline their functions, though the sandbox lacks them.
const ABSENT_LIBRARIES: [&str; 3] = ["buffer", "integer", "vector"];

pub(super) fn sparing_replacements(compiler: Compiler) -> Compiler {
    compiler.set_disabled_builtins(NOT_INLINED).set_mutable_globals(ABSENT_LIBRARIES)
}

/// Luau inlines `math.sin` after all in a file that assigns to a global `sin`.
pub(super) fn is_unsafe_to_assign(name: &str) -> bool {
    NOT_INLINED.iter().any(|path| path.split_once('.').is_some_and(|(_, member)| member == name))
}
