//! Playing many players on many seeds of one fight, and scoring the results.

use std::ops::Range;
use std::sync::Arc;

use super::score::score;
use super::strategy::Strategy;
use crate::analysis::runner::{Worker, Workers};
use crate::battle::{LAST_ROUND, Outcome};
use crate::engine::{Arena, ArenaOptions, Error, Fight, Game, Opening, Player};

/// How many seeds of one player a thread takes at once.
const SEEDS_PER_JOB: u64 = 16;

/// One fight and its party, to be played by any player.
#[derive(Clone)]
pub(crate) struct Trial {
    pub(crate) game: Game,
    pub(crate) opening: Opening,
    options: ArenaOptions,
    pub(crate) workers: Workers,
    /// A fight that is still going after this round counts as lost.
    pub(super) last_round: u32,
    /// A search of this trial is one of many, and gets a smaller budget.
    pub(crate) is_hasty: bool,
}

/// What came of one player's fights.
#[derive(Clone, Default)]
pub(crate) struct Results {
    pub(crate) fights: u64,
    pub(crate) wins: u64,
    /// The sum of the fights' scores.
    pub(super) score: i64,
    /// The rounds of the longest fight.
    pub(super) most_rounds: u32,
    /// The first seed at which a script faulted, and the fault. Such a fight counts as lost.
    pub(crate) fault: Option<(u64, Error)>,
}

impl Results {
    /// Adds the results of later seeds.
    pub(super) fn add(&mut self, later: Results) {
        self.fights += later.fights;
        self.wins += later.wins;
        self.score += later.score;
        self.most_rounds = self.most_rounds.max(later.most_rounds);
        if self.fault.is_none() {
            self.fault = later.fault;
        }
    }

    pub(crate) fn win_rate(&self) -> f64 {
        self.wins as f64 / self.fights.max(1) as f64
    }

    pub(super) fn mean_score(&self) -> i64 {
        self.score / self.fights.max(1) as i64
    }

    /// Turns a script's fault in any of the fights into an error.
    pub(crate) fn fail_on_fault(self) -> Result<Results, Error> {
        match self.fault {
            Some((_, fault)) => Err(fault),
            None => Ok(self),
        }
    }
}

/// Starts the fight of `seed`, with `player` giving the party's orders.
pub(crate) fn start_fight(arena: &Arena, player: &Arc<dyn Player>, seed: u64) -> Fight {
    let mut fight = arena.start(seed);
    fight.player = Some(Arc::clone(player));
    fight
}

impl Trial {
    /// Of `options`, only the set-up script is kept: the trial brings its own players.
    pub(crate) fn new(game: &Game, opening: &Opening, options: &ArenaOptions, workers: &Workers) -> Trial {
        let options = ArenaOptions {
            script: options.script.clone(),
            cancel: Arc::clone(&workers.cancel),
            ..ArenaOptions::default()
        };
        Trial {
            game: game.clone(),
            opening: opening.clone(),
            options,
            workers: workers.clone(),
            last_round: LAST_ROUND,
            is_hasty: false,
        }
    }

    pub(super) fn is_same_fight(&self, other: &Trial) -> bool {
        self.game.is_same(&other.game)
            && self.opening.is_same(&other.opening)
            && self.options.script == other.options.script
    }

    pub(crate) fn arena(&self) -> Result<Arena, Error> {
        Arena::new(&self.game, self.opening.clone(), self.options.clone())
    }

    /// The mean work of a fight, as [`Fight::work`] counts it. One fresh arena plays all the `seeds`, so that the
    /// figure does not depend on the number of threads.
    pub(super) fn work_per_fight(&self, player: &Arc<dyn Player>, seeds: Range<u64>) -> Result<u64, Error> {
        let arena = self.arena()?;
        let fight_count = seeds.end - seeds.start;
        let mut total_work = 0;
        for seed in seeds {
            let mut fight = start_fight(&arena, player, seed);
            // A fight that faults has still done its work.
            _ = fight.play_to_round(self.last_round + 1);
            total_work += fight.work();
        }
        Ok((total_work / fight_count.max(1)).max(1))
    }

    /// Plays each of `players` on each of `seeds`, and returns the results of each player.
    pub(crate) fn play(&self, players: &[Arc<dyn Player>], seeds: Range<u64>) -> Result<Vec<Results>, Error> {
        let jobs_per_player = (seeds.end - seeds.start).div_ceil(SEEDS_PER_JOB);
        let subtotals = self.workers.run(jobs_per_player * players.len() as u64, || {
            Ok(TrialWorker {
                trial: self,
                arena: self.arena()?,
                players,
                seeds: seeds.clone(),
                jobs_per_player,
                finished_jobs: Vec::new(),
            })
        })?;
        self.workers.stop_if_cancelled()?;

        // In the order of the jobs, so that each player's first fault is that of its lowest seed.
        let mut finished_jobs: Vec<FinishedJob> = subtotals.into_iter().flatten().collect();
        finished_jobs.sort_by_key(|finished| finished.job);
        let mut totals = vec![Results::default(); players.len()];
        for finished in finished_jobs {
            totals[finished.player_index].add(finished.results);
        }
        Ok(totals)
    }

    pub(crate) fn play_one_player(&self, player: Arc<dyn Player>, seeds: Range<u64>) -> Result<Results, Error> {
        Ok(self.play(&[player], seeds)?.pop().unwrap_or_default())
    }

    pub(super) fn play_strategies<'a>(
        &self,
        strategies: impl IntoIterator<Item = &'a Arc<Strategy>>,
        seeds: Range<u64>,
    ) -> Result<Vec<Results>, Error> {
        let players: Vec<Arc<dyn Player>> = strategies.into_iter().map(Strategy::as_player).collect();
        self.play(&players, seeds)
    }

    fn play_fight(&self, arena: &Arena, player: &Arc<dyn Player>, seed: u64) -> Results {
        let mut fight = start_fight(arena, player, seed);
        let fault = fight.play_to_round(self.last_round + 1).err();
        Results {
            fights: 1,
            wins: u64::from(fight.outcome() == Some(Outcome::Victory)),
            score: if fault.is_some() { 0 } else { score(&fight.battle, fight.outcome()) },
            most_rounds: fight.round(),
            fault: fault.map(|fault| (seed, fault)),
        }
    }
}

/// Each job is up to [`SEEDS_PER_JOB`] seeds of one player. The first player's jobs come first.
struct TrialWorker<'a> {
    trial: &'a Trial,
    arena: Arena,
    players: &'a [Arc<dyn Player>],
    seeds: Range<u64>,
    jobs_per_player: u64,
    finished_jobs: Vec<FinishedJob>,
}

struct FinishedJob {
    job: u64,
    player_index: usize,
    results: Results,
}

impl Worker for TrialWorker<'_> {
    type Subtotal = Vec<FinishedJob>;
    type Failure = Error;

    fn run_job(&mut self, job: u64) -> Result<(), Error> {
        let player_index = (job / self.jobs_per_player) as usize;
        let first_seed = self.seeds.start + (job % self.jobs_per_player) * SEEDS_PER_JOB;
        let end_seed = first_seed.saturating_add(SEEDS_PER_JOB).min(self.seeds.end);
        let mut results = Results::default();
        for seed in first_seed..end_seed {
            results.add(self.trial.play_fight(&self.arena, &self.players[player_index], seed));
        }
        self.trial.workers.report_progress(results.fights);
        self.finished_jobs.push(FinishedJob { job, player_index, results });
        Ok(())
    }

    fn finish(self) -> Vec<FinishedJob> {
        self.finished_jobs
    }
}
