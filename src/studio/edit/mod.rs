//! Changing a pack's files for the user. Comments and layout stay, nobody else's change is lost, and every write can
//! be undone.
//!
//! An edit first makes a [`Draft`]: a file's new text, which is known to load. The [`Editor`] then writes the draft.
//!
//! ```text
//! battle.toml     hp = 9000  # tuned for level 20
//! set_number      "monsters.troll.hp", 7500: a draft, whose game can be played before anything is written
//! Editor::write   hp = 7500  # tuned for level 20     (refused if the file has changed since it was loaded)
//! Editor::undo    hp = 9000  # tuned for level 20
//! ```
//!
//! | File | Job |
//! |---|---|
//! | `data` | what the editors show |
//! | `change` | an edit, and the draft that it makes of a TOML file or a sheet |
//! | `versions` | finds an edit's target again after the file has changed |
//! | `number` | finds where a slider's number is written |
//! | `level` | finds where a fight's intended level is written |
//! | `toml_text`, `layout` | change the text, and keep its comments and line ends |
//! | `files` | writes and undoes |

mod change;
mod data;
mod files;
mod layout;
mod level;
mod number;
mod toml_text;
mod versions;

pub(crate) use change::{Change, change_file};
pub(crate) use data::editable_data;
pub(crate) use files::{Draft, Editor, copy_pack, path_inside};
pub(crate) use level::set_level;
pub(crate) use number::set_number;
pub(crate) use versions::{Author, Versions};
