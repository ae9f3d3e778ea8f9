//! What every stored JSON file begins with: a `format` that names its kind, and a `version`.
//!
//! Saves, replays and suspended fights are all recognised, and refused, by this one piece of code.

use std::fmt::Display;

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::pack::{Diagnostic, Place};

/// How much of a file's start is searched for its format's name.
const HEADER_CHARACTERS: usize = 200;

/// One kind of stored file.
pub(crate) struct FileFormat {
    /// The value of its `format` key.
    pub(crate) name: &'static str,
    /// What messages call it, such as `replay`.
    pub(crate) noun: &'static str,
    /// The version that this release writes. It reads that one and every earlier one.
    pub(crate) version: u64,
    /// Tells the user how to make such a file.
    pub(crate) how_to_make: &'static str,
}

/// A file of the right kind, whose version this release reads.
pub(crate) struct Envelope {
    pub(crate) version: u64,
    /// The whole object, `format` and `version` included.
    pub(crate) contents: Value,
}

impl FileFormat {
    /// Whether `text` says that it is of this kind, however damaged the rest of it is.
    pub(crate) fn is_claimed_by(&self, text: &str) -> bool {
        let header: String = text.chars().take(HEADER_CHARACTERS).collect();
        let after_key = header.split_once("\"format\"").map_or("", |(_, rest)| rest);
        let value = after_key.trim_start().trim_start_matches(':').trim_start();
        value.starts_with(&format!("\"{}\"", self.name))
    }

    /// Opens the text of a file. `shown` names the file in messages.
    pub(crate) fn parse(&self, text: &str, shown: &str) -> Result<Envelope, Diagnostic> {
        if text.trim().is_empty() {
            return Err(self.damaged(shown, "it is empty"));
        }
        let error = match serde_json::from_str(text) {
            Ok(contents) => return self.open(contents, shown),
            Err(error) => error,
        };
        let place = Place::from_line(shown, text, error.line(), Some(error.column()));
        if error.is_eof() {
            Err(self.damaged(shown, "it is cut short").at(place))
        } else if self.is_claimed_by(text) {
            Err(self.damaged(shown, error).at(place))
        } else {
            Err(self.other_kind(shown))
        }
    }

    /// Opens contents that are already parsed, such as those that a host sends.
    pub(crate) fn open(&self, contents: Value, shown: &str) -> Result<Envelope, Diagnostic> {
        if contents["format"] != self.name {
            return Err(self.other_kind(shown));
        }
        // A JSON library that has only floats writes `1.0`.
        let version = contents["version"].as_f64().filter(|number| number.fract() == 0.0 && *number >= 1.0);
        let Some(version) = version.map(|number| number as u64) else {
            return Err(self.damaged(shown, "it has no valid `version`"));
        };
        if version > self.version {
            let FileFormat { noun, version: newest, .. } = self;
            let refusal = format!(
                "the {noun} `{shown}` is too new: its format version is {version}, and this release reads up to {newest}"
            );
            return Err(Diagnostic::error(refusal).help("update Bosswright; the file has been left as it is"));
        }
        Ok(Envelope { version, contents })
    }

    /// Reads an envelope's contents as `T`. A fault names the key.
    pub(crate) fn decode<T: DeserializeOwned>(&self, contents: Value, shown: &str) -> Result<T, Diagnostic> {
        serde_path_to_error::deserialize(contents).map_err(|error| self.damaged(shown, error))
    }

    pub(crate) fn damaged(&self, shown: &str, cause: impl Display) -> Diagnostic {
        Diagnostic::error(format!("the {} `{shown}` is damaged: {cause}", self.noun))
    }

    fn other_kind(&self, shown: &str) -> Diagnostic {
        Diagnostic::error(format!("`{shown}` is not a {}", self.noun)).help(self.how_to_make)
    }
}
