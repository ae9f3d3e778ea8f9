//! Positions in users' files.

use std::fmt;
use std::ops::Range;

/// How many bytes of a line a place keeps on each side of its column.
const REACH: usize = 240;
/// How many bytes lie between the running character counts of a [`Source`].
const BLOCK: usize = 1024;

/// A stretch of one line. Lines and columns count from 1, columns and widths in characters.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Place {
    pub(crate) file: String,
    pub(crate) line: usize,
    pub(crate) column: usize,
    pub(crate) width: usize,
    /// The line, or the part of a very long one that surrounds the column.
    pub(crate) source_line: String,
    /// How many characters were cut from the start of `source_line`.
    pub(crate) clipped: usize,
}

impl Place {
    /// The place of a byte span. This reads all of `text`: for many places in one file, keep a [`Source`].
    pub(crate) fn from_span(file: &str, text: &str, span: Range<usize>) -> Self {
        Source::new(file, text).span(span)
    }

    /// The place of a line or of a column in it. For many places in one file, keep a [`Source`].
    pub(crate) fn from_line(file: &str, text: &str, line: usize, column: Option<usize>) -> Self {
        Source::new(file, text).line(line, column)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// A file's text, indexed so that the cost of a place does not grow with the file.
#[derive(Debug, Clone)]
pub(crate) struct Source {
    file: String,
    text: String,
    line_starts: Vec<usize>,
    chars_before_block: Vec<usize>,
}

impl Source {
    pub(crate) fn new(file: &str, text: &str) -> Self {
        let line_starts = std::iter::once(0).chain(text.match_indices('\n').map(|(offset, _)| offset + 1)).collect();
        let totals = text.as_bytes().chunks(BLOCK).scan(0, |total, block| {
            *total += count_chars(block);
            Some(*total)
        });
        let chars_before_block = std::iter::once(0).chain(totals).collect();
        Self { file: file.to_owned(), text: text.to_owned(), line_starts, chars_before_block }
    }

    /// The place of a byte span, cut at the end of its first line.
    pub(crate) fn span(&self, span: Range<usize>) -> Place {
        let start = self.text.floor_char_boundary(span.start);
        let line = self.line_starts.partition_point(|&offset| offset <= start);
        let whole = self.bytes_of_line(line);
        let from = self.text.floor_char_boundary(start.saturating_sub(REACH)).max(whole.start);
        let to = self.text.floor_char_boundary(start + REACH).min(whole.end);
        let end = self.text.floor_char_boundary(span.end).clamp(start, to);
        Place {
            file: self.file.clone(),
            line,
            column: self.chars_between(whole.start, start) + 1,
            width: self.chars_between(start, end).max(1),
            source_line: self.text[from..to].to_owned(),
            clipped: self.chars_between(whole.start, from),
        }
    }

    /// The place of one column, or without one of the line's text. A position past the end stands for the end.
    pub(crate) fn line(&self, line: usize, column: Option<usize>) -> Place {
        let whole = self.bytes_of_line(line.clamp(1, self.line_starts.len()));
        let text = &self.text[whole.clone()];
        let Some(column) = column else {
            let start = whole.end - text.trim_start().len();
            return self.span(start..start + text.trim().len());
        };
        let offset = text.char_indices().nth(column.saturating_sub(1)).map_or(text.len(), |(offset, _)| offset);
        self.span(whole.start + offset..whole.start + offset)
    }

    fn bytes_of_line(&self, line: usize) -> Range<usize> {
        self.line_starts[line - 1]..self.line_starts.get(line).map_or(self.text.len(), |next| next - 1)
    }

    fn chars_between(&self, from: usize, to: usize) -> usize {
        let before = |offset: usize| {
            let block = offset / BLOCK;
            self.chars_before_block[block] + count_chars(&self.text.as_bytes()[block * BLOCK..offset])
        };
        before(to) - before(from)
    }
}

/// Counts the bytes that start a UTF-8 character, so `bytes` may be cut anywhere.
fn count_chars(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte & 0xC0 != 0x80).count()
}
