//! What another version of the pack moves. Both versions play the same runs, so most luck cancels out.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Report;
use super::playthrough::{Condition, Playthrough, WHOLE};
use super::tally::{Conditions, Share, StopTally, mean_of_parts};
use crate::analysis::sim::{Mean, Sums, Z, percent, tango};
use crate::engine::route::Route;

/// A change is told if it is this many standard errors from none. A route has dozens of figures, and the usual two
/// errors would tell of some that had not moved.
const LEAST_ERRORS: f64 = 3.0;

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Unit {
    Share,
    Number,
}

impl Unit {
    pub(super) fn shown(self, figure: f64) -> String {
        match self {
            Unit::Share => percent(figure),
            Unit::Number => format!("{figure:.2}"),
        }
    }

    pub(super) fn shown_as_change(self, change: f64) -> String {
        match self {
            Unit::Share => format!("{:+.1}", change * 100.0),
            Unit::Number => format!("{change:+.2}"),
        }
    }
}

/// A figure that differs in the other version.
#[derive(Serialize)]
pub(crate) struct Moved {
    /// A stop's name, or `end`.
    pub(super) stop: String,
    pub(super) figure: String,
    pub(super) unit: Unit,
    pub(super) own: f64,
    pub(super) other: f64,
    /// The interval of the other version's figure less this one's.
    pub(super) change_ci: (f64, f64),
}

/// How often only one of the two versions had something happen.
#[derive(Clone, Copy, Default)]
struct Disagreements {
    pairs: u64,
    only_own: u64,
    only_other: u64,
}

impl Disagreements {
    fn add(&mut self, own: bool, other: bool) {
        self.merge(Disagreements { pairs: 1, only_own: (own && !other).into(), only_other: (other && !own).into() });
    }

    fn merge(&mut self, more: Disagreements) {
        self.pairs += more.pairs;
        self.only_own += more.only_own;
        self.only_other += more.only_other;
    }

    /// The interval of the change, if McNemar's test shows one.
    fn change(self) -> Option<(f64, f64)> {
        let gap = self.only_other.abs_diff(self.only_own) as f64;
        let is_clear = gap > 0.0 && gap >= LEAST_ERRORS * ((self.only_own + self.only_other) as f64).sqrt();
        if is_clear { Some(tango(self.only_other, self.only_own, self.pairs)) } else { None }
    }
}

/// The interval of a mean change, if it is clearly not 0.
fn clear_change(change: Mean) -> Option<(f64, f64)> {
    let (mean, error) = (change.mean?, change.error?);
    if mean != 0.0 && mean.abs() >= LEAST_ERRORS * error / Z { Some((mean - error, mean + error)) } else { None }
}

/// The other version's conditions less this one's, run by run.
#[derive(Clone, Default)]
struct Changes {
    level: Sums,
    hp: Sums,
    mp: Sums,
    gold: Sums,
    /// Only the runs in which either party had an item are in its sums.
    bag: BTreeMap<String, Sums>,
    wiped: Disagreements,
}

impl Changes {
    fn add(&mut self, own: &Condition, other: &Condition) {
        self.level.add(other.level - own.level);
        self.hp.add(other.hp - own.hp);
        self.mp.add(other.mp.unwrap_or(0) - own.mp.unwrap_or(0));
        self.gold.add(other.gold.saturating_sub(own.gold));
        for item in own.bag.keys().chain(other.bag.keys().filter(|item| !own.bag.contains_key(*item))) {
            let count_in = |condition: &Condition| condition.bag.get(item).copied().unwrap_or(0);
            self.bag.entry(item.clone()).or_default().add(count_in(other) - count_in(own));
        }
    }

    fn merge(&mut self, more: &Changes) {
        self.level.merge(more.level);
        self.hp.merge(more.hp);
        self.mp.merge(more.mp);
        self.gold.merge(more.gold);
        for (item, changes) in &more.bag {
            self.bag.entry(item.clone()).or_default().merge(*changes);
        }
        self.wiped.merge(more.wiped);
    }
}

pub(super) struct Comparison {
    /// A stop of this version, the same stop in the other, and what differs there.
    stops: Vec<(usize, usize, Changes)>,
    end: Changes,
    finished: Disagreements,
}

impl Comparison {
    /// The second `rest` of one route is matched with the second of the other, and so on for every name.
    pub(super) fn new(own: &Route, other: &Route) -> Comparison {
        let mut stops = Vec::new();
        for (index, stop) in own.stops.iter().enumerate() {
            let earlier_namesakes = own.stops[..index].iter().filter(|earlier| earlier.name == stop.name).count();
            let mut namesakes = (0..other.stops.len()).filter(|index| other.stops[*index].name == stop.name);
            stops.extend(namesakes.nth(earlier_namesakes).map(|other_index| (index, other_index, Changes::default())));
        }
        Comparison { stops, end: Changes::default(), finished: Disagreements::default() }
    }

