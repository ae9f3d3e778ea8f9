//! Many fights on a session's behalf: the futures of the open fight, or any fight from its start.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::opening::choose_player;
use super::{Session, Sim, at_least_one};
use crate::analysis::review::{Brief, Reviewer};
use crate::analysis::runner::{Worker, Workers};
use crate::analysis::sim::{Batch, Scenario, wilson};
use crate::battle::Outcome;
use crate::engine::{Arena, ArenaOptions, Error, Fight, History};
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

    /// Plays `fight` on from where it stands `futures` times, each time with the random numbers of another seed.
    pub(super) fn of(fight: &Fight, futures: u32) -> Result<Odds, Error> {
        let game = fight.game();
        let opening = fight.arena.opening();
        let history = fight.history();
        let fight_seed = fight.seed;
        // What the set-up script did is in the history already.
        let options = ArenaOptions { explaining: false, script: None, ..fight.arena.options().clone() };
        let workers = Workers::stopped_by(Arc::clone(&options.cancel));
        let wins_by_thread = workers.run(futures.into(), || {
            let arena = Arena::new(game, opening.clone(), options.clone())?;
            Ok(FutureWorker { arena, fight_seed, history: &history, wins: 0 })
        });
        // A cancel faults the script that is running, which is no fault of that future.
        workers.stop_if_cancelled()?;
        let wins = wins_by_thread?.into_iter().sum();
        Ok(Odds::new(&fight.arena, wins, futures.into()))
    }
}

/// Each job is one future: the fight's history, and then the rest of the fight with another seed.
struct FutureWorker<'a> {
    arena: Arena,
    fight_seed: u64,
    history: &'a History,
    wins: u64,
}

impl Worker for FutureWorker<'_> {
    type Subtotal = u64;
    type Failure = Error;

    fn run_job(&mut self, job: u64) -> Result<(), Error> {
        let future_seed = self.fight_seed.wrapping_add(job + 1);
        let (mut future, _) = self.arena.replay(self.fight_seed, self.history);
        future.reseed(future_seed);
        let outcome = future.play().map_err(|fault| {
            fault.and(Diagnostic::error(format!("one future meets that fault; `reseed {future_seed}` leads to it")))
        })?;
        if outcome == Outcome::Victory {
            self.wins += 1;
        }
        Ok(())
    }

    fn finish(self) -> u64 {
        self.wins
    }
}

impl Session {
    pub(super) fn review(&self, fight: String, level: Option<u8>, seed: Option<u64>) -> Result<Value, Error> {
        let loader = self.loader.as_ref().ok_or_else(|| Error::usage("a review needs a pack, and this is a replay"))?;
        let mut setup = self.defaults.setup.clone().of(fight);
        setup.level = level.or(setup.level);
        let seed = seed.unwrap_or(self.defaults.seed);
        let workers = Workers::stopped_by(Arc::clone(&self.cancel));
        let review = Reviewer::new(&self.game, loader, setup, Brief::from_seed(seed), &workers)?.review()?;
        Ok(serde_json::to_value(review).unwrap_or_default())
    }

    pub(super) fn simulate(&self, sim: Sim) -> Result<Simulation, Error> {
        let mut setup = self.defaults.setup.clone();
        setup.fight = sim.fight;
        setup.level = sim.level.or(setup.level);
        choose_player(&mut setup, sim.policy, sim.player)?;
        let scenario = Scenario::new(&self.game, setup, false)?.listing_unreached_lines();
        let runs = at_least_one(sim.runs, DEFAULT_RUNS)?;
        let first_seed = sim.seed.unwrap_or(self.defaults.seed);

        let batch = Batch::new(Workers::stopped_by(Arc::clone(&self.cancel)));
        let summary = batch.play(&scenario, None, first_seed, runs.into()).map_err(|halt| halt.error)?;
        self.stop_if_cancelled()?;
        let odds = Odds::new(&scenario.arena()?, summary.wins, summary.runs);
        Ok(Simulation { odds, report: serde_json::to_value(&summary).unwrap_or_default() })
    }
}
