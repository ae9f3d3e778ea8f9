//! How one way to play compares with another on the same runs.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::cost::{Part, RunCost};
use crate::analysis::sim::{Sums, Z};

/// A ratio is clearly above 1 if it is this many standard errors above. Many are looked at, so two would not do.
const CLEAR_ERRORS: f64 = 3.0;
/// A ratio is worth a closer look if it is this many above.
const PROMISING_ERRORS: f64 = 1.5;

/// One cost over another, and half the width of its interval.
#[derive(Clone, Copy, Serialize)]
pub(super) struct Ratio {
    pub(super) value: f64,
    error: f64,
}

impl Ratio {
    const ONE: Ratio = Ratio { value: 1.0, error: 0.0 };

    pub(super) fn high(self) -> f64 {
        self.value + self.error
    }

    /// Whether the ratio reaches `bar`, and is too far above 1 for luck.
    pub(super) fn is_clearly_over(self, bar: f64) -> bool {
        self.value >= bar && self.value - CLEAR_ERRORS * self.error / Z > 1.0
    }

    pub(super) fn may_be_over(self, bar: f64) -> bool {
        self.value >= bar && self.value - PROMISING_ERRORS * self.error / Z > 1.0
    }

    pub(super) fn could_be(self, ratio: f64) -> bool {
        (self.value - ratio).abs() <= self.error
    }

    fn over(self, other: Ratio) -> Ratio {
        let value = self.value / other.value;
        Ratio { value, error: value * (self.error / self.value).hypot(other.error / other.value) }
    }
}

impl fmt::Display for Ratio {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "x{:.2} ±{:.2}", self.value, self.error)
    }
}

/// The sums that give one ratio.
#[derive(Clone, Copy, Default)]
struct PairedCosts {
    usual: Sums,
    extra: Sums,
}

impl PairedCosts {
    fn add(&mut self, usual: i64, other: i64) {
        self.usual.add(usual);
        self.extra.add(other - usual);
    }

    fn ratio(self) -> Option<Ratio> {
        let usual = self.usual.mean().mean?;
        let extra = self.extra.mean();
        // One run shows nothing of its luck, so the ratio could be anything.
        Some(Ratio { value: 1.0 + extra.mean? / usual, error: extra.error.unwrap_or(usual) / usual })
    }
}

#[derive(Clone)]
pub(super) struct Ratios {
    pub(super) route: Ratio,
    /// Of the `fight` stops alone, if there are any.
    pub(super) bosses: Option<Ratio>,
    pub(super) parts: BTreeMap<Part, Ratio>,
}

impl Ratios {
    /// The `other` runs' costs over the `usual` ones. Each run is compared on the parts that it has in both.
    pub(super) fn between(usual: &[RunCost], other: &[RunCost]) -> Ratios {
        let mut by_part: BTreeMap<Part, PairedCosts> = BTreeMap::new();
        let mut route = PairedCosts::default();
        let mut bosses = PairedCosts::default();
        for (usual, other) in usual.iter().zip(other) {
            let common_parts: Vec<(&Part, i64, i64)> =
                usual.parts().filter_map(|(part, cost)| Some((part, cost, other.of(part)?))).collect();
            for (part, usual, other) in &common_parts {
                by_part.entry((*part).clone()).or_default().add(*usual, *other);
            }
            add_total(&mut route, &common_parts, |part| matches!(part, Part::Walk(_) | Part::Boss(_)));
            add_total(&mut bosses, &common_parts, |part| matches!(part, Part::Boss(_)));
        }
        Ratios {
            route: route.ratio().unwrap_or(Ratio::ONE),
            bosses: bosses.ratio(),
            parts: by_part.into_iter().filter_map(|(part, costs)| Some((part, costs.ratio()?))).collect(),
        }
    }

    pub(super) fn over(&self, other: &Ratios) -> Ratios {
        let divide = |(part, own): (&Part, &Ratio)| Some((part.clone(), own.over(*other.parts.get(part)?)));
        Ratios {
            route: self.route.over(other.route),
            bosses: self.bosses.zip(other.bosses).map(|(own, other)| own.over(other)),
            parts: self.parts.iter().filter_map(divide).collect(),
        }
    }

    /// The route's ratio, and the bosses'.
    pub(super) fn totals(&self) -> impl Iterator<Item = Ratio> {
        [self.route].into_iter().chain(self.bosses)
    }

    /// Whether anything at all, be it one encounter's length, is clearly over `bar`.
    pub(super) fn is_anywhere_over(&self, bar: f64) -> bool {
        self.totals().chain(self.parts.values().copied()).any(|ratio| ratio.is_clearly_over(bar))
    }
}

/// Adds one run's total of the parts that `counts` accepts, if it has any.
fn add_total(total: &mut PairedCosts, parts: &[(&Part, i64, i64)], counts: fn(&Part) -> bool) {
    let costs = parts.iter().filter(|(part, ..)| counts(part)).map(|(_, usual, other)| (*usual, *other));
    if let Some((usual, other)) = costs.reduce(|sum, next| (sum.0 + next.0, sum.1 + next.1)) {
        total.add(usual, other);
    }
}
