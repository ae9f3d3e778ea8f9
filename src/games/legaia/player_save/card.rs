//! A memory card: its directory, a Legaia save's block, and the tail that the engine adds to the block.

use std::ops::Range;

use super::cursor::{Cursor, name_in};
use super::record::{RECORD_BYTES, Record};
use super::{Home, Reading, Slot, read_story_flags};
use crate::text::listed;

pub(super) const UNKNOWN_KIND: &str = "is not a memory card (.mcr, .gme or .mcs), or a save of the game's engine";

const FRAME_BYTES: usize = 0x80;
const BLOCK_BYTES: usize = 0x2000;
const CARD_BLOCKS: usize = 16;
const DEXDRIVE_HEADER_BYTES: usize = 0xF40;
/// A frame's state when a save begins in its block.
const FIRST_BLOCK_OF_SAVE: u32 = 0x51;
/// Two digits follow.
const SAVE_NAME: &str = "BASCUS-94254PRO-";
/// The European names are inferred from the discs' codes.
const OTHER_REGIONS: [(&str, &str); 6] = [
    ("BISCPS-10059", "Japanese"),
    ("BESCES-01752", "European"),
    ("BESCES-01944", "European"),
    ("BESCES-01945", "European"),
    ("BESCES-01946", "European"),
    ("BESCES-01947", "European"),
];

const TAIL: Range<usize> = 0x1A18..0x1FFC;
const TAIL_MAGIC: &[u8] = b"LGXE";
const BAG_PAIRS: usize = 256;
/// Until this story flag is set, a lone hero reaches only half of the bag.
const BAG_IS_SHARED: u16 = 20;

/// The offsets of each directory frame and of its block.
fn directory(bytes: &[u8]) -> Result<Vec<(usize, usize)>, &'static str> {
    let card_start = if bytes.starts_with(b"123-456-STD") {
        DEXDRIVE_HEADER_BYTES
    } else if bytes.starts_with(b"MC") {
        0
    } else if bytes.starts_with(b"\0VSP") {
        return Err("is a signed PS3 export; convert it to a raw memory card (.mcr)");
    } else if bytes.len() % BLOCK_BYTES == FRAME_BYTES && bytes[FRAME_BYTES..].starts_with(b"SC") {
        return Ok(vec![(0, FRAME_BYTES)]);
    } else {
        return Err(UNKNOWN_KIND);
    };
    if bytes.len() < card_start + CARD_BLOCKS * BLOCK_BYTES {
        return Err("is a memory card that has been cut short");
    }
    Ok((1..CARD_BLOCKS).map(|block| (card_start + block * FRAME_BYTES, card_start + block * BLOCK_BYTES)).collect())
}

fn slot_number(name: &str) -> Option<u8> {
    let digits = name
        .strip_prefix(SAVE_NAME)
        .filter(|digits| digits.len() == 2 && digits.bytes().all(|digit| digit.is_ascii_digit()))?;
    digits.parse::<u8>().ok().map(|index| index + 1)
}

/// The card's Legaia saves. An error is in words that follow the file's name.
pub(super) fn slots(bytes: &[u8]) -> Result<Vec<Slot>, String> {
    let mut slots: Vec<Slot> = Vec::new();
    let mut other_names = Vec::new();
    for (frame, block) in directory(bytes)? {
        if Cursor::at(bytes, frame).u32() != Some(FIRST_BLOCK_OF_SAVE) {
            continue;
        }
        let name = name_in(Cursor::at(bytes, frame + 0x0A).take(20).unwrap_or_default());
        let Some(number) = slot_number(&name) else {
            other_names.push(name);
            continue;
        };
        match slots.iter_mut().find(|slot| slot.number == number) {
            Some(Slot { reading: Ok(first), .. }) => {
                first.warnings.push(format!("the card has two saves for slot {number}; this is the first"));
            }
            Some(_) => {}
            None => {
                let block_bytes = Cursor::at(bytes, block).take(BLOCK_BYTES).unwrap_or_default();
                slots.push(Slot { number, home: Home::Block(block), reading: read_block(block_bytes) });
            }
        }
    }
    slots.sort_by_key(|slot| slot.number);
    if slots.is_empty() { Err(why_no_slots(&other_names)) } else { Ok(slots) }
}

fn why_no_slots(names: &[String]) -> String {
    for name in names {
        if let Some((_, region)) = OTHER_REGIONS.iter().find(|(code, _)| name.starts_with(code)) {
            return format!("has a save of the {region} release ({name}), and only the North American one is known");
        }
    }
    match names {
        [] => "has no saves at all".to_owned(),
        _ => format!("has no save of Legend of Legaia, only {}", listed(names, "and")),
    }
}

fn checksum(block: &[u8]) -> [u8; 4] {
    let (words, _) = block[..TAIL.end].as_chunks();
    words.iter().map(|word| u32::from_le_bytes(*word)).fold(0, u32::wrapping_add).to_le_bytes()
}

