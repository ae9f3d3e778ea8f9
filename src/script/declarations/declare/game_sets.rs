//! `--set skills.fire.mp=8`: a change to a native game's data, wherever that data is written.
//!
//! The change is made before the block is read, so it may add a key, and the game refuses a misspelt one.

use serde_json::{Value, json};

use super::game::SECTIONS;
use super::report::AppliedSet;
use super::{Declaration, Report};
use crate::pack::{Override, Step};
use crate::script::declarations::program::Program;
use crate::script::sandbox::data::FUNCTION_KEY;

pub(crate) const CREATURE_SECTIONS: [&str; 2] = ["monsters", "heroes"];

/// The sections of a game that the first key of a `--set` path reaches.
pub(crate) fn sections_named(key: &str) -> &'static [&'static str] {
    match key {
        "creatures" | "monsters" => &CREATURE_SECTIONS,
        _ => SECTIONS.iter().find(|section| **section == key).map_or(&[], std::slice::from_ref),
    }
}

/// Makes each change that names an entry of a game, and lists it in `program`.
pub(super) fn apply(program: &mut Program, declarations: &mut [Declaration], report: &Report, overrides: &[Override]) {
    for change in overrides {
        for declaration in declarations.iter_mut().filter(|declaration| declaration.kind == "game") {
            let Some(data) = declaration.block.get_mut("data") else { continue };
            let Some((section, key)) = find_entry(data, change) else { continue };
            let mut path: Vec<Value> =
                vec![declaration.ordinal.into(), "block".into(), "data".into(), section.into(), key.as_str().into()];
            if let Err(refusal) = set(&mut data[section][&key], &change.segments()[2..], change, &mut path) {
                report.add(change.fault(refusal));
            }
            program.sets_of_games.push(change.clone());
            report.sets.borrow_mut().push(AppliedSet { change: change.clone(), unit: declaration.unit, path });
            break;
        }
    }
}

/// The section and the key of the entry that `change` names by key, or else by name.
fn find_entry(data: &Value, change: &Override) -> Option<(&'static str, String)> {
    let written = change.key(1)?;
    let sections = sections_named(change.key(0)?);
    if let Some(section) = sections.iter().find(|section| data[**section][written].is_object()) {
        return Some((section, written.to_owned()));
    }
    for section in sections {
        for (key, entry) in data[*section].as_object().into_iter().flatten() {
            if entry["name"].as_str().is_some_and(|name| name.to_lowercase() == written.to_lowercase()) {
                return Some((section, key.clone()));
            }
        }
    }
    None
}

/// Sets what `steps` lead to within `table`. `path` gains the keys down to the first value that is new.
fn set(table: &mut Value, steps: &[Step], change: &Override, path: &mut Vec<Value>) -> Result<(), String> {
    let new_value = serde_json::to_value(&change.value).map_err(|error| error.to_string())?;
    let mut keys = Vec::new();
    for step in steps {
        keys.push(step.key().ok_or("set a list as a whole, as in `skills.cure.cure=[\"poison\"]`")?);
    }
    let (first_key, later_keys) = keys.split_first().ok_or("name one key, as in `skills.fire.mp=8`")?;
    path.push((*first_key).into());
    let old_value = &mut table[*first_key];
    let is_table = old_value.is_object() && old_value.get(FUNCTION_KEY).is_none();
    *old_value = match (later_keys, old_value.as_f64(), new_value.as_f64()) {
        (["mul"], Some(number), Some(factor)) => scaled(number, factor),
        ([_, ..], ..) if is_table => return set(old_value, &steps[1..], change, path),
        ([_, ..], ..) if !old_value.is_null() => return Err(format!("`{first_key}` has no keys; set it as a whole")),
        _ => later_keys.iter().rev().fold(new_value, |inner, key| json!({ *key: inner })),
    };
    Ok(())
}

/// A whole number of some size stays whole. A small one may be a factor, such as a rate.
fn scaled(number: f64, factor: f64) -> Value {
    const LARGEST_FACTOR: f64 = 4.0;
    let product = number * factor;
    if number.fract() == 0.0 && number.abs() > LARGEST_FACTOR { json!(product.round()) } else { json!(product) }
}
