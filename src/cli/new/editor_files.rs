//! The Lua stubs and JSON Schemas that an editor completes from.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::{MANIFEST, Starter};
use crate::engine::{FileKind, Output};
use crate::games::{PACK_FORMAT, jrpg_json_schemas, json_schemas};
use crate::pack::{Diagnostic, PackFiles};
use crate::script::lua_files;

/// The language server's settings, which are the user's to edit.
pub(super) const SETTINGS_FILE: &str = ".luarc.json";
pub(super) const SETTINGS: &str = include_str!("../../../templates/pack/.luarc.json");
const FOLDER: &str = ".bosswright";
/// The stubs of what only the runtime can reach.
const PRIVATE_STUBS: &str = "types/host.lua";
/// The module of each game that a script declares.
const GAME_MODULES: [(Starter, &str); 2] = [(Starter::Jrpg, "jrpg"), (Starter::D20, "d20")];
/// The built-in pack that a d20 pack may build on without naming the module.
const D20_PACK: &str = "realm";
/// A stub or a schema is ours by its path, whatever an older release put in it.
const EDITOR_FILE: FileKind = FileKind { noun: "a stub or a schema", recognises: |_| true };

/// The path in the pack and the text of each stub and schema that `games` need.
pub(super) fn for_games(games: &[Starter]) -> Vec<(String, String)> {
    let mut files = Vec::new();
    for (path, text) in ["types", "bosswright"].into_iter().flat_map(lua_files) {
        let owner = GAME_MODULES.iter().find(|(_, module)| path.starts_with(&format!("bosswright/{module}")));
        if path != PRIVATE_STUBS && owner.is_none_or(|(game, _)| games.contains(game)) {
            files.push((format!("{FOLDER}/lua/{path}"), text.to_owned()));
        }
    }
    for (name, schema) in json_schemas() {
        if games.contains(&Starter::Legaia) || format!("{name}.toml") == MANIFEST {
            files.push((format!("{FOLDER}/schemas/{name}.json"), format!("{schema:#}\n")));
        }
    }
    if games.contains(&Starter::Jrpg) {
        for (name, schema) in jrpg_json_schemas() {
            files.push((format!("{FOLDER}/schemas/{name}.json"), format!("{schema:#}\n")));
        }
    }
    files
}

/// The games that a pack's files use, and the one that the user has `named`. The pack need not load.
pub(super) fn games_of(pack: &PackFiles, named: Option<Starter>) -> Vec<Starter> {
    let mut games = Vec::from_iter(named);
    for (game, module) in GAME_MODULES {
        let spellings = [format!("bosswright/{module}"), format!("bosswright.{module}")];
        if pack.lua("scripts").any(|(_, lua)| spellings.iter().any(|spelling| lua.contains(spelling))) {
            games.push(game);
        }
    }
    if requires_d20_pack(pack) {
        games.push(Starter::D20);
    }
    let has_section_file = PACK_FORMAT.section_files.iter().any(|file| pack.files.contains_key(*file));
    if has_section_file || games.is_empty() {
        games.push(Starter::Legaia);
    }
    games
}

fn requires_d20_pack(pack: &PackFiles) -> bool {
    let Some(Ok(manifest)) = pack.files.get(MANIFEST).map(|text| text.parse::<toml::Table>()) else { return false };
    let Some(toml::Value::Array(required)) = manifest.get("requires") else { return false };
    required.iter().any(|id| id.as_str() == Some(D20_PACK))
}

/// Writes the files of `games` in a pack and removes those of other games. Gives how many files changed.
pub(super) fn refresh(pack_folder: &Path, games: &[Starter]) -> Result<usize, Diagnostic> {
    let wanted = for_games(games);
    let mut changed = 0;
    for (name, text) in &wanted {
        let path = pack_folder.join(name);
        if fs::read(&path).is_ok_and(|bytes| bytes == text.as_bytes()) {
            continue;
        }
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder).map_err(|error| failure("create", folder, &error))?;
        }
        Output::claim(&path, EDITOR_FILE, || ())?.write(text)?;
        changed += 1;
    }
    for path in replaceable_files(pack_folder) {
        if path.is_file() && wanted.iter().all(|(name, _)| pack_folder.join(name) != path) {
            fs::remove_file(&path).map_err(|error| failure("remove", &path, &error))?;
            changed += 1;
            if let Some(folder) = path.parent() {
                // This fails, as it should, while the folder holds anything.
                _ = fs::remove_dir(folder);
            }
        }
    }
    if pack_folder.join(SETTINGS_FILE).symlink_metadata().is_err() {
        Output::create_all(pack_folder, &[(SETTINGS_FILE.to_owned(), SETTINGS.to_owned())])?;
        changed += 1;
    }
    Ok(changed)
}

/// Our schemas, and the copies of built-in modules. Each release has modules of its own, so the folder says which.
fn replaceable_files(pack_folder: &Path) -> Vec<PathBuf> {
    let folder = pack_folder.join(FOLDER);
    let mut paths = Vec::new();
    for (name, _) in json_schemas() {
        paths.push(folder.join(format!("schemas/{name}.json")));
    }
    for entry in WalkDir::new(folder.join("lua/bosswright")).follow_root_links(false).into_iter().flatten() {
        if entry.path().extension().is_some_and(|extension| extension == "lua") {
            paths.push(entry.into_path());
        }
    }
    paths
}

fn failure(verb: &str, path: &Path, error: &std::io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot {verb} {}: {error}", path.display()))
}
