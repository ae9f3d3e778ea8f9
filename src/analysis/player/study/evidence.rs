//! Which conditions held at which moments of a record, and which of them go with some outcome.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::deed::{Change, Who};
use super::record::Record;
use crate::analysis::player::strategy::Condition;

/// A sign is taken to explain an outcome if it is right this often both ways: when it shows, and when the outcome comes.
const SURE: f64 = 0.85;
/// Fewer cases of an outcome than this may be chance.
const MIN_CASES: usize = 5;
/// Of signs whose fit is this close, the plainest is taken.
const SAME_FIT: f64 = 0.03;

/// A condition, and whether it held at each moment.
pub(in crate::analysis) struct Observed {
    pub(in crate::analysis) condition: Condition,
    pub(super) holds: Vec<bool>,
}

/// The conditions that were sometimes true and sometimes false, the cheapest first.
pub(in crate::analysis) struct Evidence(Vec<Observed>);

impl Evidence {
    pub(in crate::analysis) fn of(record: &Record) -> Evidence {
        let moment_count = record.moments.len();
        // A party that dies in round 1 has seen nothing change, so whatever it saw may be the warning.
        let saw_one_round = record.moments.iter().all(|moment| moment.round == 1);
        let mut all = Vec::new();
        for (question, true_moments) in &record.questions {
            for wanted in [true, false] {
                if true_moments.len() == moment_count && !(wanted && saw_one_round) {
                    continue;
                }
                let mut holds = vec![!wanted; moment_count];
                for moment in true_moments {
                    holds[*moment as usize] = wanted;
                }
                all.push(Observed { condition: Condition { question: question.clone(), wanted }, holds });
            }
        }

        // Of the conditions that held at exactly the same moments, only the cheapest is worth trying. Short fights
        // cannot tell a cycle of rounds from a cue that came once, so one of each is kept.
        all.sort_by_cached_key(|observed| observed.condition.cost());
        let mut patterns: IndexSet<_, FxBuildHasher> = IndexSet::default();
        all.retain(|observed| {
            let is_constant = !observed.holds.contains(&false);
            is_constant || patterns.insert((observed.holds.clone(), observed.condition.is_cycle()))
        });
        Evidence(all)
    }

    pub(in crate::analysis) fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.0.iter().map(|observed| &observed.condition)
    }

    pub(super) fn observed(&self) -> &[Observed] {
        &self.0
    }

    /// The conditions under which the party was hurt most, the most telling first.
    pub(in crate::analysis) fn warnings(&self, record: &Record) -> Vec<&Condition> {
        let samples: Vec<(usize, f64)> = record.moments.iter().map(|moment| moment.harm).enumerate().collect();
        self.ranked_by_correlation(&samples)
    }

    /// The conditions under which the heroes' orders did most harm, beside what the same orders did at other times.
    pub(in crate::analysis) fn openings(&self, record: &Record) -> Vec<&Condition> {
        self.ranked_by_correlation(&record.relative_damage(|_| true))
    }

    /// The conditions that go with high values in `samples`, each a moment and a value.
    fn ranked_by_correlation(&self, samples: &[(usize, f64)]) -> Vec<&Condition> {
        let count = samples.len() as f64;
        let mean = samples.iter().map(|(_, value)| value).sum::<f64>() / count;
        let mut ranked = Vec::new();
        for observed in &self.0 {
            let mut excess = 0.0;
            let mut times = 0.0;
            for (_, value) in samples.iter().filter(|(moment, _)| observed.holds[*moment]) {
                excess += value - mean;
                times += 1.0;
            }
            if excess > 0.0 && times < count {
                // A dearer condition is one of many alike, so it is likelier to fit by chance.
                let plainness = 100.0 / (100.0 + observed.condition.cost() as f64 / 2.0);
                ranked.push((plainness * excess / (times * (count - times)).sqrt(), &observed.condition));
            }
        }
        ranked.sort_by(|(one, _), (other, _)| other.total_cmp(one));
        ranked.into_iter().map(|(_, condition)| condition).collect()
    }

    /// The plainest condition that passes `test` and tells the samples in which something happened from the rest.
    pub(super) fn explanation(
        &self,
        samples: &[(usize, bool)],
        test: impl Fn(&Condition) -> bool,
    ) -> Option<&Condition> {
        let cases = samples.iter().filter(|(_, happened)| *happened).count();
        let mut best: Option<(f64, &Condition)> = None;
        for observed in self.0.iter().filter(|observed| test(&observed.condition)) {
            let shown = || samples.iter().filter(|(moment, _)| observed.holds[*moment]);
            let times_shown = shown().count();
            let foretold = shown().filter(|(_, happened)| *happened).count();
            let fit = foretold as f64 / times_shown.max(cases).max(1) as f64;
            let quiet_otherwise = (samples.len() - times_shown) - (cases - foretold);
            let tells_something = foretold >= MIN_CASES && quiet_otherwise >= MIN_CASES.max(cases - foretold);
            if tells_something && fit >= SURE && best.is_none_or(|(best_fit, _)| fit > best_fit + SAME_FIT) {
                best = Some((fit, &observed.condition));
            }
        }
        best.map(|(_, condition)| condition)
    }
}

impl Record {
    /// For each order that was aimed at a monster that passes `test`: its moment, and its damage over the mean damage
    /// of that order. Healing a monster counts as negative damage.
    pub(super) fn relative_damage(&self, test: impl Fn(&Who) -> bool) -> Vec<(usize, f64)> {
        let mut uses_by_entry = BTreeMap::<usize, Vec<(usize, f64)>>::new();
        let is_meant = |who: &Who| who.is_monster() && test(who);
        for deed in &self.deeds {
            let (Some(entry), Some(moment), Some(act)) = (self.entry_of(deed), deed.moment, &deed.act) else {
                continue;
            };
            // A last blow takes only the HP that is left.
            let has_felled = deed.effects.iter().any(|effect| matches!(effect.change, Change::Fell));
            if act.targets.iter().any(is_meant) && !has_felled {
                let damage = deed.hp_lost_by(is_meant) - deed.hp_gained_by(is_meant);
                uses_by_entry.entry(entry).or_default().push((moment, damage as f64));
            }
        }
        let mut samples = Vec::new();
        for uses in uses_by_entry.into_values() {
            let mean = uses.iter().map(|(_, damage)| damage.abs()).sum::<f64>() / uses.len() as f64;
            if uses.iter().any(|(_, damage)| *damage > 0.0) {
                samples.extend(uses.into_iter().map(|(moment, damage)| (moment, damage / mean)));
            }
        }
        samples
    }
}
