//! A fault in something a user wrote: what is wrong, where, and what to do about it.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use serde::{Serialize, Serializer};

use super::place::Place;
use crate::text::{controls_terminal, printable};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Severity {
    /// Stops the file from loading.
    Error,
    Warning,
}

/// One error or warning. It displays with its position and source line.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Diagnostic {
    pub(crate) severity: Severity,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// Boxed, so that a `Result` that fails with a diagnostic stays small.
    pub(crate) place: Option<Box<Place>>,
    /// Other places that have a part in the fault, each with a label.
    pub(crate) also: Vec<(Place, String)>,
    /// For a script's fault, the author's calls that led to `place`, the innermost first.
    pub(crate) callers: Box<[Place]>,
    /// The diagnostic is a warning that a strict check reports as an error.
    pub(crate) is_error_when_strict: bool,
}

impl Diagnostic {
    pub(crate) fn new(severity: Severity, message: impl Into<String>) -> Self {
        Self {
            severity,
            message: message.into(),
            help: None,
            place: None,
            also: Vec::new(),
            callers: Box::default(),
            is_error_when_strict: false,
        }
    }

    pub(crate) fn error(message: impl Into<String>) -> Self {
        Self::new(Severity::Error, message)
    }

    pub(crate) fn warning(message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, message)
    }

    pub(crate) fn at(mut self, place: Place) -> Self {
        self.place = Some(Box::new(place));
        self
    }

    pub(crate) fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    pub(crate) fn also(mut self, place: Place, label: impl Into<String>) -> Self {
        self.also.push((place, label.into()));
        self
    }

    pub(crate) fn error_when_strict(self) -> Self {
        Self { is_error_when_strict: true, ..self }
    }

    /// The diagnostic with the severity that a strict check gives it.
    pub(crate) fn to_strict(&self) -> Diagnostic {
        let severity = if self.is_error_when_strict { Severity::Error } else { self.severity };
        Diagnostic { severity, ..self.clone() }
    }

    /// `false` for a warning.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The file that it is about, as the user named it.
    pub fn file(&self) -> Option<&str> {
        Some(&self.place.as_ref()?.file)
    }

    /// The line and the column in that file, from 1.
    pub fn position(&self) -> Option<(usize, usize)> {
        self.place.as_ref().map(|place| (place.line, place.column))
    }

    /// Puts diagnostics in reading order: by file, then line, then column.
    pub(crate) fn sort(diagnostics: &mut [Self]) {
        fn position(diagnostic: &Diagnostic) -> Option<(&str, usize, usize)> {
            diagnostic.place.as_ref().map(|place| (place.file.as_str(), place.line, place.column))
        }
        diagnostics.sort_by(|a, b| position(a).cmp(&position(b)));
    }

    /// The message, `file:line:column`, the source line and the help, with no newline at the end.
    pub(crate) fn render(&self, colour: bool) -> String {
        let level = if self.is_error() { Level::ERROR } else { Level::WARNING };
        let mut group = Group::with_title(level.primary_title(printable(&self.message)));
        if let Some(place) = &self.place {
            group = quote(group, place, AnnotationKind::Primary);
        }
        for caller in &self.callers {
            let call = format!("called from {}: {}", caller.source(), caller.source_line.trim());
            group = group.element(Level::NOTE.message(printable(&call).into_owned()));
        }
        let mut help_after_report = None;
        if let Some(help) = &self.help {
            if self.place.is_some() {
                group = group.element(Level::HELP.message(printable(help)));
            } else {
                // Inside the report, help with no source line above it would get a stray margin.
                help_after_report = Some(Group::with_title(Level::HELP.secondary_title(printable(help))));
            }
        }
        let mut report = vec![group];
        for (place, label) in &self.also {
            let note = Group::with_title(Level::NOTE.secondary_title(printable(label)));
            report.push(quote(note, place, AnnotationKind::Context));
        }

        let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
        let mut rendered = renderer.render(&report);
        if let Some(help) = help_after_report {
            rendered.push('\n');
            rendered += &renderer.render(&[help]);
        }
        rendered
    }
}

/// Adds the position and the underlined source line to `group`.
fn quote<'a>(group: Group<'a>, place: &'a Place, kind: AnnotationKind) -> Group<'a> {
    let file = printable(&place.file).replace('\n', "\\n");
    let origin = Origin::path(file.clone()).line(place.line).char_column(place.column);
    if place.source_line.is_empty() {
        return group.element(origin);
    }
    let (line, span) = underlined(place);
    let label = place.cell.as_ref().map(|cell| printable(&cell.label()).replace('\n', " "));
    let snippet = Snippet::source(line).line_start(place.line).annotation(kind.span(span).label(label));
    // A snippet works out its own column, which is right only if it holds the start of the line.
    if place.clipped == 0 { group.element(snippet.path(file)) } else { group.element(origin).element(snippet) }
}

/// The source line with one visible character for each control code, and the bytes of that line to underline.
fn underlined(place: &Place) -> (String, Range<usize>) {
    let visible = |c: char| if controls_terminal(c) || c == '\n' { char::REPLACEMENT_CHARACTER } else { c };
    let line: String = place.source_line.chars().map(visible).collect();
    let byte_offset = |chars: usize| line.char_indices().nth(chars).map_or(line.len(), |(offset, _)| offset);
    let chars_before = place.column.saturating_sub(place.clipped).saturating_sub(1);
    let span = byte_offset(chars_before)..byte_offset(chars_before.saturating_add(place.width));
    (line, span)
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

impl std::error::Error for Diagnostic {}

impl From<Diagnostic> for Vec<Diagnostic> {
    fn from(diagnostic: Diagnostic) -> Self {
        vec![diagnostic]
    }
}

impl Serialize for Diagnostic {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let place = self.place.as_deref();
        let mut fields = serde_json::json!({
            "severity": self.severity,
            "file": place.map(|place| &place.file),
            "line": place.map(|place| place.line),
            "column": place.map(|place| place.column),
            "message": self.message,
            "help": self.help,
        });
        if let Some(cell) = place.and_then(|place| place.cell.as_ref()) {
            fields["cell"] = cell.to_string().into();
        }
        if !self.callers.is_empty() {
            let describe = |caller: &Place| serde_json::json!({ "file": caller.file, "line": caller.line });
            fields["called_from"] = self.callers.iter().map(describe).collect();
        }
        fields.serialize(serializer)
    }
}
