//! From sources to a loaded game. This is the one place that lists the games.

use std::sync::Arc;

use super::legaia::catalog;
use super::legaia::format::schema::PACK_FORMAT;
use super::legaia::format::{self, LegaiaPack};
use super::legaia::load::{CompiledLegaia, NO_PACK_NAME};
use super::new_keys::unchecked_keys;
use super::sets::{Sets, unknown_entry};
use super::{custom, jrpg};
use crate::engine::system::GameSystem;
use crate::engine::{Error, Game, KnownGames, Sources, World};
use crate::pack::{Diagnostic, PackFiles};
use crate::script::{NativeGame, Program, ScriptFiles};

pub(crate) static KNOWN_GAMES: KnownGames = KnownGames { build, pack_format: &PACK_FORMAT, no_pack_name: NO_PACK_NAME };

/// The games whose rules are Rust's, and whose data a script declares.
static NATIVE_GAMES: [&NativeGame; 1] = [&jrpg::NATIVE_GAME];

/// Every game that the loaded packs can be played under. Of two games that have a fight's name, the first wins.
///
/// A game that scripts declare is built from the `program` alone, so adding one takes one line here.
fn game_systems(legaia: CompiledLegaia, program: &Arc<Program>, main: Option<String>) -> Vec<Arc<dyn GameSystem>> {
    let mut systems = vec![shared(legaia.into_game(program, main))];
    systems.extend(jrpg::games(program).map(shared));
    systems.extend(custom::games(program).map(shared));
    systems
}

fn shared(system: impl GameSystem + 'static) -> Arc<dyn GameSystem> {
    Arc::new(system)
}

/// Parses the packs, compiles their TOML, and runs their scripts. `found` is what reading the sources reported.
pub(crate) fn build(sources: Sources, mut found: Vec<Diagnostic>) -> Result<Game, Error> {
    let catalog = match catalog::read(sources.catalog.as_ref()) {
        Ok(catalog) => catalog,
        Err(fault) => {
            found.push(fault);
            return Err(found.into());
        }
    };
    let files: Vec<&PackFiles> = sources.main.iter().chain(&sources.with).collect();
    let sets =
        Sets::sort(&sources.sets, &files, &PACK_FORMAT).map_err(|fault| Error { is_usage: true, ..fault.into() })?;

    let Some(packs) = parse_packs(&files, &sets, &mut found) else { return Err(found.into()) };
    let main = if sources.main.is_some() { packs.first().map(|pack| pack.id().to_owned()) } else { None };
    let packs = match format::join(packs) {
        Ok(packs) => packs,
        Err(faults) => {
            found.extend(faults);
            return Err(found.into());
        }
    };
    let (legaia, scripts) = CompiledLegaia::new(catalog, &packs, &sets.of_fighters, &mut found);

    let main_position = packs.iter().position(|pack| Some(pack.id()) == main.as_deref());
    let script_files = ScriptFiles::new(legaia.scripting(), &NATIVE_GAMES, scripts, main_position, sets.param_values());
    let (program, script_diagnostics) =
        Program::load(script_files, &[&sets.of_fighters[..], &sets.of_entries].concat());
    found.extend(script_diagnostics);
    // A script that failed may not have declared the creature or the param that a `--set` names.
    if !has_error(&found) {
        found.extend(sets.unused(&legaia.refused_sets, &program));
        found.extend(packs.iter().flat_map(|parsed| unchecked_keys(&parsed.pack, &program)));
        found.extend(unused_entry_sets(&sets, files.first().copied(), &program));
    }
    if has_error(&found) {
        return Err(found.into());
    }

    let program = Arc::new(program);
    let systems = game_systems(legaia, &program, main.clone());
    let packs = packs.into_iter().map(|parsed| parsed.pack).collect();
    let game = Game { world: Arc::new(World { sources, packs, main, systems, program, warnings: found }) };
    // A route names the fights, scenes and items of any game, so it is checked last.
    let faults = game.faults_of_routes();
    if !faults.is_empty() {
        return Err([game.world().warnings.clone(), faults].concat().into());
    }
    Ok(game)
}

/// An error for each `--set` such as `skills.fire.mp=8` that no native game has taken.
fn unused_entry_sets(sets: &Sets, first_pack: Option<&PackFiles>, program: &Program) -> Vec<Diagnostic> {
    let mut faults = Vec::new();
    for change in sets.of_entries.iter().filter(|change| !program.sets_of_games.contains(change)) {
        match first_pack {
            None => faults.push(change.fault("no pack is loaded")),
            Some(_) if program.has_native_game() => faults.push(unknown_entry(change, program)),
            // The pack's own format says what is wrong with the path.
            Some(pack) => {
                let (_, diagnostics) = LegaiaPack::parse(pack.clone(), std::slice::from_ref(change));
                faults.extend(diagnostics.into_iter().filter(Diagnostic::is_error));
            }
        }
    }
    faults
}

/// Gives the packs only if every one of them parses.
fn parse_packs(files: &[&PackFiles], sets: &Sets, found: &mut Vec<Diagnostic>) -> Option<Vec<LegaiaPack>> {
    let mut packs = Vec::new();
    for (&pack_files, overrides) in files.iter().zip(&sets.of_packs) {
        let (pack, diagnostics) = LegaiaPack::parse(pack_files.clone(), overrides);
        found.extend(diagnostics);
        packs.extend(pack);
    }
    if packs.len() == files.len() {
        return Some(packs);
    }
    // No script will run, but the user can mend the scripts' syntax in the same pass as the TOML.
    for pack_files in files {
        found.extend(Program::syntax_errors(pack_files));
    }
    None
}

fn has_error(found: &[Diagnostic]) -> bool {
    found.iter().any(Diagnostic::is_error)
}
