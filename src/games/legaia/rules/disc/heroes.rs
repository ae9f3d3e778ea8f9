//! The heroes' arts, arrows and growth.

use std::collections::BTreeMap;

use super::animation::Animation;
use super::archive::Archive;
use super::bytes::Bytes;
use super::executable::Executable;
use super::{Reading, monsters};
use crate::games::legaia::rules::arrows::{Arrow, Token};
use crate::games::legaia::rules::catalog::{ArrowRecord, ArrowTable, Hits};
use crate::games::legaia::rules::terms::{Element, Power, Stats, Who};

const FIRST_ENTRY: usize = 863;
const FIRST_TOKEN: Token = 0x10;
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
    /// For each stat: its start and end, and its jitter and curve.
    pub(super) growth: Vec<([u16; 2], [u8; 2])>,
    /// `None` if a hit has no power.
    pub(super) arts: BTreeMap<Token, Option<Hits>>,
    pub(super) arrows: ArrowTable,
    /// The gear list's offset, and how many rows it has.
    pub(super) gear_list: (usize, usize),
}

pub(super) fn read(who: Who, archive: &Archive, executable: &Executable, battle: Bytes) -> Reading<Hero> {
    let (place, name) = (who as usize, format!("{}'s file", who.title()));
    let file = archive.entry(FIRST_ENTRY + place)?.whole()?;
    let file = Bytes::new(&file, &name);
    let main = file.skip(0x0C)?.unpack_sized()?;
    let records = Bytes::new(&main, &name).follow(0x58)?;
    let art = |(index, token)| Ok((token, Animation(records.part(4 + 0xD0 * index, 0xD0)?.skip(0x24)?).hits()?));
    let (levels, growth) =
        (executable.at(0x8007_8C4C)?.u16s::<8>(26 * place)?, executable.at(0x8007_6918 + 0x3C * place)?);
    let (arrows, gear_rows) = arrows(file, &name)?;
    Ok(Hero {
        element: monsters::element(battle, 0x26C68 + place)?,
        summon_power: battle.array(0x26C50 + 8 * place)?,
        first_level: Stats::from_fn(|stat| levels[stat as usize]),
        growth: (0..8).map(|stat| Ok((growth.u16s(6 * stat)?, growth.array(6 * stat + 4)?))).collect::<Reading<_>>()?,
        arts: (0..records.u32(0)?).zip(FIRST_TOKEN..=Token::MAX).map(art).collect::<Reading<_>>()?,
        arrows,
        gear_list: (file.u32(0)?, gear_rows),
    })
}

/// The arrows of each item in the gear list, and how many rows that has. A bare slot's row closes its section.
fn arrows(file: Bytes, name: &str) -> Reading<(ArrowTable, usize)> {
    let (list, mut arrows, mut rows) = (file.follow(0)?, ArrowTable::new(), 0);
    for section in SECTIONS {
        loop {
            let row = list.skip(12 * rows)?;
            let is_in_list = rows < MAX_GEAR_ROWS && row.array::<12>(0)? != [0; 12];
            let item = u8::try_from(row.u32(0)?).ok().filter(|_| is_in_list);
            let item = item.ok_or_else(|| file.fault("has a broken gear list"))?;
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
