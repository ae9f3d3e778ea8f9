//! The three random streams that a seed splits into.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

const DRAW_BITS: u32 = 15;

/// A source of 15-bit draws. Formulas take this, so that a test can hand them recorded draws.
pub(crate) trait Roll {
    /// One draw, from 0 to 32767.
    fn draw(&mut self) -> u32;

    /// One draw reduced to `0..n`. With nothing to choose from it is 0, and draws nothing.
    fn below(&mut self, n: i64) -> i64 {
        if n <= 0 {
            return 0;
        }
        let draw = self.draw();
        u32::try_from(n).map_or(draw, |n| draw % n).into()
    }

    /// The same with every result as likely as another: it draws again for the values that would favour low ones.
    fn evenly_below(&mut self, n: i64) -> i64 {
        if n <= 0 {
            return 0;
        }
        let draws = (n - 1).checked_ilog2().map_or(1, |bit| bit / DRAW_BITS + 1);
        let (faces, span) = (n as u128, 1_u128 << (draws * DRAW_BITS));
        loop {
            let drawn = (0..draws).fold(0, |high, _| high << DRAW_BITS | u128::from(self.draw()));
            if drawn < span - span % faces {
                return (drawn % faces) as i64;
            }
        }
    }
}

/// The battle stream: the linear congruential generator of the C standard's example.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Dice {
    pub(crate) state: u32,
}

impl Roll for Dice {
    fn draw(&mut self) -> u32 {
        self.state = self.state.wrapping_mul(1_103_515_245).wrapping_add(12_345);
        (self.state >> 16) & 0x7fff
    }
}

/// Separate streams, so that a script's or a player's randomness never changes the rules' random numbers.
#[derive(Clone, Debug)]
pub(crate) struct Streams {
    pub(crate) battle: Dice,
    pub(crate) script: Pcg32,
    pub(crate) player: Pcg32,
}

impl Streams {
    pub(crate) fn split(seed: u64) -> Self {
        let mut root = Pcg32::seed_from_u64(seed);
        Streams {
            battle: Dice { state: root.next_u32() },
            script: Pcg32::new(root.next_u64(), 1),
            player: Pcg32::new(root.next_u64(), 2),
        }
    }
}
