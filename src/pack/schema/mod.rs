//! The shapes that the packs of every game share. The doc comments on these types are an editor's hover text.

mod cues;
mod manifest;

pub(crate) use self::cues::{Flash, Music, Sound, Tint};
pub(crate) use self::manifest::{Dependency, Manifest};

pub(crate) const MANIFEST: &str = "pack.toml";

/// The keys of the lines that reword the stock banners of an enrage, a charge and a last stand.
pub(crate) const STOCK_LINES: [&str; 3] = ["boss_enraged", "boss_charging", "boss_last_stand"];
