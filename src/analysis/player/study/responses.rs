//! The orders that seemed to answer a sign: those after which a warning did less harm, and those that hit harder while
//! something showed. A study has few cases of each, so these are only the order in which a search tries them.

use std::collections::BTreeMap;

use super::deed::Who;
use super::evidence::Evidence;
use super::record::Record;
use crate::analysis::player::strategy::Condition;
use crate::battle::Side;

const MAX_WARNINGS: usize = 3;
const MAX_RESPONSES: usize = 80;
/// A mean of few cases is pulled towards the usual value, as if it had this many usual cases more.
const DOUBT: f64 = 2.0;

/// An order, by its place in the menu, and the sign at which to give it.
pub(in crate::analysis) struct Response {
    pub(in crate::analysis) sign: Condition,
    pub(in crate::analysis) entry: usize,
}

/// A moment, the place in the menu of the order given there, and how well that went.
type Sample = (usize, usize, f64);

impl Evidence {
    /// For the most telling of `warnings`, the orders that were followed by the least harm.
    pub(super) fn parries(&self, record: &Record, warnings: &[Condition]) -> Vec<Response> {
        let moments = record.moments.iter().enumerate();
        let samples: Vec<Sample> =
            moments.filter_map(|(number, moment)| Some((number, moment.entry?, -moment.harm))).collect();
        let plain_warnings: Vec<&Condition> =
            warnings.iter().filter(|warning| is_shown_by_the_enemy(warning)).take(MAX_WARNINGS).collect();
        let mut rated = Vec::new();
        for observed in self.observed().iter().filter(|observed| plain_warnings.contains(&&observed.condition)) {
            let while_shown: Vec<Sample> =
                samples.iter().copied().filter(|(moment, ..)| observed.holds[*moment]).collect();
            let usual = while_shown.iter().map(|(.., value)| value).sum::<f64>() / while_shown.len() as f64;
            for (entry, (total, count)) in totals_by_entry(&while_shown) {
                rated.push(((total - usual * count) / (count + DOUBT), &observed.condition, entry));
            }
        }
        best_of(rated)
    }

    /// The pairs of a sign and an order whose damage, while the sign showed, was furthest above its damage otherwise.
    pub(super) fn strikes(&self, record: &Record) -> Vec<Response> {
        let mut samples: Vec<Sample> = Vec::new();
        for deed in &record.deeds {
            if let Some((moment, entry)) = deed.moment.zip(record.entry_of(deed)) {
                samples.push((
                    moment,
                    entry,
                    (deed.hp_lost_by(Who::is_monster) - deed.hp_gained_by(Who::is_monster)) as f64,
                ));
            }
        }
        let overall = totals_by_entry(&samples);
        let mut rated = Vec::new();
        for observed in self.observed().iter().filter(|observed| is_shown_by_the_enemy(&observed.condition)) {
            let while_shown: Vec<Sample> =
                samples.iter().copied().filter(|(moment, ..)| observed.holds[*moment]).collect();
            for (entry, (total, count)) in totals_by_entry(&while_shown) {
                let (overall_total, overall_count) = overall[&entry];
                let otherwise = (overall_total - total) / (overall_count - count).max(1.0);
                let gain = (total - otherwise.max(0.0) * count) / (count + DOUBT);
                if gain > 0.0 && count < overall_count {
                    rated.push((gain, &observed.condition, entry));
                }
            }
        }
        best_of(rated)
    }
}

fn is_shown_by_the_enemy(condition: &Condition) -> bool {
    condition.is_cue() && condition.sign().is_none_or(|(_, side)| side == Side::Monsters)
}

/// For each order, the sum of its values and how many there are.
fn totals_by_entry(samples: &[Sample]) -> BTreeMap<usize, (f64, f64)> {
    let mut totals: BTreeMap<usize, (f64, f64)> = BTreeMap::new();
    for (_, entry, value) in samples {
        let (total, count) = totals.entry(*entry).or_default();
        *total += value;
        *count += 1.0;
    }
    totals
}

/// The best rated first. An order's later pairs are moved back, so that one order does not fill the list.
fn best_of(mut rated: Vec<(f64, &Condition, usize)>) -> Vec<Response> {
    rated.sort_by(|(one, ..), (other, ..)| other.total_cmp(one));
    let mut counts: BTreeMap<usize, usize> = BTreeMap::new();
    let mut responses = Vec::new();
    for (place, (_, sign, entry)) in rated.into_iter().enumerate() {
        let earlier = counts.entry(entry).or_default();
        *earlier += 1;
        responses.push((place * *earlier, Response { sign: sign.clone(), entry }));
    }
    responses.sort_by_key(|(rank, _)| *rank);
    responses.into_iter().take(MAX_RESPONSES).map(|(_, response)| response).collect()
}
