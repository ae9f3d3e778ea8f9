//! Every Lua file that the loaded packs may run, compiled when first needed.

use std::collections::{BTreeMap, HashMap};
use std::sync::OnceLock;

use include_dir::{Dir, include_dir};

use super::built_in::BuiltInGame;
use super::signatures::{DECLARERS, SIGNATURES};
use crate::battle::{Fault, Site};
use crate::pack::{Chunk, Diagnostic, PackScripts, Place, Source};
use crate::script::syntax::{self, Code, Options, Position, SourceError, TableSite};

static LUA: Dir = include_dir!("$CARGO_MANIFEST_DIR/lua");

/// Packs may `require` what is under this folder of `lua/`.
const PUBLIC_FOLDER: &str = "bosswright";
/// A table's mark is its unit's number times this, plus its place in the unit.
const SITES_PER_UNIT: u64 = 1 << 24;

/// The path and text of each embedded file under a folder of `lua/`, in order of path.
pub(crate) fn lua_files(folder: &str) -> Vec<(String, &'static str)> {
    let mut files = Vec::new();
    let mut folders = Vec::from_iter(LUA.get_dir(folder));
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        let path = |file: &include_dir::File| file.path().to_string_lossy().replace('\\', "/");
        files.extend(folder.files().filter_map(|file| Some((path(file), file.contents_utf8()?))));
    }
    files.sort();
    files
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::script) enum Role {
    /// Compiled from TOML.
    Generated,
    /// One of ours, run only if required.
    Standard,
    /// A pack's file in a subfolder, run only if required.
    Module,
    Script,
    /// Run by the driver, never by a fight.
    Test,
}

/// One file, as one pack runs it.
pub(in crate::script) struct Unit {
    pub(in crate::script) pack: usize,
    pub(in crate::script) role: Role,
    /// What Lua's own messages call it. It holds no path of this machine, since a script can print it.
    pub(in crate::script) name: String,
    pub(in crate::script) chunk: Chunk,
    code: OnceLock<Result<Code, SourceError>>,
    source: OnceLock<Source>,
}

pub(crate) struct ScriptFiles {
    pub(in crate::script) built_in: Box<dyn BuiltInGame>,
    /// In load order.
    pub(in crate::script) packs: Vec<PackScripts>,
    /// The pack that the user named.
    pub(in crate::script) main_pack: Option<usize>,
    pub(in crate::script) params: BTreeMap<String, f64>,
    pub(in crate::script) units: Vec<Unit>,
    /// Never iterated.
    by_name: HashMap<String, usize>,
}

impl ScriptFiles {
    pub(crate) fn new(
        built_in: Box<dyn BuiltInGame>,
        mut packs: Vec<PackScripts>,
        main_pack: Option<usize>,
        params: BTreeMap<String, f64>,
    ) -> ScriptFiles {
        let standard = lua_files(PUBLIC_FOLDER);
        let mut units = Vec::new();
        for (number, pack) in packs.iter_mut().enumerate() {
            let mut chunks = std::mem::take(&mut pack.chunks);
            if chunks.iter().any(|chunk| chunk.origins.is_empty()) {
                chunks.extend(standard.iter().map(|(path, text)| Chunk::written(path, path.clone(), text)));
            }
            let first = units.len();
            units.extend(chunks.into_iter().map(|chunk| Unit::new(number, &pack.id, chunk)));
            units[first..].sort_by_key(|unit| unit.role);
        }
        let by_name = units.iter().enumerate().map(|(number, unit)| (unit.name.clone(), number)).collect();
        ScriptFiles { built_in, packs, main_pack, params, units, by_name }
    }

    /// Each script and module that a pack's author wrote, with its number.
    pub(in crate::script) fn handwritten_units(&self) -> impl Iterator<Item = (usize, &Unit)> {
        self.units.iter().enumerate().filter(|(_, unit)| unit.is_handwritten())
    }

    pub(in crate::script) fn unit_named(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied()
    }

    pub(in crate::script) fn pack_id(&self, pack: Option<usize>) -> Option<&str> {
        Some(&self.packs.get(pack?)?.id)
    }

    pub(in crate::script) fn pack_named(&self, id: &str) -> Option<usize> {
        self.packs.iter().position(|pack| pack.id == id)
    }

    pub(in crate::script) fn compiled(&self, unit: usize) -> &Result<Code, SourceError> {
        let file = &self.units[unit];
        let omits_data = file.role != Role::Test;
        let deferred: &[&str] = if omits_data { &DECLARERS } else { &["test"] };
        let (first_site, inlines_locals) = (unit as u64 * SITES_PER_UNIT, file.role == Role::Standard);
        let options = Options { signatures: SIGNATURES, first_site, deferred, omits_data, inlines_locals };
        file.code.get_or_init(|| syntax::compile(&file.chunk.text, options))
    }

    /// Whether a pack's own script may use a table, a function or a coroutine as a key.
    pub(in crate::script) fn has_computed_key(&self) -> bool {
        let mut own =
            (0..self.units.len()).filter(|unit| matches!(self.units[*unit].role, Role::Script | Role::Module));
        own.any(|unit| self.compiled(unit).as_ref().is_ok_and(|code| code.has_computed_key))
    }

    pub(in crate::script) fn code(&self, unit: usize) -> Result<&Code, Fault> {
        let file = self.units.get(unit).ok_or("no such file")?;
        self.compiled(unit).as_ref().map_err(|error| error.in_chunk(&file.name))
    }

    /// The unit and the table that a mark stands for.
    pub(in crate::script) fn table_site(&self, mark: u64) -> Option<(usize, &TableSite)> {
        let unit = (mark / SITES_PER_UNIT) as usize;
        Some((unit, self.code(unit).ok()?.tables.get((mark % SITES_PER_UNIT) as usize)?))
    }

