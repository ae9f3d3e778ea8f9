//! The directions that a hero's attack is entered in, and the tokens of the queue that they become.

use std::fmt::{self, Write};

use serde::{Deserialize, Serialize};

use super::terms::Power;

/// An entry of the queue: an arrow, a marker that starts an art, or a part of an art. An art's id is its first token.
pub(crate) type Token = u8;

/// The limbs that Rot takes: bit 0 is the left arm, 1 the right, 2 the legs.
pub(crate) type Limbs = u8;

pub(super) const FIRST_ART: Token = 0x1B;
pub(super) const FIRST_PACK_ART: Token = 0x33;
pub(super) const MAX_CLIP_HITS: usize = 4;
pub(super) const MAX_WRITES: usize = 12;
pub(crate) const MAX_ARROWS: usize = 9;
const FIRST_ARROW: Token = 0x0C;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Arrow {
    #[serde(rename = "L")]
    Left,
    #[serde(rename = "R")]
    Right,
    #[serde(rename = "D")]
    Down,
    #[serde(rename = "U")]
    Up,
}

impl Arrow {
    pub(crate) const ALL: [Arrow; 4] = [Arrow::Left, Arrow::Right, Arrow::Down, Arrow::Up];

    pub(crate) fn letter(self) -> char {
        ['L', 'R', 'D', 'U'][self as usize]
    }

    pub(crate) fn sign(self) -> char {
        ['←', '→', '↓', '↑'][self as usize]
    }

    pub(crate) fn token(self) -> Token {
        FIRST_ARROW + self as Token
    }

    /// Whether this arrow strikes with one of `limbs`.
    pub(crate) fn uses(self, limbs: Limbs) -> bool {
        let limb = match self {
            Arrow::Left => 0b001,
            Arrow::Right => 0b010,
            Arrow::Down | Arrow::Up => 0b100,
        };
        limbs & limb != 0
    }

    pub(crate) fn from_token(token: Token) -> Option<Arrow> {
        Self::ALL.get(usize::from(token.wrapping_sub(FIRST_ARROW))).copied()
    }

    /// A stand-in, for a catalog that lacks the hero's own `arrows`.
    pub(crate) fn power(self) -> Power {
        if self == Arrow::Down { Power::L20 } else { Power::U20 }
    }
}

/// Up to nine arrows, two bits each with the first lowest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Arrows {
    bits: u32,
    len: u8,
}

impl Arrows {
    /// Reads the letters L, R, D and U in any case, passing over blanks, commas and hyphens.
    pub(crate) fn parse(text: &str) -> Result<Arrows, String> {
        let mut arrows = Arrows::default();
        for letter in text.chars() {
            if letter.is_whitespace() || matches!(letter, ',' | '-') {
                continue;
            }
            let arrow = Arrow::ALL.into_iter().find(|arrow| arrow.letter() == letter.to_ascii_uppercase());
            let arrow = arrow.ok_or_else(|| format!("`{letter}` is not an arrow; use L, R, D and U"))?;
            if arrows.len() == MAX_ARROWS {
                return Err(format!("an attack holds at most {MAX_ARROWS} arrows"));
            }
            arrows = arrows.followed_by(arrow);
        }
        Ok(arrows)
    }

    pub(crate) fn len(self) -> usize {
        self.len.into()
    }

    pub(crate) fn is_empty(self) -> bool {
        self.len == 0
    }

    pub(super) fn single(arrow: Arrow) -> Arrows {
        Arrows::default().followed_by(arrow)
    }

    /// These arrows, of which there must be fewer than nine, and then `arrow`.
    fn followed_by(self, arrow: Arrow) -> Arrows {
        Arrows { bits: self.bits | (arrow as u32) << (2 * self.len), len: self.len + 1 }
    }

    pub(crate) fn iter(self) -> impl DoubleEndedIterator<Item = Arrow> + Clone {
        (0..self.len).map(move |at| Arrow::ALL[(self.bits >> (2 * at) & 3) as usize])
    }

    /// How much of the gauge these arrows take, given the cost of each [`Arrow`].
    pub(super) fn gauge_cost(self, arrow_costs: &[i64; 4]) -> i64 {
        self.iter().map(|arrow| arrow_costs[arrow as usize]).sum()
    }

    /// The arrows as an action's `subject`: the length in the low four bits, and the arrows above it.
    pub(super) fn packed(self) -> u32 {
        self.bits << 4 | u32::from(self.len)
    }

    pub(super) fn unpacked(subject: u32) -> Arrows {
        Arrows { bits: subject >> 4, len: (subject as u8 & 15).min(MAX_ARROWS as u8) }
    }

    /// `arrow` and then these arrows, of which there must be fewer than nine.
    pub(super) fn preceded_by(self, arrow: Arrow) -> Arrows {
        Arrows { bits: self.bits << 2 | arrow as u32, len: self.len + 1 }
    }

    /// The first `count` arrows.
    pub(super) fn first(self, count: usize) -> Arrows {
        Arrows { bits: self.bits & ((1 << (2 * count)) - 1), len: self.len.min(count as u8) }
    }

    pub(super) fn starts_with(self, start: Arrows) -> bool {
        self.first(start.len()) == start
    }

    /// The first two arrows, as a number below 16.
    pub(super) fn opening(self) -> usize {
        (self.bits & 15) as usize
    }
}

/// Arrows past the ninth are dropped.
impl FromIterator<Arrow> for Arrows {
    fn from_iter<I: IntoIterator<Item = Arrow>>(arrows: I) -> Self {
        arrows.into_iter().take(MAX_ARROWS).fold(Self::default(), Arrows::followed_by)
    }
}

impl fmt::Display for Arrows {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for arrow in self.iter() {
            f.write_char(arrow.letter())?;
        }
        Ok(())
    }
}
