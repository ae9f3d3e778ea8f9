//! What a game tells the loader about its own TOML files.

use super::schema::MANIFEST;

/// The TOML files that a pack may have at its top beside the manifest, and their top-level keys.
#[derive(Debug)]
pub(crate) struct PackFormat {
    /// The files that are read and played.
    pub(crate) section_files: &'static [&'static str],
    /// The files that belong in a pack, and so in its bundle, but are never read.
    pub(crate) unplayed_files: &'static [&'static str],
    /// Every top-level key that a `--set` may start with.
    pub(crate) sections: &'static [Section],
}

/// A top-level key of a TOML file.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Section {
    pub(crate) key: &'static str,
    pub(crate) file: &'static str,
    /// For a table of entries by key, such as `monsters`: what messages call one entry.
    pub(crate) entry_noun: Option<&'static str>,
}

impl Section {
    pub(crate) const fn of_entries(key: &'static str, file: &'static str, entry_noun: &'static str) -> Section {
        Section { key, file, entry_noun: Some(entry_noun) }
    }

    /// A key that holds one value, table or list, such as `xp_mul`.
    pub(crate) const fn setting(key: &'static str, file: &'static str) -> Section {
        Section { key, file, entry_noun: None }
    }
}

impl PackFormat {
    /// The manifest, and then the section files.
    pub(crate) fn played_files(&self) -> impl Iterator<Item = &'static str> + use<> {
        std::iter::once(MANIFEST).chain(self.section_files.iter().copied())
    }

    pub(crate) fn plays(&self, file: &str) -> bool {
        self.played_files().any(|played| played == file)
    }

    pub(crate) fn section(&self, key: &str) -> Option<&'static Section> {
        self.sections.iter().find(|section| section.key == key)
    }
}
