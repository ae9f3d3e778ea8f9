//! Values that a declaration and a method's argument write alike.

use serde_json::Value;

use super::files::ScriptFiles;
use crate::battle::Side;
use crate::script::sandbox::data;
use crate::text;

/// `"party"` or `"monsters"`.
pub(in crate::script) fn side(value: &Value) -> Result<Side, String> {
    let name = value.as_str().unwrap_or_default();
    let found = Side::BOTH.into_iter().find(|side| side.name() == name);
    found.ok_or_else(|| text::unknown("side", name, Side::BOTH.map(Side::name)))
}

/// A dialog key or `{ text = "..." }`, as the words to show.
pub(in crate::script) fn line(files: &ScriptFiles, pack: Option<usize>, line: &Value) -> Result<String, String> {
    match (line.as_str(), line.get("text").and_then(Value::as_str)) {
        (Some(key), _) => files.line(pack, key).map(str::to_owned),
        (_, Some(text)) => Ok(text.to_owned()),
        _ => Err(format!("a line is a dialog key or `{{ text = \"...\" }}`, not {}", data::described(line))),
    }
}
