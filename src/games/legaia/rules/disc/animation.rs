//! One animation of a monster or a hero, and the hits that it deals.

use super::Reading;
use super::bytes::Bytes;
use crate::games::legaia::rules::catalog::Hits;
use crate::games::legaia::rules::terms::{Power, Status};

#[derive(Clone, Copy)]
pub(super) struct Animation<'a>(pub(super) Bytes<'a>);

impl Animation<'_> {
    /// What kind of animation it is. For one that strikes, that is also its first power byte.
    pub(super) fn tag(self) -> Reading<u8> {
        self.0.u8(0)
    }

    /// The animation's hits, which end at the first whose frame number is 0. `None` if a hit's byte is not a power.
    pub(super) fn hits(self) -> Reading<Option<Hits>> {
        let powers = self.0.array::<4>(0)?;
        let frames = self.0.array::<4>(0x10)?;
        let strikes = Power::from_byte(powers[0]).is_some();
        let timed = powers.into_iter().zip(frames).take_while(|(_, frame)| strikes && *frame != 0);
        Ok(timed.map(|(power, _)| Power::from_byte(power)).collect())
    }

    /// How much of the gauge it takes.
    pub(super) fn cost(self) -> Reading<u8> {
        self.0.u8(0x74)
    }

    pub(super) fn status(self) -> Reading<Option<Status>> {
        self.0.u8(0x7A).map(status_of)
    }
}

/// The status of a rider's code. The other codes only tint the target.
pub(super) fn status_of(code: u8) -> Option<Status> {
    match code {
        3 => Some(Status::Venom),
        4 => Some(Status::Toxic),
        5 => Some(Status::Rot),
        6 => Some(Status::Curse),
        _ => None,
    }
}
