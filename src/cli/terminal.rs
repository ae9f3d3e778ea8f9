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
    /// What went wrong has been said.
    Reported,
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

pub(super) type Done = Result<(), Failure>;

/// Stdout, which drops what it is given once its reader has left. A command thus runs on to its true status.
struct Results {
    /// `None` once the pipe has closed.
    stream: Option<AutoStream<io::Stdout>>,
}

impl Results {
    fn while_open(&mut self, write: impl FnOnce(&mut AutoStream<io::Stdout>) -> io::Result<()>) -> io::Result<()> {
        match self.stream.as_mut().map_or(Ok(()), write) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => self.stream = None,
            written => written?,
        }
        Ok(())
    }
}

impl Write for Results {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.while_open(|stream| stream.write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.while_open(Write::flush)
    }
}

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

    /// Whether the reader of the results has left. Only work that has no end, or no verdict, should stop for that.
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
            match self.has_colour {
                true => write!(self.results, "{style}{}{style:#}", printable(text))?,
                false => self.results.write_all(printable(text).as_bytes())?,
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
        let escape = |c: char| {
            if printable(c.encode_utf8(&mut [0; 4])).len() == c.len_utf8() {
                c.to_string()
            } else {
                format!("\\u{:04x}", c as u32)
            }
        };
        Ok(writeln!(self.results, "{}", text.chars().map(escape).collect::<String>())?)
    }

    pub(super) fn flush(&mut self) -> Done {
        Ok(self.results.flush()?)
    }

    /// A line on stderr, after the results so far.
    pub(super) fn note(&mut self, text: impl Display) {
        self.aside(format_args!("{DIM}{}{DIM:#}", printable(&text.to_string())));
    }

    /// Says why nothing is happening.
    pub(super) fn note_wait(&mut self, file: &Path) {
        self.note(format_args!("note: waiting for another command to finish with {}", file.display()));
    }

    /// Claims a file that the command will write.
    pub(super) fn claim(&mut self, file: &Path, kind: FileKind) -> Result<Output, Diagnostic> {
        Output::claim(file, kind, || self.note_wait(file))
    }

    /// A diagnostic on stderr, after the results so far.
    pub(super) fn report(&mut self, diagnostic: &Diagnostic) {
        self.aside(format_args!("{}\n", diagnostic.render(true)));
    }

    /// Reports an error, without the warnings that came with it.
    pub(super) fn report_error(&mut self, error: &Error) {
        error
            .diagnostics
            .iter()
            .filter(|diagnostic| diagnostic.is_error())
            .for_each(|diagnostic| self.report(diagnostic));
    }

    fn aside(&mut self, text: std::fmt::Arguments) {
        // A failure to write results comes up again at the end, and there is nowhere to report one on stderr.
        _ = self.results.flush();
        _ = writeln!(AutoStream::auto(io::stderr()), "{text}");
    }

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
                if error.is_usage { EXIT_USAGE } else { EXIT_FAULT }.into()
            }
        }
    }
}
