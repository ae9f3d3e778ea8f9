//! Many fights: their statistics, tuning a number by them, and the report.

mod stats;

pub(crate) use stats::wilson;
