//! Finding and reading what a game is made from.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use include_dir::{Dir, include_dir};

use super::build::catalog::{self, Catalog};
use super::{Error, Game};
use crate::battle::Revision;
use crate::pack::{Diagnostic, Gathered, PackFiles, Source, Tree, bundle, read_text, toml_fault};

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
    pub(crate) catalog: Arc<Catalog>,
    pub(crate) revision: Revision,
    /// The `bosswright/` Lua modules that a replay carries, by path.
    pub(crate) modules: BTreeMap<String, String>,
}

#[derive(Clone, Debug)]
enum PackSource {
    /// A folder, a bundle or a built-in name.
    Path(PathBuf),
    /// A name for messages, and each file's bytes by its path.
    Memory(String, Arc<BTreeMap<String, Vec<u8>>>),
}

impl PackSource {
    fn memory(name: &str, files: impl IntoIterator<Item = (impl Into<String>, impl Into<Vec<u8>>)>) -> PackSource {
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
    revision: Option<u32>,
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
        flags.extend(self.revision.map(|revision| ("revision", revision.to_string())));
        (name(&self.pack), flags)
    }

    /// `pack` is a folder, a `.lxpack` bundle or a built-in name: `retail` (no pack), `ember` or `realm`.
    pub fn new(pack: impl Into<PathBuf>) -> Loader {
        Loader::of(PackSource::Path(pack.into()))
    }

    /// A pack that is held in memory: each file's path in the pack, such as `scripts/boss.lua`, and its contents.
    /// `name` stands for its folder in messages.
    pub fn from_files(name: &str, files: impl IntoIterator<Item = (impl Into<String>, impl Into<Vec<u8>>)>) -> Loader {
        Loader::of(PackSource::memory(name, files))
    }

    fn of(pack: PackSource) -> Loader {
        Loader { pack, with: Vec::new(), sets: Vec::new(), catalog: None, revision: None }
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

    /// Plays under the rules of an earlier revision, in which seeds give the fights that they gave then.
    pub fn revision(mut self, revision: u32) -> Loader {
        self.revision = Some(revision);
        self
    }

    /// Reads and checks everything, and runs each script once to see what it declares.
    ///
    /// # Errors
    /// With every fault found in the packs, their scripts or the catalog file.
    pub fn load(&self) -> Result<Game, Error> {
        let revision = self.revision.map_or(Ok(Revision::LATEST), Revision::try_from).map_err(Error::usage)?;
        let mut found = Vec::new();
        let main = self.pack.read(&mut found);
        let with = self.with.iter().filter_map(|pack| pack.read(&mut found)).collect();
        let catalog = self
            .catalog
            .as_deref()
            .map_or_else(|| Ok(catalog::built_in(revision)), |file| read_catalog(file, revision));
        match catalog.map_err(|fault| found.push(fault)) {
            Ok(catalog) if !found.iter().any(Diagnostic::is_error) => Game::build(
                Sources { main, with, sets: self.sets.clone(), catalog, revision, modules: BTreeMap::new() },
                found,
            ),
            _ => Err(found.into()),
        }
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

fn read_catalog(file: &Path, revision: Revision) -> Result<Arc<Catalog>, Diagnostic> {
    let text = read_text(file)?;
    let source = || Source::new(&file.display().to_string(), &text);
    Catalog::overlaid(&text, revision).map(Arc::new).map_err(|(message, span)| toml_fault(&source(), &message, span))
}
