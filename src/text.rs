//! Wording shared by every layer's messages.
//!
//! ```text
//! unknown("monster", "ogr", ["imp", "ogre"])    unknown monster `ogr`; did you mean `ogre`?
//! counted(2, "error")                           2 errors
//! ```

use std::borrow::Cow;

/// How many choices a message lists when none is close to what was written.
const LISTED_CHOICES: usize = 12;
/// Comparing names costs the product of their lengths, and nothing real is this long.
const LONGEST_NAME: usize = 64;

/// The candidate that `written` most likely meant.
pub(crate) fn nearest<S: AsRef<str>>(written: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    if written.len() > LONGEST_NAME {
        return None;
    }
    let written = written.to_lowercase();
    let tolerance = (written.chars().count() / 3).max(1);
    candidates
        .into_iter()
        .filter(|candidate| candidate.as_ref().len() <= LONGEST_NAME)
        .map(|candidate| (strsim::osa_distance(&written, &candidate.as_ref().to_lowercase()), candidate))
        .filter(|(distance, _)| *distance <= tolerance)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}

/// A name that does not find exactly one thing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Unknown {
    pub(crate) message: String,
    pub(crate) kind: UnknownKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum UnknownKind {
    /// Nothing has that name or one close to it.
    NoMatch,
    /// The message suggests a close name.
    NearMatch,
    /// Several things have that name, and the message lists them.
    Ambiguous,
}

impl Unknown {
    /// "unknown `noun` `written`", with the nearest real name or else a short list of them.
    pub(crate) fn new<S: AsRef<str>>(noun: &str, written: &str, candidates: impl IntoIterator<Item = S>) -> Self {
        let candidates: Vec<S> = candidates.into_iter().collect();
        let names: Vec<&str> = candidates.iter().map(AsRef::as_ref).collect();
        let (kind, advice) = match nearest(written, &names) {
            Some(name) => (UnknownKind::NearMatch, format!("; did you mean `{name}`?")),
            None if (1..=LISTED_CHOICES).contains(&names.len()) => {
                (UnknownKind::NoMatch, format!("; use one of: {}", names.join(", ")))
            }
            None => (UnknownKind::NoMatch, String::new()),
        };
        Unknown { message: format!("unknown {noun} `{written}`{advice}"), kind }
    }

    pub(crate) fn has_near_name(&self) -> bool {
        self.kind == UnknownKind::NearMatch
    }

    pub(crate) fn is_ambiguous(&self) -> bool {
        self.kind == UnknownKind::Ambiguous
    }
}

impl From<Unknown> for String {
    fn from(unknown: Unknown) -> String {
        unknown.message
    }
}

impl std::fmt::Display for Unknown {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.message)
    }
}

/// The message of [`Unknown::new`].
pub(crate) fn unknown<S: AsRef<str>>(noun: &str, written: &str, candidates: impl IntoIterator<Item = S>) -> String {
    Unknown::new(noun, written, candidates).message
}

/// `text` with its control characters spelt out, so that a terminal shows them instead of obeying them.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(controls_terminal) {
        return Cow::Borrowed(text);
    }
    let mut escaped = String::new();
    for character in text.chars() {
        if controls_terminal(character) {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    Cow::Owned(escaped)
}

/// Whether a terminal would obey `character`. A newline and a tab are harmless.
pub(crate) fn controls_terminal(character: char) -> bool {
    let changes_text_direction = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    changes_text_direction || (character.is_control() && character != '\n' && character != '\t')
}

/// "1 error", "2 errors".
pub(crate) fn counted(count: impl std::fmt::Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// Such as `Fire, Ice or Bolt`, where `conjunction` is `or`.
pub(crate) fn listed<S: AsRef<str>>(words: impl IntoIterator<Item = S>, conjunction: &str) -> String {
    let mut words: Vec<String> = words.into_iter().map(|word| word.as_ref().to_owned()).collect();
    let last = words.pop().unwrap_or_default();
    if words.is_empty() { last } else { format!("{} {conjunction} {last}", words.join(", ")) }
}
