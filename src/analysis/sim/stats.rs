//! Intervals and averages. Every interval is at 95%.

use serde::Serialize;

/// The standard normal's 97.5th percentile.
pub(crate) const Z: f64 = 1.959_963_984_540_054;

/// Wilson's score interval of a share, as fractions. It stays honest at 0 and at `runs` wins.
pub(crate) fn wilson(wins: u64, runs: u64) -> (f64, f64) {
    // The upper end of the wins is what the lower end of the losses leaves.
    let losses = runs.saturating_sub(wins);
    (wilson_lower_end(wins, runs), 1.0 - wilson_lower_end(losses, runs))
}

fn wilson_lower_end(successes: u64, runs: u64) -> f64 {
    if successes == 0 {
        return 0.0;
    }
    let successes = successes as f64;
    let runs = runs as f64;
    let margin = Z * (successes * (runs - successes) / runs + Z * Z / 4.0).sqrt();
    (successes + Z * Z / 2.0 - margin) / (runs + Z * Z)
}

/// Tango's score interval of the difference between two shares on the same `runs`, of which only the first won
/// `gained` and only the second `lost`. It has a width even where no run differs.
pub(crate) fn tango(gained: u64, lost: u64, runs: u64) -> (f64, f64) {
    let low = tango_lower_end(gained as f64, lost as f64, runs as f64);
    // The upper end is the lower end with the two shares swapped.
    let high = -tango_lower_end(lost as f64, gained as f64, runs as f64);
    (low, high)
}

/// Bisects for the lowest difference that the score test does not reject.
fn tango_lower_end(gained: f64, lost: f64, runs: f64) -> f64 {
    let is_rejected = |difference: f64| {
        // The likeliest chance of a lost run, given this difference, is the root of a quadratic.
        let linear_term = (2.0 * runs - gained + lost) * difference - gained - lost;
        let spread = difference * (1.0 - difference);
        let discriminant = (linear_term * linear_term + 8.0 * runs * lost * spread).max(0.0);
        let chance_of_loss = (discriminant.sqrt() - linear_term) / (4.0 * runs);
        let variance = (runs * (2.0 * chance_of_loss + spread)).max(0.0);
        gained - lost - runs * difference > Z * variance.sqrt()
    };
    let mut rejected = -1.0_f64;
    let mut accepted = (gained - lost) / runs;
    for _ in 0..64 {
        let middle = rejected.midpoint(accepted);
        if is_rejected(middle) {
            rejected = middle;
        } else {
            accepted = middle;
        }
    }
    accepted
}

/// A fraction for people. Only all or nothing shows as 100% or 0%.
pub(crate) fn percent(share: f64) -> String {
    match share {
        0.0 => "0%".to_owned(),
        1.0 => "100%".to_owned(),
        ..0.0005 => "<0.1%".to_owned(),
        0.9995..1.0 => ">99.9%".to_owned(),
        _ => format!("{:.1}%", share * 100.0),
    }
}

/// An interval of fractions for people.
pub(crate) fn interval((low, high): (f64, f64)) -> String {
    format!("{} to {}", percent(low), percent(high))
}

/// An average, and half the width of its interval. The average needs one sample, and the interval two.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Mean {
    pub(crate) mean: Option<f64>,
    pub(crate) error: Option<f64>,
}

impl Mean {
    pub(crate) fn divided_by(self, divisor: f64) -> Mean {
        Mean { mean: self.mean.map(|mean| mean / divisor), error: self.error.map(|error| error / divisor) }
    }

    /// A mean of fractions, such as `41.5% ±0.4`.
    pub(crate) fn shown_in_percent(self) -> String {
        match (self.mean, self.error) {
            (Some(mean), Some(error)) => format!("{} ±{:.1}", percent(mean), error * 100.0),
            (Some(mean), None) => percent(mean),
            (None, _) => "-".to_owned(),
        }
    }

    /// Such as `9.25 ±0.04`. What happened at all never shows as 0.
    pub(crate) fn shown(self, decimals: usize) -> String {
        let least = 0.1_f64.powi(decimals as i32);
        match (self.mean, self.error) {
            (Some(mean), _) if mean > 0.0 && mean < least / 2.0 => format!("<{least:.decimals$}"),
            (Some(mean), Some(error)) => format!("{mean:.decimals$} ±{error:.decimals$}"),
            (Some(mean), None) => format!("{mean:.decimals$}"),
            (None, _) => "-".to_owned(),
        }
    }
}

