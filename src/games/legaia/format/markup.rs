//! The `{hh}` and `{hh:aa}` codes in dialog text.

use crate::games::legaia::rules::Who;

/// The code that stands for a party member's name.
const MEMBER_NAME: u8 = 0xC1;

/// Text as a player reads it.
pub(super) struct Decoded<'a> {
    pub(super) text: String,
    /// The first brace or code that is not valid markup. It is kept in `text` as written.
    pub(super) malformed: Option<&'a str>,
}

pub(super) fn decode(markup: &str) -> Decoded<'_> {
    let mut decoded = Decoded { text: String::new(), malformed: None };
    let mut rest = markup;
    while let Some(start) = rest.find(['{', '}']) {
        decoded.text.push_str(&rest[..start]);
        rest = &rest[start..];
        let close = rest.bytes().take("{hh:aa}".len()).position(|byte| byte == b'}');
        let (code, after) = rest.split_at(close.map_or(1, |close| close + 1));
        match meaning(code) {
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

fn meaning(code: &str) -> Option<String> {
    let byte = |hex: &str| {
        let digits = hex.len() == 2 && hex.bytes().all(|digit| digit.is_ascii_hexdigit());
        u8::from_str_radix(hex, 16).ok().filter(|_| digits)
    };
    let inside = code.strip_prefix('{')?.strip_suffix('}')?;
    let Some((command, argument)) = inside.split_once(':') else {
        return match byte(inside)? {
            ..0x20 => None,
            ascii @ 0x20..=0x7E => Some(char::from(ascii).to_string()),
            // A glyph that only the game's font has.
            _ => Some("?".to_owned()),
        };
    };
    match (byte(command)?, byte(argument)?) {
        (MEMBER_NAME, member) => {
            Some(Who::ALL.get(usize::from(member)).map_or("?".to_owned(), |member| member.title()))
        }
        (0xC0..=0xCF | 0x5E | 0xFF, _) => Some(String::new()),
        _ => None,
    }
}
