//! Telling a file that is still as we wrote it from one that the user has edited.
//!
//! A sealed file's first line is a comment with a checksum of all the other lines:
//!
//! ```lua
//! -- Written by `bosswright solve`, which replaces this file only while it is unedited. Checksum: 9f2c41d07be35a68
//! policy "solved" { ... }
//! ```

use sha2::{Digest, Sha256};

use crate::pack::Diagnostic;

const BYTE_ORDER_MARK: char = '\u{feff}';
/// How much of the SHA-256 is kept. The checksum has to notice an edit, and need not resist a forger.
const CHECKSUM_BYTES: usize = 8;

/// How a kind of file writes a comment.
#[derive(Clone, Copy)]
pub(crate) enum CommentSyntax {
    Lua,
    Toml,
    Html,
}

/// A kind of file that the user may go on to edit, such as a solved policy.
#[derive(Clone, Copy)]
pub(crate) struct SealedKind {
    /// With its article, as in `a solved policy`.
    pub(crate) noun: &'static str,
    /// What the first line says wrote the file. No two kinds have the same writer.
    pub(crate) writer: &'static str,
    pub(crate) syntax: CommentSyntax,
}

impl SealedKind {
    /// `body`, after the line that holds its checksum.
    pub(super) fn seal(&self, body: &str) -> String {
        format!("{}\n{body}", self.first_line(body))
    }

    /// Refuses `text` unless it is empty, or is a file of this kind just as [`SealedKind::seal`] made it.
    pub(super) fn check_unedited(&self, text: &str, shown_path: &str) -> Result<(), Diagnostic> {
        let text = text.trim_start_matches(BYTE_ORDER_MARK);
        let (first_line, body) = text.split_once('\n').unwrap_or((text, ""));
        if text.is_empty() || first_line.trim_end_matches('\r') == self.first_line(body) {
            return Ok(());
        }
        let cause = if text.contains(&self.words_before_checksum()) {
            "has been edited since it was written".to_owned()
        } else {
            format!("exists, and has no checksum to show that it is {} that nobody has edited", self.noun)
        };
        let refusal = Diagnostic::error(format!("`{shown_path}` {cause}, so it was left alone"));
        Err(refusal.help("write to another name, or delete the file first if you do not need it"))
    }

    fn words_before_checksum(&self) -> String {
        format!("Written by {}, which replaces this file only while it is unedited. Checksum: ", self.writer)
    }

    fn first_line(&self, body: &str) -> String {
        let comment = self.words_before_checksum() + &checksum(body);
        match self.syntax {
            CommentSyntax::Lua => format!("-- {comment}"),
            CommentSyntax::Toml => format!("# {comment}"),
            CommentSyntax::Html => format!("<!-- {comment} -->"),
        }
    }
}

/// Editors and git change the style of line ends and add a final one unasked, so neither counts as an edit.
fn checksum(body: &str) -> String {
    let mut hasher = Sha256::new();
    for line in body.trim_end_matches(['\r', '\n']).lines() {
        hasher.update(line);
        hasher.update("\n");
    }
    hasher.finalize()[..CHECKSUM_BYTES].iter().map(|byte| format!("{byte:02x}")).collect()
}