/// Exact sums of samples, so that the order in which they come makes no difference.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sums {
    pub(crate) count: u64,
    pub(crate) total: i128,
    pub(crate) squares: i128,
}

impl Sums {
    #[inline]
    pub(crate) fn add(&mut self, sample: i64) {
        // Most samples are 0, and can skip the 128-bit arithmetic.
        if sample == 0 {
            self.count += 1;
        } else {
            self.add_times(sample, 1);
        }
    }

    fn add_times(&mut self, sample: i64, times: u64) {
        let total = i128::from(sample) * i128::from(times);
        self.merge(Sums { count: times, total, squares: total * i128::from(sample) });
    }

    pub(crate) fn merge(&mut self, other: Sums) {
        self.count += other.count;
        self.total += other.total;
        self.squares = self.squares.saturating_add(other.squares);
    }

    pub(crate) fn mean(self) -> Mean {
        let count = self.count as f64;
        let total = self.total as f64;
        let variance = (self.squares as f64 - total * total / count).max(0.0) / (count - 1.0);
        Mean {
            mean: if self.count > 0 { Some(total / count) } else { None },
            error: if self.count > 1 { Some(Z * (variance / count).sqrt()) } else { None },
        }
    }
}

/// How often each small whole number came up.
#[derive(Clone, Debug, Default)]
pub(super) struct Histogram(pub(super) Vec<u64>);

impl Histogram {
    pub(super) fn add(&mut self, sample: usize) {
        *grown(&mut self.0, sample) += 1;
    }

    pub(super) fn merge(&mut self, other: &Histogram) {
        for (sample, times) in other.0.iter().enumerate() {
            *grown(&mut self.0, sample) += times;
        }
    }

    pub(super) fn count(&self) -> u64 {
        self.0.iter().sum()
    }

    pub(super) fn mean(&self) -> Mean {
        let mut sums = Sums::default();
        for (sample, times) in (0..).zip(&self.0) {
            sums.add_times(sample, *times);
        }
        sums.mean()
    }

    /// The least sample that at least `percent` of the samples do not exceed.
    pub(super) fn percentile(&self, percent: u8) -> Option<usize> {
        let rank = (u128::from(self.count()) * u128::from(percent)).div_ceil(100).max(1);
        let mut seen = 0;
        for (sample, times) in self.0.iter().enumerate() {
            seen += u128::from(*times);
            if seen >= rank {
                return Some(sample);
            }
        }
        None
    }
}

/// The item at `index`, after making room for it.
pub(super) fn grown<T: Default>(items: &mut Vec<T>, index: usize) -> &mut T {
    if items.len() <= index {
        items.resize_with(index + 1, T::default);
    }
    &mut items[index]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wilson_gives_the_textbook_intervals() {
        let rounded = |(low, high): (f64, f64)| ((low * 1e4).round(), (high * 1e4).round());
        assert_eq!(rounded(wilson(50, 100)), (4038.0, 5962.0));
        assert_eq!(rounded(wilson(0, 20)), (0.0, 1611.0));
        assert_eq!((wilson(20, 20).1, wilson(0, 0)), (1.0, (0.0, 1.0)));
    }

    /// The expected ends come from maximising the likelihood numerically, without the closed form.
    #[test]
    fn tango_gives_the_score_intervals() {
        for ((gained, lost, runs), expected) in [
            ((0, 0, 100), (-370.0, 370.0)),
            ((1, 7, 21), (-5172.0, -260.0)),
            ((12, 2, 50), (611.0, 3447.0)),
            ((30, 0, 30), (7730.0, 10_000.0)),
            ((0, 1, 1), (-10_000.0, 5869.0)),
        ] {
            let (low, high) = tango(gained, lost, runs);
            assert_eq!(((low * 1e4).round(), (high * 1e4).round()), expected);
        }
    }

    #[test]
    fn a_histogram_gives_its_mean_and_nearest_rank_percentiles() {
        let mut histogram = Histogram::default();
        for sample in [2, 4, 4, 4, 5, 5, 7, 9] {
            histogram.add(sample);
        }
        assert_eq!(histogram.mean().shown(3), "5.000 ±1.482");
        assert_eq!([0, 50, 51, 100].map(|percent| histogram.percentile(percent).unwrap()), [2, 4, 5, 9]);
        assert_eq!(Histogram::default().percentile(50), None);
    }

    #[test]
    fn a_rare_loss_never_shows_as_none() {
        assert_eq!([1.0, 0.99999, 0.5, 0.00001, 0.0].map(percent), ["100%", ">99.9%", "50.0%", "<0.1%", "0%"]);
    }
}