fn read_block(block: &[u8]) -> Result<Reading, String> {
    if block.len() != BLOCK_BYTES || !block.starts_with(b"SC") {
        return Err("is damaged: its block is not a save".to_owned());
    }
    if block[TAIL.end..] != checksum(block) {
        return Err("is damaged: its checksum is wrong".to_owned());
    }
    let mut reading = Reading {
        place: name_in(&block[0x200..0x224]),
        gold: Cursor::at(block, 0x45C).i32().unwrap_or(0).into(),
        story_flags: read_story_flags(&block[0x1618..0x1818]),
        ..Reading::default()
    };
    let mut roster = Roster::of_block(block);
    match Tail::read(block) {
        Some(tail) => {
            roster = Roster::read(&tail.roster).filter(|roster| !roster.members.is_empty()).unwrap_or(roster);
            reading.expansion = Some(tail.expansion).filter(|expansion| !expansion.is_empty());
        }
        None => {
            reading.warnings.push("the part that the engine adds is damaged, so no pack's progress is read".to_owned())
        }
    }
    reading.seconds_played = roster.seconds_played;
    reading.seat(&roster.members, |who| Record::read(&block[0x5C8 + RECORD_BYTES * who as usize..]))?;
    let reachable_pairs = match roster.members[..] {
        [0] if !reading.story_flags.contains(&BAG_IS_SHARED) => 0..BAG_PAIRS / 2,
        [_] if !reading.story_flags.contains(&BAG_IS_SHARED) => BAG_PAIRS / 2..BAG_PAIRS,
        _ => 0..BAG_PAIRS,
    };
    reading.bag =
        Cursor::at(block, 0x1818 + 2 * reachable_pairs.start).pairs(reachable_pairs.len()).unwrap_or_default();
    Ok(reading)
}

/// The play time and the members' numbers, as the engine keeps them.
pub(super) struct Roster {
    pub(super) seconds_played: u32,
    pub(super) members: Vec<u8>,
}

impl Roster {
    pub(super) fn read(bytes: &[u8]) -> Option<Roster> {
        let mut cursor = Cursor::at(bytes, 0);
        Some(Roster { seconds_played: cursor.u32()?, members: cursor.short_run()?.to_vec() })
    }

    fn of_block(block: &[u8]) -> Roster {
        let frames_played = Cursor::at(block, 0x430).u32().unwrap_or(0);
        Roster { seconds_played: frames_played / 60, members: block[0x458..0x458 + usize::from(block[0x454])].to_vec() }
    }

    /// Two empty lists follow the members.
    fn to_bytes(&self) -> Vec<u8> {
        [&self.seconds_played.to_le_bytes()[..], &[self.members.len() as u8], &self.members, &[0, 0]].concat()
    }
}

/// The four segments that the engine keeps after the game's own data. An absent one is empty.
struct Tail {
    roster: Vec<u8>,
    unread: Vec<u8>,
    expansion: Vec<u8>,
    run_rules: Vec<u8>,
}

impl Tail {
    /// A console leaves zeros, which stand for the tail that the engine would begin with. `None` if it is damaged.
    fn read(block: &[u8]) -> Option<Tail> {
        if block[TAIL].iter().all(|byte| *byte == 0) {
            let roster = Roster::of_block(block).to_bytes();
            return Some(Tail { roster, unread: vec![0], expansion: Vec::new(), run_rules: Vec::new() });
        }
        let mut cursor = Cursor::at(block[TAIL].strip_prefix(TAIL_MAGIC)?, 0);
        let mut segment = || if cursor.rest.len() < 2 { Some(Vec::new()) } else { cursor.run().map(<[u8]>::to_vec) };
        Some(Tail { roster: segment()?, unread: segment()?, expansion: segment()?, run_rules: segment()? })
    }

    fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = TAIL_MAGIC.to_vec();
        let run_rules = Some(&self.run_rules).filter(|rules| !rules.is_empty());
        for segment in [&self.roster, &self.unread, &self.expansion].into_iter().chain(run_rules) {
            // A length that does not fit makes the whole tail too long, which the caller refuses.
            bytes.extend((segment.len() as u16).to_le_bytes());
            bytes.extend(segment);
        }
        bytes
    }
}

/// Puts `expansion` into the sound block at `offset` of `file`. An error follows the slot's name.
pub(super) fn write_expansion(file: &mut [u8], offset: usize, expansion: Vec<u8>) -> Result<(), String> {
    let block = &mut file[offset..offset + BLOCK_BYTES];
    let tail = Tail::read(block).ok_or("has a damaged part where the engine keeps a pack's progress")?;
    let mut bytes = Tail { expansion, ..tail }.to_bytes();
    if bytes.len() > TAIL.len() {
        return Err(format!(
            "has no room for the progress, by {} bytes; the engine's own file has no such limit",
            bytes.len() - TAIL.len()
        ));
    }
    bytes.resize(TAIL.len(), 0);
    block[TAIL].copy_from_slice(&bytes);
    let checksum = checksum(block);
    block[TAIL.end..].copy_from_slice(&checksum);
    Ok(())
}
