//! The three random streams that a seed splits into, and how a number is drawn from the battle stream.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

const DRAW_BITS: u32 = 15;

/// How a game draws a number below `n`. Its fights and its walks both draw this way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum DrawRule {
    /// The remainder of one draw, for a game that must match another program draw for draw. It favours low numbers
    /// slightly, and never gives more than 32,767.
    #[default]
    Remainder,
    /// Every number is as likely as any other, however large `n` is. It may take several draws.
    Unbiased,
}

impl DrawRule {
    /// This rule, if it can give every number below `n`. Otherwise a rule that can.
    pub(super) fn reaching(self, n: i64) -> DrawRule {
        if n > 1 << DRAW_BITS { DrawRule::Unbiased } else { self }
    }

    /// A number in `0..n`. When `n` is 0 or less, the result is 0 and nothing is drawn.
    #[inline]
    pub(crate) fn below(self, dice: &mut impl Roll, n: i64) -> i64 {
        match self {
            DrawRule::Remainder => dice.below(n),
            DrawRule::Unbiased => unbiased_below(dice, n),
        }
    }
}

/// Joins as many draws as `n` needs into one number, and starts again when that number would favour low results.
fn unbiased_below(dice: &mut impl Roll, n: i64) -> i64 {
    if n <= 0 {
        return 0;
    }
    let highest_bit = (n - 1).checked_ilog2().unwrap_or(0);
    let draws = highest_bit / DRAW_BITS + 1;
    let faces = n as u128;
    let span = 1_u128 << (draws * DRAW_BITS);
    let unbiased_span = span - span % faces;
    loop {
        let mut drawn = 0_u128;
        for _ in 0..draws {
            drawn = (drawn << DRAW_BITS) | u128::from(dice.draw());
        }
        if drawn < unbiased_span {
            return (drawn % faces) as i64;
        }
    }
}

/// A source of 15-bit draws. Formulas take this trait, so that a test can hand them recorded draws.
pub(crate) trait Roll {
    /// One draw, from 0 to 32767.
    fn draw(&mut self) -> u32;

    /// A number in `0..n` by [`DrawRule::Remainder`], for the formulas of a game that draws that way.
    fn below(&mut self, n: i64) -> i64 {
        if n <= 0 {
            return 0;
        }
        let draw = self.draw();
        match u32::try_from(n) {
            Ok(faces) => i64::from(draw % faces),
            Err(_) => i64::from(draw),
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
