//! The spells that have code of their own in the game.

use std::ops::RangeInclusive;

use super::cast::{Casting, SpellHit};
use super::seat::{self, RetailActor};
use super::{Retail, afflict};
use crate::battle::{ActorId, Battle, FaultResult, Quantity, Roll, Side};
use crate::games::legaia::rules::one_off::{self, OneOff};
use crate::games::legaia::rules::terms::{Element, ItemId, MAX_DAMAGE, Power, SpellId, Stat, Stats, Status};

const FIVE_STATS: [Stat; 5] = [Stat::Attack, Stat::Udf, Stat::Ldf, Stat::Speed, Stat::Intelligence];
/// The size of the game's bag. A theft draws among all its slots, the empty ones included.
const BAG_SLOTS: i64 = 256;
/// A theft gives up after this many draws.
const BAG_DRAWS: usize = 1024;
/// What Chaos Breath costs its caster.
const BREATH_AP: i64 = 50;
/// The power byte of each of Astral Slash's four hits.
const ASTRAL_SLASH_POWERS: RangeInclusive<u8> = 0x0D..=0x10;

impl Retail {
    /// Plays a spell of the kind `one_off` on one target, and says whether it did anything.
    pub(super) fn one_off(&self, battle: &mut Battle, casting: Casting, target: ActorId) -> FaultResult<bool> {
        let caster = casting.caster;
        let Some(effect) = OneOff::of(casting.spell.base) else { return Ok(false) };
        match effect {
            OneOff::Divide => return Ok(battle.divide(caster)?.is_some()),
            OneOff::Clone => {
                let Some(copy) = battle.divide(caster)? else { return Ok(false) };
                let decoy = if battle.roll(2) == 0 { copy } else { caster };
                let [attack, agility] = [Stat::Attack, Stat::Agility].map(seat::quantity);
                for (quantity, value) in [(Quantity::Hp, 1), (Quantity::Mp, 0), (attack, 1), (agility, 32)] {
                    afflict::set(battle, decoy, quantity, value)?;
                }
            }
            OneOff::Steal => return Ok(self.cast_steal(battle, caster, target)),
            OneOff::PowerUp => self.power_up(battle, target)?,
            OneOff::WhiteShield => {
                for stat in [Stat::Udf, Stat::Ldf] {
                    afflict::set(battle, target, seat::quantity(stat), self.record_of(battle, target)[stat] * 3 / 2)?;
                }
            }
            OneOff::PowerCharge => {
                afflict::alter(battle, target, &[Stat::Attack], |value| (value + value / 4).min(999))?
            }
            OneOff::JuggerPower => {
                afflict::alter(battle, target, &FIVE_STATS, |value| value + value / 4)?;
                self.power_up(battle, target)?;
            }
            OneOff::MeltSpray => afflict::alter(battle, target, &FIVE_STATS, |value| (value - (value + 9) / 5).max(1))?,
            OneOff::TerrorScream => afflict::lose_turn(battle, target),
            OneOff::KissOfDeath if battle.roll(2) == 1 => return afflict::stun(battle, target, Status::Numb),
            OneOff::KissOfDeath => return casting.deal_flat(battle, target, 1),
            OneOff::VoidAccessories => return Ok(self.void_accessory(battle, target)),
            OneOff::LapisWave => afflict::drain_mp(battle, target)?,
            OneOff::WindUp => battle[caster].stats[seat::LATCH] = 1,
            OneOff::Warning => {}
            OneOff::ElementChange => self.change_element(battle),
            OneOff::MysticShield => self.memory.borrow_mut().shield = true,
            OneOff::DeadEndCrisis => return casting.deal_flat(battle, target, MAX_DAMAGE),
            OneOff::AstralSlash => {
                self.strike_with(battle, caster, target, ASTRAL_SLASH_POWERS.filter_map(Power::from_byte))?;
            }
            OneOff::DeathGame => return self.death_game(battle, casting, target),
            OneOff::FatalDecision => return self.fatal_decision(battle, casting, target),
        }
        Ok(true)
    }

    /// Casting a spell that the caster has wound up for clears the flag that the wind-up set.
    pub(super) fn end_wind_up(&self, battle: &mut Battle, casting: Casting) {
        match casting.spell.base {
            one_off::BIG_WAVE | one_off::TERIO_PUNCH => battle[casting.caster].stats[seat::LATCH] = 0,
            one_off::GENOCIDAL_CANNON => self.memory.borrow_mut().charged = false,
            _ => {}
        }
    }

    /// Plays a special that hits several times, or does more after its hit. Returns `false` for any other spell.
    pub(super) fn play_multi_hit_special(
        &self,
        battle: &mut Battle,
        casting: Casting,
        targets: &[ActorId],
    ) -> FaultResult<bool> {
        let Some(spell_hits) = multi_hit_pattern(casting.spell.base, casting.spell.power) else { return Ok(false) };
        let is_chaos_breath = casting.spell.base == one_off::CHAOS_BREATH;
        let mut hit_anyone = false;
        for (number, spell_hit) in spell_hits.into_iter().enumerate() {
            for &target in targets {
                let is_passed_over = is_chaos_breath && !battle.is_standing(target);
                if !battle.is_acting(casting.caster) || !battle[target].living() || is_passed_over {
                    continue;
                }
                hit_anyone = true;
                if self.deal_spell_hit(battle, casting, spell_hit, target, &mut 0)?.is_some() {
                    roll_status_after_hit(battle, casting, number, target)?;
                } else if number == 0 && !spell_hit.is_non_lethal {
                    battle.miss(casting.caster, target, "no effect");
                }
            }
        }
        if is_chaos_breath && hit_anyone {
            let ap = &mut battle[casting.caster].stats[seat::AP];
            *ap = (*ap - BREATH_AP).max(0);
        }
        Ok(true)
    }

