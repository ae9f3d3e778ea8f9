//! The names of the API's parameters, as the editor stubs give them.

use serde_json::Value;

use crate::script::declarations::files::lua_files;

/// The name of the argument that follows `earlier` in a request of `lua/runtime/remote.lua`.
pub(in crate::script) fn next_name(operation: &str, earlier: &[Value]) -> &'static str {
    let (function, place) = match (operation, earlier) {
        ("invoke", [receiver, Value::String(method), given @ ..]) => {
            (format!("{}:{method}", if receiver["$actor"] == "" { "Battle" } else { "Actor" }), given.len())
        }
        ("start", _) => (operation.to_owned(), earlier.len()),
        _ => (format!("Fight:{operation}"), earlier.len()),
    };
    let opening = format!("\nfunction {function}(");
    let list = lua_files("types").into_iter().find_map(|(_, text)| text.split_once(&opening)?.1.split_once(')'));
    let name = list.and_then(|(list, _)| list.split(", ").nth(place));
    name.filter(|name| !["", "..."].contains(name)).unwrap_or("argument")
}
