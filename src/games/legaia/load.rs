//! Legaia's part in loading. Its TOML is compiled before any script runs, because scripts name the monsters in the TOML.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::compile::{self, EarnedReward, EncounterTable, Lesson, Lineup, Scaling};
use super::format::LegaiaPack;
use super::format::schema::Battle;
use super::rules::{Catalog, Content};
use super::{Legaia, figures};
use crate::pack::{Diagnostic, Override, PackScripts};
use crate::script::Program;

/// The `PACK` argument that plays the retail game with no pack.
pub(crate) const NO_PACK_NAME: &str = "retail";

/// Legaia with every pack's TOML laid over the catalog, waiting for the scripts to be loaded.
pub(crate) struct CompiledLegaia {
    pub(crate) content: Arc<Content>,
    /// Each `--set monsters.KEY...` that no monster took, with the reason.
    pub(crate) refused_sets: Vec<(Override, String)>,
    pub(super) lineups: Vec<Lineup>,
    encounters: BTreeMap<String, EncounterTable>,
    lessons: Vec<Lesson>,
    scalings: Vec<Scaling>,
    level_rewards: Vec<EarnedReward>,
    battle_files: BTreeMap<String, Battle>,
}

impl CompiledLegaia {
    /// Compiles `packs`, which are in load order, and applies `fighter_sets`. Also gives each pack's Lua.
    pub(crate) fn new(
        catalog: Arc<Catalog>,
        packs: &[LegaiaPack],
        fighter_sets: &[Override],
        found: &mut Vec<Diagnostic>,
    ) -> (CompiledLegaia, Vec<PackScripts>) {
        let mut compiled = compile::compile(catalog, packs);
        found.append(&mut compiled.diagnostics);
        let mut refused_sets = Vec::new();
        for change in fighter_sets {
            if let Err(reason) = figures::apply_set(&mut compiled.content, change) {
                refused_sets.push((change.clone(), reason));
            }
        }
        let legaia = CompiledLegaia {
            content: Arc::new(compiled.content),
            refused_sets,
            lineups: compiled.lineups,
            encounters: compiled.encounters,
            lessons: compiled.lessons,
            scalings: compiled.scalings,
            level_rewards: compiled.level_rewards,
            battle_files: packs.iter().map(|pack| (pack.id().to_owned(), pack.battle.clone())).collect(),
        };
        (legaia, compiled.scripts)
    }

    /// `main` is the id of the pack that the user named.
    pub(in crate::games) fn into_game(self, program: &Arc<Program>, main: Option<String>) -> Legaia {
        Legaia {
            rankings: Arc::default(),
            content: self.content,
            lineups: self.lineups,
            encounters: self.encounters,
            lessons: self.lessons,
            scalings: self.scalings,
            level_rewards: self.level_rewards,
            battle_files: self.battle_files,
            program: Arc::clone(program),
            main,
        }
    }
}
