//! The runs added up. Everything is a sum or a minimum, so memory does not grow with the runs.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::playthrough::{Bout, Condition, Earning, FirstTry, Playthrough, RewardName, WHOLE};
use crate::analysis::sim::{Mean, Sums, interval, percent, wilson};
use crate::battle::Outcome;
use crate::engine::lineup::Lineup;
use crate::engine::route::{Errand, Route};
use crate::pack::Place;

/// So many of so many.
#[derive(Clone, Copy)]
pub(super) struct Share {
    pub(super) count: u64,
    pub(super) of: u64,
}

impl Share {
    pub(super) fn share(self) -> f64 {
        self.count as f64 / self.of.max(1) as f64
    }

    pub(super) fn interval(self) -> (f64, f64) {
        wilson(self.count, self.of)
    }

    /// Such as `48.1% (45.0% to 51.2%)`.
    pub(super) fn shown(self) -> String {
        format!("{} ({})", percent(self.share()), interval(self.interval()))
    }
}

/// The mean of figures that are in parts of [`WHOLE`].
pub(super) fn mean_of_parts(sums: Sums) -> Mean {
    sums.mean().divided_by(WHOLE as f64)
}

/// One fight of one run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Example {
    pub(super) run: u64,
    pub(super) fight: u64,
}

/// How often something has happened, and the first time by run.
#[derive(Clone, Copy, Default)]
pub(super) struct Occurrences {
    pub(super) count: u64,
    pub(super) first: Option<Example>,
}

impl Occurrences {
    fn add(&mut self, run: u64, fight: u64) {
        self.merge(Occurrences { count: 1, first: Some(Example { run, fight }) });
    }

    fn merge(&mut self, other: Occurrences) {
        self.count += other.count;
        self.first = self.first.into_iter().chain(other.first).min();
    }

    pub(super) fn of(self, of: u64) -> Share {
        Share { count: self.count, of }
    }
}

#[derive(Default)]
pub(super) struct Conditions {
    pub(super) level: Sums,
    pub(super) hp: Sums,
    pub(super) mp: Sums,
    pub(super) gold: Sums,
    /// Only the parties that had an item are in its sums.
    bag: BTreeMap<String, Sums>,
}

impl Conditions {
    fn add(&mut self, condition: Condition) {
        self.level.add(condition.level);
        self.hp.add(condition.hp);
        if let Some(mp) = condition.mp {
            self.mp.add(mp);
        }
        self.gold.add(condition.gold);
        for (item, count) in condition.bag {
            self.bag.entry(item).or_default().add(count);
        }
    }

    fn merge(&mut self, other: Conditions) {
        self.level.merge(other.level);
        self.hp.merge(other.hp);
        self.mp.merge(other.mp);
        self.gold.merge(other.gold);
        for (item, counts) in other.bag {
            self.bag.entry(item).or_default().merge(counts);
        }
    }

    /// How many parties were seen.
    pub(super) fn count(&self) -> u64 {
        self.level.count
    }

    /// Each item's mean count over all the parties.
    pub(super) fn items(&self) -> impl Iterator<Item = (&str, Mean)> {
        self.bag.iter().map(|(item, counts)| (item.as_str(), Sums { count: self.count(), ..*counts }.mean()))
    }
}

/// The fights against one line-up at one stop.
pub(super) struct BoutTally {
    pub(super) lineup: Arc<Lineup>,
    pub(super) met: Occurrences,
    pub(super) wins: u64,
    pub(super) wipes: Occurrences,
    pub(super) rounds: Sums,
    /// Of the fights that the party did not flee.
    pub(super) hp_lost: Sums,
}

impl BoutTally {
    fn new(lineup: &Arc<Lineup>) -> BoutTally {
        BoutTally {
            lineup: Arc::clone(lineup),
            met: Occurrences::default(),
            wins: 0,
            wipes: Occurrences::default(),
            rounds: Sums::default(),
            hp_lost: Sums::default(),
        }
    }

