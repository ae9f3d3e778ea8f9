//! `data/*.toml`: figures in whatever shape a pack's own scripts expect.

use super::document::{Document, NodeId, ROOT, Value, excerpt};
use super::{Diagnostic, LUA_ENDINGS, Override, PackFiles, Place, Severity, Step};
use crate::text;

pub(super) const FOLDER: &str = "data";
/// Above this a Lua number no longer holds every whole number.
const LARGEST_WHOLE: u128 = 1 << 53;

/// A data file, or a value in one.
#[derive(Clone, Debug)]
pub(crate) struct Datum {
    /// The path that `--set` takes, such as `data.skills.fire.mp`.
    pub(crate) path: String,
    /// The value's key in its table, or the file's name without `.toml`. Empty for an item of a list.
    pub(crate) key: String,
    pub(crate) place: Place,
    pub(crate) content: DataContent,
}

#[derive(Clone, Debug)]
pub(crate) enum DataContent {
    /// Text, a number or a boolean.
    Plain(serde_json::Value),
    List(Vec<Datum>),
    Table(Vec<Datum>),
}

/// `skills` for the path `data/skills.toml`. Any other kind of path has no name.
pub(super) fn name_of(path: &str) -> Option<&str> {
    let name = path.strip_prefix(FOLDER)?.strip_prefix('/')?.strip_suffix(".toml")?;
    if name.contains('/') { None } else { Some(name) }
}

impl Datum {
    pub(crate) fn children(&self) -> &[Datum] {
        match &self.content {
            DataContent::Plain(_) => &[],
            DataContent::List(children) | DataContent::Table(children) => children,
        }
    }

    /// Every plain value in this datum, which may itself be one.
    pub(crate) fn values(&self) -> Vec<(&Datum, &serde_json::Value)> {
        match &self.content {
            DataContent::Plain(value) => vec![(self, value)],
            _ => self.children().iter().flat_map(Datum::values).collect(),
        }
    }

    /// Reads the value `id`, which has this `path` and `key`, and reports each value that Lua cannot hold.
    fn read(document: &Document, id: NodeId, path: String, key: &str, found: &mut Vec<Diagnostic>) -> Datum {
        let mut refuse = |what: &str| {
            found.push(document.diagnose(id, Severity::Error, format!("{path}: a script cannot take {what}")));
            DataContent::Plain(false.into())
        };
        let content = match document.value(id) {
            Value::Text(text) | Value::Date(text) => DataContent::Plain(text.as_str().into()),
            Value::Boolean(flag) => DataContent::Plain((*flag).into()),
            Value::Integer(whole) if whole.unsigned_abs() <= LARGEST_WHOLE => {
                DataContent::Plain((*whole as i64).into())
            }
            Value::Integer(_) => refuse("a number this large"),
            Value::Float(float) if float.is_finite() => DataContent::Plain((*float).into()),
            Value::Float(_) => refuse("`inf` or `nan`"),
            Value::Unusable(what) => refuse(what),
            Value::List(items) => {
                let mut children = Vec::new();
                for (index, &item) in items.iter().enumerate() {
                    children.push(Datum::read(document, item, format!("{path}[{index}]"), "", found));
                }
                DataContent::List(children)
            }
            Value::Table(table) => {
                let mut children = Vec::new();
                for (child_key, &child) in table {
                    children.push(Datum::read(document, child, format!("{path}.{child_key}"), child_key, found));
                }
                DataContent::Table(children)
            }
        };
        Datum { path, key: key.to_owned(), place: document.place(id), content }
    }
}

impl Override {
    /// The data file that a path such as `data.skills.fire.mp` leads into.
    pub(crate) fn data_file(&self) -> Option<String> {
        Some(format!("{FOLDER}/{}.toml", self.data_name()?))
    }

    /// `skills` for the path `data.skills.fire.mp`.
    fn data_name(&self) -> Option<&str> {
        if self.key(0) == Some(FOLDER) { self.key(1) } else { None }
    }

