//! Cheats: strategies that break a boss, and so win far below its level.
//!
//! ```text
//! exploit   the ways to break a boss, and how a fight's events show each
//! leads     tries each order, and pairs of orders, in short fights, and keeps those that show signs of one
//! words     says how a cheat works, and what would mend it
//! ```
//!
//! Each lead is searched for as a strategy is, at a level where honest play seldom wins. Only a win that shows the
//! exploit counts. A strategy that is merely very good shows none, and so is no cheat, however low it wins.

mod exploit;
mod leads;
mod words;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

pub(crate) use self::exploit::{Exploit, Measures};
use self::leads::{Lead, Scouting, ordinary_measures};
use super::search::Task;
use super::strategy::{Banned, Strategy, Tactic};
use super::study::Study;
use super::trial::{FIRST_PRIVATE_SEED, Referee, Trial};
use crate::engine::{Error, Player};
use crate::text;

/// A level is far below a boss's only if auto-play wins no more than this there, without the cheat.
pub(crate) const SELDOM_WITHOUT_CHEATING: f64 = 0.25;
/// A cheat must win this share of its fights. Its search goes on to the higher figure, to leave room for luck.
const ENOUGH_WINS: f64 = 0.55;
const GOAL: f64 = 0.85;
/// A blow that takes this share of a boss's HP is no mere weakness.
const FATAL_SHARE: f64 = 0.5;
/// The work of the search for one lead at one level.
const LEAD_WORK: u64 = 80_000_000;
const FIRST_SEED: u64 = FIRST_PRIVATE_SEED + (1 << 18);
const CHECKING_FIGHTS: u64 = 48;

/// A strategy that wins by an exploit.
#[derive(Clone)]
pub(crate) struct Cheat {
    pub(crate) exploit: Exploit,
    /// The orders that it rests on. A skipped phase has none.
    pub(crate) tactics: Vec<Arc<Tactic>>,
    /// What `--player` calls the player who finds this very strategy in `trial`.
    pub(crate) player: String,
    /// The level where the cheat was found, unless the level changes nothing, and the fight there.
    pub(crate) level: Option<u8>,
    pub(crate) trial: Trial,
    pub(crate) strategy: Arc<Strategy>,
    /// How it works, as a sentence.
    pub(crate) explanation: String,
    /// What would mend it, as a sentence.
    pub(crate) mend: String,
    /// The largest share of its HP that the boss lost at once in the cheat's wins.
    hardest_blow: f64,
    /// If honest play wins less than this, the exploit is taken to be the boss's own trick.
    pub(super) least_honest_rate: f64,
}

/// The cheats in `trial`, whose party has this `level` if the level matters.
pub(super) fn find(trial: &Trial, level: Option<u8>) -> Result<Vec<Cheat>, Error> {
    // With no lower level to try, a fight that auto-play wins anyway has nothing to be cheated of.
    if level.is_none() && win_rate(trial, &Arc::default())? >= GOAL {
        return Ok(Vec::new());
    }
    let mut hunt = Hunt { trial, scoutings: BTreeMap::new() };
    let share_of_level = |eighths: u16| level.map(|level| (u16::from(level) * eighths / 8).max(1) as u8);
    let highest = share_of_level(6);
    let mut cheats: Vec<Cheat> = Vec::new();
    for lead in hunt.scouting(highest)?.leads.clone() {
        // What may be the boss's own trick must win further below its level than what plainly breaks it.
        let first_level = if lead.exploit.may_be_the_trick() { share_of_level(5) } else { highest };
        let Some(hard_level) = hunt.level_too_low_for_honest_play(&lead, first_level, share_of_level(2))? else {
            continue;
        };
        let Some(mut cheat) = hunt.follow(&lead.name(), hard_level)? else { continue };
        if share_of_level(4) < hard_level {
            cheat = hunt.follow(&lead.name(), share_of_level(4))?.unwrap_or(cheat);
        }
        // A hard blow that is far from fatal may be a weakness that the author means.
        let is_only_a_hard_blow = cheat.exploit == Exploit::Kill && cheat.hardest_blow < FATAL_SHARE;
        if cheat.level == level || is_only_a_hard_blow {
            cheat.least_honest_rate = Exploit::Shutdown.least_honest_rate();
        }
        cheats.push(cheat);
    }
    Ok(cheats)
}

