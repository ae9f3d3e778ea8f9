//! Questions that take many fights to answer.

pub(crate) mod player;
pub(crate) mod review;
pub(crate) mod sim;
