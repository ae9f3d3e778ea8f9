//! Many fights: their statistics, tuning a number by them, and the report.
//!
//! A [`Batch`] plays a [`Scenario`] on every thread. Each thread's recorder keeps a tally of whole numbers, which add
//! up to the same in any order, and a [`Summary`] turns their total into figures.

mod batch;
#[cfg(feature = "cli")]
pub(crate) mod html;
mod reader;
mod recorder;
mod scenario;
mod search;
mod sliders;
mod stats;
mod summary;
mod tally;
mod tuned_param;

pub(crate) use batch::{Batch, Halt};
#[cfg(feature = "cli")]
pub(crate) use html::{Chapter, REPORT, page};
pub(crate) use scenario::Scenario;
pub(crate) use search::{Goal, Measure, Probe, Tuning, tune};
pub(crate) use sliders::{Slider, sliders};
pub(crate) use stats::{Mean, interval, percent, wilson};
pub(crate) use summary::{Difference, Line, MoveRow, Summary, at_level};
pub(crate) use tuned_param::{Home, Span, TunedParam};
