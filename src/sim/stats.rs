//! Intervals and averages. Every interval is at 95%.

/// The standard normal's 97.5th percentile.
const Z: f64 = 1.959_963_984_540_054;

/// Wilson's score interval of a share, as fractions. It stays honest at 0 and at `runs` wins.
pub(crate) fn wilson(wins: u64, runs: u64) -> (f64, f64) {
    let lower_end = |wins: u64| {
        let (wins, runs) = (wins as f64, runs as f64);
        (wins + Z * Z / 2.0 - Z * (wins * (runs - wins) / runs + Z * Z / 4.0).sqrt()) / (runs + Z * Z)
    };
    let end = |wins: u64| if wins == 0 { 0.0 } else { lower_end(wins) };
    (end(wins), 1.0 - end(runs.saturating_sub(wins)))
}
