//! What many fights add up to. Everything is a whole number, so tallies merge to the same total in any order.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use serde::Serialize;

use super::stats::{Histogram, Mean, Sums, grown};
use crate::battle::{Outcome, Template};
use crate::script::Cost;

/// A share of HP is counted in this many parts.
pub(super) const HP_PARTS: i64 = 10_000;

#[derive(Default)]
pub(super) struct Tally {
    /// In the order of [`Outcome::ALL`].
    pub(super) outcomes: [u64; Outcome::ALL.len()],
    pub(super) actions: u64,
    pub(super) rounds: Histogram,
    pub(super) rounds_to_win: Histogram,
    /// By round from 0, and then by side: the HP left as the round ends, in percent.
    pub(super) hp: Vec<[Histogram; 2]>,
    /// In the order that one thread met them, so whoever reads them sorts them.
    pub(super) moves: IndexMap<MoveName, MoveTally>,
    pub(super) items: BTreeMap<String, PerFight>,
    /// By the hero's key.
    pub(super) falls: BTreeMap<String, PerFight>,
    pub(super) all_falls: PerFight,
    /// The party's share of its HP as each fight ends, in [`HP_PARTS`].
    pub(super) hp_left: Sums,
    pub(super) fled: Fled,
    /// For each milestone, the rounds in which fights first reached it.
    pub(super) milestones: BTreeMap<Milestone, Histogram>,
    /// Everyone who took a seat.
    pub(super) cast: BTreeSet<Template>,
    pub(super) quickest_win: Least,
    /// By the party's HP at the end.
    pub(super) closest_win: Least,
    pub(super) quickest_loss: Least,
    /// In the order of the program's callbacks.
    pub(super) costs: Vec<Cost>,
}

/// Counts the fights that a monster fled.
#[derive(Clone, Default, Serialize)]
pub(crate) struct Fled {
    pub(crate) fights: u64,
    /// How many of those ended as victories.
    pub(crate) wins: u64,
    /// By the monster's key.
    pub(crate) monsters: BTreeMap<String, u64>,
}

/// A move, or a cause of damage that is no move, such as poison.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct MoveName {
    pub(super) is_partys: bool,
    /// The actor's key, or nothing for damage from nobody.
    pub(super) actor: Option<String>,
    /// The move's index among the program's listed moves, if it is one of them.
    pub(super) origin: Option<u32>,
    pub(super) kind: String,
    pub(super) name: String,
}

/// Which way a hit moved HP, and on which side of whoever dealt it.
#[derive(Clone, Copy)]
pub(super) enum Flow {
    Damage,
    Healing,
    OwnSideDamage,
    OtherSideHealing,
}

/// A value for each [`Flow`].
pub(super) type ByFlow<T> = [T; 4];

#[derive(Clone, Default)]
pub(super) struct MoveTally {
    pub(super) uses: PerFight,
    /// The times that the move was chosen and did not happen. They are not among its uses.
    pub(super) failures: PerFight,
    /// Turns spent announcing the move.
    pub(super) charges: u64,
    /// A move has a sample for each use. An effect has no uses, and has a sample for each hit.
    pub(super) flows: ByFlow<Sums>,
    /// How often the move felled each hero, by the hero's key.
    pub(super) felled: BTreeMap<String, u64>,
}

/// A stage that a fight may reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Milestone {
    Wave(usize),
    Of(Template, Escalation),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Escalation {
    Phase(u32),
    Enrage,
}

/// Counts something that may happen any number of times in a fight.
#[derive(Clone, Copy, Default)]
pub(super) struct PerFight {
    pub(super) total: u64,
    /// How many fights had it at all.
    pub(super) fights: u64,
    /// The sum over fights of each one's count, squared.
    squares: u128,
    /// The run that is being counted.
    current_run: u64,
    count_in_current_run: u64,
}

impl PerFight {
    /// Counts one more time in the fight numbered `run`. All the times of one fight must be counted in a row.
    pub(super) fn count(&mut self, run: u64) {
        let earlier_times = if self.current_run == run { self.count_in_current_run } else { 0 };
        self.current_run = run;
        self.count_in_current_run = earlier_times + 1;
        self.total += 1;
        if earlier_times == 0 {
            self.fights += 1;
        }
        // (n + 1)² = n² + 2n + 1
        self.squares += u128::from(2 * earlier_times + 1);
    }

    fn merge(&mut self, other: PerFight) {
        self.total += other.total;
        self.fights += other.fights;
        self.squares += other.squares;
    }

    pub(super) fn mean(self, runs: u64) -> Mean {
        Sums { count: runs, total: self.total.into(), squares: self.squares as i128 }.mean()
    }
}

/// One fight that is worth a look.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Example {
    pub(super) run: u64,
    pub(super) rounds: u32,
    pub(super) party_hp: i64,
}

/// The example with the least measure, and of those the earliest.
#[derive(Clone, Copy, Default)]
pub(super) struct Least(pub(super) Option<(i64, Example)>);

impl Least {
    pub(super) fn offer(&mut self, measure: i64, example: Example) {
        let offered = (measure, example);
        if self.0.is_none_or(|least| offered < least) {
            self.0 = Some(offered);
        }
    }

    fn merge(&mut self, other: Least) {
        if let Some((measure, example)) = other.0 {
            self.offer(measure, example);
        }
    }
}

fn merge_maps<K: Ord, V: Default>(total: &mut BTreeMap<K, V>, other: BTreeMap<K, V>, merge: impl Fn(&mut V, V)) {
    for (key, value) in other {
        merge(total.entry(key).or_default(), value);
    }
}

impl MoveTally {
    fn merge(&mut self, other: MoveTally) {
        self.uses.merge(other.uses);
        self.failures.merge(other.failures);
        self.charges += other.charges;
        for (total, flow) in self.flows.iter_mut().zip(other.flows) {
            total.merge(flow);
        }
        merge_maps(&mut self.felled, other.felled, |total, count| *total += count);
    }
}

impl Tally {
    pub(super) fn merge(&mut self, other: Tally) {
        for (total, count) in self.outcomes.iter_mut().zip(other.outcomes) {
            *total += count;
        }
        self.actions += other.actions;
        self.rounds.merge(&other.rounds);
        self.rounds_to_win.merge(&other.rounds_to_win);
        for (round, [party, monsters]) in other.hp.iter().enumerate() {
            let [party_total, monsters_total] = grown(&mut self.hp, round);
            party_total.merge(party);
            monsters_total.merge(monsters);
        }
        for (name, move_tally) in other.moves {
            self.moves.entry(name).or_default().merge(move_tally);
        }
        merge_maps(&mut self.items, other.items, PerFight::merge);
        merge_maps(&mut self.falls, other.falls, PerFight::merge);
        merge_maps(&mut self.milestones, other.milestones, |total, rounds| total.merge(&rounds));
        self.all_falls.merge(other.all_falls);
        self.hp_left.merge(other.hp_left);
        self.fled.fights += other.fled.fights;
        self.fled.wins += other.fled.wins;
        merge_maps(&mut self.fled.monsters, other.fled.monsters, |total, count| *total += count);
        self.cast.extend(other.cast);
        self.quickest_win.merge(other.quickest_win);
        self.closest_win.merge(other.closest_win);
        self.quickest_loss.merge(other.quickest_loss);
        for (index, cost) in other.costs.into_iter().enumerate() {
            *grown(&mut self.costs, index) += cost;
        }
    }
}
