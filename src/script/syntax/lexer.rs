//! Splits Luau source into tokens. It finds where each ends, and leaves judging them to Luau's compiler.

use super::Position;

const KEYWORDS: [&str; 21] = [
    "and", "break", "do", "else", "elseif", "end", "false", "for", "function", "if", "in", "local", "nil", "not", "or",
    "repeat", "return", "then", "true", "until", "while",
];
/// The symbols of several characters, each before any that it starts with.
const LONG_SYMBOLS: [&str; 17] =
    ["...", "..=", "..", "//=", "//", "==", "~=", "<=", ">=", "+=", "-=", "*=", "/=", "%=", "^=", "->", "::"];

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

    /// What a string says, if it has no escapes.
    pub(super) fn literal(&self) -> Option<&'a str> {
        let quote = long_bracket(self.text).unwrap_or(1);
        self.text.get(quote..self.text.len().checked_sub(quote)?).filter(|literal| !literal.contains('\\'))
    }
}

/// A cursor that stands on one token. Copy it to look ahead.
#[derive(Clone, Copy)]
pub(super) struct Lexer<'a> {
    source: &'a str,
    pub(super) kind: Kind,
    pub(super) token: Token<'a>,
    /// The token's offset in bytes.
    pub(super) start: usize,
    /// The offset just past the token before.
    pub(super) last_end: usize,
}

/// The length of the `[[` or `[==[` that `text` starts with.
fn long_bracket(text: &str) -> Option<usize> {
    let rest = text.strip_prefix('[')?.trim_start_matches('=').strip_prefix('[')?;
    Some(text.len() - rest.len())
}

/// The length of the long string that `text` starts with.
fn long_string(text: &str) -> Option<usize> {
    let opening = long_bracket(text)?;
    let closing = text[..opening].replace('[', "]");
    Some(text[opening..].find(&closing).map_or(text.len(), |at| at + 2 * opening))
}

/// The offset of the first byte from `from` on that is not `wanted`.
fn run_end(text: &str, from: usize, wanted: impl Fn(u8) -> bool) -> usize {
    from + text.as_bytes()[from..].iter().take_while(|byte| wanted(**byte)).count()
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// The length of a string, or of a piece of one, that runs to the first of `ends` that is not escaped.
fn quoted(text: &str, ends: &[u8]) -> usize {
    let mut at = 1;
    loop {
        at += match text.as_bytes().get(at..).unwrap_or_default() {
            [] => return text.len(),
            [b'\\', b'u', b'{', ..] => 3,
            [b'\\', ..] => 2,
            [byte, ..] if ends.contains(byte) => return at + 1,
            _ => 1,
        };
    }
}

fn template(text: &str) -> (Kind, usize) {
    let length = quoted(text, b"`{");
    (if text[..length].ends_with('{') { Kind::OpenTemplate } else { Kind::ClosedTemplate }, length)
}

fn number(text: &str) -> usize {
    let digits = run_end(text, 0, |byte| byte.is_ascii_digit() || b"._".contains(&byte));
    let has_signed_exponent = matches!(text.as_bytes()[digits..], [b'e' | b'E', b'+' | b'-', ..]);
    run_end(text, if has_signed_exponent { digits + 2 } else { digits }, is_word)
}

/// The kind and length of the token that `text` starts with.
fn scan(text: &str) -> (Kind, usize) {
    match text.as_bytes() {
        [] => (Kind::End, 0),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Kind::Number, number(text)),
        [first, ..] if is_word(*first) => {
            let length = run_end(text, 0, is_word);
            (if KEYWORDS.contains(&&text[..length]) { Kind::Symbol } else { Kind::Name }, length)
        }
        [quote @ (b'"' | b'\''), ..] => (Kind::Text, quoted(text, &[*quote])),
        [b'`', ..] => template(text),
        [b'[', ..] => long_string(text).map_or((Kind::Symbol, 1), |length| (Kind::Text, length)),
        _ => {
            let long = LONG_SYMBOLS.iter().find(|symbol| text.starts_with(**symbol));
            (Kind::Symbol, long.map_or(text.ceil_char_boundary(1), |symbol| symbol.len()))
        }
    }
}

/// `text` from its first token on.
fn skip_blanks(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches([' ', '\t', '\r', '\n', '\x0b', '\x0c']);
        let Some(comment) = text.strip_prefix("--") else { return text };
        text = &comment[long_string(comment).or_else(|| comment.find(['\r', '\n'])).unwrap_or(comment.len())..];
    }
}

impl<'a> Lexer<'a> {
    pub(super) fn new(source: &'a str) -> Self {
        Lexer { source, kind: Kind::End, token: Token { text: "", line: 1, column: 1 }, start: 0, last_end: 0 }.next()
    }

    /// The cursor on the following token.
    pub(super) fn next(mut self) -> Self {
        self.last_end = self.start + self.token.text.len();
        let rest = skip_blanks(&self.source[self.last_end..]);
        let start = self.source.len() - rest.len();
        for passed in self.source[self.start..start].chars() {
            let Token { line, column, .. } = &mut self.token;
            (*line, *column) =
                if passed == '\n' { (line.saturating_add(1), 1) } else { (*line, column.saturating_add(1)) };
        }
        self.start = start;
        self.read(scan)
    }

    /// The end of the token before.
    pub(super) fn last_byte(&self) -> Option<u8> {
        self.source.as_bytes()[..self.last_end].last().copied()
    }

    /// Reads the `}` that it stands on as the start of the next piece of an interpolated string.
    pub(super) fn resume_template(self) -> Self {
        self.read(template)
    }

    fn read(mut self, scan: fn(&str) -> (Kind, usize)) -> Self {
        let rest = &self.source[self.start..];
        let (kind, length) = scan(rest);
        (self.kind, self.token.text) = (kind, &rest[..length]);
        self
    }
}
