//! The one way that a file is written: atomically, by one command at a time, and never over a file of another kind.
//!
//! The text goes to a temporary file beside the target, which then takes its name. That file is also the lock, so a
//! process that is killed leaves nothing that blocks the next.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::pack::limits::MEBIBYTE;
use crate::pack::{Diagnostic, bundle, read_text_within};

/// As many links as Linux follows.
const MAX_LINKS: usize = 40;
/// No text file that we write is larger.
pub(crate) const MAX_OUTPUT_BYTES: usize = 128 * MEBIBYTE;
/// How much of the target's name the temporary file's holds, so that it stays within every system's limit.
const MAX_STEM_BYTES: usize = 200;
const TEMPORARY: (&str, &str) = (".bosswright-", ".tmp");
/// A new folder is built under its temporary file's name with this added.
const DRAFT_EXTENSION: &str = "d";
const NEW_FILE: FileKind = FileKind { noun: "empty", recognises: |_| false };

/// A kind of file that we write.
#[derive(Clone, Copy)]
pub(crate) struct FileKind {
    /// With its article, as in `a replay`.
    pub(crate) noun: &'static str,
    /// Whether a file with this text is of the kind, and so may be replaced.
    pub(crate) recognises: fn(&str) -> bool,
}

#[derive(Clone, Copy)]
enum Content {
    Text(FileKind),
    Bundle,
}

/// The right to write one file. Claim it before the work that fills it, so that a bad path costs nothing.
pub(crate) struct Output {
    /// As the user gave it.
    path: PathBuf,
    content: Content,
    /// The temporary file's path and its locked handle; `None` for a pipe, a device or stdout, which is written directly.
    temporary: Option<(PathBuf, File)>,
}

/// The file that `path` leads to, which need not exist yet.
fn behind_links(path: &Path) -> PathBuf {
    let step = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), step).take(MAX_LINKS + 1).last().unwrap_or_default()
}

fn temporary_path(path: &Path) -> PathBuf {
    let target = behind_links(path);
    let name = target.file_name().unwrap_or_default().to_string_lossy();
    let name = format!("{}{}{}", TEMPORARY.0, &name[..name.floor_char_boundary(MAX_STEM_BYTES)], TEMPORARY.1);
    Path::new(".").join(target.with_file_name(name))
}

fn is_at(file: &File, path: &Path) -> bool {
    let held = file.try_clone().and_then(Handle::from_file);
    held.is_ok_and(|held| Handle::from_path(path).is_ok_and(|named| named == held))
}

/// Whether `path` is the file that stdout is sent to. A rename would take that file from under the results.
fn is_stdout(path: &Path) -> bool {
    path.is_file() && Handle::stdout().is_ok_and(|stdout| Handle::from_path(path).is_ok_and(|named| named == stdout))
}

/// Opens a temporary file that another process made, to wait for its lock.
fn reopen(path: &Path) -> io::Result<File> {
    if !path.symlink_metadata()?.is_file() {
        return Err(io::Error::other(format!("`{}` is in the way", path.display())));
    }
    File::options().write(true).open(path)
}

/// Makes the temporary file at `path` and locks it, after whoever holds it has finished.
fn lock(path: &Path, on_wait: impl FnOnce()) -> io::Result<File> {
    let mut on_wait = Some(on_wait);
    loop {
        let made = File::create_new(path);
        let is_new = made.is_ok();
        let file = match made {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => match reopen(path) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
                reopened => reopened?,
            },
            made => made?,
        };
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => {
                on_wait.take().into_iter().for_each(|on_wait| on_wait());
                file.lock()?;
            }
            locked => locked?,
        }
        // The last holder may have renamed or removed it meanwhile.
        match (is_at(&file, path), is_new) {
            (true, true) => return Ok(file),
            (true, false) => discard(path)?,
            (false, _) => {}
        }
    }
}

/// Removes a temporary file whose lock we hold, and the folder that was being built under it.
fn discard(temporary: &Path) -> io::Result<()> {
    _ = fs::remove_dir_all(temporary.with_added_extension(DRAFT_EXTENSION));
    fs::remove_file(temporary)
}

/// Removes the temporary files that killed processes left in `folder`: those that nobody has locked.
fn sweep(folder: &Path) {
    for path in fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let file = (name.starts_with(TEMPORARY.0) && name.ends_with(TEMPORARY.1)).then(|| reopen(&path).ok());
        if let Some(_locked) = file.flatten().filter(|file| file.try_lock().is_ok() && is_at(file, &path)) {
            _ = discard(&path);
        }
    }
}

fn failure(path: &Path, error: &io::Error) -> Diagnostic {
    let is_lost = error.kind() == io::ErrorKind::NotFound;
    let cause = if is_lost { "its folder does not exist".to_owned() } else { error.to_string() };
    Diagnostic::error(format!("cannot write `{}`: {cause}", path.display()))
}

/// The files and folders made so far, which are removed again unless the list is cleared.
#[derive(Default)]
struct Made(Vec<PathBuf>);

impl Made {
    /// Makes the folders that lead to `path`.
    fn parents(&mut self, path: &Path) -> Result<(), Diagnostic> {
        let folders = Vec::from_iter(path.ancestors().skip(1).filter(|folder| folder.file_name().is_some()));
        for folder in folders.into_iter().rev() {
            match fs::create_dir(folder) {
                Ok(()) => self.0.push(folder.to_owned()),
                Err(_) if folder.is_dir() => {}
                Err(error) => return Err(failure(folder, &error)),
            }
        }
        Ok(())
    }

    fn files(&mut self, folder: &Path, files: &[(String, String)]) -> Result<(), Diagnostic> {
        for (name, text) in files {
            let path = folder.join(name);
            self.parents(&path)?;
            Output::claim(&path, NEW_FILE, || ())?.write(text)?;
            self.0.push(path);
        }
        Ok(())
    }
}

