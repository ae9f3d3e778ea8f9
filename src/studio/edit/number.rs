//! Writing a slider's value to wherever its number is written: a TOML key, a cell, a `param`'s default or a creature's
//! figure. A figure that is left out is added.

use serde_json::{Value as Json, json};

use super::change::{Step, change_any_file, data_files, values_of};
use super::{Change, Draft};
use crate::analysis::sim::{Home, Scenario, Slider};
use crate::engine::{Error, Game};
use crate::pack::{self, Diagnostic, Override};
use crate::script::{with_field, with_param_default};

/// How many places are tried, each at the cost of a load.
const MAX_TRIES: usize = 8;

/// A draft that plays as `--set path=value` does.
///
/// The number's place is only guessed from the text. So each draft is loaded, and is given only if it has the value and
/// no other figure has moved, as one would that shares a table or a helper with this one.
pub(crate) fn set_number(scenario: &Scenario, path: &str, value: f64) -> Result<Draft, Error> {
    let game = &scenario.game;
    let slider = Slider::new(scenario, path)?;
    let (least, most) = slider.allowed;
    if !(least..=most).contains(&value) {
        return Err(Error::usage(format!("`{path}` runs from {least} to {most}")));
    }
    let number = if value.fract() == 0.0 { Json::from(value as i64) } else { Json::from(value) };
    let set = format!("{path}={number}");
    let target = Override::parse(&set)?;
    if let Some(given) = game.world().last_set(|given| given.segments() == target.segments()) {
        let refusal = Diagnostic::error(format!("`--set {given}` would hide whatever is written"));
        return Err(refusal.help("start the studio without that flag").into());
    }

    let expected = game.with_sets(&[set]).map(|game| figures(&game));
    let mut first_fault = None;
    for draft in drafts(game, &slider.home, &target, &number).take(MAX_TRIES) {
        match draft {
            Ok(draft) if is_as_expected(scenario, &draft, path, value, &expected) => return Ok(draft),
            Ok(_) => {}
            Err(fault) => _ = first_fault.get_or_insert(fault),
        }
    }
    match first_fault {
        Some(fault) if expected.is_err() => Err(fault),
        _ => {
            let refusal = Diagnostic::error(format!("no plain number in this pack's files sets only `{path}`"));
            Err(refusal.help("set it in your editor").into())
        }
    }
}

fn is_as_expected(scenario: &Scenario, draft: &Draft, path: &str, value: f64, expected: &Result<Json, Error>) -> bool {
    let slider = scenario.in_game(&draft.game).and_then(|drafted| Slider::new(&drafted, path));
    slider.is_ok_and(|slider| slider.value == value) && expected.as_ref().ok() == Some(&figures(&draft.game))
}

/// Every `param`, and every figure of every creature.
fn figures(game: &Game) -> Json {
    let program = game.program();
    let creatures: Vec<Json> = program
        .declared_creatures()
        .map(|creature| json!([program.creature_figures(creature), creature.state]))
        .collect();
    json!([program.params, creatures])
}

/// The drafts that may set `target`, the likeliest first. Each is loaded only when it is asked for.
fn drafts<'a>(
    game: &'a Game,
    home: &Home,
    target: &Override,
    number: &Json,
) -> impl Iterator<Item = Result<Draft, Error>> + use<'a> {
    let mut in_data = Vec::new();
    let mut in_lua = Vec::new();
    if let Some(pack) = game.world().main_pack() {
        if let Some(file) = pack.file_of(target).filter(|_| pack.owns(target) && target.data_name().is_none()) {
            in_data.push((file.to_owned(), change_at(target.segments(), number)));
        }
        in_data.extend(changes_to_data_files(game, target, number));
        for (file, text) in pack.files.files.iter().filter(|(file, _)| file.starts_with("scripts/")) {
            let written = number.to_string();
            let texts = match (home, target.key(1), target.key(2)) {
                (Home::Param { name, .. }, ..) => with_param_default(text, name, &written),
                (Home::Script { .. } | Home::Toml { .. }, Some(key), Some(field)) => {
                    with_field(text, key, field, &written)
                }
                _ => Vec::new(),
            };
            in_lua.extend(texts.into_iter().map(|text| (file, text)));
        }
    }
    let data_drafts = in_data.into_iter().map(|(file, change)| change_any_file(game, &file, &[change]));
    data_drafts.chain(in_lua.into_iter().map(|(file, text)| Draft::new(game, file, text)))
}

/// The change to each data file that has the entry which `target` names.
fn changes_to_data_files(game: &Game, target: &Override, number: &Json) -> Vec<(String, Change)> {
    let files = data_files(game).into_iter();
    if let Some(name) = target.data_name() {
        let file = game.world().main_pack().and_then(|pack| pack.files.data_path(name));
        return Vec::from_iter(file.map(|file| (file, change_at(target.steps_in_data_file(), number))));
    }
    let has_entry = |file: &String| target.key(1).is_some_and(|key| values_of(game, file)[key].is_object());
    files.filter(has_entry).map(|file| (file, change_at(&target.segments()[1..], number))).collect()
}

fn change_at(steps: &[pack::Step], value: &Json) -> Change {
    let steps = steps.iter().map(|step| match step {
        pack::Step::Key(key) => Step::Key(key.clone()),
        pack::Step::Index(index) => Step::Index(*index),
    });
    Change { path: steps.collect(), value: value.clone() }
}