/// The strategy of the player `cheat:NAME` in `trial`.
pub(super) fn strategy_named(trial: Trial, name: &str) -> Result<Arc<Strategy>, Error> {
    let scouting = Scouting::of(trial)?;
    let Some(lead) = scouting.leads.iter().find(|lead| lead.name().eq_ignore_ascii_case(name)) else {
        let known = text::unknown("cheat", name, scouting.leads.iter().map(Lead::name));
        return Err(Error::usage(format!("{known}; `review` names each cheat, and the level at which it shows")));
    };
    Ok(search(&scouting, lead)?.0)
}

/// A referee who allows no win that shows the exploit of any of `cheats`.
pub(super) fn honest_referee(trial: &Trial, study: &Study, cheats: &[Cheat]) -> Result<Option<Referee>, Error> {
    if cheats.is_empty() {
        return Ok(None);
    }
    let ordinary = ordinary_measures(trial, study)?;
    // A shutdown shows in any fight that is won safely enough, so only the ban on its order keeps it out.
    let told_by_events = cheats.iter().filter(|cheat| cheat.exploit != Exploit::Shutdown);
    let exploits: Vec<(Exploit, f64)> =
        told_by_events.map(|cheat| (cheat.exploit.clone(), cheat.hardest_blow)).collect();
    Ok(Some(Arc::new(move |battle| {
        let measures = Measures::of(battle);
        // An honest burst may be hard too, but it is nowhere near the cheat's.
        let is_like = |(exploit, hardest_blow): &(Exploit, f64)| {
            exploit.shows_in(&measures, &ordinary)
                && (*exploit != Exploit::Kill || 2.0 * measures.hardest_blow > *hardest_blow)
        };
        !exploits.iter().any(is_like)
    })))
}

/// Drops the cheats that `intended`, the author's own answer, plays in most of its wins. They are the boss's trick.
pub(super) fn drop_intended(
    cheats: &mut Vec<Cheat>,
    trial: &Trial,
    study: &Study,
    intended: &Arc<dyn Player>,
) -> Result<(), Error> {
    let ordinary = ordinary_measures(trial, study)?;
    let seeds = FIRST_SEED..FIRST_SEED + CHECKING_FIGHTS;
    let read = |battle: &_, is_won| (is_won, Measures::of(battle), Banned::given_in(battle));
    let (_, mut fights) = trial.play_and_read(std::slice::from_ref(intended), seeds, read)?.pop().unwrap_or_default();
    fights.retain(|(is_won, ..)| *is_won);
    cheats.retain(|cheat| {
        let plays_it = |(_, measures, given): &&(bool, Measures, Vec<Banned>)| {
            let gives_its_orders = cheat.tactics.iter().all(|tactic| given.contains(&Banned::tactic(tactic)));
            // At its own level the answer may need less of the exploit than a cheat far below does.
            gives_its_orders && cheat.exploit.degree(measures, &ordinary) >= 0.5
        };
        2 * fights.iter().filter(plays_it).count() <= fights.len()
    });
    Ok(())
}

/// Searches for the strategy that makes the most of `lead`, and gives it with its win rate.
fn search(scouting: &Scouting, lead: &Lead) -> Result<(Arc<Strategy>, f64), Error> {
    let (exploit, ordinary) = (lead.exploit.clone(), scouting.ordinary.clone());
    let referee: Referee = Arc::new(move |battle| exploit.shows_in(&Measures::of(battle), &ordinary));
    let task = Task {
        starts: lead.starts.clone(),
        required: lead.tactics.clone(),
        goal: GOAL,
        least_worth_pruning: ENOUGH_WINS,
        ..Task::new(&scouting.trial.refereed_by(Some(referee)), &scouting.study, LEAD_WORK)
    };
    let found = task.search()?;
    Ok((found.strategy, found.win_rate))
}

/// The search for cheats in one fight. A level of `None` is the fight as it is.
struct Hunt<'a> {
    trial: &'a Trial,
    scoutings: BTreeMap<Option<u8>, Scouting>,
}

