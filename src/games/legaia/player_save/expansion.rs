//! The block in which the engine keeps one pack's progress, under that pack's own keys.
//!
//! After a head come records, each a tag and a body. A body has no length, so every record must be read to reach the
//! next, and one fault voids the whole block.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use super::cursor::Cursor;

const MAGIC: &[u8] = b"LXP1";
const BOSSES: u8 = 1;
const MAP_PLACE: u8 = 2;
const CARDS: u8 = 3;
const ITEMS: u8 = 4;
const SKILLS: u8 = 5;

const HERO_NUMBERS: RangeInclusive<u8> = 0..=3;

/// A spell's level, and then its XP, which is also the order in which two are compared.
pub(super) type Mastery = (u8, u32);

/// A piece of pack gear that a hero wears.
pub(super) struct WornPiece {
    pub(super) hero: u8,
    /// The index into the record's `gear`.
    pub(super) place: u8,
    pub(super) key: String,
}

#[derive(Default)]
pub(super) struct Expansion {
    pub(super) pack: String,
    pub(super) flags: Vec<String>,
    /// Those that have been completed at least once.
    pub(super) quests: Vec<String>,
    pub(super) cleared: BTreeSet<String>,
    pub(super) bag: Vec<(String, u8)>,
    pub(super) gear: Vec<WornPiece>,
    pub(super) arts: BTreeSet<String>,
    /// By the hero's number and the spell's key.
    pub(super) spells: BTreeMap<(u8, String), Mastery>,
    /// The bytes that are written back as they were: the head, and each record but those of bosses and skills.
    head: Vec<u8>,
    kept_records: Vec<Vec<u8>>,
}

fn within(cursor: &mut Cursor, range: RangeInclusive<u8>) -> Option<u8> {
    cursor.u8().filter(|byte| range.contains(byte))
}

impl Expansion {
    /// The block of a pack that has not been played. `None` if a name is too long for it.
    pub(super) fn new(pack: &str, version: &str) -> Option<Expansion> {
        let mut head = MAGIC.to_vec();
        put_text(&mut head, pack)?;
        put_text(&mut head, version)?;
        // No quests, flags, counters or challenges.
        head.extend([0; 8]);
        Some(Expansion { pack: pack.to_owned(), head, ..Expansion::default() })
    }

    /// `None` if the block is void.
    pub(super) fn parse(bytes: &[u8]) -> Option<Expansion> {
        let mut cursor = Cursor::at(bytes.strip_prefix(MAGIC)?, 0);
        let offset = |cursor: &Cursor| bytes.len() - cursor.rest.len();
        let mut expansion = Expansion::default();
        expansion.read_head(&mut cursor)?;
        expansion.head = bytes[..offset(&cursor)].to_vec();
        while !cursor.rest.is_empty() {
            let start = offset(&cursor);
            let tag = cursor.u8()?;
            expansion.read_record(tag, &mut cursor)?;
            if tag != BOSSES && tag != SKILLS {
                expansion.kept_records.push(bytes[start..offset(&cursor)].to_vec());
            }
        }
        expansion.kept_records.sort_by_key(|record| record[0]);
        Some(expansion)
    }

    fn read_head(&mut self, cursor: &mut Cursor) -> Option<()> {
        self.pack = cursor.text()?;
        let _version = cursor.text()?;
        let quests = cursor.list(|cursor| {
            let (key, _status, completions) = (cursor.text()?, within(cursor, 0..=1)?, cursor.u32()?);
            let (_last_time, _goals) = (cursor.u32()?, cursor.list(Cursor::u32)?);
            Some((key, completions))
        })?;
        self.quests = quests.into_iter().filter(|(_, completions)| *completions > 0).map(|(key, _)| key).collect();
        self.flags = cursor.list(Cursor::text)?;
        // A counter and a challenge are each a key and eight bytes.
        for _ in 0..2 {
            cursor.list(|cursor| cursor.text().and(cursor.take(8)))?;
        }
        Some(())
    }

    fn read_record(&mut self, tag: u8, cursor: &mut Cursor) -> Option<()> {
        match tag {
            BOSSES => self.cleared.extend(cursor.list(Cursor::text)?),
            MAP_PLACE => {
                cursor.text()?;
                cursor.take(6)?;
            }
            CARDS => {
                within(cursor, 0..=1)?;
                cursor.take(8)?;
                for _ in 0..2 {
                    cursor.list(|cursor| cursor.text().and(cursor.u32()))?;
                }
                for _ in 0..2 {
                    cursor.list(Cursor::text)?;
                }
            }
            ITEMS => {
                self.bag.extend(cursor.list(|cursor| Some((cursor.text()?, cursor.u8()?)))?);
                self.gear.extend(cursor.list(|cursor| {
                    Some(WornPiece {
                        hero: within(cursor, HERO_NUMBERS)?,
                        place: within(cursor, 0..=7)?,
                        key: cursor.text()?,
                    })
                })?);
            }
            SKILLS => {
                self.arts.extend(cursor.list(Cursor::text)?);
                let spells = cursor.list(|cursor| {
                    Some((within(cursor, HERO_NUMBERS)?, cursor.text()?, (within(cursor, 1..=9)?, cursor.u32()?)))
                })?;
                for (hero, key, mastery) in spells {
                    self.add_spell(hero, key, mastery);
                }
            }
            _ => return None,
        }
        Some(())
    }

    /// Says whether the hero had not known the spell, or had known it less well.
    pub(super) fn add_spell(&mut self, hero: u8, key: String, mastery: Mastery) -> bool {
        let known = self.spells.entry((hero, key)).or_default();
        let is_better = mastery > *known;
        *known = mastery.max(*known);
        is_better
    }

    /// As the engine writes it: by rising tag, and with no empty record. `None` if a list or a key is too long.
    pub(super) fn to_bytes(&self) -> Option<Vec<u8>> {
        let mut bytes = self.head.clone();
        if !self.cleared.is_empty() {
            bytes.push(BOSSES);
            put_texts(&mut bytes, &self.cleared)?;
        }
        bytes.extend(self.kept_records.concat());
        if !self.arts.is_empty() || !self.spells.is_empty() {
            bytes.push(SKILLS);
            put_texts(&mut bytes, &self.arts)?;
            put_count(&mut bytes, self.spells.len())?;
            for ((hero, key), (level, xp)) in &self.spells {
                bytes.push(*hero);
                put_text(&mut bytes, key)?;
                bytes.push(*level);
                bytes.extend(xp.to_le_bytes());
            }
        }
        Some(bytes)
    }
}

fn put_count(bytes: &mut Vec<u8>, count: usize) -> Option<()> {
    bytes.extend(u16::try_from(count).ok()?.to_le_bytes());
    Some(())
}

fn put_text(bytes: &mut Vec<u8>, text: &str) -> Option<()> {
    put_count(bytes, text.len())?;
    bytes.extend(text.as_bytes());
    Some(())
}

fn put_texts(bytes: &mut Vec<u8>, texts: &BTreeSet<String>) -> Option<()> {
    put_count(bytes, texts.len())?;
    for text in texts {
        put_text(bytes, text)?;
    }
    Some(())
}
