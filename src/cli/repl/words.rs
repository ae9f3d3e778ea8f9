//! Taking a command's arguments apart.

use std::path::PathBuf;
use std::str::FromStr;

use crate::engine::Error;

pub(super) fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim()))
}

pub(super) fn last_word(text: &str) -> (&str, &str) {
    text.rsplit_once(char::is_whitespace).map_or(("", text), |(rest, word)| (rest.trim(), word))
}

pub(super) fn unquoted(text: &str) -> &str {
    ['"', '\''].iter().find_map(|quote| text.strip_prefix(*quote)?.strip_suffix(*quote)).unwrap_or(text)
}

pub(super) fn number<T: FromStr>(text: &str) -> Result<T, Error> {
    let found = if text.is_empty() { String::new() } else { format!(", not `{text}`") };
    text.parse().map_err(|_| Error::usage(format!("expected a whole number{found}")))
}

/// The number that was typed, if anything was.
pub(super) fn optional<T: FromStr>(text: &str) -> Result<Option<T>, Error> {
    if text.is_empty() { Ok(None) } else { number(text).map(Some) }
}

pub(super) fn file(text: &str) -> Result<PathBuf, Error> {
    let name = unquoted(text);
    if name.is_empty() {
        return Err(Error::usage("name a file"));
    }
    if let Some(below_home) = name.strip_prefix("~/")
        && let Some(home) = std::env::home_dir()
    {
        return Ok(home.join(below_home));
    }
    Ok(name.into())
}
