//! The expansion-pack format: schema, loading and validation.
//!
//! [`PackFiles`] gathers a pack's text, [`Pack::parse`] reads and checks it, and [`load_order`] joins several packs.

mod absent;
pub(crate) mod boss_rules;
pub(crate) mod bundle;
mod chunk;
mod data;
mod data_chunk;
mod decode;
mod diagnostic;
mod document;
mod files;
mod foreign;
pub(crate) mod limits;
mod load;
pub(crate) mod lua_text;
mod markup;
mod mismatch;
mod order;
mod overrides;
mod place;
pub(crate) mod schema;
#[cfg(test)]
mod tests;
mod tree;
mod upstream;
mod validate;

pub(crate) use chunk::{Chunk, Origin, PackScripts};
pub(crate) use data::{DataContent, Datum};
pub(crate) use decode::parse_toml;
pub use diagnostic::Diagnostic;
pub(crate) use diagnostic::Severity;
pub(crate) use document::toml_fault;
pub(crate) use files::{Gathered, PackFiles, read_text, read_text_within};
pub(crate) use load::{Pack, place_in_toml};
pub(crate) use order::load_order;
pub(crate) use overrides::{Override, Step};
pub(crate) use place::{Place, Source};
pub(crate) use schema::{Reference, json_schemas};
pub(crate) use tree::Tree;
