//! Changing a pack's files for the user. Comments and layout stay, nobody else's change is lost, and every write can
//! be undone.
//!
//! An edit first makes a [`Draft`]: a file's new text, which is known to load. The [`Editor`] then writes the draft.
//!
//! ```text
//! battle.toml     hp = 9000  # tuned for level 20
//! set_number      "monsters.troll.hp", 7500: a draft, whose game can be played before anything is written
//! Editor::write   hp = 7500  # tuned for level 20     (refused if the file has changed since the page read it)
//! Editor::undo    hp = 9000  # tuned for level 20
//! ```

mod data;
mod files;
mod number;
mod toml_text;

pub(crate) use data::editable_data;
pub(crate) use files::{Draft, Editor, Stamps, copy_pack, path_inside, stamps};
pub(crate) use number::set_number;
pub(crate) use toml_text::{Change, change_toml};