    /// The unit that `require(name)` runs for `pack`.
    pub(in crate::script) fn module(&self, pack: usize, name: &str) -> Result<usize, String> {
        if name.starts_with(['/', '\\']) || name.contains("..") || name.contains(':') {
            return Err(format!(
                "cannot require `{name}`: only files under this pack's scripts/ folder can be required"
            ));
        }
        let (id, stem) = (self.pack_id(Some(pack)).unwrap_or_default(), name.trim_start_matches("./"));
        let stem = stem.strip_suffix(".lua").unwrap_or(stem);
        let folder = if stem.split(['/', '.']).next() == Some(PUBLIC_FOLDER) { "" } else { "scripts/" };
        let spellings = [stem.to_owned(), stem.replace('.', "/")];
        let find = |ending| spellings.iter().find_map(|stem| self.unit_named(&format!("{id}/{folder}{stem}{ending}")));
        let in_folder = || find("/init.lua");
        find(".lua").or_else(in_folder).ok_or_else(|| {
            let modules = self.units.iter().filter(|unit| unit.pack == pack && unit.role != Role::Test);
            let stems = modules.filter_map(|unit| unit.chunk.path.trim_start_matches("scripts/").strip_suffix(".lua"));
            crate::text::unknown("module", name, stems)
        })
    }

    /// The text of a dialog line, for `pack`: one of its own, or of a pack that it requires.
    pub(in crate::script) fn line(&self, pack: Option<usize>, key: &str) -> Result<&str, String> {
        let own = pack.and_then(|pack| self.packs.get(pack));
        let required = own.iter().flat_map(|pack| &pack.requires).filter_map(|id| self.packs.get(self.pack_named(id)?));
        let visible = own.into_iter().chain(required);
        let (owner, bare) = key.split_once(':').map_or((None, key), |(owner, bare)| (Some(owner), bare));
        let found =
            visible.clone().filter(|pack| owner.is_none_or(|id| id == pack.id)).find_map(|pack| pack.lines.get(bare));
        found.map(String::as_str).ok_or_else(|| {
            let unknown = crate::text::unknown("dialog line", key, visible.flat_map(|pack| pack.lines.keys()));
            format!("{unknown} (for text of your own, write `{{ text = \"...\" }}`)")
        })
    }

    /// Where a line of a unit was written. For compiled TOML, that is in the TOML.
    pub(in crate::script) fn place(&self, unit: usize, position: Position) -> Option<Place> {
        let file = self.units.get(unit)?;
        if !file.chunk.origins.is_empty() {
            return file.origin(position.line).map(|origin| origin.place.clone());
        }
        let source = file.source.get_or_init(|| Source::new(&file.chunk.label, &file.chunk.text));
        Some(source.line(position.line, position.column))
    }

    /// An error at a line of a unit. One in compiled TOML also gives the whole TOML path.
    pub(in crate::script) fn error(&self, unit: usize, position: Position, message: &str) -> Diagnostic {
        let origin = self.units.get(unit).and_then(|file| file.origin(position.line));
        let message = origin.map_or_else(|| message.to_owned(), |origin| format!("{}: {message}", origin.path));
        Diagnostic { place: self.place(unit, position).map(Box::new), ..Diagnostic::error(message) }
    }

    pub(in crate::script) fn site_place(&self, site: &Site) -> Option<Place> {
        self.place(self.unit_named(&site.file)?, Position { line: site.line, column: None })
    }

    /// The Lua that the TOML at a dotted path of a pack compiles to.
    pub(crate) fn compiled_text(&self, pack: &str, path: &str) -> Option<&str> {
        Some(&self.units[self.unit_named(&format!("{pack}/{path}"))?].chunk.text)
    }

    /// A broken test keeps no fight from running, so loading does not report these.
    pub(crate) fn test_syntax_errors(&self) -> Vec<Diagnostic> {
        let tests = (0..self.units.len()).filter(|unit| self.units[*unit].role == Role::Test);
        tests
            .filter_map(|unit| {
                self.compiled(unit).as_ref().err().map(|error| self.error(unit, error.position, &error.message))
            })
            .collect()
    }

    /// A fault as users read it.
    pub(crate) fn diagnose(&self, fault: &Fault) -> Diagnostic {
        let located = fault.0.site.as_ref().and_then(|site| Some((self.unit_named(&site.file)?, site.line)));
        match located {
            Some((unit, line)) => self.error(unit, Position { line, column: None }, &fault.0.message),
            None => Diagnostic::error(fault.0.message.as_str()),
        }
    }
}

impl Unit {
    fn new(pack: usize, pack_id: &str, chunk: Chunk) -> Unit {
        let role = match chunk.path.split_once('/') {
            _ if !chunk.origins.is_empty() => Role::Generated,
            Some((PUBLIC_FOLDER, _)) => Role::Standard,
            Some(("tests", _)) => Role::Test,
            Some((_, rest)) if rest.contains('/') => Role::Module,
            _ => Role::Script,
        };
        let name = format!("{pack_id}/{}", chunk.path);
        Unit { pack, role, name, chunk, code: OnceLock::new(), source: OnceLock::new() }
    }

    /// Whether this is a script or a module that a pack's author wrote.
    pub(in crate::script) fn is_handwritten(&self) -> bool {
        matches!(self.role, Role::Script | Role::Module)
    }

    /// The TOML that a line was compiled from. `None` for a file that was written in Lua.
    fn origin(&self, line: usize) -> Option<&crate::pack::Origin> {
        self.chunk.origins.get(line.saturating_sub(1)).or(self.chunk.origins.first())
    }
}
