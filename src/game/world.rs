//! A loaded game: the catalog, the packs and their scripts, checked and ready for any number of fights.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::{Error, Loader, Sources};
use crate::battle::{Template, Wave};
use crate::compile::{self, EncounterTable, Lesson, Lineup, LineupKind, Scaling};
use crate::pack::{Diagnostic, Override, Pack, PackFiles, limits, load_order};
use crate::retail::Content;
use crate::script::{Library, Program};
use crate::text;

/// The loaded packs. It never changes, is cheap to clone and can be shared between threads.
#[derive(Clone)]
pub struct Game(Arc<World>);

pub(crate) struct World {
    pub(crate) sources: Sources,
    /// In load order.
    pub(crate) packs: Vec<Pack>,
    /// The id of the pack that the user named.
    pub(crate) main: Option<String>,
    pub(crate) content: Arc<Content>,
    pub(crate) lineups: Vec<Lineup>,
    pub(crate) encounters: BTreeMap<String, EncounterTable>,
    pub(crate) lessons: Vec<Lesson>,
    pub(crate) scalings: Vec<Scaling>,
    pub(crate) program: Arc<Program>,
    pub(crate) warnings: Vec<Diagnostic>,
}

/// What a fight's name turned out to mean.
#[derive(Clone, Debug)]
pub(crate) enum Bout {
    Retail(Lineup),
    /// A place in the program's fights.
    Lua(usize),
}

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

impl Game {
    /// Loads one pack: a folder, or `retail` (no pack), `ember` or `realm`. [`Loader`] offers more.
    ///
    /// # Errors
    /// With every fault found in the pack or its scripts.
    pub fn load(pack: impl Into<PathBuf>) -> Result<Game, Error> {
        Loader::new(pack).load()
    }

    /// The monster with this key, name or retail id, for [`crate::native::Battle::summon_later`].
    ///
    /// # Errors
    /// When no monster, or more than one, goes by it.
    pub fn monster(&self, name: &str) -> Result<Template, Error> {
        self.0.content.find_monster(name, self.0.main.as_deref()).map_err(Error::usage)
    }

    pub(crate) fn world(&self) -> &World {
        &self.0
    }

    /// What the packs' scripts declare.
    pub(crate) fn program(&self) -> &Arc<Program> {
        &self.0.program
    }

    /// `found` is what reading the sources had to say.
    pub(crate) fn build(sources: Sources, mut found: Vec<Diagnostic>) -> Result<Game, Error> {
        let files: Vec<&PackFiles> = sources.main.iter().chain(&sources.with).collect();
        let changes =
            Changes::route(&sources.sets, &files).map_err(|fault| Error { is_usage: true, ..fault.into() })?;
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

        let mut compiled = compile::compile(Arc::clone(&sources.catalog), &packs);
        found.append(&mut compiled.diagnostics);
        let unclaimed = alter_retail_monsters(&mut compiled.content, &changes.of_fighters);
        let content = Arc::new(compiled.content);
        let main_pack = packs.iter().position(|pack| Some(pack.id()) == main.as_deref());
        let params = changes.params.iter().map(|(name, (value, _))| (name.clone(), *value)).collect();
        let library =
            Library::new(Arc::clone(&content), compiled.scripts, main_pack, params, sources.revision, &sources.modules);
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
        Ok(Game(Arc::new(World {
            sources,
            packs,
            main,
            content,
            lineups,
            encounters,
            lessons,
            scalings,
            program,
            warnings,
        })))
    }
}

/// Applies the changes that suit a retail monster, and gives back the others with the reason.
fn alter_retail_monsters<'a>(content: &mut Content, changes: &'a [Override]) -> Vec<(&'a Override, String)> {
    let mut alter = |change: &Override| {
        let template = content.find_monster(change.key(1).unwrap_or_default(), None)?;
        compile::alter_retail_monster(content.monster_mut(template).ok_or("no such monster")?, change)
    };
    changes.iter().filter_map(|change| Some((change, alter(change).err()?))).collect()
}

