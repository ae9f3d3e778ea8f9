//! Changing a pack's files for the user: comments and layout stay, nobody else's change is lost, and all can be undone.

mod data;
mod files;
mod number;
mod toml_text;

pub(crate) use data::editable_data;
pub(crate) use files::{Draft, Editor, Stamps, copy_pack, path_inside, stamps};
pub(crate) use number::set_number;
pub(crate) use toml_text::{Change, change_toml};
