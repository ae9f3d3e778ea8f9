//! Rules for the text that the game's menus draw.

use super::Cursor;
use crate::games::legaia::format::limits::MAX_NAME_LENGTH;
use crate::pack::{Diagnostic, Severity};

impl Cursor<'_> {
    /// Checks the `name` and the `description` of an entry.
    pub(super) fn check_labels(&self, name: &str, description: Option<&str>) {
        let name_at = self.key("name");
        name_at.check_not_blank(name);
        let length = name.chars().count();
        if length > MAX_NAME_LENGTH {
            name_at.error(format_args!("is {length} characters long"), format!("shorten it to {MAX_NAME_LENGTH}"));
        }
        for (at, text) in [(name_at, name), (self.key("description"), description.unwrap_or_default())] {
            if let Some(warning) = at.font_warning(text) {
                at.report(warning);
            }
        }
    }

    /// A warning about the first character of `text` that the game cannot draw.
    pub(super) fn font_warning(&self, text: &str) -> Option<Diagnostic> {
        let lacking = text.chars().find(|&character| !is_in_font(character))?;
        let warning = self.diagnose(Severity::Warning, format_args!("holds {lacking:?}, which the game's font lacks"));
        Some(warning.help("Bosswright plays it all the same; keep to ASCII for the game itself"))
    }
}

/// The font is ASCII, and the game turns typographic punctuation into its ASCII look-alike.
fn is_in_font(character: char) -> bool {
    matches!(character, ' '..='~' | '\n' | '‘' | '’' | '“' | '”' | '–' | '—' | '−' | '…' | '\u{a0}')
}
