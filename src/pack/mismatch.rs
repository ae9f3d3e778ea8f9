//! Serde's errors, put into a modder's words.

use std::fmt;

use serde::de::{self, Expected, Unexpected};

use super::document::{Document, Health, NodeId, ROOT, excerpt};
use super::error_wording::{self, Wanted, integer_bounds};
use super::{Diagnostic, Severity};
use crate::text::{nearest, unknown};

/// A way in which a value does not fit the type that reads it.
#[derive(Debug)]
pub(super) struct Mismatch {
    pub(super) cause: Cause,
    /// The innermost value that the error passed through.
    pub(super) node: Option<NodeId>,
}

#[derive(Debug)]
pub(super) enum Cause {
    UnknownKey {
        key: String,
        known_keys: &'static [&'static str],
    },
    MissingKey(&'static str),
    UnknownWord {
        word: String,
        known_words: &'static [&'static str],
    },
    /// The `complaint` is the rest of a sentence that starts with the value's path.
    WrongValue {
        complaint: String,
        help: Option<String>,
    },
    /// A message of the type's own.
    Custom(String),
}

impl Mismatch {
    /// Pins the error on the value `id`, unless the error is already pinned on a value further in.
    pub(super) fn within(mut self, document: &Document, id: NodeId) -> Self {
        if self.node.is_some() {
            return self;
        }
        self.node = Some(id);
        // A tagged enum reads its table from a copy, so its errors surface at the table and not at the key.
        if let Cause::UnknownKey { key, .. } = &self.cause
            && let Some(value) = document.get(id, key)
            && document.health(value) != Health::Dropped
        {
            self.node = Some(value);
        }
        self
    }
}

impl Cause {
    /// The error for this fault at `id`, or nothing if the fault only follows from one already reported.
    pub(super) fn explain(self, document: &Document, id: NodeId) -> Option<Diagnostic> {
        let subject = subject_for(document, id);
        let error = |message: String| document.diagnose(id, Severity::Error, message);
        let fault = match self {
            Self::UnknownKey { key, known_keys } if document.key_of(id) == Some(&key) => {
                unknown_key(document, id, known_keys, Severity::Error)
            }
            Self::UnknownKey { key, known_keys } => {
                error(format!("{subject} has an {}", unknown("key", &excerpt(&key), known_keys)))
            }
            Self::MissingKey(key) if was_misspelt(document, id, key) => return None,
            Self::MissingKey(key) => error(format!("{subject} needs the key `{key}`")),
            Self::UnknownWord { word, known_words: [only] } => {
                error(format!("{subject} must be \"{only}\", not \"{}\"", excerpt(&word)))
            }
            Self::UnknownWord { word, known_words } => {
                let fault = error(format!("{subject} cannot be \"{}\"", excerpt(&word)));
                Diagnostic { help: suggest(&word, known_words), ..fault }
            }
            Self::WrongValue { complaint, help } => Diagnostic { help, ..error(format!("{subject} {complaint}")) },
            Self::Custom(_) if document.health(id) == Health::Damaged => return None,
            Self::Custom(message) if error_wording::is_untagged_mismatch(&message) => {
                error(format!("{subject} is in none of the forms that it may take"))
            }
            Self::Custom(message) => error(format!("{subject}: {message}")),
        };
        Some(fault)
    }
}

/// The diagnostic for the value `id`, whose key is none of `known_keys`.
pub(super) fn unknown_key(document: &Document, id: NodeId, known_keys: &[&str], severity: Severity) -> Diagnostic {
    let table = document.parent(id).map_or(ROOT, |&(table, _)| table);
    let key = excerpt(document.key_of(id).unwrap_or_default());
    let consequence = if severity == Severity::Warning { ", which is ignored" } else { "" };
    let message = format!("{} has an unknown key `{key}`{consequence}", subject_for(document, table));
    let fault = document.diagnose(id, severity, message).at(document.key_place(id));
    Diagnostic { help: suggest(&key, known_keys), ..fault }
}

/// What a message calls the value `id`.
fn subject_for(document: &Document, id: NodeId) -> String {
    if id == ROOT { "the file".to_owned() } else { format!("`{}`", document.path(id)) }
}

