//! The game's formulas, as pure functions of numbers and draws. The order of the draws is part of each rule.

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
    pub(crate) fn lost(&self) -> i64 {
        self.max_hp - self.hp
    }

    pub(crate) fn is_living(&self) -> bool {
        self.hp > 0
    }

    pub(crate) fn has(&self, status: Status) -> bool {
        self.statuses.has(status)
    }

    /// `terms` and the poisons that weaken this actor's roll, for an explanation.
    pub(crate) fn noting_poison(&self, terms: String) -> String {
        let note = |status, text| if self.has(status) { text } else { "" };
        terms + note(Status::Venom, ", venom x0.9") + note(Status::Toxic, ", toxic x0.7")
    }

    /// What poison leaves of one of this actor's rolls.
    #[inline]
    fn weaken(&self, roll: u64) -> u64 {
        if self.statuses.meets(Statuses::POISON) { poisoned(roll, self.statuses) } else { roll }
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
    /// The attacker's roll that counts: one too weak for the defence is rolled anew above it.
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

    pub(crate) fn margin(&self) -> i64 {
        (self.offence - self.defence).max(0)
    }
}
