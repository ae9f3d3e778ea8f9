//! A player's own save: reading its party and progress, and writing a pack's progress into a copy.
//!
//! ```text
//! a card, .gme or .mcs   card.rs          finds the slots, and reads a block and its tail
//! the engine's own file  engine_file.rs   reads its one save
//!                        record.rs        a hero's record, which both have
//!                        expansion.rs     the block in which the engine keeps one pack's progress
//! a Reading              import.rs        becomes a campaign
//! one of our saves       export.rs        adds to the expansion block
//! ```
//!
//! The layout is that of `legend-of-legaia-re`. Numbers are little-endian.

mod card;
mod cursor;
mod engine_file;
mod expansion;
mod export;
mod import;
mod record;

use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::Path;

pub(crate) use self::export::export;
pub(crate) use self::import::import;
use self::record::Record;
use super::rules::Who;
use crate::engine::Error;
use crate::pack::Diagnostic;
use crate::pack::limits::MEBIBYTE;
use crate::text::listed;

/// A card has 128 KiB, and the engine's own file far less.
const MAX_FILE_BYTES: u64 = 4 * MEBIBYTE as u64;
const MAX_MEMBERS: usize = 4;

/// What one save holds, with nothing yet checked against the catalog.
#[derive(Default)]
struct Reading {
    place: String,
    seconds_played: u32,
    gold: i64,
    /// In party order. Terra, whom the game never saves as a member, is left out.
    members: Vec<(Who, Record)>,
    /// Each item's id and count.
    bag: Vec<(u8, u8)>,
    story_flags: BTreeSet<u16>,
    /// The bytes of the expansion block.
    expansion: Option<Vec<u8>>,
    /// What was found damaged, and passed over.
    warnings: Vec<String>,
}

impl Reading {
    /// Seats the heroes of these numbers. `record_of` gives a hero's record.
    fn seat(&mut self, numbers: &[u8], record_of: impl Fn(Who) -> Option<Record>) -> Result<(), String> {
        if !(1..=MAX_MEMBERS).contains(&numbers.len()) {
            return Err(format!("has a party of {} members", numbers.len()));
        }
        if numbers.iter().collect::<BTreeSet<_>>().len() < numbers.len() {
            return Err("has one hero in its party twice".to_owned());
        }
        for number in numbers {
            let Some(who) = Who::ALL.get(usize::from(*number)).copied() else {
                self.warnings.push(format!("member number {number} is not Vahn, Noa or Gala, and is left out"));
                continue;
            };
            match record_of(who).filter(Record::is_filled) {
                Some(record) => self.members.push((who, record)),
                None => return Err(format!("has no record of {}, who is in its party", who.title())),
            }
        }
        if self.members.is_empty() { Err("has none of Vahn, Noa and Gala in its party".to_owned()) } else { Ok(()) }
    }
}

/// Flag 0 is the high bit of the first byte.
fn read_story_flags(bytes: &[u8]) -> BTreeSet<u16> {
    const FLAGS: u16 = 4096;
    let is_set = |flag: &u16| bytes.get(usize::from(flag / 8)).is_some_and(|byte| byte & (0x80 >> (flag % 8)) != 0);
    (0..FLAGS).filter(is_set).collect()
}

#[derive(Clone, Copy)]
enum Home {
    /// The offset of a card's block in the file.
    Block(usize),
    EngineFile,
}

struct Slot {
    /// As the player sees it, from 1.
    number: u8,
    home: Home,
    /// An error is why the slot is refused, in words that follow its name.
    reading: Result<Reading, String>,
}

/// A player's file, and the Legaia saves in it.
pub(crate) struct PlayerFile {
    shown_path: String,
    bytes: Vec<u8>,
    /// In rising order. There is at least one.
    slots: Vec<Slot>,
}

impl PlayerFile {
    /// The kind of file is told by its bytes, never by its name.
    pub(crate) fn read(path: &Path) -> Result<PlayerFile, Diagnostic> {
        let shown_path = path.display().to_string();
        let refusal = |cause: &dyn Display| Diagnostic::error(format!("`{shown_path}` {cause}"));
        let unreadable = |error| refusal(&format_args!("cannot be read: {error}"));
        // Opening a named pipe would wait for a writer, so look first.
        let metadata = path.metadata().map_err(unreadable)?;
        if !metadata.is_file() || metadata.len() > MAX_FILE_BYTES {
            return Err(refusal(&card::UNKNOWN_KIND));
        }
        let bytes = std::fs::read(path).map_err(unreadable)?;
        let slots = if bytes.starts_with(engine_file::MAGIC) {
            vec![Slot { number: 1, home: Home::EngineFile, reading: engine_file::read(&bytes) }]
        } else {
            card::slots(&bytes).map_err(|cause| refusal(&cause))?
        };
        Ok(PlayerFile { shown_path, bytes, slots })
    }

    pub(crate) fn has_several_slots(&self) -> bool {
        self.slots.len() > 1
    }

    /// A line for each slot, such as `slot 1  Rim Elm  2:10  Vahn 12, Noa 11  pack sample`.
    pub(crate) fn slots_in_words(&self) -> Vec<String> {
        let describe = |slot: &Slot| {
            let reading = match &slot.reading {
                Ok(reading) => reading,
                Err(cause) => return format!("slot {} {cause}", slot.number),
            };
            let minutes = reading.seconds_played / 60;
            let members = reading.members.iter().map(|(who, record)| format!("{} {}", who.title(), record.level));
            let mut parts = vec![
                format!("slot {}", slot.number),
                reading.place.clone(),
                format!("{}:{:02}", minutes / 60, minutes % 60),
                members.collect::<Vec<_>>().join(", "),
            ];
            let expansion = reading.expansion.as_deref().and_then(expansion::Expansion::parse);
            parts.extend(expansion.map(|expansion| format!("pack {}", expansion.pack)));
            parts.retain(|part| !part.is_empty());
            parts.join("  ")
        };
        self.slots.iter().map(describe).collect()
    }

    /// The slot of this number, or else the only one.
    fn slot(&self, number: Option<u8>) -> Result<(Home, &Reading), Error> {
        let has_sound_slot = self.slots.iter().any(|slot| slot.reading.is_ok());
        let offered = self.slots.iter().filter(|slot| slot.reading.is_ok() || !has_sound_slot);
        let numbers = || listed(offered.clone().map(|slot| slot.number.to_string()), "or");
        let slot = match (number, &self.slots[..]) {
            (None, [only]) => only,
            (None, _) => {
                return Err(Error::usage(format!("`{}` has several saves; add --slot {}", self.shown_path, numbers())));
            }
            (Some(number), slots) => slots.iter().find(|slot| slot.number == number).ok_or_else(|| {
                Error::usage(format!("`{}` has no slot {number}; add --slot {}", self.shown_path, numbers()))
            })?,
        };
        match &slot.reading {
            Ok(reading) => Ok((slot.home, reading)),
            Err(cause) => {
                Err(Diagnostic::error(format!("slot {} of `{}` {cause}", slot.number, self.shown_path)).into())
            }
        }
    }
}
