//! Tests of what every game shares, and helpers for the tests of a game's own format.

mod folders;
mod rendering;

use super::Diagnostic;

pub(crate) fn rendered(found: &[Diagnostic]) -> String {
    found.iter().map(|diagnostic| format!("{diagnostic}\n")).collect()
}

/// The one diagnostic of `found`, which must say `words` in its message or its help.
#[track_caller]
pub(crate) fn sole<'a>(found: &'a [Diagnostic], words: &str) -> &'a Diagnostic {
    let [only] = found else { panic!("wanted one diagnostic saying {words:?}, found:\n{}", rendered(found)) };
    let said = format!("{} / {}", only.message, only.help.as_deref().unwrap_or_default());
    assert!(said.contains(words), "wanted {words:?} in:\n{only}");
    only
}

pub(crate) fn line(diagnostic: &Diagnostic) -> usize {
    diagnostic.place.as_ref().unwrap().line
}
