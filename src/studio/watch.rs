//! Noticing that a pack's file has been saved.

use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use super::workbench::Message;
use crate::engine::Loader;

/// Editors' swap files and `.git` are hidden, and loading skips them too.
fn is_loaded(folders: &[PathBuf], path: &Path) -> bool {
    let inside = folders.iter().find_map(|folder| path.strip_prefix(folder).ok()).unwrap_or(Path::new(""));
    !inside.iter().any(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// Watches each pack that is a folder, for as long as the watcher is kept.
pub(super) fn watch(loader: &Loader, workbench: Sender<Message>) -> notify::Result<RecommendedWatcher> {
    let (_, flags) = loader.arguments();
    let with = flags.iter().filter(|(flag, _)| *flag == "with").map(|(_, pack)| Path::new(pack));
    let folders = loader.folder().into_iter().chain(with).filter(|pack| pack.is_dir());
    let folders = folders.map(Path::canonicalize).collect::<Result<Vec<_>, _>>()?;
    let watched = folders.clone();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
        // After an error or an overflow, anything may have changed.
        let is_change = |event: &Event| !event.kind.is_access() && event.paths.iter().any(|it| is_loaded(&watched, it));
        if event.ok().is_none_or(|event| event.need_rescan() || is_change(&event)) {
            _ = workbench.send(Message::Saved);
        }
    })?;
    folders.iter().try_for_each(|folder| watcher.watch(folder, RecursiveMode::Recursive))?;
    Ok(watcher)
}
