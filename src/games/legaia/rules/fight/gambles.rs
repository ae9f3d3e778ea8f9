//! Death Game and Fatal Decision. The game lets the player pick; here a draw does.

use super::cast::Casting;
use super::seat::Seated;
use super::{Retail, afflict};
use crate::battle::{ActorId, Battle, FaultResult, Quantity, Side};
use crate::games::legaia::rules::terms::{Stat, Status, Statuses};

const WHEEL_SLOTS: usize = 8;

/// Fatal Decision's outcomes, in the order that the game numbers them.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Nothing,
    HalveHp,
    Fall,
    HalveMp,
    Ail(Status),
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
    Fate::Fall,
    Fate::HalveMp,
    Fate::Ail(Status::Venom),
    Fate::Ail(Status::Toxic),
    Fate::Halve(&[Stat::Attack]),
    Fate::Halve(&[Stat::Udf, Stat::Ldf]),
    Fate::Stun(Status::Numb),
    Fate::Ail(Status::Rot),
    Fate::Stun(Status::Stone),
    Fate::Ail(Status::Curse),
    Fate::Restore,
    Fate::DrainMp,
    Fate::LoseItem,
    Fate::LoseGold,
];

impl Retail {
    fn base_of(&self, battle: &Battle, id: ActorId) -> u8 {
        self.monster(&battle[id]).map_or(0, |monster| monster.base)
    }

    pub(super) fn death_game(&self, battle: &mut Battle, casting: Casting, target: ActorId) -> FaultResult<bool> {
        let deadly = match self.base_of(battle, casting.caster) {
            157 => [2 + battle.roll(2); 2],
            158 => [2, 3],
            _ => [0; 2],
        };
        let (card, quarter) = (battle.roll(4), |hp: i64| (hp + 3) / 4);
        if card == 0 || deadly.contains(&card) {
            return fell(battle, casting, target);
        } else if card == 1 {
            return fell(battle, casting, casting.caster);
        }
        for id in [target, casting.caster] {
            let (hp, max_hp) = battle.hp(id);
            if card == 2 {
                casting.deal_flat(battle, id, quarter(hp))?;
            } else {
                battle.restore_hp(casting.hit(battle, id, quarter(max_hp)))?;
            }
        }
        Ok(true)
    }

    pub(super) fn fatal_decision(&self, battle: &mut Battle, casting: Casting, target: ActorId) -> FaultResult<bool> {
        let fate = match (self.spin(battle, casting.caster, target), battle[target].side) {
            (9, Side::Monsters) => FATES[1],
            (10, Side::Monsters) => FATES[2],
            (14, Side::Monsters) => FATES[6],
            (15, Side::Monsters) => FATES[7],
            (number, _) => FATES[number],
        };
        let (half, stone) = (|x: i64| (x / 2).max(1).min(x), battle[target].has(Status::Stone.into()));
        match fate {
            Fate::Nothing => return Ok(false),
            Fate::HalveHp | Fate::Fall | Fate::HalveMp | Fate::DrainMp if stone => return Ok(false),
            Fate::HalveHp => {
                afflict::set(battle, target, Quantity::Hp, half(battle[target].hp))?;
                afflict::alter(battle, target, &[Stat::Hp], half)?;
            }
            Fate::Fall => return fell(battle, casting, target),
            Fate::HalveMp => {
                afflict::set(battle, target, Quantity::Mp, battle[target].mp / 2)?;
                afflict::alter(battle, target, &[Stat::Mp], half)?;
            }
            Fate::Ail(status) => return afflict::inflict(battle, target, status, Some(afflict::ALL_LIMBS), None),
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

    /// Fills the wheel, and gives the number of the outcome that it stops on.
    fn spin(&self, battle: &mut Battle, caster: ActorId, target: ActorId) -> usize {
        let outcomes = match self.base_of(battle, caster) {
            120 => 12,
            121 => 16,
            _ => 8,
        };
        let is_rotten = battle[target].ailments().has(Status::Rot);
        let mut wheel = [(); WHEEL_SLOTS].map(|()| match battle.roll(outcomes) as usize {
            number if is_rotten && FATES[number] == Fate::Stun(Status::Stone) => 0,
            number => number,
        });
        if !wheel.contains(&0) {
            wheel[battle.roll(WHEEL_SLOTS as i64) as usize] = 0;
        }
        wheel[battle.roll(WHEEL_SLOTS as i64) as usize]
    }
}

fn fell(battle: &mut Battle, casting: Casting, id: ActorId) -> FaultResult<bool> {
    if battle.resists_death(id) { Ok(false) } else { casting.deal_flat(battle, id, battle[id].hp) }
}
