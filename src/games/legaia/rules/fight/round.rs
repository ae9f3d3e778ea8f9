//! The opening of a fight, and the steps of a round around its turns.

use arrayvec::ArrayVec;
use serde_json::json;

use super::seat::{self, Command, MONSTER_SEATS, PARTY_SEATS, RetailActor};
use super::{Retail, afflict};
use crate::battle::{Actor, ActorId, Battle, Event, FaultResult, Hit, HitCause, HitKind, Side};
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
    /// Decides whether either side is surprised. A scripted fight takes no draw for this.
    pub(super) fn roll_advantage(&self, battle: &mut Battle) {
        if self.is_scripted() {
            return;
        }
        let mean_speed = |side| order::mean_speed(battle.living(side).map(|actor| battle[actor].stat(Stat::Speed)));
        let party_speed = mean_speed(Side::Party);
        let monster_speed = mean_speed(Side::Monsters);
        let passives = seat::party_passives(battle);

        let first_monster = battle.seats(Side::Monsters).first().and_then(|id| self.monster(&battle[*id]));
        let leader_id = first_monster.map_or(0, |monster| monster.base);
        let is_bee_ambush = BEES.contains(&leader_id) && BEE_SCENES.contains(&self.prepared.conditions.scene.as_str());
        self.memory.borrow_mut().bee_ambush = is_bee_ambush;
        let is_forced_ambush = is_bee_ambush || leader_id == LAPIS;

        self.advantage.set(order::advantage(battle.dice(), party_speed, monster_speed, passives, is_forced_ambush));
        let (kind, side) = match self.advantage.get() {
            Advantage::None => return,
            Advantage::BackAttack => ("back_attack", Side::Monsters),
            Advantage::Preemptive => ("preemptive", Side::Party),
        };
        battle.emit(Event::other(super::ADVANTAGE_EVENT, &json!({ "kind": kind, "side": side.name() })));
    }

    /// Refills the gauges and rolls initiative. From the second round on, poison and the grails then take effect.
    pub(super) fn start_round(&self, battle: &mut Battle) -> FaultResult {
        self.rolled_round.set(battle.round());
        let seats = seated(battle);
        let surprised_side = self.surprised(battle);
        let is_first_round = battle.round() == 1;
        for &id in &seats {
            let actor = &mut battle[id];
            refill_gauge(actor, is_first_round);
            Command::Other.put_on(actor);

            // A surprised actor still takes its draw.
            let fighter = actor.fighter();
            let initiative = if fighter.is_living() { order::initiative(battle.dice(), &fighter) } else { 0 };
            let is_surprised = surprised_side == Some(battle[id].side);
            battle[id].stats[seat::INITIATIVE] = if is_surprised { 0 } else { initiative };
        }
        if is_first_round {
            return Ok(());
        }
        for id in seats {
            let recorded = battle.events.len();
            self.suffer_poison(battle, id)?;
            if battle.settle_if_side_down(recorded)? {
                break;
            }
            apply_grails(battle, id)?;
        }
        Ok(())
    }

    fn suffer_poison(&self, battle: &mut Battle, id: ActorId) -> FaultResult {
        let poison = [Status::Toxic, Status::Venom].into_iter().find(|poison| battle[id].has((*poison).into()));
        let Some(poison) = poison else { return Ok(()) };
        if !battle.is_standing(id) {
            return Ok(());
        }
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

fn refill_gauge(actor: &mut Actor, is_first_round: bool) {
    let last_command = if Command::Spirit.is_on(actor) {
        LastCommand::Spirit
    } else if Command::Attack.is_on(actor) || is_first_round {
        // The first round refills too, because a script may have changed agility since the hero was seated.
        LastCommand::Attack
    } else {
        LastCommand::Other
    };
    let is_hero = actor.side == Side::Party;
    let has_fury = actor.stats[seat::FURY] != 0;
    let agility = actor.stat(Stat::Agility);
    actor.stats[seat::GAUGE] = gauges::next_gauge(is_hero, actor.stats[seat::GAUGE], agility, last_command, has_fury);
}

/// The grails are the accessories that restore HP or MP every round.
fn apply_grails(battle: &mut Battle, id: ActorId) -> FaultResult {
    let passives = battle[id].passives();
    if passives.has(Passive::HpAfter) {
        battle.restore_hp(battle.hit(None, id, GRAIL_HP, HitKind::Status))?;
    }
    if passives.has(Passive::MpAfter) && battle[id].living() {
        afflict::restore_mp(battle, id, GRAIL_MP)?;
    }
    Ok(())
}

/// The living actor with the highest initiative, which is then spent. `None` ends the round.
pub(super) fn next_actor(battle: &mut Battle) -> Option<ActorId> {
    let mut initiatives = [0; SEATS];
    // Monsters count from the fourth seat even beside a small party.
    let (party, monsters) = initiatives.split_at_mut(PARTY_SEATS);
    for (side, initiatives) in [(Side::Party, party), (Side::Monsters, monsters)] {
        for (seat, initiative) in initiatives.iter_mut().enumerate().take(battle.seats(side).len()) {
            let id = battle.seats(side)[seat];
            let actor = &mut battle[id];
            if !actor.living() {
                actor.stats[seat::INITIATIVE] = 0;
            }
            *initiative = actor.stats[seat::INITIATIVE];
        }
    }
    let seat = order::next_seat(battle.dice(), &initiatives)?;
    let next = if seat < PARTY_SEATS {
        battle.seats(Side::Party)[seat]
    } else {
        battle.seats(Side::Monsters)[seat - PARTY_SEATS]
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
