//! Gathering a pack's files from a folder or from the binary.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use walkdir::{DirEntry, WalkDir};

use super::limits::{MAX_FILE_BYTES, MAX_FILES, MAX_FOLDER_DEPTH, MAX_FOLDER_ENTRIES, MAX_PACK_BYTES, MEBIBYTE};
use super::schema::{MANIFEST, TOML_FILES};
use super::tree::embedded_files;
use super::{Diagnostic, Place, data};
use crate::text::nearest;

const LUA_FOLDERS: [&str; 2] = ["scripts", "tests"];
const UNPLAYED_FILES: [&str; 5] = ["audio.toml", "cards.toml", "cutscenes.toml", "modes.toml", "quests.toml"];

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
    pub(crate) fn read(dir: &Path) -> Gathered {
        let label = dir.display().to_string();
        let root = dir.canonicalize().map_err(|error| unreadable(&label, &error))?;
        if !root.is_dir() {
            let fault = Diagnostic::error(format!("`{label}` is a file, and a pack is a folder or a `.lxpack` bundle"));
            return Err(fault.help(format!("name the folder that holds `{MANIFEST}`")).into());
        }
        let mut folder = Folder::new(label, root);
        folder.walk()?;
        folder.finish()
    }

    /// The same for a pack that is held in memory, as each file's bytes by its path.
    pub(crate) fn from_memory(label: &str, files: &BTreeMap<String, Vec<u8>>) -> Gathered {
        let mut folder = Folder::new(label.to_owned(), PathBuf::new());
        for (seen, (path, bytes)) in (1..).zip(files) {
            let path = path.replace('\\', "/");
            let path = path.trim_start_matches("./");
            let top = path.split('/').next().unwrap_or_default();
            let path = if matches!(Role::of(top), Role::Misnamed(_)) { top } else { path };
            folder.add(path.to_owned(), |shown| decode_text(bytes, shown, MAX_FILE_BYTES));
            folder.check_limits(seen)?;
        }
        folder.found.dedup();
        folder.finish()
    }

    /// The played files of a pack that is built into the binary.
    pub(crate) fn embedded(name: &str, dir: &include_dir::Dir<'_>) -> Self {
        let mut pack = Self { label: name.to_owned(), ..Self::default() };
        for (path, file) in embedded_files(dir) {
            if let (Role::FaultResult, Some(text)) = (Role::of(&path), file.contents_utf8()) {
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

/// What a path inside a pack is to the loader.
enum Role {
    FaultResult,
    Unplayed,
    LuaFolder,
    /// A played file or folder whose name is off by its case or extension; holds the right name.
    Misnamed(String),
    /// Probably meant to be played; holds advice.
    Stray(String),
    Other,
}

impl Role {
    fn of(path: &str) -> Self {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        let lower = name.to_lowercase();
        // Editors that hide extensions add one of their own.
        let meant = lower.strip_suffix(".txt").unwrap_or(&lower);
        let meant = meant.strip_suffix(".toml").filter(|stem| stem.ends_with(".toml")).unwrap_or(meant);
        if path.split('/').any(|part| part.starts_with('.')) {
            Self::Other
        } else if folder.is_empty() {
            Self::at_top(name, meant)
        } else if data::name_of(path).is_some() {
            Self::FaultResult
        } else if !is_in_lua_folder(path) {
            Self::Other
        } else if name.ends_with(".lua") {
            Self::FaultResult
        } else if meant.ends_with(".lua") || meant.ends_with(".luau") {
            let stem = name.to_ascii_lowercase().rfind(".lua").and_then(|end| name.get(..end));
            Self::Misnamed(format!("{}.lua", stem.unwrap_or(name)))
        } else {
            Self::Other
        }
    }

    fn at_top(name: &str, meant: &str) -> Self {
        if TOML_FILES.contains(&name) {
            Self::FaultResult
        } else if LUA_FOLDERS.contains(&name) {
            Self::LuaFolder
        } else if UNPLAYED_FILES.contains(&name) {
            Self::Unplayed
        } else if TOML_FILES.contains(&meant) || LUA_FOLDERS.contains(&name.to_lowercase().as_str()) {
            Self::Misnamed(meant.to_owned())
        } else if meant.ends_with(".lua") {
            Self::Stray("move it into `scripts/` if it is part of the pack".to_owned())
        } else {
            let near = match meant.strip_suffix(".toml") {
                Some(stem) => nearest(stem, TOML_FILES.map(|file| file.trim_end_matches(".toml")))
                    .map(|stem| format!("{stem}.toml")),
                None => nearest(meant, LUA_FOLDERS).map(str::to_owned),
            };
            near.map_or(Self::Other, |near| Self::Stray(format!("did you mean `{near}`?")))
        }
    }
}

/// A pack's folder, part of the way through being read.
struct Folder {
    pack: PackFiles,
    root: PathBuf,
    bytes: usize,
    found: Vec<Diagnostic>,
}

impl Folder {
    fn new(label: String, root: PathBuf) -> Folder {
        Folder { pack: PackFiles { label, ..PackFiles::default() }, root, bytes: 0, found: Vec::new() }
    }

    fn finish(self) -> Gathered {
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
                    if !self.visit(&entry) && entry.file_type().is_dir() {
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
        } else if self.bytes > MAX_PACK_BYTES {
            format!("{} MiB of TOML and Lua", MAX_PACK_BYTES / MEBIBYTE)
        } else {
            return Ok(());
        };
        Err(Diagnostic::error(format!("`{}` is over a pack's limit of {excess}", self.pack.label)))
    }

    /// Takes in one entry, and says whether to look inside it.
    fn visit(&mut self, entry: &DirEntry) -> bool {
        let path = relative(entry.path(), &self.root);
        let shown = self.pack.path_of(&path);
        let role = Role::of(&path);
        let hidden = is_hidden(entry.path());
        let lua_folder = entry.file_type().is_dir() && !hidden && is_in_lua_folder(&path);
        if (lua_folder || matches!(role, Role::FaultResult)) && escapes(entry, &self.root) {
            self.found.push(leads_outside(&shown));
            return false;
        }
        if lua_folder {
            let too_deep = entry.depth() > MAX_FOLDER_DEPTH;
            if too_deep {
                let message = format!("`{shown}` is over the limit of {MAX_FOLDER_DEPTH} folders deep");
                self.found.push(Diagnostic::error(message));
            }
            return !too_deep;
        } else if path == data::FOLDER {
            return entry.file_type().is_dir() && !escapes(entry, &self.root);
        }
        self.add(path, |shown| read_text_within(entry.path(), shown, MAX_FILE_BYTES));
        false
    }

    /// Takes in one file. `read` is given its name for messages, and runs only if the file is played.
    fn add(&mut self, path: String, read: impl FnOnce(&str) -> Result<String, Diagnostic>) {
        let shown = self.pack.path_of(&path);
        match Role::of(&path) {
            Role::FaultResult => match read(&shown) {
                Ok(text) => {
                    self.bytes += text.len();
                    self.pack.files.insert(path, text);
                }
                Err(fault) => self.found.push(fault),
            },
            Role::Unplayed => self.pack.unplayed.extend([path]),
            Role::Misnamed(right) => {
                let same_letters = path.rsplit('/').next().is_some_and(|name| name.eq_ignore_ascii_case(&right));
                let cause = if same_letters { "its name is in the wrong case" } else { "it has the wrong extension" };
                let fault = Diagnostic::error(format!("`{shown}` cannot be loaded: {cause}"));
                self.found.push(fault.help(format!("rename it to `{right}`")));
            }
            Role::Stray(advice) => {
                self.found.push(Diagnostic::warning(format!("`{shown}` is not loaded")).help(advice))
            }
            Role::LuaFolder | Role::Other => {}
        }
    }

    /// A dangling link matters only where something would be read: editors leave them as lock files.
    fn note_unreadable(&mut self, error: &walkdir::Error) {
        let path = relative(error.path().unwrap_or(&self.root), &self.root);
        let in_lua_folder = is_in_lua_folder(&path) && !path.contains("/.");
        if path.is_empty() || in_lua_folder || matches!(Role::of(&path), Role::FaultResult | Role::LuaFolder) {
            let shown = self.pack.path_of(&path);
            self.found.push(match error.io_error() {
                Some(error) => unreadable(&shown, error),
                None => Diagnostic::error(format!("`{shown}` is a link to a folder that holds it")),
            });
        }
    }
}

fn is_in_lua_folder(path: &str) -> bool {
    path.split('/').next().is_some_and(|top| LUA_FOLDERS.contains(&top))
}

/// Whether `path` is one of the format's TOML files, played or not, a data file, or Lua that is loaded.
pub(super) fn is_section_or_script(path: &str) -> bool {
    matches!(Role::of(path), Role::FaultResult | Role::Unplayed)
}

pub(super) fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

pub(super) fn escapes(entry: &DirEntry, root: &Path) -> bool {
    entry.path_is_symlink() && !entry.path().canonicalize().is_ok_and(|target| target.starts_with(root))
}

pub(super) fn leads_outside(shown: &str) -> Diagnostic {
    let fault = Diagnostic::error(format!("`{shown}` is a link that leads outside the pack"));
    fault.help("put a copy in the pack, or share it through a pack that this one `requires`")
}

pub(super) fn path_of(label: &str, file: &str) -> String {
    if label.is_empty() {
        return file.to_owned();
    }
    format!("{}/{file}", label.trim_end_matches(std::path::is_separator))
}

pub(super) fn relative(path: &Path, root: &Path) -> String {
    let parts: Vec<_> = path.strip_prefix(root).unwrap_or(path).iter().map(|part| part.to_string_lossy()).collect();
    parts.join("/")
}

pub(super) fn unreadable(shown: &str, error: &io::Error) -> Diagnostic {
    Diagnostic::error(match error.kind() {
        io::ErrorKind::NotFound => format!("`{shown}` does not exist"),
        _ => format!("cannot read `{shown}`: {error}"),
    })
}

/// Reads a UTF-8 file, or a UTF-16 one with a byte-order mark, as text with LF line ends.
pub(crate) fn read_text(path: &Path) -> Result<String, Diagnostic> {
    read_text_within(path, &path.display().to_string(), MAX_FILE_BYTES)
}

/// [`read_text`] with the caller's own size limit, in bytes, and name for the file.
pub(crate) fn read_text_within(path: &Path, shown: &str, limit: usize) -> Result<String, Diagnostic> {
    // Opening a named pipe would wait for a writer, so look first.
    let metadata = path.metadata().map_err(|error| unreadable(shown, &error))?;
    if !metadata.is_file() {
        let kind = if metadata.is_dir() { "a folder" } else { "a pipe, socket or device" };
        return Err(Diagnostic::error(format!("`{shown}` is {kind}, not a file")));
    }
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| unreadable(shown, &error))?;
    decode_text(&bytes, shown, limit)
}

pub(super) fn decode_text(bytes: &[u8], shown: &str, limit: usize) -> Result<String, Diagnostic> {
    if bytes.len() > limit {
        return Err(Diagnostic::error(format!("`{shown}` is over the limit of {} MiB for a file", limit / MEBIBYTE)));
    }
    let (text, encoding, malformed) = encoding_rs::UTF_8.decode(bytes);
    let text = text.replace("\r\n", "\n");
    let (offset, cause) = match (text.find('\0'), text.find(char::REPLACEMENT_CHARACTER).filter(|_| malformed)) {
        (Some(offset), _) => (offset, "a NUL byte, so it is binary data or UTF-16 with no byte-order mark".to_owned()),
        (None, Some(offset)) => (offset, format!("bytes that are not valid {}", encoding.name())),
        (None, None) => return Ok(text),
    };
    let fault = Diagnostic::error(format!("the file holds {cause}")).help("save it as UTF-8");
    Err(fault.at(Place::from_span(shown, &text, offset..offset)))
}
