//! Writing a slider's value to wherever its number is written: a TOML key, a cell, a `param`'s default or a creature's figure.

use std::ops::Range;

use serde_json::Value as Json;

use super::toml_text::{Step, change_any_toml};
use super::{Change, Draft};
use crate::analysis::sim::{Home, Scenario, Slider};
use crate::engine::{Error, Game};
use crate::pack::{self, Datum, Diagnostic, Override, Place};

/// How many numbers in the Lua are tried, each at the cost of a load.
const MAX_TRIES: usize = 8;

/// A draft in which the number at the `--set` path `path` is `value`.
///
/// The number's place in a Lua file is only guessed from the text. So each draft is loaded, and is given only if the
/// pack then has `value` at `path`.
pub(crate) fn set_number(scenario: &Scenario, path: &str, value: f64) -> Result<Draft, Error> {
    let game = &scenario.game;
    let home = Slider::new(scenario, path)?.home;
    let number = if value.fract() == 0.0 { Json::from(value as i64) } else { Json::from(value) };
    let target = Override::parse(&format!("{path}={number}"))?;
    let has_value = |draft: &Draft| value_in_draft(scenario, draft, path) == Some(value);

    let draft = match &home {
        Home::Toml { .. }
            if let Some(pack) = game.world().main_pack()
                && pack.owns(&target)
                && let Some(file) = pack.file_of(&target) =>
        {
            let change = change_at(target.segments(), &number);
            Some(change_any_toml(game, file, &[change])?)
        }
        Home::Toml { place, .. } => change_data_file(game, place, &number).transpose()?,
        Home::Param { name, .. } => change_lua(game, &number, |text| param_defaults(text, name), has_value),
        Home::Script { declaration } => {
            let key = target.key(2).unwrap_or_default();
            change_lua(game, &number, |text| field_values(text, declaration, key), has_value)
        }
        Home::Level | Home::BuiltIn => None,
    };
    match draft {
        Some(draft) if has_value(&draft) => Ok(draft),
        _ => {
            let help = "set it in your editor, or drop the --set that overrides it";
            Err(Diagnostic::error(format!("no plain number in this pack's files sets `{path}`")).help(help).into())
        }
    }
}

fn value_in_draft(scenario: &Scenario, draft: &Draft, path: &str) -> Option<f64> {
    let drafted_scenario = scenario.in_game(&draft.game).ok()?;
    let slider = Slider::new(&drafted_scenario, path).ok()?;
    Some(slider.value)
}

/// Writes `number` at `place`, which is in a file under the pack's `data/`. `None` if no number is written there.
fn change_data_file(game: &Game, place: &Place, number: &Json) -> Option<Result<Draft, Error>> {
    let files = &game.world().main_pack()?.files;
    let data = files.data_as_written();
    let mut values = data.iter().flat_map(Datum::values);
    let (datum, _) = values.find(|(datum, value)| datum.place == *place && value.is_number())?;
    let target = Override::parse(&format!("{}={number}", datum.path)).ok()?;
    let file = files.data_path(target.data_name()?)?;
    let Some(cell) = &place.cell else {
        return Some(change_any_toml(game, &file, &[change_at(target.steps_in_data_file(), number)]));
    };
    let new_text = pack::sheet_with_number(files.files.get(&file)?, cell, number)?;
    Some(Draft::new(game, &file, new_text))
}

/// Writes `number` over each literal that `find_literals` gives for a script, until a draft `is_right`.
fn change_lua(
    game: &Game,
    number: &Json,
    find_literals: impl Fn(&str) -> Vec<Range<usize>>,
    is_right: impl Fn(&Draft) -> bool,
) -> Option<Draft> {
    let mut candidates = Vec::new();
    for (file, text) in &game.world().main_pack()?.files.files {
        if file.starts_with("scripts/") {
            for literal in find_literals(text) {
                candidates.push((file, text, literal));
            }
        }
    }
    for (file, text, literal) in candidates.into_iter().take(MAX_TRIES) {
        let mut new_text = text.clone();
        new_text.replace_range(literal, &number.to_string());
        if let Ok(draft) = Draft::new(game, file, new_text)
            && is_right(&draft)
        {
            return Some(draft);
        }
    }
    None
}

fn change_at(steps: &[pack::Step], value: &Json) -> Change {
    let steps = steps.iter().map(|step| match step {
        pack::Step::Key(key) => Step::Key(key.clone()),
        pack::Step::Index(index) => Step::Index(*index),
    });
    Change { path: steps.collect(), value: value.clone() }
}

/// The literals that may be a param's default, as 15 is in `param("ward", 15)`.
fn param_defaults(text: &str, name: &str) -> Vec<Range<usize>> {
    let mut literals = numbers_after(text, 0, &format!("\"{name}\""), ',');
    literals.extend(numbers_after(text, 0, &format!("'{name}'"), ','));
    literals
}

/// The literals that may be the value of `key` in a declaration, as 20 is in `creature "orc" { hp = 20 }`.
fn field_values(text: &str, declaration: &str, key: &str) -> Vec<Range<usize>> {
    let start = text.find(declaration).unwrap_or(0);
    numbers_after(text, start, key, '=')
}

/// The bytes of each number literal that follows `word` and `separator`, from the byte `start` on.
fn numbers_after(text: &str, start: usize, word: &str, separator: char) -> Vec<Range<usize>> {
    let mut literals = Vec::new();
    for (offset, _) in text[start..].match_indices(word) {
        let after_word = text[start + offset + word.len()..].trim_start();
        let Some(after_separator) = after_word.strip_prefix(separator) else { continue };
        let rest = after_separator.trim_start();
        let literal_start = text.len() - rest.len();
        let length = leading_number(rest).len();
        if length > 0 {
            literals.push(literal_start..literal_start + length);
        }
    }
    literals
}

/// The number literal that `text` begins with, which may be empty.
fn leading_number(text: &str) -> &str {
    let is_in_number = |character: char| character.is_ascii_digit() || "._-".contains(character);
    let end = text.find(|character| !is_in_number(character)).unwrap_or(text.len());
    // Dashes after the digits open a comment.
    text[..end].trim_end_matches('-')
}
