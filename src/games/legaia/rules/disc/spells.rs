//! The spell table, and the table of monster moves' power.

use super::Reading;
use super::animation::status_of;
use super::bytes::Bytes;
use super::executable::Executable;
use crate::games::legaia::rules::terms::{Shape, Status};

const LAST_ID: usize = 0xBC;
// The addresses of tables in the executable.
const SPELL_TABLE: usize = 0x8007_54C8;
const HEAL_AMOUNT_TABLE: usize = 0x8007_655C;
// The offsets of tables in the battle code: the monster moves' rows, and each move's row number.
const MOVE_TABLE: usize = 0x26744;
const MOVE_ROW_NUMBERS: usize = 0x2664B;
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
    executable.at(HEAL_AMOUNT_TABLE)?.u16s(0)
}

pub(super) fn move_row(battle: Bytes, number: u8) -> Reading<MoveRow> {
    let row = battle.skip(MOVE_TABLE + 26 * usize::from(number))?;
    let status = status_of(row.u8(0x0A)?).filter(|status| *status != Status::Curse);
    Ok(MoveRow { number, power: row.u16(0)?.cast_signed(), status })
}

/// Every spell, by id.
pub(super) fn read(executable: &Executable, battle: Bytes) -> Reading<Vec<Spell>> {
    let table = executable.at(SPELL_TABLE)?;
    let amounts = heal_amounts(executable)?;
    let mut spells = Vec::new();
    for id in 0..=LAST_ID {
        let [class, sub_index, aim, mp] = table.array(12 * id)?;
        let row_number = if id < 0x80 { battle.u8(MOVE_ROW_NUMBERS + id)? } else { 0 };
        let row = if (1..=43).contains(&row_number) { Some(move_row(battle, row_number)?) } else { None };
        let name = executable.at(table.u32(12 * id + 8)?).map(name).unwrap_or_default();
        // Classes 0 and 1 are the heals.
        let heals = if class <= 1 { amounts.get(usize::from(sub_index)).copied() } else { None };
        spells.push(Spell { name, class, aim, mp, row, heals });
    }
    Ok(spells)
}

fn name(bytes: Bytes) -> String {
    let mut letters = String::new();
    let mut at = 0;
    while at < 32 {
        match bytes.u8(at) {
            Ok(0) | Err(_) => break,
            Ok(ICON) => at += 2,
            Ok(byte) => {
                letters.push(char::from(byte));
                at += 1;
            }
        }
    }
    letters.trim().to_owned()
}
