//! The lasting effects of accessories.

use std::ops::BitOr;

use super::terms::{Element, Status, Statuses};

/// The passives that we play, under the numbers that the game and packs give them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Passive {
    HpBoost1 = 0x00,
    HpBoost2,
    MpBoost1,
    MpBoost2,
    MpDown1,
    MpDown2,
    AttackBoost,
    UdfBoost,
    LdfBoost,
    DefenceBoost,
    SpeedBoost,
    IntelligenceBoost,
    AgilityBoost,
    AttackTwice,
    GuardAttack,
    Counterattack,
    StealAttack,
    FirstAttack,
    LastAttack,
    BullsEye,
    ShieldBoost,
    ZeroDefense,
    PoisonGuard1,
    PoisonGuard2,
    RotGuard,
    CurseGuard,
    StoneGuard,
    NumbGuard,
    MasterGuard,
    /// The other elements' guards follow it, in order.
    EarthGuard,
    AllGuard = 0x24,
    HpAfter,
    MpAfter,
    FinalHeal,
    ApBoost1,
    ApBoost2,
    MaximumAp,
    ApUsedDown,
    ArtsPower,
    MagicBoost = 0x2E,
    ExpBoost,
    GoldBoost,
    ItemsUp,
    FirstDraw,
    AmbushDown,
    EscapeBoost,
    SafeEscape,
    NoEscape,
    GreatEscape,
    EncountersUp = 0x3B,
    EncountersDown,
}

/// A set of passives, by number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Passives(pub(crate) u64);

impl Passives {
    pub(crate) const NONE: Self = Passives(0);
    pub(crate) const LAST_NUMBER: u8 = 0x3F;

    /// Numbers past the last are left out.
    pub(crate) fn numbered(numbers: impl IntoIterator<Item = u8>) -> Self {
        let mut bits = 0;
        for number in numbers {
            if number <= Self::LAST_NUMBER {
                bits |= 1 << number;
            }
        }
        Passives(bits)
    }

    /// The guard against `element`. Neutral has none.
    pub(crate) fn guard(element: Element) -> Self {
        if element == Element::Neutral {
            return Passives::NONE;
        }
        Passives(1 << (Passive::EarthGuard as u8 + element as u8))
    }

    pub(crate) fn has(self, passive: Passive) -> bool {
        self.0 >> passive as u8 & 1 != 0
    }

    pub(crate) fn guards(self, element: Element) -> bool {
        self.0 & Self::guard(element).0 != 0
    }

    /// The steps between two fights, after the accessories that make encounters rarer or more frequent.
    pub(crate) fn steps_between_fights(self, steps: u64) -> u64 {
        let slowed = if self.has(Passive::EncountersDown) { steps * 2 } else { steps };
        if self.has(Passive::EncountersUp) { (slowed / 4).max(1) } else { slowed }
    }

    /// The statuses that cannot take hold on the wearer.
    pub(crate) fn immunities(self) -> Statuses {
        const GUARDS: [(Passive, Statuses); 7] = [
            (Passive::PoisonGuard1, Statuses::of(&[Status::Venom])),
            (Passive::PoisonGuard2, Statuses::POISON),
            (Passive::RotGuard, Statuses::of(&[Status::Rot])),
            (Passive::CurseGuard, Statuses::of(&[Status::Curse])),
            (Passive::StoneGuard, Statuses::of(&[Status::Stone])),
            (Passive::NumbGuard, Statuses::of(&[Status::Numb])),
            (Passive::MasterGuard, Statuses(!Statuses::of(&[Status::Confuse]).0)),
        ];
        let mut immunities = Statuses::NONE;
        for (guard, statuses) in GUARDS {
            if self.has(guard) {
                immunities = immunities | statuses;
            }
        }
        immunities
    }
}

impl BitOr for Passives {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Passives(self.0 | other.0)
    }
}