impl World {
    /// The fight that `name` means to the pack `from`: a boss, else a formation, else a Lua ruleset's fight, else
    /// monsters joined by commas.
    pub(crate) fn find_bout(&self, name: &str, from: Option<&str>) -> Result<Bout, String> {
        let (kinds, key) = match name.strip_prefix("formation:") {
            Some(key) => (&[LineupKind::Formation][..], key),
            None => (&[LineupKind::Boss, LineupKind::Formation][..], name),
        };
        let (pack, key) = key.split_once(':').map_or((None, key), |(pack, key)| (Some(pack), key));
        for kind in kinds {
            let named = self.lineups.iter().filter(|lineup| lineup.kind == *kind && lineup.key == key);
            let named: Vec<&Lineup> = named.filter(|lineup| pack.is_none() || lineup.pack.as_deref() == pack).collect();
            match (named.iter().find(|lineup| lineup.pack.as_deref() == from), &named[..]) {
                (Some(lineup), _) | (None, [lineup]) => return Ok(Bout::Retail((*lineup).clone())),
                (None, []) => {}
                (None, several) => {
                    let choices: Vec<String> = several.iter().map(|lineup| lineup.qualified()).collect();
                    return Err(format!("several packs have a fight `{key}`; use one of: {}", choices.join(", ")));
                }
            }
        }
        if let Some(fight) = self.program.fights.iter().position(|fight| fight.key == key) {
            return Ok(Bout::Lua(fight));
        }
        let monsters = name.split(',').map(|monster| self.content.find_monster(monster, from));
        let monsters = monsters.collect::<Result<Vec<_>, _>>().map_err(|no_monster| {
            let is_about_monsters = name.contains(',') || no_monster.is_ambiguous();
            let fights = self.fight_names();
            let is_near_monster = text::nearest(key, &fights).is_none() && no_monster.has_near_name();
            if is_about_monsters || is_near_monster || fights.is_empty() {
                no_monster.message
            } else {
                text::unknown("fight", key, fights)
            }
        })?;
        self.lineup_of(name, monsters).map(Bout::Retail)
    }

    /// A fight against these monsters alone. It is a scripted one if a retail boss is among them.
    pub(crate) fn lineup_of(&self, name: &str, monsters: Vec<Template>) -> Result<Lineup, String> {
        if !limits::SEATS.contains(&monsters.len()) {
            return Err(format!("at most {} monsters stand at once; use a formation with waves", limits::SEATS.end()));
        }
        let records = || monsters.iter().filter_map(|template| self.content.monster(*template));
        Ok(Lineup {
            key: name.to_owned(),
            label: records().map(|monster| monster.label.name.as_str()).collect::<Vec<_>>().join(", "),
            scripted: records().any(|monster| monster.boss && monster.label.pack.is_none()),
            waves: vec![Wave { monsters, refill: None }],
            ..Lineup::default()
        })
    }

    /// The keys of every boss, formation and Lua fight, bosses first.
    pub(crate) fn fight_names(&self) -> Vec<&str> {
        let of_kind =
            |kind| self.lineups.iter().filter(move |lineup| lineup.kind == kind).map(|lineup| lineup.key.as_str());
        let names = of_kind(LineupKind::Boss).chain(self.program.fights.iter().map(|fight| fight.key.as_str()));
        names.chain(of_kind(LineupKind::Formation)).collect::<indexmap::IndexSet<_>>().into_iter().collect()
    }

    /// The scaling of the line-up's own pack, or else of the last pack whose scaling reaches every fight.
    pub(crate) fn scaling_of(&self, lineup: &Lineup) -> Option<&Scaling> {
        let own = self.scalings.iter().find(|scaling| Some(&scaling.pack) == lineup.pack.as_ref());
        own.or_else(|| self.scalings.iter().rfind(|scaling| scaling.reaches_all))
    }
}
