//! What many fights add up to. Everything is a whole number, so tallies merge to the same in any order.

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
    /// The round in which a fight first reached each.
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
    /// A key, or nothing for damage from nobody.
    pub(super) actor: Option<String>,
    /// Its place among the program's listed moves.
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
    /// Turns spent announcing it.
    pub(super) charges: u64,
    /// A sample for each use; without uses, for each hit.
    pub(super) flows: ByFlow<Sums>,
    /// By the hero's key.
    pub(super) felled: BTreeMap<String, u64>,
}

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
    /// The run that last had it, and how often so far.
    latest: (u64, u64),
}

impl PerFight {
    pub(super) fn count(&mut self, run: u64) {
        let before = if self.latest.0 == run { self.latest.1 } else { 0 };
        self.latest = (run, before + 1);
        self.total += 1;
        self.fights += u64::from(before == 0);
        self.squares += u128::from(2 * before + 1);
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
        self.merge(Least(Some((measure, example))));
    }

    fn merge(&mut self, other: Least) {
        self.0 = self.0.into_iter().chain(other.0).min();
    }
}

fn merge_maps<K: Ord, V: Default>(total: &mut BTreeMap<K, V>, other: BTreeMap<K, V>, merge: impl Fn(&mut V, V)) {
    other.into_iter().for_each(|(key, value)| merge(total.entry(key).or_default(), value));
}

impl Tally {
    pub(super) fn merge(&mut self, other: Tally) {
        self.outcomes.iter_mut().zip(other.outcomes).for_each(|(total, count)| *total += count);
        self.actions += other.actions;
        self.rounds.merge(&other.rounds);
        self.rounds_to_win.merge(&other.rounds_to_win);
        for (round, sides) in other.hp.iter().enumerate() {
            grown(&mut self.hp, round).iter_mut().zip(sides).for_each(|(total, side)| total.merge(side));
        }
        for (name, tally) in other.moves {
            let total = self.moves.entry(name).or_default();
            total.uses.merge(tally.uses);
            total.charges += tally.charges;
            total.flows.iter_mut().zip(tally.flows).for_each(|(total, flow)| total.merge(flow));
            merge_maps(&mut total.felled, tally.felled, |total, count| *total += count);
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
        other.costs.into_iter().enumerate().for_each(|(index, cost)| *grown(&mut self.costs, index) += cost);
    }
}
