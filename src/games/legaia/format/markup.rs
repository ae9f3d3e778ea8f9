//! The `{hh}` and `{hh:aa}` codes in dialog text.

use crate::games::legaia::rules::Who;

/// The code that stands for a party member's name.
const MEMBER_NAME: u8 = 0xC1;
const LONGEST_CODE: &str = "{hh:aa}";

/// Text as a player reads it, with each code replaced by what the code shows.
pub(super) struct Decoded<'a> {
    pub(super) text: String,
    /// The first brace or code that is not valid markup. Bad markup is kept in `text` as written.
    pub(super) malformed: Option<&'a str>,
}

pub(super) fn decode(markup: &str) -> Decoded<'_> {
    let mut decoded = Decoded { text: String::new(), malformed: None };
    let mut rest = markup;
    while let Some(start) = rest.find(['{', '}']) {
        decoded.text.push_str(&rest[..start]);
        rest = &rest[start..];
        // A brace that is not closed within the length of the longest code stands alone.
        let closing_brace = rest.bytes().take(LONGEST_CODE.len()).position(|byte| byte == b'}');
        let code_length = closing_brace.map_or(1, |position| position + 1);
        let (code, after) = rest.split_at(code_length);
        match text_of_code(code) {
            Some(text) => decoded.text.push_str(&text),
            None => {
                decoded.text.push_str(code);
                decoded.malformed.get_or_insert(code);
            }
        }
        rest = after;
    }
    decoded.text.push_str(rest);
    decoded
}

/// What `code`, with its braces, shows. `None` for bad markup.
fn text_of_code(code: &str) -> Option<String> {
    let inside = code.strip_prefix('{')?.strip_suffix('}')?;
    match inside.split_once(':') {
        Some((command, argument)) => text_of_command(hex_byte(command)?, hex_byte(argument)?),
        None => text_of_glyph(hex_byte(inside)?),
    }
}

fn text_of_glyph(glyph: u8) -> Option<String> {
    match glyph {
        ..0x20 => None,
        0x20..=0x7E => Some(char::from(glyph).to_string()),
        // A glyph that only the game's font has.
        _ => Some("?".to_owned()),
    }
}

fn text_of_command(command: u8, argument: u8) -> Option<String> {
    match command {
        MEMBER_NAME => Some(Who::ALL.get(usize::from(argument)).map_or("?".to_owned(), |member| member.title())),
        // The game's other commands are valid, and show no text here.
        0xC0..=0xCF | 0x5E | 0xFF => Some(String::new()),
        _ => None,
    }
}

/// Reads exactly two hex digits.
fn hex_byte(digits: &str) -> Option<u8> {
    if digits.len() != 2 || !digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
        return None;
    }
    u8::from_str_radix(digits, 16).ok()
}
