//! Writing an edit to the pack's folder, and taking it back.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use sha2::{Digest, Sha256};

use crate::engine::{Error, FileKind, Game, Loader, Output};
use crate::pack::Diagnostic;
use crate::pack::schema::MANIFEST;

const PACK_FILE: FileKind = FileKind { noun: "a text file", recognises: |_| true };
const BYTE_ORDER_MARK: &str = "\u{feff}";
const MAX_UNDO_STEPS: usize = 200;

/// A digest of each file of the first pack, by its path there. An edit names those that its author saw.
pub(crate) type Stamps = BTreeMap<String, String>;

fn stamp(text: &str) -> String {
    Sha256::digest(text).iter().take(12).map(|byte| format!("{byte:02x}")).collect()
}

pub(crate) fn stamps(game: &Game) -> Stamps {
    let files = game.world().main_pack().into_iter().flat_map(|pack| &pack.files.files);
    files.map(|(file, text)| (file.clone(), stamp(text))).collect()
}

/// A file's new text, which is known to load.
pub(crate) struct Draft {
    file: String,
    /// The stamp of the text that it was made from.
    base: Option<String>,
    text: String,
    pub(crate) game: Game,
}

impl Draft {
    pub(super) fn new(game: &Game, file: &str, text: String) -> Result<Draft, Error> {
        Ok(Draft { file: file.to_owned(), base: stamps(game).remove(file), game: game.with_file(file, &text)?, text })
    }
}

/// One write. `None` is a file that is not there.
struct Written {
    file: String,
    before: Option<String>,
    after: String,
}

#[derive(Default)]
pub(crate) struct Editor {
    undoable: Vec<Written>,
}

/// The path of `file` in a pack's folder, unless it or a link on the way leads out of that.
pub(crate) fn path_inside(folder: &Path, file: &str) -> Result<PathBuf, Error> {
    let path = folder.join(file);
    let is_plain = Path::new(file).components().all(|part| matches!(part, Component::Normal(_)));
    let real = path.ancestors().find(|path| path.symlink_metadata().is_ok()).and_then(|path| path.canonicalize().ok());
    match real.zip(folder.canonicalize().ok()) {
        Some((real, root)) if is_plain && real.starts_with(&root) => Ok(path),
        _ => Err(Error::usage(format!("`{file}` leads out of the pack, so it was not written"))),
    }
}

fn read(path: &Path) -> Result<Option<String>, Error> {
    let refuse = |cause: &dyn std::fmt::Display| Error::usage(format!("cannot edit `{}`: {cause}", path.display()));
    match path
        .metadata()
        .and_then(|it| if it.is_file() { fs::read(path) } else { Err(io::Error::other("it is no file")) })
    {
        Ok(bytes) => String::from_utf8(bytes).map(Some).map_err(|_| refuse(&"it is not UTF-8; save it as that first")),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(refuse(&error)),
    }
}

fn conflict(file: &str, help: &str) -> Error {
    Diagnostic::error(format!("{file} has changed meanwhile, so nothing was written")).help(help).into()
}

impl Editor {
    /// Writes `draft` if its file is still as both the draft and `seen` have it. Line ends and a byte-order mark stay.
    pub(crate) fn write(&mut self, folder: &Path, draft: Draft, seen: &Stamps) -> Result<(), Error> {
        let path = path_inside(folder, &draft.file)?;
        let output = Output::claim(&path, PACK_FILE, || {})?;
        let before = read(&path)?;
        let plain = before.as_ref().map(|text| text.trim_start_matches(BYTE_ORDER_MARK).replace("\r\n", "\n"));
        if plain.as_deref().map(stamp) != draft.base || seen.get(&draft.file) != draft.base.as_ref() {
            return Err(conflict(&draft.file, "once the pack has loaded again, make the change again"));
        }
        let old = before.as_deref().unwrap_or_default();
        let mark = if old.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" };
        let after = mark.to_owned() + &if old.contains("\r\n") { draft.text.replace('\n', "\r\n") } else { draft.text };
        if after != old {
            output.write(&after)?;
            self.undoable.push(Written { file: draft.file, before, after });
            self.undoable.drain(..self.undoable.len().saturating_sub(MAX_UNDO_STEPS));
        }
        Ok(())
    }

    /// The file that an undo would change.
    pub(crate) fn undoable(&self) -> Option<&str> {
        self.undoable.last().map(|written| written.file.as_str())
    }

    /// Takes back the last write, unless its file has changed since. Then that file's writes are forgotten.
    pub(crate) fn undo(&mut self, folder: &Path) -> Result<(), Error> {
        let last = self.undoable.last().ok_or_else(|| Error::usage("there is no edit to undo"))?;
        let (file, path) = (last.file.clone(), path_inside(folder, &last.file)?);
        let output = Output::claim(&path, PACK_FILE, || {})?;
        if read(&path)?.as_ref() != Some(&last.after) {
            self.undoable.retain(|written| written.file != file);
            return Err(conflict(&file, "undoing would lose that change, so undo it in your editor"));
        }
        match &last.before {
            Some(text) => _ = output.write(text)?,
            None => fs::remove_file(&path).map_err(|error| Error::usage(format!("cannot remove {file}: {error}")))?,
        }
        self.undoable.pop();
        Ok(())
    }
}

/// Writes the first pack of `loader` as the new folder `to`.
pub(crate) fn copy_pack(loader: &Loader, to: &Path) -> Result<(), Error> {
    if to.symlink_metadata().is_ok() {
        return Err(Diagnostic::error(format!("`{}` already exists", to.display())).help("give a new name").into());
    }
    let (mut texts, mut others) = (Vec::new(), Vec::new());
    for (file, bytes) in loader.checked_tree()?.files {
        match String::from_utf8(bytes) {
            Ok(text) => texts.push((file, text)),
            Err(error) => {
                texts.push((file.clone(), String::new()));
                others.push((file, error.into_bytes()));
            }
        }
    }
    texts.sort_by_key(|(file, _)| file == MANIFEST);
    Output::create_all(to, &texts)?;
    for (file, bytes) in others {
        Output::claim(&to.join(file), PACK_FILE, || {})?.write_bytes(&bytes)?;
    }
    Ok(())
}
