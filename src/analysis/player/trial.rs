//! Playing many strategies on many seeds, on every core, with the same result for any number of threads.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::strategy::Strategy;
use crate::analysis::sim::STACK_BYTES;
use crate::battle::{Battle, Event, LAST_ROUND, Logged, Outcome, Side};
use crate::engine::{Arena, ArenaOptions, Error, Fight, Game, Opening, Player};
use crate::pack::Diagnostic;
use crate::script::Cancel;

/// The score of a win, before the HP left and the rounds taken.
pub(super) const WIN: i64 = 10_000;
/// How many seeds of one strategy a thread takes at once.
const SEEDS_PER_JOB: usize = 16;

/// The threads that a search may use, and whoever watches it.
#[derive(Clone, Default)]
pub(crate) struct Workers {
    /// `None` is one for each core.
    pub(crate) threads: Option<u16>,
    pub(crate) cancel: Cancel,
    /// Told how many more fights have been played.
    pub(crate) on_progress: Option<Arc<dyn Fn(u64) + Send + Sync>>,
}

/// One fight and its party, to be played by any strategy.
#[derive(Clone)]
pub(crate) struct Trial {
    pub(crate) game: Game,
    pub(crate) opening: Opening,
    options: ArenaOptions,
    pub(crate) workers: Workers,
    /// A fight that is still going after this round counts as lost.
    pub(super) last_round: u32,
    /// Its search is one of many, and gives up sooner.
    pub(crate) is_hasty: bool,
}

/// What came of one strategy's fights.
#[derive(Clone, Default)]
pub(crate) struct Results {
    pub(crate) fights: u64,
    pub(crate) wins: u64,
    pub(super) score: i64,
    pub(super) longest: u32,
    /// The fault of the first seed that met one. Such a fight counts as lost.
    pub(crate) fault: Option<(u64, Error)>,
}

impl Results {
    pub(super) fn add(&mut self, other: Results) {
        self.fights += other.fights;
        self.wins += other.wins;
        self.score += other.score;
        self.longest = self.longest.max(other.longest);
        self.fault = self.fault.take().or(other.fault);
    }

    pub(crate) fn win_rate(&self) -> f64 {
        self.wins as f64 / self.fights.max(1) as f64
    }

    pub(super) fn mean_score(&self) -> i64 {
        self.score / self.fights.max(1) as i64
    }

    /// The same results, or their fault.
    pub(crate) fn sound(self) -> Result<Results, Error> {
        match self.fault {
            Some((_, fault)) => Err(fault),
            None => Ok(self),
        }
    }
}

/// How much of its HP a side has left, out of `whole`. Those who fled have none.
fn hp_left(battle: &Battle, side: Side, whole: i64) -> i64 {
    let actors = || battle.everyone().filter(|actor| battle[*actor].side == side);
    let left: i64 = actors().filter(|actor| battle.is_standing(*actor)).map(|actor| battle[actor].hp).sum();
    left * whole / actors().map(|actor| battle[actor].max_hp).sum::<i64>().max(1)
}

/// A near miss scores more than a rout, and a safe win more than a narrow one, so that a search has a slope to climb.
fn score(battle: &Battle, outcome: Option<Outcome>) -> i64 {
    let rounds = i64::from(battle.round.min(25));
    match outcome {
        Some(Outcome::Victory) => {
            let is_fall = |logged: &&Logged| matches!(logged.event, Event::Down(it) if battle[it].side == Side::Party);
            let falls = battle.events.iter().filter(is_fall).count().min(4) as i64;
            WIN + hp_left(battle, Side::Party, 1500) - 250 * falls - 15 * rounds
        }
        Some(Outcome::Escape) => 0,
        _ => {
            let waves = battle.config.waves.len().max(1) as i64;
            let headway = (battle.wave() as i64 * 6000 - hp_left(battle, Side::Monsters, 6000)) / waves;
            let phase = battle.everyone().map(|actor| battle[actor].phase.min(4)).max().unwrap_or(0);
            headway + 150 * i64::from(phase) + 40 * rounds
        }
    }
}

