//! Numbers as the spreadsheets of different countries write them.

use crate::pack::Diagnostic;
use crate::pack::document::{Value, excerpt};

/// The hyphen, the typographic minus and the en dash.
const MINUS_SIGNS: [char; 3] = ['-', '\u{2212}', '\u{2013}'];
/// Beside a point or a comma, these may stand between thousands: apostrophes and spaces.
const GROUP_MARKS: [char; 6] = ['\'', '\u{2019}', ' ', '\u{a0}', '\u{202f}', '\u{2009}'];
const CURRENCY_SIGNS: [char; 4] = ['$', '€', '£', '¥'];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum DecimalMark {
    Point,
    Comma,
}

impl DecimalMark {
    /// The mark that a sheet uses, going by those of its `numbers` that can be read in only one way.
    pub(super) fn of_sheet(numbers: &[&str], delimiter: u8) -> Option<DecimalMark> {
        let mut needs_point = false;
        let mut needs_comma = false;
        for number in numbers.iter().filter(|number| number.contains(['.', ','])) {
            match (DecimalMark::Point.read(number), DecimalMark::Comma.read(number)) {
                (Some(_), None) => needs_point = true,
                (None, Some(_)) => needs_comma = true,
                _ => {}
            }
        }
        match (needs_point, needs_comma) {
            (true, false) => Some(DecimalMark::Point),
            (false, true) => Some(DecimalMark::Comma),
            // Commas between cells suggest decimal points, but too weakly to settle a number that has a comma.
            (false, false) if delimiter == b',' && !numbers.iter().any(|number| has_decimal_comma(number)) => {
                Some(DecimalMark::Point)
            }
            _ => None,
        }
    }

    /// `text` as Rust writes a number, if `text` is a number with this decimal mark.
    fn read(self, text: &str) -> Option<String> {
        let (decimal_mark, thousands_mark) = match self {
            DecimalMark::Point => ('.', ','),
            DecimalMark::Comma => (',', '.'),
        };
        let (sign, unsigned) = match text.strip_prefix(MINUS_SIGNS) {
            Some(unsigned) => ("-", unsigned),
            None => ("", text.strip_prefix('+').unwrap_or(text)),
        };
        let whole_length = unsigned.find([decimal_mark, 'e', 'E']).unwrap_or(unsigned.len());
        let (whole, fraction_and_exponent) = unsigned.split_at(whole_length);
        if fraction_and_exponent.contains(thousands_mark) {
            return None;
        }
        let digits = without_group_marks(whole, thousands_mark)?;
        let plain = format!("{sign}{digits}{}", fraction_and_exponent.replace(decimal_mark, "."));
        if plain.parse::<f64>().is_ok() { Some(plain) } else { None }
    }
}

fn has_decimal_comma(text: &str) -> bool {
    text.contains(',') && DecimalMark::Comma.read(text).is_some()
}

/// `1234567` for `1,234,567`. `None` unless `whole` is digits, which may be in groups of three.
fn without_group_marks(whole: &str, thousands_mark: char) -> Option<String> {
    let mut groups = whole.split(|mark| mark == thousands_mark || GROUP_MARKS.contains(&mark));
    let first = groups.next()?;
    let may_lead_groups = (1..=3).contains(&first.len()) && !first.starts_with('0');
    let mut digits = first.to_owned();
    for group in groups {
        if !may_lead_groups || group.len() != 3 {
            return None;
        }
        digits += group;
    }
    if digits.bytes().all(|byte| byte.is_ascii_digit()) { Some(digits) } else { None }
}

/// Whether `text` is a number, or is one that [`read`] refuses.
pub(super) fn is_numeric(text: &str) -> bool {
    !matches!(read(text, Some(DecimalMark::Point)), Ok(None))
}

/// The number in `text`, or `None` if `text` is something else. It is an error if `text` could mean two numbers.
pub(super) fn read(text: &str, sheet_mark: Option<DecimalMark>) -> Result<Option<Value>, Diagnostic> {
    // Most cells hold plain digits.
    if let Ok(whole) = text.parse() {
        return Ok(Some(Value::Integer(whole)));
    }
    if !text.contains(char::is_numeric) {
        return Ok(None);
    }
    let plain = match (DecimalMark::Point.read(text), DecimalMark::Comma.read(text)) {
        (Some(by_point), Some(by_comma)) if by_point != by_comma => match sheet_mark {
            Some(DecimalMark::Point) => by_point,
            Some(DecimalMark::Comma) => by_comma,
            None => return Err(ambiguity(text)),
        },
        (Some(plain), _) | (None, Some(plain)) => plain,
        (None, None) => return check_is_not_formatted(text).map(|()| None),
    };
    if plain.contains(['.', 'e', 'E']) {
        return Ok(plain.parse().ok().map(Value::Float));
    }
    Ok(Some(plain.parse().map_or(Value::Unusable("a number this large"), Value::Integer)))
}

fn ambiguity(text: &str) -> Diagnostic {
    let whole = text.replace(['.', ','], "");
    let fraction = text.replace(',', ".");
    let fault = Diagnostic::error(format!("`{text}` could mean {whole} or the fraction {fraction}"));
    fault.help(format!("write `{whole}` for the whole number, or `{text}0` for the fraction"))
}

/// Refuses a number that a cell's format has dressed up, which would otherwise reach a script as text.
fn check_is_not_formatted(text: &str) -> Result<(), Diagnostic> {
    let is_plain = |bare: &str| DecimalMark::Point.read(bare).or_else(|| DecimalMark::Comma.read(bare)).is_some();
    let shown = excerpt(text);
    if let Some(bare) = text.strip_suffix('%').map(str::trim)
        && is_plain(bare)
    {
        let fault = Diagnostic::error(format!("`{shown}` is a percentage, which could mean {bare} or {bare}/100"));
        return Err(fault.help("format the column as plain numbers, and write the number that the key takes"));
    }
    if is_plain(&text.chars().map(to_half_width).collect::<String>()) {
        let fault = Diagnostic::error(format!("`{shown}` is a number in full-width characters"));
        return Err(fault.help(format!("type it with the digits 0 to 9, or write `\"{shown}\"` for text")));
    }
    let bare = text.replace(CURRENCY_SIGNS, "");
    let bare = bare.trim();
    let in_brackets = bare.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    if is_plain(in_brackets.or(bare.strip_suffix(MINUS_SIGNS)).unwrap_or(bare)) {
        let fault = Diagnostic::error(format!("`{shown}` is a number in a currency or accounting format"));
        return Err(fault.help(format!("format the column as plain numbers, or write `\"{shown}\"` for text")));
    }
    Ok(())
}

/// `5` for the `５` that a Japanese or Chinese keyboard types.
fn to_half_width(character: char) -> char {
    match character {
        '！'..='～' => char::from(b'!' + (character as u32 - '！' as u32) as u8),
        _ => character,
    }
}
