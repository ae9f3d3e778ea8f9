//! Many fights on a session's behalf: the futures of its own, or another from the start.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::opening::choose_player;
use super::{Session, Sim, at_least_one};
use crate::analysis::player::Workers;
use crate::analysis::review::Reviewer;
use crate::analysis::sim::{Batch, Scenario, wilson};
use crate::battle::Outcome;
use crate::engine::{Arena, ArenaOptions, Error, Fight};
use crate::pack::Diagnostic;

pub(super) const DEFAULT_FUTURES: u32 = 1000;
const DEFAULT_RUNS: u32 = 10_000;

/// How often the party won.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Odds {
    /// Who gave the orders: a player's name, or a policy's.
    pub player: String,
    /// How many fights were played.
    pub runs: u64,
    /// How many of them the party won.
    pub wins: u64,
    /// From 0 to 1.
    pub win_rate: f64,
    /// Its 95% interval.
    pub win_rate_ci: (f64, f64),
    /// The unpublished figures that the fights may lean on.
    pub stand_ins: Vec<String>,
}

/// The result of many fights from their start.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Simulation {
    /// How often the party won.
    #[serde(flatten)]
    pub odds: Odds,
    /// Everything that `bosswright sim --json` prints.
    pub report: Value,
}

impl Odds {
    fn new(arena: &Arena, wins: u64, runs: u64) -> Odds {
        let player = arena.options().player_name().to_owned();
        let win_rate = wins as f64 / runs as f64;
        Odds { player, runs, wins, win_rate, win_rate_ci: wilson(wins, runs), stand_ins: arena.stand_ins() }
    }

    /// Plays `futures` of `fight` as it stands, each with the random numbers of another seed.
    pub(super) fn of(fight: &Fight, futures: u32) -> Result<Odds, Error> {
        let (history, seed, game, opening) = (fight.history(), fight.seed, fight.game(), fight.arena.opening());
        let options = ArenaOptions { explaining: false, script: None, ..fight.arena.options().clone() };
        let wins = AtomicU64::new(0);
        let play = |arena: &Arena, other_seed: u64| -> Result<(), Error> {
            if options.cancel.load(Ordering::Relaxed) {
                return Err(Error::usage("interrupted"));
            }
            let (mut future, _) = arena.replay(seed, &history);
            future.reseed(other_seed);
            let outcome = future.play().map_err(|fault| {
                fault.and(Diagnostic::error(format!("one future meets that fault; `reseed {other_seed}` leads to it")))
            })?;
            wins.fetch_add((outcome == Outcome::Victory).into(), Ordering::Relaxed);
            Ok(())
        };
        let seeds = (1..=futures).into_par_iter().map(|number| seed.wrapping_add(number.into()));
        let faults = seeds.map_init(
            || Arena::new(game, opening.clone(), options.clone()),
            |arena, seed| arena.clone().and_then(|arena| play(&arena, seed)).err(),
        );
        match faults.find_map_first(|fault| fault) {
            Some(fault) => Err(fault),
            None => Ok(Odds::new(&fight.arena, wins.into_inner(), futures.into())),
        }
    }
}

impl Session {
    pub(super) fn review(&self, fight: String, level: Option<u8>, seed: Option<u64>) -> Result<Value, Error> {
        let loader = self.loader.as_ref().ok_or_else(|| Error::usage("a review needs a pack, and this is a replay"))?;
        let mut setup = self.defaults.setup.clone().of(fight);
        setup.level = level.or(setup.level);
        let workers = Workers { cancel: Arc::clone(&self.cancel), ..Workers::default() };
        let review =
            Reviewer::new(&self.game, loader, setup, seed.unwrap_or(self.defaults.seed), &workers)?.review()?;
        Ok(serde_json::to_value(review).unwrap_or_default())
    }

    pub(super) fn simulate(&self, sim: Sim) -> Result<Simulation, Error> {
        let mut setup = self.defaults.setup.clone();
        (setup.fight, setup.level) = (sim.fight, sim.level.or(setup.level));
        choose_player(&mut setup, sim.policy, sim.player)?;
        let (scenario, runs) = (Scenario::new(&self.game, setup, false)?, at_least_one(sim.runs, DEFAULT_RUNS)?);
        let batch = Batch::new(None, Arc::clone(&self.cancel), |_| {})?;
        let summary = batch.play(&scenario, None, sim.seed.unwrap_or(self.defaults.seed), runs.into());
        let summary = summary.map_err(|halt| halt.error)?;
        self.stop_if_cancelled()?;
        let report = serde_json::to_value(&summary).unwrap_or_default();
        Ok(Simulation { odds: Odds::new(&scenario.arena()?, summary.wins, summary.runs), report })
    }
}
