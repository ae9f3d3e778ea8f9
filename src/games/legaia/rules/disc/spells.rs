//! The spell table, and the table of monster moves' power.

use super::Reading;
use super::animation::status_of;
use super::bytes::Bytes;
use super::executable::Executable;
use crate::games::legaia::rules::terms::{Shape, Status};

const LAST_ID: usize = 0xBC;
/// An ordinary special.
pub(super) const PLAIN: u8 = 0x14;
/// A cast whose figures are constants inside its own code.
pub(super) const SET_PIECE: u8 = 0x63;
/// In a name, this byte and the next are an icon.
const ICON: u8 = 0xCE;

pub(super) struct Spell {
    /// Only an anchor reads it.
    pub(super) name: String,
    pub(super) class: u8,
    pub(super) aim: u8,
    pub(super) mp: u8,
    pub(super) row: Option<MoveRow>,
    /// The HP that it restores, if it is a heal of a known size.
    pub(super) heals: Option<u16>,
}

#[derive(Clone, Copy)]
pub(super) struct MoveRow {
    pub(super) number: u8,
    pub(super) power: i16,
    pub(super) status: Option<Status>,
}

impl Spell {
    pub(super) fn target(&self) -> Shape {
        match self.aim & 0x60 {
            0x40 => Shape::OneEnemy,
            0x60 => Shape::AllEnemies,
            0x20 => Shape::AllAllies,
            _ if self.class == SET_PIECE => Shape::Caster,
            _ => Shape::OneAlly,
        }
    }
}

pub(super) fn heal_amounts(executable: &Executable) -> Reading<[u16; 3]> {
    executable.at(0x8007_655C)?.u16s(0)
}

pub(super) fn move_row(battle: Bytes, number: u8) -> Reading<MoveRow> {
    let row = battle.skip(0x26744 + 26 * usize::from(number))?;
    let status = status_of(row.u8(0x0A)?).filter(|status| *status != Status::Curse);
    Ok(MoveRow { number, power: row.u16(0)?.cast_signed(), status })
}

/// Every spell, by id.
pub(super) fn read(executable: &Executable, battle: Bytes) -> Reading<Vec<Spell>> {
    let (table, amounts) = (executable.at(0x8007_54C8)?, heal_amounts(executable)?);
    let spell = |id: usize| {
        let [class, sub_index, aim, mp] = table.array(12 * id)?;
        let row = match if id < 0x80 { battle.u8(0x2664B + id)? } else { 0 } {
            number @ 1..=43 => Some(move_row(battle, number)?),
            _ => None,
        };
        let name = executable.at(table.u32(12 * id + 8)?).map(name).unwrap_or_default();
        Ok(Spell {
            name,
            class,
            aim,
            mp,
            row,
            heals: amounts.get(usize::from(sub_index)).copied().filter(|_| class <= 1),
        })
    };
    (0..=LAST_ID).map(spell).collect()
}

fn name(bytes: Bytes) -> String {
    let (mut letters, mut at) = (String::new(), 0);
    while let Some(byte) = bytes.u8(at).ok().filter(|byte| *byte != 0 && at < 32) {
        letters.extend((byte != ICON).then_some(char::from(byte)));
        at += if byte == ICON { 2 } else { 1 };
    }
    letters.trim().to_owned()
}
