//! The kernel: actors, the turn loop, the damage and status pipeline, waves, random streams and events.

mod dice;

pub(crate) use dice::{Dice, Roll};
