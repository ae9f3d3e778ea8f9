//! Finding and reading what a game is made from.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use include_dir::{Dir, include_dir};

use super::{Error, Game};
use crate::pack::{Diagnostic, Gathered, PackFiles, Tree, bundle, read_text};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/packs");

/// The name that loads no pack.
const RETAIL: &str = "retail";

/// Everything that a game is built from, as plain data.
#[derive(Clone, Debug)]
pub(crate) struct Sources {
    /// The pack that the user named, unless that was `retail`.
    pub(crate) main: Option<PackFiles>,
    pub(crate) with: Vec<PackFiles>,
    /// Each `path=value`.
    pub(crate) sets: Vec<String>,
    /// The user's own figures, to lay over the built-in ones.
    pub(crate) catalog: Option<CatalogFile>,
    /// Builds a game from these sources. The engine knows no game, so whoever makes the sources supplies it.
    pub(crate) build: BuildGame,
}

/// Checks and joins the sources. Its second argument is what reading them had to say.
pub(crate) type BuildGame = fn(Sources, Vec<Diagnostic>) -> Result<Game, Error>;

/// A `--catalog` file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct CatalogFile {
    /// What messages call the file.
    pub(crate) label: String,
    pub(crate) text: String,
}

impl Sources {
    pub(crate) fn into_game(self) -> Result<Game, Error> {
        (self.build)(self, Vec::new())
    }

