//! Every file of a pack, played or not, as it was saved.

use std::collections::BTreeMap;
use std::path::Path;

use walkdir::WalkDir;

use super::Diagnostic;
use super::bundle::{self, Tally};
use super::files::{escapes, is_hidden, is_section_or_script, leads_outside, relative, unreadable};
use super::limits::MAX_FOLDER_ENTRIES;

const DOCUMENTS: [&str; 5] = ["README.md", "CHANGELOG.md", "LICENSE", "LICENSE.md", "LICENSE.txt"];

/// Each file's bytes, by its path in the pack with `/` separators.
pub(crate) type Contents = BTreeMap<String, Vec<u8>>;

#[derive(Default)]
pub(crate) struct Tree {
    /// What messages call the pack.
    pub(crate) label: String,
    /// The files that have a place in a pack's layout.
    pub(crate) files: Contents,
    /// The paths of the rest, such as saves and reports. They are never read.
    pub(crate) others: Vec<String>,
}

fn is_in_layout(path: &str) -> bool {
    let is_map = path.strip_prefix("maps/").is_some_and(|name| name.ends_with(".toml") && !name.contains('/'));
    // A bundle that was written into its own folder must not end up in the next one.
    let is_asset = path.starts_with("assets/") && !bundle::has_extension(Path::new(path));
    is_section_or_script(path) || is_map || is_asset || DOCUMENTS.contains(&path)
}

impl Tree {
    pub(crate) fn from_memory(label: &str, files: Contents) -> Tree {
        let (files, others): (Contents, Contents) = files.into_iter().partition(|(path, _)| is_in_layout(path));
        Tree { label: label.to_owned(), files, others: others.into_keys().collect() }
    }

    pub(crate) fn embedded(name: &str, dir: &include_dir::Dir<'_>) -> Tree {
        let files = embedded_files(dir).into_iter().filter(|(path, _)| !path.split('/').any(|it| it.starts_with('.')));
        Tree::from_memory(name, files.map(|(path, file)| (path, file.contents().to_vec())).collect())
    }

    /// Reads the pack in `dir` within a bundle's limits, passing over hidden files.
    pub(crate) fn read(dir: &Path) -> Result<Tree, Diagnostic> {
        let mut tree = Tree { label: dir.display().to_string(), ..Tree::default() };
        let root = dir.canonicalize().map_err(|error| unreadable(&tree.label, &error))?;
        let mut entries = WalkDir::new(&root).min_depth(1).follow_links(true).sort_by_file_name().into_iter();
        let (mut tally, mut wanted, mut seen) = (Tally::default(), Vec::new(), 0);
        while let Some(entry) = entries.next() {
            seen += 1;
            if seen > MAX_FOLDER_ENTRIES {
                let limit = format!("a pack's limit of {MAX_FOLDER_ENTRIES} files and folders");
                return Err(Diagnostic::error(format!("`{}` is over {limit}", tree.label)));
            }
            let place = entry.as_ref().map_or_else(|error| error.path().unwrap_or(&root), |entry| entry.path());
            let (path, is_named_in_utf8) =
                (relative(place, &root), place.strip_prefix(&root).is_ok_and(|it| it.to_str().is_some()));
            let (shown, hidden) = (tree.path_of(&path), is_hidden(place));
            let matters = is_in_layout(&path) || ["", "assets", "maps"].contains(&path.as_str());
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) if matters && !hidden => return Err(unreadable(&shown, &error.into())),
                Err(_) => continue,
            };
            let is_outside = escapes(&entry, &root);
            if is_outside && matters && !hidden {
                return Err(leads_outside(&shown));
            } else if entry.file_type().is_dir() {
                if hidden || is_outside {
                    entries.skip_current_dir();
                }
            } else if !hidden && is_in_layout(&path) && entry.file_type().is_file() {
                let length = entry.metadata().map_err(|error| unreadable(&shown, &error.into()))?.len();
                let counted = if is_named_in_utf8 {
                    tally.add(&path, length)
                } else {
                    Err(bundle::Refusal::BadPath(path.clone()))
                };
                counted.map_err(|refusal| refusal.of(&tree.label))?;
                wanted.push((path, entry.into_path()));
            } else if !hidden {
                tree.others.push(path);
            }
        }
        for (path, file) in wanted {
            let bytes = std::fs::read(file).map_err(|error| unreadable(&tree.path_of(&path), &error))?;
            tree.files.insert(path, bytes);
        }
        Ok(tree)
    }

    pub(super) fn path_of(&self, file: &str) -> String {
        super::files::path_of(&self.label, file)
    }

    /// The bytes of its `.lxpack` bundle.
    pub(crate) fn bundle(&self) -> Result<Vec<u8>, Diagnostic> {
        bundle::pack(&self.files).map_err(|refusal| refusal.of(&self.label))
    }
}

/// Each file under a folder that is built into the binary, with its path from there.
pub(super) fn embedded_files<'a>(dir: &'a include_dir::Dir<'a>) -> Vec<(String, &'a include_dir::File<'a>)> {
    let (mut files, mut folders) = (Vec::new(), vec![dir]);
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        files.extend(folder.files().map(|file| (relative(file.path(), dir.path()), file)));
    }
    files
}
