//! Replacing a file so that a crash at any instant leaves the old one or the new one.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::pack::Diagnostic;

/// As many links as Linux follows.
const MAX_LINKS: usize = 40;

pub(crate) fn write_atomically(path: &Path, text: &str) -> Result<(), Diagnostic> {
    replace(path, text.as_bytes()).map_err(|error| {
        let cause = if error.kind() == io::ErrorKind::NotFound {
            "its folder does not exist".into()
        } else {
            error.to_string()
        };
        Diagnostic::error(format!("cannot write `{}`: {cause}", path.display()))
    })
}

/// The file that `path` leads to, which need not exist yet.
fn behind_links(path: &Path) -> PathBuf {
    let step = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), step).take(MAX_LINKS + 1).last().unwrap_or_default()
}

pub(super) fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let target = behind_links(path);
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let permissions = fs::metadata(&target).ok().map(|old| old.permissions());
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::other("it is read-only"));
    }
    // Made as any new file is, since a temporary file's own permissions are stricter than the user's.
    let made = tempfile::Builder::new().prefix(".bosswright-").make_in(folder, |path| fs::File::create_new(path));
    let mut file = made?;
    if let Some(permissions) = permissions {
        file.as_file().set_permissions(permissions)?;
    }
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(&target)?;
    // The new file is in place either way, and not every system can sync a folder.
    _ = fs::File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}
