//! A position in a pack's TOML file. A rule moves a cursor to the value that it checks, and reports there:
//!
//! ```text
//! at.key("drop").key("chance_pct").check_range(loot.chance_pct, 0..=100);
//!
//! error: `monsters.ogre.drop.chance_pct` is 101, which is out of range
//! ```

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::RangeInclusive;

use super::boss_rules::Violation;
use super::document::{Document, Health, NodeId, ROOT};
use super::limits::ID_LENGTH;
use super::{Diagnostic, Place, Severity, Step};

/// `Context` is whatever else a game's rules need to reach from every position.
pub(crate) struct Cursor<'a, Context = ()> {
    pub(crate) context: &'a Context,
    found: &'a RefCell<Vec<Diagnostic>>,
    document: &'a Document,
    /// The value, or else its nearest written parent.
    id: NodeId,
    /// The steps from `id` that the author did not write.
    unwritten: Vec<Step>,
}

// A derived `Clone` would ask for `Context: Clone`.
impl<Context> Clone for Cursor<'_, Context> {
    fn clone(&self) -> Self {
        Self { unwritten: self.unwritten.clone(), ..*self }
    }
}

impl<'a, Context> Cursor<'a, Context> {
    /// The top of `document`, unless none of the document could be read. Diagnostics are added to `found`.
    pub(crate) fn root(
        document: &'a Document,
        context: &'a Context,
        found: &'a RefCell<Vec<Diagnostic>>,
    ) -> Option<Self> {
        if document.health(ROOT) == Health::Dropped {
            return None;
        }
        Some(Self { context, found, document, id: ROOT, unwritten: Vec::new() })
    }

    pub(crate) fn key(&self, key: &str) -> Self {
        self.step(Step::Key(key.to_owned()))
    }

    fn step(&self, step: Step) -> Self {
        let mut next = self.clone();
        match self.document.child(self.id, &step) {
            Some(child) if self.is_written() && !self.document.is_absent(child) => next.id = child,
            _ => next.unwritten.push(step),
        }
        next
    }

    /// Pairs each of `items`, which were read from the list at `key`, with its position.
    pub(crate) fn list_items<'v, T>(
        &self,
        key: &str,
        items: &'v [T],
    ) -> impl Iterator<Item = (Self, &'v T)> + use<'a, 'v, T, Context> {
        let list = self.key(key);
        items.iter().enumerate().map(move |(index, item)| (list.step(Step::Index(index)), item))
    }

    /// Checks how each key of the table `section` is spelt. Gives each entry's position, key and value.
    pub(crate) fn table_entries<'v, T>(
        &self,
        section: &str,
        entry_noun: &str,
        entries: &'v BTreeMap<String, T>,
    ) -> Vec<(Self, &'v str, &'v T)> {
        let table = self.key(section);
        let mut positioned = Vec::new();
        for (key, entry) in entries {
            let at = table.key(key);
            if !is_id(key, "_") {
                let help =
                    if key.contains(':') { "a definition takes no `pack:` prefix".to_owned() } else { id_rule("`_`") };
                let message = format!("`{}` is not a valid {entry_noun} key", at.path());
                self.report(Diagnostic::error(message).at(self.document.key_place(at.id)).help(help));
            }
            positioned.push((at, key.as_str(), entry));
        }
        positioned
    }

    pub(crate) fn is_written(&self) -> bool {
        self.unwritten.is_empty()
    }

    /// Whether all that the author wrote here was read. If not, a rule that relates the parts would raise false alarms.
    pub(crate) fn is_intact(&self) -> bool {
        self.document.health(self.id) == Health::Sound
    }

    pub(crate) fn path(&self) -> String {
        let mut path = self.document.path(self.id);
        for step in &self.unwritten {
            path = step.appended_to(path);
        }
        path
    }

    pub(crate) fn place(&self) -> Place {
        self.document.place(self.id)
    }

    /// Makes, but does not report, a diagnostic whose message is the path and then `complaint`.
    pub(crate) fn diagnose(&self, severity: Severity, complaint: impl Display) -> Diagnostic {
        self.document.diagnose(self.id, severity, format!("`{}` {complaint}", self.path()))
    }

    /// Says nothing about a value that was only partly read, since the reader has reported the real fault.
    pub(crate) fn report(&self, diagnostic: Diagnostic) {
        if self.is_intact() {
            self.found.borrow_mut().push(diagnostic);
        }
    }

    pub(crate) fn error(&self, complaint: impl Display, help: impl Into<String>) {
        self.report(self.diagnose(Severity::Error, complaint).help(help));
    }

    pub(crate) fn warn(&self, complaint: impl Display, help: impl Into<String>) {
        self.report(self.diagnose(Severity::Warning, complaint).help(help));
    }

    pub(crate) fn report_violation(&self, severity: Severity, violation: Violation) {
        self.report(self.diagnose(severity, violation.complaint).help(violation.help));
    }

    /// Reports an error that also points at the earlier value that this value clashes with.
    pub(crate) fn report_clash(&self, complaint: impl Display, help: &str, earlier: &Self) {
        let label = format!("it clashes with `{}`", earlier.path());
        self.report(self.diagnose(Severity::Error, complaint).help(help).also(earlier.place(), label));
    }

    /// Checks a number, if there is one.
    pub(crate) fn check_range<T: PartialOrd + Display>(&self, value: impl Into<Option<T>>, range: RangeInclusive<T>) {
        if let Some(value) = value.into()
            && !range.contains(&value)
        {
            let help = format!("use a number from {} to {}", range.start(), range.end());
            self.error(format_args!("is {value}, which is out of range"), help);
        }
    }

    /// Warns of a figure that is so high that it plays as `cap`.
    pub(crate) fn warn_if_clamped(&self, figure: u32, cap: u32) {
        if figure > cap {
            self.warn(format_args!("is {figure}, which is clamped to {cap}"), format!("use at most {cap}"));
        }
    }

    /// Checks the length of a list. `things` is what the message calls the list's items.
    pub(crate) fn check_count(&self, count: usize, things: &str, range: RangeInclusive<usize>) {
        if range.contains(&count) {
            return;
        }
        let help = match range.start() {
            0 => format!("list at most {}", range.end()),
            least => format!("list from {least} to {}", range.end()),
        };
        let amount = if count > *range.end() { "many" } else { "few" };
        self.error(format_args!("has too {amount} {things}: {count}"), help);
    }

    pub(crate) fn check_not_blank(&self, text: &str) {
        if text.trim().is_empty() {
            self.error("is blank", "write some text between the quotes");
        }
    }
}

/// Whether `text` is small letters, digits and `punctuation`, and starts with a letter or digit.
pub(super) fn is_id(text: &str, punctuation: &str) -> bool {
    let is_letter_or_digit = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    ID_LENGTH.contains(&text.len())
        && text.starts_with(is_letter_or_digit)
        && text.chars().all(|c| is_letter_or_digit(c) || punctuation.contains(c))
}

/// [`is_id`] in words.
pub(super) fn id_rule(punctuation: &str) -> String {
    format!("use up to {} small letters, digits, {punctuation}, starting with a letter or digit", ID_LENGTH.end())
}
