//! Which of Luau's inlined functions a pack may have.
//!
//! In a safe environment Luau calls its own `math.floor` without looking the name up, and walks an `ipairs` loop with
//! no call at all. Inlining would also bypass the functions that the sandbox replaces, so those are listed here.

use mlua::chunk::Compiler;

/// The functions that the sandbox replaces, and `math.round`, whose inlined form loses the sign of a zero on some
/// processors.
const NOT_INLINED: [&str; 24] = [
    "rawset",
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
    "table.insert",
    "table.unpack",
];
/// The sandbox lacks these libraries, but Luau would still inline their functions.
const ABSENT_LIBRARIES: [&str; 3] = ["buffer", "integer", "vector"];

pub(super) fn never_inline_replaced_functions(compiler: Compiler) -> Compiler {
    compiler.set_disabled_builtins(NOT_INLINED).set_mutable_globals(ABSENT_LIBRARIES)
}

/// Whether assigning to `name` defeats the list above: Luau inlines `math.sin` in any file that assigns to `sin`.
pub(super) fn is_unsafe_to_assign(name: &str) -> bool {
    let mut members = NOT_INLINED.iter().filter_map(|path| path.split_once('.'));
    members.any(|(_library, member)| member == name)
}