impl Drop for Made {
    fn drop(&mut self) {
        self.0.iter().rev().for_each(|path| _ = fs::remove_file(path).or_else(|_| fs::remove_dir(path)));
    }
}

impl Output {
    /// Writes all of `files` in `folder`, in order, or none. A folder that is not there yet appears whole.
    pub(crate) fn create_all(folder: &Path, files: &[(String, String)]) -> Result<(), Diagnostic> {
        if let Some(taken) = files.iter().map(|(name, _)| folder.join(name)).find(|it| it.symlink_metadata().is_ok()) {
            let refusal = Diagnostic::error(format!("{} already exists, so nothing was written", taken.display()));
            return Err(refusal.help("name a new or empty folder"));
        }
        let (folder, mut made) = (PathBuf::from_iter(folder.components()), Made::default());
        made.parents(&folder)?;
        if folder.file_name().is_none() || folder.symlink_metadata().is_ok() {
            made.files(&folder, files)?;
        } else {
            let _claim = Output::claim(&folder, NEW_FILE, || ())?;
            let draft = temporary_path(&folder).with_added_extension(DRAFT_EXTENSION);
            made.files(&draft, files)?;
            fs::rename(&draft, &folder).map_err(|error| failure(&folder, &error))?;
            draft.parent().into_iter().for_each(sweep);
        }
        made.0.clear();
        Ok(())
    }

    /// Makes sure that `path` can be written, and keeps other commands from it. `on_wait` runs if one has it now.
    pub(crate) fn claim(path: &Path, kind: FileKind, on_wait: impl FnOnce()) -> Result<Output, Diagnostic> {
        Output::claim_for(path, Content::Text(kind), on_wait)
    }

    /// The same for a `.lxpack` bundle.
    pub(crate) fn claim_bundle(path: &Path, on_wait: impl FnOnce()) -> Result<Output, Diagnostic> {
        Output::claim_for(path, Content::Bundle, on_wait)
    }

    fn claim_for(path: &Path, content: Content, on_wait: impl FnOnce()) -> Result<Output, Diagnostic> {
        let mut output = Output { path: path.to_owned(), content, temporary: None };
        if !output.is_stream() {
            output.check_target()?;
            let temporary = temporary_path(path);
            let file = lock(&temporary, on_wait).map_err(|error| failure(path, &error))?;
            output.temporary = Some((temporary, file));
        }
        Ok(output)
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Whether `path` names this same file. One command must not claim a file twice, or it would wait for itself.
    pub(crate) fn is_for(&self, path: &Path) -> bool {
        self.temporary.as_ref().is_some_and(|(_, file)| is_at(file, &temporary_path(path)))
    }

    /// Gives the file this text. `true` if that replaced an older one.
    pub(crate) fn write(self, text: &str) -> Result<bool, Diagnostic> {
        self.write_bytes(text.as_bytes())
    }

    pub(crate) fn write_bytes(mut self, bytes: &[u8]) -> Result<bool, Diagnostic> {
        let existed = self.temporary.is_some() && self.check_target()?;
        self.replace(bytes).map_err(|error| failure(&self.path, &error))?;
        Ok(existed)
    }

    pub(crate) fn is_stream(&self) -> bool {
        is_stdout(&self.path) || self.path.metadata().is_ok_and(|target| !target.is_file() && !target.is_dir())
    }

    /// Whether there is a file to replace. It is an error if there is one that must stay.
    fn check_target(&self) -> Result<bool, Diagnostic> {
        let shown = self.path.display().to_string();
        let refuse = |cause: &str| Err(failure(&self.path, &io::Error::other(cause)));
        let target = match self.path.metadata() {
            Ok(target) => target,
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(failure(&self.path, &error)),
            // `file_name` passes over a final `/` or `/.`.
            Err(_) if self.path.file_name().is_some_and(|name| shown.ends_with(&*name.to_string_lossy())) => {
                return Ok(false);
            }
            Err(_) => return refuse("it names no file"),
        };
        let (noun, is_replaceable) = match self.content {
            Content::Text(FileKind { noun, recognises }) => {
                let text = read_text_within(&self.path, &shown, MAX_OUTPUT_BYTES);
                (noun, text.is_ok_and(|text| text.is_empty() || recognises(&text)))
            }
            Content::Bundle => ("a bundle", (target.is_file() && target.len() == 0) || bundle::has_magic(&self.path)),
        };
        if !is_replaceable {
            let refusal = Diagnostic::error(format!("`{shown}` exists and is not {noun}, so it was left alone"));
            return Err(refusal.help("write to another name"));
        }
        if target.permissions().readonly() { refuse("it is read-only") } else { Ok(true) }
    }

    fn replace(&mut self, bytes: &[u8]) -> io::Result<()> {
        let Some((temporary, file)) = &mut self.temporary else {
            return if is_stdout(&self.path) { io::stdout().write_all(bytes) } else { fs::write(&self.path, bytes) };
        };
        let target = behind_links(&self.path);
        fs::metadata(&target).map_or(Ok(()), |old| file.set_permissions(old.permissions()))?;
        file.write_all(bytes)?;
        file.sync_all()?;
        fs::rename(&temporary, target)?;
        let folder = temporary.parent().unwrap_or(Path::new("."));
        // The new file is in place either way, and not every system can sync a folder.
        _ = File::open(folder).and_then(|folder| folder.sync_all());
        sweep(folder);
        Ok(())
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        // After a write the name is free, and may be another process's already.
        if let Some((path, _)) = self.temporary.as_ref().filter(|(path, file)| is_at(file, path)) {
            _ = discard(path);
        }
    }
}
