//! The catalog in a replay, which an older release may have written.

use serde_json::Value;

use crate::retail::Catalog;

/// The tables that hold records by id or name. A record that the replay lacks was not in its game.
const KEYED: [&str; 6] = ["monsters", "spells", "items", "scenes", "outfits", "arts"];

pub(super) fn read(stored: &Value) -> Result<Catalog, String> {
    let mut figures = stored.clone();
    add_newer_fields(&mut figures, &serde_json::to_value(Catalog::embedded()).unwrap_or_default(), false);
    let catalog: Catalog = serde_json::from_value(figures).map_err(|error| error.to_string())?;
    catalog.validate().map(|()| catalog)
}

/// Gives each stored record the fields that only this release knows, with this release's figures.
fn add_newer_fields(stored: &mut Value, ours: &Value, is_keyed: bool) {
    let (Some(stored), Some(ours)) = (stored.as_object_mut(), ours.as_object()) else { return };
    for (key, figure) in ours {
        match stored.get_mut(key) {
            Some(below) => add_newer_fields(below, figure, !is_keyed && KEYED.contains(&key.as_str())),
            None if is_keyed => {}
            None => drop(stored.insert(key.clone(), figure.clone())),
        }
    }
}
