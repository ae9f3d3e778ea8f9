//! Writes the packs that a replay carries back into folders.

use std::path::{Component, Path, PathBuf};

use super::Replay;
use crate::engine::{Error, Output};
use crate::pack::Diagnostic;

const CATALOG_FILE: &str = "catalog.toml";

/// Where a replay's parts were written.
pub(crate) struct Extracted {
    pub(crate) main: Option<PathBuf>,
    pub(crate) with: Vec<PathBuf>,
    pub(crate) catalog: Option<PathBuf>,
}

impl Replay {
    /// Writes each pack to a folder of its id under `folder`, and any catalog beside them. It replaces nothing.
    pub(crate) fn extract(&self, folder: &Path) -> Result<Extracted, Error> {
        let mut files = Vec::new();
        for pack in self.packs() {
            for (path, text) in &pack.files {
                files.push((format!("{}/{path}", pack.label), text.clone()));
            }
        }
        if let Some(catalog) = &self.catalog {
            files.push((CATALOG_FILE.to_owned(), catalog.clone()));
        }
        if files.is_empty() {
            return Err(
                Diagnostic::error("this replay carries no pack: its fight is of the built-in game alone").into()
            );
        }
        // A replay may come from anyone.
        if let Some((path, _)) = files.iter().find(|(path, _)| !stays_inside(path)) {
            return Err(Diagnostic::error(format!("the replay is damaged: `{path}` is not a path in a pack")).into());
        }
        Output::create_all(folder, &files)?;
        Ok(Extracted {
            main: self.main.as_ref().map(|pack| folder.join(&pack.label)),
            with: self.with.iter().map(|pack| folder.join(&pack.label)).collect(),
            catalog: self.catalog.as_ref().map(|_| folder.join(CATALOG_FILE)),
        })
    }
}

fn stays_inside(path: &str) -> bool {
    let has_only_names = Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
    has_only_names && !path.contains(['\\', ':'])
}
