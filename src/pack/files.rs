//! Gathering a pack's files from a folder or from the binary.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use walkdir::{DirEntry, WalkDir};

use super::limits::{MAX_FILE_BYTES, MAX_FILES, MAX_FOLDER_DEPTH, MAX_FOLDER_ENTRIES, MAX_PACK_BYTES, MEBIBYTE};
use super::role::{Role, has_hidden_part, is_in_lua_folder, lua_stem};
use super::schema::MANIFEST;
use super::text_file::{decode_text, read_text_within, unreadable};
use super::tree::embedded_files;
use super::{Diagnostic, PackFormat, data};

/// A pack's files with any warnings, or else its faults and warnings.
pub(crate) type Gathered = Result<(PackFiles, Vec<Diagnostic>), Vec<Diagnostic>>;

/// The text of everything in a pack that can affect a fight.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct PackFiles {
    /// The folder as the user typed it, or the built-in name. It prefixes paths in messages.
    pub(crate) label: String,
    /// Text with LF line ends, by relative path with `/` separators.
    pub(crate) files: BTreeMap<String, String>,
    /// The section files that the pack has and that are never read, such as `audio.toml`.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) unplayed: BTreeSet<String>,
}

impl PackFiles {
    #[cfg(test)]
    pub(crate) fn new<P: Into<String>, T: Into<String>>(label: &str, files: impl IntoIterator<Item = (P, T)>) -> Self {
        let files = files.into_iter().map(|(path, text)| (path.into(), text.into())).collect();
        Self { label: label.to_owned(), files, unplayed: BTreeSet::new() }
    }

    /// Reads the played files of the pack in `dir`, with any warnings. A failure lists the warnings too.
    pub(crate) fn read(dir: &Path, format: &'static PackFormat) -> Gathered {
        let label = dir.display().to_string();
        let root = dir.canonicalize().map_err(|error| unreadable(&label, &error))?;
        if !root.is_dir() {
            let fault = Diagnostic::error(format!("`{label}` is a file, and a pack is a folder or a `.lxpack` bundle"));
            return Err(fault.help(format!("name the folder that holds `{MANIFEST}`")).into());
        }
        let mut folder = Folder::new(label, root, format);
        folder.walk()?;
        folder.finish()
    }

    /// [`PackFiles::read`] for a pack that is held in memory, as each file's bytes by its path.
    pub(crate) fn from_memory(label: &str, files: &BTreeMap<String, Vec<u8>>, format: &'static PackFormat) -> Gathered {
        let mut folder = Folder::new(label.to_owned(), PathBuf::new(), format);
        for (index, (path, bytes)) in files.iter().enumerate() {
            let path = path.replace('\\', "/");
            let mut path = path.trim_start_matches("./");
            // A misnamed folder, such as `Scripts`, is reported in place of the files inside it.
            let top = path.split('/').next().unwrap_or_default();
            if matches!(Role::of(top, format), Role::Misnamed { .. }) {
                path = top;
            }
            folder.add_file(path.to_owned(), |shown| decode_text(bytes, shown, MAX_FILE_BYTES));
            folder.check_limits(index + 1)?;
        }
        folder.found.dedup();
        folder.finish()
    }

    /// The played files of a pack that is built into the binary.
    pub(crate) fn embedded(name: &str, dir: &include_dir::Dir<'_>, format: &PackFormat) -> Self {
        let mut pack = Self { label: name.to_owned(), ..Self::default() };
        for (path, file) in embedded_files(dir) {
            if matches!(Role::of(&path, format), Role::Played)
                && let Some(text) = file.contents_utf8()
            {
                pack.files.insert(path, text.replace("\r\n", "\n"));
            }
        }
        pack
    }

    /// How messages name one of the pack's files.
    pub(crate) fn path_of(&self, file: &str) -> String {
        path_of(&self.label, file)
    }

    /// The path and text of each Lua file under `folder` (`scripts` or `tests`), in path order.
    pub(crate) fn lua<'a>(&'a self, folder: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
        let files = self.files.iter().map(|(path, text)| (path.as_str(), text.as_str()));
        files.filter(move |(path, _)| path.split_once('/').is_some_and(|(top, _)| top == folder))
    }
}

/// A pack's folder, part of the way through being read.
struct Folder {
    pack: PackFiles,
    format: &'static PackFormat,
    root: PathBuf,
    bytes_read: usize,
    /// The paths of the spreadsheets that are not read.
    workbooks: Vec<String>,
    found: Vec<Diagnostic>,
}

impl Folder {
    fn new(label: String, root: PathBuf, format: &'static PackFormat) -> Folder {
        let pack = PackFiles { label, ..PackFiles::default() };
        Folder { pack, format, root, bytes_read: 0, workbooks: Vec::new(), found: Vec::new() }
    }

    /// Refuses `x.lua` beside `x.luau`, and `x.toml` beside `x.csv`, since a `require` could mean either.
    fn check_module_names(&mut self) {
        let mut paths_by_stem = BTreeMap::new();
        for path in self.pack.files.keys() {
            if let Some(stem) = lua_stem(path).or(data::name_of(path))
                && let Some(twin) = paths_by_stem.insert(stem, path)
            {
                let message =
                    format!("`{}` and `{}` have the same name", self.pack.path_of(twin), self.pack.path_of(path));
                self.found.push(Diagnostic::error(message).help("remove or rename one of them"));
            }
        }
    }

    fn finish(mut self) -> Gathered {
        self.check_module_names();
        self.found.extend(self.workbooks.iter().filter_map(|path| self.pack.workbook_hint(path)));
        if self.found.iter().any(Diagnostic::is_error) { Err(self.found) } else { Ok((self.pack, self.found)) }
    }

