//! The limits of Legaia's pack format. [`crate::pack::limits`] has the limits that every game shares.

use std::ops::RangeInclusive;

use crate::pack::limits::MEBIBYTE;

pub(crate) const MAX_ASSET_BYTES: usize = 8 * MEBIBYTE;
pub(crate) const MAX_ASSETS_BYTES: usize = 64 * MEBIBYTE;
pub(crate) const MAX_COVER_BYTES: usize = MEBIBYTE;
/// A suggestion compares against every key, so only this many undefined keys get one.
pub(crate) const MAX_SUGGESTIONS: usize = 50;

pub(crate) const SCENE_LENGTH: RangeInclusive<usize> = 1..=32;
pub(crate) const MAX_NAME_LENGTH: usize = 20;

pub(crate) const MONSTER_IDS: RangeInclusive<u16> = 1..=186;
pub(crate) const ITEM_IDS: RangeInclusive<u8> = 1..=255;
pub(crate) const SPELL_IDS: RangeInclusive<u8> = 1..=255;
pub(crate) const BGM_IDS: RangeInclusive<u16> = 0..=80;
pub(crate) const SFX_IDS: [RangeInclusive<u16>; 2] = [0..=0xFF, 0x200..=0x2FF];
pub(crate) const ELEMENTS: RangeInclusive<u8> = 0..=7;
/// Arts and gear cannot be neutral.
pub(crate) const TRUE_ELEMENTS: RangeInclusive<u8> = 0..=6;
/// The levels that a hero can rise to.
pub(crate) const GAINED_LEVELS: RangeInclusive<u8> = 2..=99;
pub(crate) const PERCENT: RangeInclusive<u8> = 1..=100;

pub(crate) const DROP_CHANCE: RangeInclusive<u8> = 0..=100;
pub(crate) const MONSTER_SPELLS: RangeInclusive<usize> = 0..=3;
/// How many monsters stand at once.
pub(crate) const SEATS: RangeInclusive<usize> = 1..=4;
pub(crate) const ARRIVALS: RangeInclusive<usize> = 1..=64;

pub(crate) const MAX_PHASES: usize = 8;
pub(crate) const MAX_MOVES: usize = 12;
pub(crate) const MAX_SUMMONS: usize = 4;
pub(crate) const HITS: RangeInclusive<u8> = 1..=8;
/// The most that a phase can set a stat to.
pub(crate) const MAX_LIVE_STAT: u32 = 32_766;
pub(crate) const BANNER_WIDTH: usize = 40;

pub(crate) const MAX_XP: u32 = 9_999_999;
pub(crate) const ROSTER_SLOTS: RangeInclusive<u8> = 0..=3;

pub(crate) const ARROWS: RangeInclusive<usize> = 2..=9;
pub(crate) const AP: RangeInclusive<u8> = 0..=100;
pub(crate) const SEGMENTS: RangeInclusive<usize> = 1..=8;
pub(crate) const MAX_HERO_SEGMENTS: usize = 77;
pub(crate) const SEGMENT_HITS: RangeInclusive<usize> = 0..=4;
pub(crate) const DAMAGE_PCT: RangeInclusive<u16> = 1..=400;
pub(crate) const CHAIN_LINKS: RangeInclusive<usize> = 1..=6;

pub(crate) const MAX_SPELLS: usize = 63;
pub(crate) const SERU_IDS: RangeInclusive<u8> = 0x81..=0xA0;
pub(crate) const SPELL_POWER: RangeInclusive<u16> = 1..=500;

pub(crate) const PRICE: RangeInclusive<u32> = 0..=9_999_999;
pub(crate) const GEAR_STAT: RangeInclusive<i16> = -255..=255;
pub(crate) const PASSIVES: RangeInclusive<u8> = 0..=0x3F;

pub(crate) const CHOICES: RangeInclusive<usize> = 2..=4;
pub(crate) const ROW_WIDTH: usize = 36;
