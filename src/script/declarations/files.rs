//! Every Lua file that the loaded packs may run, compiled when first needed.
//!
//! A *unit* is one file as one pack runs it. Units and packs are known by their indices in [`ScriptFiles`].

use std::collections::BTreeMap;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::built_in::BuiltInGame;
pub(crate) use super::embedded::lua_files;
use super::native::NativeGame;
use super::signatures::SIGNATURES;
use crate::battle::{Fault, Site};
use crate::pack::{Chunk, Diagnostic, Origin, PackScripts, Place, Source, lua_stem};
use crate::script::syntax::{self, Code, Options, Position, Probes, SourceError, TableSite};
use crate::text;

/// Packs may `require` what is under this folder of `lua/`.
const PUBLIC_FOLDER: &str = "bosswright";
/// A table's mark is its unit's number times this, plus the table's number within the unit.
const SITES_PER_UNIT: u64 = 1 << 24;

/// What a file is for. A pack's units are kept in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::script) enum Role {
    /// Compiled from TOML, and run at load.
    Generated,
    /// A `bosswright/` module, run only if required.
    Standard,
    /// A file in a subfolder of `scripts/`, run only if required.
    Module,
    /// A file directly in `scripts/`, run at load.
    Script,
    /// A file in `tests/`, run by the driver and never by a fight.
    Test,
}

impl Role {
    fn of(chunk: &Chunk) -> Role {
        if !chunk.origins.is_empty() {
            return Role::Generated;
        }
        match chunk.path.split_once('/') {
            Some((PUBLIC_FOLDER, _)) => Role::Standard,
            Some(("tests", _)) => Role::Test,
            Some((_, path_in_folder)) if path_in_folder.contains('/') => Role::Module,
            _ => Role::Script,
        }
    }
}

/// One file, as one pack runs it.
pub(in crate::script) struct Unit {
    pub(in crate::script) pack: usize,
    pub(in crate::script) role: Role,
    /// What Lua's own messages call the file. A script can print the name, so the name holds no path of this machine.
    pub(in crate::script) name: String,
    pub(in crate::script) chunk: Chunk,
    code: OnceLock<Result<Code, SourceError>>,
    /// The code with [`Probes::Counters`].
    counting_code: OnceLock<Option<Code>>,
    /// The code with [`Probes::CountersAndNames`].
    debugging_code: OnceLock<Option<Code>>,
    /// The text with an index of its lines, for diagnostics.
    source: OnceLock<Source>,
}

impl Unit {
    fn new(pack: usize, pack_id: &str, chunk: Chunk) -> Unit {
        let name = format!("{pack_id}/{}", chunk.path);
        Unit {
            pack,
            role: Role::of(&chunk),
            name,
            chunk,
            code: OnceLock::new(),
            counting_code: OnceLock::new(),
            debugging_code: OnceLock::new(),
            source: OnceLock::new(),
        }
    }

    /// Whether this is a script or a module that a pack's author wrote.
    pub(in crate::script) fn is_handwritten(&self) -> bool {
        matches!(self.role, Role::Script | Role::Module)
    }

    /// Whether loading runs this file, though no other file requires it.
    pub(in crate::script) fn runs_at_load(&self) -> bool {
        matches!(self.role, Role::Generated | Role::Script)
    }

    /// The TOML that a line was compiled from. `None` for a file that was written in Lua.
    fn origin(&self, line: usize) -> Option<&Origin> {
        let origins = &self.chunk.origins;
        origins.get(line.saturating_sub(1)).or(origins.first())
    }
}

pub(crate) struct ScriptFiles {
    pub(in crate::script) built_in: Box<dyn BuiltInGame>,
    pub(in crate::script) native_games: &'static [&'static NativeGame],
    /// In load order.
    pub(in crate::script) packs: Vec<PackScripts>,
    /// The pack that the user named.
    pub(in crate::script) main_pack: Option<usize>,
    /// The values of `--set params.NAME`.
    pub(in crate::script) params: BTreeMap<String, f64>,
    pub(in crate::script) units: Vec<Unit>,
    /// Never iterated, so its order cannot reach a fight.
    units_by_name: FxHashMap<String, usize>,
}