    fn add(&mut self, run: u64, bout: &Bout) {
        self.met.add(run, bout.meeting.number);
        self.wins += u64::from(bout.outcome == Outcome::Victory);
        if bout.is_wipe() {
            self.wipes.add(run, bout.meeting.number);
        }
        if bout.outcome != Outcome::Escape {
            self.rounds.add(bout.rounds.into());
            self.hp_lost.add(bout.hp_lost);
        }
    }

    fn merge(&mut self, other: &BoutTally) {
        self.met.merge(other.met);
        self.wins += other.wins;
        self.wipes.merge(other.wipes);
        self.rounds.merge(other.rounds);
        self.hp_lost.merge(other.hp_lost);
    }

    pub(super) fn win_share(&self) -> Share {
        Share { count: self.wins, of: self.met.count }
    }
}

#[derive(Clone, Default)]
pub(super) struct PurchaseTally {
    pub(super) bought: Sums,
    /// The parties that could not pay for all.
    pub(super) short: Occurrences,
}

#[derive(Default)]
pub(super) struct StopTally {
    pub(super) arrival: Conditions,
    pub(super) wiped: Occurrences,
    pub(super) gave_up: Occurrences,
    /// The parties that began a fight here with nothing left to mend their wounds.
    pub(super) dry: Occurrences,
    /// How far those had walked by then.
    pub(super) dry_step: Sums,
    /// How many fights each party had here.
    pub(super) fights: Sums,
    /// In thousandths.
    pub(super) scaling: Sums,
    /// By the fight's key. A grinder's extra fights are left out.
    pub(super) bouts: BTreeMap<String, BoutTally>,
    /// The keys of the fights that any party met here, on any try.
    pub(super) met: BTreeSet<String>,
    pub(super) purchases: Vec<PurchaseTally>,
}

impl StopTally {
    fn add(&mut self, run: u64, first_try: FirstTry) {
        if let Some(wipe) = first_try.wipe() {
            self.wiped.add(run, wipe.meeting.number);
        }
        if let Some(dry) = first_try.bouts.iter().find(|bout| bout.meeting.is_dry) {
            self.dry.add(run, dry.meeting.number);
            self.dry_step.add(dry.meeting.step.unwrap_or(0).cast_signed());
        }
        self.fights.add(first_try.bouts.len() as i64);
        for bout in first_try.bouts.iter().filter(|bout| !bout.meeting.is_grinding) {
            self.bouts_against(&bout.lineup).add(run, bout);
            if let Some(scaling) = bout.scaling {
                self.scaling.add(scaling);
            }
        }
        for (purchase, (bought, unaffordable)) in self.purchases.iter_mut().zip(first_try.purchases) {
            purchase.bought.add(bought);
            if unaffordable > 0 {
                purchase.short.add(run, 0);
            }
        }
        self.arrival.add(first_try.arrival);
    }

    fn bouts_against(&mut self, lineup: &Arc<Lineup>) -> &mut BoutTally {
        self.bouts.entry(lineup.key.clone()).or_insert_with(|| BoutTally::new(lineup))
    }

    fn merge(&mut self, other: StopTally) {
        self.arrival.merge(other.arrival);
        self.wiped.merge(other.wiped);
        self.gave_up.merge(other.gave_up);
        self.dry.merge(other.dry);
        self.dry_step.merge(other.dry_step);
        self.fights.merge(other.fights);
        self.scaling.merge(other.scaling);
        for bouts in other.bouts.values() {
            self.bouts_against(&bouts.lineup).merge(bouts);
        }
        self.met.extend(other.met);
        for (purchase, other) in self.purchases.iter_mut().zip(other.purchases) {
            purchase.bought.merge(other.bought);
            purchase.short.merge(other.short);
        }
    }

    pub(super) fn reached(&self) -> u64 {
        self.arrival.count()
    }

    /// Of the parties that reach the stop.
    pub(super) fn wiped_share(&self) -> Share {
        self.wiped.of(self.reached())
    }

    /// The mean factor on the monsters' figures, if a pack scales them.
    pub(super) fn mean_scaling(&self) -> Mean {
        self.scaling.mean().divided_by(1000.0)
    }
}

#[derive(Default)]
pub(super) struct RewardTally {
    /// How many parties earned it at each stop.
    earned_at: BTreeMap<usize, u64>,
    pub(super) place: Option<Place>,
}

