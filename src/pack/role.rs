//! What each path inside a pack is to the loader.

use super::{PackFormat, data};
use crate::text::nearest;

const LUA_FOLDERS: [&str; 2] = ["scripts", "tests"];

/// A Lua file's name ends in either of these.
pub(crate) const LUA_ENDINGS: [&str; 2] = [".lua", ".luau"];

/// The path of a Lua file, without its ending. `None` for any other file.
pub(crate) fn lua_stem(path: &str) -> Option<&str> {
    LUA_ENDINGS.into_iter().find_map(|ending| path.strip_suffix(ending))
}

pub(super) enum Role {
    /// A TOML, data or Lua file that is read.
    Played,
    /// A file of the format that is never read.
    Unplayed,
    /// A spreadsheet in `data/`, in a format that is not read.
    Workbook,
    /// `scripts` or `tests` itself.
    LuaFolder,
    /// A played file or folder whose name is off by its case or its extension.
    Misnamed {
        right_name: String,
    },
    /// A file that is not played, but was probably meant to be.
    Stray {
        advice: String,
    },
    Other,
}

impl Role {
    /// `path` is relative to the pack, with `/` separators.
    pub(super) fn of(path: &str, format: &PackFormat) -> Self {
        if has_hidden_part(path) {
            return Self::Other;
        }
        match path.rsplit_once('/') {
            None | Some(("", _)) => Self::at_top(path.trim_start_matches('/'), format),
            Some(_) if data::name_of(path).is_some() => Self::Played,
            Some(_) if data::name_of_workbook(path).is_some() => Self::Workbook,
            Some((_, name)) if is_in_lua_folder(path) => Self::in_lua_folder(name),
            Some(_) => Self::Other,
        }
    }

    fn at_top(name: &str, format: &PackFormat) -> Self {
        let meant = name_as_meant(name);
        if format.plays(name) {
            Self::Played
        } else if LUA_FOLDERS.contains(&name) {
            Self::LuaFolder
        } else if format.unplayed_files.contains(&name) {
            Self::Unplayed
        } else if format.plays(&meant) || LUA_FOLDERS.contains(&name.to_lowercase().as_str()) {
            Self::Misnamed { right_name: meant }
        } else if lua_stem(&meant).is_some() {
            Self::Stray { advice: "move it into `scripts/` if it is part of the pack".to_owned() }
        } else if let Some(near) = nearest_top_name(&meant, format) {
            Self::Stray { advice: format!("did you mean `{near}`?") }
        } else {
            Self::Other
        }
    }

    fn in_lua_folder(name: &str) -> Self {
        let meant = name_as_meant(name);
        if lua_stem(name).is_some() {
            Self::Played
        } else if let Some(ending) = LUA_ENDINGS.into_iter().find(|ending| meant.ends_with(ending)) {
            let stem_end = name.to_ascii_lowercase().rfind(".lua");
            let stem = stem_end.and_then(|end| name.get(..end)).unwrap_or(name);
            Self::Misnamed { right_name: format!("{stem}{ending}") }
        } else {
            Self::Other
        }
    }
}

/// `name` in small letters, without the second extension that an editor adds when it hides extensions.
fn name_as_meant(name: &str) -> String {
    let lower = name.to_lowercase();
    let meant = lower.strip_suffix(".txt").unwrap_or(&lower);
    match meant.strip_suffix(".toml") {
        Some(stem) if stem.ends_with(".toml") => stem.to_owned(),
        _ => meant.to_owned(),
    }
}

/// The played file or Lua folder that `name` may be a misspelling of.
fn nearest_top_name(name: &str, format: &PackFormat) -> Option<String> {
    let Some(stem) = name.strip_suffix(".toml") else {
        return nearest(name, LUA_FOLDERS).map(str::to_owned);
    };
    let played_stems = format.played_files().map(|file| file.trim_end_matches(".toml"));
    Some(format!("{}.toml", nearest(stem, played_stems)?))
}

pub(super) fn is_in_lua_folder(path: &str) -> bool {
    path.split('/').next().is_some_and(|top| LUA_FOLDERS.contains(&top))
}

/// Whether the name of the file, or of a folder on the way to the file, starts with a dot.
pub(super) fn has_hidden_part(path: &str) -> bool {
    path.split('/').any(|part| part.starts_with('.'))
}