/// Making and finding units.
impl ScriptFiles {
    pub(crate) fn new(
        built_in: Box<dyn BuiltInGame>,
        native_games: &'static [&'static NativeGame],
        mut packs: Vec<PackScripts>,
        main_pack: Option<usize>,
        params: BTreeMap<String, f64>,
    ) -> ScriptFiles {
        let standard_modules = lua_files(PUBLIC_FOLDER);
        let mut units = Vec::new();
        for (number, pack) in packs.iter_mut().enumerate() {
            let mut chunks = std::mem::take(&mut pack.chunks);
            // Lua that is compiled from TOML requires no module.
            if chunks.iter().any(|chunk| Role::of(chunk) != Role::Generated) {
                for (path, text) in &standard_modules {
                    chunks.push(Chunk::written(path, path.clone(), text));
                }
            }
            chunks.sort_by_key(Role::of);
            for chunk in chunks {
                units.push(Unit::new(number, &pack.id, chunk));
            }
        }
        let units_by_name = units.iter().enumerate().map(|(number, unit)| (unit.name.clone(), number)).collect();
        ScriptFiles { built_in, native_games, packs, main_pack, params, units, units_by_name }
    }

    /// Each script and module that a pack's author wrote, with its number.
    pub(in crate::script) fn handwritten_units(&self) -> impl Iterator<Item = (usize, &Unit)> {
        self.units.iter().enumerate().filter(|(_, unit)| unit.is_handwritten())
    }

    pub(in crate::script) fn unit_named(&self, name: &str) -> Option<usize> {
        self.units_by_name.get(name).copied()
    }

    pub(in crate::script) fn pack_id(&self, pack: Option<usize>) -> Option<&str> {
        Some(&self.packs.get(pack?)?.id)
    }

    pub(in crate::script) fn pack_named(&self, id: &str) -> Option<usize> {
        self.packs.iter().position(|pack| pack.id == id)
    }

    /// The unit that `require(name)` runs for `pack`.
    pub(in crate::script) fn module(&self, pack: usize, name: &str) -> Result<usize, String> {
        if name.starts_with(['/', '\\']) || name.contains("..") || name.contains(':') {
            return Err(format!(
                "cannot require `{name}`: only files under this pack's scripts/ folder can be required"
            ));
        }
        let pack_id = self.pack_id(Some(pack)).unwrap_or_default();
        let stem = name.trim_start_matches("./");
        let stem = lua_stem(stem).unwrap_or(stem);
        let is_standard = stem.split(['/', '.']).next() == Some(PUBLIC_FOLDER);
        let folder = if is_standard { "" } else { "scripts/" };
        // Lua libraries write `lib.util` for `lib/util`.
        let spellings = [stem, &stem.replace('.', "/")];
        for ending in [".lua", ".luau", "/init.lua", "/init.luau"] {
            for spelling in spellings {
                if let Some(unit) = self.unit_named(&format!("{pack_id}/{folder}{spelling}{ending}")) {
                    return Ok(unit);
                }
            }
        }
        let modules = self.units.iter().filter(|unit| unit.pack == pack && unit.role != Role::Test);
        let names = modules.filter_map(|unit| lua_stem(unit.chunk.path.trim_start_matches("scripts/")));
        Err(text::unknown("module", name, names))
    }

    /// The text of a dialog line of `pack`, or of a pack that `pack` requires. `key` may be `PACK:key`.
    pub(in crate::script) fn line(&self, pack: Option<usize>, key: &str) -> Result<&str, String> {
        let (wanted_pack, bare_key) = match key.split_once(':') {
            Some((id, bare_key)) => (Some(id), bare_key),
            None => (None, key),
        };
        let pack = pack.and_then(|pack| self.packs.get(pack));
        for visible in self.with_required_packs(pack) {
            if wanted_pack.is_none_or(|id| id == visible.id)
                && let Some(line) = visible.lines.get(bare_key)
            {
                return Ok(line);
            }
        }
        let known_keys = self.with_required_packs(pack).flat_map(|visible| visible.lines.keys());
        let unknown = text::unknown("dialog line", key, known_keys);
        Err(format!("{unknown} (for text of your own, write `{{ text = \"...\" }}`)"))
    }

    /// `pack`, and then each pack that `pack` requires directly.
    fn with_required_packs<'a>(&'a self, pack: Option<&'a PackScripts>) -> impl Iterator<Item = &'a PackScripts> {
        let ids = match pack {
            Some(pack) => [std::slice::from_ref(&pack.id), &pack.requires],
            None => [&[][..], &[]],
        };
        ids.into_iter().flatten().filter_map(|id| self.packs.iter().find(|loaded| loaded.id == *id))
    }
}

/// Compiled code.
impl ScriptFiles {
    pub(in crate::script) fn compiled(&self, unit: usize) -> &Result<Code, SourceError> {
        self.units[unit].code.get_or_init(|| self.compile(unit, Probes::None))
    }

