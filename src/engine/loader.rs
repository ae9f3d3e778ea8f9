//! Finding and reading what a game is made from.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use include_dir::{Dir, include_dir};

use super::{Error, Game};
use crate::pack::schema::MANIFEST;
use crate::pack::{Diagnostic, Gathered, PackFiles, PackFormat, Tree, bundle, read_text};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/packs");

/// All that the loader knows of the games, which are a floor above the engine.
#[derive(Debug)]
pub(crate) struct KnownGames {
    pub(crate) build: BuildGame,
    pub(crate) pack_format: &'static PackFormat,
    /// The `PACK` argument that loads no pack, and so plays only what is built in.
    pub(crate) no_pack_name: &'static str,
}

/// Everything that a game is built from, as plain data.
#[derive(Clone, Debug)]
pub(crate) struct Sources {
    /// The pack that the user named, unless the user asked for no pack.
    pub(crate) main: Option<PackFiles>,
    pub(crate) with: Vec<PackFiles>,
    /// Each `path=value`.
    pub(crate) sets: Vec<String>,
    /// The user's own figures, to lay over the built-in ones.
    pub(crate) catalog: Option<CatalogFile>,
    /// Builds a game from these sources. The engine knows no game, so whoever makes the sources supplies it.
    pub(crate) build: BuildGame,
}

/// Checks and joins the sources. The second argument is what reading the sources reported.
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

    fn is_no_pack(&self, games: &KnownGames) -> bool {
        matches!(self, PackSource::Path(path) if path.as_os_str() == games.no_pack_name)
    }

    /// The pack's played files. `None` if there is no pack to load, or after a fault.
    fn read(&self, games: &KnownGames, found: &mut Vec<Diagnostic>) -> Option<PackFiles> {
        if self.is_no_pack(games) {
            return None;
        }
        let gathered = match self {
            PackSource::Path(path) => read_pack(path, games),
            PackSource::Memory(name, files) => PackFiles::from_memory(name, files, games.pack_format),
        };
        match gathered {
            Ok((files, warnings)) => {
                found.extend(warnings);
                Some(files)
            }
            Err(faults) => {
                found.extend(faults);
                None
            }
        }
    }

    /// All of the pack's files, played or not.
    fn tree(&self, format: &PackFormat) -> Result<Tree, Diagnostic> {
        match self {
            PackSource::Path(path) if let Some(dir) = built_in(path) => Ok(Tree::embedded(&self.name(), dir, format)),
            PackSource::Path(path) if bundle::is_bundle(path) => {
                Ok(Tree::from_memory(&self.name(), bundle::read(path)?, format))
            }
            PackSource::Path(path) => Tree::read(path, format),
            PackSource::Memory(name, files) => Ok(Tree::from_memory(name, files.as_ref().clone(), format)),
        }
    }

    /// What messages and command lines call the pack.
    fn name(&self) -> String {
        match self {
            PackSource::Path(path) => path.display().to_string(),
            PackSource::Memory(name, _) => name.clone(),
        }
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
    games: &'static KnownGames,
}

impl Loader {
    pub(crate) fn of(pack: PackSource, games: &'static KnownGames) -> Loader {
        Loader { pack, with: Vec::new(), sets: Vec::new(), catalog: None, games }
    }

    /// The `PACK` argument and the flags that load the same game. A pack in memory has only its name to go by.
    pub(crate) fn arguments(&self) -> (String, Flags) {
        let mut flags = Flags::new();
        flags.extend(self.with.iter().map(|pack| ("with", pack.name())));
        flags.extend(self.sets.iter().map(|set| ("set", set.clone())));
        if let Some(file) = &self.catalog {
            flags.push(("catalog", file.display().to_string()));
        }
        (self.pack.name(), flags)
    }

    /// Loads another pack beside the first.
    pub fn with(mut self, pack: impl Into<PathBuf>) -> Loader {
        self.with.push(PackSource::Path(pack.into()));
        self
    }

