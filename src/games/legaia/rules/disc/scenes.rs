//! The random encounters of each scene.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::Reading;
use super::archive::{Archive, ENTRIES};
use super::bytes::Bytes;
use super::image::{Extent, Image};

/// The type of a scene file, in a bundle or a chunk list.
const SCENE_FILE: u8 = 3;
/// A chunk list has no signature, so other data can read as a very long one.
const MAX_CHUNKS: usize = 64;
/// The size of the console's memory.
const MAX_CHUNK_BYTES: usize = 2 << 20;
/// The least and the most that the encounter counter starts at.
const COUNTER: [u16; 2] = [488, 1460];

pub(super) struct Scene {
    /// Its number in `CDNAME.TXT`.
    pub(super) number: usize,
    /// The archive's entry that holds its scene file.
    pub(super) entry: usize,
    /// Whether each is a scripted fight, and its monsters.
    pub(super) formations: Vec<(bool, Vec<u8>)>,
    /// The regions that are in force at each stage of the story.
    groups: Vec<Vec<Region>>,
}

struct Region {
    /// What each step takes from the encounter counter.
    rate: u8,
    formations: Range<usize>,
}

impl Scene {
    /// The fewest and most steps between fights, and the formations. The disc varies these by region and by stage of
    /// the story, and the catalog does not. So this sums up the regions of the last stage that has any fights.
    pub(super) fn encounters(&self) -> Option<([u16; 2], Vec<&[u8]>)> {
        let has_fights = |region: &Region| region.rate > 0 && !region.formations.is_empty();
        let last_stage = self.groups.iter().rfind(|group| group.iter().any(has_fights))?;
        let regions: Vec<&Region> = last_stage.iter().filter(|region| has_fights(region)).collect();
        let mean_rate = regions.iter().map(|region| u16::from(region.rate)).sum::<u16>() / regions.len() as u16;

        let rows: BTreeSet<usize> = regions.iter().flat_map(|region| region.formations.clone()).collect();
        let mut formations = Vec::new();
        for row in rows {
            if let Some((_, monsters)) = self.formations.get(row)
                && !monsters.is_empty()
            {
                formations.push(monsters.as_slice());
            }
        }
        if formations.is_empty() {
            return None;
        }
        Some((COUNTER.map(|counter| counter.div_ceil(mean_rate)), formations))
    }
}

/// The name and the number of a line such as `#define town01 3`.
fn definition(line: &str) -> Option<(&str, usize)> {
    let mut words = line.strip_prefix("#define")?.split_whitespace();
    Some((words.next()?, words.next()?.parse().ok()?))
}

/// The wanted scenes that have a scene file.
pub(super) fn read(
    image: &Image,
    archive: &Archive,
    is_wanted: impl Fn(&str) -> bool,
) -> Reading<BTreeMap<String, Scene>> {
    let text = image.file("CDNAME.TXT")?.whole()?;
    let text = String::from_utf8_lossy(&text);
    let numbers: BTreeMap<&str, usize> = text.lines().filter_map(definition).collect();
    let mut scenes = BTreeMap::new();
    for (name, number) in numbers.iter().filter(|(name, _)| is_wanted(name)) {
        // A scene's entries start two below its number, and end where the next scene's start.
        let next = numbers.values().filter(|next| *next > number).min();
        let entries = number.saturating_sub(2)..next.map_or(ENTRIES, |next| next.saturating_sub(2).min(ENTRIES));
        if let Some(scene) = find(archive, entries, &format!("the scene {name}"), *number)? {
            scenes.insert((*name).to_owned(), scene);
        }
    }
    Ok(scenes)
}

/// The first bundle's scene file, or failing that the first chunk list's.
fn find(archive: &Archive, entries: Range<usize>, name: &str, number: usize) -> Reading<Option<Scene>> {
    for entry in entries.clone() {
        if let Some(file) = in_bundle(&archive.entry(entry)?, name)? {
            return parse(Bytes::new(&file, name), number, entry).map(Some);
        }
    }
    for entry in entries {
        let file = in_chunk_list(&archive.entry(entry)?)?;
        // With no signature to go by, a chunk is a scene file only if it reads as one.
        if let Some(scene) = file.and_then(|file| parse(Bytes::new(&file, name), number, entry).ok()) {
            return Ok(Some(scene));
        }
    }
    Ok(None)
}

