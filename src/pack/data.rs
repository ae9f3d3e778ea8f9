//! `data/*.toml`: figures in whatever shape a pack's own scripts expect.

use super::document::{Document, NodeId, ROOT, Value, excerpt};
use super::{Diagnostic, Override, PackFiles, Place, Severity, Step};
use crate::text;

pub(super) const FOLDER: &str = "data";
/// Above this a Lua number no longer holds every whole number.
const LARGEST_WHOLE: u128 = 1 << 53;

/// A data file, or a value in one.
#[derive(Clone, Debug)]
pub(crate) struct Datum {
    /// As `--set` takes it, such as `data.skills.fire.mp`.
    pub(crate) path: String,
    /// Its key in its table, or the file's name without `.toml`. Empty in a list.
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

/// `skills` for the path `data/skills.toml`.
pub(super) fn name_of(path: &str) -> Option<&str> {
    path.strip_prefix(FOLDER)?.strip_prefix('/')?.strip_suffix(".toml").filter(|name| !name.contains('/'))
}

impl Datum {
    pub(crate) fn children(&self) -> &[Datum] {
        match &self.content {
            DataContent::Plain(_) => &[],
            DataContent::List(children) | DataContent::Table(children) => children,
        }
    }

    /// Every plain value at or under it.
    pub(crate) fn values(&self) -> Vec<(&Datum, &serde_json::Value)> {
        match &self.content {
            DataContent::Plain(value) => vec![(self, value)],
            _ => self.children().iter().flat_map(Datum::values).collect(),
        }
    }

    fn read(document: &Document, id: NodeId, path: String, key: &str, found: &mut Vec<Diagnostic>) -> Datum {
        let mut refuse = |what: &str| {
            found.push(document.diagnose(id, Severity::Error, format!("{path}: a script cannot take {what}")));
            DataContent::Plain(false.into())
        };
        let content = match document.value(id) {
            Value::Text(text) => DataContent::Plain(text.as_str().into()),
            Value::Boolean(flag) => DataContent::Plain((*flag).into()),
            Value::Integer(whole) if whole.unsigned_abs() <= LARGEST_WHOLE => {
                DataContent::Plain((*whole as i64).into())
            }
            Value::Integer(_) => refuse("a number this large"),
            Value::Float(float) if float.is_finite() => DataContent::Plain((*float).into()),
            Value::Float(_) => refuse("`inf` or `nan`"),
            Value::Unusable(what) => refuse(what),
            Value::List(items) => DataContent::List(Vec::from_iter(
                items
                    .iter()
                    .enumerate()
                    .map(|(n, item)| Datum::read(document, *item, format!("{path}[{n}]"), "", found)),
            )),
            Value::Table(table) => DataContent::Table(Vec::from_iter(
                table.iter().map(|(key, child)| Datum::read(document, *child, format!("{path}.{key}"), key, found)),
            )),
        };
        Datum { path, key: key.to_owned(), place: document.place(id), content }
    }
}

impl Place {
    /// Its file and line, or the `--set` that it stands in.
    pub(crate) fn source(&self) -> String {
        let Place { file, line, source_line, .. } = self;
        if file == "--set" { format!("{file} {source_line}") } else { format!("{file}:{line}") }
    }
}

impl Override {
    /// The data file that a path such as `data.skills.fire.mp` leads into.
    pub(crate) fn data_file(&self) -> Option<String> {
        self.key(1).filter(|_| self.key(0) == Some(FOLDER)).map(|name| format!("{FOLDER}/{name}.toml"))
    }

    /// A data file has no schema to catch a misspelt key, so only a value that is written can be set.
    fn apply_to_data(&self, document: &mut Document) -> Result<(), Diagnostic> {
        let steps = self.segments().get(2..).filter(|steps| !steps.is_empty());
        let steps = steps.ok_or_else(|| self.fault("name a value in the file, as in `data.skills.fire.mp=4`"))?;
        let mut id = ROOT;
        for step in steps {
            id = document.child(id, step).ok_or_else(|| match (step, document.value(id)) {
                (Step::Key(key), Value::Table(table)) => self.fault(text::unknown("key", &excerpt(key), table.keys())),
                (_, Value::List(items)) => {
                    self.fault(format!("pick one of {} entries with `[n]`, from 0", items.len()))
                }
                _ => self.fault(format!("`{}` has no such part", document.path(id))),
            })?;
        }
        let wanted = match (document.value(id), &self.value) {
            (Value::Integer(_) | Value::Float(_), value) if !value.is_integer() && !value.is_float() => "a number",
            (Value::Boolean(_), value) if !value.is_bool() => "true or false",
            _ => return document.set_at(steps, self),
        };
        Err(self.fault(format!("`{}` is {wanted}", document.path(id))))
    }
}

impl PackFiles {
    fn data_names(&self) -> impl Iterator<Item = (&str, &str, &str)> {
        self.files.iter().filter_map(|(path, text)| Some((path.as_str(), name_of(path)?, text.as_str())))
    }

    /// Packs may keep other things in `data/`, so a file counts only if some Lua could `require` it.
    fn requires_data(&self, name: &str) -> bool {
        let spellings = ['"', '\''].map(|quote| {
            [format!("{FOLDER}/{name}{quote}"), format!("{FOLDER}.{name}{quote}"), format!("{FOLDER}/{quote}")]
        });
        let mut lua = self.lua("scripts").chain(self.lua("tests"));
        !self.files.contains_key(&format!("scripts/{FOLDER}/{name}.lua"))
            && lua.any(|(_, text)| spellings.as_flattened().iter().any(|spelling| text.contains(spelling)))
    }

    /// The data files that scripts require, as changed by `overrides`.
    pub(crate) fn data(&self, overrides: &[Override], found: &mut Vec<Diagnostic>) -> Vec<Datum> {
        let (used, unused): (Vec<_>, Vec<_>) = self.data_names().partition(|(_, name, _)| self.requires_data(name));
        for (path, name, _) in unused.into_iter().filter(|_| self.lua("scripts").next().is_some()) {
            let warning = Diagnostic::warning(format!("`{}` is not loaded", self.path_of(path)));
            found.push(warning.help(format!("a script reads it with `require \"{FOLDER}/{name}\"`")));
        }
        for change in overrides.iter().filter(|change| change.data_file().is_some()) {
            let (name, names) = (change.key(1).unwrap_or_default(), used.iter().map(|(_, name, _)| *name));
            if !names.clone().any(|known| known == name) {
                found.push(change.fault(text::unknown("data file", &excerpt(name), names)));
            }
        }
        let read = used.into_iter().filter_map(|(path, name, text)| {
            let mut document =
                Document::parse(&self.path_of(path), text).map_err(|faults| found.extend(faults)).ok()?;
            let own = overrides.iter().filter(|change| change.data_file().as_deref() == Some(path));
            found.extend(own.filter_map(|change| change.apply_to_data(&mut document).err()));
            Some(Datum::read(&document, ROOT, format!("{FOLDER}.{name}"), name, found))
        });
        read.collect()
    }
}
