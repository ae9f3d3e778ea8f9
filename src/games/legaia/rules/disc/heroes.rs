//! The heroes' arts, arrows and growth.

use std::collections::BTreeMap;

use super::animation::Animation;
use super::archive::Archive;
use super::bytes::Bytes;
use super::executable::Executable;
use super::{Reading, monsters};
use crate::games::legaia::rules::arrows::{Arrow, Token};
use crate::games::legaia::rules::catalog::{ArrowRecord, ArrowTable, Growth, Hits};
use crate::games::legaia::rules::terms::{Element, Power, Stats, Who};

const FIRST_ENTRY: usize = 863;
const FIRST_TOKEN: Token = 0x10;
/// The size of one art's record, and the offset of the animation within a record.
const ART_RECORD: usize = 0xD0;
const ART_ANIMATION: usize = 0x24;
/// The addresses of the executable's tables. Each has a row for each hero.
const FIRST_LEVEL_TABLE: usize = 0x8007_8C4C;
const GROWTH_TABLE: usize = 0x8007_6918;
/// The offsets of the battle code's tables.
const ELEMENT_TABLE: usize = 0x26C68;
const SUMMON_POWER_TABLE: usize = 0x26C50;
/// Where the gear list's offsets count from.
const GEAR_DATA: usize = 0x8000;
/// Each of the 255 items, and the five bare slots.
const MAX_GEAR_ROWS: usize = 260;
/// For each section of the gear list: its arrows, and where its data points to their animations.
const SECTIONS: [&[(Arrow, usize)]; 5] =
    [&[], &[], &[(Arrow::Left, 4)], &[(Arrow::Right, 4)], &[(Arrow::Down, 4), (Arrow::Up, 8)]];

pub(super) struct Hero {
    pub(super) element: Element,
    pub(super) summon_power: [u8; 8],
    pub(super) first_level: Stats<u16>,
    /// In the order of `Stat::ALL`.
    pub(super) growth: Vec<Growth>,
    /// `None` if a hit has no power.
    pub(super) arts: BTreeMap<Token, Option<Hits>>,
    pub(super) arrows: ArrowTable,
    pub(super) gear_list_offset: usize,
    pub(super) gear_list_rows: usize,
}

pub(super) fn read(who: Who, archive: &Archive, executable: &Executable, battle: Bytes) -> Reading<Hero> {
    let hero_index = who as usize;
    let name = format!("{}'s file", who.title());
    let file = archive.entry(FIRST_ENTRY + hero_index)?.whole()?;
    let file = Bytes::new(&file, &name);
    let main = file.skip(0x0C)?.unpack_sized()?;
    let art_records = Bytes::new(&main, &name).follow(0x58)?;
    let first_level = executable.at(FIRST_LEVEL_TABLE)?.u16s::<8>(26 * hero_index)?;
    let growth_row = executable.at(GROWTH_TABLE + 0x3C * hero_index)?;
    let (arrows, gear_list_rows) = arrows(file, &name)?;
    Ok(Hero {
        element: monsters::element(battle, ELEMENT_TABLE + hero_index)?,
        summon_power: battle.array(SUMMON_POWER_TABLE + 8 * hero_index)?,
        first_level: Stats::from_fn(|stat| first_level[stat as usize]),
        growth: growth(growth_row)?,
        arts: arts(art_records)?,
        arrows,
        gear_list_offset: file.u32(0)?,
        gear_list_rows,
    })
}

fn growth(row: Bytes) -> Reading<Vec<Growth>> {
    let mut stats = Vec::new();
    for stat in 0..8 {
        let [start, end] = row.u16s(6 * stat)?;
        let [jitter, curve] = row.array(6 * stat + 4)?;
        stats.push(Growth { start, end, jitter, curve, ..Growth::default() });
    }
    Ok(stats)
}

/// `records` holds a count, and then a record for each token in turn.
fn arts(records: Bytes) -> Reading<BTreeMap<Token, Option<Hits>>> {
    let count = records.u32(0)?;
    let mut arts = BTreeMap::new();
    for (index, token) in (FIRST_TOKEN..=Token::MAX).take(count).enumerate() {
        let record = records.part(4 + ART_RECORD * index, ART_RECORD)?;
        arts.insert(token, Animation(record.skip(ART_ANIMATION)?).hits()?);
    }
    Ok(arts)
}

/// The arrows of each item in the gear list, and the number of rows in the list. A bare slot's row closes its section.
fn arrows(file: Bytes, name: &str) -> Reading<(ArrowTable, usize)> {
    let list = file.follow(0)?;
    let mut arrows = ArrowTable::new();
    let mut rows = 0;
    for section in SECTIONS {
        loop {
            let row = list.skip(12 * rows)?;
            let is_in_list = rows < MAX_GEAR_ROWS && row.array::<12>(0)? != [0; 12];
            let item = match u8::try_from(row.u32(0)?) {
                Ok(item) if is_in_list => item,
                _ => return Err(file.fault("has a broken gear list")),
            };
            rows += 1;
            for (arrow, pointer) in section {
                let data = file.skip(GEAR_DATA)?.skip(row.u32(4)?)?.unpack_sized()?;
                let animation = Animation(Bytes::new(&data, name).follow(*pointer)?);
                let power =
                    Power::from_byte(animation.tag()?).ok_or_else(|| file.fault("has an arrow with no power"))?;
                arrows.entry(item).or_default().entry(*arrow).or_insert(ArrowRecord { power, cost: animation.cost()? });
            }
            if item == 0 {
                break;
            }
        }
    }
    Ok((arrows, rows))
}
