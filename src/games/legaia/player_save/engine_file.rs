//! The file in which the game's engine keeps one save.

use std::ops::Range;

use super::card::Roster;
use super::cursor::Cursor;
use super::record::{RECORD_BYTES, Record};
use super::{Reading, read_story_flags};

pub(super) const MAGIC: &[u8] = b"LGSF";
const NEWEST_VERSION: u8 = 4;
const CUT_SHORT: &str = "is damaged: it has been cut short";

const ROSTER: &[u8] = b"LGX2";
const STORY: &[u8] = b"LGX3";
const BAG: &[u8] = b"LGX6";
const EXPANSION: &[u8] = b"LGXD";
/// The engine reads chunks in this order, and stops at any other. These come before the expansion block's.
const EARLIER_CHUNKS: [&[u8]; 10] = [ROSTER, STORY, b"LGX4", BAG, b"LGX7", b"LGX8", b"LGX9", b"LGXA", b"LGXB", b"LGXC"];
const LATER_CHUNKS: [&[u8]; 3] = [b"LGXF", b"LGXG", b"LGX5"];
/// Where the story flags begin in the copy of a card's block that [`STORY`] holds.
const STORY_FLAGS_OFFSET: usize = 0x158;

struct Chunk<'a> {
    name: &'a [u8],
    body: &'a [u8],
    /// Where the whole chunk lies in the file.
    span: Range<usize>,
}

struct EngineFile<'a> {
    version: u8,
    gold: i32,
    bag: Vec<(u8, u8)>,
    records: Vec<&'a [u8]>,
    chunks: Vec<Chunk<'a>>,
}

impl<'a> EngineFile<'a> {
    fn parse(bytes: &'a [u8]) -> Result<EngineFile<'a>, String> {
        let version = Cursor::at(bytes, MAGIC.len()).u8().ok_or(CUT_SHORT)?;
        if !(1..=NEWEST_VERSION).contains(&version) {
            return Err(format!("is of version {version}, and only 1 to {NEWEST_VERSION} are known"));
        }
        let file = EngineFile::parse_body(bytes, version).ok_or(CUT_SHORT)?;
        let required_chunks = &EARLIER_CHUNKS[..usize::from(version) - 1];
        if required_chunks.iter().all(|name| file.chunk(name).is_some()) { Ok(file) } else { Err(CUT_SHORT.to_owned()) }
    }

    fn parse_body(bytes: &'a [u8], version: u8) -> Option<EngineFile<'a>> {
        let mut cursor = Cursor::at(bytes, 9);
        let gold = cursor.i32()?;
        let pair_count = cursor.u8()?;
        let bag = cursor.pairs(pair_count.into())?;
        let records = (0..cursor.u8()?).map(|_| cursor.take(RECORD_BYTES)).collect::<Option<_>>()?;
        let mut chunks = Vec::new();
        while !cursor.rest.is_empty() {
            let start = bytes.len() - cursor.rest.len();
            let (name, length) = (cursor.take(4)?, cursor.u32()?);
            let body = cursor.take(length.try_into().ok()?)?;
            chunks.push(Chunk { name, body, span: start..bytes.len() - cursor.rest.len() });
        }
        Some(EngineFile { version, gold, bag, records, chunks })
    }

    fn chunk(&self, name: &[u8]) -> Option<&'a [u8]> {
        self.chunks.iter().find(|chunk| chunk.name == name).map(|chunk| chunk.body)
    }
}

/// An error follows the slot's name.
pub(super) fn read(bytes: &[u8]) -> Result<Reading, String> {
    let file = EngineFile::parse(bytes)?;
    let mut reading = Reading { gold: file.gold.into(), bag: file.bag.clone(), ..Reading::default() };
    let mut members: Vec<u8> = (0..file.records.len() as u8).collect();
    if let Some(body) = file.chunk(ROSTER) {
        let roster = Roster::read(body).ok_or(CUT_SHORT)?;
        reading.seconds_played = roster.seconds_played;
        if !roster.members.is_empty() {
            members = roster.members;
        }
    }
    reading.seat(&members, |who| Record::read(file.records.get(who as usize)?))?;
    if let Some(body) = file.chunk(STORY) {
        let copy = Cursor::at(body, 0).run().ok_or(CUT_SHORT)?;
        reading.story_flags = read_story_flags(Cursor::at(copy, STORY_FLAGS_OFFSET).rest);
    }
    if let Some(body) = file.chunk(BAG) {
        let pairs = Cursor::at(body, 0).list(|cursor| Some((cursor.u8()?, cursor.u8()?))).ok_or(CUT_SHORT)?;
        if !pairs.is_empty() {
            reading.bag = pairs;
        }
    }
    reading.expansion = file.chunk(EXPANSION).map(<[u8]>::to_vec);
    Ok(reading)
}

/// Puts `expansion` where the engine looks for it. An error follows the slot's name.
pub(super) fn write_expansion(bytes: &mut Vec<u8>, expansion: &[u8]) -> Result<(), String> {
    let file = EngineFile::parse(bytes)?;
    if file.version < NEWEST_VERSION {
        return Err(format!(
            "is of version {}, which holds no pack's progress; save again in the engine",
            file.version
        ));
    }
    let span = match file.chunks.iter().find(|chunk| !EARLIER_CHUNKS.contains(&chunk.name)) {
        None => bytes.len()..bytes.len(),
        Some(chunk) if chunk.name == EXPANSION => chunk.span.clone(),
        Some(chunk) if LATER_CHUNKS.contains(&chunk.name) && file.chunk(EXPANSION).is_none() => {
            chunk.span.start..chunk.span.start
        }
        Some(chunk) => {
            return Err(format!("has a chunk, {}, past which the engine would not read", chunk.name.escape_ascii()));
        }
    };
    bytes.splice(span, [EXPANSION, &(expansion.len() as u32).to_le_bytes(), expansion].concat());
    Ok(())
}