    /// A monster's stats before its boost, or a hero's as it was seated.
    fn record_of(&self, battle: &Battle, id: ActorId) -> Stats {
        match (battle[id].who(), self.monster(&battle[id])) {
            (Some(who), _) => self.prepared.loadouts[who].stats,
            (None, monster) => monster.map(|monster| self.prepared.record(monster)).unwrap_or_default(),
        }
    }

    fn power_up(&self, battle: &mut Battle, id: ActorId) -> FaultResult {
        let agility = self.record_of(battle, id).agility;
        afflict::set(battle, id, seat::quantity(Stat::Agility), agility * 3 / 2)
    }

    fn cast_steal(&self, battle: &mut Battle, thief: ActorId, victim: ActorId) -> bool {
        let item = if let Some(monster) = self.monster(&battle[victim]) {
            // A Confused thief steals from another monster.
            let loot = monster.steal.unwrap_or_default();
            let succeeds = battle.roll(100) < loot.chance.into();
            if succeeds && loot.item != 0 { Some(loot.item) } else { None }
        } else if battle.dice().draw() == 0 {
            // A theft from a hero fails on one raw draw in 32,768.
            None
        } else {
            self.take_from_bag(battle)
        };
        let Some(item) = item else { return false };
        battle[thief].stats[seat::LOOT] = item.into();
        self.memory.borrow_mut().has_thief = true;
        battle.say(format!("{} steals {}", battle.title(thief), self.content().items.name(item)));
        true
    }

    /// Takes one of an item that has a price, from a slot of the bag drawn at random.
    pub(super) fn take_from_bag(&self, battle: &mut Battle) -> Option<ItemId> {
        let bag = &mut self.party.borrow_mut().bag;
        for _ in 0..BAG_DRAWS {
            let slot = battle.roll(BAG_SLOTS) as usize;
            let Some(stack) = bag.stacks().nth(slot) else { continue };
            if self.content().items.get(stack.item).is_some_and(|item| !item.priceless) {
                bag.take(stack.item);
                return Some(stack.item);
            }
        }
        None
    }

    fn void_accessory(&self, battle: &mut Battle, id: ActorId) -> bool {
        let slot = battle.roll(3) as usize;
        let comes_off = self.accessories(battle, id)[slot].is_some() && battle.roll(2) == 0;
        if !comes_off {
            return false;
        }
        let Some(item) = self.take_off(battle, id, slot) else { return false };
        self.party.borrow_mut().bag.add(item, 1);
        battle.say(format!("{}'s {} comes off", battle.name(id), self.content().items.name(item)));
        true
    }

    fn change_element(&self, battle: &mut Battle) {
        let mut memory = self.memory.borrow_mut();
        let old_phase = memory.phase;
        while memory.phase == old_phase {
            memory.phase = battle.roll(3);
        }
        let element = [Element::Wind, Element::Thunder, Element::Fire][memory.phase as usize];
        if let Some(&first) = battle.seats(Side::Monsters).first() {
            battle.set_element(first, element as u8);
            battle.say(format!("{} turns to {}", battle.title(first), element.name()));
        }
    }
}

/// The hits of a special that [`Retail::play_multi_hit_special`] plays. `power` is the catalog's figure for the whole
/// spell.
fn multi_hit_pattern(spell: SpellId, power: i64) -> Option<Vec<SpellHit>> {
    let whole = SpellHit::whole(power);
    let split_power = |shares: &[i64]| -> Vec<SpellHit> {
        let total: i64 = shares.iter().sum();
        shares.iter().map(|share| SpellHit::whole(power * share / total)).collect()
    };
    // The hits, and how many of the first hits cannot kill.
    let (mut spell_hits, non_lethal_count) = match spell {
        one_off::HYPER_LIGHTNING => (vec![SpellHit { divisor: 4, ..whole }; 4], 3),
        one_off::SPORE_GAS => (vec![SpellHit { divisor: 3, ..whole }; 4], 0),
        one_off::EVIL_SERU_MAGIC => (split_power(&[256, 807]), 1),
        one_off::BLAZING_SLASH => (split_power(&[48, 56, 56, 56, 64, 48]), 0),
        one_off::MEGATON_PRESS => (split_power(&[128, 128, 48, 48, 48, 48]), 0),
        one_off::CHAOS_BREATH | one_off::PARALYZING_WAVE => (vec![whole], 0),
        _ => return None,
    };
    for spell_hit in &mut spell_hits[..non_lethal_count] {
        spell_hit.is_non_lethal = true;
    }
    Some(spell_hits)
}

/// Rolls the status that may follow hit `number`, from 0, of a multi-hit special.
fn roll_status_after_hit(battle: &mut Battle, casting: Casting, number: usize, target: ActorId) -> FaultResult {
    match casting.spell.base {
        one_off::PARALYZING_WAVE => {
            afflict::stun(battle, target, Status::Numb)?;
        }
        one_off::CHAOS_BREATH => {
            // Toxic is drawn only if Venom's draw fails.
            for poison in [Status::Venom, Status::Toxic] {
                if battle.roll(8) == 0 {
                    afflict::inflict(battle, target, poison, None, None)?;
                    break;
                }
            }
        }
        one_off::SPORE_GAS if number < 3 => {
            // Each of the first three hits may rot one limb, with rising odds.
            let rots = battle.roll(number as i64 + 2) != 0;
            if rots && battle[target].side == Side::Party {
                afflict::inflict(battle, target, Status::Rot, Some(1 << number), None)?;
            }
        }
        _ => {}
    }
    Ok(())
}
