//! The monsters' records, and what can be stolen from them.

use std::collections::BTreeMap;

use super::animation::Animation;
use super::archive::Archive;
use super::bytes::Bytes;
use super::executable::Executable;
use super::{Reading, damaged};
use crate::games::legaia::rules::catalog::{Loot, Seru, Swing};
use crate::games::legaia::rules::terms::{Element, Power, SpellId, Stats};

pub(super) const ENTRY: usize = 867;
/// The bytes that the archive's entry sets aside for each monster.
const SLOT: usize = 0x14000;
/// The address of the steal table in the executable.
const STEAL_TABLE: usize = 0x8007_7828;
/// Other data follows this monster's place in the steal table.
const LAST_STEAL: u8 = 182;
const BLOCK_TAG: u8 = 0x0B;
pub(super) const CAST_TAG: u8 = 0x23;
/// The cost of a swing that is never chosen at random.
const UNROLLED: u8 = 0xFF;
/// A spell slot that counts in the draw, and casts nothing.
pub(super) const BLANK: u8 = 1;

pub(super) struct Monster {
    pub(super) stats: Stats<u16>,
    pub(super) element: Element,
    pub(super) height: u8,
    pub(super) large: bool,
    pub(super) spell_slots: [u8; 3],
    pub(super) seru: Option<Seru>,
    pub(super) gold: u16,
    pub(super) exp: u16,
    pub(super) drop: Loot,
    /// `None` past the end of the table.
    pub(super) steal: Option<Loot>,
    /// The kind of each of the monster's animations.
    pub(super) tags: Vec<u8>,
    /// `None` if a hit has no power.
    pub(super) swings: Option<Vec<Swing>>,
}

impl Monster {
    pub(super) fn spells(&self) -> Vec<SpellId> {
        self.spell_slots.into_iter().filter(|slot| *slot > BLANK).map(SpellId::from).collect()
    }

    pub(super) fn blocks(&self) -> bool {
        self.tags.iter().skip(1).any(|tag| *tag == BLOCK_TAG)
    }

    pub(super) fn cast_clips(&self) -> usize {
        self.tags.iter().skip(2).filter(|tag| **tag == CAST_TAG).count()
    }
}

/// Reads each monster of `ids` whose slot is in use.
pub(super) fn read(
    archive: &Archive,
    executable: &Executable,
    ids: impl Iterator<Item = u8>,
) -> Reading<BTreeMap<u8, Monster>> {
    let slots = archive.entry(ENTRY)?;
    let steals = executable.at(STEAL_TABLE)?;
    let mut monsters = BTreeMap::new();
    for id in ids {
        let name = format!("monster {id}");
        let slot = slots.read_up_to(usize::from(id - 1) * SLOT, SLOT)?;
        let slot = Bytes::new(&slot, &name);
        // A slot is in use if it starts with a plausible size, and its record has a printable name.
        if !slot.u32(0).is_ok_and(|size| (0x4C..=0xA0000).contains(&size)) {
            continue;
        }
        let block = slot.unpack_sized()?;
        let block = Bytes::new(&block, &name);
        let is_name =
            |text: &[u8]| (1..=32).contains(&text.len()) && text.iter().all(|byte| (b' '..=b'~').contains(byte));
        if block.follow(0).is_ok_and(|name| is_name(name.text())) {
            let [chance, item] = steals.array(2 * usize::from(id))?;
            let steal = if id <= LAST_STEAL { Some(Loot { item: item.into(), chance }) } else { None };
            monsters.insert(id, record(block, steal)?);
        }
    }
    if monsters.is_empty() { Err(damaged("it holds no monster")) } else { Ok(monsters) }
}

fn record(block: Bytes, steal: Option<Loot>) -> Reading<Monster> {
    let [hp, agility, mp, attack, udf, ldf, intelligence, speed] = block.u16s(0x0C)?;
    let [seru, capture_chance] = block.array(0x3E)?;
    let [item, chance, animation_count] = block.array(0x48)?;
    let mut tags = Vec::new();
    let mut swings = Vec::new();
    for index in 0..usize::from(animation_count) {
        let animation = Animation(block.follow(0x4C + 4 * index)?);
        tags.push(animation.tag()?);
        if Power::from_byte(animation.tag()?).is_some() && animation.cost()? != UNROLLED {
            let cost = animation.cost()?.into();
            let status = animation.status()?;
            swings.push(animation.hits()?.map(|power| Swing { power, cost, status }));
        }
    }
    Ok(Monster {
        stats: Stats { hp, mp, agility, attack, udf, ldf, speed, intelligence },
        element: element(block, 0x1D)?,
        height: block.u8(0x1E)?,
        large: block.u8(0x20)? != 0,
        spell_slots: block.array(0x21)?,
        seru: if seru == 0 { None } else { Some(Seru { spell: 0x80 + SpellId::from(seru), chance: capture_chance }) },
        gold: block.u16(0x44)?,
        exp: block.u16(0x46)?,
        drop: Loot { item: item.into(), chance },
        steal,
        tags,
        swings: swings.into_iter().collect(),
    })
}

pub(super) fn element(bytes: Bytes, at: usize) -> Reading<Element> {
    Element::ALL.get(usize::from(bytes.u8(at)?)).copied().ok_or_else(|| bytes.fault("names an element past the eighth"))
}
