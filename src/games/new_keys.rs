//! Whether a key that a `--set` added to a data file has had its spelling checked.

use crate::pack::{Diagnostic, NewKey, Pack, Place};
use crate::script::Program;

/// A native game takes any key inside these tables of an entry.
const FREE_TABLES: [&str; 3] = ["extra", "state", "data"];

/// An error for each key that is new to a data file of `pack`, unless a native game has read that key. Such a game
/// refuses a key that it does not know.
pub(super) fn unchecked_keys(pack: &Pack, program: &Program) -> Vec<Diagnostic> {
    let mut faults = Vec::new();
    for new_key in &pack.new_data_keys {
        if !is_checked(&places_of(new_key, pack), program) {
            faults.push(new_key.refusal.clone());
        }
    }
    faults
}

/// Where the key's value, and each value inside it, was last written. A later `--set` may have changed them.
fn places_of<'a>(new_key: &NewKey, pack: &'a Pack) -> Vec<&'a Place> {
    let file = pack.data.iter().find(|file| file.key == new_key.data_name);
    let Some(Ok((datum, []))) = file.map(|file| file.follow(&new_key.steps)) else { return Vec::new() };
    let mut places = vec![&datum.place];
    places.extend(datum.values().into_iter().map(|(inner, _)| &inner.place));
    places
}

fn is_checked(places: &[&Place], program: &Program) -> bool {
    for value in program.entries.iter().flat_map(|entry| &entry.values) {
        let first_key = value.path.split('.').next().unwrap_or_default();
        if !FREE_TABLES.contains(&first_key)
            && let Some(place) = program.place_of_value(value)
            && places.contains(&&place)
        {
            return true;
        }
    }
    false
}