    /// Fails at once past a limit, and collects every other fault.
    fn walk(&mut self) -> Result<(), Diagnostic> {
        let mut entries = WalkDir::new(&self.root).min_depth(1).follow_links(true).sort_by_file_name().into_iter();
        let mut seen = 0;
        while let Some(entry) = entries.next() {
            seen += 1;
            match entry {
                Ok(entry) => {
                    let should_enter = self.visit(&entry);
                    if !should_enter && entry.file_type().is_dir() {
                        entries.skip_current_dir();
                    }
                }
                Err(error) => self.note_unreadable(&error),
            }
            self.check_limits(seen)?;
        }
        Ok(())
    }

    fn check_limits(&self, entries_seen: usize) -> Result<(), Diagnostic> {
        let excess = if entries_seen > MAX_FOLDER_ENTRIES {
            format!("{MAX_FOLDER_ENTRIES} files and folders")
        } else if self.pack.files.len() > MAX_FILES {
            format!("{MAX_FILES} TOML and Lua files")
        } else if self.bytes_read > MAX_PACK_BYTES {
            format!("{} MiB of TOML and Lua", MAX_PACK_BYTES / MEBIBYTE)
        } else {
            return Ok(());
        };
        Err(Diagnostic::error(format!("`{}` is over a pack's limit of {excess}", self.pack.label)))
    }

    /// Takes in one file or folder, and returns whether the walk should enter it.
    fn visit(&mut self, entry: &DirEntry) -> bool {
        let path = relative(entry.path(), &self.root);
        let shown = self.pack.path_of(&path);
        let is_folder = entry.file_type().is_dir();
        let is_lua_folder = is_folder && !is_hidden(entry.path()) && is_in_lua_folder(&path);
        let is_played = matches!(Role::of(&path, self.format), Role::Played);
        if (is_lua_folder || is_played) && links_outside(entry, &self.root) {
            self.found.push(outside_link_error(&shown));
            return false;
        }
        if is_lua_folder && entry.depth() > MAX_FOLDER_DEPTH {
            let message = format!("`{shown}` is over the limit of {MAX_FOLDER_DEPTH} folders deep");
            self.found.push(Diagnostic::error(message));
            return false;
        }
        if is_lua_folder {
            return true;
        }
        if path == data::FOLDER {
            return is_folder && !links_outside(entry, &self.root);
        }
        self.add_file(path, |shown| read_text_within(entry.path(), shown, MAX_FILE_BYTES));
        false
    }

    /// Takes in one file. `read` is given the file's name for messages, and runs only if the file is played.
    fn add_file(&mut self, path: String, read: impl FnOnce(&str) -> Result<String, Diagnostic>) {
        let shown = self.pack.path_of(&path);
        match Role::of(&path, self.format) {
            Role::Played => match read(&shown) {
                Ok(text) => {
                    self.bytes_read += text.len();
                    self.pack.files.insert(path, text);
                }
                Err(fault) => self.found.push(fault),
            },
            Role::Unplayed => {
                self.pack.unplayed.insert(path);
            }
            Role::Workbook => self.workbooks.push(path),
            Role::Misnamed { right_name } => {
                let name = path.rsplit('/').next().unwrap_or_default();
                let cause = if name.eq_ignore_ascii_case(&right_name) {
                    "its name is in the wrong case"
                } else {
                    "it has the wrong extension"
                };
                let fault = Diagnostic::error(format!("`{shown}` cannot be loaded: {cause}"));
                self.found.push(fault.help(format!("rename it to `{right_name}`")));
            }
            Role::Stray { advice } => {
                self.found.push(Diagnostic::warning(format!("`{shown}` is not loaded")).help(advice));
            }
            Role::LuaFolder | Role::Other => {}
        }
    }

    /// A dangling link matters only where something would be read: editors leave them as lock files.
    fn note_unreadable(&mut self, error: &walkdir::Error) {
        let path = relative(error.path().unwrap_or(&self.root), &self.root);
        let may_hold_lua = is_in_lua_folder(&path) && !has_hidden_part(&path);
        let is_played = matches!(Role::of(&path, self.format), Role::Played | Role::LuaFolder);
        if path.is_empty() || may_hold_lua || is_played {
            let shown = self.pack.path_of(&path);
            self.found.push(match error.io_error() {
                Some(error) => unreadable(&shown, error),
                None => Diagnostic::error(format!("`{shown}` is a link to a folder that holds it")),
            });
        }
    }
}

pub(super) fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// Whether `entry` is a symbolic link whose target is not under `root`.
pub(super) fn links_outside(entry: &DirEntry, root: &Path) -> bool {
    entry.path_is_symlink() && !entry.path().canonicalize().is_ok_and(|target| target.starts_with(root))
}

pub(super) fn outside_link_error(shown: &str) -> Diagnostic {
    let fault = Diagnostic::error(format!("`{shown}` is a link that leads outside the pack"));
    fault.help("put a copy in the pack, or share it through a pack that this one `requires`")
}

/// How messages name `file` of the pack that they call `label`.
pub(super) fn path_of(label: &str, file: &str) -> String {
    if label.is_empty() {
        return file.to_owned();
    }
    format!("{}/{file}", label.trim_end_matches(std::path::is_separator))
}

/// The path from `root` to `path`, with `/` separators.
pub(super) fn relative(path: &Path, root: &Path) -> String {
    let parts: Vec<_> = path.strip_prefix(root).unwrap_or(path).iter().map(|part| part.to_string_lossy()).collect();
    parts.join("/")
}
