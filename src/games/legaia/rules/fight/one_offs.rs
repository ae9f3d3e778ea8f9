//! The spells that have code of their own in the game.

use super::cast::{Casting, Volley};
use super::seat::{self, Seated};
use super::{Retail, afflict};
use crate::battle::{ActorId, Battle, FaultResult, Quantity, Roll, Side};
use crate::games::legaia::rules::one_off::{self, OneOff};
use crate::games::legaia::rules::terms::{Element, ItemId, MAX_DAMAGE, Power, Stat, Stats, Status};

const FIVE_STATS: [Stat; 5] = [Stat::Attack, Stat::Udf, Stat::Ldf, Stat::Speed, Stat::Intelligence];
const BAG_SLOTS: i64 = 256;
const BAG_DRAWS: usize = 1024;
const BREATH_AP: i64 = 50;

impl Retail {
    /// Plays a spell of the kind `one_off` on one target, and says whether it did anything.
    pub(super) fn one_off(&self, battle: &mut Battle, casting: Casting, target: ActorId) -> FaultResult<bool> {
        let (caster, Some(effect)) = (casting.caster, OneOff::of(casting.spell.base)) else { return Ok(false) };
        let record = |battle: &Battle| self.record_of(battle, target);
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
            OneOff::Steal => return Ok(self.pilfer(battle, caster, target)),
            OneOff::PowerUp => self.power_up(battle, target)?,
            OneOff::WhiteShield => {
                for stat in [Stat::Udf, Stat::Ldf] {
                    afflict::set(battle, target, seat::quantity(stat), record(battle)[stat] * 3 / 2)?;
                }
            }
            OneOff::PowerCharge => afflict::alter(battle, target, &[Stat::Attack], |x| (x + x / 4).min(999))?,
            OneOff::JuggerPower => {
                afflict::alter(battle, target, &FIVE_STATS, |x| x + x / 4)?;
                self.power_up(battle, target)?;
            }
            OneOff::MeltSpray => afflict::alter(battle, target, &FIVE_STATS, |x| (x - (x + 9) / 5).max(1))?,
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
                self.strike_with(battle, caster, target, (0x0D..=0x10).filter_map(Power::from_byte))?
            }
            OneOff::DeathGame => return self.death_game(battle, casting, target),
            OneOff::FatalDecision => return self.fatal_decision(battle, casting, target),
        }
        Ok(true)
    }

    /// What casting one of the damaging set pieces spends.
    pub(super) fn release(&self, battle: &mut Battle, casting: Casting) {
        match casting.spell.base {
            one_off::BIG_WAVE | one_off::TERIO_PUNCH => battle[casting.caster].stats[seat::LATCH] = 0,
            one_off::GENOCIDAL_CANNON => self.memory.borrow_mut().charged = false,
            _ => {}
        }
    }

    /// Plays a special that hits several times or does more after its hit. `false` for any other spell.
    pub(super) fn set_piece(&self, battle: &mut Battle, casting: Casting, targets: &[ActorId]) -> FaultResult<bool> {
        let (id, power) = (casting.spell.base, casting.spell.power);
        let whole = Volley::whole(power);
        // The catalog's power is the sum of the hits'.
        let shares = |shares: &[i64]| -> Vec<Volley> {
            shares.iter().map(|share| Volley::whole(power * share / shares.iter().sum::<i64>())).collect()
        };
        let (mut volleys, sparing) = match id {
            one_off::HYPER_LIGHTNING => (vec![Volley { divisor: 4, ..whole }; 4], 3),
            one_off::SPORE_GAS => (vec![Volley { divisor: 3, ..whole }; 4], 0),
            one_off::EVIL_SERU_MAGIC => (shares(&[256, 807]), 1),
            one_off::BLAZING_SLASH => (shares(&[48, 56, 56, 56, 64, 48]), 0),
            one_off::MEGATON_PRESS => (shares(&[128, 128, 48, 48, 48, 48]), 0),
            one_off::CHAOS_BREATH | one_off::PARALYZING_WAVE => (vec![whole], 0),
            _ => return Ok(false),
        };
        volleys.iter_mut().take(sparing).for_each(|volley| volley.spares = true);
        let mut hit_anyone = false;
        for (number, volley) in volleys.into_iter().enumerate() {
            for &target in targets {
                let is_passed_over = id == one_off::CHAOS_BREATH && !battle.is_standing(target);
                if !battle.is_acting(casting.caster) || !battle[target].living() || is_passed_over {
                    continue;
                }
                hit_anyone = true;
                if self.blast(battle, casting, volley, target, &mut 0)?.is_some() {
                    follow_hit(battle, casting, number, target)?;
                } else if number == 0 && !volley.spares {
                    battle.miss(casting.caster, target, "no effect");
                }
            }
        }
        if id == one_off::CHAOS_BREATH && hit_anyone {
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

    fn pilfer(&self, battle: &mut Battle, thief: ActorId, victim: ActorId) -> bool {
        let item = match self.monster(&battle[victim]).map(|monster| monster.steal.unwrap_or_default()) {
            Some(loot) => Some(loot.item).filter(|item| battle.roll(100) < loot.chance.into() && *item != 0),
            None if battle.dice().draw() == 0 => None,
            None => self.take_from_bag(battle),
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
        let has_price = |item: &ItemId| self.content().items.get(*item).is_some_and(|item| !item.priceless);
        let item = (0..BAG_DRAWS)
            .find_map(|_| bag.stacks().nth(battle.roll(BAG_SLOTS) as usize).map(|it| it.item).filter(has_price))?;
        bag.take(item).then_some(item)
    }

    fn void_accessory(&self, battle: &mut Battle, id: ActorId) -> bool {
        let slot = battle.roll(3) as usize;
        let comes_off = self.accessories(battle, id)[slot].is_some() && battle.roll(2) == 0;
        let Some(item) = comes_off.then(|| self.take_off(battle, id, slot)).flatten() else { return false };
        self.party.borrow_mut().bag.add(item, 1);
        battle.say(format!("{}'s {} comes off", battle.name(id), self.content().items.name(item)));
        true
    }

    fn change_element(&self, battle: &mut Battle) {
        let mut memory = self.memory.borrow_mut();
        let old = memory.phase;
        memory.phase = std::iter::repeat_with(|| battle.roll(3)).find(|new| *new != old).unwrap_or(0);
        let element = [Element::Wind, Element::Thunder, Element::Fire][memory.phase as usize];
        if let Some(&first) = battle.seats(Side::Monsters).first() {
            battle.set_element(first, element as u8);
            battle.say(format!("{} turns to {}", battle.title(first), element.name()));
        }
    }
}

/// What follows hit `number` of a set piece, from 0.
fn follow_hit(battle: &mut Battle, casting: Casting, number: usize, target: ActorId) -> FaultResult {
    let (status, limb) = match (casting.spell.base, number) {
        (one_off::PARALYZING_WAVE, _) => return afflict::stun(battle, target, Status::Numb).map(drop),
        (one_off::CHAOS_BREATH, _) if battle.roll(8) == 0 => (Status::Venom, None),
        (one_off::CHAOS_BREATH, _) if battle.roll(8) == 0 => (Status::Toxic, None),
        (one_off::SPORE_GAS, ..3) if battle.roll(number as i64 + 2) != 0 && battle[target].side == Side::Party => {
            (Status::Rot, Some(1 << number))
        }
        _ => return Ok(()),
    };
    afflict::inflict(battle, target, status, limb, None).map(drop)
}