impl Trial {
    /// Whoever `options` has for a player makes way for the strategies.
    pub(crate) fn new(game: &Game, opening: &Opening, options: &ArenaOptions, workers: &Workers) -> Trial {
        let (script, cancel) = (options.script.clone(), Arc::clone(&workers.cancel));
        let options = ArenaOptions { script, cancel, ..ArenaOptions::default() };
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

    pub(super) fn stop_if_cancelled(&self) -> Result<(), Error> {
        if self.workers.cancel.load(Relaxed) { Err(Error::usage("interrupted")) } else { Ok(()) }
    }

    pub(super) fn start(arena: &Arena, player: &Arc<dyn Player>, seed: u64) -> Fight {
        let mut fight = arena.start(seed);
        fight.player = Some(Arc::clone(player));
        fight
    }

    fn play_one(&self, arena: &Arena, player: &Arc<dyn Player>, seed: u64) -> Results {
        let mut fight = Trial::start(arena, player, seed);
        let fault = fight.play_to_round(self.last_round + 1).err();
        Results {
            fights: 1,
            wins: (fight.outcome() == Some(Outcome::Victory)).into(),
            score: if fault.is_some() { 0 } else { score(&fight.battle, fight.outcome()) },
            longest: fight.round(),
            fault: fault.map(|fault| (seed, fault)),
        }
    }

    /// The mean work of a fight, as [`Fight::work`] counts it. One fresh arena plays them, so that it never varies.
    pub(super) fn work_per_fight(&self, player: &Arc<dyn Player>, seeds: Range<u64>) -> Result<u64, Error> {
        let (arena, count) = (self.arena()?, seeds.end - seeds.start);
        let work = seeds.map(|seed| {
            let mut fight = Trial::start(&arena, player, seed);
            _ = fight.play_to_round(self.last_round + 1);
            fight.work()
        });
        Ok((work.sum::<u64>() / count.max(1)).max(1))
    }

    /// Plays each of `players` on each of `seeds`.
    pub(crate) fn play(&self, players: &[Arc<dyn Player>], seeds: Range<u64>) -> Result<Vec<Results>, Error> {
        let firsts = Vec::from_iter(seeds.clone().step_by(SEEDS_PER_JOB));
        let (jobs, next) = (players.len() * firsts.len(), AtomicUsize::new(0));
        let work = || -> Result<Vec<(usize, Results)>, Error> {
            let (arena, mut done) = (self.arena()?, Vec::new());
            loop {
                self.stop_if_cancelled()?;
                let Some(job) = Some(next.fetch_add(1, Relaxed)).filter(|job| *job < jobs) else { return Ok(done) };
                let (player, mut results) = (&players[job / firsts.len()], Results::default());
                for seed in (firsts[job % firsts.len()]..seeds.end).take(SEEDS_PER_JOB) {
                    results.add(self.play_one(&arena, player, seed));
                }
                self.workers.on_progress.iter().for_each(|tell| tell(results.fights));
                done.push((job, results));
            }
        };
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let threads = self.workers.threads.map_or_else(cores, usize::from).min(jobs);
        let lost = || Error::from(Diagnostic::error("cannot start threads"));
        // Plain threads: a pool's thread that waited here could take up a job that waits for this search.
        let shares: Vec<_> = std::thread::scope(|scope| {
            let spawn = |_| std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
            let running = Vec::from_iter((0..threads).map(spawn));
            running.into_iter().map(|thread| thread.map_err(|_| lost())?.join().map_err(|_| lost())?).collect()
        });
        let mut done = shares.into_iter().collect::<Result<Vec<_>, _>>()?.concat();
        done.sort_by_key(|(job, _)| *job);
        let mut totals = vec![Results::default(); players.len()];
        done.into_iter().for_each(|(job, results)| totals[job / firsts.len()].add(results));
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
        self.play(&Vec::from_iter(strategies.into_iter().map(|it| Arc::clone(it) as Arc<dyn Player>)), seeds)
    }
}
