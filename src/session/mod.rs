//! One session over any game.

pub(crate) mod why;
