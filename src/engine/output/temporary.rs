//! The temporary file beside a target, which takes the target's name once it is whole.
//!
//! The temporary file is also the target's lock. The system releases a lock when its process ends, so a process that
//! is killed leaves nothing that blocks the next one.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::follow_links;

const NAME_PREFIX: &str = ".bosswright-";
const NAME_SUFFIX: &str = ".tmp";
/// How much of the target's name goes into the temporary file's, which must stay within every system's limit.
const MAX_TARGET_NAME_BYTES: usize = 200;
/// A new folder is built under its temporary file's name with this extension added.
const DRAFT_EXTENSION: &str = "d";

/// A temporary file whose lock this process holds. Dropping it removes the file, unless it has been renamed.
pub(super) struct TemporaryFile {
    path: PathBuf,
    file: File,
}

impl TemporaryFile {
    /// Makes and locks the temporary file of `target`. If another process holds the lock, `on_wait` runs and this
    /// call waits for that process to finish.
    pub(super) fn lock(target: &Path, on_wait: impl FnOnce()) -> io::Result<TemporaryFile> {
        let path = temporary_path(target);
        let mut on_wait = Some(on_wait);
        loop {
            let (file, is_new) = match File::create_new(&path) {
                Ok(file) => (file, true),
                Err(error) if error.kind() != io::ErrorKind::AlreadyExists => return Err(error),
                Err(_) => match open_existing(&path) {
                    Ok(file) => (file, false),
                    // The holder has finished since `create_new` failed.
                    Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
                    Err(error) => return Err(error),
                },
            };
            match file.try_lock() {
                Ok(()) => {}
                Err(TryLockError::Error(error)) => return Err(error),
                Err(TryLockError::WouldBlock) => {
                    if let Some(notify) = on_wait.take() {
                        notify();
                    }
                    file.lock()?;
                }
            }
            // The last holder may have renamed or removed the file while this process waited.
            if !is_at(&file, &path) {
                continue;
            }
            if is_new {
                return Ok(TemporaryFile { path, file });
            }
            // A killed process left this file behind.
            discard(&path)?;
        }
    }

    /// Whether this is the temporary file of `target`.
    pub(super) fn is_for(&self, target: &Path) -> bool {
        is_at(&self.file, &temporary_path(target))
    }

    /// Fills the file with `bytes`, and renames it to `target`, whose permissions it takes.
    pub(super) fn replace(&mut self, target: &Path, bytes: &[u8]) -> io::Result<()> {
        if let Ok(old) = fs::metadata(target) {
            self.file.set_permissions(old.permissions())?;
        }
        self.file.write_all(bytes)?;
        self.file.sync_all()?;
        fs::rename(&self.path, target)?;
        let folder = self.path.parent().unwrap_or(Path::new("."));
        // The new file is in place either way, and not every system can sync a folder.
        _ = File::open(folder).and_then(|folder| folder.sync_all());
        remove_abandoned_files(folder);
        Ok(())
    }
}

impl Drop for TemporaryFile {
    fn drop(&mut self) {
        // After a rename the temporary name is free, and may already be another process's.
        if is_at(&self.file, &self.path) {
            _ = discard(&self.path);
        }
    }
}

fn temporary_path(target: &Path) -> PathBuf {
    let target = follow_links(target);
    let target_name = target.file_name().unwrap_or_default().to_string_lossy();
    let short_name = &target_name[..target_name.floor_char_boundary(MAX_TARGET_NAME_BYTES)];
    Path::new(".").join(target.with_file_name(format!("{NAME_PREFIX}{short_name}{NAME_SUFFIX}")))
}

/// Where the new folder `target` is built before it takes its name.
pub(super) fn draft_path(target: &Path) -> PathBuf {
    temporary_path(target).with_added_extension(DRAFT_EXTENSION)
}

/// Whether `path` still names the open `file`.
fn is_at(file: &File, path: &Path) -> bool {
    match (file.try_clone().and_then(Handle::from_file), Handle::from_path(path)) {
        (Ok(open), Ok(named)) => open == named,
        _ => false,
    }
}

/// Opens a temporary file that another process made, to take its lock.
fn open_existing(path: &Path) -> io::Result<File> {
    if !path.symlink_metadata()?.is_file() {
        return Err(io::Error::other(format!("`{}` is in the way", path.display())));
    }
    File::options().write(true).open(path)
}

/// Removes a temporary file whose lock this process holds, and any draft folder that goes with it.
fn discard(temporary: &Path) -> io::Result<()> {
    _ = fs::remove_dir_all(temporary.with_added_extension(DRAFT_EXTENSION));
    fs::remove_file(temporary)
}

/// Removes the temporary files that killed processes left in `folder`: those that nobody has locked.
pub(super) fn remove_abandoned_files(folder: &Path) {
    let Ok(entries) = fs::read_dir(folder) else { return };
    for entry in entries.flatten() {
        let path = entry.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_temporary = name.starts_with(NAME_PREFIX) && name.ends_with(NAME_SUFFIX);
        if is_temporary
            && let Ok(file) = open_existing(&path)
            && file.try_lock().is_ok()
            && is_at(&file, &path)
        {
            _ = discard(&path);
        }
    }
}