impl Hunt<'_> {
    fn trial_at(&self, level: Option<u8>) -> Result<Trial, Error> {
        level.map_or_else(|| Ok(self.trial.clone()), |level| self.trial.at_level(level))
    }

    fn scouting(&mut self, level: Option<u8>) -> Result<&Scouting, Error> {
        let trial = self.trial_at(level)?;
        Ok(match self.scoutings.entry(level) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(Scouting::of(trial)?),
        })
    }

    /// The highest level from `highest` down to `lowest` at which auto-play seldom wins without `lead`. With no levels,
    /// it is enough that auto-play can lose.
    fn level_too_low_for_honest_play(
        &self,
        lead: &Lead,
        highest: Option<u8>,
        lowest: Option<u8>,
    ) -> Result<Option<Option<u8>>, Error> {
        let honest_auto = Arc::new(Strategy::default().without(&banned(&lead.tactics)));
        let referee: Option<Referee> = match lead.exploit.clone() {
            skip @ Exploit::PhaseSkip(_) => {
                Some(Arc::new(move |battle| !skip.shows_in(&Measures::of(battle), &Measures::default())))
            }
            _ => None,
        };
        let Some((highest, lowest)) = highest.zip(lowest) else {
            let can_lose = win_rate(&self.trial.refereed_by(referee), &honest_auto)? < GOAL;
            return Ok(if can_lose { Some(None) } else { None });
        };
        for level in (lowest..=highest).rev().step_by(usize::from(highest / 8).max(1)) {
            if win_rate(&self.trial.at_level(level)?.refereed_by(referee.clone()), &honest_auto)?
                <= SELDOM_WITHOUT_CHEATING
            {
                return Ok(Some(Some(level)));
            }
        }
        Ok(None)
    }

    /// The cheat that the lead of this name comes to at `level`, if it comes to one.
    fn follow(&mut self, name: &str, level: Option<u8>) -> Result<Option<Cheat>, Error> {
        let scouting = self.scouting(level)?;
        let Some(lead) = scouting.leads.iter().find(|lead| lead.name() == name) else { return Ok(None) };
        let (strategy, cheating_rate) = search(scouting, lead)?;
        if cheating_rate < ENOUGH_WINS {
            return Ok(None);
        }
        // The search may have found the boss's real trick, and carried the lead along.
        for tactic in &lead.tactics {
            if 2.0 * win_rate(&scouting.trial, &Arc::new(strategy.without(&[Banned::tactic(tactic)])))? > cheating_rate
            {
                return Ok(None);
            }
        }
        let read = |battle: &_, is_won| (is_won, Measures::of(battle));
        let seeds = FIRST_SEED..FIRST_SEED + CHECKING_FIGHTS;
        let (_, fights) = scouting.trial.play_and_read(&[strategy.as_player()], seeds, read)?.pop().unwrap_or_default();
        let wins = Measures::pooled(fights.iter().filter(|(is_won, _)| *is_won).map(|(_, measures)| measures));
        let (explanation, mend) = words::explain(scouting, lead, &wins);
        Ok(Some(Cheat {
            exploit: lead.exploit.clone(),
            tactics: lead.tactics.clone(),
            player: format!("cheat:{name}"),
            level,
            trial: scouting.trial.clone(),
            strategy,
            explanation,
            mend,
            hardest_blow: wins.hardest_blow,
            least_honest_rate: lead.exploit.least_honest_rate(),
        }))
    }
}

pub(super) fn banned(tactics: &[Arc<Tactic>]) -> Vec<Banned> {
    tactics.iter().map(|tactic| Banned::tactic(tactic)).collect()
}

fn win_rate(trial: &Trial, strategy: &Arc<Strategy>) -> Result<f64, Error> {
    /// A fight this long is not being won.
    const LAST_ROUND: u32 = 60;
    let seeds = FIRST_SEED..FIRST_SEED + CHECKING_FIGHTS;
    Ok(trial.up_to_round(LAST_ROUND).play_one_player(strategy.as_player(), seeds)?.win_rate())
}
