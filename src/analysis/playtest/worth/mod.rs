//! What each skill, item and hero is worth, by what the route costs without it and with it at its best.
//!
//! Counting a player's uses would only show that player's habits. So each thing is also favoured, in the boss fights
//! and then everywhere, and "at its best" is the cheapest of those two and the usual play.
//!
//! | File | Job |
//! |---|---|
//! | `census.rs` | finding what the party has on the route |
//! | `habits.rs` | doing without a thing, and favouring it |
//! | `cost.rs` | what a run costs, and how two ways to play compare |

mod census;
mod cost;
mod habits;

use std::ops::Range;
use std::sync::Arc;

use serde::Serialize;

use self::census::{Census, Thing};
use self::cost::{Baseline, Ratio, Ratios};
use self::habits::{Favour, Forgo};
use super::{Playtest, Report};
use crate::engine::route::{Quirk, Substitution, Traveller};
use crate::engine::{Error, Overrule};

/// More runs than this are not played for each way of playing, of which there are about three for each thing.
const MAX_RUNS: u64 = 300;
/// A party gives up sooner than in a playtest, since only its first try at each stop is costed.
const MOST_WIPES: u32 = 5;
/// A skill or an item is dominant if the route, or its bosses, cost this many times as much without it.
const DOMINANT_RATIO: f64 = 1.5;
/// A hero is dominant if missed this many times as much as any other.
const DOMINANT_HERO_RATIO: f64 = 1.5;
/// A thing helps if the route costs this many times as much without it.
const HELPFUL_RATIO: f64 = 1.03;
/// The same for a single stop.
const HELPFUL_RATIO_AT_A_STOP: f64 = 1.08;
/// Nothing is called useless while the runs leave room for a ratio as high as this.
const DOUBTFUL_RATIO: f64 = 1.1;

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

/// A way to play, and what it costs against the usual one.
#[derive(Clone)]
struct Play {
    words: String,
    cost: Ratios,
}

/// A hero's absence, and the best way to play with that hero.
struct HeroTrial {
    hero: Thing,
    without: Ratios,
    best: Play,
}

fn is_useless(gain: &Ratios) -> bool {
    let helps_at_a_stop = gain.stops.iter().flatten().any(|stop| stop.is_clearly_over(HELPFUL_RATIO_AT_A_STOP));
    gain.route.value < HELPFUL_RATIO && gain.route.high() < DOUBTFUL_RATIO && !helps_at_a_stop
}

impl Playtest {
    /// Adds to `report` the worth of everything that the party has in the first of `runs`.
    pub(crate) fn weigh(&self, runs: Range<u64>, report: &mut Report) -> Result<(), Error> {
        let runs = runs.start..runs.end.min(runs.start.saturating_add(MAX_RUNS));
        let mut traveller = self.traveller.clone();
        traveller.most_wipes = MOST_WIPES;
        let baseline = Baseline::play(self, &traveller, runs.clone())?;
        let census = Census::take(&traveller, runs)?;
        let scales = Scales { baseline, usual: traveller };

        let mut best_plays = Vec::new();
        for thing in &census.things {
            let best = scales.best_play(&scales.usual, Play::usual(&scales.baseline), thing)?;
            let gain = scales.baseline.compare_forgoing(&scales.forgoing(thing), &thing.name)?.over(&best.cost);
            let is_dominant = [Some(gain.route), gain.bosses].iter().flatten().any(|ratio| ratio.is_clearly_over(DOMINANT_RATIO));
            let verdict = match (is_useless(&gain), is_dominant && !thing.is_remedy) {
                (true, _) => Verdict::Useless,
                (false, true) => Verdict::Dominant,
                (false, false) => Verdict::Fine,
            };
            report.worth.push(Worth::new(thing, verdict, &gain, best.words.clone()));
            best_plays.push(best);
        }
        let mut trials = scales.try_members(&census, &best_plays)?;
        trials.extend(scales.try_bench(&census, &trials)?);
        report.worth.extend(judge_heroes(&trials));
        report.worth.sort_by(|left, right| left.verdict.cmp(&right.verdict).then(right.route.value.total_cmp(&left.route.value)));
        Ok(())
    }
}

