//! The built-in catalog, and the one in a replay, which an older release may have written.

use std::sync::{Arc, LazyLock};

use serde_json::Value;

use crate::battle::{Correction, Revision};
pub(crate) use crate::retail::Catalog;

static BUILT_IN: LazyLock<Arc<Catalog>> = LazyLock::new(|| Arc::new(Catalog::embedded()));
static FIRST_BUILT_IN: LazyLock<Arc<Catalog>> = LazyLock::new(|| {
    Arc::new(Catalog::overlaid("", Revision::FIRST).expect("it is fixed at build time, and a test reads it"))
});

/// The tables that hold records by id or name. A record that the replay lacks was not in its game.
const KEYED: [&str; 6] = ["monsters", "spells", "items", "scenes", "outfits", "arts"];

pub(crate) fn built_in(revision: Revision) -> Arc<Catalog> {
    Arc::clone(if revision.has(Correction::RetailAi) { &BUILT_IN } else { &FIRST_BUILT_IN })
}

pub(crate) fn read_recorded(stored: &Value) -> Result<Catalog, String> {
    let mut figures = stored.clone();
    add_newer_fields(&mut figures, &serde_json::to_value(&**BUILT_IN).unwrap_or_default(), false);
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
