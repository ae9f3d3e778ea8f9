//! Advice for the syntax of Lua 5.2 to 5.4 that Luau lacks.

use super::super::{Position, SourceError};
use super::{Kind, Parsed, Parser, Stop};

const GOTO: &str = "Luau has no `goto` or `::label::`; use `continue` to skip the rest of a loop's turn, or `break`";
const SHIFT_LEFT: &str = "Luau has no `<<`; write `bit32.lshift(a, b)`";
const SHIFT_RIGHT: &str = "Luau has no `>>`; write `bit32.rshift(a, b)`";

fn refusal(position: Position, advice: &str) -> Box<Stop> {
    Box::new(Stop::Refused(SourceError { position, message: advice.to_owned() }))
}

impl Parser<'_> {
    /// The advice, if there is any, for the token that stopped the parser.
    pub(super) fn newer_lua_advice(&self) -> Option<&'static str> {
        let advice = match (self.lexer.previous_byte(), self.text(), self.next_text()) {
            // Luau's own message offers `and` and `or`.
            (_, "&", "&") | (_, "|", "|") => return None,
            (_, "&", _) => "Luau has no `&`; write `bit32.band(a, b)`",
            (_, "|", _) => "Luau has no `|`; write `bit32.bor(a, b)`",
            (_, "~", _) => "Luau has no `~`; write `bit32.bxor(a, b)` or `bit32.bnot(a)`",
            (_, "<", "const") => "Luau has no `<const>`; leave it out, as in `local limit = 3`",
            (_, "<", "close") => "Luau has no `<close>`; leave it out, and close the value yourself",
            (Some(b'<'), "<", _) => SHIFT_LEFT,
            (Some(b'>'), ">", _) => SHIFT_RIGHT,
            (_, "::", _) => GOTO,
            _ => return None,
        };
        Some(advice)
    }

    /// The stop for a statement that so far is the word `goto`, at `position`.
    pub(super) fn refuse_goto(&self, position: Position) -> Box<Stop> {
        if self.lexer.kind == Kind::Name { refusal(position, GOTO) } else { self.unexpected() }
    }

    /// Passes over the `<<T>>` of `f<<T>>(x)`. Any other `<<` after a name is a shift.
    pub(super) fn skip_instantiation(&mut self) -> Parsed {
        let position = self.lexer.token.position();
        let shifts_by_number = self.lexer.next().next().kind == Kind::Number;
        if shifts_by_number {
            return Err(refusal(position, SHIFT_LEFT));
        }
        match self.skip_brackets() {
            Ok(()) if self.lexer.previous_byte() == Some(b'>') => Ok(()),
            Err(stop) if matches!(*stop, Stop::Refused(_)) => Err(stop),
            _ => Err(refusal(position, SHIFT_LEFT)),
        }
    }
}
