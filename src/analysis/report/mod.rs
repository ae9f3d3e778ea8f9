//! The parts of a report as plain data. The terminal prints them, `--html` writes them, and the studio sends them as JSON.
//!
//! ```text
//! let party = Series::new("party", Look::PARTY, Shape::Line, vec![vec![1.0, 0.9], vec![2.0, 0.7]]);
//! let chart = Chart::of_shares("HP by round", "end of round", (1.0, 2.0), vec![party]);
//! ```
//!
//! One engine draws every [`Chart`]: `src/studio/page/core/chart.js`.

mod chart;

use serde::Serialize;

pub(crate) use self::chart::{Chart, Goal, Look, Mark, Point, Series, Shape};

#[derive(Serialize)]
pub(crate) struct ReportTable {
    pub(crate) title: &'static str,
    /// One that begins with `#` is over numbers. The first column's is the title.
    pub(crate) headings: &'static [&'static str],
    pub(crate) rows: Vec<Vec<String>>,
}

/// A finding of a review or of a playtest, as a page shows it.
#[derive(Serialize)]
pub(crate) struct FindingCard {
    /// The finding's kind, for people.
    pub(crate) heading: String,
    pub(crate) text: String,
    /// The rules of the strategy that shows the finding.
    pub(crate) rules: Vec<String>,
    /// The line to change, as `FILE:LINE`.
    pub(crate) source: Option<String>,
    /// `None` if no command would play the same party.
    pub(crate) command: Option<String>,
}

/// A key as a heading: `closest_win` becomes `Closest win`.
pub(crate) fn as_heading(key: &str) -> String {
    let spaced = key.replace('_', " ");
    let mut letters = spaced.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
