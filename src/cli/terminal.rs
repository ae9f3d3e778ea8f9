//! Writing results and messages. Nothing reaches the terminal as a control code but our own colours.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::ExitCode;

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};

use crate::engine::{Error, FileKind, Output};
use crate::pack::Diagnostic;
use crate::text::printable;

pub(super) const PLAIN: Style = Style::new();
pub(super) const BOLD: Style = Style::new().bold();
pub(super) const DIM: Style = Style::new().dimmed();
pub(super) const RED: Style = AnsiColor::Red.on_default();
pub(super) const GREEN: Style = AnsiColor::Green.on_default();
pub(super) const YELLOW: Style = AnsiColor::Yellow.on_default();

const EXIT_FAULT: u8 = 1;
const EXIT_USAGE: u8 = 2;

/// Why a command did not succeed.
pub(super) enum Failure {
    Error(Error),
    /// The command has already printed what went wrong.
    Reported,
    /// Stdout could not be written.
    Output(io::Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Failure::Error(error)
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Failure::Error(diagnostic.into())
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Failure::Output(error)
    }
}

/// How a command ended.
pub(super) type Done = Result<(), Failure>;

/// Stdout. Once the pipe has closed, writes are dropped, so that a command runs on to its true exit status.
struct Results {
    /// `None` once the pipe has closed.
    stream: Option<AutoStream<io::Stdout>>,
}

impl Results {
    fn while_open(&mut self, write: impl FnOnce(&mut AutoStream<io::Stdout>) -> io::Result<()>) -> io::Result<()> {
        let Some(stream) = &mut self.stream else { return Ok(()) };
        match write(stream) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                self.stream = None;
                Ok(())
            }
            result => result,
        }
    }
}

impl Write for Results {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.while_open(|stream| stream.write_all(bytes))?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.while_open(Write::flush)
    }
}

/// Results go to stdout, and notes and diagnostics to stderr.
pub(super) struct Terminal {
    results: BufWriter<Results>,
    has_colour: bool,
}

impl Terminal {
    pub(super) fn new() -> Terminal {
        let has_colour = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        // Text is made printable before it is styled, so the stream has nothing to strip.
        let stream = if has_colour { AutoStream::auto(io::stdout()) } else { AutoStream::always_ansi(io::stdout()) };
        Terminal { results: BufWriter::new(Results { stream: Some(stream) }), has_colour }
    }

    /// Whether stdout's pipe has closed. A command whose exit status is a verdict should run on regardless.
    pub(super) fn is_closed(&self) -> bool {
        self.results.get_ref().stream.is_none()
    }

    /// One line of results.
    pub(super) fn line(&mut self, text: impl Display) -> Done {
        self.styled(PLAIN, text)
    }

    pub(super) fn styled(&mut self, style: Style, text: impl Display) -> Done {
        self.spans(&[(style, &text.to_string())])
    }

    /// One line of results in several styles.
    pub(super) fn spans(&mut self, spans: &[(Style, &str)]) -> Done {
        for (style, text) in spans {
            let text = printable(text);
            if self.has_colour {
                write!(self.results, "{style}{text}{style:#}")?;
            } else {
                self.results.write_all(text.as_bytes())?;
            }
        }
        Ok(writeln!(self.results)?)
    }

    /// One line of JSON. JSON lets a few control codes stand in a string, so they are escaped here.
    pub(super) fn json(&mut self, value: &impl serde::Serialize) -> Done {
        let text = serde_json::to_string(value).map_err(io::Error::other)?;
        if printable(&text) == text {
            return Ok(writeln!(self.results, "{text}")?);
        }
        Ok(writeln!(self.results, "{}", escape_control_codes(&text))?)
    }

    pub(super) fn flush(&mut self) -> Done {
        Ok(self.results.flush()?)
    }

    /// A line on stderr, after the results so far.
    pub(super) fn note(&mut self, text: impl Display) {
        self.write_to_stderr(format_args!("{DIM}{}{DIM:#}", printable(&text.to_string())));
    }

    /// Tells the user that the command is waiting for the lock on `file`.
    pub(super) fn note_wait(&mut self, file: &Path) {
        self.note(format_args!("note: waiting for another command to finish with {}", file.display()));
    }

    /// Claims a file that the command will write.
    pub(super) fn claim(&mut self, file: &Path, kind: FileKind) -> Result<Output, Diagnostic> {
        Output::claim(file, kind, || self.note_wait(file))
    }

    /// A diagnostic on stderr, after the results so far.
    pub(super) fn report(&mut self, diagnostic: &Diagnostic) {
        self.write_to_stderr(format_args!("{}\n", diagnostic.render(true)));
    }

    /// Reports an error, without the warnings that came with it.
    pub(super) fn report_error(&mut self, error: &Error) {
        for diagnostic in &error.diagnostics {
            if diagnostic.is_error() {
                self.report(diagnostic);
            }
        }
    }

    fn write_to_stderr(&mut self, text: std::fmt::Arguments) {
        // `finish` reports a failure of stdout. A failure of stderr has nowhere to be reported.
        _ = self.results.flush();
        _ = writeln!(AutoStream::auto(io::stderr()), "{text}");
    }

    /// Flushes the results, reports any failure, and gives the exit status.
    pub(super) fn finish(&mut self, done: Done) -> ExitCode {
        match done.and_then(|()| self.flush()) {
            Ok(()) => ExitCode::SUCCESS,
            Err(Failure::Output(error)) => {
                self.report(&Diagnostic::error(format!("cannot write the results: {error}")));
                EXIT_FAULT.into()
            }
            Err(Failure::Reported) => {
                _ = self.results.flush();
                EXIT_FAULT.into()
            }
            Err(Failure::Error(error)) => {
                self.report_error(&error);
                let status = if error.is_usage { EXIT_USAGE } else { EXIT_FAULT };
                status.into()
            }
        }
    }
}

/// `json` with a `\u` escape in place of each character that is not safe to print.
fn escape_control_codes(json: &str) -> String {
    let mut escaped = String::new();
    for character in json.chars() {
        let text = character.to_string();
        if printable(&text) == text {
            escaped.push(character);
        } else {
            escaped += &format!("\\u{:04x}", u32::from(character));
        }
    }
    escaped
}