fn in_bundle(entry: &Extent, name: &str) -> Reading<Option<Vec<u8>>> {
    let header = entry.read_up_to(0, 8 + 8 * 7)?;
    let header = Bytes::new(&header, name);
    // A bundle lists six or seven files, and the first file starts right after the list.
    let Ok(count @ 6..=7) = header.u32(0) else { return Ok(None) };
    if header.u32(12).ok() != Some(8 + 8 * count) {
        return Ok(None);
    }
    for index in 0..count {
        let row = header.skip(8 + 8 * index)?;
        let size = row.u24(0)?;
        if row.u8(3)? == SCENE_FILE && size > 0 {
            // A stream with no copies is the longest: a flag byte for each eight bytes.
            let stream = entry.read_up_to(row.u32(4)?, size + size / 8 + 2)?;
            return Bytes::new(&stream, name).unpack(size).map(Some);
        }
    }
    Ok(None)
}

fn in_chunk_list(entry: &Extent) -> Reading<Option<Vec<u8>>> {
    let mut at = 0;
    for _ in 0..MAX_CHUNKS {
        let [low, middle, high, kind] = entry.read_up_to(at, 4)?[..] else { break };
        let size = u32::from_le_bytes([low, middle, high, 0]) as usize;
        if size == 0 || size > MAX_CHUNK_BYTES || at + 4 + size > entry.size {
            break;
        }
        if kind == SCENE_FILE {
            return entry.read(at + 4, size).map(Some);
        }
        at += 4 + size / 4 * 4;
    }
    Ok(None)
}

fn parse(file: Bytes, number: usize, entry: usize) -> Reading<Scene> {
    let skipped: isize = file.u16s::<3>(0x22)?.into_iter().map(|count| isize::from(count.cast_signed())).sum();
    let skipped = usize::try_from(skipped).map_err(|_| file.fault("has a negative count"))?;
    let sections = file.skip(0x2B + 3 * skipped + file.u24(0x28)?)?;
    // Only the first section is read, but a real scene file has six, each after its length.
    let mut rest = sections;
    for _ in 0..6 {
        rest = rest.skip(3 + rest.u24(0)?)?;
    }

    // The first section holds the row widths of three lists, and then each list as a count and its rows.
    let first = sections.part(3, sections.u24(0)?)?;
    let mut rest = first.skip(3)?;
    let mut list = |which| -> Reading<Vec<Bytes>> {
        let width = usize::from(first.u8(which)?);
        let count = usize::from(rest.u8(0)?);
        let rows = rest.skip(1)?;
        rest = rows.skip(width * count)?;
        (0..count).map(|row| rows.part(width * row, width)).collect()
    };
    let formations = list(0)?;
    let groups = list(1)?;
    let mut regions = list(2)?.into_iter();
    let formation = |row: Bytes| match row.u8(3)? {
        count @ 0..=4 => Ok((row.u8(0)? != 0, row.slice(4, count.into())?.to_vec())),
        _ => Err(file.fault("has a formation of more than four")),
    };
    let mut region = || -> Reading<Region> {
        let row = regions.next().ok_or_else(|| file.fault("has fewer regions than its groups take"))?;
        let [rate, _, first, count] = row.array(4)?;
        Ok(Region { rate, formations: first.into()..usize::from(first) + usize::from(count) })
    };
    let group = |row: Bytes| -> Reading<Vec<Region>> { (0..row.u16(2)?.cast_signed()).map(|_| region()).collect() };
    Ok(Scene {
        number,
        entry,
        formations: formations.into_iter().map(formation).collect::<Reading<_>>()?,
        groups: groups.into_iter().map(group).collect::<Reading<_>>()?,
    })
}
