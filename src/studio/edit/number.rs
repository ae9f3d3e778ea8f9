//! Writing a slider's value to wherever its number is written: a TOML key, a `param`'s default or a creature's figure.

use std::ops::Range;

use super::toml_text::{Step, change_any_toml};
use super::{Change, Draft};
use crate::analysis::sim::{Home, Scenario, Slider};
use crate::engine::Error;
use crate::pack::{self, Datum, Diagnostic, Override, Place};

/// How many numbers in the Lua are tried, each at the cost of a load.
const MAX_TRIES: usize = 8;

/// A draft is given only if the pack then loads with that value at `path`, so a wrong guess at the Lua is never written.
pub(crate) fn set_number(scenario: &Scenario, path: &str, value: f64) -> Result<Draft, Error> {
    let (game, home) = (&scenario.game, Slider::new(scenario, path)?.home);
    let number = if value.fract() == 0.0 { serde_json::Value::from(value as i64) } else { value.into() };
    let target = Override::parse(&format!("{path}={number}"))?;
    let took = |draft: &Draft| {
        scenario.in_game(&draft.game).and_then(|it| Slider::new(&it, path)).is_ok_and(|it| it.value == value)
    };
    let in_lua = |find: &dyn Fn(&str) -> Vec<Range<usize>>| {
        let files = game.world().main_pack().into_iter().flat_map(|pack| &pack.files.files);
        let scripts = files.filter(|(file, _)| file.starts_with("scripts/"));
        let places = scripts.flat_map(|(file, text)| find(text).into_iter().map(move |span| (file, text, span)));
        let drafts = places.take(MAX_TRIES).filter_map(|(file, text, span)| {
            Draft::new(game, file, format!("{}{number}{}", &text[..span.start], &text[span.end..])).ok()
        });
        drafts.into_iter().find(took)
    };
    let in_data = |place: &Place| {
        let data = game.world().main_pack()?.files.data(&[], &mut Vec::new());
        let (datum, _) = data.iter().flat_map(Datum::values).find(|(datum, _)| datum.place == *place)?;
        let datum = Override::parse(&format!("{}={number}", datum.path)).ok()?;
        change_any_toml(game, &datum.data_file()?, &[change_at(datum.segments().get(2..)?, &number)]).ok()
    };
    let draft = match &home {
        Home::Toml { .. }
            if let Some(pack) = game.world().main_pack()
                && pack.owns(&target) =>
        {
            let change = change_at(target.segments(), &number);
            Some(change_any_toml(game, pack.file_of(&target).unwrap_or_default(), &[change])?).filter(took)
        }
        Home::Toml { place, .. } => in_data(place).filter(took),
        Home::Param { name, .. } => in_lua(&|text| {
            let quoted = [format!("\"{name}\""), format!("'{name}'")];
            quoted.iter().flat_map(|name| numbers_after(text, 0, name, ',')).collect()
        }),
        Home::Script { declaration } => in_lua(&|text| {
            let start = text.find(declaration.as_str()).unwrap_or_default();
            numbers_after(text, start, target.key(2).unwrap_or_default(), '=')
        }),
        _ => None,
    };
    draft.ok_or_else(|| {
        let help = "set it in your editor, or drop the --set that overrides it";
        Diagnostic::error(format!("no plain number in this pack's files sets `{path}`")).help(help).into()
    })
}

fn change_at(steps: &[pack::Step], value: &serde_json::Value) -> Change {
    let steps = steps.iter().map(|step| match step {
        pack::Step::Key(key) => Step::Key(key.clone()),
        pack::Step::Index(index) => Step::Index(*index),
    });
    Change { path: steps.collect(), value: value.clone() }
}

/// Where a whole number literal follows `word` and `separator`, from the byte `start` on.
fn numbers_after(text: &str, start: usize, word: &str, separator: char) -> Vec<Range<usize>> {
    let number_after = |(at, _): (usize, &str)| {
        let rest = text[start + at + word.len()..].trim_start().strip_prefix(separator)?.trim_start();
        let length = rest.find(|c: char| !c.is_ascii_digit() && !"._".contains(c) && c != '-')?;
        let length = rest[..length].trim_end_matches('-').len();
        (length > 0).then(|| text.len() - rest.len()..text.len() - rest.len() + length)
    };
    text[start..].match_indices(word).filter_map(number_after).collect()
}
