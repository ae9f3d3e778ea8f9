//! Which spells have code of their own in the game, by id.

use super::terms::SpellId;

pub(crate) const HYPER_LIGHTNING: SpellId = 0x4C;
pub(crate) const CHAOS_BREATH: SpellId = 0x4E;
pub(crate) const SPORE_GAS: SpellId = 0x4F;
pub(crate) const BIG_WAVE: SpellId = 0x56;
pub(crate) const TERIO_PUNCH: SpellId = 0x5D;
pub(crate) const TERROR_SCREAM: SpellId = 0x70;
pub(crate) const PARALYZING_WAVE: SpellId = 0x75;
pub(crate) const BLAZING_SLASH: SpellId = 0x79;
pub(crate) const MEGATON_PRESS: SpellId = 0x7A;
pub(crate) const PLASMA_STRIKE: SpellId = 0x7B;
pub(crate) const EVIL_SERU_MAGIC: SpellId = 0xAD;
pub(crate) const GENOCIDAL_CANNON: SpellId = 0xB3;

/// What a spell of the kind `one_off` does.
#[derive(Clone, Copy, Debug)]
pub(crate) enum OneOff {
    Divide,
    Clone,
    Steal,
    PowerUp,
    WhiteShield,
    PowerCharge,
    JuggerPower,
    MeltSpray,
    TerrorScream,
    KissOfDeath,
    VoidAccessories,
    LapisWave,
    /// Call Wave and Bull Charge.
    WindUp,
    /// Ultra Charge.
    Warning,
    ElementChange,
    MysticShield,
    DeadEndCrisis,
    AstralSlash,
    DeathGame,
    FatalDecision,
}

impl OneOff {
    pub(crate) fn of(spell: SpellId) -> Option<OneOff> {
        Some(match spell {
            0x50 => OneOff::Divide,
            0x51 => OneOff::Steal,
            0x52 => OneOff::PowerUp,
            0x55 | 0x5E => OneOff::WindUp,
            0x5F => OneOff::FatalDecision,
            0x60 => OneOff::WhiteShield,
            0x6E => OneOff::KissOfDeath,
            0x6F => OneOff::MeltSpray,
            TERROR_SCREAM => OneOff::TerrorScream,
            0x72 => OneOff::PowerCharge,
            0x73 => OneOff::VoidAccessories,
            0x76 => OneOff::DeathGame,
            0xA1 => OneOff::DeadEndCrisis,
            0xA5 => OneOff::Warning,
            0xAC => OneOff::MysticShield,
            0xAE => OneOff::Clone,
            0xAF => OneOff::ElementChange,
            0xB5 => OneOff::LapisWave,
            0xB8 => OneOff::AstralSlash,
            0xBA => OneOff::JuggerPower,
            _ => return None,
        })
    }
}
