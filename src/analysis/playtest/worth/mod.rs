//! What each skill, item and hero is worth, by what the route costs without it and with it at its best.
//!
//! Counting a player's uses would only show that player's habits. So each thing is also favoured, and "at its best" is
//! the play that favours it in just those fights where that pays.
//!
//! | File | Job |
//! |---|---|
//! | `census.rs` | finding what the party has on the route |
//! | `habits.rs` | doing without a thing, and favouring it |
//! | `cost.rs` | what a run costs |
//! | `ratios.rs` | how two ways to play compare |
//! | `scales.rs` | playing the runs that a comparison needs |

mod census;
mod cost;
mod habits;
mod ratios;
mod scales;

use std::ops::Range;

use serde::Serialize;

use self::census::{Census, Thing};
use self::ratios::{Ratio, Ratios};
use self::scales::{Play, Scales};
use super::{Playtest, Report};
use crate::engine::Error;
use crate::engine::route::Substitution;

/// More runs than this are not played for each way of playing, of which there are several for each thing.
const MAX_RUNS: u64 = 240;
/// A party passes a boss by after this many wipes. Only its first try is costed, and the others are for the spoils.
const MOST_WIPES: u32 = 3;
/// A skill or an item is dominant if the route, or its bosses, cost this many times as much without it.
const DOMINANT_RATIO: f64 = 1.5;
/// A hero is dominant if missed this many times as much as any other.
const DOMINANT_HERO_RATIO: f64 = 1.5;
/// A thing helps if anything costs this many times as much without it.
const HELPFUL_RATIO: f64 = 1.02;
/// Nothing is called useless while the runs leave room for the route or its bosses to cost this much more without it.
const DOUBTFUL_RATIO: f64 = 1.08;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(into = "&str")]
enum Verdict {
    Dominant,
    Useless,
    Fine,
}

impl From<Verdict> for &'static str {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Dominant => "dominant",
            Verdict::Useless => "useless",
            Verdict::Fine => "fine",
        }
    }
}

#[derive(Serialize)]
pub(super) struct Worth {
    kind: &'static str,
    name: String,
    key: String,
    verdict: Verdict,
    /// The route's cost without the thing, over its cost with the thing at its best.
    route: Ratio,
    /// The same of the `fight` stops alone, if there are any.
    bosses: Option<Ratio>,
    /// In words, the way of playing that makes the most of it.
    best: String,
}

impl Worth {
    fn new(thing: &Thing, verdict: Verdict, gain: &Ratios, best: String) -> Worth {
        let Thing { kind, name, key, .. } = thing;
        Worth { kind, name: name.clone(), key: key.clone(), verdict, route: gain.route, bosses: gain.bosses, best }
    }

    pub(super) fn cells(&self) -> Vec<String> {
        vec![
            self.name.clone(),
            self.kind.to_owned(),
            <&str>::from(self.verdict).to_owned(),
            self.route.to_string(),
            self.bosses.map(|ratio| ratio.to_string()).unwrap_or_default(),
            self.best.clone(),
        ]
    }
}

/// A hero's absence, and the best way to play with that hero.
struct HeroTrial {
    hero: Thing,
    without: Ratios,
    best: Play,
}

/// `gain` is the cost without a thing over the cost with it.
fn is_useless(gain: &Ratios) -> bool {
    !gain.is_anywhere_over(HELPFUL_RATIO) && gain.totals().all(|ratio| ratio.high() < DOUBTFUL_RATIO)
}

