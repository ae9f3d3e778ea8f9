//! Playing many players on many seeds of one fight, and scoring the results.

use std::ops::Range;
use std::sync::Arc;

use super::score::{opening_monster_hp, score};
use super::strategy::Strategy;
use crate::analysis::runner::{Worker, Workers};
use crate::battle::{Battle, LAST_ROUND, Outcome};
pub(super) use crate::engine::route::FIRST_PRIVATE_SEED;
use crate::engine::{Arena, ArenaOptions, Error, Fight, Game, Opening, Player};

/// How many seeds of one player a thread takes at once.
const SEEDS_PER_JOB: u64 = 16;
/// The work of setting a fight up and of scoring it.
const WORK_OF_STARTING: u64 = 800;
/// [`Trial::play_until_clear`] looks at the win rate after these many fights.
const CHECKPOINTS: [u64; 5] = [16, 48, 120, 300, 800];
/// A win rate that is this many standard errors from a share is clearly on one side of it.
const CLEAR_DISTANCE: f64 = 2.5;
/// A player who never wins may never end a fight either, so a first look is at a few fights, up to this round.
pub(crate) const LAST_QUALIFYING_ROUND: u32 = 80;
pub(crate) const QUALIFYING_FIGHTS: u64 = 6;

/// Says whether a won fight was won in a way that counts.
pub(super) type Referee = Arc<dyn Fn(&Battle) -> bool + Send + Sync>;

/// One fight and its party, to be played by any player.
#[derive(Clone)]
pub(crate) struct Trial {
    pub(crate) game: Game,
    pub(crate) opening: Opening,
    options: ArenaOptions,
    pub(crate) workers: Workers,
    /// A fight that is still going after this round counts as lost.
    pub(crate) last_round: u32,
    /// So does a fight that has done this much work as a round opens.
    most_work: Option<u64>,
    /// With none, every win counts.
    pub(super) referee: Option<Referee>,
}

/// What came of one player's fights.
#[derive(Clone, Default)]
pub(crate) struct Results {
    pub(crate) fights: u64,
    pub(crate) wins: u64,
    /// The sum of the fights' scores.
    pub(super) score: i64,
    /// The sum of the fights' work, as [`Fight::work`] counts it.
    pub(crate) work: u64,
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
        self.work += later.work;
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

/// How far luck may move a win rate of `share` over this many `fights`: these `standard_errors`, and half a fight.
pub(crate) fn allowance_for_luck(share: f64, fights: u64, standard_errors: f64) -> f64 {
    let fights = fights as f64;
    standard_errors * (share * (1.0 - share) / fights).sqrt() + 0.5 / fights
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
            most_work: None,
            referee: None,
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

    /// This trial's fight and rules, from another opening.
    pub(crate) fn with_opening(&self, opening: Opening) -> Trial {
        Trial { opening, ..self.clone() }
    }

    /// This trial, with any fight that is still going after `last_round` counted as lost.
    pub(crate) fn up_to_round(&self, last_round: u32) -> Trial {
        Trial { last_round: last_round.min(self.last_round), ..self.clone() }
    }

    /// This trial, with any fight that has done `most_work` counted as lost.
    pub(crate) fn up_to_work(&self, most_work: u64) -> Trial {
        Trial { most_work: Some(most_work), ..self.clone() }
    }

    pub(super) fn refereed_by(&self, referee: Option<Referee>) -> Trial {
        Trial { referee, ..self.clone() }
    }

    /// Plays each of `players` on each of `seeds`, and returns the results of each player.
    pub(crate) fn play(&self, players: &[Arc<dyn Player>], seeds: Range<u64>) -> Result<Vec<Results>, Error> {
        let all_fights = self.play_and_read(players, seeds, |_, _| ())?;
        Ok(all_fights.into_iter().map(|(results, _)| results).collect())
    }

    /// As [`Trial::play`], with what `read` makes of each fight as it ends. `read` is told whether the fight was won.
    pub(crate) fn play_and_read<T: Send>(
        &self,
        players: &[Arc<dyn Player>],
        seeds: Range<u64>,
        read: impl Fn(&Battle, bool) -> T + Sync,
    ) -> Result<Vec<(Results, Vec<T>)>, Error> {
        let jobs_per_player = (seeds.end - seeds.start).div_ceil(SEEDS_PER_JOB);
        let subtotals = self.workers.run(jobs_per_player * players.len() as u64, || {
            Ok(TrialWorker {
                trial: self,
                arena: self.arena()?,
                players,
                seeds: seeds.clone(),
                jobs_per_player,
                read: &read,
                finished_jobs: Vec::new(),
            })
        })?;
        self.workers.stop_if_cancelled()?;

        // In the order of the jobs, so that each player's first fault is that of its lowest seed.
        let mut finished_jobs: Vec<FinishedJob<T>> = subtotals.into_iter().flatten().collect();
        finished_jobs.sort_by_key(|finished| finished.job);
        let mut totals: Vec<(Results, Vec<T>)> = players.iter().map(|_| Default::default()).collect();
        for finished in finished_jobs {
            let (results, readings) = &mut totals[finished.player_index];
            results.add(finished.results);
            readings.extend(finished.readings);
        }
        Ok(totals)
    }

    pub(crate) fn play_one_player(&self, player: Arc<dyn Player>, seeds: Range<u64>) -> Result<Results, Error> {
        Ok(self.play(&[player], seeds)?.pop().unwrap_or_default())
    }

    /// Plays as many of `seeds` as it takes to tell whether `player` wins `share` of them all. The win rate of the
    /// results is on the right side of `share`, but may come from only a few fights.
    pub(crate) fn play_until_clear(
        &self,
        player: &Arc<dyn Player>,
        share: f64,
        seeds: Range<u64>,
    ) -> Result<Results, Error> {
        let is_clear = |results: &Results| {
            (results.win_rate() - share).abs() > allowance_for_luck(share, results.fights, CLEAR_DISTANCE)
        };
        let first_seeds = seeds.start..seeds.start + QUALIFYING_FIGHTS;
        let first_look = self.up_to_round(LAST_QUALIFYING_ROUND).play_one_player(Arc::clone(player), first_seeds)?;
        if first_look.win_rate() < share && (first_look.wins == 0 || is_clear(&first_look)) {
            return Ok(first_look);
        }
        let mut results = Results::default();
        let checkpoints = CHECKPOINTS.map(|fights| seeds.start + fights).into_iter();
        for end in checkpoints.filter(|end| *end < seeds.end).chain([seeds.end]) {
            results.add(self.play_one_player(Arc::clone(player), seeds.start + results.fights..end)?);
            if is_clear(&results) {
                break;
            }
        }
        Ok(results)
    }

    pub(super) fn play_strategies<'a>(
        &self,
        strategies: impl IntoIterator<Item = &'a Arc<Strategy>>,
        seeds: Range<u64>,
    ) -> Result<Vec<Results>, Error> {
        let players: Vec<Arc<dyn Player>> = strategies.into_iter().map(Strategy::as_player).collect();
        self.play(&players, seeds)
    }

