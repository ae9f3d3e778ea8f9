//! Giving an edited text back the comments and the line ends that the edit dropped.

use std::collections::BTreeMap;

use similar::{Algorithm, DiffOp, capture_diff_slices};
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// A file's text as loading sees it: with no byte-order mark, and with Unix line ends.
pub(super) fn as_loaded(text: &str) -> String {
    text.trim_start_matches(BYTE_ORDER_MARK).replace("\r\n", "\n")
}

fn lines_of(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

fn compare(old_lines: &[&str], new_lines: &[&str]) -> Vec<DiffOp> {
    capture_diff_slices(Algorithm::Myers, old_lines, new_lines)
}

/// `text` with the byte-order mark of `original`, and each line ended as it is there. A new line ends as the line
/// before it does. One file may have both endings: Excel ends a row with CRLF, but a line inside a cell with LF.
pub(super) fn in_style_of(original: &str, text: &str) -> String {
    let is_crlf: Vec<bool> = lines_of(original).iter().map(|line| line.ends_with("\r\n")).collect();
    let last_ended_line = original.matches('\n').count().saturating_sub(1);
    let loaded = as_loaded(original);
    let new_lines = lines_of(text);
    let mut styled = if original.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.to_owned() } else { String::new() };
    for operation in compare(&lines_of(&loaded), &new_lines) {
        let old_range = operation.old_range();
        for (offset, line) in new_lines[operation.new_range()].iter().enumerate() {
            let model = (old_range.start + offset).min(old_range.end.saturating_sub(1)).min(last_ended_line);
            if is_crlf.get(model) == Some(&true) {
                styled += &line.replace('\n', "\r\n");
            } else {
                styled += line;
            }
        }
    }
    styled
}

/// The comments of a TOML text, by the number of their line from 0.
fn comments_in(text: &str) -> BTreeMap<usize, &str> {
    let mut comments = BTreeMap::new();
    let mut line = 0;
    for token in Source::new(text).lex() {
        let written = text.get(token.span().start()..token.span().end()).unwrap_or_default();
        if token.kind() == TokenKind::Comment {
            comments.insert(line, written);
        }
        line += written.matches('\n').count();
    }
    comments
}

/// The TOML text `new`, with each comment of `old` that it lacks on a line of its own. Only the comments below the
/// header of a removed table go, with that table.
pub(super) fn with_comments_of(old: &str, new: &str) -> String {
    let old_lines = lines_of(old);
    let new_lines = lines_of(new);
    let old_comments = comments_in(old);
    let mut missing: Vec<&str> = old_comments.values().copied().collect();
    for kept in comments_in(new).into_values() {
        if let Some(index) = missing.iter().position(|comment| *comment == kept) {
            missing.swap_remove(index);
        }
    }

    let mut text = String::new();
    for operation in compare(&old_lines, &new_lines) {
        let is_dropped = !matches!(operation, DiffOp::Equal { .. });
        let mut rescued = String::new();
        for number in operation.old_range().take_while(|number| is_dropped && !old_lines[*number].starts_with('[')) {
            let comment = old_comments.get(&number);
            if let Some(index) = missing.iter().position(|missed| Some(missed) == comment) {
                rescued += missing.swap_remove(index);
                rescued.push('\n');
            } else if old_lines[number].trim().is_empty() && old_comments.range(number..).next().is_some() {
                rescued.push('\n');
            }
        }
        if !rescued.trim().is_empty() {
            text += &rescued;
        }
        text.extend(new_lines[operation.new_range()].iter().copied());
    }
    text
}
