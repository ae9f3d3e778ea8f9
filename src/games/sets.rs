//! Sorts the `--set`s by what each one changes, and reports the ones that changed nothing.

use std::collections::BTreeMap;

use crate::pack::{Diagnostic, Override, PackFiles, PackFormat};
use crate::script::{Program, sections_named};
use crate::text;

#[derive(Default)]
pub(super) struct Sets {
    /// The changes to each pack's files, in the order that the packs were given.
    pub(super) of_packs: Vec<Vec<Override>>,
    /// The changes to built-in monsters and to the creatures that scripts declare.
    pub(super) of_fighters: Vec<Override>,
    /// The changes to a native game's skills, items and the like.
    pub(super) of_entries: Vec<Override>,
    /// Each param's new value and its `--set`, by the param's name.
    of_params: BTreeMap<String, (f64, Override)>,
}

impl Sets {
    /// `packs` starts with the pack that the user named.
    pub(super) fn sort(written: &[String], packs: &[&PackFiles], format: &PackFormat) -> Result<Sets, Diagnostic> {
        let mut sets = Sets { of_packs: vec![Vec::new(); packs.len()], ..Sets::default() };
        for text in written {
            let change = Override::parse(text)?;
            if let Some(owner) = packs.iter().position(|pack| pack.owns(&change, format)) {
                sets.of_packs[owner].push(change);
                continue;
            }
            match (change.key(0), change.key(1)) {
                (Some("params"), Some(name)) if change.segments().len() == 2 => {
                    let value = param_value(&change)?;
                    sets.of_params.insert(name.to_owned(), (value, change));
                }
                (Some("monsters" | "creatures"), Some(_)) => sets.of_fighters.push(change),
                (Some(section), Some(_)) if !sections_named(section).is_empty() => sets.of_entries.push(change),
                // The first pack either takes a new setting, or reports what is wrong with the path.
                _ => match sets.of_packs.first_mut() {
                    Some(first_pack) => first_pack.push(change),
                    None => return Err(change.fault("no pack is loaded")),
                },
            }
        }
        Ok(sets)
    }

    pub(super) fn param_values(&self) -> BTreeMap<String, f64> {
        self.of_params.iter().map(|(name, (value, _))| (name.clone(), *value)).collect()
    }

    /// An error for each `--set` that names no fighter or no param. `refused_by_monsters` holds the changes that no
    /// built-in monster took, each with the reason.
    pub(super) fn unused(&self, refused_by_monsters: &[(Override, String)], program: &Program) -> Vec<Diagnostic> {
        let mut faults = Vec::new();
        for (change, reason) in refused_by_monsters {
            match program.find_creature(change.key(1).unwrap_or_default()) {
                _ if program.sets_of_games.contains(change) => {}
                Ok(_) => {}
                Err(unknown) if unknown.has_near_name() => faults.push(change.fault(unknown.message)),
                Err(_) => faults.push(change.fault(reason)),
            }
        }
        for (name, (_, change)) in &self.of_params {
            if !program.params.contains_key(name) {
                faults.push(change.fault(text::unknown("param", name, program.params.keys())));
            }
        }
        faults
    }
}

/// The error for a `--set` whose section has no entry of that key or name.
pub(super) fn unknown_entry(change: &Override, program: &Program) -> Diagnostic {
    let section = change.key(0).unwrap_or_default();
    let keys = program.entries.iter().filter(|entry| entry.section == section).map(|entry| &entry.key);
    change.fault(text::unknown(&format!("entry of `{section}`"), change.key(1).unwrap_or_default(), keys))
}

fn param_value(change: &Override) -> Result<f64, Diagnostic> {
    match change.value {
        toml::Value::Integer(whole) => Ok(whole as f64),
        toml::Value::Float(number) if number.is_finite() => Ok(number),
        _ => Err(change.fault("a param is a number")),
    }
}