    fn play_within_limits(&self, fight: &mut Fight) -> Result<(), Error> {
        let Some(most_work) = self.most_work else { return fight.play_to_round(self.last_round + 1) };
        while fight.outcome().is_none() && fight.round() <= self.last_round && fight.work() < most_work {
            fight.play_to_round(fight.round() + 1)?;
        }
        Ok(())
    }

    fn play_fight(&self, arena: &Arena, player: &Arc<dyn Player>, seed: u64) -> (Fight, Results) {
        let mut fight = start_fight(arena, player, seed);
        let monster_hp = opening_monster_hp(&fight.battle);
        let fault = self.play_within_limits(&mut fight).err();
        let is_victory = fight.outcome() == Some(Outcome::Victory);
        let is_disallowed = is_victory && self.referee.as_ref().is_some_and(|counts| !counts(&fight.battle));
        let score = match fault {
            Some(_) => 0,
            // Half a loss's score, so that a search moves away from such wins.
            None if is_disallowed => score(&fight.battle, None, monster_hp) / 2,
            None => score(&fight.battle, fight.outcome(), monster_hp),
        };
        let results = Results {
            fights: 1,
            wins: u64::from(is_victory && !is_disallowed),
            score,
            work: fight.work() + WORK_OF_STARTING,
            most_rounds: fight.round(),
            fault: fault.map(|fault| (seed, fault)),
        };
        (fight, results)
    }
}

/// Each job is up to [`SEEDS_PER_JOB`] seeds of one player. The first player's jobs come first.
struct TrialWorker<'a, T> {
    trial: &'a Trial,
    arena: Arena,
    players: &'a [Arc<dyn Player>],
    seeds: Range<u64>,
    jobs_per_player: u64,
    read: &'a (dyn Fn(&Battle, bool) -> T + Sync),
    finished_jobs: Vec<FinishedJob<T>>,
}

struct FinishedJob<T> {
    job: u64,
    player_index: usize,
    results: Results,
    readings: Vec<T>,
}

impl<T: Send> Worker for TrialWorker<'_, T> {
    type Subtotal = Vec<FinishedJob<T>>;
    type Failure = Error;

    fn run_job(&mut self, job: u64) -> Result<(), Error> {
        let player_index = (job / self.jobs_per_player) as usize;
        let first_seed = self.seeds.start + (job % self.jobs_per_player) * SEEDS_PER_JOB;
        let end_seed = first_seed.saturating_add(SEEDS_PER_JOB).min(self.seeds.end);
        let mut results = Results::default();
        let mut readings = Vec::new();
        for seed in first_seed..end_seed {
            let (fight, result) = self.trial.play_fight(&self.arena, &self.players[player_index], seed);
            readings.push((self.read)(&fight.battle, result.wins > 0));
            results.add(result);
        }
        self.trial.workers.report_progress(results.fights);
        self.finished_jobs.push(FinishedJob { job, player_index, results, readings });
        Ok(())
    }

    fn finish(self) -> Vec<FinishedJob<T>> {
        self.finished_jobs
    }
}
