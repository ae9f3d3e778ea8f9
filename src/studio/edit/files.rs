//! Writing an edit to the pack's folder, and taking it back.

use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use sha2::{Digest, Sha256};

use super::layout::{as_loaded, in_style_of};
use crate::engine::{Error, FileKind, Game, Loader, Output};
use crate::pack::Diagnostic;
use crate::pack::schema::MANIFEST;

const PACK_FILE: FileKind = FileKind { noun: "a text file", recognises: |_| true };
const MAX_UNDO_STEPS: usize = 200;

/// A digest of a file's text. An edit carries the stamp of the text that the user saw.
pub(super) fn stamp(text: &str) -> String {
    Sha256::digest(text).iter().take(12).map(|byte| format!("{byte:02x}")).collect()
}

/// A file's new text, which is known to load.
pub(crate) struct Draft {
    pub(crate) file: String,
    /// The stamp of the text that the draft was made from, or `None` for a new file.
    base_stamp: Option<String>,
    text: String,
    /// The game as it loads with the new text.
    pub(crate) game: Game,
}

impl Draft {
    pub(super) fn new(game: &Game, file: &str, text: String) -> Result<Draft, Error> {
        let base_stamp = game.world().main_pack().and_then(|pack| pack.files.files.get(file)).map(|text| stamp(text));
        let game = game.with_file(file, &text)?;
        Ok(Draft { file: file.to_owned(), base_stamp, text, game })
    }
}

/// One write that can be undone.
struct UndoStep {
    file: String,
    /// `None` if the write created the file.
    before: Option<String>,
    after: String,
}

impl UndoStep {
    /// Names the first line that an undo changes.
    fn undoing_in_words(&self) -> String {
        let Some(before) = &self.before else { return format!("Removed {}, which the last edit had made.", self.file) };
        let same_lines = before.lines().zip(self.after.lines()).take_while(|(old, new)| old == new).count();
        let place = format!("Took back the last edit, at {}:{}", self.file, same_lines + 1);
        match before.lines().skip(same_lines).find(|line| !line.trim().is_empty()) {
            Some(line) if before.lines().count() >= self.after.lines().count() => format!("{place}: `{}`", line.trim()),
            _ => format!("{place}, and removed what it had added."),
        }
    }
}

/// Writes drafts, and remembers the writes so as to undo them.
#[derive(Default)]
pub(crate) struct Editor {
    /// The oldest comes first.
    undo_steps: Vec<UndoStep>,
}

/// The path of `file` in a pack's folder. It is an error if `file`, or a link on the way, leads out of the folder.
pub(crate) fn path_inside(folder: &Path, file: &str) -> Result<PathBuf, Error> {
    let path = folder.join(file);
    let has_only_names = Path::new(file).components().all(|part| matches!(part, Component::Normal(_)));
    if has_only_names && resolves_inside(folder, &path) {
        return Ok(path);
    }
    Err(Error::usage(format!("`{file}` leads out of the pack, so it was not written")))
}

/// Whether `path` is in `folder` once links are followed. A path that does not exist yet is judged by the nearest of
/// its ancestors that does.
fn resolves_inside(folder: &Path, path: &Path) -> bool {
    let Some(existing) = path.ancestors().find(|ancestor| ancestor.symlink_metadata().is_ok()) else { return false };
    let Ok(real_path) = existing.canonicalize() else { return false };
    let Ok(real_folder) = folder.canonicalize() else { return false };
    real_path.starts_with(real_folder)
}

/// The file's text, or `None` if there is no such file.
fn read(path: &Path) -> Result<Option<String>, Error> {
    let refuse = |cause: &dyn std::fmt::Display| Error::usage(format!("cannot edit `{}`: {cause}", path.display()));
    let metadata = match path.metadata() {
        Ok(metadata) => metadata,
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        Err(error) => return Err(refuse(&error)),
    };
    if !metadata.is_file() {
        return Err(refuse(&"it is no file"));
    }
    let bytes = fs::read(path).map_err(|error| refuse(&error))?;
    let text = String::from_utf8(bytes).map_err(|_| refuse(&"it is not UTF-8; save it as that first"))?;
    Ok(Some(text))
}

pub(super) fn conflict(file: &str, help: &str) -> Error {
    Diagnostic::error(format!("{file} has changed meanwhile, so nothing was written")).help(help).into()
}

impl Editor {
    /// Writes `draft`, unless its file has changed since the draft was made.
    pub(crate) fn write(&mut self, folder: &Path, draft: Draft) -> Result<(), Error> {
        let path = path_inside(folder, &draft.file)?;
        let output = Output::claim(&path, PACK_FILE, || {})?;
        let before = read(&path)?;
        let stamp_on_disk = before.as_ref().map(|text| stamp(&as_loaded(text)));
        if stamp_on_disk != draft.base_stamp {
            return Err(conflict(&draft.file, "once the pack has loaded again, make the change again"));
        }
        let old_text = before.as_deref().unwrap_or_default();
        let after = in_style_of(old_text, &draft.text);
        if after == old_text {
            return Ok(());
        }
        output.write(&after)?;
        self.undo_steps.push(UndoStep { file: draft.file, before, after });
        if self.undo_steps.len() > MAX_UNDO_STEPS {
            self.undo_steps.remove(0);
        }
        Ok(())
    }

    /// The file that an undo would change.
    pub(crate) fn undoable(&self) -> Option<&str> {
        self.undo_steps.last().map(|step| step.file.as_str())
    }

    /// Takes back the last write, and says what that has changed. If its file has changed since, this fails and
    /// forgets every write to that file.
    pub(crate) fn undo(&mut self, folder: &Path) -> Result<String, Error> {
        let last = self.undo_steps.last().ok_or_else(|| Error::usage("there is no edit to undo"))?;
        let file = last.file.clone();
        let path = path_inside(folder, &file)?;
        let output = Output::claim(&path, PACK_FILE, || {})?;
        if read(&path)?.as_ref() != Some(&last.after) {
            self.undo_steps.retain(|step| step.file != file);
            return Err(conflict(&file, "undoing would lose that change, so undo it in your editor"));
        }
        if let Some(text) = &last.before {
            output.write(text)?;
        } else {
            fs::remove_file(&path).map_err(|error| Error::usage(format!("cannot remove {file}: {error}")))?;
        }
        let words = last.undoing_in_words();
        self.undo_steps.pop();
        Ok(words)
    }
}

/// Writes the first pack of `loader` as the new folder `to`.
pub(crate) fn copy_pack(loader: &Loader, to: &Path) -> Result<(), Error> {
    if to.symlink_metadata().is_ok() {
        return Err(Diagnostic::error(format!("`{}` already exists", to.display())).help("give a new name").into());
    }
    let mut texts = Vec::new();
    let mut binary_files = Vec::new();
    for (file, bytes) in loader.checked_tree()?.files {
        match String::from_utf8(bytes) {
            Ok(text) => texts.push((file, text)),
            Err(error) => {
                // `create_all` takes only text, so a binary file is created empty and filled afterwards.
                texts.push((file.clone(), String::new()));
                binary_files.push((file, error.into_bytes()));
            }
        }
    }
    // The manifest is written last, so that a half-written folder does not load as a pack.
    texts.sort_by_key(|(file, _)| file == MANIFEST);
    Output::create_all(to, &texts)?;
    for (file, bytes) in binary_files {
        Output::claim(&to.join(file), PACK_FILE, || {})?.write_bytes(&bytes)?;
    }
    Ok(())
}
