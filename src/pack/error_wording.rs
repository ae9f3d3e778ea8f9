//! Everything that depends on how the `toml` and `serde` crates word an error, since they give only text.
//!
//! The wording decides only the advice. If a crate changes its wording, a pack is still accepted or refused as before.

/// Whether a TOML syntax error is inside a list or an inline table, so that a bracket may be left open.
pub(super) fn is_inside_brackets(message: &str) -> bool {
    ["array", "inline table"].iter().any(|open| message.contains(open))
}

/// Advice for a TOML syntax error. `from_line` is what the line's own characters suggest.
pub(super) fn toml_advice(message: &str, from_line: Option<&'static str>) -> Option<&'static str> {
    if message.starts_with("duplicate key") {
        Some("a key or a `[table]` may be defined only once: rename or remove one of the two")
    } else if from_line.is_none() && message.starts_with("missing comma") {
        Some("add the comma, or close a bracket that is still open above")
    } else {
        from_line
    }
}

/// Whether serde says that a value fits no variant of an untagged enum.
pub(super) fn is_untagged_mismatch(message: &str) -> bool {
    message.starts_with("data did not match any variant")
}

/// The least and greatest value of the integer type that serde calls `name`.
pub(super) fn integer_bounds(name: &str) -> Option<(i128, i128)> {
    let (sign, bits) = name.split_at_checked(1)?;
    let bits = if bits == "size" { usize::BITS } else { bits.parse().ok()? };
    if !(8..=64).contains(&bits) {
        return None;
    }
    match sign {
        "u" => Some((0, (1 << bits) - 1)),
        "i" => Some((-(1 << (bits - 1)), (1 << (bits - 1)) - 1)),
        _ => None,
    }
}

/// The kind of value that serde expected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Wanted<'a> {
    Number,
    Whole,
    Boolean,
    Text,
    List,
    Table,
    /// Any other kind, in the words that the expecting type gives.
    Described(&'a str),
}

impl<'a> Wanted<'a> {
    pub(super) fn of(expected: &'a str) -> Self {
        match expected {
            "f32" | "f64" => Wanted::Number,
            "a boolean" => Wanted::Boolean,
            "a string" | "variant identifier" => Wanted::Text,
            "a sequence" => Wanted::List,
            "a map" => Wanted::Table,
            _ if integer_bounds(expected).is_some() => Wanted::Whole,
            _ if expected.starts_with("an array") || expected.contains("tuple ") => Wanted::List,
            _ if expected.starts_with("struct ") || expected.contains("enum ") => Wanted::Table,
            _ => Wanted::Described(expected),
        }
    }

    pub(super) fn takes_a_number(self) -> bool {
        match self {
            Wanted::Described(expected) => expected.contains("number"),
            _ => matches!(self, Wanted::Number | Wanted::Whole),
        }
    }

    /// The kind in a modder's words, without Rust's names for types.
    pub(super) fn words(self) -> &'a str {
        match self {
            Wanted::Number => "a number",
            Wanted::Whole => "a whole number",
            Wanted::Boolean => "true or false",
            Wanted::Text => "text in quotes",
            Wanted::List => "a list",
            Wanted::Table => "a table",
            Wanted::Described(expected) => expected,
        }
    }
}
