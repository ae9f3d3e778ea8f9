//! Positions in users' files.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// How many bytes of a line a place keeps on each side of its column.
const CONTEXT_BYTES: usize = 240;
/// How many bytes lie between the running character counts of a [`Source`].
const BLOCK_BYTES: usize = 1024;

/// What stands for the file in the place of a value that a `--set` wrote.
const SET_FLAG: &str = "--set";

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
    /// The cell, if the place is in a sheet.
    pub(crate) cell: Option<Arc<Cell>>,
}

/// Where a value stands in a sheet. It displays as a spreadsheet names it, such as `D7`.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Cell {
    /// From 1. A cell that holds a line break makes the rows below it differ from their lines.
    pub(crate) row: usize,
    /// From 0.
    pub(crate) column: usize,
    /// Empty if the cell is under no heading.
    pub(crate) heading: String,
    /// The value's bytes in the file. An item of a list takes up only a part of its cell.
    pub(crate) bytes: Range<usize>,
}

impl Cell {
    /// Such as "cell D7, in the column `hp`".
    pub(super) fn label(&self) -> String {
        if self.heading.is_empty() {
            return format!("cell {self}");
        }
        format!("cell {self}, in the column `{}`", self.heading)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Columns run from A to Z, and then from AA.
        let mut letters = String::new();
        let mut remaining = self.column + 1;
        while remaining > 0 {
            letters.insert(0, char::from(b'A' + ((remaining - 1) % 26) as u8));
            remaining = (remaining - 1) / 26;
        }
        write!(f, "{letters}{}", self.row)
    }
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

    /// The place of the `--set` whose argument is `text`.
    pub(super) fn of_set(text: &str) -> Self {
        Self::from_line(SET_FLAG, text, 1, None)
    }

    /// Whether the place is in a `--set`, and so in no file.
    pub(crate) fn is_of_set(&self) -> bool {
        self.file == SET_FLAG
    }

    /// `file:line`, `file, cell D7`, or the `--set` that the place stands in.
    pub(crate) fn source(&self) -> String {
        if self.is_of_set() {
            format!("{SET_FLAG} {}", self.source_line)
        } else if let Some(cell) = &self.cell {
            format!("{}, cell {cell}", self.file)
        } else {
            format!("{}:{}", self.file, self.line)
        }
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
    /// The byte offset of each line.
    line_starts: Vec<usize>,
    /// How many characters come before each block of [`BLOCK_BYTES`].
    chars_before_block: Vec<usize>,
}

impl Source {
    pub(crate) fn new(file: &str, text: &str) -> Self {
        let mut line_starts = vec![0];
        line_starts.extend(text.match_indices('\n').map(|(offset, _)| offset + 1));
        let mut chars_before_block = vec![0];
        let mut chars_so_far = 0;
        for block in text.as_bytes().chunks(BLOCK_BYTES) {
            chars_so_far += count_chars(block);
            chars_before_block.push(chars_so_far);
        }
        Self { file: file.to_owned(), text: text.to_owned(), line_starts, chars_before_block }
    }

    /// The place of a byte span, cut at the end of its first line.
    pub(crate) fn span(&self, span: Range<usize>) -> Place {
        let start = self.text.floor_char_boundary(span.start);
        let line = self.line_starts.partition_point(|&offset| offset <= start);
        let line_bytes = self.bytes_of_line(line);
        let shown_start = self.text.floor_char_boundary(start.saturating_sub(CONTEXT_BYTES)).max(line_bytes.start);
        let shown_end = self.text.floor_char_boundary(start + CONTEXT_BYTES).min(line_bytes.end);
        let end = self.text.floor_char_boundary(span.end).clamp(start, shown_end);
        Place {
            file: self.file.clone(),
            line,
            column: self.chars_between(line_bytes.start, start) + 1,
            width: self.chars_between(start, end).max(1),
            source_line: self.text[shown_start..shown_end].to_owned(),
            clipped: self.chars_between(line_bytes.start, shown_start),
            cell: None,
        }
    }

    /// The place of a value in a sheet.
    pub(super) fn cell(&self, cell: &Arc<Cell>) -> Place {
        Place { cell: Some(cell.clone()), ..self.span(cell.bytes.clone()) }
    }

    /// The place of one column or, with no `column`, of the line's whole text. A position past the end stands for the end.
    pub(crate) fn line(&self, line: usize, column: Option<usize>) -> Place {
        let line_bytes = self.bytes_of_line(line.clamp(1, self.line_starts.len()));
        let text = &self.text[line_bytes.clone()];
        let Some(column) = column else {
            let start = line_bytes.end - text.trim_start().len();
            return self.span(start..start + text.trim().len());
        };
        let offset = text.char_indices().nth(column.saturating_sub(1)).map_or(text.len(), |(offset, _)| offset);
        self.span(line_bytes.start + offset..line_bytes.start + offset)
    }

    /// The bytes of `line`, counting from 1, without its newline.
    fn bytes_of_line(&self, line: usize) -> Range<usize> {
        let end = self.line_starts.get(line).map_or(self.text.len(), |next_start| next_start - 1);
        self.line_starts[line - 1]..end
    }

    fn chars_between(&self, from: usize, to: usize) -> usize {
        if to - from < BLOCK_BYTES {
            return count_chars(&self.text.as_bytes()[from..to]);
        }
        let before = |offset: usize| {
            let block = offset / BLOCK_BYTES;
            self.chars_before_block[block] + count_chars(&self.text.as_bytes()[block * BLOCK_BYTES..offset])
        };
        before(to) - before(from)
    }
}

/// Counts the bytes that start a UTF-8 character, so `bytes` may be cut anywhere.
fn count_chars(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte & 0xC0 != 0x80).count()
}
