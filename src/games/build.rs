//! From sources to a loaded game. This is the one place that knows which game systems there are.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::custom::CustomGame;
use super::legaia::{self, Legaia};
use crate::engine::system::GameSystem;
use crate::engine::{Error, Game, Sources, World};
use crate::games::legaia::compile;
use crate::pack::{Diagnostic, Override, Pack, PackFiles, load_order};
use crate::script::{Program, ScriptFiles};
use crate::text;

/// The `--set`s, by who takes them.
#[derive(Default)]
struct Changes {
    /// By pack, the main one first.
    of_packs: Vec<Vec<Override>>,
    params: BTreeMap<String, (f64, Override)>,
    /// For retail monsters and Lua creatures.
    of_fighters: Vec<Override>,
}

impl Changes {
    fn route(sets: &[String], packs: &[&PackFiles]) -> Result<Changes, Diagnostic> {
        let mut changes = Changes { of_packs: vec![Vec::new(); packs.len()], ..Changes::default() };
        for set in sets {
            let change = Override::parse(set)?;
            let owner = packs.iter().position(|pack| pack.owns(&change));
            match (change.key(0), change.key(1), owner) {
                (_, _, Some(owner)) => changes.of_packs[owner].push(change),
                (Some("params"), Some(name), _) if change.segments().len() == 2 => {
                    let number = change.value.as_float().or(change.value.as_integer().map(|whole| whole as f64));
                    let number = number
                        .filter(|number| number.is_finite())
                        .ok_or_else(|| change.fault("a param is a number"))?;
                    changes.params.insert(name.to_owned(), (number, change));
                }
                (Some("monsters" | "creatures"), Some(_), _) => changes.of_fighters.push(change),
                _ => {
                    changes.of_packs.first_mut().ok_or_else(|| change.fault("no pack is loaded"))?.push(change.clone())
                }
            }
        }
        Ok(changes)
    }
}

/// `found` is what reading the sources had to say.
pub(crate) fn build(sources: Sources, mut found: Vec<Diagnostic>) -> Result<Game, Error> {
    let catalog = match legaia::catalog::read(sources.catalog.as_ref()) {
        Ok(catalog) => catalog,
        Err(fault) => {
            found.push(fault);
            return Err(found.into());
        }
    };
    let files: Vec<&PackFiles> = sources.main.iter().chain(&sources.with).collect();
    let changes = Changes::route(&sources.sets, &files).map_err(|fault| Error { is_usage: true, ..fault.into() })?;
    let parsed = files.iter().zip(&changes.of_packs).map(|(files, changes)| {
        let (pack, diagnostics) = Pack::parse((*files).clone(), changes);
        found.extend(diagnostics);
        pack
    });
    let Some(packs) = parsed.collect::<Vec<_>>().into_iter().collect::<Option<Vec<Pack>>>() else {
        found.extend(files.iter().flat_map(|files| Program::syntax_errors(files)));
        return Err(found.into());
    };
    let main = sources.main.as_ref().and(packs.first()).map(|pack| pack.id().to_owned());
    let packs = load_order(packs).map_err(|faults| [found.clone(), faults].concat())?;

    let mut compiled = compile::compile(catalog, &packs);
    found.append(&mut compiled.diagnostics);
    let unclaimed = legaia::apply_sets(&mut compiled.content, &changes.of_fighters);
    let content = Arc::new(compiled.content);
    let main_pack = packs.iter().position(|pack| Some(pack.id()) == main.as_deref());
    let params = changes.params.iter().map(|(name, (value, _))| (name.clone(), *value)).collect();
    let library = ScriptFiles::new(content.clone(), compiled.scripts, main_pack, params);
    let (program, diagnostics) = Program::load(library, &changes.of_fighters);
    found.extend(diagnostics);
    if !found.iter().any(Diagnostic::is_error) {
        let is_creature = |change: &Override| program.find_creature(change.key(1).unwrap_or_default());
        found.extend(unclaimed.into_iter().filter_map(|(change, refusal)| match is_creature(change) {
            Err(unknown) if unknown.has_near_name() => Some(change.fault(unknown.message)),
            creature => creature.is_err().then(|| change.fault(refusal)),
        }));
        let unknown = changes.params.iter().filter(|(name, _)| !program.params.contains_key(*name));
        found.extend(
            unknown.map(|(name, (_, change))| change.fault(text::unknown("param", name, program.params.keys()))),
        );
    }
    if found.iter().any(Diagnostic::is_error) {
        return Err(found.into());
    }
    let compile::Compiled { lineups, encounters, lessons, scalings, .. } = compiled;
    let (program, warnings) = (Arc::new(program), found);
    let legaia = Legaia {
        rankings: Arc::default(),
        content,
        lineups,
        encounters,
        lessons,
        scalings,
        program: Arc::clone(&program),
        main: main.clone(),
    };
    let mut systems: Vec<Arc<dyn GameSystem>> = vec![Arc::new(legaia)];
    systems.extend(CustomGame::all(&program).map(|game| Arc::new(game) as _));
    Ok(Game { world: Arc::new(World { sources, packs, main, systems, program, warnings }) })
}
