//! A position in a pack file, which the rules walk beside the values and report at.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::RangeInclusive;

use super::Checker;
use crate::pack::document::{Document, Health, NodeId, ROOT, excerpt};
use crate::pack::limits::{ID_LENGTH, MAX_NAME_LENGTH};
use crate::pack::schema::Kind;
use crate::pack::{Diagnostic, Pack, Place, Severity, Step, boss_rules};

#[derive(Clone)]
pub(super) struct At<'a> {
    pub(super) check: &'a Checker<'a>,
    document: &'a Document,
    /// The value, or else its nearest written parent.
    id: NodeId,
    /// The steps from `id` that the author did not write.
    unwritten: Vec<Step>,
}

impl<'a> At<'a> {
    /// The top of `file`, unless none of it could be read.
    pub(super) fn root(check: &'a Checker<'a>, file: &str) -> Option<Self> {
        let document = check.pack.documents.get(file).filter(|document| document.health(ROOT) != Health::Dropped)?;
        Some(Self { check, document, id: ROOT, unwritten: Vec::new() })
    }

    pub(super) fn pack(&self) -> &'a Pack {
        self.check.pack
    }

    pub(super) fn key(&self, key: &str) -> Self {
        self.step(Step::Key(key.to_owned()))
    }

    pub(super) fn index(&self, index: usize) -> Self {
        self.step(Step::Index(index))
    }

    fn step(&self, step: Step) -> Self {
        let mut next = self.clone();
        match self.document.child(self.id, &step) {
            Some(child) if self.is_written() && !self.document.is_absent(child) => next.id = child,
            _ => next.unwritten.push(step),
        }
        next
    }

    /// Each of `items` with its position, where they were read from the list at `key`.
    pub(super) fn each<'v, T>(
        &self,
        key: &str,
        items: &'v [T],
    ) -> impl Iterator<Item = (Self, &'v T)> + use<'a, 'v, T> {
        let list = self.key(key);
        items.iter().enumerate().map(move |(index, item)| (list.index(index), item))
    }

    /// Each entry of a top-level table with its position, after checking how its key is spelt.
    pub(super) fn entries<'v, T>(&self, kind: Kind, entries: &'v BTreeMap<String, T>) -> Vec<(Self, &'v str, &'v T)> {
        let table = self.key(kind.section());
        let with_position = |(key, entry): (&'v String, &'v T)| {
            let at = table.key(key);
            if !is_id(key, "_") {
                let help =
                    if key.contains(':') { "a definition takes no `pack:` prefix".to_owned() } else { id_rule("`_`") };
                let message = format!("`{}` is not a valid {} key", at.path(), kind.noun());
                self.push(Diagnostic::error(message).at(self.document.key_place(at.id)).help(help));
            }
            (at, key.as_str(), entry)
        };
        entries.iter().map(with_position).collect()
    }

    pub(super) fn is_written(&self) -> bool {
        self.unwritten.is_empty()
    }

    /// Whether all that the author wrote here was read. If not, a rule that relates its parts would raise false alarms.
    pub(super) fn is_intact(&self) -> bool {
        self.document.health(self.id) == Health::Sound
    }

    pub(super) fn path(&self) -> String {
        self.unwritten.iter().fold(self.document.path(self.id), |path, step| step.after(path))
    }

    pub(super) fn place(&self) -> Place {
        self.document.place(self.id)
    }

    /// A diagnostic here whose message is the path and then `complaint`.
    pub(super) fn diagnose(&self, severity: Severity, complaint: impl Display) -> Diagnostic {
        self.document.diagnose(self.id, severity, format!("`{}` {complaint}", self.path()))
    }

    pub(super) fn push(&self, diagnostic: Diagnostic) {
        if self.is_intact() {
            self.check.findings.borrow_mut().found.push(diagnostic);
        }
    }

    pub(super) fn error(&self, complaint: impl Display, help: impl Into<String>) {
        self.push(self.diagnose(Severity::Error, complaint).help(help));
    }

    pub(super) fn warn(&self, complaint: impl Display, help: impl Into<String>) {
        self.push(self.diagnose(Severity::Warning, complaint).help(help));
    }

    /// A warning of something that upstream refuses.
    pub(super) fn warn_of_refusal(&self, complaint: impl Display, help: impl Into<String>) {
        self.push(self.diagnose(Severity::Warning, complaint).help(help).refused_upstream());
    }

    /// Notes something harmless that upstream refuses.
    pub(super) fn tolerate(&self, complaint: impl Display, help: &str) {
        self.check.findings.borrow_mut().tolerated.push(self.diagnose(Severity::Error, complaint).help(help));
    }

    /// Warns of the entries of one draw that it cannot wholly reach.
    pub(super) fn weights(entries: impl Iterator<Item = (Self, u32)>) {
        for (broken, at) in boss_rules::unreached_weights(entries.map(|(at, weight)| (weight.into(), at))) {
            at.warn(broken.complaint, broken.help);
        }
    }

    /// An error that also points at the earlier value that this one clashes with.
    pub(super) fn clash(&self, complaint: impl Display, help: &str, earlier: &Self) {
        let label = format!("it clashes with `{}`", earlier.path());
        self.push(self.diagnose(Severity::Error, complaint).help(help).also(earlier.place(), label));
    }

    /// Checks a number, if there is one.
    pub(super) fn within<T: PartialOrd + Display>(&self, value: impl Into<Option<T>>, range: RangeInclusive<T>) {
        if let Some(value) = value.into().filter(|value| !range.contains(value)) {
            let help = format!("use a number from {} to {}", range.start(), range.end());
            self.error(format_args!("is {value}, which is out of range"), help);
        }
    }

    /// Warns of a figure that plays as `cap`.
    pub(super) fn capped(&self, figure: u32, cap: u32) {
        if figure > cap {
            self.warn(format_args!("is {figure}, which is clamped to {cap}"), format!("use at most {cap}"));
        }
    }

    /// Checks how many `things` are listed here.
    pub(super) fn counts(&self, count: usize, things: &str, range: RangeInclusive<usize>) {
        let help = match range.start() {
            _ if range.contains(&count) => return,
            0 => format!("list at most {}", range.end()),
            least => format!("list from {least} to {}", range.end()),
        };
        let amount = if count > *range.end() { "many" } else { "few" };
        self.error(format_args!("has too {amount} {things}: {count}"), help);
    }

    pub(super) fn not_blank(&self, text: &str) {
        if text.trim().is_empty() {
            self.error("is blank", "write some text between the quotes");
        }
    }

    /// Checks the `name` and `description` of an entry that the game's menus show.
    pub(super) fn labels(&self, name: &str, description: Option<&str>) {
        let at = self.key("name");
        at.not_blank(name);
        let length = name.chars().count();
        if length > MAX_NAME_LENGTH {
            at.error(format_args!("is {length} characters long"), format!("shorten it to {MAX_NAME_LENGTH}"));
        }
        for (at, text) in [(at, name), (self.key("description"), description.unwrap_or_default())] {
            at.outside_font(text).into_iter().for_each(|warning| at.push(warning));
        }
    }

    pub(super) fn outside_font(&self, text: &str) -> Option<Diagnostic> {
        // The game turns these into their ASCII look-alikes.
        let drawn = |c: char| matches!(c, ' '..='~' | '\n' | '‘' | '’' | '“' | '”' | '–' | '—' | '−' | '…' | '\u{a0}');
        let lacking = text.chars().find(|&c| !drawn(c))?;
        let warning = self.diagnose(Severity::Warning, format_args!("holds {lacking:?}, which the game's font lacks"));
        Some(warning.help("Bosswright plays it all the same; keep to ASCII for the game itself"))
    }

    pub(super) fn pack_id(&self, id: &str) {
        if !is_id(id, "_-") {
            self.error(format_args!("holds the malformed id \"{}\"", excerpt(id)), id_rule("`_` and `-`"));
        }
    }
}

fn is_id(text: &str, punctuation: &str) -> bool {
    let plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    ID_LENGTH.contains(&text.len())
        && text.starts_with(plain)
        && text.chars().all(|c| plain(c) || punctuation.contains(c))
}

fn id_rule(punctuation: &str) -> String {
    format!("use up to {} small letters, digits, {punctuation}, starting with a letter or digit", ID_LENGTH.end())
}