    /// A data file has no schema to catch a misspelt key, so only a value that is written can be set.
    fn apply_to_data(&self, document: &mut Document) -> Result<(), Diagnostic> {
        let steps_in_file = self.segments().get(2..).unwrap_or_default();
        if steps_in_file.is_empty() {
            return Err(self.fault("name a value in the file, as in `data.skills.fire.mp=4`"));
        }
        let mut id = ROOT;
        for step in steps_in_file {
            id = document.child(id, step).ok_or_else(|| self.fault(missing_step_cause(document, id, step)))?;
        }
        let is_set_to_number = self.value.is_integer() || self.value.is_float();
        match document.value(id) {
            Value::Integer(_) | Value::Float(_) if !is_set_to_number => {
                Err(self.fault(format!("`{}` is a number", document.path(id))))
            }
            Value::Boolean(_) if !self.value.is_bool() => {
                Err(self.fault(format!("`{}` is true or false", document.path(id))))
            }
            _ => document.set_at(steps_in_file, self),
        }
    }
}

/// Why the value `id` has nothing at `step`.
fn missing_step_cause(document: &Document, id: NodeId, step: &Step) -> String {
    match (step, document.value(id)) {
        (Step::Key(key), Value::Table(table)) => text::unknown("key", &excerpt(key), table.keys()),
        (_, Value::List(items)) => format!("pick one of {} entries with `[n]`, from 0", items.len()),
        _ => format!("`{}` has no such part", document.path(id)),
    }
}

/// A file such as `data/skills.toml`, whose name is `skills`.
struct DataFile<'a> {
    path: &'a str,
    name: &'a str,
    text: &'a str,
}

impl PackFiles {
    /// The data files that scripts require, as changed by `overrides`.
    pub(crate) fn data(&self, overrides: &[Override], found: &mut Vec<Diagnostic>) -> Vec<Datum> {
        let required = self.required_data_files(found);
        for change in overrides {
            if let Some(name) = change.data_name()
                && !required.iter().any(|file| file.name == name)
            {
                let names = required.iter().map(|file| file.name);
                found.push(change.fault(text::unknown("data file", &excerpt(name), names)));
            }
        }
        let mut data = Vec::new();
        for file in required {
            let mut document = match Document::parse(&self.path_of(file.path), file.text) {
                Ok(document) => document,
                Err(faults) => {
                    found.extend(faults);
                    continue;
                }
            };
            for change in overrides {
                if change.data_name() == Some(file.name)
                    && let Err(fault) = change.apply_to_data(&mut document)
                {
                    found.push(fault);
                }
            }
            data.push(Datum::read(&document, ROOT, format!("{FOLDER}.{}", file.name), file.name, found));
        }
        data
    }

    /// A pack may keep other things in `data/`, so a file counts only if some Lua could `require` the file.
    /// In a pack with scripts, each other file draws a warning.
    fn required_data_files(&self, found: &mut Vec<Diagnostic>) -> Vec<DataFile<'_>> {
        let has_scripts = self.lua("scripts").next().is_some();
        let mut required = Vec::new();
        for (path, text) in &self.files {
            let Some(name) = name_of(path) else { continue };
            if self.may_require_data(name) {
                required.push(DataFile { path, name, text });
            } else if has_scripts {
                let warning = Diagnostic::warning(format!("`{}` is not loaded", self.path_of(path)));
                found.push(warning.help(format!("a script reads it with `require \"{FOLDER}/{name}\"`")));
            }
        }
        required
    }

    fn may_require_data(&self, name: &str) -> bool {
        let is_hidden_by_module =
            LUA_ENDINGS.iter().any(|ending| self.files.contains_key(&format!("scripts/{FOLDER}/{name}{ending}")));
        if is_hidden_by_module {
            return false;
        }
        let mut spellings = Vec::new();
        for quote in ['"', '\''] {
            spellings.push(format!("{FOLDER}/{name}{quote}"));
            spellings.push(format!("{FOLDER}.{name}{quote}"));
            // `require("data/" .. name)` could read any data file.
            spellings.push(format!("{FOLDER}/{quote}"));
        }
        let mut lua_files = self.lua("scripts").chain(self.lua("tests"));
        lua_files.any(|(_, lua)| spellings.iter().any(|spelling| lua.contains(spelling)))
    }
}
