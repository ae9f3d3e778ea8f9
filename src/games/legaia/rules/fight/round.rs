//! The opening of a fight, and the steps of a round around its turns.

use arrayvec::ArrayVec;
use serde_json::json;

use super::seat::{self, Command, MONSTER_SEATS, PARTY_SEATS, Seated};
use super::{Retail, afflict};
use crate::battle::{ActorId, Battle, Event, FaultResult, Hit, HitCause, HitKind, Side};
use crate::games::legaia::rules::formula::gauges::{self, LastCommand};
use crate::games::legaia::rules::formula::order::{self, Advantage};
use crate::games::legaia::rules::formula::status;
use crate::games::legaia::rules::passive::Passive;
use crate::games::legaia::rules::terms::{Stat, Status};

const SEATS: usize = PARTY_SEATS + MONSTER_SEATS;
const LAPIS: u8 = 167;
const BEES: [u8; 3] = [61, 62, 63];
/// Where the bees always ambush.
const BEE_SCENES: [&str; 2] = ["town0b", "town0c"];
const GRAIL_HP: i64 = 200;
const GRAIL_MP: i64 = 20;

/// Every filled seat, the party first.
fn seated(battle: &Battle) -> ArrayVec<ActorId, SEATS> {
    battle.seats(Side::Party).iter().chain(battle.seats(Side::Monsters)).copied().take(SEATS).collect()
}

impl Retail {
    pub(super) fn roll_advantage(&self, battle: &mut Battle) {
        if self.is_scripted() {
            return;
        }
        let [party, monsters] =
            Side::BOTH.map(|side| order::mean_speed(battle.living(side).map(|actor| battle[actor].stat(Stat::Speed))));
        let has = seat::party_has(battle);
        let leader = battle.seats(Side::Monsters).first();
        let leader = leader.and_then(|id| self.monster(&battle[*id])).map_or(0, |monster| monster.base);
        let bees = BEES.contains(&leader) && BEE_SCENES.contains(&self.prepared.conditions.scene.as_str());
        self.memory.borrow_mut().bee_ambush = bees;
        self.advantage.set(order::advantage(battle.dice(), party, monsters, has, bees || leader == LAPIS));
        let (kind, side) = match self.advantage.get() {
            Advantage::None => return,
            Advantage::BackAttack => ("back_attack", Side::Monsters),
            Advantage::Preemptive => ("preemptive", Side::Party),
        };
        battle.emit(Event::other(super::ADVANTAGE_EVENT, &json!({ "kind": kind, "side": side.name() })));
    }

    pub(super) fn start_round(&self, battle: &mut Battle) -> FaultResult {
        self.rolled_round.set(battle.round());
        let (seats, surprised, opening) = (seated(battle), self.surprised(battle), battle.round() == 1);
        for &id in &seats {
            let actor = &mut battle[id];
            let last = match () {
                () if Command::Spirit.is_on(actor) => LastCommand::Spirit,
                // A script may have changed agility since the hero was seated.
                () if Command::Attack.is_on(actor) || opening => LastCommand::Attack,
                () => LastCommand::Other,
            };
            let (hero, gauge, fury) =
                (actor.side == Side::Party, actor.stats[seat::GAUGE], actor.stats[seat::FURY] != 0);
            actor.stats[seat::GAUGE] = gauges::next_gauge(hero, gauge, actor.stat(Stat::Agility), last, fury);
            Command::Other.put_on(actor);

            let fighter = actor.fighter();
            let key = if fighter.is_living() { order::initiative(battle.dice(), &fighter) } else { 0 };
            battle[id].stats[seat::INITIATIVE] = if surprised == Some(battle[id].side) { 0 } else { key };
        }
        if !opening {
            for id in seats {
                let recorded = battle.events.len();
                self.suffer_poison(battle, id)?;
                if battle.settle_if_side_down(recorded)? {
                    break;
                }
                drink_grails(battle, id)?;
            }
        }
        Ok(())
    }

    fn suffer_poison(&self, battle: &mut Battle, id: ActorId) -> FaultResult {
        let poison = [Status::Toxic, Status::Venom].into_iter().find(|poison| battle[id].has((*poison).into()));
        let Some(poison) = poison.filter(|_| battle.is_standing(id)) else { return Ok(()) };
        std::hint::cold_path();
        let hit = battle.hit(None, id, status::poison_tick(&battle[id].fighter()), HitKind::Status);
        let hit = Hit { cause: HitCause::Status(poison.into()), ..hit };
        if hit.amount > 0 {
            battle.explain_hit(id, |battle| {
                format!("{} takes {} of {} HP", poison.name(), hit.amount, battle[id].max_hp)
            });
            let amount = battle.review_hit(hit)?.unwrap_or(0);
            battle.take_hp(Hit { amount, ..hit })?;
        }
        if self.is_scripted() && battle[id].side == Side::Monsters {
            battle.remove_status(id, poison.into())?;
        }
        Ok(())
    }
}

fn drink_grails(battle: &mut Battle, id: ActorId) -> FaultResult {
    let passives = battle[id].passives();
    if passives.has(Passive::HpAfter) {
        battle.restore_hp(battle.hit(None, id, GRAIL_HP, HitKind::Status))?;
    }
    if passives.has(Passive::MpAfter) && battle[id].living() {
        afflict::restore_mp(battle, id, GRAIL_MP)?;
    }
    Ok(())
}

pub(super) fn next_actor(battle: &mut Battle) -> Option<ActorId> {
    let mut keys = [0; SEATS];
    // Monsters count from the fourth seat even beside a small party.
    let (party, monsters) = keys.split_at_mut(PARTY_SEATS);
    for (side, keys) in [(Side::Party, party), (Side::Monsters, monsters)] {
        for (seat, key) in keys.iter_mut().enumerate().take(battle.seats(side).len()) {
            let id = battle.seats(side)[seat];
            let actor = &mut battle[id];
            if !actor.living() {
                actor.stats[seat::INITIATIVE] = 0;
            }
            *key = actor.stats[seat::INITIATIVE];
        }
    }
    let next = match order::next_seat(battle.dice(), &keys)? {
        seat @ ..PARTY_SEATS => battle.seats(Side::Party)[seat],
        seat => battle.seats(Side::Monsters)[seat - PARTY_SEATS],
    };
    battle[next].stats[seat::INITIATIVE] = 0;
    Some(next)
}

pub(super) fn shake_off_numbness(battle: &mut Battle) -> FaultResult {
    for id in seated(battle) {
        if battle[id].has(Status::Numb.into()) && battle[id].living() && status::numb_wears_off(battle.dice()) {
            battle.remove_status(id, Status::Numb.into())?;
        }
    }
    Ok(())
}
