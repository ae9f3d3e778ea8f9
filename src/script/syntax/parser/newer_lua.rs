//! Advice for the syntax of Lua 5.2 to 5.4 that Luau lacks.

use super::{Kind, Parsed, Parser, Stop};
use crate::script::syntax::{Position, SourceError};

const GOTO: &str = "Luau has no `goto` or `::label::`; use `continue` to skip the rest of a loop's turn, or `break`";
const SHIFT_LEFT: &str = "Luau has no `<<`; write `bit32.lshift(a, b)`";
const SHIFT_RIGHT: &str = "Luau has no `>>`; write `bit32.rshift(a, b)`";

fn refusal(position: Position, advice: &str) -> Box<Stop> {
    Box::new(Stop::Refused(SourceError { position, message: advice.to_owned() }))
}

impl Parser<'_> {
    /// For the token that stopped the parser.
    pub(super) fn newer_lua_advice(&self) -> Option<&'static str> {
        Some(match (self.lexer.last_byte(), self.text(), self.next_text()) {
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
        })
    }

    /// For a statement that so far is the word `goto`, at `position`.
    pub(super) fn refuse_goto(&self, position: Position) -> Box<Stop> {
        if self.lexer.kind == Kind::Name { refusal(position, GOTO) } else { self.unexpected() }
    }

    /// Passes over the `<<T>>` of `f<<T>>(x)`. Any other `<<` after a name is a shift.
    pub(super) fn instantiation(&mut self) -> Parsed {
        let (position, is_number) = (self.lexer.token.position(), self.lexer.next().next().kind == Kind::Number);
        match self.skip_brackets() {
            Ok(()) if !is_number && self.lexer.last_byte() == Some(b'>') => Ok(()),
            Err(stop) if !is_number && matches!(*stop, Stop::Refused(_)) => Err(stop),
            _ => Err(refusal(position, SHIFT_LEFT)),
        }
    }
}
