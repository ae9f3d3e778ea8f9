//! Noticing that a pack's file has been saved.

use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use super::workbench::Message;
use crate::engine::Loader;

/// Watches each pack that is a folder, for as long as it is kept.
pub(super) struct Watch {
    watcher: RecommendedWatcher,
    folders: Vec<PathBuf>,
}

impl Watch {
    pub(super) fn new(loader: &Loader, workbench: Sender<Message>) -> notify::Result<Watch> {
        let folders = pack_folders(loader)?;
        let watched_folders = folders.clone();
        let mut watcher = notify::recommended_watcher(move |event| {
            if let Some(message) = message_for(&watched_folders, event) {
                _ = workbench.send(message);
            }
        })?;
        for folder in &folders {
            watcher.watch(folder, RecursiveMode::Recursive)?;
            // Only the parent tells of a new folder in the pack's place. Saves are noticed without it.
            if let Some(parent) = folder.parent() {
                _ = watcher.watch(parent, RecursiveMode::NonRecursive);
            }
        }
        Ok(Watch { watcher, folders })
    }

    /// Watches whatever folders now have the packs' paths. A folder that is missing is watched once it is back.
    pub(super) fn renew(&mut self) {
        for folder in &self.folders {
            _ = self.watcher.unwatch(folder);
            _ = self.watcher.watch(folder, RecursiveMode::Recursive);
        }
    }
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

fn message_for(folders: &[PathBuf], event: notify::Result<Event>) -> Option<Message> {
    // After an error or an overflow, anything may have changed.
    let Ok(event) = event else { return Some(Message::FolderReplaced) };
    if event.kind.is_access() {
        None
    } else if event.need_rescan() || event.paths.iter().any(|path| folders.contains(path)) {
        Some(Message::FolderReplaced)
    } else if event.paths.iter().any(|path| is_loaded(folders, path)) {
        Some(Message::Saved)
    } else {
        None
    }
}

/// Whether `path` is in a pack, and no name on the way to it begins with a dot, as `.git` and editors' swap files do.
/// Loading skips such files.
fn is_loaded(folders: &[PathBuf], path: &Path) -> bool {
    let Some(path_in_pack) = folders.iter().find_map(|folder| path.strip_prefix(folder).ok()) else { return false };
    !path_in_pack.iter().any(|name| name.as_encoded_bytes().starts_with(b"."))
}
