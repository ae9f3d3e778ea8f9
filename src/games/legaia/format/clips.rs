//! What the game's engine calls each retail clip. It compares the whole name, but for case and outer blanks.

use crate::games::legaia::rules::{Token, Who};

/// The clips whose names there differ from the catalog's.
const OTHER_NAMES: [(Who, Token, &str); 5] = [
    (Who::Vahn, 0x1E, "Tornado Flame (Hyper)"),
    (Who::Vahn, 0x24, "Cross Kick"),
    (Who::Vahn, 0x2F, "Rolling Combo 1"),
    (Who::Noa, 0x1C, "Hurricane Kick 1"),
    (Who::Gala, 0x1E, "Thunder Punch (Hyper)"),
];

/// The name that a segment's `art` must have for the retail art that the catalog calls `name`.
pub(crate) fn clip_name(hero: Who, art: Token, name: &str) -> &str {
    let other = OTHER_NAMES.iter().find(|(owner, token, _)| (*owner, *token) == (hero, art));
    other.map_or(name, |(.., other_name)| other_name)
}
