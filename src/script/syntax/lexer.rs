//! Splits Luau source into tokens. The lexer only finds where each token ends; Luau's compiler judges them.

use super::Position;

const KEYWORDS: [&str; 21] = [
    "and", "break", "do", "else", "elseif", "end", "false", "for", "function", "if", "in", "local", "nil", "not", "or",
    "repeat", "return", "then", "true", "until", "while",
];
/// The symbols of several characters. The first match wins, so `...` comes before `..`.
const LONG_SYMBOLS: [&str; 17] =
    ["...", "..=", "..", "//=", "//", "==", "~=", "<=", ">=", "+=", "-=", "*=", "/=", "%=", "^=", "->", "::"];
const BLANKS: [char; 6] = [' ', '\t', '\r', '\n', '\x0b', '\x0c'];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Name,
    Number,
    Text,
    /// A piece of an interpolated string that an expression follows.
    OpenTemplate,
    /// The last piece of an interpolated string, or the whole of one with no expression.
    ClosedTemplate,
    /// A keyword, punctuation or a stray character.
    Symbol,
    /// The end of the file.
    End,
}

#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub(super) text: &'a str,
    line: u32,
    column: u32,
}

impl<'a> Token<'a> {
    pub(super) fn position(&self) -> Position {
        Position { line: self.line as usize, column: Some(self.column as usize) }
    }

    /// The text between a string's quotes. `None` if the string has escapes, which the lexer does not decode.
    pub(super) fn literal(&self) -> Option<&'a str> {
        let quote_length = long_bracket_length(self.text).unwrap_or(1);
        let end = self.text.len().checked_sub(quote_length)?;
        let literal = self.text.get(quote_length..end)?;
        if literal.contains('\\') { None } else { Some(literal) }
    }
}

/// A cursor that stands on one token. Copy the cursor to look ahead.
#[derive(Clone, Copy)]
pub(super) struct Lexer<'a> {
    source: &'a str,
    pub(super) kind: Kind,
    pub(super) token: Token<'a>,
    /// The token's offset in bytes.
    pub(super) start: usize,
    /// The offset just past the previous token.
    pub(super) previous_end: usize,
}

impl<'a> Lexer<'a> {
    /// A cursor on the first token.
    pub(super) fn new(source: &'a str) -> Self {
        let empty_token = Token { text: "", line: 1, column: 1 };
        let before_first = Lexer { source, kind: Kind::End, token: empty_token, start: 0, previous_end: 0 };
        before_first.next()
    }

    /// The cursor on the following token.
    pub(super) fn next(mut self) -> Self {
        self.previous_end = self.start + self.token.text.len();
        let rest = skip_blanks_and_comments(&self.source[self.previous_end..]);
        let next_start = self.source.len() - rest.len();
        for character in self.source[self.start..next_start].chars() {
            if character == '\n' {
                self.token.line = self.token.line.saturating_add(1);
                self.token.column = 1;
            } else {
                self.token.column = self.token.column.saturating_add(1);
            }
        }
        self.start = next_start;
        self.read_token(scan_token)
    }

    /// The last byte of the previous token.
    pub(super) fn previous_byte(&self) -> Option<u8> {
        self.source.as_bytes()[..self.previous_end].last().copied()
    }

    /// Rereads the `}` under the cursor as the start of the next piece of an interpolated string.
    pub(super) fn resume_template(self) -> Self {
        self.read_token(scan_template)
    }

    fn read_token(mut self, scan: fn(&str) -> (Kind, usize)) -> Self {
        let rest = &self.source[self.start..];
        let (kind, length) = scan(rest);
        self.kind = kind;
        self.token.text = &rest[..length];
        self
    }
}

/// `text` from its first token on.
fn skip_blanks_and_comments(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches(BLANKS);
        let Some(comment) = text.strip_prefix("--") else { return text };
        let comment_length = match long_string_length(comment) {
            Some(length) => length,
            None => comment.find(['\r', '\n']).unwrap_or(comment.len()),
        };
        text = &comment[comment_length..];
    }
}

/// The kind and length of the token that `text` starts with.
fn scan_token(text: &str) -> (Kind, usize) {
    match text.as_bytes() {
        [] => (Kind::End, 0),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Kind::Number, number_length(text)),
        [first, ..] if is_word_byte(*first) => {
            let word = &text[..end_of_run(text, 0, is_word_byte)];
            let kind = if KEYWORDS.contains(&word) { Kind::Symbol } else { Kind::Name };
            (kind, word.len())
        }
        [quote @ (b'"' | b'\''), ..] => (Kind::Text, quoted_length(text, &[*quote])),
        [b'`', ..] => scan_template(text),
        [b'[', ..] => match long_string_length(text) {
            Some(length) => (Kind::Text, length),
            None => (Kind::Symbol, 1),
        },
        _ => match LONG_SYMBOLS.iter().find(|symbol| text.starts_with(**symbol)) {
            Some(symbol) => (Kind::Symbol, symbol.len()),
            None => (Kind::Symbol, text.ceil_char_boundary(1)),
        },
    }
}

/// The kind and length of the piece of an interpolated string that `text` starts with.
fn scan_template(text: &str) -> (Kind, usize) {
    let length = quoted_length(text, b"`{");
    let kind = if text[..length].ends_with('{') { Kind::OpenTemplate } else { Kind::ClosedTemplate };
    (kind, length)
}

/// The length of the number that `text` starts with. Like Luau, this takes in any letters that follow the digits.
fn number_length(text: &str) -> usize {
    let mut length = end_of_run(text, 0, |byte| byte.is_ascii_digit() || byte == b'.' || byte == b'_');
    let has_signed_exponent = matches!(text.as_bytes()[length..], [b'e' | b'E', b'+' | b'-', ..]);
    if has_signed_exponent {
        length += 2;
    }
    end_of_run(text, length, is_word_byte)
}

/// The length of a string, or of a piece of one, that runs to the first unescaped byte among `terminators`.
fn quoted_length(text: &str, terminators: &[u8]) -> usize {
    let mut offset = 1;
    loop {
        match text.as_bytes().get(offset..).unwrap_or_default() {
            [] => return text.len(),
            // The brace of `\u{1F525}` does not open an expression.
            [b'\\', b'u', b'{', ..] => offset += 3,
            [b'\\', ..] => offset += 2,
            [byte, ..] if terminators.contains(byte) => return offset + 1,
            _ => offset += 1,
        }
    }
}

/// The length of the `[[` or `[==[` that `text` starts with.
fn long_bracket_length(text: &str) -> Option<usize> {
    let rest = text.strip_prefix('[')?.trim_start_matches('=').strip_prefix('[')?;
    Some(text.len() - rest.len())
}

/// The length of the `[[long string]]` that `text` starts with. An unclosed one runs to the end of `text`.
fn long_string_length(text: &str) -> Option<usize> {
    let bracket_length = long_bracket_length(text)?;
    let closing_bracket = text[..bracket_length].replace('[', "]");
    match text[bracket_length..].find(&closing_bracket) {
        Some(content_length) => Some(content_length + 2 * bracket_length),
        None => Some(text.len()),
    }
}

/// The offset of the first byte, from `start` on, that `belongs` rejects.
fn end_of_run(text: &str, start: usize, belongs: impl Fn(u8) -> bool) -> usize {
    let run = text.as_bytes()[start..].iter().take_while(|byte| belongs(**byte));
    start + run.count()
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}
