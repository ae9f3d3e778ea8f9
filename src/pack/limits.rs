//! Every limit of the pack format. Bosses declared in Lua share the script ranges.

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
pub(crate) const MAX_ASSET_BYTES: usize = 8 * MEBIBYTE;
pub(crate) const MAX_ASSETS_BYTES: usize = 64 * MEBIBYTE;
pub(crate) const MAX_COVER_BYTES: usize = MEBIBYTE;
/// How deep tables and lists may nest in a TOML file.
pub(crate) const MAX_NESTING: usize = 32;
/// How many unknown keys and ill-typed values are reported in one file before reading stops.
pub(crate) const MAX_UNREADABLE: usize = 200;
/// A suggestion compares against every key, so only this many undefined keys get one.
pub(crate) const MAX_SUGGESTIONS: usize = 50;

pub(crate) const SCHEMAS: RangeInclusive<i64> = 1..=3;
pub(crate) const ID_LENGTH: RangeInclusive<usize> = 1..=48;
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
pub(crate) const LEVELS: RangeInclusive<u8> = 1..=99;
/// The levels that a hero can rise to.
pub(crate) const GAINED_LEVELS: RangeInclusive<u8> = 2..=99;
pub(crate) const PERCENT: RangeInclusive<u8> = 1..=100;

pub(crate) const DROP_CHANCE: RangeInclusive<u8> = 0..=100;
pub(crate) const MONSTER_SPELLS: RangeInclusive<usize> = 0..=3;
/// How many monsters stand at once.
pub(crate) const SEATS: RangeInclusive<usize> = 1..=4;
pub(crate) const LATER_WAVES: RangeInclusive<usize> = 0..=16;
pub(crate) const ARRIVALS: RangeInclusive<usize> = 1..=64;

pub(crate) const MAX_PHASES: usize = 8;
pub(crate) const MAX_MOVES: usize = 12;
pub(crate) const MAX_SUMMONS: usize = 4;
pub(crate) const HITS: RangeInclusive<u8> = 1..=8;
pub(crate) const WEIGHT: RangeInclusive<u32> = 1..=u32::MAX;
/// How many values one draw has. A pick is one draw modulo the total weight, so it reaches no further.
pub(crate) const DRAW_VALUES: i64 = 1 << 15;
/// The most that a phase can set a stat to.
pub(crate) const MAX_LIVE_STAT: u32 = 32_766;
pub(crate) const COOLDOWN: RangeInclusive<u8> = 0..=u8::MAX;
pub(crate) const HP_BELOW_PCT: RangeInclusive<u8> = 1..=99;
pub(crate) const ROUND: RangeInclusive<u16> = 1..=u16::MAX;
pub(crate) const ALLIES_DOWN: RangeInclusive<u8> = 1..=16;
pub(crate) const HEAL_PCT: RangeInclusive<u8> = PERCENT;
pub(crate) const FLASH_FRAMES: RangeInclusive<u16> = 1..=600;
pub(crate) const TINT_FRAMES: RangeInclusive<u16> = 0..=600;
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