fn judge_heroes(trials: &[HeroTrial]) -> Vec<Worth> {
    let gains: Vec<Ratios> = trials.iter().map(|trial| trial.without.over(&trial.best.cost)).collect();
    let mut worths = Vec::new();
    for (index, (trial, gain)) in trials.iter().zip(&gains).enumerate() {
        let of_others = gains.iter().enumerate().filter(|(other, _)| *other != index).map(|(_, gain)| gain.route.high());
        let verdict = match of_others.reduce(f64::max) {
            _ if is_useless(gain) => Verdict::Useless,
            Some(next_best) if gain.route.is_clearly_over(next_best * DOMINANT_HERO_RATIO) => Verdict::Dominant,
            _ => Verdict::Fine,
        };
        worths.push(Worth::new(&trial.hero, verdict, gain, trial.best.words.clone()));
    }
    worths
}

impl Play {
    fn usual(baseline: &Baseline) -> Play {
        Play { words: "as usually played".to_owned(), cost: baseline.itself() }
    }

    fn or_cheaper(self, other: Play) -> Play {
        if other.cost.is_clearly_cheaper_than(&self.cost) { other } else { self }
    }
}

struct Scales<'a> {
    baseline: Baseline<'a>,
    usual: Traveller,
}

impl Scales<'_> {
    fn forgoing(&self, thing: &Thing) -> Traveller {
        with_habit(&self.usual, Forgo { name: thing.name.clone() }, false)
    }

    /// The cheapest of `best` and the ways in which `traveller` may favour `thing`.
    fn best_play(&self, traveller: &Traveller, mut best: Play, thing: &Thing) -> Result<Play, Error> {
        for (is_only_for_bosses, whereabouts) in [(true, "against bosses"), (false, "everywhere")] {
            if is_only_for_bosses && !self.baseline.has_bosses() {
                continue;
            }
            let favouring = with_habit(traveller, Favour::new(thing), is_only_for_bosses);
            if let Some(cost) = self.baseline.compare_if_promising(&favouring, &best.cost)? {
                best = best.or_cheaper(Play { words: format!("{} favoured {whereabouts}", thing.name), cost });
            }
        }
        Ok(best)
    }

    /// `best_plays` has one entry for each of the census's things.
    fn try_members(&self, census: &Census, best_plays: &[Play]) -> Result<Vec<HeroTrial>, Error> {
        let mut trials = Vec::new();
        for hero in &census.heroes {
            let absence = Substitution { absent: hero.key.clone(), substitute: None };
            let Some(without) = self.usual.substituting(absence)? else { continue };
            let mut best = Play::usual(&self.baseline);
            for (_, play) in census.things.iter().zip(best_plays).filter(|(thing, _)| thing.is_only_of(&hero.key)) {
                best = best.or_cheaper(play.clone());
            }
            trials.push(HeroTrial { hero: hero.clone(), without: self.baseline.compare(&without)?, best });
        }
        Ok(trials)
    }

    /// Each hero who is never in the party takes the place of the member who is missed least.
    fn try_bench(&self, census: &Census, members: &[HeroTrial]) -> Result<Vec<HeroTrial>, Error> {
        let least_missed = members.iter().min_by(|left, right| left.without.route.value.total_cmp(&right.without.route.value));
        let Some(member) = least_missed else { return Ok(Vec::new()) };
        let mut trials = Vec::new();
        for hero in census.bench(&self.usual.route) {
            let swap = Substitution { absent: member.hero.key.clone(), substitute: Some(hero.key.clone()) };
            let Some(swapped) = self.usual.substituting(swap)? else { continue };
            let mut best = Play { words: "as usually played".to_owned(), cost: self.baseline.compare(&swapped)? };
            for thing in Census::take(&swapped, self.baseline.runs())?.things.iter().filter(|thing| thing.is_only_of(&hero.key)) {
                best = self.best_play(&swapped, best, thing)?;
            }
            best.words = format!("in place of {}, {}", member.hero.name, best.words);
            trials.push(HeroTrial { hero, without: member.without.clone(), best });
        }
        Ok(trials)
    }
}

fn with_habit(traveller: &Traveller, habit: impl Overrule + 'static, is_only_for_bosses: bool) -> Traveller {
    let mut traveller = traveller.clone();
    traveller.quirk = Some(Quirk { overrule: Arc::new(habit), is_only_for_bosses });
    traveller
}
