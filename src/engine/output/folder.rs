//! Writing a folder of new files: all of them, or none.

use std::fs;
use std::path::{Path, PathBuf};

use super::temporary::{draft_path, remove_abandoned_files};
use super::{FileKind, Output, cannot_write};
use crate::pack::Diagnostic;

/// Replaces no file that has anything in it.
const NEW_FILE: FileKind = FileKind { noun: "empty", recognises: |_| false };

impl Output {
    /// Writes all of `files`, each a relative path and a text, in `folder`, or writes none. A folder that is not there
    /// yet appears whole. In an existing folder the files appear in order.
    pub(crate) fn create_all(folder: &Path, files: &[(String, String)]) -> Result<(), Diagnostic> {
        for (name, _) in files {
            let path = folder.join(name);
            if path.symlink_metadata().is_ok() {
                let refusal = Diagnostic::error(format!("{} already exists, so nothing was written", path.display()));
                return Err(refusal.help("name a new or empty folder"));
            }
        }
        // Going through the components drops a final `/` or `/.`.
        let folder: PathBuf = folder.components().collect();
        let mut created = CreatedPaths::default();
        created.create_parents(&folder)?;
        let folder_exists = folder.file_name().is_none() || folder.symlink_metadata().is_ok();
        if folder_exists {
            created.create_files(&folder, files)?;
        } else {
            let _lock = Output::claim(&folder, NEW_FILE, || ())?;
            let draft = draft_path(&folder);
            created.create_files(&draft, files)?;
            fs::rename(&draft, &folder).map_err(|error| cannot_write(&folder, &error))?;
            if let Some(parent) = draft.parent() {
                remove_abandoned_files(parent);
            }
        }
        created.keep();
        Ok(())
    }
}

/// The files and folders created so far. Dropping the list removes them, unless they were kept.
#[derive(Default)]
struct CreatedPaths(Vec<PathBuf>);

impl CreatedPaths {
    /// Creates the folders that lead to `path`.
    fn create_parents(&mut self, path: &Path) -> Result<(), Diagnostic> {
        let parents: Vec<&Path> = path.ancestors().skip(1).filter(|folder| folder.file_name().is_some()).collect();
        for folder in parents.into_iter().rev() {
            match fs::create_dir(folder) {
                Ok(()) => self.0.push(folder.to_owned()),
                Err(_) if folder.is_dir() => {}
                Err(error) => return Err(cannot_write(folder, &error)),
            }
        }
        Ok(())
    }

    fn create_files(&mut self, folder: &Path, files: &[(String, String)]) -> Result<(), Diagnostic> {
        for (name, text) in files {
            let path = folder.join(name);
            self.create_parents(&path)?;
            Output::claim(&path, NEW_FILE, || ())?.write(text)?;
            self.0.push(path);
        }
        Ok(())
    }

    fn keep(mut self) {
        self.0.clear();
    }
}

impl Drop for CreatedPaths {
    fn drop(&mut self) {
        for path in self.0.iter().rev() {
            if fs::remove_file(path).is_err() {
                _ = fs::remove_dir(path);
            }
        }
    }
}