    pub(super) fn add(&mut self, own: &Playthrough, other: &Playthrough) {
        self.finished.add(own.has_finished(), other.has_finished());
        for (own_stop, other_stop, changes) in &mut self.stops {
            if let Some((own, other)) = own.first_tries.get(*own_stop).zip(other.first_tries.get(*other_stop)) {
                changes.add(&own.arrival, &other.arrival);
                changes.wiped.add(own.wipe().is_some(), other.wipe().is_some());
            }
        }
        if let Some((own, other)) = own.end.as_ref().zip(other.end.as_ref()) {
            self.end.add(own, other);
        }
    }

    pub(super) fn merge(&mut self, more: &Comparison) {
        self.finished.merge(more.finished);
        for ((.., changes), (.., more)) in self.stops.iter_mut().zip(&more.stops) {
            changes.merge(more);
        }
        self.end.merge(&more.end);
    }

    /// In the order of the route.
    pub(super) fn moved(&self, own: &Report, other: &Report) -> Vec<Moved> {
        let mut list = MovedList { stop: "", moved: Vec::new() };
        for (own_stop, other_stop, changes) in &self.stops {
            list.stop = &own.route().stops[*own_stop].name;
            let (own, other) = (&own.tally.stops[*own_stop], &other.tally.stops[*other_stop]);
            list.add_conditions(&own.arrival, &other.arrival, changes);
            list.add_share("wiped", own.wiped_share(), other.wiped_share(), changes.wiped);
            list.add_costs(own, other);
        }
        list.stop = "end";
        list.add_conditions(&own.tally.end, &other.tally.end, &self.end);
        list.add_share("finished", own.tally.finished_share(), other.tally.finished_share(), self.finished);
        list.moved
    }
}

struct MovedList<'a> {
    /// The stop whose figures are being added.
    stop: &'a str,
    moved: Vec<Moved>,
}

impl MovedList<'_> {
    fn add(&mut self, figure: &str, unit: Unit, (own, other): (f64, f64), change: Option<(f64, f64)>) {
        if let Some(change_ci) = change {
            self.moved.push(Moved {
                stop: self.stop.to_owned(),
                figure: figure.to_owned(),
                unit,
                own,
                other,
                change_ci,
            });
        }
    }

    fn add_share(&mut self, figure: &str, own: Share, other: Share, disagreements: Disagreements) {
        self.add(figure, Unit::Share, (own.share(), other.share()), disagreements.change());
    }

    fn add_conditions(&mut self, own: &Conditions, other: &Conditions, changes: &Changes) {
        let whole = WHOLE as f64;
        for (figure, unit, divisor, [own, other, change]) in [
            ("level", Unit::Number, whole, [own.level, other.level, changes.level]),
            ("hp", Unit::Share, whole, [own.hp, other.hp, changes.hp]),
            ("mp", Unit::Share, whole, [own.mp, other.mp, changes.mp]),
            ("gold", Unit::Number, 1.0, [own.gold, other.gold, changes.gold]),
        ] {
            let mean = |sums: Sums| sums.mean().mean.unwrap_or(0.0) / divisor;
            self.add(figure, unit, (mean(own), mean(other)), clear_change(change.mean().divided_by(divisor)));
        }
        for (item, change) in &changes.bag {
            let count_in = |conditions: &Conditions| {
                conditions.items().find(|(kept, _)| kept == item).and_then(|(_, count)| count.mean).unwrap_or(0.0)
            };
            let over_all_runs = Sums { count: changes.level.count, ..*change };
            self.add(item, Unit::Number, (count_in(own), count_in(other)), clear_change(over_all_runs.mean()));
        }
    }

    /// Fights cannot be paired once the runs have parted, so each version's own error counts.
    fn add_costs(&mut self, own: &StopTally, other: &StopTally) {
        for (key, bouts) in &own.bouts {
            let Some(other_bouts) = other.bouts.get(key) else { continue };
            let (own, other) = (mean_of_parts(bouts.hp_lost), mean_of_parts(other_bouts.hp_lost));
            let Some(means) = own.mean.zip(other.mean) else { continue };
            let error = own.error.zip(other.error).map(|(own, other)| own.hypot(other));
            let change = clear_change(Mean { mean: Some(means.1 - means.0), error });
            self.add(&format!("HP lost to {}", bouts.lineup.title()), Unit::Share, means, change);
        }
    }
}