impl Playtest {
    /// Adds to `report` the worth of everything that the party has in the first of `runs`.
    pub(crate) fn weigh(&self, runs: Range<u64>, report: &mut Report) -> Result<(), Error> {
        let mut usual = self.traveller.clone();
        // So the whole route is weighed, even while it is too hard for anyone to finish.
        usual.is_forgiven = true;
        usual.most_wipes = MOST_WIPES;
        let scales = Scales::new(usual, runs.start..runs.end.min(runs.start.saturating_add(MAX_RUNS)), &self.workers)?;
        let census = Census::take(&scales.usual, scales.runs())?;
        let plain_costs = scales.screen(&scales.usual)?;

        let mut best_plays = Vec::new();
        for thing in &census.things {
            let favouring = scales.favouring(&scales.usual, &plain_costs, thing)?;
            let best = favouring.into_iter().fold(scales.usual_play(), Play::or_cheaper);
            let gain = scales.cost_without(thing)?.over(&best.cost);
            report.worth.push(Worth::new(thing, judge_order(thing, &gain), &gain, best.words.clone()));
            best_plays.push(best);
        }
        let mut trials = try_members(&scales, &census, &best_plays)?;
        trials.extend(try_bench(&scales, &census, &trials)?);
        report.worth.extend(judge_heroes(&trials));
        report.worth.sort_by(|left, right| {
            left.verdict.cmp(&right.verdict).then(right.route.value.total_cmp(&left.route.value))
        });
        Ok(())
    }
}

fn judge_order(thing: &Thing, gain: &Ratios) -> Verdict {
    if is_useless(gain) {
        Verdict::Useless
    } else if !thing.is_remedy && gain.totals().any(|ratio| ratio.is_clearly_over(DOMINANT_RATIO)) {
        Verdict::Dominant
    } else {
        Verdict::Fine
    }
}

fn judge_heroes(trials: &[HeroTrial]) -> Vec<Worth> {
    let gains: Vec<Ratios> = trials.iter().map(|trial| trial.without.over(&trial.best.cost)).collect();
    let mut worths = Vec::new();
    for (index, (trial, gain)) in trials.iter().zip(&gains).enumerate() {
        let of_others =
            gains.iter().enumerate().filter(|(other, _)| *other != index).map(|(_, gain)| gain.route.high());
        let verdict = match of_others.reduce(f64::max) {
            _ if is_useless(gain) => Verdict::Useless,
            Some(next_best) if gain.route.is_clearly_over(next_best * DOMINANT_HERO_RATIO) => Verdict::Dominant,
            _ => Verdict::Fine,
        };
        worths.push(Worth::new(&trial.hero, verdict, gain, trial.best.words.clone()));
    }
    worths
}

/// `best_plays` has one entry for each of the census's things.
fn try_members(scales: &Scales, census: &Census, best_plays: &[Play]) -> Result<Vec<HeroTrial>, Error> {
    let mut trials = Vec::new();
    for hero in &census.heroes {
        let absence = Substitution { absent: hero.key.clone(), substitute: None };
        let Some(without) = scales.usual.substituting(absence)? else { continue };
        let own_plays = census.things.iter().zip(best_plays).filter(|(thing, _)| thing.is_only_of(&hero.key));
        let best = own_plays.map(|(_, play)| play.clone()).fold(scales.usual_play(), Play::or_cheaper);
        trials.push(HeroTrial { hero: hero.clone(), without: scales.cost_of(&without)?, best });
    }
    Ok(trials)
}

/// Each hero who is never in the party takes the place of the member who is missed least.
fn try_bench(scales: &Scales, census: &Census, members: &[HeroTrial]) -> Result<Vec<HeroTrial>, Error> {
    let how_missed = |member: &HeroTrial| member.without.route.value;
    let Some(member) = members.iter().min_by(|left, right| how_missed(left).total_cmp(&how_missed(right))) else {
        return Ok(Vec::new());
    };
    let mut trials = Vec::new();
    for hero in census.bench(&scales.usual.route) {
        let swap = Substitution { absent: member.hero.key.clone(), substitute: Some(hero.key.clone()) };
        let Some(swapped) = scales.usual.substituting(swap)? else { continue };
        let plain_costs = scales.screen(&swapped)?;
        let mut best = Play::usual(scales.cost_of(&swapped)?);
        for thing in Census::take(&swapped, scales.runs())?.things.iter().filter(|thing| thing.is_only_of(&hero.key)) {
            best = scales.favouring(&swapped, &plain_costs, thing)?.into_iter().fold(best, Play::or_cheaper);
        }
        best.words = format!("in place of {}, {}", member.hero.name, best.words);
        trials.push(HeroTrial { hero, without: member.without.clone(), best });
    }
    Ok(trials)
}
