//! What the packs of every game have: files, a manifest, TOML documents, data files, `--set`s, diagnostics and bundles.
//!
//! ```text
//! caves/pack.toml           id = "caves"     name = "Caves"     version = "1.0.0"
//! caves/battle.toml         [monsters.ogre]  hp = 900
//! caves/data/skills.toml    [fire]           mp = 4
//! caves/scripts/ogre.lua    local skills = require "data/skills"
//! ```
//!
//! `bosswright check caves --set monsters.ogre.hp=4000` goes through these steps:
//!
//! 1. [`PackFiles::read`] gathers the text of the four files. A game's [`PackFormat`] says that `battle.toml` is played.
//! 2. [`PackReader::open`] reads the manifest and the data file.
//! 3. The game calls [`PackReader::read_file`] for `battle.toml`. The reader parses the file into a
//!    [`document::Document`], applies the [`Override`], and decodes the result into the game's own serde type.
//! 4. [`PackReader::finish`] gives the [`Pack`]. The game checks its own rules with a [`Cursor`].
//! 5. [`load_order`] puts the pack after the packs that it requires.
//!
//! Each step carries on past a fault, and reports the fault as a [`Diagnostic`] with a [`Place`].

mod absent;
pub(crate) mod boss_rules;
pub(crate) mod bundle;
mod chunk;
mod cursor;
mod data;
mod data_chunk;
mod data_set;
mod decode;
mod diagnostic;
pub(crate) mod document;
mod error_wording;
mod files;
mod format;
pub(crate) mod limits;
mod load;
pub(crate) mod lua_text;
mod manifest_rules;
mod mismatch;
mod order;
mod overrides;
mod place;
mod reference;
mod role;
pub(crate) mod schema;
mod sheet;
#[cfg(test)]
pub(crate) mod tests;
mod text_file;
mod tree;

pub(crate) use absent::EmptyKey;
pub(crate) use chunk::{Chunk, Origin, PackScripts};
pub(crate) use cursor::Cursor;
pub(crate) use data::{DataContent, Datum};
pub(crate) use data_set::NewKey;
pub(crate) use decode::{parse_toml, place_in_toml};
pub use diagnostic::Diagnostic;
pub(crate) use diagnostic::Severity;
pub(crate) use document::toml_fault;
pub(crate) use files::{Gathered, PackFiles};
pub(crate) use format::{PackFormat, Section};
pub(crate) use load::{Pack, PackReader};
pub(crate) use manifest_rules::VERSION_RULE;
pub(crate) use order::{load_order, sort_by_id};
pub(crate) use overrides::{Override, Step};
pub(crate) use place::{Cell, Place, Source};
pub(crate) use reference::Reference;
pub(crate) use role::{LUA_ENDINGS, lua_stem};
#[cfg(feature = "studio")]
pub(crate) use sheet::sheet_with_entry;
pub(crate) use text_file::{decode_text, read_text, read_text_within};
pub(crate) use tree::Tree;
