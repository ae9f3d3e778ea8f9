//! Every file of a pack, played or not, as it was saved.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::bundle::{self, Refusal, SizeCheck};
use super::files::{is_hidden, links_outside, outside_link_error, relative};
use super::limits::MAX_FOLDER_ENTRIES;
use super::role::{Role, has_hidden_part};
use super::text_file::unreadable;
use super::{Diagnostic, PackFormat};

const DOCUMENTS: [&str; 5] = ["README.md", "CHANGELOG.md", "LICENSE", "LICENSE.md", "LICENSE.txt"];

/// Each file's bytes, by its path in the pack with `/` separators.
pub(crate) type Contents = BTreeMap<String, Vec<u8>>;

/// A whole pack, as a bundle holds it.
#[derive(Default)]
pub(crate) struct Tree {
    /// What messages call the pack.
    pub(crate) label: String,
    /// The files that have a place in a pack's layout.
    pub(crate) files: Contents,
    /// The paths of the rest, such as saves and reports. They are never read.
    pub(crate) others: Vec<String>,
}

fn is_in_layout(path: &str, format: &PackFormat) -> bool {
    let is_section_or_script = matches!(Role::of(path, format), Role::Played | Role::Unplayed);
    let is_map = path.strip_prefix("maps/").is_some_and(|name| name.ends_with(".toml") && !name.contains('/'));
    // A bundle that was written into its own folder must not end up in the next bundle.
    let is_asset = path.starts_with("assets/") && !bundle::has_extension(Path::new(path));
    is_section_or_script || is_map || is_asset || DOCUMENTS.contains(&path)
}

impl Tree {
    pub(crate) fn from_memory(label: &str, files: Contents, format: &PackFormat) -> Tree {
        let (files, others): (Contents, Contents) = files.into_iter().partition(|(path, _)| is_in_layout(path, format));
        Tree { label: label.to_owned(), files, others: others.into_keys().collect() }
    }

    pub(crate) fn embedded(name: &str, dir: &include_dir::Dir<'_>, format: &PackFormat) -> Tree {
        let mut files = Contents::new();
        for (path, file) in embedded_files(dir) {
            if !has_hidden_part(&path) {
                files.insert(path, file.contents().to_vec());
            }
        }
        Tree::from_memory(name, files, format)
    }

    /// Reads the pack in `dir` within a bundle's limits, passing over hidden files.
    pub(crate) fn read(dir: &Path, format: &PackFormat) -> Result<Tree, Diagnostic> {
        let tree = Tree { label: dir.display().to_string(), ..Tree::default() };
        let root = dir.canonicalize().map_err(|error| unreadable(&tree.label, &error))?;
        let mut survey = Survey { tree, format, root, sizes: SizeCheck::default(), files_to_read: Vec::new() };
        survey.walk()?;

        let mut tree = survey.tree;
        for (path, file) in survey.files_to_read {
            let bytes = std::fs::read(file).map_err(|error| unreadable(&tree.path_of(&path), &error))?;
            tree.files.insert(path, bytes);
        }
        Ok(tree)
    }

    /// How messages name one of the pack's files.
    pub(crate) fn path_of(&self, file: &str) -> String {
        super::files::path_of(&self.label, file)
    }

    /// The bytes of the pack's `.lxpack` bundle.
    pub(crate) fn bundle(&self) -> Result<Vec<u8>, Diagnostic> {
        bundle::pack(&self.files).map_err(|refusal| refusal.into_diagnostic(&self.label))
    }
}

/// Lists a pack's folder and checks the sizes of its files, before any file is read.
struct Survey<'a> {
    tree: Tree,
    format: &'a PackFormat,
    root: PathBuf,
    sizes: SizeCheck,
    /// Each file's path in the pack, and its path on disk.
    files_to_read: Vec<(String, PathBuf)>,
}

impl Survey<'_> {
    fn walk(&mut self) -> Result<(), Diagnostic> {
        let mut entries = WalkDir::new(&self.root).min_depth(1).follow_links(true).sort_by_file_name().into_iter();
        let mut entries_seen = 0;
        while let Some(entry) = entries.next() {
            entries_seen += 1;
            if entries_seen > MAX_FOLDER_ENTRIES {
                let limit = format!("a pack's limit of {MAX_FOLDER_ENTRIES} files and folders");
                return Err(Diagnostic::error(format!("`{}` is over {limit}", self.tree.label)));
            }
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    let failed_path = error.path().unwrap_or(&self.root);
                    if self.is_needed(failed_path) {
                        let shown = self.shown(failed_path);
                        return Err(unreadable(&shown, &error.into()));
                    }
                    continue;
                }
            };
            let is_outside = links_outside(&entry, &self.root);
            if is_outside && self.is_needed(entry.path()) {
                return Err(outside_link_error(&self.shown(entry.path())));
            }
            if entry.file_type().is_dir() {
                if is_outside || is_hidden(entry.path()) {
                    entries.skip_current_dir();
                }
            } else if !is_hidden(entry.path()) {
                self.add_file(entry)?;
            }
        }
        Ok(())
    }

    /// Whether a bundle would be incomplete without this file or folder.
    fn is_needed(&self, disk_path: &Path) -> bool {
        let path = relative(disk_path, &self.root);
        let is_layout_folder = ["", "assets", "maps"].contains(&path.as_str());
        !is_hidden(disk_path) && (is_layout_folder || is_in_layout(&path, self.format))
    }

    fn shown(&self, disk_path: &Path) -> String {
        self.tree.path_of(&relative(disk_path, &self.root))
    }

    fn add_file(&mut self, entry: DirEntry) -> Result<(), Diagnostic> {
        let path = relative(entry.path(), &self.root);
        if !is_in_layout(&path, self.format) || !entry.file_type().is_file() {
            self.tree.others.push(path);
            return Ok(());
        }
        let metadata = entry.metadata().map_err(|error| unreadable(&self.tree.path_of(&path), &error.into()))?;
        let is_named_in_utf8 = entry.path().strip_prefix(&self.root).is_ok_and(|inside| inside.to_str().is_some());
        if !is_named_in_utf8 {
            return Err(Refusal::BadPath(path).into_diagnostic(&self.tree.label));
        }
        self.sizes.add(&path, metadata.len()).map_err(|refusal| refusal.into_diagnostic(&self.tree.label))?;
        self.files_to_read.push((path, entry.into_path()));
        Ok(())
    }
}

/// Each file under a folder that is built into the binary, with the file's path from that folder.
pub(super) fn embedded_files<'a>(dir: &'a include_dir::Dir<'a>) -> Vec<(String, &'a include_dir::File<'a>)> {
    let mut files = Vec::new();
    let mut folders = vec![dir];
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        files.extend(folder.files().map(|file| (relative(file.path(), dir.path()), file)));
    }
    files
}