    /// A unit's code with `probes`. `None` for a unit that no author wrote, or that is too large to take the probes.
    pub(in crate::script) fn probed_code(&self, unit: usize, probes: Probes) -> Option<&Code> {
        let file = self.units.get(unit).filter(|file| file.is_handwritten())?;
        let kept_code = match probes {
            Probes::None => return None,
            Probes::Counters => &file.counting_code,
            Probes::CountersAndNames => &file.debugging_code,
        };
        kept_code.get_or_init(|| self.compile(unit, probes).ok()).as_ref()
    }

    fn compile(&self, unit: usize, probes: Probes) -> Result<Code, SourceError> {
        let file = &self.units[unit];
        let is_test = file.role == Role::Test;
        let options = Options {
            signatures: SIGNATURES,
            first_site: unit as u64 * SITES_PER_UNIT,
            deferred: if is_test { &["test"] } else { &[] },
            inlines_locals: file.role == Role::Standard,
            probes,
        };
        syntax::compile(&file.chunk.text, options)
    }

    /// A unit's code, with a syntax error as the fault of a running script.
    pub(in crate::script) fn code(&self, unit: usize) -> Result<&Code, Fault> {
        let file = self.units.get(unit).ok_or("no such file")?;
        self.compiled(unit).as_ref().map_err(|error| error.in_chunk(&file.name))
    }

    /// Whether a pack's own script may use a table, a function or a coroutine as a key.
    pub(in crate::script) fn has_computed_key(&self) -> bool {
        self.handwritten_units().any(|(unit, _)| self.compiled(unit).as_ref().is_ok_and(|code| code.has_computed_key))
    }

    /// The unit and the table that a mark stands for.
    pub(in crate::script) fn table_site(&self, mark: u64) -> Option<(usize, &TableSite)> {
        let unit = (mark / SITES_PER_UNIT) as usize;
        let table = (mark % SITES_PER_UNIT) as usize;
        let site = self.code(unit).ok()?.tables.get(table)?;
        Some((unit, site))
    }

    /// The Lua that the TOML at a dotted path of a pack compiles to.
    pub(crate) fn compiled_text(&self, pack: &str, path: &str) -> Option<&str> {
        let unit = self.unit_named(&format!("{pack}/{path}"))?;
        Some(&self.units[unit].chunk.text)
    }

    /// A broken test keeps no fight from running, so a load does not report these errors.
    pub(crate) fn test_syntax_errors(&self) -> Vec<Diagnostic> {
        let mut errors = Vec::new();
        for (unit, file) in self.units.iter().enumerate() {
            if file.role == Role::Test
                && let Err(error) = self.compiled(unit)
            {
                errors.push(self.error(unit, error.position, &error.message));
            }
        }
        errors
    }
}

/// From positions in units to places in the author's files.
impl ScriptFiles {
    /// Where a line of a unit was written. For compiled TOML, the place is in the TOML.
    pub(in crate::script) fn place(&self, unit: usize, position: Position) -> Option<Place> {
        let file = self.units.get(unit)?;
        if let Some(origin) = file.origin(position.line) {
            return Some(origin.place.clone());
        }
        let source = file.source.get_or_init(|| Source::new(&file.chunk.label, &file.chunk.text));
        Some(source.line(position.line, position.column))
    }

    pub(in crate::script) fn site_place(&self, site: &Site) -> Option<Place> {
        self.place(self.unit_named(&site.file)?, Position::of_line(site.line))
    }

    /// An error at a line of a unit. An error in compiled TOML also gives the whole TOML path.
    pub(in crate::script) fn error(&self, unit: usize, position: Position, message: &str) -> Diagnostic {
        let message = match self.units.get(unit).and_then(|file| file.origin(position.line)) {
            Some(origin) => format!("{}: {message}", origin.path),
            None => message.to_owned(),
        };
        Diagnostic { place: self.place(unit, position).map(Box::new), ..Diagnostic::error(message) }
    }

    /// A fault as users read it.
    pub(crate) fn diagnose(&self, fault: &Fault) -> Diagnostic {
        if let Some(site) = &fault.0.site
            && let Some(unit) = self.unit_named(&site.file)
        {
            let callers = fault.0.callers.iter().filter_map(|caller| self.site_place(caller)).collect();
            return Diagnostic { callers, ..self.error(unit, Position::of_line(site.line), &fault.0.message) };
        }
        Diagnostic::error(fault.0.message.as_str())
    }
}
