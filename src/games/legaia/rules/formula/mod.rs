//! The game's formulas, as pure functions of numbers and draws. The order of the draws is part of each rule.
//!
//! A formula takes its draws from a `Roll`, so a test can hand it recorded ones. `roll.below(n)` is one draw modulo
//! `n`.
//! Every division rounds down, as the game's does, so expressions must not be reordered or simplified.
//!
//! ```text
//! A plain swing (multiplier 20/16), with attack 100 and 512 HP, against defence 40:
//!   offence = (100 + below(13)) * 20 / 16 + 512 / 256 + 100 / 64     128 if the draw is 0
//!   defence = 40 + below(6)                                           40 if the draw is 0
//!   damage  = offence - defence                                       88
//! ```

pub(super) mod ai;
pub(super) mod escape;
pub(super) mod gauges;
pub(super) mod levels;
pub(super) mod magic;
pub(super) mod melee;
pub(super) mod order;
pub(super) mod spoils;
pub(super) mod stats;
pub(super) mod status;

use super::passive::Passives;
use super::terms::{Status, Statuses};

/// An actor of either side, as the formulas see it at one moment.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Fighter {
    pub(crate) hero: bool,
    pub(crate) hp: i64,
    pub(crate) max_hp: i64,
    pub(crate) attack: i64,
    pub(crate) udf: i64,
    pub(crate) ldf: i64,
    pub(crate) speed: i64,
    pub(crate) intelligence: i64,
    pub(crate) statuses: Statuses,
    pub(crate) passives: Passives,
    /// In the Spirit stance.
    pub(crate) spirit: bool,
}

impl Fighter {
    pub(crate) fn missing_hp(&self) -> i64 {
        self.max_hp - self.hp
    }

    pub(crate) fn is_living(&self) -> bool {
        self.hp > 0
    }

    pub(crate) fn has(&self, status: Status) -> bool {
        self.statuses.has(status)
    }

    /// Adds the poisons that weaken this actor's roll to `terms`, the text of an explanation.
    pub(crate) fn noting_poison(&self, mut terms: String) -> String {
        if self.has(Status::Venom) {
            terms += ", venom x0.9";
        }
        if self.has(Status::Toxic) {
            terms += ", toxic x0.7";
        }
        terms
    }

    /// What poison leaves of one of this actor's rolls.
    #[inline]
    fn weaken(&self, roll: u64) -> u64 {
        if self.statuses.overlaps(Statuses::POISON) { poisoned(roll, self.statuses) } else { roll }
    }
}

#[cold]
fn poisoned(mut roll: u64, statuses: Statuses) -> u64 {
    if statuses.has(Status::Venom) {
        roll = roll * 9 / 10;
    }
    if statuses.has(Status::Toxic) {
        roll = roll * 7 / 10;
    }
    roll
}

/// The two rolls of a hit, whose difference is its damage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct OpposedRolls {
    /// The attacker's roll before any reroll.
    pub(crate) rolled: i64,
    /// The attacker's roll that counts. A first roll too weak for the defence is replaced by one just above the
    /// defence.
    pub(crate) offence: i64,
    pub(crate) defence: i64,
}

impl OpposedRolls {
    /// The rolls in words, given what went into each.
    pub(crate) fn explained(&self, attacker: &str, defender: &str) -> String {
        let OpposedRolls { rolled, offence, defence } = *self;
        let raised = if offence == rolled {
            String::new()
        } else {
            format!(", which is too close, so the roll becomes {offence}")
        };
        format!(
            "{attacker} rolls {rolled}; {defender} rolls {defence}{raised}; {offence} - {defence} = {}",
            self.margin()
        )
    }

    /// The damage before guards, shields and caps.
    pub(crate) fn margin(&self) -> i64 {
        (self.offence - self.defence).max(0)
    }
}
