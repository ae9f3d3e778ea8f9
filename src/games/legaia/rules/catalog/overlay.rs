//! Reads the embedded catalog, and lays a user's file over it.

use std::ops::Range;

use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};

use super::{Catalog, parse_id};

const EMBEDDED: &str = concat!(
    include_str!("../../../../../data/monsters.toml"),
    include_str!("../../../../../data/spells.toml"),
    include_str!("../../../../../data/items.toml"),
    include_str!("../../../../../data/heroes.toml"),
    include_str!("../../../../../data/tables.toml"),
    include_str!("../../../../../data/scenes.toml"),
    include_str!("../../../../../data/outfits.toml"),
);

/// Written for one of the [`OPTIONAL`] fields, it takes away what the embedded catalog has there.
pub(in crate::games::legaia::rules) const NONE: &str = "none";
const OPTIONAL: [&str; 5] = ["drop", "steal", "seru", "status", "chance"];

/// Each figure of an ordinary spell, with the kind of spell that reads it.
const KIND_BY_FIGURE: [(&str, &str); 4] =
    [("power", "plain"), ("status", "status"), ("chance", "status"), ("raises", "buff")];

/// What is wrong with a user's catalog, and at which bytes of it.
pub(crate) type CatalogError = (String, Option<Range<usize>>);

impl Catalog {
    pub(crate) fn embedded() -> Catalog {
        toml::from_str(EMBEDDED).expect("the embedded catalog is fixed at build time, and a test reads it")
    }

    /// The built-in catalog with the figures of `text` in place of its own. Tables merge; lists are replaced whole.
    pub(crate) fn overlaid(text: &str) -> Result<Catalog, CatalogError> {
        let located = |error: toml::de::Error| (error.message().to_owned(), error.span());
        let user_table = DeTable::parse(text).map_err(located)?;
        let mut merged = DeTable::parse(EMBEDDED).map_err(located)?.into_inner();
        make_retuned_one_offs_ordinary(&mut merged, user_table.get_ref());
        merge(&mut merged, user_table.get_ref());
        let catalog =
            Catalog::deserialize(Deserializer::from(Spanned::new(user_table.span(), merged))).map_err(located)?;
        match catalog.first_flaw() {
            Ok(()) => Ok(catalog),
            Err(flaw) => Err((flaw.to_string(), span_of(user_table.get_ref(), &flaw.path))),
        }
    }
}

fn spell_table<'a, 'i>(catalog: &'a DeTable<'i>, id: &str) -> Option<&'a DeTable<'i>> {
    let spells = catalog.get("spells")?.get_ref().as_table()?;
    let (_, record) = spells.iter().find(|(key, _)| canonical(key.get_ref()) == id)?;
    record.get_ref().as_table()
}

/// A one-off spell reads no figure. So when the user's file gives one a figure and no `kind`, the spell becomes the
/// ordinary kind that reads that figure.
fn make_retuned_one_offs_ordinary(built_in: &mut DeTable, user_table: &DeTable) {
    let Some(DeValue::Table(spells)) = built_in.get_mut("spells").map(Spanned::get_mut) else { return };
    for (id, record) in spells.iter_mut() {
        let Some(retuned) = spell_table(user_table, id.get_ref()) else { continue };
        let Some((_, ordinary)) = KIND_BY_FIGURE.iter().find(|(figure, _)| retuned.contains_key(*figure)) else {
            continue;
        };
        let DeValue::Table(record) = record.get_mut() else { continue };
        let Some(kind) = record.get_mut("kind").map(Spanned::get_mut) else { continue };
        if kind.as_str() == Some("one_off") {
            *kind = DeValue::String((*ordinary).into());
        }
    }
}

/// An id in decimal, however it was written; any other key as it is.
fn canonical(key: &str) -> String {
    parse_id(key).map_or_else(|| key.to_owned(), |id| id.to_string())
}

/// Lays the user's table over the built-in one. Whatever the user wrote keeps its span, so that errors point into their
/// file.
fn merge<'i>(built_in: &mut DeTable<'i>, user_table: &DeTable<'i>) {
    for (key, value) in user_table {
        let name = canonical(key.get_ref());
        // A figure that the user gives is no longer a stand-in.
        if let Some(DeValue::Array(marks)) = built_in.get_mut("stand_in").map(Spanned::get_mut)
            && !user_table.contains_key("stand_in")
        {
            *marks = marks.iter().filter(|mark| mark.get_ref().as_str() != Some(&name)).cloned().collect();
        }
        if OPTIONAL.contains(&name.as_str()) && value.get_ref().as_str() == Some(NONE) {
            built_in.remove(name.as_str());
            continue;
        }
        let old = built_in.get_mut(name.as_str());
        let merged = match value.get_ref() {
            DeValue::Table(table) => {
                let mut below = old.and_then(|old| old.get_ref().as_table().cloned()).unwrap_or_default();
                merge(&mut below, table);
                DeValue::Table(below)
            }
            other => other.clone(),
        };
        built_in.insert(Spanned::new(key.span(), name.into()), Spanned::new(value.span(), merged));
    }
}

/// Where the user wrote the dotted `path`, or as much of it as they wrote.
fn span_of(table: &DeTable, path: &str) -> Option<Range<usize>> {
    let (first, rest) = path.split_once('.').unwrap_or((path, ""));
    let (key, value) = table.iter().find(|(key, _)| canonical(key.get_ref()) == first)?;
    match value.get_ref() {
        DeValue::Table(below) => span_of(below, rest).or(Some(key.span())),
        _ => Some(value.span()),
    }
}
