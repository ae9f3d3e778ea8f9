//! `--set data.FILE.ENTRY.key=value`.
//!
//! A data file has no schema to catch a misspelt key. So a `--set` may add a key to an entry only if the file has that
//! key elsewhere, or if a reader that refuses unknown keys takes the file.

use std::collections::BTreeSet;

use super::data::FOLDER;
use super::document::{Document, NodeId, ROOT, Value, excerpt};
use super::{DataContent, Datum, Diagnostic, Override, Step};
use crate::text;

/// The key by which an entry may be named in place of its own key.
const NAME_KEY: &str = "name";

/// A key that a `--set` added, and that its data file has nowhere else.
#[derive(Clone, Debug)]
pub(crate) struct NewKey {
    /// `skills` for `data/skills.toml`.
    pub(crate) data_name: String,
    /// The key's path in the file.
    pub(crate) steps: Vec<Step>,
    /// The error to report, unless a reader that refuses unknown keys takes the entry.
    pub(crate) refusal: Diagnostic,
}

impl Override {
    /// `skills` for the path `data.skills.fire.mp`.
    pub(crate) fn data_name(&self) -> Option<&str> {
        if self.key(0) == Some(FOLDER) { self.key(1) } else { None }
    }

    /// The path without the `data.FILE` that it begins with.
    pub(crate) fn steps_in_data_file(&self) -> &[Step] {
        self.segments().get(2..).unwrap_or_default()
    }

    /// `columns` holds the dotted headings of a sheet, and nothing for a TOML file.
    pub(super) fn apply_to_data(
        &self,
        document: &mut Document,
        columns: &[String],
    ) -> Result<Option<NewKey>, Diagnostic> {
        let [Step::Key(written_entry), inner_steps @ ..] = self.steps_in_data_file() else {
            return Err(self.fault("name a value in the file, as in `data.skills.fire.mp=4`"));
        };
        let entries = document.entries(ROOT).map(|(key, id)| (key, name_in_document(document, id), id));
        let (entry_key, entry) = find_entry(written_entry, entries.collect()).map_err(|cause| self.fault(cause))?;
        let mut steps = vec![Step::Key(entry_key.to_owned())];
        steps.extend_from_slice(inner_steps);

        let mut new_key = None;
        let (deepest, missing_steps) = follow(document, entry, inner_steps);
        if missing_steps.is_empty() {
            self.check_kind_matches(document, deepest)?;
        } else {
            check_can_add(document, deepest, missing_steps).map_err(|cause| self.fault(cause))?;
            if let Some(example) = find_in_any_entry(document, inner_steps) {
                self.check_kind_matches(document, example)?;
            } else if !columns.contains(&dotted(inner_steps)) {
                new_key = Some(NewKey {
                    data_name: self.data_name().unwrap_or_default().to_owned(),
                    steps: steps.clone(),
                    refusal: self.new_key_refusal(document, inner_steps),
                });
            }
        }
        document.set_at(&steps, self)?;
        Ok(new_key)
    }

    /// Where the value `id` is a number or a boolean, the new value must be one too.
    fn check_kind_matches(&self, document: &Document, id: NodeId) -> Result<(), Diagnostic> {
        let is_set_to_number = self.value.is_integer() || self.value.is_float();
        let kind = match document.value(id) {
            Value::Integer(_) | Value::Float(_) if !is_set_to_number => "a number",
            Value::Boolean(_) if !self.value.is_bool() => "true or false",
            _ => return Ok(()),
        };
        Err(self.fault(format!("`{}` is {kind}", document.path(id))))
    }

    fn new_key_refusal(&self, document: &Document, inner_steps: &[Step]) -> Diagnostic {
        let mut cause = format!("no entry of the file has `{}`", dotted(inner_steps));
        if let Some(near) = nearest_key(document, inner_steps) {
            cause += &format!("; did you mean `{near}`?");
        }
        self.fault(cause).help("if the key is spelt rightly, write it in the file first")
    }
}

