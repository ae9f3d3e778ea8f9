//! Reading a text file of bounded size, however an editor saved it.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::limits::{MAX_FILE_BYTES, MEBIBYTE};
use super::{Diagnostic, Place};

/// The error for a file that the system would not read. `shown` is what messages call the file.
pub(super) fn unreadable(shown: &str, error: &io::Error) -> Diagnostic {
    Diagnostic::error(match error.kind() {
        io::ErrorKind::NotFound => format!("`{shown}` does not exist"),
        _ => format!("cannot read `{shown}`: {error}"),
    })
}

/// Reads a UTF-8 file, or a UTF-16 one with a byte-order mark, as text with LF line ends.
pub(crate) fn read_text(path: &Path) -> Result<String, Diagnostic> {
    read_text_within(path, &path.display().to_string(), MAX_FILE_BYTES)
}

/// [`read_text`] with the caller's own size limit, in bytes, and name for the file.
pub(crate) fn read_text_within(path: &Path, shown: &str, limit: usize) -> Result<String, Diagnostic> {
    // Opening a named pipe would wait for a writer, so look first.
    let metadata = path.metadata().map_err(|error| unreadable(shown, &error))?;
    if !metadata.is_file() {
        let kind = if metadata.is_dir() { "a folder" } else { "a pipe, socket or device" };
        return Err(Diagnostic::error(format!("`{shown}` is {kind}, not a file")));
    }
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| unreadable(shown, &error))?;
    decode_text(&bytes, shown, limit)
}

/// `bytes` as text with LF line ends.
pub(crate) fn decode_text(bytes: &[u8], shown: &str, limit: usize) -> Result<String, Diagnostic> {
    if bytes.len() > limit {
        return Err(Diagnostic::error(format!("`{shown}` is over the limit of {} MiB for a file", limit / MEBIBYTE)));
    }
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    let text = text.replace("\r\n", "\n");
    // No text has three in a row, not even as UTF-16. Saving such a file as UTF-8 would destroy it.
    if text.contains("\0\0\0") {
        let fault = Diagnostic::error(format!("`{shown}` is binary data, with NUL bytes, and no text"));
        return Err(fault.help("give another file; a player's own save or memory card is read by `import save`"));
    }
    let (offset, cause) = if let Some(offset) = text.find('\0') {
        (offset, "a NUL byte, so it is binary data or UTF-16 with no byte-order mark".to_owned())
    } else if is_malformed && let Some(offset) = text.find(char::REPLACEMENT_CHARACTER) {
        (offset, format!("bytes that are not valid {}", encoding.name()))
    } else {
        return Ok(text);
    };
    let fault = Diagnostic::error(format!("the file holds {cause}")).help("save it as UTF-8");
    Err(fault.at(Place::from_span(shown, &text, offset..offset)))
}
