//! The words of a file that may name an action, found without running the file.

use super::lexer::{Kind, Lexer};

/// A word that may say what a turn is spent on.
pub(in crate::script) struct ActionWord<'a> {
    pub(in crate::script) word: &'a str,
    pub(in crate::script) line: usize,
    /// Whether the word stands as in an action's table: `guard` in `guard = true`, or `fire` in `skill = "fire"`.
    /// Any other is a string literal.
    pub(in crate::script) is_in_action: bool,
}

/// Lists of `moves` are left out, since those are read as data.
pub(in crate::script) fn action_words(source: &str) -> Vec<ActionWord<'_>> {
    let mut words = Vec::new();
    // The two tokens before the present one.
    let mut before = ["", ""];
    // How many braces are open since the one that opened a list of moves.
    let mut depth_in_moves = 0;
    let mut lexer = Lexer::new(source);
    while lexer.kind != Kind::End {
        let token = lexer.token;
        let line = token.position().line;
        if depth_in_moves > 0 || (before, token.text) == (["moves", "="], "{") {
            match token.text {
                "{" => depth_in_moves += 1,
                "}" => depth_in_moves -= 1,
                _ => {}
            }
        } else if lexer.kind == Kind::Text
            && let Some(word) = token.literal()
        {
            words.push(ActionWord { word, line, is_in_action: matches!(before, ["skill" | "item", "="]) });
        } else if let ([word, "="], "true") = (before, token.text) {
            words.push(ActionWord { word, line, is_in_action: true });
        }
        before = [before[1], token.text];
        lexer = lexer.next();
    }
    words
}
