//! Noticing that a pack's file has been saved.

use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use super::workbench::Message;
use crate::engine::Loader;

/// Watches each pack that is a folder, for as long as the watcher is kept.
pub(super) fn watch(loader: &Loader, workbench: Sender<Message>) -> notify::Result<RecommendedWatcher> {
    let folders = pack_folders(loader)?;
    let watched_folders = folders.clone();
    let mut watcher = notify::recommended_watcher(move |event| {
        if may_change_a_pack(&watched_folders, event) {
            _ = workbench.send(Message::Saved);
        }
    })?;
    for folder in &folders {
        watcher.watch(folder, RecursiveMode::Recursive)?;
    }
    Ok(watcher)
}

/// The canonical path of each loaded pack that is a folder.
fn pack_folders(loader: &Loader) -> std::io::Result<Vec<PathBuf>> {
    let mut packs = Vec::new();
    if let Some(main_pack) = loader.folder() {
        packs.push(main_pack);
    }
    let (_, flags) = loader.arguments();
    for (flag, value) in &flags {
        if *flag == "with" {
            packs.push(Path::new(value));
        }
    }
    packs.into_iter().filter(|pack| pack.is_dir()).map(Path::canonicalize).collect()
}

fn may_change_a_pack(folders: &[PathBuf], event: notify::Result<Event>) -> bool {
    // After an error or an overflow, anything may have changed.
    let Ok(event) = event else { return true };
    if event.need_rescan() {
        return true;
    }
    !event.kind.is_access() && event.paths.iter().any(|path| !is_hidden(folders, path))
}

/// Whether a name on the way from a pack's folder to `path` begins with a dot, as `.git` and editors' swap files do.
/// Loading skips such files.
fn is_hidden(folders: &[PathBuf], path: &Path) -> bool {
    let Some(path_in_pack) = folders.iter().find_map(|folder| path.strip_prefix(folder).ok()) else { return false };
    path_in_pack.iter().any(|name| name.as_encoded_bytes().starts_with(b"."))
}
