//! Death Game and Fatal Decision. The game lets the player pick; here a draw does.

use super::cast::Casting;
use super::seat::RetailActor;
use super::{Retail, afflict};
use crate::battle::{ActorId, Battle, FaultResult, Quantity, Side};
use crate::games::legaia::rules::terms::{Stat, Status, Statuses};

const WHEEL_SLOTS: usize = 8;

// Death Game's four cards.
const CARD_KILLS_TARGET: i64 = 0;
const CARD_KILLS_CASTER: i64 = 1;
const CARD_HURTS_BOTH: i64 = 2;
const CARD_HEALS_BOTH: i64 = 3;

/// Fatal Decision's outcomes, in the order that the game numbers them.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Nothing,
    HalveHp,
    Die,
    HalveMp,
    Inflict(Status),
    Halve(&'static [Stat]),
    Stun(Status),
    Restore,
    DrainMp,
    LoseItem,
    LoseGold,
}

const FATES: [Fate; 16] = [
    Fate::Nothing,
    Fate::HalveHp,
    Fate::Die,
    Fate::HalveMp,
    Fate::Inflict(Status::Venom),
    Fate::Inflict(Status::Toxic),
    Fate::Halve(&[Stat::Attack]),
    Fate::Halve(&[Stat::Udf, Stat::Ldf]),
    Fate::Stun(Status::Numb),
    Fate::Inflict(Status::Rot),
    Fate::Stun(Status::Stone),
    Fate::Inflict(Status::Curse),
    Fate::Restore,
    Fate::DrainMp,
    Fate::LoseItem,
    Fate::LoseGold,
];

impl Retail {
    fn retail_id(&self, battle: &Battle, id: ActorId) -> u8 {
        self.monster(&battle[id]).map_or(0, |monster| monster.base)
    }

    pub(super) fn death_game(&self, battle: &mut Battle, casting: Casting, target: ActorId) -> FaultResult<bool> {
        // The stronger casters swap one or both of the mild cards for another card that kills the target.
        let swapped_cards: &[i64] = match self.retail_id(battle, casting.caster) {
            157 => {
                if battle.roll(2) == 0 {
                    &[CARD_HURTS_BOTH]
                } else {
                    &[CARD_HEALS_BOTH]
                }
            }
            158 => &[CARD_HURTS_BOTH, CARD_HEALS_BOTH],
            _ => &[],
        };
        let card = battle.roll(4);
        if card == CARD_KILLS_TARGET || swapped_cards.contains(&card) {
            return kill_outright(battle, casting, target);
        }
        if card == CARD_KILLS_CASTER {
            return kill_outright(battle, casting, casting.caster);
        }
        let quarter = |hp: i64| (hp + 3) / 4;
        for id in [target, casting.caster] {
            let (hp, max_hp) = battle.hp(id);
            if card == CARD_HURTS_BOTH {
                casting.deal_flat(battle, id, quarter(hp))?;
            } else {
                battle.restore_hp(casting.hit(battle, id, quarter(max_hp)))?;
            }
        }
        Ok(true)
    }

    pub(super) fn fatal_decision(&self, battle: &mut Battle, casting: Casting, target: ActorId) -> FaultResult<bool> {
        let fate = match (self.spin(battle, casting.caster, target), battle[target].side) {
            // The outcomes that only a hero can suffer are replaced for a monster.
            (Fate::Inflict(Status::Rot), Side::Monsters) => Fate::HalveHp,
            (Fate::Stun(Status::Stone), Side::Monsters) => Fate::Die,
            (Fate::LoseItem, Side::Monsters) => Fate::Halve(&[Stat::Attack]),
            (Fate::LoseGold, Side::Monsters) => Fate::Halve(&[Stat::Udf, Stat::Ldf]),
            (fate, _) => fate,
        };
        // Halving never turns a positive value into 0.
        let half = |value: i64| if value <= 1 { value } else { value / 2 };
        let is_stone = battle[target].has(Status::Stone.into());
        match fate {
            Fate::Nothing => return Ok(false),
            Fate::HalveHp | Fate::Die | Fate::HalveMp | Fate::DrainMp if is_stone => return Ok(false),
            Fate::HalveHp => {
                afflict::set(battle, target, Quantity::Hp, half(battle[target].hp))?;
                afflict::alter(battle, target, &[Stat::Hp], half)?;
            }
            Fate::Die => return kill_outright(battle, casting, target),
            Fate::HalveMp => {
                afflict::set(battle, target, Quantity::Mp, battle[target].mp / 2)?;
                afflict::alter(battle, target, &[Stat::Mp], half)?;
            }
            Fate::Inflict(status) => return afflict::inflict(battle, target, status, Some(afflict::ALL_LIMBS), None),
            Fate::Halve(stats) => afflict::alter(battle, target, stats, half)?,
            Fate::Stun(status) => return afflict::stun(battle, target, status),
            Fate::Restore => {
                afflict::cure(battle, target, Statuses::ALL)?;
                battle.restore_hp(casting.hit(battle, target, battle[target].max_hp))?;
            }
            Fate::DrainMp => afflict::drain_mp(battle, target)?,
            Fate::LoseItem => {
                let Some(item) = self.take_from_bag(battle) else { return Ok(false) };
                battle.say(format!("The party loses {}", self.content().items.name(item)));
            }
            Fate::LoseGold => {
                let gold = &mut self.party.borrow_mut().gold;
                battle.say(format!("The party loses {} gold", *gold / 10));
                *gold -= *gold / 10;
            }
        }
        Ok(true)
    }

    /// Fills the wheel with random outcomes, at least one of them harmless, and returns the outcome that it stops on.
    fn spin(&self, battle: &mut Battle, caster: ActorId, target: ActorId) -> Fate {
        // The stronger casters draw from more of the list.
        let possible_fates = match self.retail_id(battle, caster) {
            120 => 12,
            121 => 16,
            _ => 8,
        };
        let is_rotten = battle[target].ailments().has(Status::Rot);
        let mut wheel = [Fate::Nothing; WHEEL_SLOTS];
        for slot in &mut wheel {
            let fate = FATES[battle.roll(possible_fates) as usize];
            let is_ruled_out = is_rotten && fate == Fate::Stun(Status::Stone);
            if !is_ruled_out {
                *slot = fate;
            }
        }
        if !wheel.contains(&Fate::Nothing) {
            wheel[battle.roll(WHEEL_SLOTS as i64) as usize] = Fate::Nothing;
        }
        wheel[battle.roll(WHEEL_SLOTS as i64) as usize]
    }
}

fn kill_outright(battle: &mut Battle, casting: Casting, id: ActorId) -> FaultResult<bool> {
    if battle.resists_death(id) { Ok(false) } else { casting.deal_flat(battle, id, battle[id].hp) }
}