    /// [`Loader::with`] for a pack that is held in memory, as in [`Loader::from_files`].
    pub fn with_files(
        mut self,
        name: &str,
        files: impl IntoIterator<Item = (impl Into<String>, impl Into<Vec<u8>>)>,
    ) -> Loader {
        self.with.push(PackSource::memory(name, files));
        self
    }

    /// This loader with another first pack.
    pub(crate) fn moved_to(self, pack: PathBuf) -> Loader {
        Loader { pack: PackSource::Path(pack), ..self }
    }

    /// This loader with these files as its first pack.
    pub(crate) fn holding(&self, tree: &Tree) -> Loader {
        Loader { pack: PackSource::memory(&tree.label, tree.files.clone()), ..self.clone() }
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
        let main = self.pack.read(self.games, &mut found);
        let mut with = Vec::new();
        for pack in &self.with {
            with.extend(pack.read(self.games, &mut found));
        }
        let mut catalog = None;
        if let Some(path) = &self.catalog {
            match read_text(path) {
                Ok(text) => catalog = Some(CatalogFile { label: path.display().to_string(), text }),
                Err(fault) => found.push(fault),
            }
        }
        if found.iter().any(Diagnostic::is_error) {
            return Err(found.into());
        }
        let build = self.games.build;
        build(Sources { main, with, sets: self.sets.clone(), catalog, build }, found)
    }

    /// All of the first pack's files, if the packs load.
    pub(crate) fn checked_tree(&self) -> Result<Tree, Error> {
        self.load()?;
        if self.pack.is_no_pack(self.games) {
            return Err(Error::usage(format!("`{}` is no pack, so it has no files", self.games.no_pack_name)));
        }
        Ok(self.pack.tree(self.games.pack_format)?)
    }

    /// All the files of each pack, whether or not the packs load.
    pub(crate) fn trees(&self) -> impl Iterator<Item = Result<Tree, Diagnostic>> {
        let sources = std::iter::once(&self.pack).chain(&self.with);
        sources.filter(|source| !source.is_no_pack(self.games)).map(|source| source.tree(self.games.pack_format))
    }
}

/// The built-in pack that `pack` names. A pack folder of the same name wins over the built-in pack.
fn built_in(pack: &Path) -> Option<&'static Dir<'static>> {
    let dir = BUILT_IN.dirs().find(|dir| dir.path().as_os_str() == pack.as_os_str())?;
    if pack.join(MANIFEST).exists() { None } else { Some(dir) }
}

fn read_pack(pack: &Path, games: &KnownGames) -> Gathered {
    let name = pack.to_string_lossy();
    if let Some(dir) = built_in(pack) {
        Ok((PackFiles::embedded(&name, dir, games.pack_format), Vec::new()))
    } else if bundle::is_bundle(pack) {
        PackFiles::from_memory(&name, &bundle::read(pack)?, games.pack_format)
    } else if pack.exists() {
        PackFiles::read(pack, games.pack_format)
    } else {
        Err(vec![no_such_pack(&name, games)])
    }
}

impl KnownGames {
    /// The names that stand for a pack with no folder.
    pub(crate) fn built_in_pack_names(&self) -> Vec<&'static str> {
        let mut names: Vec<&str> = BUILT_IN.dirs().filter_map(|dir| dir.path().to_str()).collect();
        names.push(self.no_pack_name);
        names
    }
}

fn no_such_pack(name: &str, games: &KnownGames) -> Diagnostic {
    let built_in_names = games.built_in_pack_names();
    let help = match crate::text::nearest(name, &built_in_names) {
        Some(nearest) => format!("did you mean the built-in `{nearest}`?"),
        None => format!("give a pack's folder, or one of the built-in names: {}", built_in_names.join(", ")),
    };
    Diagnostic::error(format!("there is no pack at `{name}`")).help(help)
}
