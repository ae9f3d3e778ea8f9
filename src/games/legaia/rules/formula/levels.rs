//! The EXP curve, stat growth and spell levels.

use crate::battle::Roll;
use crate::games::legaia::rules::catalog::Growth;
use crate::games::legaia::rules::terms::{MAX_EXP, MAX_LEVEL, Stats, Who};

/// The total EXP that reaches each level from 2 to 99, before a hero's own correction.
pub(crate) type ExpCurve = [i64; MAX_LEVEL as usize - 1];

pub(crate) const CAPS: Stats =
    Stats { hp: 9999, mp: 999, agility: 280, attack: 999, udf: 999, ldf: 999, speed: 999, intelligence: 999 };

/// What the weights of a growth curve add up to.
const CURVE_SUM: i64 = 9408;

pub(crate) fn retail_curve() -> ExpCurve {
    // Each level adds a weight to a running sum, which the game scales in one way up to level 16 and in another after.
    let mut sum = 0;
    std::array::from_fn(|step| {
        let level = step as i64 + 1;
        sum += level * level / 4 + 1;
        if level <= 16 { sum * MAX_EXP / 82174 } else { sum * 121 }
    })
}

/// A hero's own threshold: Noa levels sooner than the curve, and Gala later. The result is at most `MAX_EXP`.
pub(crate) fn corrected(who: Who, total: i64, divisor: i64) -> i64 {
    match who {
        Who::Vahn => total,
        Who::Noa => total - total * 20 / divisor,
        Who::Gala => (total + total * 20 / divisor).min(MAX_EXP),
    }
}

/// How fast one stat grows at one level.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GrowthRate {
    mean: i64,
    jitter: i64,
}

impl GrowthRate {
    pub(crate) fn new(growth: &Growth, weight: u16) -> GrowthRate {
        let span = i64::from(growth.end) - i64::from(growth.start);
        GrowthRate { mean: span * i64::from(weight) / CURVE_SUM, jitter: growth.jitter.into() }
    }

    pub(crate) fn gain(self, roll: &mut impl Roll) -> i64 {
        (self.mean + roll.below(2 * self.jitter + 1) - self.jitter).max(1)
    }

    /// The gain without jitter.
    pub(crate) fn steady_gain(self) -> i64 {
        self.mean.max(1)
    }
}

/// The XP that a spell must pass to leave `level`; none at the top level.
pub(crate) fn spell_xp_to_pass(thresholds: &[u16; 8], level: u8, slow: bool) -> Option<i64> {
    let threshold = i64::from(*thresholds.get(usize::from(level).checked_sub(1)?)?);
    Some(if slow { threshold * 3 / 2 } else { threshold })
}

/// A spell's level after a cast that left it with `xp`.
pub(crate) fn spell_level(thresholds: &[u16; 8], level: u8, xp: i64, slow: bool) -> u8 {
    match spell_xp_to_pass(thresholds, level, slow) {
        Some(threshold) if xp > threshold => level + 1,
        _ => level,
    }
}