    /// The same packs with no `--set` and no `--catalog`.
    pub(crate) fn without_changes(&self) -> Sources {
        Sources { sets: Vec::new(), catalog: None, ..self.clone() }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum PackSource {
    /// A folder, a bundle or a built-in name.
    Path(PathBuf),
    /// A name for messages, and each file's bytes by its path.
    Memory(String, Arc<BTreeMap<String, Vec<u8>>>),
}

impl PackSource {
    pub(crate) fn memory(
        name: &str,
        files: impl IntoIterator<Item = (impl Into<String>, impl Into<Vec<u8>>)>,
    ) -> PackSource {
        let files = files.into_iter().map(|(path, bytes)| (path.into(), bytes.into()));
        PackSource::Memory(name.to_owned(), Arc::new(files.collect()))
    }

    /// `None` for `retail`, or after a fault.
    fn read(&self, found: &mut Vec<Diagnostic>) -> Option<PackFiles> {
        let read = match self {
            PackSource::Path(path) if path.as_os_str() == RETAIL => return None,
            PackSource::Path(path) => read_pack(path),
            PackSource::Memory(name, files) => PackFiles::from_memory(name, files),
        };
        let (files, diagnostics) =
            read.map_or_else(|faults| (None, faults), |(files, warnings)| (Some(files), warnings));
        found.extend(diagnostics);
        files
    }

    /// All of its files, played or not. `None` for `retail`.
    fn tree(&self) -> Option<Result<Tree, Diagnostic>> {
        Some(match self {
            PackSource::Path(path) if path.as_os_str() == RETAIL => return None,
            PackSource::Path(path) if let Some(dir) = built_in(path) => {
                Ok(Tree::embedded(&path.to_string_lossy(), dir))
            }
            PackSource::Path(path) if bundle::is_bundle(path) => {
                bundle::read(path).map(|files| Tree::from_memory(&path.display().to_string(), files))
            }
            PackSource::Path(path) => Tree::read(path),
            PackSource::Memory(name, files) => Ok(Tree::from_memory(name, (**files).clone())),
        })
    }
}

/// Flags of the command line, each a name and a value.
pub(crate) type Flags = Vec<(&'static str, String)>;

/// Says which packs to load, and how to alter them.
#[derive(Clone, Debug)]
#[must_use]
pub struct Loader {
    pack: PackSource,
    with: Vec<PackSource>,
    sets: Vec<String>,
    catalog: Option<PathBuf>,
    build: BuildGame,
}

impl Loader {
    /// The `PACK` and the flags that load the same. A pack in memory has only its name to go by.
    pub(crate) fn arguments(&self) -> (String, Flags) {
        let name = |source: &PackSource| match source {
            PackSource::Path(path) => path.display().to_string(),
            PackSource::Memory(name, _) => name.clone(),
        };
        let mut flags = Vec::from_iter(self.with.iter().map(|pack| ("with", name(pack))));
        flags.extend(self.sets.iter().map(|set| ("set", set.clone())));
        flags.extend(self.catalog.iter().map(|file| ("catalog", file.display().to_string())));
        (name(&self.pack), flags)
    }

    pub(crate) fn of(pack: PackSource, build: BuildGame) -> Loader {
        Loader { pack, with: Vec::new(), sets: Vec::new(), catalog: None, build }
    }

    /// Loads another pack beside the first.
    pub fn with(mut self, pack: impl Into<PathBuf>) -> Loader {
        self.with.push(PackSource::Path(pack.into()));
        self
    }

    /// The same for a pack that is held in memory, as in [`Loader::from_files`].
    pub fn with_files(
        mut self,
        name: &str,
        files: impl IntoIterator<Item = (impl Into<String>, impl Into<Vec<u8>>)>,
    ) -> Loader {
        self.with.push(PackSource::memory(name, files));
        self
    }

    /// The same, with another first pack.
    pub(crate) fn moved_to(self, pack: PathBuf) -> Loader {
        Loader { pack: PackSource::Path(pack), ..self }
    }

    /// The first pack's folder, if it has one.
    pub(crate) fn folder(&self) -> Option<&Path> {
        match &self.pack {
            PackSource::Path(path) if path.is_dir() => Some(path),
            _ => None,
        }
    }

    /// Changes one value, as in `monsters.ogre.hp=4000` or `params.stagger=1500`.
    pub fn set(mut self, change: impl Into<String>) -> Loader {
        self.sets.push(change.into());
        self
    }

    /// Lays the figures in a TOML file over the built-in catalog.
    pub fn catalog(mut self, file: impl Into<PathBuf>) -> Loader {
        self.catalog = Some(file.into());
        self
    }

    /// Reads and checks everything, and runs each script once to see what it declares.
    ///
    /// # Errors
    /// With every fault found in the packs, their scripts or the catalog file.
    pub fn load(&self) -> Result<Game, Error> {
        let mut found = Vec::new();
        let main = self.pack.read(&mut found);
        let with = self.with.iter().filter_map(|pack| pack.read(&mut found)).collect();
        let catalog = match self.catalog.as_deref().map(read_catalog).transpose() {
            Ok(catalog) => catalog,
            Err(fault) => {
                found.push(fault);
                None
            }
        };
        if found.iter().any(Diagnostic::is_error) {
            return Err(found.into());
        }
        let sources = Sources { main, with, sets: self.sets.clone(), catalog, build: self.build };
        (self.build)(sources, found)
    }

    /// All of the first pack's files, if it loads.
    pub(crate) fn checked_tree(&self) -> Result<Tree, Error> {
        self.load()?;
        Ok(self.pack.tree().ok_or_else(|| Error::usage("`retail` is no pack, so it has no files"))??)
    }

    /// Judges the packs as the game's own engine would, given what loading them `found` and the `game` if they loaded.
    pub(crate) fn upstream_findings(&self, found: &[Diagnostic], game: Option<&Game>) -> Vec<Diagnostic> {
        let mut found = Vec::from_iter(found.iter().map(Diagnostic::as_upstream));
        for tree in std::iter::once(&self.pack).chain(&self.with).filter_map(PackSource::tree) {
            match tree {
                Ok(tree) => {
                    let mut packs = game.into_iter().flat_map(|game| &game.world().packs);
                    found.extend(tree.upstream_refusals(packs.find(|pack| pack.files.label == tree.label)));
                }
                // What stopped the pack from loading has been said.
                Err(_) if game.is_none() => {}
                Err(fault) => found.push(fault),
            }
        }
        found
    }
}

/// A pack folder that has a built-in name wins over the built-in pack.
fn built_in(pack: &Path) -> Option<&'static Dir<'static>> {
    BUILT_IN.dirs().find(|dir| dir.path().as_os_str() == pack.as_os_str() && !pack.join("pack.toml").exists())
}

fn read_pack(pack: &Path) -> Gathered {
    let name = pack.to_string_lossy();
    if let Some(dir) = built_in(pack) {
        return Ok((PackFiles::embedded(&name, dir), Vec::new()));
    } else if bundle::is_bundle(pack) {
        return PackFiles::from_memory(&name, &bundle::read(pack)?);
    } else if !pack.exists() {
        let names: Vec<_> = BUILT_IN.dirs().map(|dir| dir.path().to_string_lossy()).chain([RETAIL.into()]).collect();
        let help = crate::text::nearest(&name, &names).map_or_else(
            || format!("give a pack's folder, or one of the built-in names: {}", names.join(", ")),
            |nearest| format!("did you mean the built-in `{nearest}`?"),
        );
        return Err(Diagnostic::error(format!("there is no pack at `{name}`")).help(help).into());
    }
    PackFiles::read(pack)
}

fn read_catalog(file: &Path) -> Result<CatalogFile, Diagnostic> {
    Ok(CatalogFile { label: file.display().to_string(), text: read_text(file)? })
}
