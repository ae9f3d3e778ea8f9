//! Writing another number into a Lua file. The text alone cannot prove which number is meant, so each function gives
//! every likely result, and the caller loads them to see.

use std::ops::Range;

use super::lexer::{Kind, Lexer};

/// A cursor on each token of `source`.
fn tokens(source: &str) -> impl Iterator<Item = Lexer<'_>> {
    std::iter::successors(Some(Lexer::new(source)), |lexer| Some(lexer.next()))
        .take_while(|lexer| lexer.kind != Kind::End)
}

fn is_text(lexer: &Lexer, text: &str) -> bool {
    lexer.kind == Kind::Text && lexer.token.literal() == Some(text)
}

/// The bytes of the number that `first` begins, if the number is a whole argument or a whole field's value.
fn plain_number(first: Lexer) -> Option<Range<usize>> {
    let digits = if first.token.text == "-" { first.next() } else { first };
    let after = digits.next();
    let is_alone = digits.kind == Kind::Number && [",", ";", "}", ")"].contains(&after.token.text);
    if is_alone { Some(first.start..after.previous_end) } else { None }
}

fn replaced(source: &str, bytes: Range<usize>, new: &str) -> String {
    let mut text = source.to_owned();
    text.replace_range(bytes, new);
    text
}

/// The bytes of the 15 of each `param("ward", 15)`.
fn param_defaults(source: &str, name: &str) -> Vec<Range<usize>> {
    let names = tokens(source).filter(|lexer| is_text(lexer, name) && lexer.next().token.text == ",");
    names.filter_map(|lexer| plain_number(lexer.next().next())).collect()
}

/// The default that `source` writes for a `param`, if it writes just one.
pub(in crate::script) fn written_param_default(source: &str, name: &str) -> Option<f64> {
    let [bytes] = &param_defaults(source, name)[..] else { return None };
    source.get(bytes.clone())?.parse().ok()
}

/// `source` with `number` in place of each default of the `param`, one at a time.
pub(crate) fn with_param_default(source: &str, name: &str, number: &str) -> Vec<String> {
    param_defaults(source, name).into_iter().map(|bytes| replaced(source, bytes, number)).collect()
}

/// `source` with `field = number` in each table that follows `key`, as in `creature "orc" {`, `orc = {` or
/// `foe("orc", {`.
pub(crate) fn with_field(source: &str, key: &str, field: &str, number: &str) -> Vec<String> {
    let mut texts = Vec::new();
    for named in tokens(source).filter(|lexer| is_text(lexer, key) || lexer.token.text == key) {
        let mut brace = named.next();
        while ["]", "=", ",", ")", "("].contains(&brace.token.text) {
            brace = brace.next();
        }
        if brace.token.text == "{" {
            texts.extend(table_with_field(source, brace, field, number));
        }
    }
    texts
}

/// `None` if the table that `brace` opens computes the field.
fn table_with_field(source: &str, brace: Lexer, field: &str, number: &str) -> Option<String> {
    let mut depth = 1;
    let mut lexer = brace.next();
    loop {
        match lexer.token.text {
            _ if lexer.kind == Kind::End => return None,
            "{" => depth += 1,
            "}" if depth == 1 => break,
            "}" => depth -= 1,
            name if depth == 1 && name == field && lexer.next().token.text == "=" => {
                return Some(replaced(source, plain_number(lexer.next().next())?, number));
            }
            _ => {}
        }
        lexer = lexer.next();
    }
    let added = match lexer.previous_byte()? {
        b',' | b';' | b'{' => format!(" {field} = {number},"),
        _ => format!(", {field} = {number}"),
    };
    Some(replaced(source, lexer.previous_end..lexer.previous_end, &added))
}