impl RewardTally {
    pub(super) fn earned(&self) -> u64 {
        self.earned_at.values().sum()
    }

    /// The stop at which most parties earn it.
    pub(super) fn usual_stop(&self) -> Option<usize> {
        self.earned_at.iter().max_by_key(|(_, parties)| **parties).map(|(stop, _)| *stop)
    }
}

#[derive(Default)]
pub(super) struct Tally {
    pub(super) runs: u64,
    /// The runs that reached the end with no wipe.
    finished: u64,
    pub(super) wipes: Sums,
    pub(super) stops: Vec<StopTally>,
    /// Of the parties that reached the end, on any try.
    pub(super) end: Conditions,
    /// The last fight of each of those.
    pub(super) last_fights: Occurrences,
    /// Those that the heroes did not come with.
    pub(super) rewards: BTreeMap<RewardName, RewardTally>,
    /// The first run that has such a note, and the note.
    pub(super) trouble: Option<(u64, String)>,
    pub(super) stand_ins: Vec<String>,
}

impl Tally {
    pub(super) fn new(route: &Route) -> Tally {
        let mut tally = Tally::default();
        for stop in &route.stops {
            let entries = if let Errand::Buy(purchases) = &stop.errand { purchases.len() } else { 0 };
            tally.stops.push(StopTally { purchases: vec![PurchaseTally::default(); entries], ..StopTally::default() });
        }
        tally
    }

    pub(super) fn add(&mut self, playthrough: Playthrough) {
        let run = playthrough.run;
        self.runs += 1;
        self.finished += u64::from(playthrough.has_finished());
        self.wipes.add(playthrough.wipes.into());
        for (stop, first_try) in self.stops.iter_mut().zip(playthrough.first_tries) {
            stop.add(run, first_try);
        }
        for (stop, key) in playthrough.met {
            self.stops[stop].met.insert(key);
        }
        if let Some((stop, fight)) = playthrough.gave_up_at {
            self.stops[stop].gave_up.add(run, fight);
        }
        if let Some(end) = playthrough.end {
            self.end.add(end);
            self.last_fights.add(run, playthrough.last_fight);
        }
        for (name, earning) in playthrough.rewards {
            match earning {
                Earning::FromTheStart => {}
                Earning::NotYet(place) => self.rewards.entry(name).or_default().place = place,
                Earning::AtStop(stop) => *self.rewards.entry(name).or_default().earned_at.entry(stop).or_default() += 1,
            }
        }
        self.note_trouble(playthrough.trouble.map(|note| (run, note)));
        self.stand_ins.extend(playthrough.stand_ins.into_iter().flatten());
    }

    pub(super) fn merge(&mut self, other: Tally) {
        self.runs += other.runs;
        self.finished += other.finished;
        self.wipes.merge(other.wipes);
        for (stop, other) in self.stops.iter_mut().zip(other.stops) {
            stop.merge(other);
        }
        self.end.merge(other.end);
        self.last_fights.merge(other.last_fights);
        for (name, other) in other.rewards {
            let reward = self.rewards.entry(name).or_default();
            reward.place = reward.place.take().or(other.place);
            for (stop, parties) in other.earned_at {
                *reward.earned_at.entry(stop).or_default() += parties;
            }
        }
        self.note_trouble(other.trouble);
        self.stand_ins.extend(other.stand_ins);
    }

    fn note_trouble(&mut self, trouble: Option<(u64, String)>) {
        self.trouble = self.trouble.take().into_iter().chain(trouble).min();
    }

    pub(super) fn finished_share(&self) -> Share {
        Share { count: self.finished, of: self.runs }
    }

    /// Whether no party got away from any fight.
    pub(super) fn has_no_escapes(&self) -> bool {
        let mut all_bouts = self.stops.iter().flat_map(|stop| stop.bouts.values());
        all_bouts.all(|bouts| bouts.hp_lost.count == bouts.met.count)
    }

    pub(super) fn share_of_runs(&self, count: u64) -> Share {
        Share { count, of: self.runs }
    }
}