/// Whether `table` lacks `key` only because the key, or a misspelling of the key, was reported and dropped.
fn was_misspelt(document: &Document, table: NodeId, key: &str) -> bool {
    let mut dropped = document.entries(table).filter(|&(_, id)| document.health(id) == Health::Dropped);
    dropped.any(|(written, _)| nearest(written, [key]).is_some())
}

/// Usual spellings that are too far from the format's own for an edit distance to find.
const SYNONYMS: [(&str, &str); 6] = [
    ("xp", "exp"),
    ("atk", "attack"),
    ("def", "defence"),
    ("health", "hp"),
    ("poison", "venom"),
    ("chance", "chance_pct"),
];

fn suggest(written: &str, choices: &[&str]) -> Option<String> {
    for (usual, meant) in SYNONYMS {
        if written == usual && choices.contains(&meant) {
            return Some(format!("did you mean `{meant}`?"));
        }
    }
    match nearest(written, choices) {
        Some(meant) => Some(format!("did you mean `{meant}`?")),
        None if choices.is_empty() => None,
        None => Some(format!("use one of: {}", choices.join(", "))),
    }
}

fn describe_value(value: Unexpected<'_>) -> String {
    match value {
        Unexpected::Bool(flag) => format!("`{flag}`"),
        Unexpected::Signed(number) => number.to_string(),
        Unexpected::Unsigned(number) => number.to_string(),
        Unexpected::Float(number) => format!("{number:?}"),
        Unexpected::Str(text) => format!("the text \"{}\"", excerpt(text)),
        Unexpected::Seq => "a list".to_owned(),
        Unexpected::Map => "a table".to_owned(),
        Unexpected::UnitVariant => "text".to_owned(),
        other => other.to_string(),
    }
}

impl From<Cause> for Mismatch {
    fn from(cause: Cause) -> Self {
        Self { cause, node: None }
    }
}

impl de::Error for Mismatch {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Cause::Custom(message.to_string()).into()
    }

    fn invalid_type(unexpected: Unexpected<'_>, expected: &dyn Expected) -> Self {
        let expected = expected.to_string();
        let wanted = Wanted::of(&expected);
        let help = match unexpected {
            Unexpected::Str(text) if wanted.takes_a_number() && text.trim().parse::<f64>().is_ok() => {
                Some(format!("the number is quoted, which makes it text: write {}", excerpt(text.trim())))
            }
            Unexpected::Str(text @ ("true" | "false")) if wanted == Wanted::Boolean => {
                Some(format!("write {text} without the quotes"))
            }
            Unexpected::Map if wanted == Wanted::List => {
                Some("a list of tables takes double brackets in each header, as in `[[name]]`".to_owned())
            }
            Unexpected::Seq if wanted == Wanted::Table => {
                Some("a table takes braces, or single brackets in its header".to_owned())
            }
            _ if wanted == Wanted::List => Some("put square brackets around it".to_owned()),
            _ => None,
        };
        let complaint = format!("must be {}, not {}", wanted.words(), describe_value(unexpected));
        Cause::WrongValue { complaint, help }.into()
    }

    fn invalid_value(unexpected: Unexpected<'_>, expected: &dyn Expected) -> Self {
        let complaint = match (integer_bounds(&expected.to_string()), unexpected) {
            (Some((0, _)), Unexpected::Signed(..0)) => "cannot be negative".to_owned(),
            (Some((least, _)), Unexpected::Signed(..0)) => format!("is too small: nothing under {least} fits here"),
            (Some((_, greatest)), _) => format!("is too large: nothing over {greatest} fits here"),
            (None, _) => return Self::invalid_type(unexpected, expected),
        };
        Cause::WrongValue { complaint, help: None }.into()
    }

    fn invalid_length(length: usize, _: &dyn Expected) -> Self {
        Cause::Custom(format!("cannot be a list of {length}")).into()
    }

    fn unknown_variant(word: &str, words: &'static [&'static str]) -> Self {
        Cause::UnknownWord { word: word.to_owned(), known_words: words }.into()
    }

    fn unknown_field(key: &str, fields: &'static [&'static str]) -> Self {
        Cause::UnknownKey { key: key.to_owned(), known_keys: fields }.into()
    }

    fn missing_field(key: &'static str) -> Self {
        Cause::MissingKey(key).into()
    }
}

/// Serde requires this; users see [`Cause::explain`].
impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.cause)
    }
}

impl std::error::Error for Mismatch {}