impl Datum {
    /// The deepest value of this file that `steps` lead to, and the steps that are left. As in a `--set`, the first
    /// step may be an entry's name.
    pub(crate) fn follow<'a>(&self, steps: &'a [Step]) -> Result<(&Datum, &'a [Step]), String> {
        let [Step::Key(written_entry), inner_steps @ ..] = steps else { return Ok((self, steps)) };
        let entries = self.children().iter().map(|entry| (entry.key.as_str(), name_in_datum(entry), entry));
        let (_, mut datum) = find_entry(written_entry, entries.collect())?;
        for (index, step) in inner_steps.iter().enumerate() {
            let child = match (step, &datum.content) {
                (Step::Key(key), DataContent::Table(children)) => children.iter().find(|child| child.key == *key),
                (Step::Index(index), DataContent::List(children)) => children.get(*index),
                _ => None,
            };
            let Some(child) = child else { return Ok((datum, &inner_steps[index..])) };
            datum = child;
        }
        Ok((datum, &[]))
    }
}

fn name_in_document(document: &Document, entry: NodeId) -> Option<&str> {
    match document.value(document.get(entry, NAME_KEY)?) {
        Value::Text(name) => Some(name),
        _ => None,
    }
}

fn name_in_datum(entry: &Datum) -> Option<&str> {
    match &entry.children().iter().find(|child| child.key == NAME_KEY)?.content {
        DataContent::Plain(name) => name.as_str(),
        _ => None,
    }
}

/// The entry whose key is `written`, or else whose name is, in any case. `entries` holds each key, name and entry.
fn find_entry<'a, T: Copy>(written: &str, entries: Vec<(&'a str, Option<&str>, T)>) -> Result<(&'a str, T), String> {
    // A name that was pasted into a sheet may hold a no-break space, which nobody can see or type.
    let folded = |name: &str| name.to_lowercase().replace('\u{a0}', " ");
    let wanted_name = folded(written);
    let mut named = Vec::new();
    for &(key, name, entry) in &entries {
        if key == written {
            return Ok((key, entry));
        }
        if name.is_some_and(|name| folded(name) == wanted_name) {
            named.push((key, entry));
        }
    }
    match named[..] {
        [] => Err(text::unknown("key", &excerpt(written), entries.iter().map(|(key, ..)| key))),
        [only] => Ok(only),
        [(first, _), (second, _), ..] => {
            Err(format!("`{first}` and `{second}` are both named `{}`; write the key", excerpt(written)))
        }
    }
}

/// The deepest value that `steps` lead to from `start`, and the steps that are left.
fn follow<'a>(document: &Document, start: NodeId, steps: &'a [Step]) -> (NodeId, &'a [Step]) {
    let mut id = start;
    for (index, step) in steps.iter().enumerate() {
        let Some(child) = document.child(id, step) else { return (id, &steps[index..]) };
        id = child;
    }
    (id, &[])
}

/// Only keys can be added, and only to a table.
fn check_can_add(document: &Document, id: NodeId, missing_steps: &[Step]) -> Result<(), String> {
    match document.value(id) {
        Value::Table(_) if missing_steps.iter().all(|step| step.key().is_some()) => Ok(()),
        Value::List(items) => Err(format!("pick one of {} entries with `[n]`, from 0", items.len())),
        _ => Err(format!("`{}` has no such part", document.path(id))),
    }
}

/// The value at `steps` in the first entry that has one in the file itself.
fn find_in_any_entry(document: &Document, steps: &[Step]) -> Option<NodeId> {
    for (_, entry) in document.entries(ROOT) {
        if let (id, []) = follow(document, entry, steps)
            && document.is_in_file(id)
        {
            return Some(id);
        }
    }
    None
}

/// The key of some entry that is nearest to the first of `steps` that no entry has.
fn nearest_key<'a>(document: &'a Document, steps: &[Step]) -> Option<&'a str> {
    let ends: Vec<_> = document.entries(ROOT).map(|(_, entry)| follow(document, entry, steps)).collect();
    let fewest_missing = ends.iter().map(|&(_, missing)| missing).min_by_key(|missing| missing.len())?;
    let mut keys = BTreeSet::new();
    for (table, missing) in ends {
        if missing.len() == fewest_missing.len() {
            keys.extend(document.entries(table).map(|(key, _)| key));
        }
    }
    text::nearest(fewest_missing.first()?.key()?, keys)
}

fn dotted(steps: &[Step]) -> String {
    steps.iter().fold(String::new(), |path, step| step.appended_to(path))
}
