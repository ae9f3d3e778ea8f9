//! The one way that a file is written: atomically, by one command at a time, and never over the user's work.
//!
//! ```text
//! let output = Output::claim(path, kind, on_wait)?;  // checks the path, and locks .bosswright-NAME.tmp
//! let text = play_many_fights();
//! output.write(&text)?;                              // checks the path again, fills that file, and renames it
//! ```

mod folder;
mod seal;
mod temporary;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

pub(crate) use self::seal::{CommentSyntax, SealedKind};
use self::temporary::TemporaryFile;
use crate::pack::limits::MEBIBYTE;
use crate::pack::{Diagnostic, bundle, read_text_within};

/// As many links as Linux follows.
const MAX_LINKS: usize = 40;
/// No text file that we write is larger.
pub(crate) const MAX_OUTPUT_BYTES: usize = 128 * MEBIBYTE;

/// A kind of file that people do not edit, such as a replay. Any file of the kind may replace another.
#[derive(Clone, Copy)]
pub(crate) struct FileKind {
    /// With its article, as in `a replay`.
    pub(crate) noun: &'static str,
    /// Whether a file with this text is of the kind, and so may be replaced.
    pub(crate) recognises: fn(&str) -> bool,
}

/// What an output will hold, which decides the files that it may replace.
#[derive(Clone, Copy)]
enum Content {
    Text(FileKind),
    SealedText(SealedKind),
    Bundle,
}

/// The right to write one file. Claim it before the work that fills the file, so that a bad path costs nothing.
pub(crate) struct Output {
    /// As the user gave it.
    path: PathBuf,
    content: Content,
    /// `None` for a pipe, a device or stdout, which is written directly.
    temporary: Option<TemporaryFile>,
}

impl Output {
    /// Makes sure that `path` can be written, and keeps other commands from writing it. `on_wait` runs if another
    /// command holds the file now.
    pub(crate) fn claim(path: &Path, kind: FileKind, on_wait: impl FnOnce()) -> Result<Output, Diagnostic> {
        Output::claim_for(path, Content::Text(kind), on_wait)
    }

    /// Claims a file that the user may edit afterwards. [`Output::write`] puts a checksum in its first line.
    pub(crate) fn claim_sealed(path: &Path, kind: SealedKind, on_wait: impl FnOnce()) -> Result<Output, Diagnostic> {
        Output::claim_for(path, Content::SealedText(kind), on_wait)
    }

    /// Claims a `.lxpack` bundle.
    pub(crate) fn claim_bundle(path: &Path, on_wait: impl FnOnce()) -> Result<Output, Diagnostic> {
        Output::claim_for(path, Content::Bundle, on_wait)
    }

    fn claim_for(path: &Path, content: Content, on_wait: impl FnOnce()) -> Result<Output, Diagnostic> {
        let mut output = Output { path: path.to_owned(), content, temporary: None };
        if !output.is_stream() {
            output.check_target()?;
            let temporary = TemporaryFile::lock(path, on_wait).map_err(|error| cannot_write(path, &error))?;
            output.temporary = Some(temporary);
        }
        Ok(output)
    }

    /// The path as the user gave it.
    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// The path that is written in the end, which differs from [`Output::path`] if that is a link.
    pub(crate) fn target(&self) -> PathBuf {
        follow_links(&self.path)
    }

    /// Whether `path` names this output's file. A command must not claim a file twice, or it would wait for itself.
    pub(crate) fn is_for(&self, path: &Path) -> bool {
        self.temporary.as_ref().is_some_and(|temporary| temporary.is_for(path))
    }

    /// Whether the output is a pipe, a device or stdout, and not a file that can be replaced.
    pub(crate) fn is_stream(&self) -> bool {
        let is_pipe_or_device = self.path.metadata().is_ok_and(|target| !target.is_file() && !target.is_dir());
        is_pipe_or_device || is_stdout(&self.path)
    }

