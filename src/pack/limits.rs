//! The limits of every pack, and the ranges that bosses keep whether they are written in TOML or in Lua.

use std::ops::RangeInclusive;

pub(crate) const MEBIBYTE: usize = 1 << 20;
pub(crate) const MAX_FILE_BYTES: usize = 4 * MEBIBYTE;
pub(crate) const MAX_PACK_BYTES: usize = 32 * MEBIBYTE;
pub(crate) const MAX_FILES: usize = 2_000;
pub(crate) const MAX_FOLDER_ENTRIES: usize = 20_000;
pub(crate) const MAX_FOLDER_DEPTH: usize = 8;
pub(crate) const MAX_BUNDLE_ENTRIES: usize = 16_384;
/// One file of a bundle, unpacked.
pub(crate) const MAX_ENTRY_BYTES: usize = 64 * MEBIBYTE;
/// All of a bundle's files, unpacked.
pub(crate) const MAX_BUNDLE_BYTES: usize = 512 * MEBIBYTE;
pub(crate) const MAX_PATH_BYTES: usize = 255;
/// How deep tables and lists may nest in a TOML file.
pub(crate) const MAX_NESTING: usize = 32;
/// How many unknown keys and ill-typed values are reported in one file before reading stops.
pub(crate) const MAX_UNREADABLE: usize = 200;

/// The values of a manifest's `schema` that can be read.
pub(crate) const SCHEMAS: RangeInclusive<i64> = 1..=3;
pub(crate) const ID_LENGTH: RangeInclusive<usize> = 1..=48;

pub(crate) const LEVELS: RangeInclusive<u8> = 1..=99;
/// How many waves may follow the opening one.
pub(crate) const LATER_WAVES: RangeInclusive<usize> = 0..=16;
pub(crate) const WEIGHT: RangeInclusive<u32> = 1..=u32::MAX;
/// How many values one draw has. A pick is one draw modulo the total weight, so a pick reaches no further.
pub(crate) const DRAW_VALUES: i64 = 1 << 15;
pub(crate) const COOLDOWN: RangeInclusive<u8> = 0..=u8::MAX;
pub(crate) const HP_BELOW_PCT: RangeInclusive<u8> = 1..=99;
pub(crate) const ROUND: RangeInclusive<u16> = 1..=u16::MAX;
pub(crate) const ALLIES_DOWN: RangeInclusive<u8> = 1..=16;
pub(crate) const HEAL_PCT: RangeInclusive<u8> = 1..=100;
pub(crate) const FLASH_FRAMES: RangeInclusive<u16> = 1..=600;
pub(crate) const TINT_FRAMES: RangeInclusive<u16> = 0..=600;

/// The most steps of one walk in a route.
pub(crate) const MAX_ROUTE_STEPS: u32 = 100_000;
