//! Serde's errors, put into a modder's words.

use std::fmt;

use serde::de::{self, Expected, Unexpected};

use super::document::{Document, Health, NodeId, ROOT, excerpt};
use super::foreign::{self, Wanted, integer_bounds};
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
    UnknownKey(String, &'static [&'static str]),
    MissingKey(&'static str),
    UnknownWord(String, &'static [&'static str]),
    /// The rest of a sentence that starts with the value's path, and what to do.
    Unfit(String, Option<String>),
    /// A message of the type's own.
    Custom(String),
}

impl Mismatch {
    /// Pins the error on `id`, unless a value inside it already has it.
    pub(super) fn within(self, document: &Document, id: NodeId) -> Self {
        // A tagged enum reads its table from a copy, so its errors surface at the table and not at the key.
        let key = if let Cause::UnknownKey(key, _) = &self.cause { document.get(id, key) } else { None };
        let key = key.filter(|&key| document.health(key) != Health::Dropped);
        Self { node: self.node.or(key).or(Some(id)), ..self }
    }
}

impl Cause {
    /// The diagnostic for this fault at `id`, or nothing if it only follows from one already reported.
    pub(super) fn explain(self, document: &Document, id: NodeId, severity: Severity) -> Option<Diagnostic> {
        let name = |id| if id == ROOT { "the file".to_owned() } else { format!("`{}`", document.path(id)) };
        let subject = name(id);
        let say = |message: String| document.diagnose(id, severity, message);
        Some(match self {
            Self::UnknownKey(key, fields) => match document.parent(id) {
                Some((table, step)) if key.is_empty() || step.key() == Some(&key) => {
                    let key = excerpt(step.key().unwrap_or_default());
                    let fate = if severity == Severity::Warning { ", which is ignored" } else { "" };
                    let fault = say(format!("{} has an unknown key `{key}`{fate}", name(*table)));
                    Diagnostic { help: suggest(&key, fields), ..fault.at(document.key_place(id)) }
                }
                _ => say(format!("{subject} has an {}", unknown("key", &excerpt(&key), fields))),
            },
            Self::MissingKey(key) => {
                let mut dropped = document.entries(id).filter(|&(_, id)| document.health(id) == Health::Dropped);
                if dropped.any(|(written, _)| nearest(written, [key]).is_some()) {
                    return None;
                }
                say(format!("{subject} needs the key `{key}`"))
            }
            Self::UnknownWord(word, [only]) => say(format!("{subject} must be \"{only}\", not \"{}\"", excerpt(&word))),
            Self::UnknownWord(word, words) => {
                let fault = say(format!("{subject} cannot be \"{}\"", excerpt(&word)));
                Diagnostic { help: suggest(&word, words), ..fault }
            }
            Self::Unfit(complaint, help) => Diagnostic { help, ..say(format!("{subject} {complaint}")) },
            Self::Custom(_) if document.health(id) == Health::Damaged => return None,
            Self::Custom(message) if foreign::is_untagged_mismatch(&message) => {
                say(format!("{subject} is in none of the forms that it may take"))
            }
            Self::Custom(message) => say(format!("{subject}: {message}")),
        })
    }
}

fn suggest(written: &str, choices: &[&str]) -> Option<String> {
    // Usual spellings that are too far from the format's own for an edit distance to find.
    const SYNONYMS: [(&str, &str); 6] = [
        ("xp", "exp"),
        ("atk", "attack"),
        ("def", "defence"),
        ("health", "hp"),
        ("poison", "venom"),
        ("chance", "chance_pct"),
    ];
    let synonym = SYNONYMS.iter().find(|(usual, ours)| *usual == written && choices.contains(ours));
    match synonym.map(|(_, ours)| ours).or_else(|| nearest(written, choices)) {
        Some(choice) => Some(format!("did you mean `{choice}`?")),
        None => (!choices.is_empty()).then(|| format!("use one of: {}", choices.join(", "))),
    }
}

fn found(unexpected: Unexpected<'_>) -> String {
    match unexpected {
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
        Cause::Unfit(format!("must be {}, not {}", wanted.words(), found(unexpected)), help).into()
    }

    fn invalid_value(unexpected: Unexpected<'_>, expected: &dyn Expected) -> Self {
        let complaint = match (integer_bounds(&expected.to_string()), unexpected) {
            (Some((0, _)), Unexpected::Signed(..0)) => "cannot be negative".to_owned(),
            (Some((least, _)), Unexpected::Signed(..0)) => format!("is too small: nothing under {least} fits here"),
            (Some((_, greatest)), _) => format!("is too large: nothing over {greatest} fits here"),
            (None, _) => return Self::invalid_type(unexpected, expected),
        };
        Cause::Unfit(complaint, None).into()
    }

    fn invalid_length(length: usize, _: &dyn Expected) -> Self {
        Cause::Custom(format!("cannot be a list of {length}")).into()
    }

    fn unknown_variant(word: &str, words: &'static [&'static str]) -> Self {
        Cause::UnknownWord(word.to_owned(), words).into()
    }

    fn unknown_field(key: &str, fields: &'static [&'static str]) -> Self {
        Cause::UnknownKey(key.to_owned(), fields).into()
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
