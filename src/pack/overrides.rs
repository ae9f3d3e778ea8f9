//! `--set path=value`, and the dotted paths that name a value in a pack.

use std::fmt;

use super::document::{Document, ROOT, excerpt};
use super::limits::MAX_NESTING;
use super::{Diagnostic, PackFormat, Place, Section};
use crate::text::unknown;

/// One step of a dotted path.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Step {
    Key(String),
    /// `[n]`, counting from 0.
    Index(usize),
}

impl Step {
    pub(crate) fn key(&self) -> Option<&str> {
        match self {
            Self::Key(key) => Some(key),
            Self::Index(_) => None,
        }
    }

    /// The steps of a path such as `monsters.ogre.script.phases[1]`, if it is well formed.
    pub(super) fn split(path: &str) -> Option<Vec<Self>> {
        let mut steps = Vec::new();
        for part in path.split('.') {
            let mut pieces = part.split('[');
            let key = pieces.next()?.trim();
            if key.is_empty() || key.contains(']') {
                return None;
            }
            steps.push(Self::Key(key.to_owned()));
            for index in pieces {
                steps.push(Self::Index(index.strip_suffix(']')?.parse().ok()?));
            }
        }
        Some(steps)
    }

    /// `path` with this step added, as a message shows it.
    pub(super) fn appended_to(&self, path: String) -> String {
        match self {
            Self::Key(key) if path.is_empty() => excerpt(key).into_owned(),
            Self::Key(key) => format!("{path}.{}", excerpt(key)),
            Self::Index(index) => format!("{path}[{index}]"),
        }
    }
}

/// A change to one value, made after a file is parsed and before it is checked. A change displays as it was typed.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Override {
    text: String,
    steps: Vec<Step>,
    pub(crate) value: toml::Value,
}

impl Override {
    /// Reads `path=value`. The value is TOML, or else a bare string.
    pub(crate) fn parse(text: &str) -> Result<Self, Diagnostic> {
        let malformed = |cause: &str| {
            fault(text, cause).help("write `path=value`, as in `monsters.ogre.script.phases[0].attack=90`")
        };
        let (path, value) = text.split_once('=').ok_or_else(|| malformed("there is no `=`"))?;
        let steps = Step::split(path.trim()).ok_or_else(|| malformed("the path is malformed"))?;
        if steps.len() > MAX_NESTING {
            return Err(fault(text, format!("the path is over the limit of {MAX_NESTING} steps")));
        }
        let value = value.trim();
        if value.is_empty() {
            return Err(malformed("there is no value after the `=`"));
        }
        let value = value.parse().unwrap_or_else(|_| toml::Value::String(value.to_owned()));
        Ok(Self { text: text.to_owned(), steps, value })
    }

    /// The steps of the path. There is at least one, and the first is a key.
    pub(crate) fn segments(&self) -> &[Step] {
        &self.steps
    }

    /// The key at position `n` of the path, unless an index stands there.
    pub(crate) fn key(&self, n: usize) -> Option<&str> {
        self.steps.get(n).and_then(Step::key)
    }

    /// The section of `format` that the path starts with, if any.
    pub(super) fn section(&self, format: &PackFormat) -> Option<&'static Section> {
        format.section(self.key(0)?)
    }

    /// For `section.key.figure` or `section.key.figure.mul`: the figure, and its value as a number or `{ mul }`.
    pub(crate) fn figure(&self) -> Result<(&str, serde_json::Value), String> {
        let value = serde_json::to_value(&self.value).map_err(|error| error.to_string())?;
        match (self.key(2), self.key(3), self.steps.len()) {
            (Some(figure), _, 3) => Ok((figure, value)),
            (Some(figure), Some("mul"), 4) => Ok((figure, serde_json::json!({ "mul": value }))),
            _ => Err("name one figure, as in `monsters.gimard.hp=200`".to_owned()),
        }
    }

    /// An error that names this `--set`.
    pub(crate) fn fault(&self, cause: impl fmt::Display) -> Diagnostic {
        fault(&self.text, cause)
    }

    pub(super) fn unknown_section(&self, format: &PackFormat) -> Diagnostic {
        let known_keys = format.sections.iter().map(|section| section.key);
        self.fault(unknown("section", self.key(0).unwrap_or_default(), known_keys))
    }

    /// Whether `document` defines the entry that the path names, or writes the setting, such as `xp_mul`.
    pub(super) fn is_defined_in(&self, document: &Document, section: &Section) -> bool {
        let Some(table) = document.get(ROOT, section.key) else { return false };
        match (section.entry_noun, self.key(1)) {
            (Some(_), Some(entry_key)) => document.get(table, entry_key).is_some(),
            _ => true,
        }
    }

    /// A `--set` changes entries and makes none, so that a misspelt key is caught.
    pub(super) fn apply(&self, document: &mut Document, section: &Section) -> Result<(), Diagnostic> {
        if let Some(noun) = section.entry_noun
            && let Some(entry_key) = self.key(1)
            && !self.is_defined_in(document, section)
        {
            return Err(self.fault(unknown(noun, &excerpt(entry_key), document.keys_in(section.key))));
        }
        document.set(self)
    }
}

impl fmt::Display for Override {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

fn fault(text: &str, cause: impl fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("`--set {}`: {cause}", excerpt(text))).at(Place::of_set(text))
}
