//! Many fights: their statistics, tuning a number by them, and the report.
//!
//! ```text
//! let scenario = Scenario::new(&game, Setup::new("kiln_tyrant").level(20), false)?;
//! let summary = Batch::new(workers).play(&scenario, None, 1, 10_000)?;   // seeds 1 to 10,000
//! println!("{}", percent(summary.win_rate));
//! ```
//!
//! Each thread of a [`Batch`] has a recorder, which adds its fights to a tally of whole numbers. Tallies add up to the
//! same total in any order, and the reader turns that total into a [`Summary`].

mod batch;
pub(crate) mod charts;
mod reader;
mod recorder;
mod scenario;
mod sliders;
mod stats;
mod summary;
mod tally;
mod tuned_param;
mod tuning;

pub(crate) use batch::{Batch, Halt};
pub(crate) use scenario::Scenario;
pub(crate) use sliders::{Slider, route_sliders, sliders};
pub(crate) use stats::{Mean, Sums, Z, interval, percent, tango, wilson};
pub(crate) use summary::{Difference, Line, MoveRow, Summary, at_level};
pub(crate) use tuned_param::{Home, Span, TunedParam};
pub(crate) use tuning::{Goal, Measure, Probe, Tuning, tune};

/// The win rate at which a player has a fight in hand.
pub(crate) const RELIABLE: f64 = 0.9;
pub(crate) const HALF: f64 = 0.5;
/// The fights behind a level's win rate on a chart, and behind the expert's level in a review. Near 90%, the
/// interval is 1.3 points each way.
pub(crate) const RUNS_A_LEVEL: u64 = 2000;