    /// Gives the file this text. Returns whether an older file was replaced.
    pub(crate) fn write(self, text: &str) -> Result<bool, Diagnostic> {
        match self.content {
            Content::SealedText(kind) => self.write_bytes(kind.seal(text).as_bytes()),
            Content::Text(_) | Content::Bundle => self.write_bytes(text.as_bytes()),
        }
    }

    /// Gives the file exactly these bytes. Returns whether an older file was replaced.
    pub(crate) fn write_bytes(mut self, bytes: &[u8]) -> Result<bool, Diagnostic> {
        let Some(mut temporary) = self.temporary.take() else {
            write_to_stream(&self.path, bytes).map_err(|error| cannot_write(&self.path, &error))?;
            return Ok(false);
        };
        // The user may have made or edited the file since the claim.
        let replaces_a_file = self.check_target()?;
        temporary.replace(&self.target(), bytes).map_err(|error| cannot_write(&self.path, &error))?;
        Ok(replaces_a_file)
    }

    /// Returns whether there is a file to replace. A file that must stay is an error.
    fn check_target(&self) -> Result<bool, Diagnostic> {
        let refusal = |cause: &str| cannot_write(&self.path, &io::Error::other(cause));
        let metadata = match self.path.metadata() {
            Ok(metadata) => metadata,
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(cannot_write(&self.path, &error)),
            Err(_) if ends_in_file_name(&self.path) => return Ok(false),
            Err(_) => return Err(refusal("it names no file")),
        };
        let is_empty_file = metadata.is_file() && metadata.len() == 0;
        if !is_empty_file {
            self.check_content()?;
        }
        if metadata.permissions().readonly() {
            return Err(refusal("it is read-only"));
        }
        Ok(true)
    }

    /// Refuses an existing file unless what it holds may be replaced.
    fn check_content(&self) -> Result<(), Diagnostic> {
        let shown_path = self.path.display().to_string();
        let read_text = || read_text_within(&self.path, &shown_path, MAX_OUTPUT_BYTES).ok();
        let other_kind = |noun: &str| {
            Diagnostic::error(format!("`{shown_path}` exists and is not {noun}, so it was left alone"))
                .help("write to another name")
        };
        match self.content {
            Content::Text(kind) => match read_text() {
                Some(text) if text.is_empty() || (kind.recognises)(&text) => Ok(()),
                _ => Err(other_kind(kind.noun)),
            },
            Content::SealedText(kind) => match read_text() {
                Some(text) => kind.check_unedited(&text, &shown_path),
                None => Err(other_kind(kind.noun)),
            },
            Content::Bundle if bundle::has_magic(&self.path) => Ok(()),
            Content::Bundle => Err(other_kind("a bundle")),
        }
    }
}

/// The file that `path` leads to, which need not exist yet.
fn follow_links(path: &Path) -> PathBuf {
    let mut target = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(link_text) = fs::read_link(&target) else { break };
        let Some(folder) = target.parent() else { break };
        target = folder.join(link_text);
    }
    target
}

/// `Path::file_name` alone cannot tell, since it passes over a final `/` or `/.`.
fn ends_in_file_name(path: &Path) -> bool {
    path.file_name().is_some_and(|name| path.to_string_lossy().ends_with(&*name.to_string_lossy()))
}

/// Whether `path` is the file that stdout is sent to. A rename would take that file from under the results.
fn is_stdout(path: &Path) -> bool {
    if !path.is_file() {
        return false;
    }
    match (Handle::stdout(), Handle::from_path(path)) {
        (Ok(stdout), Ok(file)) => file == stdout,
        _ => false,
    }
}

fn write_to_stream(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if is_stdout(path) { io::stdout().write_all(bytes) } else { fs::write(path, bytes) }
}

fn cannot_write(path: &Path, error: &io::Error) -> Diagnostic {
    let cause = match error.kind() {
        io::ErrorKind::NotFound => "its folder does not exist".to_owned(),
        _ => error.to_string(),
    };
    Diagnostic::error(format!("cannot write `{}`: {cause}", path.display()))
}
