//! A hero's record.

use super::cursor::Cursor;
use crate::games::legaia::rules::{Stat, Stats};

pub(super) const RECORD_BYTES: usize = 0x414;
const MAX_SPELLS: usize = 36;
const MAX_ARTS: usize = 16;
/// A record lists each art by its constant less this.
const FIRST_ART: u8 = 0x1B;

pub(super) struct RecordedSpell {
    pub(super) id: u8,
    pub(super) level: u8,
    pub(super) xp: u32,
}

pub(super) struct Record {
    pub(super) level: u8,
    pub(super) exp: u32,
    pub(super) hp: u16,
    pub(super) mp: u16,
    pub(super) ap: u16,
    /// Before gear and accessories.
    pub(super) base: Stats,
    /// The newest first.
    pub(super) spells: Vec<RecordedSpell>,
    /// By constant.
    pub(super) arts: Vec<u8>,
    /// The items' ids: body, head, left hand, right hand, feet and three accessories. 0 is none.
    pub(super) gear: [u8; 8],
    /// A count of spells or arts was past what its list holds, as a cheat may leave it.
    pub(super) has_overlong_list: bool,
}

impl Record {
    pub(super) fn read(bytes: &[u8]) -> Option<Record> {
        let at = |offset| Cursor::at(bytes, offset);
        let mut base = Stats::default();
        for (stat, offset) in [
            (Stat::Hp, 0x11C),
            (Stat::Mp, 0x11E),
            (Stat::Agility, 0x122),
            (Stat::Attack, 0x124),
            (Stat::Udf, 0x126),
            (Stat::Ldf, 0x128),
            (Stat::Speed, 0x12A),
            (Stat::Intelligence, 0x12C),
        ] {
            base[stat] = at(offset).u16()?.into();
        }
        let spell_count = usize::from(at(0x13C).u8()?);
        let art_count = usize::from(at(0x185).u8()?);
        let mut spells = Vec::new();
        for index in 0..spell_count.min(MAX_SPELLS) {
            spells.push(RecordedSpell {
                id: at(0x13D + index).u8()?,
                level: at(0x161 + index).u8()?,
                xp: at(0x008 + 4 * index).u32()?,
            });
        }
        Some(Record {
            level: at(0x130).u8()?,
            exp: at(0x000).u32()?,
            hp: at(0x106).u16()?,
            mp: at(0x10A).u16()?,
            ap: at(0x10E).u16()?,
            base,
            spells,
            arts: at(0x186).take(art_count.min(MAX_ARTS))?.iter().map(|art| art.saturating_add(FIRST_ART)).collect(),
            gear: at(0x196).array()?,
            has_overlong_list: spell_count > MAX_SPELLS || art_count > MAX_ARTS,
        })
    }

    pub(super) fn is_filled(&self) -> bool {
        self.level > 0 && self.base.hp > 0
    }
}
