//! Many fights: their statistics, tuning a number by them, and the report.
//!
//! A [`Batch`] plays a [`Contest`] on every thread. Each thread's recorder keeps a tally of whole numbers, which add
//! up to the same in any order, and a [`Summary`] turns their total into figures.

mod batch;
mod contest;
mod html;
mod knob;
mod reader;
mod recorder;
mod search;
mod stats;
mod summary;
mod tally;

pub(crate) use batch::{Batch, Halt};
pub(crate) use contest::Contest;
pub(crate) use html::{Chapter, page};
pub(crate) use knob::{Home, Knob, Span};
pub(crate) use search::{Goal, Tuning, tune};
pub(crate) use stats::{Mean, interval, percent, wilson};
pub(crate) use summary::{Difference, Line, MoveRow, Summary};
