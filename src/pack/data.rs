//! `data/*.toml` and `data/*.csv`: figures in whatever shape a pack's own scripts expect.

use super::document::{Document, NodeId, ROOT, Value, excerpt};
use super::sheet::Sheet;
use super::{Diagnostic, LUA_ENDINGS, NewKey, Override, PackFiles, Place, Severity};
use crate::text;

pub(super) const FOLDER: &str = "data";
const SHEET_ENDING: &str = ".csv";
const ENDINGS: [&str; 2] = [".toml", SHEET_ENDING];
/// The endings, in small letters, of spreadsheet files that are not read.
const WORKBOOK_ENDINGS: [&str; 7] = [".xlsx", ".xlsm", ".xls", ".ods", ".numbers", ".tsv", ".txt"];
/// Above this a Lua number no longer holds every whole number.
const LARGEST_WHOLE: u128 = 1 << 53;

/// A data file, or a value in one.
#[derive(Clone, Debug)]
pub(crate) struct Datum {
    /// The path that `--set` takes, such as `data.skills.fire.mp`.
    pub(crate) path: String,
    /// The value's key in its table, or the file's name without its ending. Empty for an item of a list.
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

/// `skills` for the path `data/skills.toml` or `data/skills.csv`. Any other kind of path has no name.
pub(super) fn name_of(path: &str) -> Option<&str> {
    let file = file_in_folder(path)?;
    ENDINGS.into_iter().find_map(|ending| file.strip_suffix(ending))
}

/// `skills` for a spreadsheet that is not read, such as `data/skills.xlsx`, `data/skills.CSV` or `data/skills.csv.txt`.
pub(super) fn name_of_workbook(path: &str) -> Option<&str> {
    let file = file_in_folder(path)?;
    let (stem, ending) = file.split_at(file.rfind('.')?);
    let ending = ending.to_ascii_lowercase();
    if ending == SHEET_ENDING || WORKBOOK_ENDINGS.contains(&ending.as_str()) {
        return Some(stem.trim_end_matches(SHEET_ENDING));
    }
    None
}

fn file_in_folder(path: &str) -> Option<&str> {
    let file = path.strip_prefix(FOLDER)?.strip_prefix('/')?;
    if file.contains('/') { None } else { Some(file) }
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

    fn to_json(&self) -> serde_json::Value {
        match &self.content {
            DataContent::Plain(value) => value.clone(),
            DataContent::List(items) => items.iter().map(Datum::to_json).collect(),
            DataContent::Table(fields) => fields.iter().map(|field| (field.key.clone(), field.to_json())).collect(),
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

/// A file such as `data/skills.toml`, whose name is `skills`.
struct DataFile<'a> {
    path: &'a str,
    name: &'a str,
    text: &'a str,
}

impl DataFile<'_> {
    /// The file's values and, for a sheet, its dotted headings. `shown` is what messages call the file.
    fn parse(&self, shown: &str) -> Result<(Document, Vec<String>), Vec<Diagnostic>> {
        if self.path.ends_with(SHEET_ENDING) {
            let sheet = Sheet::parse(shown, self.text)?;
            return Ok((sheet.to_document()?, sheet.key_paths()));
        }
        Ok((Document::parse(shown, self.text)?, Vec::new()))
    }
}

impl PackFiles {
    /// The path of the data file that a script requires as `data/NAME`.
    pub(crate) fn data_path(&self, name: &str) -> Option<String> {
        let paths = ENDINGS.map(|ending| format!("{FOLDER}/{name}{ending}"));
        paths.into_iter().find(|path| self.files.contains_key(path))
    }

    /// The values of a sheet or a TOML file, whose `path` tells which it is. `None` if `text` does not parse.
    pub(crate) fn data_as_json(path: &str, text: &str) -> Option<serde_json::Value> {
        let (document, _) = DataFile { path, name: "", text }.parse(path).ok()?;
        Some(Datum::read(&document, ROOT, String::new(), "", &mut Vec::new()).to_json())
    }

    /// The data files that scripts require, with no `--set` made.
    pub(crate) fn data_as_written(&self) -> Vec<Datum> {
        self.data(&[], &mut Vec::new()).0
    }

    /// The data files that scripts require, as changed by `overrides`, and the keys that are new to their files.
    pub(super) fn data(&self, overrides: &[Override], found: &mut Vec<Diagnostic>) -> (Vec<Datum>, Vec<NewKey>) {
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
        let mut new_keys = Vec::new();
        for file in required {
            let (mut document, columns) = match file.parse(&self.path_of(file.path)) {
                Ok(parsed) => parsed,
                Err(faults) => {
                    found.extend(faults);
                    continue;
                }
            };
            for change in overrides.iter().filter(|change| change.data_name() == Some(file.name)) {
                match change.apply_to_data(&mut document, &columns) {
                    Ok(new_key) => new_keys.extend(new_key),
                    Err(fault) => found.push(fault),
                }
            }
            data.push(Datum::read(&document, ROOT, format!("{FOLDER}.{}", file.name), file.name, found));
        }
        (data, new_keys)
    }

    /// A warning if a script wants the data that is only in the workbook at `path`.
    pub(super) fn workbook_hint(&self, path: &str) -> Option<Diagnostic> {
        let name = name_of_workbook(path)?;
        if self.data_path(name).is_some() || !self.may_require_data(name) {
            return None;
        }
        let warning = Diagnostic::warning(format!("`{}` is not loaded", self.path_of(path)));
        Some(warning.help(format!("save it as CSV, with the name `{FOLDER}/{name}{SHEET_ENDING}`")))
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
